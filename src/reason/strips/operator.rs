//! Facts, states and operators.

use smallvec::SmallVec;

/// A ground fact, numbered by the task that declared it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fact(pub u32);

/// The facts that hold. All others are false.
///
/// They are kept as a sorted list, since a large task has few true facts among very many.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct State {
    facts: SmallVec<[Fact; 10]>,
}

impl State {
    /// Whether `fact` holds.
    pub fn holds(&self, fact: Fact) -> bool {
        self.facts.binary_search(&fact).is_ok()
    }

    /// The facts that hold, in order.
    pub fn facts(&self) -> &[Fact] {
        &self.facts
    }

    fn insert(&mut self, fact: Fact) {
        if let Err(place) = self.facts.binary_search(&fact) {
            self.facts.insert(place, fact);
        }
    }
}

impl FromIterator<Fact> for State {
    fn from_iter<I: IntoIterator<Item = Fact>>(facts: I) -> Self {
        let mut state = Self::default();
        for fact in facts {
            state.insert(fact);
        }
        state
    }
}

type Facts = SmallVec<[Fact; 4]>;

/// An action, with when it can be done, what it changes and what it costs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Operator<A> {
    pub(super) action: A,
    pub(super) cost: u32,
    pub(super) needs: Facts,
    pub(super) forbids: Facts,
    pub(super) adds: Facts,
    pub(super) deletes: Facts,
}

impl<A> Operator<A> {
    /// An operator that needs nothing and changes nothing, so far.
    pub fn new(action: A, cost: u32) -> Self {
        Self { action, cost, needs: Facts::new(), forbids: Facts::new(), adds: Facts::new(), deletes: Facts::new() }
    }

    /// Facts that must hold. Put first the one that holds least often: the planner looks
    /// operators up by it.
    #[must_use]
    pub fn needs(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.needs.extend(facts);
        self
    }

    /// Facts that must not hold.
    #[must_use]
    pub fn forbids(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.forbids.extend(facts);
        self
    }

    /// Facts that become true. A fact that is both added and deleted ends up true.
    #[must_use]
    pub fn adds(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.adds.extend(facts);
        self
    }

    /// Facts that become false.
    #[must_use]
    pub fn deletes(mut self, facts: impl IntoIterator<Item = Fact>) -> Self {
        self.deletes.extend(facts);
        self
    }

    /// Whether the operator can be used in `state`.
    pub fn is_applicable(&self, state: &State) -> bool {
        let holds = |fact| state.facts.contains(fact);
        self.needs.iter().all(holds) && !self.forbids.iter().any(holds)
    }

    /// The state after using the operator in `state`.
    pub fn apply(&self, state: &State) -> State {
        let kept = state.facts.iter().copied().filter(|fact| !self.deletes.contains(fact));
        let mut next = State { facts: kept.collect() };
        for &fact in &self.adds {
            next.insert(fact);
        }
        next
    }
}
