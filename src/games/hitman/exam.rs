//! Sets of maps for an exam, on which the best plan needs a certain move.

use fastrand::Rng;

use super::{Action, Map, Recipe, mission::is_indispensable};
use crate::text::InputError;

/// Maps are drawn for one that meets the demands until they have so many cells in all.
const MAX_CELLS_DRAWN: usize = 300_000;

/// What every optimal plan must do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Demand {
    /// Put on the suit
    Suit,
    /// Neutralise a guard or a civilian
    #[cfg_attr(feature = "cli", value(alias = "neutralization"))]
    Neutralisation,
}

impl Demand {
    fn is_met_by(self, map: &Map) -> bool {
        match self {
            Self::Suit => is_indispensable(map, &[Action::PutOnSuit]),
            Self::Neutralisation => is_indispensable(map, &[Action::NeutralizeGuard, Action::NeutralizeCivil]),
        }
    }
}

impl Recipe {
    /// Makes `count` different maps that meet the `demands`. With none, the first is that of [`generate`](Self::generate).
    ///
    /// # Errors
    ///
    /// As that, and if too few maps of this kind meet the demands.
    pub fn generate_set(&self, count: usize, demands: &[Demand], seed: u64) -> Result<Vec<Map>, InputError> {
        let mut rng = Rng::with_seed(seed);
        let mut seeds = [seed].into_iter().chain(std::iter::repeat_with(|| rng.u64(..)));
        let mut maps = Vec::new();
        let mut cells_drawn = 0;
        while let Some(seed) = seeds.next().filter(|_| maps.len() < count) {
            let map = self.generate(seed)?;
            cells_drawn += map.grid().area();
            if !maps.contains(&map) && demands.iter().all(|demand| demand.is_met_by(&map)) {
                maps.push(map);
                cells_drawn = 0;
            } else if cells_drawn > MAX_CELLS_DRAWN {
                return Err(InputError::new(format!(
                    "found only {} such maps; try more guards, or another size",
                    maps.len()
                )));
            }
        }
        Ok(maps)
    }
}
