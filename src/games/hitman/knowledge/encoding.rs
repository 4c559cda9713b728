//! Clues as clauses. A cell gets a proposition only when a clue first tests it.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::clue::{Clue, Test};
use crate::{
    grid::{Cell, Grid},
    hitman::{Content, Contents},
    sat::{self, FiniteVar, KnowledgeBase, Lit, Model},
};

pub struct Encoding {
    pub kb: KnowledgeBase,
    /// The variables of the cells that something was said of. A proof has few.
    cells: FxHashMap<Cell, FiniteVar>,
    /// What unit clauses leave possible in each cell.
    pub possible: Grid<Contents>,
}

impl Encoding {
    pub fn new(kb: KnowledgeBase, width: usize, height: usize) -> Self {
        Self { kb, cells: FxHashMap::default(), possible: Grid::filled(width, height, Contents::ANY) }
    }

    /// The literal for a test, named like `person(2,3)`.
    pub fn test(&mut self, (cell, contents): Test) -> Lit {
        // Of a set and its complement, the one without `Empty` has the plainer name.
        let named = if contents.allows(Contents::EMPTY) && contents != Contents::EMPTY { !contents } else { contents };
        let name = || format!("{}{cell}", predicate(named));
        let (variable, kb) = self.variable(cell);
        variable.within(kb, named.bits(), name).with_value(named == contents)
    }

    /// States that `clue` holds where `condition` does.
    pub fn state(&mut self, condition: Lit, clue: &Clue) {
        let mut clue = clue.clone();
        clue.reduce(&self.possible);
        if clue.is_falsified() {
            self.kb.add_clause([!condition]);
        } else if !clue.is_satisfied() {
            let mut case = |tests: &[Test]| {
                tests.iter().fold(Lit::TRUE, |all, &test| {
                    let passes = self.test(test);
                    self.kb.and(all, passes)
                })
            };
            let cases = clue.cases.iter().map(|tests| case(tests)).collect_vec();
            self.kb.count_if(condition, clue.min.max(0) as usize..=clue.max as usize, cases);
        }
    }

    /// Brings `possible` up to date with the unit clauses about `cell`.
    pub fn narrow(&mut self, cell: Cell) {
        let (variable, kb) = self.variable(cell);
        self.possible[cell] = Contents::from_bits(variable.narrow(kb));
    }

    /// States that `cell` holds one of `contents`, without a proposition for it.
    pub fn restrict(&mut self, cell: Cell, contents: Contents) {
        if self.cells.contains_key(&cell) {
            let (variable, kb) = self.variable(cell);
            variable.restrict(kb, contents.bits());
        }
        self.possible[cell] = self.possible[cell] & contents;
    }

    /// Drops the variable of a cell that is determined.
    pub fn forget(&mut self, cell: Cell) {
        self.cells.remove(&cell);
    }

    fn variable(&mut self, cell: Cell) -> (&mut FiniteVar, &mut KnowledgeBase) {
        (self.cells.entry(cell).or_insert_with(|| FiniteVar::new(self.possible[cell].bits())), &mut self.kb)
    }

    /// The sets of contents that the clauses tell apart in `cell`, each with its literal.
    pub fn blocks(&self, cell: Cell) -> impl Iterator<Item = (Contents, Lit)> {
        let blocks = self.cells.get(&cell).map_or(&[][..], FiniteVar::blocks);
        let untested = blocks.is_empty().then(|| (self.possible[cell], Lit::TRUE));
        blocks.iter().map(|&(block, lit)| (Contents::from_bits(block), lit)).chain(untested)
    }

    /// The block that each of `cells` is in, in some world that fits the clauses and `assumptions`.
    pub fn witness(&mut self, assumptions: &[Lit], cells: &[Cell]) -> Result<Option<Vec<Contents>>, sat::Error> {
        let block = |model: &Model, cell: Cell| {
            let blocks = self.cells.get(&cell).map_or(&[][..], FiniteVar::blocks);
            let holding = blocks.iter().find(|&&(_, lit)| model.holds(lit));
            holding.map_or(self.possible[cell], |&(block, _)| Contents::from_bits(block))
        };
        Ok(self.kb.solve(assumptions)?.map(|model| cells.iter().map(|&cell| block(&model, cell)).collect()))
    }
}

fn predicate(contents: Contents) -> String {
    match contents {
        Contents::PERSON => "person".into(),
        Contents::GUARD => "guard".into(),
        Contents::CIVILIAN => "civilian".into(),
        Contents::OBSTACLE => "obstacle".into(),
        _ => contents.iter().map(Content::name).join("_or_").to_lowercase(),
    }
}
