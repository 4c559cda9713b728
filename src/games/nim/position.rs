//! Nim as a game to search. Nothing here knows the theorem.

use super::{Rules, Take};
use crate::search::{Estimate, Game, Score, WIN, mix};

/// Search recurses once for each move, so it takes no more sticks than this in all.
pub(super) const MAX_SEARCHED_STICKS: u64 = 2000;

/// Piles, and whose turn it is.
#[derive(Clone, Debug)]
pub struct Position<'a> {
    rules: &'a Rules,
    piles: Vec<u64>,
    side: bool,
}

impl<'a> Position<'a> {
    /// The position with these piles.
    pub fn new(rules: &'a Rules, piles: &[u64]) -> Self {
        Self { rules, piles: piles.to_vec(), side: true }
    }

    pub(super) fn is_searchable(&self) -> bool {
        self.piles.iter().fold(0, |sum, &sticks| sticks.saturating_add(sum)) <= MAX_SEARCHED_STICKS
    }
}

impl Game for Position<'_> {
    type Move = Take;

    fn side(&self) -> bool {
        self.side
    }

    fn outcome(&self) -> Option<Score> {
        self.rules.result(&self.piles).map(|won| if won { WIN } else { -WIN })
    }

    fn moves(&self, moves: &mut Vec<Take>) {
        self.rules.moves(&self.piles).for_each(|step| moves.push(step));
    }

    fn play(&mut self, step: Take) {
        self.piles[step.pile - 1] -= step.take;
        self.side = !self.side;
    }

    fn undo(&mut self, step: Take) {
        self.piles[step.pile - 1] += step.take;
        self.side = !self.side;
    }

    fn evaluate(&mut self) -> Estimate {
        Estimate::default()
    }

    /// Both sides have the same moves and the piles' order is of no account, so neither is hashed.
    fn identity(&self) -> u64 {
        self.piles.iter().fold(u64::from(self.side) << 63, |hash, &sticks| mix(hash ^ sticks))
    }

    fn key(&self) -> u64 {
        self.piles.iter().filter(|&&sticks| sticks > 0).fold(0, |key, &sticks| key.wrapping_add(mix(sticks)))
    }
}
