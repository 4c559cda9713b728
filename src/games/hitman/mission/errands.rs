//! A plan that is always found quickly, for when the optimal search gives up.
//!
//! It runs the errands one after another, each by its own cheapest way, in the best of a few orders.

use itertools::Itertools;

use crate::{
    grid::{Pose, astar},
    hitman::{
        Action::{self, KillTarget, PutOnSuit, TakeSuit, TakeWeapon},
        Contents, Referee,
        rules::{self, Feat, START, Scene},
    },
    strips::Plan,
};

const ORDERS: [&[Action]; 4] = [
    &[TakeWeapon, KillTarget],
    &[TakeSuit, PutOnSuit, TakeWeapon, KillTarget],
    &[TakeWeapon, TakeSuit, PutOnSuit, KillTarget],
    &[TakeWeapon, KillTarget, TakeSuit, PutOnSuit],
];

/// A plan from where `start` has got to, if the mission is possible at all.
pub fn plan(start: &Referee) -> Option<Plan<Action>> {
    let run = |order: &[Action]| {
        let mut referee = start.clone();
        let mut actions = Vec::new();
        for errand in order.iter().copied().filter(|&errand| !is_done(start, errand)).map(Some).chain([None]) {
            for action in way_to(&referee, errand)?.into_iter().chain(errand) {
                let guard_ahead = action == Action::Move && referee.holds(referee.pose().ahead(1), Contents::GUARD);
                for action in guard_ahead.then_some(Action::NeutralizeGuard).into_iter().chain([action]) {
                    referee.act(action).ok()?;
                    actions.push(action);
                }
            }
        }
        Some(Plan { actions, cost: referee.penalties() - start.penalties() })
    };
    ORDERS.into_iter().filter_map(run).min_by_key(|plan| plan.cost)
}

fn is_done(referee: &Referee, errand: Action) -> bool {
    referee.has(match errand {
        TakeWeapon => Feat::HasWeapon,
        TakeSuit => Feat::HasSuit,
        PutOnSuit => Feat::SuitOn,
        _ => Feat::TargetDown,
    })
}

/// The walk to where `errand` is cheapest to do, or home for `None`. It may go through guards.
fn way_to(referee: &Referee, errand: Option<Action>) -> Option<Vec<Action>> {
    let cost = |pose, action| {
        Some(rules::step(referee, pose, action)).filter(|effect| effect.succeeded).map(|effect| effect.cost)
    };
    let successors = |node: Option<Pose>| {
        let Some(pose) = node else { return Vec::new() };
        let walk = |action: Action| {
            let through_guard = || cost(pose, Action::NeutralizeGuard).map(|cost| cost + 1);
            Some((Some(action.steer(pose)), cost(pose, action).or_else(through_guard)?))
        };
        let finish = errand.map_or((pose.cell == START.cell).then_some(0), |errand| cost(pose, errand));
        Action::WALKING.into_iter().filter_map(walk).chain(finish.map(|cost| (None, cost))).collect()
    };
    let path = astar(Some(referee.pose()), successors, |_| 0, |node| node.is_none())?;
    path.nodes.into_iter().flatten().tuple_windows().map(|(from, to)| Action::between(from, to)).collect()
}
