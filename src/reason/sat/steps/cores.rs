//! Deductions that are too large for the exact search: the smallest of some minimal unsatisfiable cores.

use itertools::Itertools;

use super::{Deduction, Steps};
use crate::sat::{
    Error, Lit,
    conflict::shrink,
    groups::{BACKGROUND, Group},
    oracle::Oracle,
};

/// So many of the open literals are refuted.
const MAX_REFUTED: usize = 256;
/// So many of the smallest cores are made minimal.
const MAX_SHRUNK: usize = 32;
/// A solver that gives no cores shrinks each from all the sentences, and so gets only this many.
const MAX_WITHOUT_CORES: usize = 2;

impl Steps<'_> {
    pub(super) fn by_cores(&mut self) -> Result<Deduction<Group>, Error> {
        let mut oracle = Oracle::new(self.cnf, self.engine, &self.facts);
        let is_open = |clause: &[Lit]| clause.iter().all(|&lit| oracle.kb.value(lit) != Some(true));
        let unsettled = self.cnf.sentences().filter(|&group| self.cnf.clauses(group).any(is_open)).collect_vec();

        let tried = if oracle.kb.gives_cores() { MAX_REFUTED } else { MAX_WITHOUT_CORES };
        let mut cores = Vec::new();
        for &var in self.open.iter().step_by(self.open.len().div_ceil(tried)) {
            // The literal is denied last, so that propagation spreads from it breadth first and meets the nearest conflict.
            let claim = self.search.literal(var);
            oracle.solve(&unsettled, &[!claim])?;
            cores.push((oracle.blamed(&unsettled), claim));
        }
        cores.sort_by_key(|(core, _)| core.len());
        cores.truncate(MAX_SHRUNK);

        for (core, claim) in &mut cores {
            if oracle.solve(core, &[!*claim])?.is_some() {
                core.clone_from(&unsettled);
            }
            shrink(self.cnf, self.engine, &[&self.facts[..], &[!*claim]].concat(), core)?;
        }
        let (sentences, claim) = cores.into_iter().min_by_key(|(core, _)| core.len()).expect("a literal is open");
        self.complete(sentences, claim)
    }

    /// The deduction of `claim` from `sentences`, with the facts that it needs and all else that follows from those.
    pub(super) fn complete(&self, sentences: Vec<Group>, claim: Lit) -> Result<Deduction<Group>, Error> {
        let mut oracle = Oracle::new(self.cnf, self.engine, &[]);
        oracle.state(sentences.iter().copied());
        let groups = [&[BACKGROUND], &sentences[..]].concat();
        let vars = self.cnf.vars(&groups).sorted().dedup().collect_vec();
        let mentioned = self.facts.iter().copied().filter(|fact| vars.binary_search(&fact.var()).is_ok()).collect_vec();

        let mut facts = oracle.kb.explain(&mentioned, claim)?.expect("the sentences and facts entail the claim");
        facts.sort();
        let candidates = vars.iter().filter(|var| self.open.contains(var)).map(|&var| self.search.literal(var));
        let conclusions = oracle.kb.forced(&facts, &candidates.collect_vec())?;
        Ok(Deduction { sentences, facts, conclusions })
    }
}
