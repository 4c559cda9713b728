//! The textbook's searches. They differ only in which open state they expand next.

use super::{
    Ending, Monitor,
    space::{OpenList, START, Space, StateId},
};
use crate::strips::{
    Search,
    heuristics::Estimator,
    propositional::{Cost, PropositionalTask, Successors},
};

impl Search {
    /// The lowest is expanded first. States are numbered as they are reached, and ties go to the lower estimate.
    fn priority(self, state: StateId, cost: Cost, estimate: Cost) -> (u64, Cost) {
        let (g, h) = (u64::from(cost), u64::from(estimate));
        match self {
            Self::BreadthFirst => (0, 0),
            Self::DepthFirst => (u64::MAX - u64::from(state), 0),
            Self::UniformCost => (g, 0),
            Self::AStar => (g + h, estimate),
            Self::WeightedAStar(weight) => (g + u64::from(weight) * h, estimate),
            Self::Greedy | Self::LazyGreedy => (h, 0),
        }
    }
}

pub fn search(
    task: &PropositionalTask,
    search: Search,
    estimator: &mut dyn Estimator,
    monitor: &mut Monitor,
) -> Ending {
    let reopens = matches!(search, Search::UniformCost | Search::AStar | Search::WeightedAStar(_));
    let successors = Successors::new(task);
    let mut space = Space::new(task);
    let mut estimates = vec![estimator.estimate(&task.initial)];
    let mut open = OpenList::new();
    if let Some(estimate) = estimates[0] {
        open.push(search.priority(START, 0, estimate), (START, 0));
    }

    let (mut applicable, mut next) = (Vec::new(), task.initial.clone());
    while let Some((_, (state, cost))) = open.pop() {
        // A cheaper way was found since, and has its own entry.
        if space.nodes[state as usize].cost < cost {
            continue;
        }
        if task.goal.holds_in(space.state(state)) {
            return Ok(Some(space.plan_to(state)));
        }
        monitor.statistics.expanded += 1;
        successors.applicable(space.state(state), &mut applicable);
        for &action in &applicable {
            monitor.statistics.generated += 1;
            task.actions[action as usize].apply(space.state(state), &mut next);
            let node = space.step(task, state, action)?;
            let (successor, is_new) = space.reach(&next, node);
            if is_new {
                monitor.check(space.bytes() + open.bytes() + size_of_val(&estimates[..]))?;
                estimates.push(estimator.estimate(&next));
            } else if reopens && node.cost < space.nodes[successor as usize].cost {
                space.nodes[successor as usize] = node;
            } else {
                continue;
            }
            if let Some(estimate) = estimates[successor as usize] {
                open.push(search.priority(successor, node.cost, estimate), (successor, node.cost));
            }
        }
    }
    Ok(None)
}
