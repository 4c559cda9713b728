//! Who wins, by which moves, and by which argument.

use itertools::Itertools;
use serde::Serialize;

use super::{Convention, Error, Position, Rules, Take, grundy::Grundy, position::MAX_SEARCHED_STICKS};
use crate::search::{AlphaBeta, Budget, Game};

/// Misère subtraction games are searched, within this many positions.
const MAX_NODES: u64 = 50_000_000;

/// A position, solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Solution {
    /// The rules.
    #[serde(flatten)]
    pub rules: Rules,
    /// The piles.
    pub piles: Vec<u64>,
    /// Whether the player to move wins against any defence.
    pub first_player_wins: bool,
    /// Every move that keeps the win.
    pub winning_moves: Vec<Take>,
    /// How that is known.
    #[serde(flatten)]
    pub argument: Argument,
}

/// How a solution is known.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum Argument {
    /// Bouton's theorem (1901).
    Theorem {
        /// The xor of the piles.
        nim_sum: u64,
    },
    /// The Sprague-Grundy theorem: each pile plays like a Nim pile of its Grundy value.
    Grundy {
        /// Each pile's value.
        grundy_values: Vec<u64>,
        /// Their xor.
        nim_sum: u64,
    },
    /// Search to the end of the game.
    Search {
        /// The positions visited.
        nodes: u64,
    },
}

fn nim_sum(values: &[u64]) -> u64 {
    values.iter().fold(0, |sum, value| sum ^ value)
}

impl Rules {
    /// Solves a position: plain Nim by theorem, subtraction games by Grundy values or, in misère, by search.
    ///
    /// # Errors
    ///
    /// Plain Nim never fails. A subtraction game fails past the limit of its method.
    pub fn solve(&self, piles: &[u64]) -> Result<Solution, Error> {
        let (winning_moves, argument) = match (&self.takes, self.convention) {
            (None, _) => (self.by_bouton(piles), Argument::Theorem { nim_sum: nim_sum(piles) }),
            (Some(takes), Convention::Normal) => {
                let grundy = Grundy::new(takes, piles.iter().copied().max().unwrap_or(0))?;
                let grundy_values = piles.iter().map(|&sticks| grundy.of(sticks)).collect_vec();
                let sum = nim_sum(&grundy_values);
                let balances =
                    |step: &Take| grundy.of(piles[step.pile - 1] - step.take) == grundy_values[step.pile - 1] ^ sum;
                (self.moves(piles).filter(balances).collect(), Argument::Grundy { grundy_values, nim_sum: sum })
            }
            (Some(_), Convention::Misere) => {
                self.by_search(piles).map(|(moves, nodes)| (moves, Argument::Search { nodes }))?
            }
        };
        let first_player_wins = self.result(piles).unwrap_or(!winning_moves.is_empty());
        Ok(Solution { rules: self.clone(), piles: piles.to_vec(), first_player_wins, winning_moves, argument })
    }

    /// A move wins if it leaves a nim-sum of 0. In misère there is one exception: where it leaves
    /// only single sticks, it must leave an odd number of them.
    fn by_bouton(&self, piles: &[u64]) -> Vec<Take> {
        let sum = nim_sum(piles);
        let large = piles.iter().filter(|&&sticks| sticks > 1).count();
        let winning = |(&sticks, pile): (&u64, usize)| {
            let other_large = if sticks > 1 { large - 1 } else { large };
            let sum_to_leave = if self.convention == Convention::Misere && other_large == 0 { 1 } else { 0 };
            let sum_of_others = sum ^ sticks;
            let left = sum_of_others ^ sum_to_leave;
            (left < sticks).then(|| Take { pile, take: sticks - left })
        };
        piles.iter().zip(1..).filter_map(winning).collect()
    }

    /// Every winning move by search alone, and the positions that it visited.
    ///
    /// # Errors
    ///
    /// Fails past 2,000 sticks or 50 million positions.
    pub fn by_search(&self, piles: &[u64]) -> Result<(Vec<Take>, u64), Error> {
        let too_large = || {
            Error::TooLarge(format!(
                "only search can solve it, which takes up to {MAX_SEARCHED_STICKS} sticks and {MAX_NODES} positions"
            ))
        };
        let mut position = Some(Position::new(self, piles)).filter(Position::is_searchable).ok_or_else(too_large)?;
        let mut searcher = AlphaBeta::new(table_size(piles));
        let mut nodes = 0;
        let mut winning = Vec::new();
        for step in self.moves(piles) {
            position.play(step);
            let reply =
                searcher.solve(&mut position, Budget::Nodes(MAX_NODES.saturating_sub(nodes))).ok_or_else(too_large)?;
            position.undo(step);
            nodes += reply.nodes;
            if reply.score < 0 {
                winning.push(step);
            }
        }
        Ok((winning, nodes))
    }
}

/// Room for every position that can follow, within reason.
pub(super) fn table_size(piles: &[u64]) -> usize {
    piles.iter().fold(4, |positions: u64, &sticks| positions.saturating_mul(sticks.saturating_add(1))).min(1 << 23)
        as usize
}

impl Solution {
    /// A winning move, or else one that takes as little as it can, in the hope of a mistake.
    pub fn best_move(&self) -> Option<Take> {
        let stall = || {
            let (&sticks, pile) = self.piles.iter().zip(1..).max_by_key(|&(sticks, _)| sticks)?;
            Some(Take { pile, take: self.rules.takes(sticks).next_back()? })
        };
        self.winning_moves.first().copied().or_else(stall)
    }
}
