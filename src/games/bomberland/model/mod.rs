//! The official engine's rules, tick for tick. Referee, server, client and search all use this one.

mod entity;
mod event;
mod fire;
mod game;
mod generate;
mod settings;
mod state;
mod tick;
mod unit;
mod world;

pub use self::{
    entity::{Entity, Kind},
    event::{Action, Event, Order, Tick},
    game::{Game, Seeds},
    settings::Settings,
    state::{Replay, State},
    tick::Fate,
    unit::{Team, Unit, UnitId},
    world::World,
};

/// No tick that is read may be later than this, so that sums of ticks cannot overflow.
const MAX_TICK: u32 = 1_000_000_000;
