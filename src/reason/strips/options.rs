//! How to search, within what limits, and what that took.

use std::{fmt, time::Duration};

use serde::Serialize;

/// How to search, and within what limits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// What kind of search.
    pub strategy: Strategy,
    /// The time for grounding, searching and explaining together.
    pub time_limit: Option<Duration>,
    /// The most bytes for the ground actions, and for what a search stores.
    pub memory_limit: usize,
}

/// An optimal plan, within a minute and 2 GiB.
impl Default for Options {
    fn default() -> Self {
        Self { strategy: Strategy::Optimal, time_limit: Some(Duration::from_secs(60)), memory_limit: 2 << 30 }
    }
}

/// What kind of search.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Strategy {
    /// A cheapest plan, by A* with LM-cut, cost partitioning and pruning.
    Optimal,
    /// Any plan, by lazy greedy search with FF and preferred operators.
    Fast,
    /// One search with one heuristic and nothing else, as a textbook has them.
    Textbook {
        /// The search.
        search: Search,
        /// The heuristic. Searches that need none use it only to skip dead ends.
        heuristic: Heuristic,
    },
}

/// Which state is expanded next, by its cost so far g and its estimate h.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Search {
    /// The oldest.
    BreadthFirst,
    /// The newest.
    DepthFirst,
    /// The least g.
    UniformCost,
    /// The least g + h.
    AStar,
    /// The least g + weight × h.
    WeightedAStar(u32),
    /// The least h.
    Greedy,
    /// The least h of its parent, and with FF the preferred actions first.
    LazyGreedy,
}

/// An estimate of the cost to the goal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Heuristic {
    /// Always 0.
    Blind,
    /// The number of goals that do not hold.
    GoalCount,
    /// The cost of the dearest goal, if nothing is deleted.
    Max,
    /// The sum of the goals' costs, if nothing is deleted.
    Add,
    /// The cost of one plan in which nothing is deleted.
    Ff,
    /// The sum over sets of actions of which every plan has one.
    LmCut,
}

impl Heuristic {
    /// Whether it never overestimates.
    pub fn is_admissible(self) -> bool {
        matches!(self, Self::Blind | Self::Max | Self::LmCut)
    }
}

/// What stopped the work early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Limit {
    /// [`Options::time_limit`].
    Time,
    /// [`Options::memory_limit`].
    Memory,
    /// A path cost more than 1,000,000,000.
    Cost,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Time => "the time limit",
            Self::Memory => "the memory limit",
            Self::Cost => "the limit on a plan's cost",
        })
    }
}

/// The size of a task, and the work on it so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Statistics {
    /// The facts that can change and can matter.
    pub facts: usize,
    /// The ground actions that can be applied and can matter.
    pub ground_actions: usize,
    /// The states whose successors were asked for.
    pub expanded: u64,
    /// The successors that were made, new or not.
    pub generated: u64,
    /// No plan costs less. Only the optimal strategy raises it.
    pub lower_bound: u64,
}
