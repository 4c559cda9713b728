//! Finding all that is possible in each cell.
//!
//! This is a backbone search. The solver is asked for a model with some content that is still
//! undecided, until there is none. Counting checks each model against the totals, so a total
//! becomes clauses only when a model breaks it (lazy constraint generation).

use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use smallvec::smallvec;

use super::{
    Changes, Knowledge,
    clue::Clue,
    component::{self, Component},
    encoding::Encoding,
    totals::{Quotas, Tally},
};
use crate::{
    grid::Cell,
    hitman::{Contents, Totals},
    sat::{self, Lit},
};

/// A block of a cell that is not yet known to be possible, with its literal.
struct UndecidedBlock {
    cell: Cell,
    contents: Contents,
    lit: Lit,
}

/// A search for models of the undetermined cells that meet the totals.
pub struct Search<'a> {
    encoding: &'a mut Encoding,
    quotas: &'a Quotas,
    /// The cells that the solver decides on, with neighbours close together, which keeps proofs short.
    cells: Vec<Cell>,
    /// The tally of the other undetermined cells, which are in the pool.
    pool: Tally,
    /// The condition of the totals that have been stated.
    stated: Lit,
}

impl<'a> Search<'a> {
    pub fn new(encoding: &'a mut Encoding, quotas: &'a Quotas, cells: Vec<Cell>, pool: Tally) -> Self {
        let stated = encoding.kb.fresh();
        Self { encoding, quotas, cells, pool, stated }
    }

    /// The block of each cell in a model of the clauses and `assumption`. It may break the totals.
    pub fn model(&mut self, assumption: Lit) -> Result<Option<Vec<Contents>>, sat::Error> {
        self.encoding.witness(&[self.stated, assumption], &self.cells)
    }

    /// States the total that `model` breaks most, and returns whether there is one.
    pub fn state_broken_total(&mut self, model: &[Contents]) -> bool {
        let tally = self.pool + model.iter().map(|&block| self.quotas.tally(block)).sum();
        let Some(kinds) = self.quotas.most_overfilled(tally) else { return false };
        let overfilled = self.quotas.contents(kinds);
        let confined = |&cell: &Cell| {
            let blocks = self.encoding.blocks(cell).map(|(block, _)| block).filter(|block| block.implies(overfilled));
            smallvec![(cell, blocks.fold(Contents::NONE, |all, block| all | block))]
        };
        let clue = Clue::exactly(0, self.cells.iter().map(confined));
        self.encoding.state(self.stated, &Clue { max: self.quotas.room_in(kinds, self.pool), ..clue });
        true
    }

    /// Withdraws the totals, which the next step's news would outdate.
    pub fn finish(self) {
        self.encoding.kb.add_clause([!self.stated]);
    }

    /// Decides every content of every cell, and returns those that are impossible.
    fn decide(&mut self, components: &mut [Component]) -> Result<Vec<(Cell, Contents)>, sat::Error> {
        let model = self.model(Lit::TRUE)?.ok_or(sat::Error::Contradiction)?;
        self.encoding.kb.retire_auxiliaries();
        self.take_in(&model, components);
        let mut impossible = self.decide_whole_blocks(components)?;

        // What is left shares a block with something possible, so only the totals can rule it out.
        for component in components.iter() {
            for (&cell, &undecided) in component.cells.iter().zip(&component.undecided) {
                for kind in self.quotas.kinds.into_iter().filter(|&kind| undecided.allows(kind)) {
                    self.encoding.test((cell, undecided & kind));
                }
            }
        }
        impossible.extend(self.decide_whole_blocks(components)?);
        Ok(impossible)
    }

    fn decide_whole_blocks(&mut self, components: &mut [Component]) -> Result<Vec<(Cell, Contents)>, sat::Error> {
        let mut wanted = self.undecided_blocks(components);
        if wanted.is_empty() {
            return Ok(Vec::new());
        }
        // Each clause implies the ones before it, so one switch serves them all.
        let switch = self.encoding.kb.fresh();
        while !wanted.is_empty() {
            self.encoding.kb.add_clause(wanted.iter().map(|block| block.lit).chain([!switch]));
            let Some(model) = self.model(switch)? else { break };
            if !self.take_in(&model, components) {
                let was_broken = self.state_broken_total(&model);
                assert!(was_broken, "a model that meets the totals confirms the block that was asked for");
            }
            wanted = self.undecided_blocks(components);
        }
        self.encoding.kb.add_clause([!switch]);

        for component in components {
            for (&cell, undecided) in component.cells.iter().zip(&mut component.undecided) {
                let whole = self.encoding.blocks(cell).filter(|(block, _)| block.implies(*undecided));
                *undecided = whole.fold(*undecided, |left, (block, _)| left & !block);
            }
        }
        Ok(wanted.into_iter().map(|block| (block.cell, block.contents)).collect())
    }

    fn undecided_blocks(&self, components: &[Component]) -> Vec<UndecidedBlock> {
        let mut blocks = Vec::new();
        for component in components {
            for (&cell, &undecided) in component.cells.iter().zip(&component.undecided) {
                if undecided != Contents::NONE {
                    let whole = self.encoding.blocks(cell).filter(|(block, _)| block.implies(undecided));
                    blocks.extend(whole.map(|(contents, lit)| UndecidedBlock { cell, contents, lit }));
                }
            }
        }
        blocks
    }

    /// Returns whether `model` showed anything more to be possible.
    fn take_in(&self, mut model: &[Contents], components: &mut [Component]) -> bool {
        for component in components.iter_mut() {
            let own;
            (own, model) = model.split_at(component.cells.len());
            component.note_model(own, self.quotas);
        }
        component::confirm(components, self.pool, self.quotas)
    }
}

impl Knowledge {
    /// Rules out all that has become impossible, now that there are new clues about `changed`.
    pub(super) fn deduce(&mut self, totals: Totals, changed: &[Cell], changes: &mut Changes) -> Result<(), sat::Error> {
        self.tidy();
        let quotas = self.quotas(totals)?;
        // One cell of the pool stands for them all.
        let representative = self.pool.last().copied();
        let groups = self.groups().into_iter().chain(representative.map(|cell| vec![cell])).collect_vec();
        let cells = groups.concat();
        for &cell in &cells {
            self.rule_out(cell, !quotas.available(), changes)?;
        }

        let mut components = Vec::new();
        for cells in groups {
            let earlier =
                self.components.remove(&cells[0]).filter(|_| !changed.iter().any(|cell| cells.contains(cell)));
            components.push(Component::renew(earlier, cells, self.possible(), &quotas));
        }
        let pool =
            representative.map_or(Tally::default(), |cell| quotas.tally(self.possible()[cell]) * (self.pool.len() - 1));
        let mut search = Search::new(&mut self.encoding, &quotas, cells, pool);
        let impossible = search.decide(&mut components)?;
        search.finish();
        for (cell, contents) in impossible {
            self.rule_out(cell, contents, changes)?;
        }
        self.components.clear();
        self.components.extend(components.into_iter().map(|component| (component.cells[0], component)));
        Ok(())
    }

    pub(super) fn quotas(&self, totals: Totals) -> Result<Quotas, sat::Error> {
        Quotas::new(totals, &self.census, self.undetermined()).ok_or(sat::Error::Contradiction)
    }

    /// Rules `contents` out of `cell`, or out of the whole pool if it is there.
    fn rule_out(&mut self, cell: Cell, contents: Contents, changes: &mut Changes) -> Result<(), sat::Error> {
        let before = self.possible()[cell];
        if before.implies(contents) {
            return Err(sat::Error::Contradiction);
        }
        if before.allows(contents) {
            let cells = if self.pool.contains(&cell) { self.pool.iter().copied().collect() } else { vec![cell] };
            for cell in cells {
                changes.entry(cell).or_insert(before);
                self.encoding.restrict(cell, !contents);
            }
        }
        Ok(())
    }

    /// The cells of the frontier, in groups that share no clue.
    pub(super) fn groups(&self) -> Vec<Vec<Cell>> {
        let index = |cell: Cell| self.frontier.get_index_of(&cell).expect("clues are about the frontier");
        let mut sets = UnionFind::new(self.frontier.len());
        for clue in &self.clues {
            for (a, b) in clue.cells().map(index).tuple_windows() {
                sets.union(a, b);
            }
        }
        let mut groups = vec![Vec::new(); self.frontier.len()];
        for (&cell, label) in self.frontier.iter().zip(sets.into_labeling()) {
            groups[label].push(cell);
        }
        groups.retain(|cells| !cells.is_empty());
        groups
    }
}
