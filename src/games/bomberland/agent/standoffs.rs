//! Two moves into one cell cancel each other, so two stubborn units can stand like that until they burn.

use rustc_hash::FxHashMap;

use crate::{
    bomberland::{Action, Order, UnitId, World},
    grid::Cell,
};

/// A cell is given up after this many moves into it have failed.
const MAX_FAILURES: u32 = 3;
/// Failures are forgotten this many ticks after the last.
const MEMORY_TICKS: u32 = 16;

/// A unit, and the cell that it was sent to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Aim {
    unit: UnitId,
    cell: Cell,
}

#[derive(Default)]
struct Failures {
    count: u32,
    last_tick: u32,
}

/// The cells that our units keep failing to enter.
#[derive(Default)]
pub struct Standoffs {
    /// Where each was last sent.
    aims: Vec<Aim>,
    failures: FxHashMap<Aim, Failures>,
}

impl Standoffs {
    pub fn note_orders(&mut self, world: &World, orders: &[Order]) {
        let aim = |order: &Order| match order.action {
            Action::Move(direction) => {
                Some(Aim { unit: order.unit, cell: world.unit(order.unit).cell.towards(direction, 1) })
            }
            Action::Bomb | Action::Detonate(_) => None,
        };
        self.aims = orders.iter().filter_map(aim).collect();
    }

    pub fn note_outcome(&mut self, world: &World) {
        self.failures.retain(|_, failures| world.tick() < failures.last_tick + MEMORY_TICKS);
        for aim in self.aims.drain(..) {
            let has_arrived = world.units().iter().any(|unit| unit.id == aim.unit && unit.cell == aim.cell);
            if !has_arrived {
                let failures = self.failures.entry(aim).or_default();
                failures.count += 1;
                failures.last_tick = world.tick();
            }
        }
    }

    pub fn given_up(&self, unit: UnitId) -> Vec<Cell> {
        let failed = self.failures.iter().filter(|(aim, failures)| aim.unit == unit && failures.count >= MAX_FAILURES);
        failed.map(|(aim, _)| aim.cell).collect()
    }
}
