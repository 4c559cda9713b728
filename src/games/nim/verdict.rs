//! Who wins, by which moves, and why.

use std::fmt;

use itertools::Itertools;
use serde::Serialize;

use super::{Convention, Error, Position, Rules, Take, grundy::Grundy, position::MAX_SEARCHED_STICKS};
use crate::{
    search::{AlphaBeta, Budget, Game},
    text::counted,
};

/// Misère subtraction games are searched, within this many positions.
const MAX_NODES: u64 = 50_000_000;

/// A position, solved.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Verdict {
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

/// How a verdict is known.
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
    pub fn solve(&self, piles: &[u64]) -> Result<Verdict, Error> {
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
        Ok(Verdict { rules: self.clone(), piles: piles.to_vec(), first_player_wins, winning_moves, argument })
    }

    /// A move wins if it leaves a nim-sum of 0. In misère there is one exception: where it leaves
    /// only single sticks, it must leave an odd number of them.
    fn by_bouton(&self, piles: &[u64]) -> Vec<Take> {
        let (sum, large) = (nim_sum(piles), piles.iter().filter(|&&sticks| sticks > 1).count());
        let winning = |(&sticks, pile): (&u64, usize)| {
            let others_are_small = large == usize::from(sticks > 1);
            let left = sticks ^ sum ^ u64::from(self.convention == Convention::Misere && others_are_small);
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
        let (mut searcher, mut nodes, mut winning) = (AlphaBeta::new(table_size(piles)), 0, Vec::new());
        for step in self.moves(piles) {
            position.play(step);
            let reply =
                searcher.solve(&mut position, Budget::Nodes(MAX_NODES.saturating_sub(nodes))).ok_or_else(too_large)?;
            position.undo(step);
            nodes += reply.nodes;
            winning.extend((reply.score < 0).then_some(step));
        }
        Ok((winning, nodes))
    }
}

/// Room for every position that can follow, within reason.
pub(super) fn table_size(piles: &[u64]) -> usize {
    piles.iter().fold(4, |positions: u64, &sticks| positions.saturating_mul(sticks.saturating_add(1))).min(1 << 23)
        as usize
}

impl Verdict {
    /// A winning move, or else one that takes as little as it can, in the hope of a mistake.
    pub fn best_move(&self) -> Option<Take> {
        let stall = || {
            let (&sticks, pile) = self.piles.iter().zip(1..).max_by_key(|pile| pile.0)?;
            Some(Take { pile, take: self.rules.takes(sticks).next_back()? })
        };
        self.winning_moves.first().copied().or_else(stall)
    }

    fn reason(&self) -> String {
        let large = self.piles.iter().filter(|&&sticks| sticks > 1).count();
        let misere = self.rules.convention == Convention::Misere;
        match &self.argument {
            _ if self.rules.result(&self.piles).is_some() => "No move is left, so the game is over.".into(),
            Argument::Search { nodes } => format!("No theorem covers misère subtraction games, so {nodes} positions were searched."),
            Argument::Theorem { nim_sum } if misere && large == 0 => format!(
                "No pile has more than one stick, so every move takes one. Their number is {} (nim-sum {nim_sum}),\nso the last falls to the {}.",
                if *nim_sum == 0 { "even" } else { "odd" },
                if *nim_sum == 0 { "opponent" } else { "player to move" },
            ),
            Argument::Theorem { .. } if misere && large == 1 => {
                "Only one pile has more than one stick. Here misère departs from the nim-sum:\ncut that pile to 0 or 1, so as to leave an odd number of single sticks.".into()
            }
            Argument::Theorem { nim_sum: 0 } | Argument::Grundy { nim_sum: 0, .. } => {
                "The nim-sum is 0. Every move changes one row and so makes it non-zero, and the opponent\ncan always answer by bringing it back to 0.".into()
            }
            Argument::Theorem { nim_sum } | Argument::Grundy { nim_sum, .. } => {
                format!("The nim-sum is {nim_sum}, not 0. A winning move makes it 0, so that every column has an even\nnumber of ones; any reply then spoils that again.")
            }
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Piles {}, {}.", self.piles.iter().join(" "), self.rules)?;
        writeln!(f, "The player to move {}.\n", if self.first_player_wins { "wins" } else { "loses" })?;
        let rows = match &self.argument {
            Argument::Theorem { nim_sum } => Some((&self.piles, *nim_sum, "sticks")),
            Argument::Grundy { grundy_values, nim_sum } => Some((grundy_values, *nim_sum, "Grundy value")),
            Argument::Search { .. } => None,
        };
        if let Some((values, sum, heading)) = rows {
            let widest = values.iter().fold(1, |all, value| all | value);
            let (digits, bits) = (widest.to_string().len().max(heading.len()), widest.ilog2() as usize + 1);
            writeln!(f, "  {:8}  {heading:>digits$}  binary", "")?;
            for (value, pile) in values.iter().zip(1..) {
                writeln!(f, "  pile {pile:<3}  {value:digits$}  {value:0bits$b}")?;
            }
            writeln!(f, "  nim-sum   {sum:digits$}  {sum:0bits$b}\n")?;
        }
        writeln!(f, "{}", self.reason())?;
        if !self.winning_moves.is_empty() {
            writeln!(f, "\n{}:", counted(self.winning_moves.len(), "winning move", "winning moves"))?;
        }
        self.winning_moves
            .iter()
            .try_for_each(|step| writeln!(f, "  {step}, leaving {} there", self.piles[step.pile - 1] - step.take))
    }
}
