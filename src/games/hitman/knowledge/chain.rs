//! A proof as a chain of small steps, each about a few cells.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::{
    Knowledge, Premise, Proof,
    clue::{Clue, Test},
    encoding::Encoding,
};
use crate::{
    grid::Cell,
    hitman::{Contents, Error},
    sat::{Deduction, KnowledgeBase, Lit},
};

/// One step of a proof. Each cell in it holds one of the contents beside it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ProofStep {
    /// The observations and totals that it uses.
    pub premises: Vec<Premise>,
    /// The conclusions of earlier steps that it uses.
    pub facts: Vec<(Cell, Contents)>,
    /// What follows.
    pub conclusions: Vec<(Cell, Contents)>,
}

impl Knowledge {
    /// Breaks a `proof` from the observations up to `step` into the smallest steps, the easiest first.
    ///
    /// # Errors
    ///
    /// Fails if the premises of `proof` contradict each other.
    pub fn in_steps(&self, proof: &Proof, step: usize) -> Result<Vec<ProofStep>, Error> {
        let mut encoding = Encoding::new(KnowledgeBase::new(), self.possible().width(), self.possible().height());
        let mut premises = IndexMap::new();
        let mut tests = vec![(proof.cell, proof.claim)];
        for (stated, clues) in self.clues_by_premise(proof, step) {
            let switch = encoding.kb.fresh();
            for mut clue in clues {
                encoding.state(switch, &clue);
                clue.reduce(&encoding.possible);
                tests.extend(clue.cases.into_iter().flatten());
            }
            premises.insert(switch, stated);
        }
        let lits = tests.iter().map(|&test| encoding.test(test)).collect_vec();
        let switches = premises.keys().copied().collect_vec();
        let deductions = encoding.kb.explain_in_steps(&switches, &lits, lits[0])?.unwrap_or_default();

        let mut meanings = FxHashMap::default();
        for (lit, (cell, contents)) in lits.into_iter().zip(tests) {
            meanings.insert(lit, vec![(cell, contents)]);
            meanings.insert(!lit, vec![(cell, !contents)]);
        }
        let mut steps = Vec::new();
        for Deduction { sentences, facts, conclusions, .. } in deductions {
            let facts = by_cell(&facts, &meanings);
            if sentences.is_empty() {
                // That a wall is no person is not worth a step, so later ones name the wall.
                meanings.extend(conclusions.into_iter().map(|lit| (lit, facts.clone())));
                continue;
            }
            let premises = sentences.iter().flat_map(|switch| premises[switch].clone()).collect();
            steps.push(ProofStep { premises, facts, conclusions: by_cell(&conclusions, &meanings) });
        }
        Ok(steps)
    }

    /// Each observation with its clue. The totals share their clues, so they count as one premise.
    fn clues_by_premise(&self, proof: &Proof, step: usize) -> Vec<(Vec<Premise>, Vec<Clue>)> {
        let mut clues = Vec::new();
        let mut totals = Vec::new();
        for premise in &proof.premises {
            match *premise {
                Premise::Observed { observation, .. } => clues.push((vec![premise.clone()], vec![observation.into()])),
                Premise::Total { .. } => totals.push(premise.clone()),
            }
        }
        if !totals.is_empty() {
            clues.push((totals, self.clues_of_totals(proof, step)));
        }
        clues
    }
}

/// What `lits` say together of each cell.
fn by_cell(lits: &[Lit], meanings: &FxHashMap<Lit, Vec<Test>>) -> Vec<Test> {
    let mut cells = IndexMap::new();
    for &(cell, contents) in lits.iter().flat_map(|lit| &meanings[lit]) {
        let known = cells.entry(cell).or_insert(Contents::ANY);
        *known = *known & contents;
    }
    cells.into_iter().collect()
}
