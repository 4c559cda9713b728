//! Elo ratings by maximum likelihood, with their intervals.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::evidence::{Evidence, Pair, Score};

/// Elo points for each unit of log-odds.
pub(super) const ELO: f64 = 400.0 / std::f64::consts::LN_10;
/// A normal variable is within this many standard deviations of its mean 95 times in 100.
const Z: f64 = 1.96;
const NEWTON_STEPS: usize = 60;

type Matrix = Vec<Vec<f64>>;

pub(super) fn expected_score(log_odds: f64) -> f64 {
    1.0 / (1.0 + (-log_odds).exp())
}

/// A difference in Elo, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rating {
    /// The estimate.
    pub elo: f64,
    /// The lower end of the interval.
    pub elo_low: f64,
    /// Its upper end.
    pub elo_high: f64,
}

impl Rating {
    /// The rating that `score` shows, with Wilson's interval. Unlike one that is the same on both
    /// sides, that stays honest near a perfect score.
    pub(super) fn of(score: Score) -> Self {
        let (share, pull) = (score.share(), Z * Z / score.games);
        let centre = (share + pull / 2.0) / (1.0 + pull);
        let half_width = (pull * (share * (1.0 - share) + pull / 4.0)).sqrt() / (1.0 + pull);
        let elo = |share: f64| ELO * (share / (1.0 - share)).ln();
        Self { elo: elo(share), elo_low: elo(centre - half_width), elo_high: elo(centre + half_width) }
    }

    /// The rating from an estimate of log-odds with this variance, by the one match that would give both.
    fn from_estimate(log_odds: f64, variance: f64) -> Self {
        let share = expected_score(log_odds);
        let games = 1.0 / (variance * share * (1.0 - share));
        Self::of(Score { points: share * games, games })
    }
}

/// The rating of each of `count` players above the last: the Bradley-Terry model, fitted by Newton's method.
pub(super) fn ratings(count: usize, evidence: &BTreeMap<Pair, Evidence>) -> Vec<Rating> {
    let score = |pair: Pair| evidence.get(&pair).map_or_else(|| Evidence::default().effective(), Evidence::effective);
    let scores = (0..count).array_combinations().map(|pair| (pair, score(pair))).collect_vec();
    let mut strengths = vec![0.0; count];
    let mut covariance = Matrix::new();
    for _ in 0..NEWTON_STEPS {
        let (gradient, information) = derivatives(&strengths, &scores);
        // The last player stays at zero, so its row and column are left out.
        covariance = invert(&information, count - 1);
        for (strength, row) in strengths.iter_mut().zip(&covariance) {
            let step: f64 = row.iter().zip(&gradient).map(|(entry, slope)| entry * slope).sum();
            *strength += step.clamp(-1.0, 1.0);
        }
    }
    let rated = (0..count - 1).map(|player| Rating::from_estimate(strengths[player], covariance[player][player]));
    rated.chain([Rating::default()]).collect()
}

/// The gradient of the log-likelihood, and the Fisher information.
fn derivatives(strengths: &[f64], scores: &[(Pair, Score)]) -> (Vec<f64>, Matrix) {
    let mut gradient = vec![0.0; strengths.len()];
    let mut information = vec![gradient.clone(); strengths.len()];
    for &([first, second], score) in scores {
        let expected = expected_score(strengths[first] - strengths[second]);
        let surplus = score.points - score.games * expected;
        gradient[first] += surplus;
        gradient[second] -= surplus;
        let variance = score.games * expected * (1.0 - expected);
        for (player, other) in [(first, second), (second, first)] {
            information[player][player] += variance;
            information[player][other] -= variance;
        }
    }
    (gradient, information)
}

/// The inverse of the top left corner of a positive definite matrix, by Gauss-Jordan elimination.
fn invert(matrix: &Matrix, size: usize) -> Matrix {
    let beside_identity = |i: usize| matrix[i][..size].iter().copied().chain((0..size).map(move |j| f64::from(i == j)));
    let mut rows: Matrix = (0..size).map(|i| beside_identity(i).collect()).collect();
    for i in 0..size {
        let pivot_row = rows[i].iter().map(|value| value / rows[i][i]).collect_vec();
        for row in &mut rows {
            let factor = row[i];
            for (value, pivot) in row.iter_mut().zip(&pivot_row) {
                *value -= factor * pivot;
            }
        }
        rows[i] = pivot_row;
    }
    rows.into_iter().map(|row| row[size..].to_vec()).collect()
}
