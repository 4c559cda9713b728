//! All forced literals at once: the backbone.
//!
//! This is the iterative algorithm with the complement of the estimate, from Janota, Lynce and
//! Marques-Silva, "Algorithms for computing backbones of propositional formulae" (2015).

use super::{Error, KnowledgeBase, Lit};

impl KnowledgeBase {
    /// Of the propositions in `candidates`, those that have one value in every world that fits
    /// the clauses and `assumptions`, each as the literal that holds.
    ///
    /// One solver call proves them all. Each of the other calls but the first clears at least
    /// one candidate that is not forced.
    ///
    /// # Errors
    ///
    /// Fails if there is no such world, or if an external solver fails.
    pub fn forced(&mut self, assumptions: &[Lit], candidates: &[Lit]) -> Result<Vec<Lit>, Error> {
        let model = self.solve(assumptions)?.ok_or(Error::Contradiction)?;
        let mut estimate: Vec<Lit> = candidates.iter().map(|&lit| lit.with_value(model.holds(lit))).collect();
        self.retire_auxiliaries();
        if estimate.iter().all(|&lit| self.value(lit).is_some()) {
            return Ok(estimate);
        }

        // Each clause implies the ones before it, so one switch serves them all.
        let switch = self.fresh();
        let assumptions = [assumptions, &[switch]].concat();
        while !estimate.is_empty() {
            self.add_clause(estimate.iter().chain([&switch]).map(|&lit| !lit));
            let Some(model) = self.solve(&assumptions)? else { break };
            estimate.retain(|&lit| model.holds(lit));
        }
        self.add_clause([!switch]);
        Ok(estimate)
    }
}
