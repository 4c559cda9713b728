//! Finding good values for some constants, when each trial is noisy.
//!
//! This is iterated racing, after López-Ibáñez and others, "The irace package" (2016). Each round samples
//! candidates near the best so far, and races them by successive halving: all get a few trials, the
//! better half gets as many again, and so on. Candidates share their seeds, so that luck cancels.

use std::{ops::Range, str::FromStr};

use fastrand::Rng;
use itertools::Itertools;

const CANDIDATES: usize = 16;
const ELITES: usize = 4;
/// The stages of a race of [`CANDIDATES`].
const STAGES: u64 = 4;

/// One constant, and the values that it may take.
#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its least value.
    pub low: f64,
    /// Its greatest.
    pub high: f64,
    /// Whether it takes only integers.
    pub is_integer: bool,
}

/// `NAME=LOW..HIGH`, with both ends included. It takes only integers if both ends are written as such.
impl FromStr for Parameter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let (name, range) = text.split_once('=')?;
            let (low, high) = range.split_once("..")?;
            let is_integer = [low, high].iter().all(|end| end.trim().parse::<i32>().is_ok());
            let (low, high): (f64, f64) = (low.trim().parse().ok()?, high.trim().parse().ok()?);
            (low <= high && (high - low).is_finite()).then(|| Self { name: name.trim().into(), low, high, is_integer })
        };
        parse().ok_or("expected NAME=LOW..HIGH, such as k=1..8")
    }
}

impl Parameter {
    /// A value near `centre`, within about `spread` of the whole range, or anywhere without a centre.
    fn sample(&self, centre: Option<f64>, spread: f64, rng: &mut Rng) -> f64 {
        // Each integer gets an interval of the same length.
        let margin = if self.is_integer { 0.5 } else { 0.0 };
        let width = self.high - self.low + 2.0 * margin;
        let value = match centre {
            Some(centre) => centre + spread * width * (rng.f64() - rng.f64()),
            None => self.low - margin + width * rng.f64(),
        };
        // Adding zero turns a negative zero into a plain one.
        (if self.is_integer { value.round() } else { value }).clamp(self.low, self.high) + 0.0
    }
}

/// A search for the values with the highest mean score.
#[derive(Clone, Debug)]
pub struct Tuner {
    /// The constants.
    pub parameters: Vec<Parameter>,
    /// About how many trials to make in all.
    pub trials: u64,
    /// The first seed of the trials, and the seed of the search.
    pub seed: u64,
}

/// The winner of a search.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuned {
    /// A value for each parameter.
    pub values: Vec<f64>,
    /// The number of different settings that were tried.
    pub settings: usize,
    /// The first seed that no trial has used. The winner's own scores flatter it, so confirm it from here on.
    pub fresh_seed: u64,
}

impl Tuner {
    /// Searches. `score` makes one trial of some values for each of some seeds, and returns the sum of
    /// their scores. A trial can be anything: a pair of games, or an agent's run on one map.
    ///
    /// # Errors
    ///
    /// Fails when `score` does.
    pub fn run<E>(&self, mut score: impl FnMut(&[f64], Range<u64>) -> Result<f64, E>) -> Result<Tuned, E> {
        let rounds = 1 + self.parameters.len().max(1).ilog2() as u64 + u64::from(self.trials >= 1000);
        let mut rng = Rng::with_seed(self.seed);
        let mut next_seed = self.seed;
        let mut elites: Vec<Vec<f64>> = Vec::new();
        let mut tried = Vec::new();
        for round in 0..rounds {
            let candidates = self.candidates(elites, 0.6 / (1 + round) as f64, &mut rng);
            tried.extend(candidates.iter().map(|values| bits(values)));
            let mut field = candidates.into_iter().map(|values| (values, 0.0)).collect_vec();
            let mut racing = field.len();
            while racing > 1 {
                let each = (self.trials / (rounds * STAGES * racing as u64)).max(1);
                let seeds = next_seed..next_seed.saturating_add(each);
                next_seed = seeds.end;
                for (values, total) in &mut field[..racing] {
                    *total += score(values, seeds.clone())?;
                }
                field[..racing].sort_by(|(_, one), (_, other)| other.total_cmp(one));
                racing = racing.div_ceil(2);
            }
            elites = field.into_iter().take(ELITES).map(|(values, _)| values).collect();
        }
        Ok(Tuned { values: elites.swap_remove(0), settings: tried.iter().unique().count(), fresh_seed: next_seed })
    }

    /// The `elites`, and different settings near them. A small space gives fewer.
    fn candidates(&self, elites: Vec<Vec<f64>>, spread: f64, rng: &mut Rng) -> Vec<Vec<f64>> {
        let sample = |_| {
            // The better an elite, the more often it is a parent.
            let parent =
                (!elites.is_empty()).then(|| &elites[rng.usize(..elites.len()).min(rng.usize(..elites.len()))]);
            let places = self.parameters.iter().enumerate();
            places.map(|(place, parameter)| parameter.sample(parent.map(|it| it[place]), spread, rng)).collect_vec()
        };
        let samples = (0..20 * CANDIDATES).map(sample);
        elites.iter().cloned().chain(samples).unique_by(|values| bits(values)).take(CANDIDATES).collect()
    }
}

fn bits(values: &[f64]) -> Vec<u64> {
    values.iter().map(|value| value.to_bits()).collect()
}
