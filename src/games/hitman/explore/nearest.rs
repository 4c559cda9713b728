//! The simplest explorer: walk to the cheapest view of any undetermined cell.

use crate::{
    grid::{Cell, Direction, Grid, Pose, astar},
    hitman::{
        Action, Content, Contents,
        rules::{self, Scene, WATCHER_PENALTY},
    },
};

/// Costs are in tenths of a penalty, so that a risk can cost less than an action.
const TENTHS: u32 = 10;

/// The first action of the cheapest walk to a view of a `wanted` undetermined cell, if there is one.
pub fn next_action(possible: &Grid<Contents>, from: Pose, wanted: impl Fn(Cell) -> bool) -> Option<Action> {
    let reveals = |pose| rules::sight(possible, pose).any(|cell| possible[cell].single().is_none() && wanted(cell));
    let successors = |pose: Pose| {
        let reachable = Action::WALKING.map(|action| action.steer(pose)).into_iter();
        reachable
            .filter(|next| possible.holds(next.cell, !Contents::OBSTACLE))
            .map(|next| (next, cost(possible, next.cell)))
    };
    let path = astar(from, successors, |pose| if reveals(pose) { 0 } else { TENTHS }, reveals)?;
    Action::between(from, *path.nodes.get(1)?)
}

/// The cost of an action that ends on `cell`, with a little for each place where a watcher may be.
fn cost(possible: &Grid<Contents>, cell: Cell) -> u32 {
    if possible.holds(cell, Contents::CIVILIAN) {
        return TENTHS;
    }
    let risk = |spot: Cell, guard: Contents| match possible.get(spot) {
        Some(may) if may.implies(guard) => TENTHS * WATCHER_PENALTY,
        // A person is about as likely to be each content that is left.
        Some(&may) if may.allows(guard) && may.implies(Contents::PERSON) => {
            TENTHS * WATCHER_PENALTY / may.iter().count() as u32
        }
        Some(may) if may.allows(guard) => 1,
        _ => 0,
    };
    let from_side = |direction: Direction| {
        let guard = Content::Guard(direction.opposite()).alone();
        let near = cell.towards(direction, 1);
        let far = cell.towards(direction, 2);
        let clear = possible.get(near).is_some_and(|may| may.allows(Contents::EMPTY));
        risk(near, guard) + if clear { risk(far, guard) } else { 0 }
    };
    TENTHS + Direction::ALL.into_iter().map(from_side).sum::<u32>()
}
