//! What a game asks of a player, and what a player says of its reasons.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use super::{Error, Game, Move};
use crate::{asp::Consultation, grid::Cell};

/// A request for one move.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// The game as it stands.
    pub game: &'a Game,
    /// The seat to move for.
    pub seat: usize,
    /// The source of this turn's random choices.
    pub seed: u64,
    /// Whether to give reasons. They cost time, and never change the move.
    pub explain: bool,
}

/// Anything that can play Tron.
pub trait Player {
    /// Forgets the last game.
    fn new_game(&mut self) {}

    /// Chooses a move. It is asked only when it has a safe one.
    ///
    /// # Errors
    ///
    /// Fails if its encoding or program does.
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error>;
}

/// A move, with the reasons if they were asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decision {
    /// The move.
    pub step: Move,
    /// Why.
    pub reason: Option<Reason>,
}

impl From<Move> for Decision {
    fn from(step: Move) -> Self {
        Self { step, reason: None }
    }
}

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

/// Picks any safe move.
#[derive(Clone, Copy, Debug)]
pub struct Random;

impl Player for Random {
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let moves: Vec<Move> = turn.game.safe_moves(turn.seat).collect();
        Ok(Rng::with_seed(turn.seed).choice(moves).unwrap_or(Move::Up).into())
    }
}
