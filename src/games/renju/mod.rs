//! Renju and gomoku: five in a row, by a convolutional network, tree search and a threat solver.
//!
//! ```
//! use ludologic::{renju::{Board, Engine, Foul, Network, Rule, parse_moves}, search::Budget};
//!
//! let mut board = Board::after(Rule::Renju, 15, &parse_moves("g8 a1 i8 a3 h7 a5 h9 a7")?)?;
//! assert_eq!(board.forbidden(), [("h8".parse()?, Foul::DoubleThree)]);
//!
//! let thought = Engine::new(Network::shipped(), Budget::Nodes(2000)).think(&board).unwrap();
//! assert!(thought.chance > 0.9);
//! # Ok::<(), ludologic::text::InputError>(())
//! ```

mod board;
mod constants;
mod engine;
mod games;
mod limits;
mod manager;
mod network;
mod novice;
mod openings;
mod ply;
mod point;
mod position;
mod protocol;
mod record;
mod review;
mod roster;
mod rules;
mod shape;
mod threats;
mod training;
pub mod view;
mod web;

pub use board::{Board, DEFAULT_SIZE};
pub use constants::SearchConstants;
pub use engine::{DEFAULT_BUDGET, Engine, Method, Thought};
pub use games::{Diagram, Games, Opened, Overrides, Transcript, parse_moves, parse_plies};
pub use manager::Manager;
pub use network::{MAX_BLOCKS, Network, WEIGHTS_VERSION};
pub use novice::Novice;
pub use openings::random_opening;
pub use ply::Ply;
pub use point::Point;
pub use protocol::run_bot;
pub use record::{Decision, Game, Record, Setup, Turn};
pub use review::{Alternative, REVIEW_BUDGET, Review, Verdict};
pub use roster::Conditions;
pub use rules::{Colour, Ending, Foul, Rule};
pub use threats::{Defences, Effort, ForcedWin, Proof, SOLVE_EFFORT, Solution, Step};
pub use training::{Progress, Report, SelfPlay, Training, Tuning};
pub use web::Site;
