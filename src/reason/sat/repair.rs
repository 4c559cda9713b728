//! The nearest world in which a literal is false.
//!
//! This is DPLL that starts from a model. It flips the literal, and then flips others to mend the
//! clauses that broke. It touches only the neighbourhood of the change, so a question about a few
//! sentences costs microseconds however large the rest is. It learns nothing, and so gives up on
//! hard questions, which are for the CDCL solver.

use super::{
    Lit,
    assignment::Assignment,
    groups::{BACKGROUND, Clause, Group, Groups},
};

/// The search used up its budget.
#[derive(Debug)]
pub(super) struct GaveUp;

pub(super) struct Repair<'a> {
    cnf: &'a Groups,
    /// Between searches it satisfies every clause, whether active or not.
    pub world: Assignment,
    /// For each group, whether its clauses must hold.
    pub active: Vec<bool>,
    /// For each variable, whether it must keep its value.
    pub fixed: Vec<bool>,
    /// How many more clauses may be looked at.
    pub budget: usize,
    /// The literals that were made true, in order.
    flips: Vec<Lit>,
    /// The variables that the search has fixed, whether flipped or not.
    decided: Vec<usize>,
    /// Every clause that was false after one of the flips.
    broken: Vec<Clause>,
}

impl<'a> Repair<'a> {
    /// Only the background is active at first.
    pub fn new(cnf: &'a Groups, world: Assignment) -> Self {
        let mut active = vec![false; cnf.sentences().end];
        active[BACKGROUND] = true;
        let fixed = vec![false; cnf.var_count()];
        Self { cnf, world, active, fixed, budget: 0, flips: Vec::new(), decided: Vec::new(), broken: Vec::new() }
    }

    /// Looks for a world of the active groups and fixed values in which `lit`, now true, is false.
    /// If there is one, `read` is shown it. The world is as before afterwards.
    pub fn falsify<T>(&mut self, lit: Lit, read: impl FnOnce(&Self) -> T) -> Result<Option<T>, GaveUp> {
        if self.fixed[lit.var()] {
            return Ok(None);
        }
        self.decide(lit.var());
        self.flip(!lit);
        let found = self.mend().map(|is_mended| is_mended.then(|| read(self)));
        for lit in self.flips.drain(..) {
            self.world.set(!lit);
        }
        self.release(0);
        self.broken.clear();
        found
    }

    /// The literals that are true in the world that was found, and were false before.
    pub fn flips(&self) -> &[Lit] {
        &self.flips
    }

    /// The inactive groups that are false in the world that was found, with repeats.
    pub fn false_groups(&self) -> impl Iterator<Item = Group> {
        let is_false = |clause: &&Clause| !self.world.satisfies(self.cnf.lits(**clause));
        self.broken.iter().filter(is_false).map(|&clause| self.cnf.owner(clause))
    }

    /// Tries each free literal of a false clause, with those before it left false.
    fn mend(&mut self) -> Result<bool, GaveUp> {
        self.budget = self.budget.checked_sub(self.broken.len() + 1).ok_or(GaveUp)?;
        let Some(clause) = self.tightest_false_clause() else { return Ok(true) };
        let (decided, broken) = (self.decided.len(), self.broken.len());
        for &lit in self.cnf.lits(clause) {
            if self.fixed[lit.var()] {
                continue;
            }
            self.decide(lit.var());
            self.flip(lit);
            if self.mend()? {
                return Ok(true);
            }
            self.flips.pop();
            self.world.set(!lit);
            self.broken.truncate(broken);
        }
        self.release(decided);
        Ok(false)
    }

    /// The false active clause with the fewest free literals. Taking that first is unit propagation.
    fn tightest_false_clause(&self) -> Option<Clause> {
        let mut tightest = None;
        let mut fewest = usize::MAX;
        for &clause in &self.broken {
            let lits = self.cnf.lits(clause);
            if !self.active[self.cnf.owner(clause)] || self.world.satisfies(lits) {
                continue;
            }
            let free = lits.iter().filter(|lit| !self.fixed[lit.var()]).count();
            if free == 0 {
                return Some(clause);
            }
            if free < fewest {
                (tightest, fewest) = (Some(clause), free);
            }
        }
        tightest
    }

    fn flip(&mut self, lit: Lit) {
        self.world.set(lit);
        self.flips.push(lit);
        self.broken.extend(self.world.broken_by(lit, self.cnf));
        self.budget = self.budget.saturating_sub(self.cnf.containing(!lit).len());
    }

    fn decide(&mut self, var: usize) {
        self.fixed[var] = true;
        self.decided.push(var);
    }

    /// Frees all but the first `kept` of the decided variables.
    fn release(&mut self, kept: usize) {
        for var in self.decided.drain(kept..) {
            self.fixed[var] = false;
        }
    }
}
