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
mod contest;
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
pub use contest::{Boards, TronContest};
pub use encoding::{Encoding, MOVE, SHIPPED, shipped};
pub use lookahead::{DEFAULT_BUDGET, FEATURES, Lookahead, Prospect, Split};
pub use palkia::{Module, Palkia};
pub use player::{Decision, Player, Random, Reason, Turn};
pub use protocol::{External, Protocol, run_bot};
pub use record::{Entry, Match, RECORD_VERSION, Record, Seat};
pub use rehearsal::{rehearse, sample_positions};
pub use roster::{Conditions, Entrant, find_encoding};
pub use rules::{Cycle, Game, Move, Rules};
pub use situation::Situation;
pub use vocabulary::{Predicate, VOCABULARY};

pub use crate::asp::Consultation;

/// Why a player could not play.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An encoding could not be loaded.
    #[error(transparent)]
    Encoding(#[from] crate::asp::Error),
    /// An encoding failed on one turn.
    #[error("{fault}\n  in round {round}, as player {}, with the facts:\n  {facts}", seat + 1)]
    Turn {
        /// What went wrong, starting with the file.
        fault: String,
        /// The round.
        round: usize,
        /// The seat, from 0.
        seat: usize,
        /// The first of the facts.
        facts: String,
    },
    /// Another program broke the protocol.
    #[error("{0}")]
    Protocol(String),
    /// A stream could not be read or written.
    #[error("cannot talk to the other side")]
    Io(#[from] std::io::Error),
}
