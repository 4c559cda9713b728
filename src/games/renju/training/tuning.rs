//! Fitting the constants of the search to a network, by games between settings of them.

use std::sync::Arc;

use rayon::prelude::*;

use super::Progress;
use crate::{
    play::{Duel, Error, Match, Parameter, Seat, Tuner},
    renju::{Board, Engine, Network, SearchConstants, Setup, random_opening},
    search::Budget,
};

/// The constants that are fitted, with their ranges. The solver's shares cost time but no simulations, and the
/// exploration's growth trades against the exploration itself, so games of so many simulations cannot tell those.
const RANGES: [(&str, f64, f64); 3] =
    [("exploration", 0.2, 1.8), ("first_play_reduction", 0.0, 0.8), ("temperature", 0.6, 2.0)];

fn fitted(constants: &mut SearchConstants) -> [&mut f32; RANGES.len()] {
    let SearchConstants { exploration, first_play_reduction, temperature, .. } = constants;
    [exploration, first_play_reduction, temperature]
}

/// How to fit a network's [`SearchConstants`].
#[derive(Clone, Debug)]
pub struct Tuning {
    /// An empty board with the rule and the size.
    pub board: Board,
    /// The games to play in all. Each opening is played from both sides.
    pub games: u64,
    /// The search for each move.
    pub budget: Budget,
    /// The seed of the first opening.
    pub seed: u64,
}

impl Tuning {
    /// The same network with the constants that the games favour.
    ///
    /// # Errors
    ///
    /// Fails if a game cannot be started.
    pub fn run(&self, network: &Network, mut tell: impl FnMut(Progress)) -> Result<Network, Error> {
        let parameters = RANGES.map(|(name, low, high)| Parameter { name: name.into(), low, high, is_integer: false });
        let tuner = Tuner { parameters: parameters.into(), trials: self.games / 2, seed: self.seed };
        let start = fitted(&mut network.search().clone()).map(|value| f64::from(*value));
        let mut played = 0;
        let tuned = tuner.climb(&start, |duels| {
            tell(Progress::Count(played, self.games as usize, "games"));
            played += 2 * duels.len();
            duels.par_iter().map(|duel| self.lead(network, duel)).collect()
        })?;
        Ok(with_values(network, &tuned.values))
    }

    /// The first setting's wins less its losses in two games, halved.
    fn lead(&self, network: &Network, duel: &Duel) -> Result<f64, Error> {
        let opening = Setup::from(&random_opening(&self.board, network, duel.seed));
        let networks = duel.settings.each_ref().map(|values| Arc::new(with_values(network, values)));
        let mut lead = 0.0;
        for order in [[0, 1], [1, 0]] {
            let mut engines = order.map(|setting| Engine::new(networks[setting].clone(), self.budget));
            let seats = engines.each_mut().map(|player| Seat { name: String::new(), player, explain: false });
            let winner = Match::start(opening.clone(), seats.into(), duel.seed)?.finish().winner();
            lead += winner.map_or(0.0, |seat| if order[seat] == 0 { 0.5 } else { -0.5 });
        }
        Ok(lead)
    }
}

fn with_values(network: &Network, values: &[f64]) -> Network {
    let mut constants = *network.search();
    for (constant, value) in fitted(&mut constants).into_iter().zip(values) {
        *constant = ((100.0 * value).round() / 100.0) as f32;
    }
    network.searching_with(constants).expect("the ranges lie within those that the search allows")
}
