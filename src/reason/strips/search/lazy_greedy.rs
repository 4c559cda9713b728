//! Greedy search with deferred evaluation and preferred operators (Richter and Helmert, 2009).
//!
//! A successor waits under its parent's estimate, and is made and evaluated only when its turn comes. The actions that
//! the heuristic prefers wait in a second list too. The lists take turns, and after each new best estimate the second
//! gets many turns in a row.

use super::{
    Ending, Monitor,
    space::{OpenList, START, Space, StateId},
};
use crate::strips::{
    Limit,
    heuristics::Estimator,
    propositional::{ActionId, Cost, PropositionalTask, Successors},
};

const TURNS_FOR_PROGRESS: i64 = 1000;

/// How far a search goes, and how much it minds the cost so far.
#[derive(Clone, Copy)]
pub struct Settings {
    /// It stops as if out of time once it has reached so many.
    pub most_states: usize,
    /// With a weight, it ranks by the cost so far plus so many times the estimate.
    pub weight: Option<u64>,
    /// It follows only paths that cost less.
    pub bound: u64,
}

impl Settings {
    pub const GREEDY: Self = Self { most_states: usize::MAX, weight: None, bound: u64::MAX };
}

struct Frontier {
    all: OpenList<u64, (StateId, ActionId)>,
    preferred: OpenList<u64, (StateId, ActionId)>,
    /// How many turns the preferred list is owed.
    credit: i64,
}

impl Frontier {
    fn pop(&mut self) -> Option<(StateId, ActionId)> {
        let takes_preferred = self.credit >= 0 && !self.preferred.is_empty();
        self.credit += if takes_preferred { -1 } else { 1 };
        if takes_preferred { &mut self.preferred } else { &mut self.all }.pop().map(|(_, edge)| edge)
    }
}

pub fn search(
    task: &PropositionalTask,
    estimator: &mut dyn Estimator,
    settings: Settings,
    monitor: &mut Monitor,
) -> Ending {
    let successors = Successors::new(task);
    let mut space = Space::new(task);
    let mut frontier = Frontier { all: OpenList::new(), preferred: OpenList::new(), credit: 0 };
    let mut best = Cost::MAX;
    let mut applicable = Vec::new();
    let (mut id, mut state) = (START, task.initial.clone());
    while !task.goal.holds_in(&state) {
        if space.nodes.len() > settings.most_states {
            return Err(Limit::Time);
        }
        monitor.check(space.bytes() + frontier.all.bytes() + frontier.preferred.bytes())?;
        if let Some(estimate) = estimator.estimate(&state) {
            if estimate < best {
                best = estimate;
                frontier.credit += TURNS_FOR_PROGRESS;
            }
            monitor.statistics.expanded += 1;
            successors.applicable(&state, &mut applicable);
            applicable.sort_unstable_by_key(|&action| (!estimator.prefers(action), action));
            for &action in &applicable {
                let cost = u64::from(space.step(task, id, action)?.cost);
                if cost >= settings.bound {
                    continue;
                }
                let priority = settings.weight.map_or(estimate.into(), |weight| cost + weight * u64::from(estimate));
                frontier.all.push(priority, (id, action));
                if estimator.prefers(action) {
                    frontier.preferred.push(priority, (id, action));
                }
            }
        }
        id = loop {
            let Some((parent, action)) = frontier.pop() else { return Ok(None) };
            monitor.statistics.generated += 1;
            task.actions[action as usize].apply(space.state(parent), &mut state);
            if let (id, true) = space.reach(&state, space.step(task, parent, action)?) {
                break id;
            }
        };
    }
    Ok(Some(space.plan_to(id)))
}
