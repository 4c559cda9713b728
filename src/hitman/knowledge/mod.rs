//! What Hitman knows: observations in, everything that follows from them out.
//!
//! After each [`Knowledge::learn`], a content is possible in a cell exactly when some world
//! that fits all the observations and the totals has it there.

mod clue;
mod encoding;
mod odds;
mod promise;
mod proof;
mod totals;

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use petgraph::unionfind::UnionFind;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Serialize};

use self::{
    clue::Clue,
    encoding::Encoding,
    totals::{Component, Tally},
};
pub use self::{
    clue::Observation,
    odds::{Chances, Odds},
    proof::{Premise, Proof},
    totals::Totals,
};
use super::{Content, Contents, Error, rules::START};
use crate::{
    grid::{Cell, Grid},
    sat::{self, KnowledgeBase, Lit},
};

/// A cell, with all that it may still hold after something was ruled out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Deduction {
    /// The cell.
    pub cell: Cell,
    /// What it might hold before.
    pub before: Contents,
    /// What it may hold now.
    pub after: Contents,
}

/// Hitman's knowledge of one map, on one SAT knowledge base.
pub struct Knowledge {
    encoding: Encoding,
    /// `None` turns deduction off: only sight counts.
    totals: Option<Totals>,
    /// Each observation, with the step at which it was first made.
    observations: IndexMap<Observation, usize, FxBuildHasher>,
    steps: usize,
    /// The clues that still constrain something, reduced to their open cases.
    clues: Vec<Clue>,
    /// The undetermined cells that some clue has reached.
    frontier: IndexSet<Cell, FxBuildHasher>,
    /// The cells that no clue has reached. They all have the same possibilities.
    pool: IndexSet<Cell, FxBuildHasher>,
    /// The people in the determined cells.
    placed: Tally,
    /// The number of determined cells with each content.
    census: [usize; Content::COUNT],
    /// The sums of their coordinates.
    moment: (i64, i64),
    revision: usize,
}

impl Knowledge {
    /// Knows only the size of the map and its `totals`. Without totals, nothing is deduced.
    pub fn new(kb: KnowledgeBase, width: usize, height: usize, totals: Option<Totals>) -> Self {
        let encoding = Encoding::new(kb, width, height);
        Self {
            pool: encoding.possible.cells().collect(),
            encoding,
            totals,
            observations: IndexMap::default(),
            steps: 0,
            clues: Vec::new(),
            frontier: IndexSet::default(),
            placed: Tally::default(),
            census: [0; Content::COUNT],
            moment: (0, 0),
            revision: 0,
        }
    }

    /// What each cell may hold.
    pub fn possible(&self) -> &Grid<Contents> {
        &self.encoding.possible
    }

    /// The number of cells that may hold more than one content.
    pub fn undetermined(&self) -> usize {
        let pool_is_open = self.pool.last().is_some_and(|&cell| self.possible()[cell].single().is_none());
        self.frontier.len() + if pool_is_open { self.pool.len() } else { 0 }
    }

    /// The mean of the undetermined cells but the start, whose coordinates add nothing to a sum.
    pub(super) fn middle_of_the_unknown(&self) -> (f32, f32) {
        let grid = self.possible();
        let cells = (self.undetermined() - usize::from(grid[START.cell].single().is_none())).max(1) as f32;
        let mean = |side: usize, determined: i64| ((grid.area() * (side - 1) / 2) as i64 - determined) as f32 / cells;
        (mean(grid.width(), self.moment.0), mean(grid.height(), self.moment.1))
    }

    /// The number of steps that brought something new.
    pub fn revision(&self) -> usize {
        self.revision
    }

    /// The size of the formula and the solver's work.
    pub fn statistics(&self) -> sat::Statistics {
        self.encoding.kb.statistics()
    }

    /// Takes in the observations of one step, and returns what newly follows beyond what was seen.
    ///
    /// # Errors
    ///
    /// Fails if no world fits the observations, or if an external solver fails.
    pub fn learn(&mut self, observations: impl IntoIterator<Item = Observation>) -> Result<Vec<Deduction>, Error> {
        let mut before = IndexMap::<Cell, Contents, FxBuildHasher>::default();
        let mut changed = Vec::new();
        for observation in observations {
            let mut clue = Clue::from(observation);
            clue.reduce(self.possible());
            if *self.observations.entry(observation).or_insert(self.steps) < self.steps || clue.is_spent() {
                continue;
            }
            if clue.is_broken() {
                return Err(sat::Error::Contradiction.into());
            }
            self.encoding.state(Lit::TRUE, &clue);
            for cell in clue.cells() {
                before.entry(cell).or_insert(self.possible()[cell]);
                self.pool.swap_remove(&cell);
                self.frontier.insert(cell);
                self.encoding.narrow(cell);
                changed.push(cell);
            }
            if let Observation::Saw(cell, content) = observation {
                before.insert(cell, content.alone());
            }
            self.clues.push(clue);
        }
        self.steps += 1;
        if changed.is_empty() {
            return Ok(Vec::new());
        }

        self.revision += 1;
        for (cell, contents) in self.deduce(&changed)? {
            before.entry(cell).or_insert(self.possible()[cell]);
            self.encoding.restrict(cell, contents);
        }
        self.tidy();
        let deductions =
            before.into_iter().map(|(cell, before)| Deduction { cell, before, after: self.possible()[cell] });
        Ok(deductions.filter(|deduction| deduction.after != deduction.before).sorted_by_key(|d| d.cell).collect())
    }

    /// Asks the solver what is possible, in every cell where that may have changed.
    fn deduce(&mut self, changed: &[Cell]) -> Result<Vec<(Cell, Contents)>, sat::Error> {
        let Some(totals) = self.totals else { return Ok(Vec::new()) };
        let components = self.components(changed);
        if self.totals_are_slack(totals, &components)? {
            let cells = components.into_iter().filter(|c| c.changed).flat_map(|c| c.cells).collect_vec();
            return Ok(self.encoding.possibilities(&[], &cells).map(|found| cells.into_iter().zip(found))?.collect());
        }

        // One cell of the pool stands for them all.
        let delegate = self.pool.last().copied();
        let cells = self.frontier.iter().copied().chain(delegate).collect_vec();
        let switch = self.state_totals(totals, &cells, self.pool.len().saturating_sub(1));
        let found = self.encoding.possibilities(&[switch], &cells)?;
        self.encoding.kb.add_clause([!switch]);

        let mut found = cells.into_iter().zip(found).collect_vec();
        if let Some(&(_, contents)) =
            found.last().filter(|&&(cell, now)| Some(cell) == delegate && now != self.possible()[cell])
        {
            found.extend(self.pool.iter().map(|&cell| (cell, contents)));
        }
        Ok(found)
    }

    /// States the totals under a new switch, for the undetermined `cells` and `pool` others.
    fn state_totals(&mut self, totals: Totals, cells: &[Cell], pool: usize) -> Lit {
        let switch = self.encoding.kb.fresh();
        match totals.less(self.placed) {
            Some(left) => left.clues(cells, pool).iter().for_each(|clue| self.encoding.state(switch, clue)),
            None => self.encoding.kb.add_clause([!switch]),
        }
        switch
    }

    fn components(&self, changed: &[Cell]) -> Vec<Component> {
        let index = |cell: Cell| self.frontier.get_index_of(&cell).expect("clues are about the frontier");
        let mut groups = UnionFind::new(self.frontier.len());
        for clue in &self.clues {
            for (a, b) in clue.cells().map(index).tuple_windows() {
                groups.union(a, b);
            }
        }
        let labels = groups.into_labeling();
        let mut components = labels.iter().map(|_| Component { cells: Vec::new(), changed: false }).collect_vec();
        self.frontier.iter().zip(&labels).for_each(|(&cell, &label)| components[label].cells.push(cell));
        changed.iter().for_each(|&cell| components[labels[index(cell)]].changed = true);
        components.retain(|component| !component.cells.is_empty());
        components
    }

    fn totals_are_slack(&mut self, totals: Totals, components: &[Component]) -> Result<bool, sat::Error> {
        let (encoding, possible) = (&self.encoding, self.possible());
        let open_blocks = |cell| encoding.blocks(cell).filter(move |&block| block != possible[cell]);
        let swing_of = |component: &Component| {
            component.cells.iter().fold(Tally::default(), |tally, &cell| tally.add(open_blocks(cell)))
        };
        let swing = components.iter().map(swing_of).fold(Tally::default(), Tally::max);
        let leaves_open = |&kind: &Contents| {
            self.frontier.iter().chain(self.pool.last()).any(|&cell| self.possible()[cell].leaves_open(kind))
        };
        let open =
            [Contents::GUARD, Contents::CIVILIAN].into_iter().filter(leaves_open).fold(Contents::NONE, |a, b| a | b);

        let cells = self.frontier.iter().copied().collect_vec();
        let world = self.encoding.witness(&[], &cells)?.ok_or(sat::Error::Contradiction)?;
        let world = world.into_iter().fold(self.placed, |tally, block| tally.add([block].into_iter()));
        Ok(totals.are_slack(world, swing, open, self.pool.len()))
    }

    /// Forgets the clues that are spent, and moves determined cells off the frontier.
    fn tidy(&mut self) {
        let possible = &self.encoding.possible;
        self.clues.retain_mut(|clue| {
            clue.reduce(possible);
            !clue.is_spent()
        });
        self.frontier.retain(|&cell| {
            let determined = possible[cell].single();
            if let Some(content) = determined {
                self.census[content.index()] += 1;
                self.moment = (self.moment.0 + i64::from(cell.x), self.moment.1 + i64::from(cell.y));
                self.placed = self.placed.add([possible[cell]].into_iter());
            }
            determined.is_none()
        });
    }

    /// Writes the observations and the totals as DIMACS CNF, with nothing that was deduced.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut plain = Encoding::new(KnowledgeBase::new(), self.possible().width(), self.possible().height());
        let mut reached = self.possible().map(|_| false);
        for &observation in self.observations.keys() {
            let mut clue = Clue::from(observation);
            clue.reduce(&plain.possible);
            plain.state(Lit::TRUE, &clue);
            for cell in clue.cells() {
                plain.narrow(cell);
                reached[cell] = true;
            }
        }
        let cells = reached.cells().filter(|&cell| reached[cell]).collect_vec();
        for clue in self.totals.iter().flat_map(|totals| totals.clues(&cells, reached.area() - cells.len())) {
            plain.state(Lit::TRUE, &clue);
        }
        plain.kb.write_dimacs(out)
    }
}
