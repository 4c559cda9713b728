//! Classical planning: the cheapest sequence of actions that reaches a goal, and why.
//!
//! A [`Problem`] is a task in PDDL.
//!
//! ```
//! use ludologic::strips::{Problem, Question};
//!
//! let domain = "(define (domain lights) (:predicates (lit ?room))
//!                 (:action switch-on :parameters (?room) :effect (lit ?room)))";
//! let problem = "(define (problem evening) (:objects hall attic) (:init) (:goal (lit hall)))";
//! let answer = Problem::parse(domain, problem)?.answer(&Question::default())?;
//! assert_eq!((answer.actions, answer.optimal), (vec!["(switch-on hall)".to_string()], true));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! A [`Task`] is stated in Rust. [`solve`] plans for one in the same way, and a [`Planner`] takes a heuristic of your own.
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

mod answer;
mod explain;
mod export;
mod ground;
mod grounding;
mod heuristics;
mod listed;
mod operator;
mod options;
mod pddl;
mod planner;
mod problem;
mod propositional;
mod report;
mod search;

pub use self::{
    answer::{Alternative, Answer, Check, Error, Question},
    explain::{Achiever, Blocked, Cause, Conflict, Failure, Link, Purpose, Step, Trace, Unreachable},
    export::Pddl,
    ground::GroundTask,
    listed::{Solution, solve},
    operator::{Fact, Operator, State},
    options::{Heuristic, Limit, Options, Search, Statistics, Strategy},
    planner::{Outcome, Plan, Planner},
    problem::Problem,
};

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
