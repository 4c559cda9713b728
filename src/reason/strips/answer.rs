//! What can be asked of a [`Problem`](super::Problem), and what comes back.

use serde::Serialize;

use super::{Conflict, Failure, Limit, Options, Purpose, Statistics, Trace, Unreachable};
use crate::text::InputError;

/// What to find out. By default that is an optimal plan.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Question {
    /// How to search.
    pub options: Options,
    /// The text of a plan to check.
    pub check: Option<String>,
    /// A step to explain, counted from 1. It is of the checked plan, if there is one.
    pub why: Option<usize>,
    /// An action that the plan must use, such as `(stack a b)`, or only its name. It is ignored beside `check`.
    pub why_not: Option<String>,
}

/// The answer to a [`Question`]. It is displayed as a plan in the competitions' format, with all else in comments.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether there is a plan, if that is known.
    pub solvable: Option<bool>,
    /// The cost of the plan.
    pub cost: Option<u64>,
    /// Whether it is proven that no plan costs less. With `why_not`, that speaks of the plans that use the action.
    pub optimal: bool,
    /// The plan's steps, such as `(stack a b)`.
    pub actions: Vec<String>,
    /// What cut the search short, if anything did.
    pub limit: Option<Limit>,
    /// What it took.
    #[serde(flatten)]
    pub statistics: Statistics,
    /// A goal that can never hold.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreachable: Option<Unreachable>,
    /// Goals that cannot hold together.
    #[serde(flatten)]
    pub conflict: Option<Conflict>,
    /// The verdict on the plan that was to be checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<Check>,
    /// What the step that was asked about is for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why: Option<Purpose>,
    /// The action that the plan had to use.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_not: Option<Alternative>,
    /// The replay of the checked plan, or else of the one that was found.
    #[serde(skip)]
    pub trace: Trace,
    /// Actions that can never be applied.
    #[serde(skip)]
    pub warnings: Vec<InputError>,
}

/// The verdict on a given plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// Whether it reaches the goal.
    pub valid: bool,
    /// Where it does not.
    #[serde(flatten)]
    pub failure: Option<Failure>,
    /// Its cost, if it is valid.
    pub cost: Option<u64>,
    /// How much more that is than the cost of the [`Answer`].
    pub excess: Option<u64>,
}

/// An action that a plan had to use.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Alternative {
    /// The action, or its name.
    pub action: String,
    /// The cost of the plan that was found without that demand.
    pub best_cost: u64,
    /// Whether that plan is proven optimal.
    pub best_is_optimal: bool,
}

impl Answer {
    /// Whether there is no plan, or the checked plan fails.
    pub fn is_negative(&self) -> bool {
        self.solvable == Some(false) || self.check.as_ref().is_some_and(|check| !check.valid)
    }
}

/// Why a [`Question`] could not be answered.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The task is too large, or an action has no cost.
    #[error(transparent)]
    Task(InputError),
    /// The plan to check has a word that the task does not know.
    #[error(transparent)]
    Plan(InputError),
    /// So has the action of `why_not`.
    #[error(transparent)]
    Action(InputError),
    /// The plan has no such step as `why` names.
    #[error("there is no step {step}; the plan has {length}, counted from 1")]
    NoSuchStep {
        /// The step that was asked about.
        step: usize,
        /// The number of steps.
        length: usize,
    },
    /// A plan that was found failed its replay, which would be a fault of this library.
    #[error("a plan was found but failed its replay, which is a bug: {0}")]
    Replay(Failure),
}
