//! A game as its referee holds it: the world, the hidden generators and the waiting orders.

use rand_mt::Mt;
use serde::{Deserialize, Serialize};

use super::{
    Action, Event, Fate, Order, Settings, Team, Tick, World,
    generate::{FreeCells, draw, generate},
};
use crate::{grid::Cell, text::InputError};

/// With the order in which actions arrive, these settle a game. Only their low 32 bits count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Seeds {
    /// Builds the map.
    pub world_seed: u64,
    /// Decides drops, and who is frozen.
    pub prng_seed: u64,
}

impl Seeds {
    /// Both seeds `seed`, but for a world seed that makes no map, as one in a hundred does not.
    /// That is replaced by one far from any other that is likely to be asked for.
    pub fn playable(seed: u64, settings: &Settings) -> Self {
        let candidates = (0..100).map(|tries| seed.wrapping_add(tries * 1_000_003));
        let world_seed = candidates.into_iter().find(|&seed| generate(settings, seed as u32).is_ok());
        Self { world_seed: world_seed.unwrap_or(seed), prng_seed: seed }
    }
}

/// A game in progress.
#[derive(Clone, Debug)]
pub struct Game {
    world: World,
    queue: Vec<Order>,
    hidden: Hidden,
}

#[derive(Clone, Debug)]
struct Hidden {
    generator: Mt,
    /// Kept up only if pickups appear by chance, since nothing else depends on it.
    free: Option<FreeCells>,
    last: Tick,
}

impl Game {
    /// Generates the map.
    ///
    /// # Errors
    ///
    /// Fails if a setting is out of range, or where the official engine fails to make a map.
    pub fn new(settings: &Settings, seeds: Seeds) -> Result<Self, InputError> {
        let (world, free) = generate(settings, seeds.world_seed as u32)?;
        let mut game = Self::resume(world, seeds.prng_seed);
        game.hidden.free = (settings.entity_spawn_probability_per_tick > 0.0).then_some(free);
        Ok(game)
    }

    /// Goes on from `world` with a new generator. Pickups then come only from blocks.
    pub fn resume(world: World, prng_seed: u64) -> Self {
        let hidden = Hidden { generator: Mt::new(prng_seed as u32), free: None, last: Tick::default() };
        Self { world, queue: Vec::new(), hidden }
    }

    /// What the teams can see.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The orders that wait for the next tick, in order of arrival.
    pub fn queue(&self) -> &[Order] {
        &self.queue
    }

    /// What happened in the last tick.
    pub fn last_tick(&self) -> &Tick {
        &self.hidden.last
    }

    /// Queues `order` for the next tick, unless its unit is not `team`'s, cannot act or has an order.
    pub fn send(&mut self, team: Team, order: Order) {
        let unit = self.world.units().get(order.unit.index()).filter(|unit| unit.id.team() == team);
        let is_first = self.queue.iter().all(|queued| queued.unit != order.unit);
        if is_first && unit.is_some_and(|unit| unit.can_act(self.world.tick() + 1)) {
            self.queue.push(order);
        }
    }

    /// Plays one tick.
    pub fn tick(&mut self) -> &Tick {
        self.hidden.last.events.clear();
        self.world.step(&self.queue, &mut self.hidden);
        self.queue.clear();
        let Tick { tick, events } = &mut self.hidden.last;
        *tick = self.world.tick();
        // The engine lists all the bombs and detonations that succeeded before any of their effects.
        let is_effect =
            |event: &Event| !matches!(event, Event::Acted(Order { action: Action::Bomb | Action::Detonate(_), .. }));
        if let Some(first) = events.iter().position(|event| !is_effect(event)) {
            events[first..].sort_by_key(is_effect);
        }
        &self.hidden.last
    }
}

impl Fate for Hidden {
    fn draw(&mut self) -> f64 {
        draw(&mut self.generator)
    }

    // Each caller knows its kind of event, which decides the match.
    #[inline(always)]
    fn report(&mut self, event: Event) {
        match (&mut self.free, event) {
            (Some(free), Event::Spawned(entity)) => free.take(entity.cell()),
            (Some(free), Event::Expired(cell)) => free.release(cell),
            _ => {}
        }
        self.last.events.push(event);
    }

    fn spawn_site(&mut self, world: &World) -> Option<Cell> {
        self.free.as_ref()?.iter().find(|&cell| world.unit_at(cell).is_none())
    }

    fn reserve(&mut self, cell: Cell) {
        self.free.iter_mut().for_each(|free| free.take(cell));
    }
}
