//! Where Hitman can get to at any price, and so whether the mission is possible.
//!
//! Removing someone never closes a way, and he can always go back the way he came. So one flood
//! fill decides it, with no search through the sets of people whom he might neutralise.

use serde::{Deserialize, Serialize};

use crate::{
    grid::{Cell, Direction, Grid},
    hitman::{Content, rules::START},
};

/// Why no plan exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impossible {
    /// The map has no target, or no wire.
    #[error("{0} is not on the map")]
    Missing(Content),
    /// No target, or no wire, can be reached. The cell is that of one of them.
    #[error("{0} at {1} is shut off by walls, or by guards who can be approached only from the front")]
    OutOfReach(Content, Cell),
}

/// The cells that he can stand on sooner or later.
pub fn reachable(map: &Grid<Content>) -> Grid<bool> {
    flood(map, |content, heading| content != Content::Wall && content != Content::Guard(heading.opposite()))
}

/// The cells that he gets to from the start, given whether he can enter a content in a direction.
pub fn flood(map: &Grid<Content>, can_enter: impl Fn(Content, Direction) -> bool) -> Grid<bool> {
    let mut reached = map.map(|_| false);
    reached[START.cell] = true;
    let mut stack = vec![START.cell];
    while let Some(cell) = stack.pop() {
        for heading in Direction::ALL {
            let next = cell.towards(heading, 1);
            if map.get(next).is_some_and(|&content| !reached[next] && can_enter(content, heading)) {
                reached[next] = true;
                stack.push(next);
            }
        }
    }
    reached
}

pub fn check(map: &Grid<Content>, reachable: &Grid<bool>) -> Result<(), Impossible> {
    for item in [Content::Target, Content::Wire] {
        let mut places = map.cells().filter(|&cell| map[cell] == item).peekable();
        let first = *places.peek().ok_or(Impossible::Missing(item))?;
        if !places.any(|cell| reachable[cell]) {
            return Err(Impossible::OutOfReach(item, first));
        }
    }
    Ok(())
}
