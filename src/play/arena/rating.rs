//! Elo ratings by maximum likelihood, and the sequential probability ratio test.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Played, Results};

/// Elo points for each unit of log-odds.
const ELO: f64 = 400.0 / std::f64::consts::LN_10;

fn expected_score(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

impl Played {
    /// The game's two entrants, and the first's share of points against the other's seats.
    pub(super) fn duel(&self) -> (usize, usize, f64) {
        let (&first, &second) = self.fixture.seating.iter().minmax().into_option().expect("a game has seats");
        let ranks = |player| {
            self.fixture
                .seating
                .iter()
                .zip(&self.outcomes)
                .filter(move |seat| *seat.0 == player)
                .map(|seat| seat.1.rank)
        };
        let points = ranks(first)
            .cartesian_product(ranks(second))
            .map(|(ours, theirs)| f64::from(theirs.cmp(&ours) as i8 + 1) / 2.0);
        (first, second, points.sum::<f64>() / (self.outcomes.len() - 1) as f64)
    }
}

/// Each player's Elo above the last player, with the half-width of its 95% interval.
///
/// This is the Bradley-Terry model, fitted by Newton's method. Each pair gets one imagined draw,
/// so that a perfect score has a finite rating. The interval treats games as independent wins and
/// losses, so draws and paired starts make it err on the wide side.
pub(super) fn ratings(results: &Results) -> Vec<(f64, f64)> {
    let count = results.setup.players.len();
    let mut pairs = vec![vec![(0.5, 1.0); count]; count];
    for (first, second, points) in results.games.values().map(Played::duel) {
        pairs[first][second] = (pairs[first][second].0 + points, pairs[first][second].1 + 1.0);
    }
    let (mut strengths, mut covariance) = (vec![0.0; count], Vec::new());
    for _ in 0..60 {
        let (mut slope, mut information) = (vec![0.0; count], vec![vec![0.0; count]; count]);
        for [a, b] in (0..count).array_combinations() {
            let ((points, games), expected) = (pairs[a][b], expected_score(strengths[a] - strengths[b]));
            for (player, other, sign) in [(a, b, 1.0), (b, a, -1.0)] {
                slope[player] += sign * (points - games * expected);
                information[player][player] += games * expected * (1.0 - expected);
                information[player][other] -= games * expected * (1.0 - expected);
            }
        }
        covariance = invert(&information, count - 1);
        for (strength, row) in strengths.iter_mut().zip(&covariance) {
            *strength += row.iter().zip(&slope).map(|(a, b)| a * b).sum::<f64>().clamp(-1.0, 1.0);
        }
    }
    let margin = |player: usize| covariance.get(player).map_or(0.0, |row: &Vec<f64>| 1.96 * ELO * row[player].sqrt());
    (0..count).map(|player| (ELO * strengths[player], margin(player))).collect()
}

/// The inverse of the top left corner of a positive definite matrix, by Gauss-Jordan elimination.
fn invert(matrix: &[Vec<f64>], size: usize) -> Vec<Vec<f64>> {
    let mut rows = (0..size)
        .map(|i| matrix[i][..size].iter().copied().chain((0..size).map(|j| f64::from(i == j))).collect_vec())
        .collect_vec();
    for i in 0..size {
        let pivot = rows[i].iter().map(|value| value / rows[i][i]).collect_vec();
        for row in &mut rows {
            let factor = row[i];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[i] = pivot;
    }
    rows.into_iter().map(|row| row[size..].to_vec()).collect()
}

/// Wald's test of "the first player is `elo` stronger" against "it is no stronger", with both
/// error rates at 5%.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    /// The gain worth finding.
    pub elo: f64,
}

/// Where a sequential test stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SprtReport {
    /// The gain tested for.
    pub elo: f64,
    /// The log-likelihood ratio.
    pub llr: f64,
    /// The test ends when that is this far from zero.
    pub bound: f64,
    /// Whether the first player was found stronger, once the test has ended.
    pub accepted: Option<bool>,
}

impl Sprt {
    /// Tests the starts that have been played from every seat. Each is one sample, since its
    /// games share its luck. The likelihood is the normal approximation.
    pub fn test(self, results: &Results) -> SprtReport {
        let seats = results.setup.seats;
        let starts = results.games.values().chunk_by(|game| game.fixture.seed);
        let starts = starts.into_iter().map(|(_, games)| games.map(|game| game.duel().2).collect_vec());
        let scores = starts
            .filter(|points| points.len() == seats)
            .map(|points| points.iter().sum::<f64>() / seats as f64)
            .collect_vec();
        let count = scores.len() as f64;
        let mean = scores.iter().sum::<f64>() / count.max(1.0);
        // Two imagined lopsided starts keep a short run of equal scores from looking certain.
        let variance = (scores.iter().map(|score| (score - mean).powi(2)).sum::<f64>() + 0.5) / (count + 2.0);
        let better = expected_score(self.elo / ELO);
        let llr = count * (better - 0.5) * (2.0 * mean - 0.5 - better) / (2.0 * variance);
        let bound = (0.95_f64 / 0.05).ln();
        SprtReport { elo: self.elo, llr, bound, accepted: (llr.abs() >= bound).then_some(llr > 0.0) }
    }
}
