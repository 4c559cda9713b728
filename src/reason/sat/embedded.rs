//! One incremental varisat instance.
//!
//! Each call of varisat takes time in proportion to its variables. So a variable enters it only
//! with its first open clause, and is given back for reuse once its value is settled. The
//! solver's size then follows what is still open, however long the knowledge base lives.

use rustc_hash::FxHashSet;
use varisat::ExtendFormula;

use super::{Lit, formula::Formula};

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

impl Embedded {
    pub fn note_settled(&mut self, lit: Lit) {
        self.settled.push(lit);
    }

    pub fn solve(&mut self, formula: &Formula, assumptions: &[Lit]) -> bool {
        self.inner.resize(formula.var_count(), None);
        // One buffer serves each step in turn.
        let mut lits = Vec::new();
        self.release_settled(&mut lits);
        self.load_new_clauses(formula, &mut lits);

        lits.clear();
        lits.extend(assumptions.iter().map(|&lit| self.translate(lit)));
        self.solver.assume(&lits);
        self.solver.solve().expect("varisat fails only when it writes proofs");
        let Some(model) = self.solver.model() else { return false };
        self.model.resize(model.last().map_or(0, |lit| lit.index() + 1), false);
        for lit in model {
            self.model[lit.index()] = lit.is_positive();
        }
        true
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
