//! A task that lists all its facts and operators.

use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::{Fact, Operator, State, Task};

/// A [`Task`] stated in full: named facts, operators, a start and a goal.
#[derive(Clone, Debug)]
pub struct GroundTask<A> {
    names: IndexSet<String>,
    operators: FxHashMap<Option<Fact>, Vec<Operator<A>>>,
    initial: State,
    goal: Vec<Fact>,
}

impl<A> Default for GroundTask<A> {
    fn default() -> Self {
        Self::new()
    }
}

impl<A> GroundTask<A> {
    /// A task with nothing in it.
    pub fn new() -> Self {
        Self { names: IndexSet::new(), operators: FxHashMap::default(), initial: State::default(), goal: Vec::new() }
    }

    /// The fact called `name`, such as `"on a b"`, which is made on first use.
    pub fn fact(&mut self, name: impl Into<String>) -> Fact {
        let (index, _) = self.names.insert_full(name.into());
        Fact(index as u32)
    }

    /// Adds an operator.
    pub fn add(&mut self, operator: Operator<A>) {
        self.operators.entry(operator.needs.first().copied()).or_default().push(operator);
    }

    /// Sets the facts that hold at first.
    pub fn start_with(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.initial = facts.into_iter().collect();
    }

    /// Sets the facts that must hold at the end.
    pub fn aim_for(&mut self, facts: impl IntoIterator<Item = Fact>) {
        self.goal = facts.into_iter().collect();
    }
}

impl<A: Clone> Task for GroundTask<A> {
    type Action = A;

    fn initial(&self) -> State {
        self.initial.clone()
    }

    fn goal(&self) -> Vec<Fact> {
        self.goal.clone()
    }

    fn operators(&self, trigger: Option<Fact>) -> Vec<Operator<A>> {
        self.operators.get(&trigger).cloned().unwrap_or_default()
    }

    fn describe(&self, Fact(index): Fact) -> String {
        self.names[index as usize].clone()
    }
}
