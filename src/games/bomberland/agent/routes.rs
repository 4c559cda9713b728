//! Ways across the board: by A* in space and time around the danger, and by A* through the blocks.

use itertools::Itertools;

use super::{
    danger::Danger,
    skirmish::UnitMove,
    window::{Patch, flood},
};
use crate::{
    bomberland::{Action, Kind, Unit, World},
    grid::{Cell, Direction, Path, astar},
};

/// A route may wait or go round for this many ticks.
const MAX_DELAY: usize = 8;
/// Other units are taken to be out of the way after this many ticks.
const BLOCKING_TICKS: usize = 3;
/// The ticks to place a bomb, set it off and come back.
const BOMBING_TICKS: u32 = 12;

/// One unit's view of the ways that it can go.
pub struct Routes<'a> {
    danger: &'a Danger<'a>,
    unit: &'a Unit,
    /// The cells within each number of steps, with no regard to danger.
    rings: Vec<Patch>,
    /// Where it must not be after each number of ticks.
    deadly: Vec<Patch>,
}

impl<'a> Routes<'a> {
    pub fn new(danger: &'a Danger, unit: &'a Unit) -> Self {
        let rings = flood(danger.window.only(unit.cell), danger.open).take(40).collect_vec();
        let deadly = |tick| if tick > unit.invulnerable { danger.deadly(unit.id.team(), tick) } else { Patch::empty() };
        let deadly = (danger.world.tick() + 1..).take(rings.len() + MAX_DELAY + 1).map(deadly).collect();
        Self { danger, unit, rings, deadly }
    }

    /// The steps to `cell`, with no regard to danger.
    pub fn steps(&self, cell: Cell) -> Option<usize> {
        self.rings.iter().position(|ring| self.danger.window.holds(ring, cell))
    }

    /// The cells of `patch` within `most` steps, each with its steps, the nearest first.
    pub fn within(&self, patch: Patch, most: usize) -> impl Iterator<Item = (Cell, usize)> {
        let inner = [Patch::empty()].into_iter().chain(self.rings.iter().copied());
        self.rings.iter().zip(inner).take(most + 1).enumerate().flat_map(move |(steps, (ring, inner))| {
            self.danger.window.cells(ring.without(inner).and(patch)).into_iter().map(move |cell| (cell, steps))
        })
    }

    /// The first move and the ticks of the best way to `goal` on which it cannot be hurt.
    pub fn to(&self, goal: Cell) -> Option<(UnitMove, usize)> {
        let Danger { world, window, open, zones, .. } = self.danger;
        let limit = self.steps(goal)? + MAX_DELAY;
        let successors = |(cell, ticks): (Cell, usize)| {
            let steps = Direction::ALL.map(|direction| cell.towards(direction, 1));
            let ends = steps.into_iter().filter(|&next| window.holds(open, next)).chain([cell]);
            ends.filter_map(move |next| {
                let is_taken = world.unit_at(next).is_some_and(|other| other.id != self.unit.id);
                let is_in_time = ticks + next.distance(goal) as usize <= limit.saturating_sub(1);
                let is_safe =
                    is_in_time && !window.holds(&self.deadly[ticks + 1], next) && !(is_taken && ticks < BLOCKING_TICKS);
                let cost = 4 + u32::from(window.holds(zones, next)) + 8 * u32::from(is_taken);
                is_safe.then_some(((next, ticks + 1), cost))
            })
        };
        let arrived = |(cell, ticks): (Cell, usize)| cell == goal && !window.holds(&self.deadly[ticks], cell);
        let path = astar((self.unit.cell, 0), successors, |(cell, _)| 4 * cell.distance(goal), arrived)?;
        let first_move = path.nodes.get(1).and_then(|&(next, _)| step(self.unit.cell, next));
        Some((first_move, path.nodes.len() - 1))
    }
}

/// The move from a cell to its neighbour.
pub fn step(from: Cell, to: Cell) -> UnitMove {
    Direction::ALL.into_iter().find(|&direction| from.towards(direction, 1) == to).map(Action::Move)
}

/// About how many ticks it takes to get onto `cell` from beside it, bombing included.
pub fn ticks_to_enter(world: &World, cell: Cell) -> u32 {
    match world.entity(cell) {
        Some(metal) if metal.kind == Kind::Metal => 25 * BOMBING_TICKS,
        Some(block) if block.kind.is_block() => 2 + BOMBING_TICKS * u32::from(block.hp),
        Some(bomb) if bomb.kind == Kind::Bomb => BOMBING_TICKS / 2,
        _ => 1,
    }
}

/// The quickest way for `unit` to `goal` if it bombs its way through. It keeps off the fire and the
/// other units if it can, and above all off the cells that are `shunned`.
pub fn tunnel(world: &World, unit: &Unit, goal: Cell, shunned: &[Cell]) -> Option<Path<Cell>> {
    let enter = |cell: Cell| {
        let crowd = match world.unit_at(cell).filter(|_| cell != goal) {
            Some(other) if !other.is_alive() => return None,
            Some(other) if other.id.team() != unit.id.team() => 25,
            Some(_) => 3,
            None => 0,
        };
        let fire = if world.fire_tick(cell) <= world.tick() + 4 { 30 } else { 0 };
        let standoff = if shunned.contains(&cell) { 200 } else { 0 };
        Some((cell, ticks_to_enter(world, cell) + crowd + fire + standoff))
    };
    let successors = |cell: Cell| {
        let neighbours = Direction::ALL.map(|direction| cell.towards(direction, 1));
        neighbours.into_iter().filter(|&next| world.contains(next)).filter_map(enter)
    };
    astar(unit.cell, successors, |cell| cell.distance(goal), |cell| cell == goal)
}
