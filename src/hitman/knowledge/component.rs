//! Groups of cells that share no clue, and how their models combine.
//!
//! Only the totals tie one component to another. So the models that the solver has found for a
//! component stay good until a new clue is about it, and counting tells which of them go together.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::totals::{Quotas, Tally};
use crate::{
    grid::{Cell, Grid},
    hitman::Contents,
};

/// For each cell, its block in each witness of its component.
pub type Witnesses = FxHashMap<Cell, Vec<Contents>>;

/// A model of one component: whatever each cell holds within its block, all its clues hold.
struct Witness {
    blocks: Vec<Contents>,
    tally: Tally,
}

pub struct Component {
    pub cells: Vec<Cell>,
    /// For each cell, the contents that are not yet known to be possible or impossible.
    pub undecided: Vec<Contents>,
    witnesses: Vec<Witness>,
    /// The different tallies of the witnesses.
    tallies: Vec<Tally>,
    /// Its tally in the solver's latest model.
    latest: Tally,
}

impl Component {
    /// Starts with those of the `kept` witnesses that `possible` still allows.
    pub fn new(cells: Vec<Cell>, kept: &Witnesses, possible: &Grid<Contents>, quotas: &Quotas) -> Self {
        let undecided = cells.iter().map(|&cell| possible[cell]).collect_vec();
        let columns: Option<Vec<_>> = cells.iter().map(|cell| kept.get(cell)).collect();
        let columns = columns.unwrap_or_default();
        let mut component =
            Self { cells, undecided, witnesses: Vec::new(), tallies: Vec::new(), latest: Tally::default() };
        for number in 0..columns.first().map_or(0, |column| column.len()) {
            let blocks = columns.iter().zip(&component.undecided).map(|(column, &may)| column[number] & may);
            let blocks = blocks.collect_vec();
            if !blocks.contains(&Contents::NONE) {
                let tally = blocks.iter().map(|&block| quotas.tally(block)).sum();
                component.add(Witness { blocks, tally });
            }
        }
        component
    }

    fn add(&mut self, witness: Witness) {
        if !self.tallies.contains(&witness.tally) {
            self.tallies.push(witness.tally);
        }
        self.witnesses.push(witness);
    }

    /// Takes in its part of the solver's latest model, as a witness if that may be of use.
    pub fn note_model(&mut self, blocks: &[Contents], quotas: &Quotas) {
        self.latest = blocks.iter().map(|&block| quotas.tally(block)).sum();
        let shows_more = blocks.iter().zip(&self.undecided).any(|(block, &undecided)| block.allows(undecided));
        let is_known = || self.witnesses.iter().any(|witness| witness.blocks == blocks);
        if !self.tallies.contains(&self.latest) || (shows_more && !is_known()) {
            self.add(Witness { blocks: blocks.to_vec(), tally: self.latest });
        }
    }

    /// Stores the witnesses that `possible` still allows, for the next step.
    pub fn keep(mut self, kept: &mut Witnesses, possible: &Grid<Contents>) {
        let cells = &self.cells;
        self.witnesses
            .retain(|witness| cells.iter().zip(&witness.blocks).all(|(&cell, &block)| possible[cell].allows(block)));
        for (place, &cell) in cells.iter().enumerate() {
            let column = kept.entry(cell).or_default();
            column.clear();
            column.extend(self.witnesses.iter().map(|witness| witness.blocks[place]));
        }
    }
}

/// Strikes from `undecided` each content that a witness shows, if the other components' witnesses
/// and the `pool` can make up the totals. Returns whether it struck any.
pub fn confirm(components: &mut [Component], pool: Tally, quotas: &Quotas) -> bool {
    let whole = pool + components.iter().map(|component| component.latest).sum();
    let mut progress = false;
    let mut verdicts = FxHashMap::default();
    for number in 0..components.len() {
        if components[number].undecided.iter().all(|&contents| contents == Contents::NONE) {
            continue;
        }
        let mut undecided = std::mem::take(&mut components[number].undecided);
        let others = whole - components[number].latest;
        verdicts.clear();
        let mut fits = |own: Tally| {
            quotas.excess(others + own) == 0
                || *verdicts.entry(own).or_insert_with(|| can_be_mended(others + own, components, number, quotas))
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
fn can_be_mended(mut tally: Tally, components: &[Component], fixed: usize, quotas: &Quotas) -> bool {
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
