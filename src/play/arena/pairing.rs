//! The verdict on two players.

use serde::{Deserialize, Serialize};

use super::{
    Rating,
    evidence::{Evidence, Pair, Score},
};

/// If more than this share of a pair's games is forfeited, the rest are no fair sample: a program
/// tends to fail in the games that are long, or that it is losing.
const MAX_FORFEITED: f64 = 0.05;

/// What the games between two players showed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Pairing {
    /// Their places among the players, the one named first in front.
    pub players: [usize; 2],
    /// The games of the starts that were played from every seat.
    pub games: u64,
    /// Those that count.
    pub counted: u64,
    /// Those that repeated an earlier game.
    pub repeats: u64,
    /// Those that were forfeited. The other games of their starts do not count either.
    pub forfeited: u64,
    /// The first player's rating above the second, by these games alone.
    #[serde(flatten)]
    pub rating: Rating,
    /// What can be said.
    pub verdict: Conclusion,
}

/// What can be said of the first of two players.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Conclusion {
    /// The whole interval is above zero.
    Stronger,
    /// The whole interval is below zero.
    Weaker,
    /// The interval holds zero.
    TooClose,
    /// Nothing, since most games were repeats, and more would be too.
    Repeats,
    /// Nothing, since many games were forfeited, or enough to change the verdict.
    Forfeits,
}

impl Pairing {
    pub(super) fn new(players: Pair, evidence: &Evidence) -> Self {
        let counted = evidence.total().games as u64;
        let games = counted + evidence.repeats + evidence.set_aside;
        let score = evidence.effective();
        let mut verdict = by_interval(score);

        // A verdict must hold even if the games that were set aside had all gone the other way.
        let set_aside = evidence.set_aside as f64;
        let lost_points = if verdict == Conclusion::Weaker { set_aside } else { 0.0 };
        let at_worst = by_interval(Score { points: score.points + lost_points, games: score.games + set_aside });
        let is_overturned = verdict != Conclusion::TooClose && at_worst != verdict;
        if is_overturned || evidence.forfeited as f64 > MAX_FORFEITED * games as f64 {
            verdict = Conclusion::Forfeits;
        } else if verdict == Conclusion::TooClose && evidence.repeats >= counted.max(1) {
            verdict = Conclusion::Repeats;
        }
        let Evidence { repeats, forfeited, .. } = *evidence;
        Self { players, games, counted, repeats, forfeited, rating: Rating::of(score), verdict }
    }
}

fn by_interval(score: Score) -> Conclusion {
    match Rating::of(score) {
        rating if rating.elo_low > 0.0 => Conclusion::Stronger,
        rating if rating.elo_high < 0.0 => Conclusion::Weaker,
        _ => Conclusion::TooClose,
    }
}
