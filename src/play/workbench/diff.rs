//! The positions in which two encodings disagree.

use itertools::Itertools;
use serde::Serialize;

use super::Position;
use crate::{
    asp::Term,
    play::{Consulted, Game, Player},
};

/// A turn on which two players do not find the same options best.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Disagreement {
    /// The round, from 1.
    pub round: usize,
    /// The seat, from 1.
    pub player: usize,
    /// The options that the first finds best, less those of choices on which both agree; or else why it failed.
    pub old: Vec<String>,
    /// The same for the second.
    pub new: Vec<String>,
}

/// Asks both players about each of `positions`. All the options that tie count, so no seed can hide a change or fake one.
pub fn diff<G: Game<Reason: Consulted>>(
    positions: impl IntoIterator<Item = Position<G>>,
    [old, new]: [&mut dyn Player<G>; 2],
) -> Vec<Disagreement> {
    let mut disagreements = Vec::new();
    for position in positions {
        let (before, after) = (best_options(&position, old), best_options(&position, new));
        if before != after {
            let only =
                |own: &[String], other: &[String]| own.iter().filter(|it| !other.contains(it)).cloned().collect();
            let (round, player) = (position.game.round(), position.seat + 1);
            disagreements.push(Disagreement { round, player, old: only(&before, &after), new: only(&after, &before) });
        }
    }
    disagreements
}

/// For each choice that the player makes, its best options in words.
fn best_options<G: Game<Reason: Consulted>>(position: &Position<G>, player: &mut dyn Player<G>) -> Vec<String> {
    match position.consult(player) {
        Ok(asked) => asked.iter().map(|it| it.choice.ties.iter().map(Term::to_string).join(" or ")).collect(),
        Err(error) => vec![format!("fails: {}", error.to_string().lines().next().unwrap_or_default())],
    }
}
