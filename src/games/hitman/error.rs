//! Why a game could not go on.

use super::Action;
use crate::{
    grid::{Cell, Pose},
    sat,
    text::InputError,
};

/// Why a game could not go on.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The other side broke the rules or the protocol.
    #[error("{}{kind}", .line.map_or(String::new(), |line| format!("line {line} of the input: ")))]
    #[non_exhaustive]
    Protocol {
        /// What was wrong.
        kind: Violation,
        /// The line of the input, counted from 1, if it came over the line protocol.
        line: Option<usize>,
    },
    /// An external solver failed.
    #[error(transparent)]
    Solver(sat::Error),
    /// A stream could not be read or written.
    #[error("cannot talk to the other side")]
    Io(#[from] std::io::Error),
}

/// A way to break the rules or the protocol.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// An action of phase 2 was taken in phase 1.
    #[error("{action} is not an action of phase 1")]
    IllegalAction {
        /// The action.
        action: Action,
    },
    /// The statuses contradict each other.
    #[error("no map fits all the statuses so far")]
    Contradiction,
    /// A question is about a cell that the map does not have.
    #[error("{cell} is off the map, which goes from (0,0) to {corner}")]
    OffMap {
        /// The cell.
        cell: Cell,
        /// The map's top right cell.
        corner: Cell,
    },
    /// A line is not the JSON of a status.
    #[error("not a status: {0}")]
    NotAStatus(serde_json::Error),
    /// A status gives a size, or a true map, that no map may have.
    #[error("{}", .0.message)]
    BadMap(Box<InputError>),
    /// A status counts more guards and civilians than the map has cells.
    #[error("the status counts more people than cells")]
    TooManyPeople,
    /// A status of phase 1 is of another phase, or is not where the action leads.
    #[error("expected a status of phase 1 at {}, facing {}", .expected.cell, .expected.facing)]
    WrongPose {
        /// Where Hitman should be.
        expected: Pose,
    },
    /// A status has him see or hear what he cannot.
    #[error("the status's vision or hearing does not fit the position {cell}")]
    WrongPercepts {
        /// Where he is.
        cell: Cell,
    },
    /// The penalties changed by what no action of phase 1 costs.
    #[error("the penalties rose by {rise}; expected 1, and 5 for each guard")]
    WrongPenalties {
        /// The change.
        rise: i64,
    },
    /// A status of phase 2 is not where the plan leads.
    #[error("after {action}, Hitman should be at {}", .expected.cell)]
    OffPlan {
        /// The last action.
        action: Action,
        /// Where it leads.
        expected: Pose,
    },
    /// Phase 2 began without the true map.
    #[error("the first status of phase 2 must have the true `map`")]
    MissingMap,
    /// The true map has an entry for a cell beyond its size.
    #[error("{cell} is off the map")]
    ExtraCell {
        /// The cell.
        cell: Cell,
    },
    /// The true map has no entry for one of its cells.
    #[error("the map lacks {cell}")]
    MissingCell {
        /// The cell.
        cell: Cell,
    },
}

impl Error {
    /// Places a violation on a line of the input.
    pub(super) fn at_line(self, line: usize) -> Self {
        match self {
            Self::Protocol { kind, .. } => Self::Protocol { kind, line: Some(line) },
            other => other,
        }
    }
}

impl Violation {
    pub(super) fn bad_map(error: InputError) -> Self {
        Self::BadMap(Box::new(error))
    }
}

impl From<Violation> for Error {
    fn from(kind: Violation) -> Self {
        Self::Protocol { kind, line: None }
    }
}

impl From<sat::Error> for Error {
    fn from(error: sat::Error) -> Self {
        match error {
            sat::Error::Contradiction => Violation::Contradiction.into(),
            fault => Self::Solver(fault),
        }
    }
}
