//! What a match asks of a player.

use super::{Error, Fingerprint, Game};
use crate::text::InputError;

/// A request for one move.
#[derive(Clone)]
pub struct Turn<'a, G: Game> {
    /// What the player can see.
    pub game: G::View<'a>,
    /// The seat to move for, from 0.
    pub seat: usize,
    /// The round, from 1.
    pub round: usize,
    /// The source of this turn's random choices.
    pub seed: u64,
    /// Whether reasons are wanted. They may cost time, and never change the move.
    pub explain: bool,
}

impl<G: Game> Copy for Turn<'_, G> {}

/// A move, with the reason if there is one.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision<G: Game> {
    /// The move.
    pub step: G::Move,
    /// Why.
    pub reason: Option<G::Reason>,
}

impl<G: Game> Decision<G> {
    /// A move that comes without a reason.
    pub fn unexplained(step: G::Move) -> Self {
        Self { step, reason: None }
    }
}

/// Anything that can play `G`. One player plays many games, one after another.
pub trait Player<G: Game> {
    /// Checks that it could play a game that starts so.
    ///
    /// # Errors
    ///
    /// Says why it could not. The game is then refused, and nobody forfeits.
    fn accept(&self, _game: G::View<'_>) -> Result<(), InputError> {
        Ok(())
    }

    /// Forgets the last game, and gets ready to play this one.
    ///
    /// # Errors
    ///
    /// Fails if its program does not start. It then forfeits on its first turn.
    fn start(&mut self, _game: G::View<'_>, _seat: usize) -> Result<(), Error> {
        Ok(())
    }

    /// Chooses a move. It is asked only when it has one.
    ///
    /// # Errors
    ///
    /// Fails if its encoding or program does. It then forfeits.
    fn decide(&mut self, turn: Turn<G>) -> Result<Decision<G>, Error>;

    /// Learns how the game ended, and lets go of what it kept for it.
    fn finish(&mut self, _game: G::View<'_>, _ranks: &[usize]) {}

    /// Adds whatever makes it the player that it is, beyond its name: an encoding, weights, a program.
    ///
    /// # Errors
    ///
    /// Fails if one of its files cannot be read.
    fn identify(&self, _fingerprint: &mut Fingerprint) -> Result<(), InputError> {
        Ok(())
    }
}
