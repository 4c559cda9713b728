//! What Hitman knows: observations in, everything that follows from them out.
//!
//! After each [`Knowledge::learn`], a content is possible in a cell exactly when some world
//! that fits all the observations and the totals has it there.

mod chain;
mod clue;
mod component;
mod deduction;
mod encoding;
mod factor;
mod odds;
mod proof;
mod reasons;
mod totals;
mod world;

use std::io::{self, Write};

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

pub(super) use self::reasons::{Antecedent, Replay};
pub use self::{
    chain::ProofStep,
    clue::Observation,
    odds::{Chances, Odds},
    proof::{Premise, Proof},
    totals::Totals,
};
use self::{clue::Clue, component::Component, encoding::Encoding, totals::Census};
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

/// The mean of some cells.
#[derive(Clone, Copy)]
pub(super) struct Centroid {
    pub x: f32,
    pub y: f32,
}

/// The cells that a step has narrowed, each with what it might hold before.
type Changes = IndexMap<Cell, Contents, FxBuildHasher>;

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
    /// The undetermined cells that no clue has reached. They all have the same possibilities.
    pool: IndexSet<Cell, FxBuildHasher>,
    /// The components of the last deduction, each by its first cell.
    components: FxHashMap<Cell, Component>,
    /// The number of determined cells with each content.
    census: Census,
    /// The sums of their coordinates.
    x_sum: i64,
    y_sum: i64,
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
            components: FxHashMap::default(),
            census: [0; Content::COUNT],
            x_sum: 0,
            y_sum: 0,
            revision: 0,
        }
    }

    /// What each cell may hold.
    pub fn possible(&self) -> &Grid<Contents> {
        &self.encoding.possible
    }

    /// The number of cells that may hold more than one content.
    pub fn undetermined(&self) -> usize {
        self.frontier.len() + self.pool.len()
    }

    /// The mean of the undetermined cells but the start, whose coordinates add nothing to a sum.
    pub(super) fn centroid_of_undetermined(&self) -> Centroid {
        let grid = self.possible();
        let mut cells = self.undetermined();
        if grid[START.cell].single().is_none() {
            cells -= 1;
        }
        let mean = |side: usize, sum_of_determined: i64| {
            let sum_of_all = (grid.area() * (side - 1) / 2) as i64;
            (sum_of_all - sum_of_determined) as f32 / cells.max(1) as f32
        };
        Centroid { x: mean(grid.width(), self.x_sum), y: mean(grid.height(), self.y_sum) }
    }

    /// Whether deduction relies on the promise of one target, one suit and one wire.
    pub fn one_of_each(&self) -> bool {
        self.totals.is_some_and(|totals| totals.one_of_each)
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
        let mut before = Changes::default();
        let mut changed = Vec::new();
        for observation in observations {
            let Some(clue) = self.admit(observation)? else { continue };
            self.encoding.state(Lit::TRUE, &clue);
            for cell in clue.cells() {
                before.entry(cell).or_insert(self.possible()[cell]);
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
        if let Some(totals) = self.totals {
            self.deduce(totals, &changed, &mut before)?;
        }
        self.tidy();
        let deductions =
            before.into_iter().map(|(cell, before)| Deduction { cell, before, after: self.possible()[cell] });
        Ok(deductions.filter(|deduction| deduction.after != deduction.before).sorted_by_key(|d| d.cell).collect())
    }

    /// Notes `observation`. If it says something new, its cells join the frontier and its clue is returned.
    fn admit(&mut self, observation: Observation) -> Result<Option<Clue>, sat::Error> {
        if *self.observations.entry(observation).or_insert(self.steps) < self.steps {
            return Ok(None);
        }
        let mut clue = Clue::from(observation);
        clue.reduce(self.possible());
        if clue.is_falsified() {
            return Err(sat::Error::Contradiction);
        }
        if clue.is_satisfied() {
            return Ok(None);
        }
        for cell in clue.cells() {
            self.pool.swap_remove(&cell);
            self.frontier.insert(cell);
        }
        Ok(Some(clue))
    }

    /// Forgets the clues that are satisfied, and counts the cells that have become determined.
    fn tidy(&mut self) {
        let possible = &self.encoding.possible;
        self.clues.retain_mut(|clue| {
            clue.reduce(possible);
            !clue.is_satisfied()
        });
        if self.pool.last().is_some_and(|&cell| possible[cell].single().is_some()) {
            self.frontier.extend(self.pool.drain(..));
        }
        self.frontier.retain(|&cell| {
            let Some(content) = self.encoding.possible[cell].single() else { return true };
            self.census[content.index()] += 1;
            self.x_sum += i64::from(cell.x);
            self.y_sum += i64::from(cell.y);
            self.encoding.forget(cell);
            false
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
        let given = self.totals.into_iter().flat_map(Totals::each).collect_vec();
        for clue in totals::pooled(&given, &cells, reached.area() - cells.len()) {
            plain.state(Lit::TRUE, &clue);
        }
        plain.kb.write_dimacs(out)
    }
}
