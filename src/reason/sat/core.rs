//! Why something follows: a set of premises from which none can be dropped.

use super::{Error, KnowledgeBase, Lit, knowledge_base::Backend};

impl KnowledgeBase {
    /// A subset of `premises` that, with the clauses, entails `claim`, and stops doing so if any
    /// one is left out. `None` if all the premises together do not entail it.
    ///
    /// Earlier premises are dropped in preference to later ones. To make a clause a premise,
    /// add `!p` to it for a new proposition `p`. With [`Lit::FALSE`] as the claim, this is a
    /// minimal unsatisfiable core.
    ///
    /// ```
    /// use ludologic::sat::KnowledgeBase;
    ///
    /// let mut kb = KnowledgeBase::new();
    /// let [rain, wind, wet] = ["rain", "wind", "wet"].map(|name| kb.proposition(name));
    /// kb.add_clause([!rain, wet]);
    /// assert_eq!(kb.explain(&[rain, wind], wet)?, Some(vec![rain]));
    /// # Ok::<(), ludologic::sat::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails only if an external solver does.
    pub fn explain(&mut self, premises: &[Lit], claim: Lit) -> Result<Option<Vec<Lit>>, Error> {
        let Some(mut core) = self.refute(premises.to_vec(), claim)? else { return Ok(None) };
        // A premise that was needed is needed in every subset too, so the first `kept` stay.
        let mut kept = 0;
        while kept < core.len() {
            match self.refute([&core[..kept], &core[kept + 1..]].concat(), claim)? {
                Some(smaller) => core = smaller,
                None => kept += 1,
            }
        }
        Ok(Some(core))
    }

    /// `premises` or fewer, in the same order, if they entail `claim`.
    fn refute(&mut self, premises: Vec<Lit>, claim: Lit) -> Result<Option<Vec<Lit>>, Error> {
        // The solver tends to blame the assumptions that it meets first.
        let assumptions =
            |premises: &[Lit]| [!claim].into_iter().chain(premises.iter().rev().copied()).collect::<Vec<_>>();
        if self.solve(&assumptions(&premises))?.is_some() {
            return Ok(None);
        }
        let blamed = self.blamed(&premises);
        let is_core = blamed.len() < premises.len() && self.solve(&assumptions(&blamed))?.is_none();
        Ok(Some(if is_core { blamed } else { premises }))
    }

    /// Those of `assumptions` that the solver blames for its last refutation, in the same order.
    ///
    /// varisat sometimes blames too few once clauses were added between calls, so solve again before trusting them.
    pub(super) fn blamed(&self, assumptions: &[Lit]) -> Vec<Lit> {
        match &self.backend {
            Backend::Embedded(solver) => solver.blamed(assumptions),
            Backend::External(_) => assumptions.to_vec(),
        }
    }

    pub(super) fn gives_cores(&self) -> bool {
        matches!(self.backend, Backend::Embedded(_))
    }
}
