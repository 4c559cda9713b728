//! Improving constants that are about right already, by games between two settings near them.
//!
//! This is simultaneous perturbation (Spall, 1992). Each trial moves every constant a little up or down
//! by chance, and pits that setting against its opposite. All then take a small step towards the winner.
//! So each trial teaches something about every constant, and small gains show that a race would miss.

use std::ops::Range;

use fastrand::Rng;
use itertools::Itertools;

use super::{Tuned, Tuner};

/// The two settings of a trial lie this share of each range from the centre.
const PERTURBATION: f64 = 0.18;
/// A trial's step is this share of the perturbation, over the square root of the number of trials.
const GAIN: f64 = 1.3;
/// So many trials start from one centre, and can be made side by side.
const BATCH: u64 = 8;

/// One trial.
#[derive(Clone, Debug, PartialEq)]
pub struct Duel {
    /// Two values for each parameter.
    pub settings: [Vec<f64>; 2],
    /// Its seed.
    pub seed: u64,
}

impl Tuner {
    /// Improves the values of `start`. For each of some duels, `play` returns how far its first setting came
    /// out ahead, from -1 to 1.
    ///
    /// # Errors
    ///
    /// Fails when `play` does.
    pub fn climb<E>(&self, start: &[f64], mut play: impl FnMut(&[Duel]) -> Result<Vec<f64>, E>) -> Result<Tuned, E> {
        let mut rng = Rng::with_seed(self.seed);
        let step = GAIN / (self.trials.max(1) as f64).sqrt();
        let mut centre = start.to_vec();
        let end = self.seed.saturating_add(self.trials);
        for first in (self.seed..end).step_by(BATCH as usize) {
            let seeds: Range<u64> = first..end.min(first.saturating_add(BATCH));
            let shifts = seeds.clone().map(|_| self.perturbation(&mut rng)).collect_vec();
            let duel = |(seed, shift): (u64, &Vec<f64>)| Duel {
                settings: [1.0, -1.0].map(|way| self.rounded(self.moved(&centre, shift, way))),
                seed,
            };
            let leads = play(&seeds.zip(&shifts).map(duel).collect_vec())?;
            for (shift, lead) in shifts.iter().zip(leads) {
                centre = self.moved(&centre, shift, step * lead);
            }
        }
        Ok(Tuned { values: self.rounded(centre), settings: 2 * self.trials as usize, fresh_seed: end })
    }

    fn perturbation(&self, rng: &mut Rng) -> Vec<f64> {
        let sizes = self.parameters.iter().map(|parameter| PERTURBATION * (parameter.high - parameter.low));
        sizes.map(|size| if rng.bool() { size } else { -size }).collect()
    }

    /// `values` plus `times` the `shift`, within their ranges.
    fn moved(&self, values: &[f64], shift: &[f64], times: f64) -> Vec<f64> {
        let all = itertools::izip!(&self.parameters, values, shift);
        all.map(|(parameter, value, shift)| (value + times * shift).clamp(parameter.low, parameter.high)).collect()
    }

    fn rounded(&self, values: Vec<f64>) -> Vec<f64> {
        let all = self.parameters.iter().zip(values);
        all.map(|(parameter, value)| if parameter.is_integer { value.round() } else { value }).collect()
    }
}
