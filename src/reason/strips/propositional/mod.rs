//! A task without variables, in the form that the heuristics and searches work on.

mod condition;
mod lists;
mod mutexes;
mod simplify;
mod state;
mod successors;

pub use self::{
    condition::{Condition, Literal},
    lists::Lists,
    mutexes::Mutexes,
    state::{Bits, Word, state_of},
    successors::Successors,
};
use super::pddl::GroundAtom;

pub type Cost = u32;

/// The most that one action may cost.
pub const MAX_ACTION_COST: Cost = 10_000_000;
/// The most that a plan may cost. Estimates stop here too, so that the sum of the two cannot overflow.
pub const MAX_COST: Cost = 1_000_000_000;

/// An action, by its place among the task's actions.
pub type ActionId = u32;

#[derive(Clone, Debug, Default)]
pub struct PropositionalTask {
    /// What each fact stands for.
    pub atoms: Vec<GroundAtom>,
    pub initial: Vec<Word>,
    pub goal: Condition,
    pub actions: Vec<Action>,
}

#[derive(Clone, Debug, Default)]
pub struct Action {
    /// Its place before any action was pruned.
    pub origin: usize,
    pub cost: Cost,
    pub precondition: Condition,
    /// In order, and with no fact twice.
    pub effects: Vec<Literal>,
    pub conditional: Vec<ConditionalEffect>,
}

#[derive(Clone, Debug)]
pub struct ConditionalEffect {
    pub condition: Condition,
    pub literal: Literal,
}

impl PropositionalTask {
    pub fn fact_count(&self) -> usize {
        self.atoms.len()
    }

    pub fn literals(&self) -> impl Iterator<Item = Literal> + use<> {
        (0..2 * self.fact_count()).map(Literal::from_index)
    }

    pub fn has_conditional_effects(&self) -> bool {
        self.actions.iter().any(|action| !action.conditional.is_empty())
    }

    /// Whether conditions and effects are all plain lists of literals.
    pub fn is_strips(&self) -> bool {
        let mut conditions = self.actions.iter().map(|action| &action.precondition).chain([&self.goal]);
        !self.has_conditional_effects() && conditions.all(|condition| condition.disjunctions.is_empty())
    }

    pub fn cost_of(&self, plan: &[ActionId]) -> u64 {
        plan.iter().map(|&action| u64::from(self.actions[action as usize].cost)).sum()
    }

    /// Adds a fact that stands for no atom.
    pub fn add_fact(&mut self, holds_at_first: bool) -> Literal {
        let fact = self.fact_count();
        self.atoms.push(GroundAtom { symbol: usize::MAX, objects: Default::default() });
        self.initial.resize(state::words_for(fact + 1), 0);
        self.initial.make_true(Literal::new(fact, holds_at_first));
        Literal::new(fact, true)
    }
}

impl Action {
    /// Writes the state that follows `state` into `next`. Conditions are judged in `state`, and adding beats deleting.
    #[inline]
    pub fn apply(&self, state: &[Word], next: &mut [Word]) {
        next.copy_from_slice(state);
        for &literal in &self.effects {
            next.make_true(literal);
        }
        // `normalise` has put the deletions first.
        for effect in &self.conditional {
            if effect.condition.holds_in(state) {
                next.make_true(effect.literal);
            }
        }
    }

    /// Settles which of two effects on one fact wins, and drops the effects that cannot change a state.
    pub fn normalise(&mut self) {
        self.lift_effects();
        self.effects.sort_unstable();
        self.effects.dedup();
        let effects = self.effects.clone();
        let is_added = |literal: Literal| effects.binary_search(&Literal::new(literal.fact(), true)).is_ok();
        self.conditional.retain(|effect| !is_added(effect.literal));
        self.conditional.sort_by_key(|effect| effect.literal.is_positive());
        let is_overruled = |literal: Literal| !literal.is_positive() && is_added(literal);
        self.effects.retain(|&literal| !is_overruled(literal) && !self.precondition.literals.contains(&literal));
    }

    /// Makes an effect unconditional if its condition only spares it from changing nothing, as in `(when p (not p))`.
    fn lift_effects(&mut self) {
        if self.conditional.is_empty() {
            return;
        }
        let all = self.conditional.iter().map(|effect| effect.literal).chain(self.effects.iter().copied());
        let written: rustc_hash::FxHashSet<Literal> = all.collect();
        for ConditionalEffect { mut condition, literal } in std::mem::take(&mut self.conditional) {
            let required = &self.precondition.literals;
            if condition.literals.iter().any(|&it| required.contains(&!it)) {
                continue;
            }
            let can_be_repeated = !literal.is_positive() || !written.contains(&!literal);
            condition.literals.retain(|&it| !(required.contains(&it) || it == !literal && can_be_repeated));
            if condition.is_empty() {
                self.effects.push(literal);
            } else {
                self.conditional.push(ConditionalEffect { condition, literal });
            }
        }
    }
}
