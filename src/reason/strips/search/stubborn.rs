//! Strong stubborn sets (Wehrle and Helmert, 2014), found literal by literal (Röger and others, 2020).
//!
//! Where actions do not affect each other, their order does not matter, and one order is enough. A stubborn set has the
//! achievers of one open goal. With an action that is not applicable, it has the achievers of one missing precondition.
//! With one that is, it has all that interfere with it. Some cheapest plan then starts with an action of the set.

use fixedbitset::FixedBitSet;

use crate::strips::propositional::{ActionId, Bits, Lists, Literal, PropositionalTask, Word};

/// After so many states, it is given up unless it has pruned this share of their successors.
const TRIAL_STATES: u64 = 200;
const WORTHWHILE_SHARE: f64 = 0.2;

pub struct StubbornSets<'a> {
    task: &'a PropositionalTask,
    /// By literal.
    achievers: Lists<ActionId>,
    consumers: Lists<ActionId>,
    has_achievers: FixedBitSet,
    has_consumers: FixedBitSet,
    members: FixedBitSet,
    states: u64,
    offered: usize,
    kept: usize,
}

impl<'a> StubbornSets<'a> {
    pub fn new(task: &'a PropositionalTask) -> Option<Self> {
        let count = 2 * task.fact_count();
        let actions = (0..).zip(&task.actions);
        let effects = actions.clone().flat_map(|(id, it)| it.effects.iter().map(move |literal| (literal.index(), id)));
        let needs =
            actions.flat_map(|(id, it)| it.precondition.literals.iter().map(move |literal| (literal.index(), id)));
        task.is_strips().then(|| Self {
            task,
            achievers: Lists::grouped(count, effects),
            consumers: Lists::grouped(count, needs),
            has_achievers: FixedBitSet::with_capacity(count),
            has_consumers: FixedBitSet::with_capacity(count),
            members: FixedBitSet::with_capacity(task.actions.len()),
            states: 0,
            offered: 0,
            kept: 0,
        })
    }

    /// Keeps the `applicable` actions that are in a stubborn set of `state`.
    pub fn prune(&mut self, state: &[Word], applicable: &mut Vec<ActionId>) {
        if self.states >= TRIAL_STATES && self.kept as f64 > (1.0 - WORTHWHILE_SHARE) * self.offered as f64 {
            return;
        }
        self.has_achievers.clear();
        self.has_consumers.clear();
        self.members.clear();
        let mut pending = Vec::new();
        self.enable(&self.task.goal.literals, state, &mut pending);
        while let Some(action) = pending.pop() {
            let action = &self.task.actions[action as usize];
            if self.enable(&action.precondition.literals, state, &mut pending) {
                continue;
            }
            for &literal in action.precondition.literals.iter().chain(&action.effects) {
                self.add_achievers(!literal, &mut pending);
            }
            for undone in action.effects.iter().map(|&literal| (!literal).index()) {
                if !self.has_consumers.put(undone) {
                    pending.extend(self.consumers[undone].iter().filter(|&&it| !self.members.put(it as usize)));
                }
            }
        }
        self.states += 1;
        self.offered += applicable.len();
        applicable.retain(|&action| self.members.contains(action as usize));
        self.kept += applicable.len();
    }

    /// Adds the achievers of one of `literals` that is false, and says whether there is one.
    fn enable(&mut self, literals: &[Literal], state: &[Word], pending: &mut Vec<ActionId>) -> bool {
        let missing = literals.iter().copied().filter(|&literal| !state.holds(literal));
        // One whose achievers are in the set already adds nothing to it.
        let added = |literal: &Literal| {
            if self.has_achievers.contains(literal.index()) { 0 } else { self.achievers[literal.index()].len() }
        };
        missing.min_by_key(added).inspect(|&literal| self.add_achievers(literal, pending)).is_some()
    }

    fn add_achievers(&mut self, literal: Literal, pending: &mut Vec<ActionId>) {
        if !self.has_achievers.put(literal.index()) {
            pending.extend(self.achievers[literal.index()].iter().filter(|&&it| !self.members.put(it as usize)));
        }
    }
}
