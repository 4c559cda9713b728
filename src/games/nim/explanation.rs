//! A solution in words, with its table of binary digits.

use std::fmt;

use itertools::Itertools;

use super::{Argument, Convention, Solution};
use crate::text::counted;

impl Solution {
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

impl fmt::Display for Solution {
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
            let digits = widest.to_string().len().max(heading.len());
            let bits = widest.ilog2() as usize + 1;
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
        for step in &self.winning_moves {
            writeln!(f, "  {step}, leaving {} there", self.piles[step.pile - 1] - step.take)?;
        }
        Ok(())
    }
}
