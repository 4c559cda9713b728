//! Pairs of literals that never hold together on the way from the start to the goal.
//!
//! This is h² reachability, run forwards from the initial state and backwards from the goal in turn, each within what
//! the other allows (Alcázar and Torralba, 2015). An action that needs or makes such a pair is in no plan.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Action, Bits, Condition, Literal, PropositionalTask};

/// The work grows with the square of the facts, and with their product with the actions. Past these it does not pay.
const MAX_FACTS: usize = 4000;
const MAX_FACTS_TIMES_ACTIONS: usize = 200_000_000;
const MAX_ROUNDS: usize = 3;

pub struct Mutexes {
    /// For each literal, those that can hold with it. A literal that can hold at all is its own companion.
    companions: Vec<FixedBitSet>,
}

/// An action as a step in one direction.
struct Step {
    /// What is known before the step, and after it.
    before: Vec<Literal>,
    after: Vec<Literal>,
    /// The values that the facts of the action's effects may have after the step.
    gives: Vec<Literal>,
}

impl Step {
    fn forwards(action: &Action) -> Self {
        let is_untouched = |literal: &&Literal| !action.effects.contains(&!**literal);
        let after = action.precondition.literals.iter().filter(is_untouched).chain(&action.effects).copied().collect();
        Self { before: action.precondition.literals.clone(), after, gives: action.effects.clone() }
    }

    fn backwards(action: &Action) -> Self {
        let Self { before, after, gives } = Self::forwards(action);
        Self { before: after, after: before, gives: gives.iter().flat_map(|&literal| [literal, !literal]).collect() }
    }
}

impl Mutexes {
    /// Finds the mutexes of `task` and removes the actions that they rule out, unless it is too large or has
    /// conditional effects.
    pub fn prune(task: &mut PropositionalTask) -> Option<Self> {
        let is_large =
            task.fact_count() > MAX_FACTS || task.fact_count() * task.actions.len() > MAX_FACTS_TIMES_ACTIONS;
        if is_large || task.has_conditional_effects() {
            return None;
        }
        let all_but = |excluded: Literal| {
            let mut literals = FixedBitSet::with_capacity(2 * task.fact_count());
            literals.insert_range(..);
            literals.remove(excluded.index());
            literals
        };
        let mut mutexes = Self { companions: task.literals().map(|literal| all_but(!literal)).collect() };
        let initial = task.literals().filter(|&literal| task.initial.holds(literal)).collect_vec();

        for _ in 0..MAX_ROUNDS {
            mutexes.narrow(&initial, &mut task.actions, Step::forwards);
            let count = task.actions.len();
            mutexes.narrow(&task.goal.literals, &mut task.actions, Step::backwards);
            if task.actions.len() == count {
                break;
            }
        }
        if !mutexes.allow(&initial) || !mutexes.allow(&task.goal.literals) {
            task.goal = Condition::impossible();
        }
        Some(mutexes)
    }

    pub fn are_compatible(&self, one: Literal, other: Literal) -> bool {
        self.companions[one.index()].contains(other.index())
    }

    pub fn companions(&self, literal: Literal) -> &FixedBitSet {
        &self.companions[literal.index()]
    }

    /// Whether `literals` can hold together, as far as pairs tell.
    pub fn allow(&self, literals: &[Literal]) -> bool {
        literals.iter().all(|&one| literals.iter().all(|&other| self.are_compatible(one, other)))
    }

    /// Takes from `set` the literals that cannot hold with one of `literals`.
    fn restrict(&self, set: &mut FixedBitSet, literals: &[Literal]) {
        for &literal in literals {
            set.intersect_with(self.companions(literal));
        }
    }

    /// Keeps only the pairs and the actions that are reached in one direction from the states that hold `start`.
    fn narrow(&mut self, start: &[Literal], actions: &mut Vec<Action>, direction: fn(&Action) -> Step) {
        let count = self.companions.len();
        let mut singles = FixedBitSet::with_capacity(count);
        singles.extend((0..count).filter(|&index| self.companions[index].contains(index)));
        self.restrict(&mut singles, start);
        let first_row = |(index, allowed): (usize, &FixedBitSet)| {
            if singles.contains(index) { allowed & &singles } else { FixedBitSet::with_capacity(count) }
        };
        let mut reached = Self { companions: self.companions.iter().enumerate().map(first_row).collect() };

        let steps = actions.iter().map(direction).collect_vec();
        let mut is_taken = vec![false; steps.len()];
        // A step is tried again only if a literal that it needs has gained a companion in this pass or the last.
        let mut changed_in = vec![0; count];
        let (mut successors, mut new) = (singles.clone(), singles.clone());
        for pass in 1.. {
            for (step, is_taken) in steps.iter().zip(&mut is_taken) {
                let is_stale =
                    step.before.is_empty() || step.before.iter().any(|it| changed_in[it.index()] + 1 >= pass);
                if !is_stale || !(*is_taken || reached.allow(&step.before) && self.allow(&step.after)) {
                    continue;
                }
                *is_taken = true;
                successors.clone_from(&singles);
                reached.restrict(&mut successors, &step.before);
                for &literal in &step.gives {
                    successors.remove((!literal).index());
                }
                successors.extend(step.gives.iter().map(|literal| literal.index()));
                self.restrict(&mut successors, &step.after);

                for given in step.gives.iter().map(|literal| literal.index()).filter(|&it| successors.contains(it)) {
                    if successors.is_subset(&reached.companions[given]) {
                        continue;
                    }
                    new.clone_from(&successors);
                    new.intersect_with(&self.companions[given]);
                    new.difference_with(&reached.companions[given]);
                    reached.companions[given].union_with(&new);
                    singles.set(given, reached.companions[given].contains(given));
                    for other in new.ones() {
                        reached.companions[other].insert(given);
                        changed_in[other] = pass;
                        changed_in[given] = pass;
                    }
                }
            }
            if !changed_in.contains(&pass) {
                break;
            }
        }
        *self = reached;
        let mut is_taken = is_taken.into_iter();
        actions.retain(|_| is_taken.next() == Some(true));
    }
}
