//! The design of the original agent, passjoao/bomberland: a state machine that draws each unit's
//! state by chance, and A* to the nearest enemy or pickup.
//!
//! To make it work, a state is drawn only when it makes sense, the path may lead through blocks,
//! and a unit leaves the zone of any bomb.

use fastrand::Rng;

use super::{
    danger::Danger,
    routes::{Routes, step, tunnel},
    skirmish::UnitMove,
    window::Window,
};
use crate::{
    bomberland::{Action, Decision, Game, Order, Turn, Unit, World},
    play::{Error, Player},
};

const DETONATE_CHANCE: f32 = 0.22;
const BOMB_CHANCE: f32 = 0.55;

/// A simple opponent.
#[derive(Clone, Copy, Debug)]
pub struct Classic;

impl Player<Game> for Classic {
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let mut rng = Rng::with_seed(turn.seed);
        let order = |unit: &Unit| Some(Order { unit: unit.id, action: decide(turn.game.world, unit, &mut rng)? });
        Ok(Decision::unexplained(turn.game.world.living(turn.team()).filter_map(order).collect()))
    }
}

fn decide(world: &World, unit: &Unit, rng: &mut Rng) -> UnitMove {
    let window = Window::around(world, unit.cell);
    let danger = Danger::new(world, &window, window.clear);
    let unsafe_cells = danger.zones.or(danger.deadly(unit.id.team(), world.tick() + 2));
    if window.holds(&unsafe_cells, unit.cell) {
        let routes = Routes::new(&danger, unit);
        return routes.within(danger.open.without(unsafe_cells), 8).find_map(|(cell, _)| routes.to(cell))?.0;
    }
    let own_bomb = world.bombs().find(|bomb| bomb.owner == Some(unit.id));
    if let Some(bomb) = own_bomb.filter(|_| rng.f32() < DETONATE_CHANCE) {
        return Some(Action::Detonate(bomb.cell()));
    }

    let enemies = world.living(unit.id.team().other()).map(|enemy| enemy.cell).filter(|_| unit.bombs > 0);
    let pickups = world.transient().filter(|entity| entity.kind.is_pickup()).map(|pickup| pickup.cell());
    let target = enemies.chain(pickups).min_by_key(|cell| cell.distance(unit.cell))?;
    let next = *tunnel(world, unit, target, &[])?.nodes.get(1)?;
    let is_stopped =
        !world.is_walkable(next) || world.unit_at(next).is_some_and(|other| other.id.team() != unit.id.team());
    if is_stopped && own_bomb.is_none() && rng.f32() < BOMB_CHANCE {
        return Some(Action::Bomb);
    }
    step(unit.cell, next).filter(|_| !window.holds(&unsafe_cells, next))
}
