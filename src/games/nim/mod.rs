//! Nim: take any number of sticks from one pile. Solved by Bouton's theorem, and by search.
//!
//! ```
//! use ludologic::nim::{Convention, Rules, Take};
//!
//! let solution = Rules::new(Convention::Misere).solve(&[3, 4, 5])?;
//! assert_eq!(solution.winning_moves, [Take { pile: 1, take: 2 }]);
//! # Ok::<(), ludologic::nim::Error>(())
//! ```

mod compare;
mod explanation;
mod grundy;
mod position;
mod rules;
mod solution;

pub use compare::{Method, Trial};
pub use position::Position;
pub use rules::{Convention, MAX_TAKE, Rules, Take};
pub use solution::{Argument, Solution};

/// Why a position has no solution.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The list of what may be taken is no good.
    #[error("the numbers that may be taken must be from 1 to {MAX_TAKE}, and there must be one at least")]
    BadTakes,
    /// The position is past the limit of the only method that applies.
    #[error("this position is too large: {0}")]
    TooLarge(String),
}
