//! Forward search: A* over states, each made when it is first reached.

use std::cell::RefCell;

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::{SmallVec, smallvec};

use super::{Fact, Operator, State, Task};
use crate::search::astar;

/// petgraph's A* has no budget, so past the limit on states a free edge leads to this sham goal.
const GIVE_UP: u32 = u32::MAX;

/// Actions that lead from a task's start to its goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan<A> {
    /// The actions, in order.
    pub actions: Vec<A>,
    /// The sum of their costs.
    pub cost: u32,
}

/// How a search ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome<A> {
    /// With a plan, which is optimal if the heuristic is admissible.
    Found(Plan<A>),
    /// With proof that there is no plan: every reachable state was tried.
    Unsolvable,
    /// At a limit.
    GaveUp,
}

impl<A> Outcome<A> {
    /// The plan, if one was found.
    pub fn plan(self) -> Option<Plan<A>> {
        match self {
            Self::Found(plan) => Some(plan),
            Self::Unsolvable | Self::GaveUp => None,
        }
    }
}

/// Searches one task, as often as wanted. Operators made for one search serve the next.
pub struct Planner<'a, T: Task> {
    task: &'a T,
    operators: FxHashMap<Option<Fact>, Vec<Operator<T::Action>>>,
    states_reached: usize,
}

impl<'a, T: Task> Planner<'a, T> {
    /// A planner for `task`.
    pub fn new(task: &'a T) -> Self {
        Self { task, operators: FxHashMap::default(), states_reached: 0 }
    }

    /// The number of states reached, summed over all searches so far.
    pub fn states_reached(&self) -> usize {
        self.states_reached
    }

    /// Runs A* until it has a plan or has reached `max_states` states, at about 150 bytes each.
    ///
    /// `heuristic` estimates the cost from a state to the goal. It is admissible if it never
    /// overestimates; `|_| 0` always is.
    pub fn search(&mut self, heuristic: impl FnMut(&State) -> u32, max_states: usize) -> Outcome<T::Action> {
        self.search_within(|_| true, heuristic, max_states)
    }

    /// Like [`search`](Self::search), but expands only the states that `admit` accepts, which it
    /// is shown best first. The outcome then speaks only of plans through those states.
    pub fn search_within(
        &mut self,
        mut admit: impl FnMut(&State) -> bool,
        mut heuristic: impl FnMut(&State) -> u32,
        max_states: usize,
    ) -> Outcome<T::Action> {
        let goal = self.task.goal();
        let is_goal = |state: &State| goal.iter().all(|&fact| state.holds(fact));
        // petgraph's nodes must be `Copy`, so a node is a state's place in this set.
        let states = RefCell::new(IndexSet::<State, FxBuildHasher>::from_iter([self.task.initial()]));
        let successors = |node: u32| -> SmallVec<[_; 6]> {
            let mut states = states.borrow_mut();
            if states.len() >= max_states {
                return smallvec![(GIVE_UP, 0)];
            }
            let state = states[node as usize].clone();
            if !admit(&state) {
                return SmallVec::new();
            }
            let successor = |operator: &Operator<_>| {
                let (next, _) = states.insert_full(operator.apply(&state));
                (next as u32, operator.cost)
            };
            self.applicable(&state).map(successor).collect()
        };
        let estimate = |node: u32| match states.borrow().get_index(node as usize) {
            Some(state) if !is_goal(state) => heuristic(state),
            _ => 0,
        };
        let ends_search = |node: u32| node == GIVE_UP || is_goal(&states.borrow()[node as usize]);
        let path = astar(0, successors, estimate, ends_search);

        let states = states.into_inner();
        self.states_reached += states.len();
        let Some(path) = path else { return Outcome::Unsolvable };
        if path.nodes.last() == Some(&GIVE_UP) {
            return Outcome::GaveUp;
        }
        Outcome::Found(self.extract_plan(path.nodes.iter().map(|&node| &states[node as usize])))
    }

    /// The cheapest actions that lead from each of `states` to the next.
    fn extract_plan<'s>(&mut self, states: impl Iterator<Item = &'s State>) -> Plan<T::Action> {
        let mut plan = Plan { actions: Vec::new(), cost: 0 };
        for (from, to) in states.tuple_windows() {
            let between = self.applicable(from).filter(|operator| operator.apply(from) == *to);
            let operator = between.min_by_key(|operator| operator.cost).expect("an operator made this edge");
            plan.actions.push(operator.action.clone());
            plan.cost += operator.cost;
        }
        plan
    }

    /// The operators that can be used in `state`. The task is asked once for those of each trigger.
    fn applicable<'s>(&'s mut self, state: &'s State) -> impl Iterator<Item = &'s Operator<T::Action>> {
        let triggers = state.facts().iter().copied().map(Some).chain([None]);
        for trigger in triggers.clone() {
            self.operators.entry(trigger).or_insert_with(|| self.task.operators(trigger));
        }
        triggers.flat_map(|trigger| &self.operators[&trigger]).filter(|operator| operator.is_applicable(state))
    }
}
