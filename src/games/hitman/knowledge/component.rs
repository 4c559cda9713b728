//! Groups of cells that share no clue, and how their models combine.
//!
//! Only the totals tie one component to another. So the models that the solver has found for a
//! component stay good until a new clue is about it, and counting tells which of them go together.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::totals::{KINDS, Quotas, Tally};
use crate::{
    grid::{Cell, Grid},
    hitman::Contents,
};

/// A model of one component: whatever each cell holds within its block, all its clues hold.
struct Witness {
    blocks: Vec<Contents>,
    tally: Tally,
}

pub struct Component {
    pub cells: Vec<Cell>,
    /// What each cell might hold, and what the kinds were, when the witnesses were found.
    possible: Vec<Contents>,
    kinds: [Contents; KINDS],
    /// For each cell, the contents that are not yet known to be possible or impossible.
    pub undecided: Vec<Contents>,
    witnesses: Vec<Witness>,
    /// The different tallies of the witnesses.
    tallies: Vec<Tally>,
    /// Its tally in the solver's latest model.
    latest: Tally,
}

impl Component {
    /// The component of `cells`, with all undecided. It is the `earlier` one, with its witnesses, if those still apply.
    pub fn renew(earlier: Option<Self>, cells: Vec<Cell>, possible: &Grid<Contents>, quotas: &Quotas) -> Self {
        let now = cells.iter().map(|&cell| possible[cell]);
        if let Some(mut same) = earlier
            && same.cells == cells
            && same.kinds == quotas.kinds
            && now.clone().eq(same.possible.iter().copied())
        {
            same.undecided.clone_from(&same.possible);
            return same;
        }
        let possible = now.collect_vec();
        Self {
            cells,
            undecided: possible.clone(),
            possible,
            kinds: quotas.kinds,
            witnesses: Vec::new(),
            tallies: Vec::new(),
            latest: Tally::default(),
        }
    }

    /// Takes in its part of the solver's latest model, as a witness if that may be of use.
    pub fn note_model(&mut self, blocks: &[Contents], quotas: &Quotas) {
        if let Some(known) = self.witnesses.iter().find(|witness| witness.blocks == blocks) {
            self.latest = known.tally;
            return;
        }
        self.latest = blocks.iter().map(|&block| quotas.tally(block)).sum();
        let is_new_tally = !self.tallies.contains(&self.latest);
        if is_new_tally {
            self.tallies.push(self.latest);
        }
        if is_new_tally || blocks.iter().zip(&self.undecided).any(|(block, &undecided)| block.allows(undecided)) {
            self.witnesses.push(Witness { blocks: blocks.to_vec(), tally: self.latest });
        }
    }
}

/// Strikes from `undecided` each content that a witness shows, if the other components' witnesses
/// and the `pool` can make up the totals. Returns whether it struck any.
pub fn confirm(components: &mut [Component], pool: Tally, quotas: &Quotas) -> bool {
    let whole = pool + components.iter().map(|component| component.latest).sum();
    let mut progress = false;
    let mut repairable = FxHashMap::default();
    for number in 0..components.len() {
        if components[number].undecided.iter().all(|&contents| contents == Contents::NONE) {
            continue;
        }
        let mut undecided = std::mem::take(&mut components[number].undecided);
        let others = whole - components[number].latest;
        repairable.clear();
        let mut fits = |own: Tally| {
            quotas.excess(others + own) == 0
                || *repairable.entry(own).or_insert_with(|| can_be_repaired(others + own, components, number, quotas))
        };
        for witness in &components[number].witnesses {
            for (&block, undecided) in witness.blocks.iter().zip(&mut undecided) {
                for kind in quotas.kinds {
                    if undecided.allows(block & kind) && fits(witness.tally - quotas.tally(block) + quotas.tally(kind))
                    {
                        *undecided = *undecided & !(block & kind);
                        progress = true;
                    }
                }
            }
        }
        components[number].undecided = undecided;
    }
    progress
}

/// Whether a world with this `tally` comes to meet the totals when each component but the `fixed`
/// one in turn takes its most helpful witness. This is greedy, so `false` proves nothing.
fn can_be_repaired(mut tally: Tally, components: &[Component], fixed: usize, quotas: &Quotas) -> bool {
    for (number, component) in components.iter().enumerate() {
        if number != fixed && component.tallies.len() > 1 {
            let others = tally - component.latest;
            let choices = component.tallies.iter().map(|&own| others + own);
            tally = choices.min_by_key(|&choice| quotas.excess(choice)).unwrap_or(tally);
            if quotas.excess(tally) == 0 {
                return true;
            }
        }
    }
    false
}
