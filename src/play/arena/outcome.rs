//! What the arena keeps of a game.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Fixture;

/// What happened in one seat of one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Its place, from 1. Equal places are draws.
    pub rank: usize,
    /// The moves that it made.
    pub moves: u64,
    /// The time that it took for them all.
    pub seconds: f64,
    /// The time of its slowest move.
    pub slowest: f64,
    /// Why it forfeited, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
}

impl Outcome {
    /// The outcome of a seat whose moves took these `times`.
    pub fn new(rank: usize, times: impl IntoIterator<Item = Duration>, forfeit: Option<String>) -> Self {
        let mut outcome = Self { rank, forfeit, ..Self::default() };
        for time in times {
            outcome.moves += 1;
            outcome.seconds += time.as_secs_f64();
            outcome.slowest = outcome.slowest.max(time.as_secs_f64());
        }
        outcome
    }
}

/// A game that has been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// The game.
    #[serde(flatten)]
    pub fixture: Fixture,
    /// What happened in each seat.
    pub outcomes: Vec<Outcome>,
    /// A hash of its start and its moves, by which a repeat is known. Without one, it is taken to be new.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<u64>,
}
