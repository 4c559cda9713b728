//! Estimates of the cost from a state to the goal. An estimate of `None` means that the goal cannot be reached.

mod additive;
mod landmark_cut;
mod partitioning;
mod patterns;
mod projection;
mod relaxation;
#[cfg(test)]
mod tests;
mod variables;

pub use self::{
    additive::{Combination, Exploration},
    landmark_cut::{Evaluation, LandmarkCut},
    partitioning::Partitionings,
};
use super::{
    Heuristic,
    propositional::{ActionId, Bits, Cost, PropositionalTask, Word},
};

/// One of the [`Heuristic`]s, made ready for a task.
pub trait Estimator {
    fn estimate(&mut self, state: &[Word]) -> Option<Cost>;

    /// Whether the last estimate suggests that `action` leads towards the goal.
    fn prefers(&self, _action: ActionId) -> bool {
        false
    }
}

impl<F: FnMut(&[Word]) -> Option<Cost>> Estimator for F {
    fn estimate(&mut self, state: &[Word]) -> Option<Cost> {
        self(state)
    }
}

impl Heuristic {
    pub(super) fn estimator<'a>(self, task: &'a PropositionalTask) -> Box<dyn Estimator + 'a> {
        let costs = task.actions.iter().map(|action| action.cost).collect();
        match self {
            Self::Blind => Box::new(|_: &[Word]| Some(0)),
            Self::GoalCount => Box::new(|state: &[Word]| Some(unmet_goals(task, state))),
            Self::Max => Box::new(Exploration::new(task, costs, Combination::Max)),
            Self::Add => Box::new(Exploration::new(task, costs, Combination::Sum)),
            Self::Ff => Box::new(Exploration::new(task, costs, Combination::RelaxedPlan)),
            Self::LmCut => {
                let mut landmark_cut = LandmarkCut::new(task);
                Box::new(move |state: &[Word]| landmark_cut.estimate_afresh(state))
            }
        }
    }
}

fn unmet_goals(task: &PropositionalTask, state: &[Word]) -> Cost {
    let literals = task.goal.literals.iter().filter(|&&literal| !state.holds(literal));
    let disjunctions = task.goal.disjunctions.iter().filter(|parts| !parts.iter().any(|part| part.holds_in(state)));
    (literals.count() + disjunctions.count()) as Cost
}
