//! Coder One's Bomberland: three units against three, with bombs, on a board that closes in.
//!
//! ```
//! use ludologic::bomberland::{Action, Game, Order, Seeds, Settings, Team};
//!
//! let mut game = Game::new(&Settings::default(), Seeds { world_seed: 1234, prng_seed: 1234 })?;
//! let unit = game.world().units()[0];
//! // Orders are thrown away until the first tick has passed.
//! game.tick();
//! game.send(Team::A, Order { unit: unit.id, action: Action::Bomb });
//! while game.world().tick() < 32 {
//!     game.tick();
//! }
//! assert_eq!(game.world().unit(unit.id).hp, unit.hp - 1);
//! # Ok::<(), ludologic::text::InputError>(())
//! ```

mod agent;
mod contest;
mod inputs;
mod model;
mod net;
mod playback;
mod record;
pub mod view;

pub use agent::{Agent, Classic, DEFAULT_NODES, Decision, Strategist, Turn, VOCABULARY, shipped};
pub use contest::{BomberlandContest, Conditions, Entrant};
pub use inputs::Inputs;
pub use model::{
    Action, Entity, Event, Fate, Game, Kind, Order, Replay, Seeds, Settings, State, Team, Tick, Unit, UnitId, World,
};
pub use net::{Client, External, Follower, Notice, Pace, Packet, Server, ServerOptions};
pub use playback::Playback;
pub use record::{RECORD_VERSION, Reason, Record, Seat, play};

/// Why an agent could not play, or a server could not run.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An encoding could not be loaded.
    #[error(transparent)]
    Encoding(#[from] crate::asp::Error),
    /// An encoding failed in one tick.
    #[error("{fault}\n  in tick {tick}, with the facts:\n  {facts}")]
    Turn {
        /// What went wrong, starting with the file.
        fault: String,
        /// The tick that was being decided.
        tick: u32,
        /// The first of the facts.
        facts: String,
    },
    /// The settings or the seeds make no game.
    #[error(transparent)]
    Input(#[from] crate::text::InputError),
    /// The other side is absent, silent, or broke the protocol.
    #[error("{0}")]
    Protocol(String),
}
