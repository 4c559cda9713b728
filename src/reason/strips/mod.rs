//! Optimal STRIPS planning, with action costs and negative preconditions.
//!
//! ```
//! use ludologic::strips::{GroundTask, Operator, Outcome, Planner};
//!
//! let mut task = GroundTask::new();
//! let [outside, inside, key] = ["outside", "inside", "has key"].map(|name| task.fact(name));
//! task.add(Operator::new("find key", 3).needs([outside]).adds([key]));
//! task.add(Operator::new("unlock door", 1).needs([outside, key]).adds([inside]).deletes([outside]));
//! task.add(Operator::new("break window", 9).needs([outside]).adds([inside]).deletes([outside]));
//! task.start_with([outside]);
//! task.aim_for([inside]);
//!
//! let Outcome::Found(plan) = Planner::new(&task).search(|_| 0, 1000) else { panic!() };
//! assert_eq!((plan.cost, plan.actions), (4, vec!["find key", "unlock door"]));
//! ```

mod ground;
mod operator;
mod pddl;
mod planner;

pub use ground::GroundTask;
pub use operator::{Fact, Operator, State};
pub use pddl::Pddl;
pub use planner::{Outcome, Plan, Planner};

/// A planning problem whose operators are made when the search first needs them.
///
/// [`GroundTask`] is the plain way to state one. Implement this trait where there are too many
/// operators to list, and most are never used.
pub trait Task {
    /// What a plan is made of.
    type Action: Clone;

    /// The facts that hold at first.
    fn initial(&self) -> State;

    /// The facts that must hold at the end.
    fn goal(&self) -> Vec<Fact>;

    /// The operators whose first precondition is `trigger`; for `None`, those that need no fact.
    fn operators(&self, trigger: Option<Fact>) -> Vec<Operator<Self::Action>>;

    /// The words of `fact`: a predicate and its arguments, with spaces between.
    fn describe(&self, fact: Fact) -> String;
}
