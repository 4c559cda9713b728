//! Working on an encoding: asking it about one position, comparing two, testing and checking it.
//!
//! All of this needs only a [`Game`](super::Game) whose players give [`Consulted`](super::Consulted) reasons.

mod check;
mod diff;
mod position;
mod test;

pub use self::{
    check::{Checkup, check},
    diff::{Disagreement, diff},
    position::Position,
    test::{TEST_VERSION, Test},
};
