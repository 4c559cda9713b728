//! What a Tron player says of its reasons, and the simplest player.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Decision, Game, Move, Turn};
use crate::{
    asp::Consultation,
    grid::Cell,
    play::{Consulted, Error, Player},
};

/// Why a player moved as it did.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// What Palkia was doing, and why. Empty for a plain encoding.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub note: String,
    /// The cells that it means to go through next.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Cell>,
    /// Each encoding that was asked, in order.
    pub consultations: Vec<Consultation>,
}

impl From<Vec<Consultation>> for Reason {
    fn from(consultations: Vec<Consultation>) -> Self {
        Self { consultations, ..Self::default() }
    }
}

impl Consulted for Reason {
    fn consultations(&self) -> &[Consultation] {
        &self.consultations
    }

    fn note(&self) -> &str {
        &self.note
    }
}

/// Picks any safe move.
#[derive(Clone, Copy, Debug)]
pub struct Random;

impl Player<Game> for Random {
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let moves: Vec<Move> = turn.game.safe_moves(turn.seat).collect();
        Ok(Decision::unexplained(Rng::with_seed(turn.seed).choice(moves).unwrap_or(Move::Up)))
    }
}
