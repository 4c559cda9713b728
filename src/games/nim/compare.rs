//! Four ways to solve one position, measured side by side.

use std::time::Instant;

use serde::Serialize;

use super::{Convention, Position, Rules, solution::table_size};
use crate::search::{AlphaBeta, Budget, minimax};

/// A way to find out who wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Method {
    /// The whole game tree.
    Minimax,
    /// With pruning.
    AlphaBeta,
    /// With pruning and a transposition table.
    AlphaBetaWithTable,
    /// Bouton's theorem, or Grundy values.
    Theorem,
}

/// What one method took.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Trial {
    /// Whether the player to move wins.
    pub first_player_wins: bool,
    /// The positions visited.
    pub nodes: u64,
    /// The time, in seconds.
    pub seconds: f64,
}

impl Method {
    /// All of them, the slowest first.
    pub const ALL: [Self; 4] = [Self::Minimax, Self::AlphaBeta, Self::AlphaBetaWithTable, Self::Theorem];

    /// Solves a position, or returns `None` if it needs more than `budget` or the method does not apply.
    pub fn measure(self, rules: &Rules, piles: &[u64], budget: Budget) -> Option<Trial> {
        let started = Instant::now();
        let mut position = Position::new(rules, piles);
        let (first_player_wins, nodes) = if self == Self::Theorem {
            if rules.takes.is_some() && rules.convention == Convention::Misere {
                return None;
            }
            (rules.solve(piles).ok()?.first_player_wins, 1)
        } else {
            let solution = match self {
                _ if !position.is_searchable() => None,
                Self::Minimax => minimax(&mut position, u16::MAX, budget),
                Self::AlphaBeta => AlphaBeta::new(0).solve(&mut position, budget),
                _ => AlphaBeta::new(table_size(piles)).solve(&mut position, budget),
            }?;
            (solution.score > 0, solution.nodes)
        };
        Some(Trial { first_player_wins, nodes, seconds: started.elapsed().as_secs_f64() })
    }
}
