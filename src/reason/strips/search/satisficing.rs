//! Finding any plan quickly, and making a plan cheaper with no promise that it becomes the cheapest.

use itertools::Itertools;

use super::{
    Ending, Monitor,
    lazy_greedy::{self, Settings},
};
use crate::strips::{
    heuristics::{Combination, Exploration},
    propositional::{ActionId, PropositionalTask},
};

/// Lazy greedy search with FF, for about so much `work`. Counting each action as 1 finds plans sooner than true costs do.
pub fn any_plan(task: &PropositionalTask, work: usize, monitor: &mut Monitor) -> Ending {
    let mut ff = Exploration::new(task, vec![1; task.actions.len()], Combination::RelaxedPlan);
    let settings = Settings { most_states: work / ff.size(), ..Settings::GREEDY };
    let plan = lazy_greedy::search(task, &mut ff, settings, monitor)?;
    Ok(plan.map(|plan| without_detours(task, plan)))
}

/// Looks for cheaper plans with ever less weight on the heuristic (Richter, Thayer and Ruml, 2010), until that fails.
pub fn improve(task: &PropositionalTask, mut plan: Vec<ActionId>, monitor: &mut Monitor) -> Vec<ActionId> {
    // With 1 added, free actions count as progress too.
    let costs = task.actions.iter().map(|action| action.cost + 1).collect();
    let mut ff = Exploration::new(task, costs, Combination::RelaxedPlan);
    for weight in [5, 3, 2, 2].into_iter().chain(std::iter::repeat(1)) {
        let settings = Settings { weight: Some(weight), bound: task.cost_of(&plan), ..Settings::GREEDY };
        match lazy_greedy::search(task, &mut ff, settings, monitor) {
            Ok(Some(cheaper)) if settings.bound > 0 => plan = without_detours(task, cheaper),
            _ => break,
        }
    }
    plan
}

/// Drops each action, with the later ones that then cannot be applied, if the goal is still reached (Nakhost and
/// Müller, 2010).
fn without_detours(task: &PropositionalTask, mut plan: Vec<ActionId>) -> Vec<ActionId> {
    const MAX_WORK: usize = 200_000_000;
    if plan.len().pow(2).saturating_mul(10 + task.initial.len()) > MAX_WORK {
        return plan;
    }
    let mut before = task.initial.clone();
    let mut scratch = task.initial.clone();
    let mut advance = |state: &mut Vec<_>, action: ActionId| {
        let action = &task.actions[action as usize];
        let is_applicable = action.precondition.holds_in(state);
        if is_applicable {
            action.apply(state, &mut scratch);
            std::mem::swap(state, &mut scratch);
        }
        is_applicable
    };
    let mut place = 0;
    while place < plan.len() {
        let mut state = before.clone();
        let rest = plan[place + 1..].iter().copied().filter(|&action| advance(&mut state, action)).collect_vec();
        if task.goal.holds_in(&state) {
            plan.splice(place.., rest);
        } else {
            advance(&mut before, plan[place]);
            place += 1;
        }
    }
    plan
}
