//! Who plays whom, from which start and in which seat.

use serde::{Deserialize, Serialize};

/// All that must be the same for two results to belong in one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The game and its conditions, in words.
    pub game: String,
    /// The entrants' names.
    pub players: Vec<String>,
    /// For each entrant, a hash of whatever else makes it what it is, such as its encoding.
    pub fingerprints: Vec<String>,
    /// The number of players in one game.
    pub seats: usize,
    /// The seed of the first start.
    pub seed: u64,
}

/// One game of the schedule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// Its number, from 0.
    pub id: u64,
    /// The seed of its start.
    pub seed: u64,
    /// The entrant in each seat.
    pub seating: Vec<usize>,
}

impl Setup {
    /// The games that are played on each start: every pair, from every seat.
    pub fn games_a_start(&self) -> u64 {
        (self.players.len() * (self.players.len() - 1) / 2 * self.seats) as u64
    }

    /// Game number `id`. With more than two seats, the pair's second entrant fills all but one.
    pub fn fixture(&self, id: u64) -> Fixture {
        let (start, game) = (id / self.games_a_start(), (id % self.games_a_start()) as usize);
        let mut pairs = (0..self.players.len()).flat_map(|a| (a + 1..self.players.len()).map(move |b| (a, b)));
        let (first, second) = pairs.nth(game / self.seats).expect("a game of this start");
        let seating = (0..self.seats).map(|seat| if seat == game % self.seats { first } else { second }).collect();
        Fixture { id, seed: self.seed.wrapping_add(start), seating }
    }
}
