//! The constants of the engine's search. They suit one network, so they are stored with its weights.

use serde::{Deserialize, Serialize};

use crate::{search::Puct, text::InputError};

/// How the engine spends its budget. The default is what weights of version 1 play with.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchConstants {
    /// How much the priors count against the values.
    pub exploration: f32,
    /// What that grows by for each tenfold of visits.
    pub exploration_growth: f32,
    /// How much worse than its position an untried move is expected to be.
    pub first_play_reduction: f32,
    /// The policy's logits are divided by this, so more than 1 flattens it.
    pub temperature: f32,
    /// The share of the budget in which the solver looks for a win by threats.
    pub attack: f64,
    /// The share for each of its checks of the best move.
    pub check: f64,
}

impl Default for SearchConstants {
    fn default() -> Self {
        let Puct { exploration, exploration_growth, first_play_reduction } = Puct::default();
        Self { exploration, exploration_growth, first_play_reduction, temperature: 1.0, attack: 0.1, check: 0.04 }
    }
}

impl SearchConstants {
    pub(super) fn puct(&self) -> Puct {
        let Self { exploration, exploration_growth, first_play_reduction, .. } = *self;
        Puct { exploration, exploration_growth, first_play_reduction }
    }

    /// Fails unless each is in the range in which the search works, and keeps its time.
    pub(super) fn check(&self) -> Result<(), InputError> {
        let ranges = [
            ("exploration", self.exploration.into(), 0.01..=10.0),
            ("exploration_growth", self.exploration_growth.into(), 0.0..=10.0),
            ("first_play_reduction", self.first_play_reduction.into(), 0.0..=2.0),
            ("temperature", self.temperature.into(), 0.1..=10.0),
            ("attack", self.attack, 0.0..=0.5),
            ("check", self.check, 0.0..=0.1),
        ];
        for (name, value, range) in ranges {
            if !range.contains(&value) {
                let (low, high) = range.into_inner();
                return Err(InputError::new(format!("the search's `{name}` must be from {low} to {high}")));
            }
        }
        Ok(())
    }
}
