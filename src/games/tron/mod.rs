//! Tron: light cycles that must not hit a wall or a trail, steered by weak constraints.
//!
//! ```
//! use ludologic::tron::{Board, Encoding, MOVE, Match, Random, Rules, Seat, shipped};
//!
//! let mut survivor = Encoding::new(shipped("survive").unwrap(), MOVE, None)?;
//! let mut wanderer = Random;
//! let seats = vec![
//!     Seat { name: "survivor".into(), player: &mut survivor, explain: true },
//!     Seat { name: "wanderer".into(), player: &mut wanderer, explain: false },
//! ];
//! let board = Board::standard(Rules::Codingame, 2, None, 1)?;
//! let record = Match::new(Rules::Codingame, board, seats, 1).finish();
//! assert_eq!(record.ranks, [1, 2]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod board;
mod bot;
mod encoding;
mod lookahead;
mod measures;
mod palkia;
mod player;
mod protocol;
mod record;
mod rehearsal;
mod roster;
mod rules;
mod situation;
pub mod view;
mod vocabulary;

pub use board::{Board, MAX_PLAYERS};
pub use bot::run_bot;
pub use encoding::{Encoding, Facts, MOVE, SHIPPED, shipped};
pub use lookahead::{DEFAULT_BUDGET, Lookahead, Prospect};
#[doc(hidden)]
pub use lookahead::{FEATURES, Split};
pub use palkia::{Module, Palkia};
pub use player::{Random, Reason};
pub use protocol::{Protocol, Referee};
pub use record::{Decision, Entry, Match, Record, Seat, Setup, Turn};
pub use rehearsal::rehearsals;
#[doc(hidden)]
pub use rehearsal::sample_positions;
pub use roster::{Boards, Conditions, find_encoding};
pub use rules::{Cycle, Game, Move, Rules};
pub use situation::Situation;
pub use vocabulary::{Predicate, VOCABULARY};

pub use crate::asp::Consultation;
