//! Wald's sequential probability ratio test.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Results,
    evidence::Evidence,
    rating::{ELO, expected_score},
};

/// The chance of each kind of wrong verdict.
const ERROR_RATE: f64 = 0.05;
/// The test gives up after this many starts in a row that were all repeats or forfeits.
const MAX_FRUITLESS_STARTS: u64 = 25;

/// The test of "the first player is `elo` stronger" against "it is no stronger", with both error rates at 5%.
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
    /// Tests the starts in the order of the schedule, up to the first that decides or is missing.
    pub fn test(self, results: &Results) -> SprtReport {
        let mut test = RunningTest::new(self);
        test.advance(results);
        test.report()
    }
}

/// A test that takes the starts in order, so that it does not matter which game finishes first.
pub(super) struct RunningTest {
    sprt: Sprt,
    evidence: Evidence,
    /// The sum of the samples' shares of points, and of their squares.
    sum: f64,
    sum_of_squares: f64,
    fruitless_starts: u64,
    /// The games with lower numbers have been taken in.
    pub next_game: u64,
}

impl RunningTest {
    pub fn new(sprt: Sprt) -> Self {
        Self { sprt, evidence: Evidence::default(), sum: 0.0, sum_of_squares: 0.0, fruitless_starts: 0, next_game: 0 }
    }

    /// Takes in the starts that have been played from every seat since the last time.
    pub fn advance(&mut self, results: &Results) {
        let seats = results.setup.seats as u64;
        while !self.has_ended() {
            let games = results.games.range(self.next_game..self.next_game + seats).map(|(_, game)| game).collect_vec();
            if games.len() as u64 != seats {
                return;
            }
            self.next_game += seats;
            self.fruitless_starts += 1;
            if let Some(sample) = self.evidence.add_start(&games) {
                self.sum += sample.share();
                self.sum_of_squares += sample.share().powi(2);
                self.fruitless_starts = 0;
            }
        }
    }

    pub fn has_ended(&self) -> bool {
        self.report().accepted.is_some() || self.fruitless_starts >= MAX_FRUITLESS_STARTS
    }

    /// The likelihood is the normal approximation.
    fn report(&self) -> SprtReport {
        let count = self.evidence.samples.len() as f64;
        let mean = self.sum / count.max(1.0);
        // Two imagined lopsided starts keep a short run of equal scores from looking certain.
        let variance = (self.sum_of_squares - count * mean * mean + 0.5) / (count + 2.0);
        let if_stronger = expected_score(self.sprt.elo / ELO);
        let llr = count * (if_stronger - 0.5) * (2.0 * mean - 0.5 - if_stronger) / (2.0 * variance);
        let bound = ((1.0 - ERROR_RATE) / ERROR_RATE).ln();
        SprtReport { elo: self.sprt.elo, llr, bound, accepted: (llr.abs() >= bound).then_some(llr > 0.0) }
    }
}
