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
mod inputs;
mod model;
mod net;
mod playback;
mod record;
mod roster;
mod stored;
pub mod view;

pub use agent::{Classic, DEFAULT_NODES, Options, Strategist, VOCABULARY, shipped};
pub use inputs::Inputs;
pub use model::{
    Action, Entity, Event, Fate, Game, Kind, Order, Replay, Seeds, Settings, State, Team, Tick, Unit, UnitId, World,
};
pub use net::{Client, Error, Follower, Host, NetworkFault, Notice, Pace, Packet, Server, ServerOptions};
pub use playback::Playback;
pub use record::{Decision, Observation, Record, Setup, Turn};
pub use roster::{Conditions, find_encoding, rehearsals};
pub use stored::Reason;
