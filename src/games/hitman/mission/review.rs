//! Questions about all the optimal plans of a mission.

use super::{DEFAULT_MAX_STATES, Heuristic, MissionTask, Relaxation, plan_from, reach};
use crate::{
    hitman::{Action, Map, Phase, Referee},
    strips::{Outcome, Planner},
};

/// These questions take many searches, so each gets fewer states.
const MAX_STATES: usize = DEFAULT_MAX_STATES / 16;

/// The first action after which no optimal plan is left.
pub struct Detour {
    pub place: usize,
    /// An action of an optimal plan, unless the mission was done.
    pub better: Option<Action>,
}

/// `None` if `actions` are the start of an optimal plan, or if that cannot be settled.
pub fn first_detour(map: &Map, actions: &[Action]) -> Option<Detour> {
    // The least total after so many actions, and a next action on the way to that.
    let best_after = |count: usize| {
        let mut referee = Referee::new(map, Phase::Mission);
        actions[..count].iter().try_for_each(|&action| referee.act(action).map(drop)).ok()?;
        let rest = plan_from(map, &referee, MAX_STATES).ok().filter(|rest| rest.optimal)?;
        Some((referee.penalties() + rest.penalties, rest.steps.first().map(|step| step.action)))
    };
    let (optimum, mut better) = best_after(0)?;
    // The least total never falls, so bisection finds where it first rises.
    let (mut still_optimal, mut worse) = (0, actions.len() + 1);
    while worse - still_optimal > 1 {
        let middle = still_optimal.midpoint(worse);
        match best_after(middle)? {
            (total, next) if total == optimum => (still_optimal, better) = (middle, next),
            _ => worse = middle,
        }
    }
    (still_optimal < actions.len()).then_some(Detour { place: still_optimal, better })
}

/// Whether it is proven that every optimal plan has one of `actions`.
pub fn is_indispensable(map: &Map, actions: &[Action]) -> bool {
    let best = plan_from(map, &Referee::new(map, Phase::Mission), MAX_STATES);
    let Some(best) =
        best.ok().filter(|plan| plan.optimal && plan.steps.iter().any(|step| actions.contains(&step.action)))
    else {
        return false;
    };
    let reachable = reach::reachable(map.grid());
    let heuristic = Heuristic::new(Relaxation { map: map.grid(), reachable: &reachable });
    match Planner::new(&MissionTask::new(map).without(actions)).search(|state| heuristic.estimate(state), MAX_STATES) {
        Outcome::Found(other) => other.cost > best.penalties,
        Outcome::Unsolvable => true,
        Outcome::GaveUp => false,
    }
}
