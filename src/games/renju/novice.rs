//! An opponent that a beginner can beat. It does not look ahead, and plays the network's hunches by chance.

use std::sync::Arc;

use fastrand::Rng;

use super::{Board, Decision, Network, Point, Thought, Turn, board::Makes, network::Pass, threats::last_resort};
use crate::{
    play::{Error, Fingerprint, Player},
    search::Appraisal,
    text::InputError,
};

/// A player that makes a five and blocks a four, but may overlook anything else.
pub struct Novice {
    network: Arc<Network>,
    /// The policy's logits are divided by this. At 1 it plays as the network would, and higher makes it careless.
    temperature: f32,
    rng: Rng,
}

impl Novice {
    /// The temperature at which it loses about half of its games to a player who only counts stones in rows.
    pub const BEGINNER: f32 = 1.6;

    /// It plays differently each time, unless a match gives it a seed.
    pub fn new(network: Arc<Network>, temperature: f32) -> Self {
        Self { network, temperature, rng: Rng::new() }
    }

    /// Its move, with the network's guess at its chance, or `None` if the game is over.
    pub fn think(&mut self, board: &Board) -> Option<Thought> {
        let mut board = board.clone();
        if board.ending().is_some() {
            return None;
        }
        let us = board.mover();
        let urgent = [us, us.other()].map(|colour| board.allowed(us, board.points_that(colour, Makes::Five)));
        let near = board.allowed(us, board.arena(self.network.reach()));
        let moves = urgent.into_iter().find(|moves| !moves.is_empty()).unwrap_or(near);
        let mut pass = Pass::new();
        pass.temperature = self.temperature;
        pass.run(&self.network, &board, moves);
        let point = self.draw(&pass.policy).unwrap_or_else(|| last_resort(&mut board));
        let wins = urgent[0].contains(point);
        Some(Thought::new(vec![point], Appraisal::Estimate(if wins { 1.0 } else { pass.value() })))
    }

    fn draw(&mut self, policy: &[(Point, f32)]) -> Option<Point> {
        let mut left = self.rng.f32();
        let drawn = policy.iter().find(|&&(_, share)| {
            left -= share;
            left < 0.0
        });
        drawn.or(policy.last()).map(|&(point, _)| point)
    }
}

impl Player<super::Game> for Novice {
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        self.rng = Rng::with_seed(crate::search::mix(turn.seed ^ turn.game.key()));
        let thought = self.think(turn.game).ok_or_else(|| Error::Illegal("the game is over".into()))?;
        Ok(Decision { step: thought.line[0], reason: Some(thought) })
    }

    fn identify(&self, fingerprint: &mut Fingerprint) -> Result<(), InputError> {
        self.network.identify(fingerprint);
        fingerprint.add(self.temperature.to_string());
        Ok(())
    }
}
