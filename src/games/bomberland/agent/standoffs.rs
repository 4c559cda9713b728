//! Two moves into one cell cancel each other, so two stubborn units can stand like that until they burn.

use rustc_hash::FxHashMap;

use crate::{
    bomberland::{Action, Order, UnitId, World},
    grid::Cell,
};

/// A cell is given up after this many moves into it have failed, and for this many ticks.
const PATIENCE: (u32, u32) = (3, 16);

/// The cells that our units keep failing to enter.
#[derive(Default)]
pub struct Standoffs {
    /// Where each was last sent.
    aims: Vec<(UnitId, Cell)>,
    /// The failures, and the tick of the last.
    failures: FxHashMap<(UnitId, Cell), (u32, u32)>,
}

impl Standoffs {
    pub fn note_orders(&mut self, world: &World, orders: &[Order]) {
        let aim = |order: &Order| match order.action {
            Action::Move(direction) => Some((order.unit, world.unit(order.unit).cell.towards(direction, 1))),
            Action::Bomb | Action::Detonate(_) => None,
        };
        self.aims = orders.iter().filter_map(aim).collect();
    }

    pub fn note_outcome(&mut self, world: &World) {
        self.failures.retain(|_, failures| world.tick() < failures.1 + PATIENCE.1);
        for (unit, cell) in
            self.aims.drain(..).filter(|aim| world.units().iter().all(|unit| (unit.id, unit.cell) != *aim))
        {
            let failures = self.failures.entry((unit, cell)).or_default();
            *failures = (failures.0 + 1, world.tick());
        }
    }

    pub fn given_up(&self, unit: UnitId) -> Vec<Cell> {
        self.failures
            .iter()
            .filter(|(aim, failures)| aim.0 == unit && failures.0 >= PATIENCE.0)
            .map(|(aim, _)| aim.1)
            .collect()
    }
}
