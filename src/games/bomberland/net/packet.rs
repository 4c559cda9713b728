//! The messages.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::bomberland::{Game, Order, Replay, State, Team, Tick};

/// What a server sends.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "type", content = "payload", rename_all = "snake_case")]
pub enum Packet {
    /// The whole world, on connecting and after a reset.
    GameState {
        /// The world.
        #[serde(flatten)]
        state: State,
        /// Who the receiver is.
        connection: Connection,
    },
    /// A word while a team is missing.
    Info {
        /// The text.
        message: String,
    },
    /// What has just happened.
    Tick(Tick),
    /// The whole game, once it is over. This is also the official replay file.
    EndgameState(Replay),
    /// The answer to an admin's `evaluate_next_state`.
    NextGameState {
        /// The number that the admin gave.
        sequence_id: Value,
        /// The world one tick later.
        next_state: State,
        /// Whether the game is then over.
        is_complete: bool,
        /// What happened in that tick.
        tick_result: Tick,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Connection {
    pub id: u64,
    pub role: Role,
    pub agent_id: Option<Team>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    Agent,
    Spectator,
    Admin,
}

/// What an admin sends.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Command {
    RequestTick,
    RequestGameReset { world_seed: Option<u64>, prng_seed: Option<u64> },
    EvaluateNextState { sequence_id: Value, state: State, actions: Vec<Sent> },
}

/// A message from a team, which may be no order at all.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sent {
    pub agent_id: Team,
    #[serde(deserialize_with = "loosely")]
    pub action: Option<Order>,
}

impl Sent {
    pub fn deliver(&self, game: &mut Game) {
        self.action.into_iter().for_each(|order| game.send(self.agent_id, order));
    }
}

fn loosely<'de, D: serde::Deserializer<'de>>(input: D) -> Result<Option<Order>, D::Error> {
    Value::deserialize(input).map(|message| order(&message))
}

/// The order that `message` is, unless the engine would throw it away for its shape.
pub fn order(message: &Value) -> Option<Order> {
    Order::deserialize(message).ok().filter(|_| message.is_object())
}
