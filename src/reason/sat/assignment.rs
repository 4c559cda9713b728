//! A truth value for every variable.

use super::{
    Lit,
    groups::{Clause, Groups},
};

/// Kept by literal, so that a look-up takes no arithmetic.
#[derive(Clone, Debug, Default)]
pub(super) struct Assignment(Vec<bool>);

impl FromIterator<bool> for Assignment {
    /// From the value of each variable in turn.
    fn from_iter<I: IntoIterator<Item = bool>>(values: I) -> Self {
        Self(values.into_iter().flat_map(|value| [value, !value]).collect())
    }
}

impl Assignment {
    pub fn holds(&self, lit: Lit) -> bool {
        self.0[lit.index()]
    }

    pub fn satisfies(&self, clause: &[Lit]) -> bool {
        clause.iter().any(|&lit| self.holds(lit))
    }

    /// The one of `lit` and its negation that holds.
    pub fn agreeing(&self, lit: Lit) -> Lit {
        lit.with_value(self.holds(lit))
    }

    pub fn set(&mut self, lit: Lit) {
        self.0[lit.index()] = true;
        self.0[(!lit).index()] = false;
    }

    /// The clauses that are false and hold the negation of `lit`: those that setting it has broken.
    pub fn broken_by(&self, lit: Lit, cnf: &Groups) -> impl Iterator<Item = Clause> {
        cnf.containing(!lit).iter().copied().filter(|&clause| !self.satisfies(cnf.lits(clause)))
    }
}
