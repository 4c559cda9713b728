//! One incremental varisat instance.
//!
//! Each call of varisat takes time in proportion to its variables. So a variable enters it only
//! with its first open clause, and is given back for reuse once its value is settled. The
//! solver's size then follows what is still open, however long the knowledge base lives.

use std::{
    io::{self, Write},
    time::Instant,
};

use rustc_hash::FxHashSet;
use varisat::ExtendFormula;

use super::{Error, Lit, formula::Formula};

#[derive(Default)]
pub(super) struct Embedded {
    solver: varisat::Solver<'static>,
    /// varisat's variable for each of ours that it holds.
    inner: Vec<Option<varisat::Var>>,
    /// The last model, by varisat's variable.
    model: Vec<bool>,
    /// So many of the formula's clauses have been passed on.
    loaded: usize,
    /// The literals that were settled since the last call.
    settled: Vec<Lit>,
}

/// varisat has no interrupt, but it stops when its proof cannot be written. This takes a proof until a deadline.
/// Of the formats, only varisat's own allows assumptions.
struct ProofUntil(Instant);

impl Write for ProofUntil {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if crate::interrupt::is_past(self.0) { Err(io::ErrorKind::TimedOut.into()) } else { Ok(bytes.len()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Embedded {
    /// A solver that fails at `deadline`, and must not be called after it.
    pub fn until(deadline: Instant) -> Self {
        let mut embedded = Self::default();
        embedded.solver.write_proof(ProofUntil(deadline), varisat::ProofFormat::Varisat);
        embedded
    }

    /// Has varisat thin out its learnt clauses every few hundred conflicts. Its own intervals suit runs of minutes,
    /// and take up to three times as long on formulas that are solved in a second.
    pub fn reduce_often(&mut self) {
        let mut update = varisat::config::SolverConfigUpdate::new();
        update.reduce_locals_interval = Some(250);
        update.reduce_mids_interval = Some(700);
        self.solver.config(&update).expect("both are in range");
    }

    pub fn note_settled(&mut self, lit: Lit) {
        self.settled.push(lit);
    }

    pub fn solve(&mut self, formula: &Formula, assumptions: &[Lit]) -> Result<bool, Error> {
        self.inner.resize(formula.var_count(), None);
        // One buffer serves each step in turn.
        let mut lits = Vec::new();
        self.release_settled(&mut lits);
        self.load_new_clauses(formula, &mut lits);

        lits.clear();
        lits.extend(assumptions.iter().map(|&lit| self.translate(lit)));
        self.solver.assume(&lits);
        self.solver.solve().map_err(|_| Error::OutOfTime)?;
        let Some(model) = self.solver.model() else { return Ok(false) };
        self.model.resize(model.last().map_or(0, |lit| lit.index() + 1), false);
        for lit in model {
            self.model[lit.index()] = lit.is_positive();
        }
        Ok(true)
    }

    /// Tells varisat the values that were settled since the last call, and gives their variables back.
    fn release_settled(&mut self, lits: &mut Vec<varisat::Lit>) {
        let held = |lit: Lit| Some(self.inner[lit.var()].take()?.lit(lit.is_positive()));
        lits.extend(self.settled.drain(..).filter_map(held));
        // varisat refuses to hide a variable marked as assumed, and leaves that mark on any
        // assumption that it found already true. Assuming and then withdrawing it clears the mark.
        self.solver.assume(lits);
        self.solver.assume(&[]);
        for &lit in lits.iter() {
            self.solver.add_clause(&[lit]);
            self.solver.hide_var(lit.var());
        }
    }

    fn load_new_clauses(&mut self, formula: &Formula, lits: &mut Vec<varisat::Lit>) {
        for clause in formula.clauses(self.loaded).filter_map(|clause| formula.residue(clause)) {
            lits.clear();
            lits.extend(clause.map(|lit| self.translate(lit)));
            self.solver.add_clause(lits);
        }
        self.loaded = formula.clause_count();
    }

    /// The value of `var` in the last model. One that is in no clause counts as false.
    pub fn value(&self, var: usize) -> bool {
        self.inner[var].is_some_and(|var| self.model[var.index()])
    }

    /// Those of `assumptions` that varisat blames for its last refutation.
    pub fn blamed(&self, assumptions: &[Lit]) -> Vec<Lit> {
        let core: FxHashSet<_> = self.solver.failed_core().unwrap_or_default().iter().map(|lit| lit.var()).collect();
        let in_core = |lit: &Lit| self.inner.get(lit.var()).copied().flatten().is_some_and(|var| core.contains(&var));
        assumptions.iter().copied().filter(in_core).collect()
    }

    fn translate(&mut self, lit: Lit) -> varisat::Lit {
        self.inner[lit.var()].get_or_insert_with(|| self.solver.new_var()).lit(lit.is_positive())
    }
}
