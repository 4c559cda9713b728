//! The sets of variables that are worth projecting onto, the smallest first (Pommerening, Röger and Helmert, 2013).

use fixedbitset::FixedBitSet;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use smallvec::{SmallVec, smallvec};

use super::variables::Variables;
use crate::strips::propositional::{Literal, PropositionalTask};

pub type Pattern = SmallVec<[usize; 4]>;

/// A pattern starts as one variable of the goal. It grows by a variable that one of its own depends on, or by a
/// variable of the goal that depends on one of its own.
pub struct Patterns {
    extensions: Vec<FixedBitSet>,
    found: IndexSet<Pattern, FxBuildHasher>,
    /// So many of those have been grown.
    grown: usize,
}

impl Patterns {
    pub fn new(task: &PropositionalTask, variables: &Variables) -> Self {
        let of = |literals: &[Literal]| literals.iter().map(|&it| variables.variable_of(it)).unique().collect_vec();
        let goals = of(&task.goal.literals);
        let is_goal: FixedBitSet = goals.iter().copied().collect();
        let mut extensions = vec![FixedBitSet::with_capacity(variables.all.len()); variables.all.len()];
        for action in &task.actions {
            let changed = of(&action.effects);
            for (&effect, &cause) in
                changed.iter().cartesian_product(of(&action.precondition.literals).iter().chain(&changed))
            {
                extensions[effect].insert(cause);
                if is_goal.contains(effect) {
                    extensions[cause].insert(effect);
                }
            }
        }
        Self { extensions, found: goals.iter().map(|&goal| smallvec![goal]).collect(), grown: 0 }
    }

    /// The pattern with this number, unless there are fewer.
    pub fn get(&mut self, number: usize) -> Option<&Pattern> {
        while self.found.len() <= number {
            let pattern = self.found.get_index(self.grown)?.clone();
            for added in pattern.iter().flat_map(|&variable| self.extensions[variable].ones()) {
                if let Err(place) = pattern.binary_search(&added) {
                    let mut larger = pattern.clone();
                    larger.insert(place, added);
                    self.found.insert(larger);
                }
            }
            self.grown += 1;
        }
        self.found.get_index(number)
    }
}
