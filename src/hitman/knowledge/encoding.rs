//! Clues as clauses. A cell gets a proposition only when a clue first tests it.

use itertools::Itertools;

use super::clue::{Clue, Test};
use crate::{
    grid::{Cell, Grid},
    hitman::{Content, Contents},
    sat::{self, FiniteVar, KnowledgeBase, Lit, Model},
};

pub struct Encoding {
    pub kb: KnowledgeBase,
    cells: Grid<FiniteVar>,
    /// What unit clauses leave possible in each cell.
    pub possible: Grid<Contents>,
}

impl Encoding {
    pub fn new(kb: KnowledgeBase, width: usize, height: usize) -> Self {
        let cells = Grid::filled(width, height, FiniteVar::new(Contents::ANY.bits()));
        Self { kb, cells, possible: Grid::filled(width, height, Contents::ANY) }
    }

    /// The literal for a test, named like `person(2,3)`.
    pub fn test(&mut self, (cell, contents): Test) -> Lit {
        // Of a set and its complement, the one without `Empty` has the plainer name.
        let named = if contents.allows(Contents::EMPTY) && contents != Contents::EMPTY { !contents } else { contents };
        let name = || format!("{}{cell}", predicate(named));
        self.cells[cell].within(&mut self.kb, named.bits(), name).with_value(named == contents)
    }

    /// States that `clue` holds where `condition` does.
    pub fn state(&mut self, condition: Lit, clue: &Clue) {
        let mut clue = clue.clone();
        clue.reduce(&self.possible);
        if clue.is_broken() {
            self.kb.add_clause([!condition]);
        } else if !clue.is_spent() {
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
        self.possible[cell] = Contents::from_bits(self.cells[cell].narrow(&mut self.kb));
    }

    /// States that `cell` holds one of `contents`, without a proposition for it.
    pub fn restrict(&mut self, cell: Cell, contents: Contents) {
        self.possible[cell] = Contents::from_bits(self.cells[cell].restrict(&mut self.kb, contents.bits()));
    }

    /// The sets of contents that the clauses tell apart in `cell`.
    pub fn blocks(&self, cell: Cell) -> impl Iterator<Item = Contents> {
        self.cells[cell].blocks().iter().map(|&(block, _)| Contents::from_bits(block))
    }

    /// The block that each of `cells` is in, in some world that fits the clauses and `assumptions`.
    pub fn witness(&mut self, assumptions: &[Lit], cells: &[Cell]) -> Result<Option<Vec<Contents>>, sat::Error> {
        let block = |model: &Model, cell: Cell| {
            let holding = self.cells[cell].blocks().iter().find(|&&(_, lit)| model.holds(lit));
            holding.map_or(Contents::NONE, |&(block, _)| Contents::from_bits(block))
        };
        Ok(self.kb.solve(assumptions)?.map(|model| cells.iter().map(|&cell| block(&model, cell)).collect()))
    }

    /// What each of `cells` holds in at least one world that fits the clauses and `assumptions`.
    pub fn possibilities(&mut self, assumptions: &[Lit], cells: &[Cell]) -> Result<Vec<Contents>, sat::Error> {
        let blocks = |cell: Cell| self.cells[cell].blocks().iter();
        let candidates = cells.iter().flat_map(|&cell| blocks(cell)).map(|&(_, lit)| lit).collect_vec();
        let forced = self.kb.forced(assumptions, &candidates)?.into_iter().sorted().collect_vec();
        let possible = |&cell: &Cell| {
            let alive = blocks(cell).filter(|&&(_, lit)| forced.binary_search(&!lit).is_err());
            Contents::from_bits(alive.map(|&(block, _)| block).sum())
        };
        Ok(cells.iter().map(possible).collect())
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
