//! The official JSON for a whole world, and for a whole game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::{Entity, Settings, Team, Tick, Unit, UnitId, World};
use crate::text::InputError;

/// A world as the protocol sends it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct State {
    #[serde(default)]
    game_id: String,
    agents: BTreeMap<Team, Roll>,
    unit_state: BTreeMap<UnitId, Unit>,
    entities: Vec<Entity>,
    world: Size,
    tick: u32,
    config: Config,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Roll {
    agent_id: Team,
    unit_ids: Vec<UnitId>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Size {
    width: u8,
    height: u8,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct Config {
    tick_rate_hz: u32,
    game_duration_ticks: u32,
    fire_spawn_interval_ticks: u32,
}

impl State {
    /// Describes `world`.
    pub fn new(world: &World, game_id: &str) -> Self {
        let &Settings { map_width, map_height, tick_rate_hz, game_duration_ticks, fire_spawn_interval_ticks, .. } =
            world.settings();
        let ids = world.units().iter().map(|unit| unit.id);
        let roll = |team| Roll { agent_id: team, unit_ids: ids.clone().filter(|id| id.team() == team).collect() };
        Self {
            game_id: game_id.into(),
            agents: Team::BOTH.map(|team| (team, roll(team))).into(),
            unit_state: world.units().iter().map(|&unit| (unit.id, unit)).collect(),
            entities: world.entities(),
            world: Size { width: map_width, height: map_height },
            tick: world.tick(),
            config: Config { tick_rate_hz, game_duration_ticks, fire_spawn_interval_ticks },
        }
    }

    /// The world that it describes. The settings that the protocol does not tell are `assumed`.
    ///
    /// # Errors
    ///
    /// Fails if it is not a world that the rules allow.
    pub fn world(&self, assumed: &Settings) -> Result<World, InputError> {
        let Config { tick_rate_hz, game_duration_ticks, fire_spawn_interval_ticks } = self.config;
        let settings = Settings {
            map_width: self.world.width,
            map_height: self.world.height,
            units_per_agent: (self.unit_state.len() / 2) as u8,
            tick_rate_hz,
            game_duration_ticks,
            fire_spawn_interval_ticks,
            ..assumed.clone()
        };
        World::new(settings, self.tick, self.unit_state.values().copied().collect(), &self.entities)
    }
}

/// A whole game: the payload of the official `replay.json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Replay {
    /// The world before the first tick.
    pub initial_state: State,
    /// The ticks in which something happened.
    pub history: Vec<Tick>,
    /// The winner, unless it was a draw.
    pub winning_agent_id: Option<Team>,
}

impl Replay {
    /// A game that starts from `world`, in which nothing has happened yet.
    pub fn new(world: &World, game_id: &str) -> Self {
        Self { initial_state: State::new(world, game_id), history: Vec::new(), winning_agent_id: None }
    }

    /// Adds `tick`, unless nothing happened in it.
    pub fn add(&mut self, tick: &Tick) {
        self.history.extend((!tick.events.is_empty()).then(|| tick.clone()));
    }
}
