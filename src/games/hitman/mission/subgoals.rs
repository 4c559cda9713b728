//! A plan that is always found quickly, for when the optimal search gives up.
//!
//! It serialises the subgoals: each is reached by its own cheapest path, in the best of a few orders.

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

/// Each subgoal is given by the action that achieves it.
const ORDERS: [&[Action]; 4] = [
    &[TakeWeapon, KillTarget],
    &[TakeSuit, PutOnSuit, TakeWeapon, KillTarget],
    &[TakeWeapon, TakeSuit, PutOnSuit, KillTarget],
    &[TakeWeapon, KillTarget, TakeSuit, PutOnSuit],
];

/// A plan from where `start` has got to, if the mission is possible at all.
pub fn plan(start: &Referee) -> Option<Plan<Action>> {
    ORDERS.into_iter().filter_map(|order| plan_in_order(start, order)).min_by_key(|plan| plan.cost)
}

fn plan_in_order(start: &Referee, order: &[Action]) -> Option<Plan<Action>> {
    let mut run = Run { referee: start.clone(), actions: Vec::new() };
    for &subgoal in order.iter().filter(|&&subgoal| !is_achieved(start, subgoal)) {
        run.walk_to(|referee, pose| cost(referee, pose, subgoal))?;
        run.act(subgoal)?;
    }
    run.walk_to(|_, pose| (pose.cell == START.cell).then_some(0))?;
    Some(Plan { actions: run.actions, cost: run.referee.penalties() - start.penalties() })
}

fn is_achieved(referee: &Referee, subgoal: Action) -> bool {
    referee.has(match subgoal {
        TakeWeapon => Feat::HasWeapon,
        TakeSuit => Feat::HasSuit,
        PutOnSuit => Feat::SuitOn,
        _ => Feat::TargetDown,
    })
}

/// A plan so far, with the referee who has followed it.
struct Run {
    referee: Referee,
    actions: Vec<Action>,
}

impl Run {
    fn act(&mut self, action: Action) -> Option<()> {
        self.referee.act(action).ok()?;
        self.actions.push(action);
        Some(())
    }

    /// Walks to where the walk and the `final_cost` are least together, and neutralises the guards in the way.
    fn walk_to(&mut self, final_cost: impl Fn(&Referee, Pose) -> Option<u32>) -> Option<()> {
        for action in cheapest_walk(&self.referee, |pose| final_cost(&self.referee, pose))? {
            if action == Action::Move && self.referee.holds(self.referee.pose().ahead(1), Contents::GUARD) {
                self.act(Action::NeutralizeGuard)?;
            }
            self.act(action)?;
        }
        Some(())
    }
}

/// What `action` costs at `pose`, if it succeeds there.
fn cost(referee: &Referee, pose: Pose, action: Action) -> Option<u32> {
    let effect = rules::step(referee, pose, action);
    effect.succeeded.then_some(effect.cost)
}

/// The cheapest walk to a pose that has a `final_cost`, which counts too. It may go through guards.
fn cheapest_walk(referee: &Referee, final_cost: impl Fn(Pose) -> Option<u32>) -> Option<Vec<Action>> {
    // The node `None` is the one goal. Each pose with a final cost has an edge to it.
    let successors = |node: Option<Pose>| {
        let Some(pose) = node else { return Vec::new() };
        let walk = |action: Action| {
            let through_guard = || cost(referee, pose, Action::NeutralizeGuard).map(|cost| cost + 1);
            Some((Some(action.steer(pose)), cost(referee, pose, action).or_else(through_guard)?))
        };
        let finish = final_cost(pose).map(|cost| (None, cost));
        Action::WALKING.into_iter().filter_map(walk).chain(finish).collect()
    };
    let path = astar(Some(referee.pose()), successors, |_| 0, |node| node.is_none())?;
    path.nodes.into_iter().flatten().tuple_windows().map(|(from, to)| Action::between(from, to)).collect()
}
