//! Counts, encoded by rustsat's totalizer (Bailleux and Boufkhad, 2003).

use std::ops::{Range, RangeInclusive};

use itertools::Itertools;
use rustsat::{
    encodings::card::{BoundLower, BoundUpper, Totalizer},
    instances::{BasicVarManager, Cnf, ManageVars},
    types::{Lit as RustsatLit, Var},
};

use super::{KnowledgeBase, Lit, knowledge_base::Auxiliaries};

/// A bound that takes this few clauses when spelt out gains nothing from auxiliary variables.
const DIRECT_CLAUSES: usize = 16;

impl KnowledgeBase {
    /// States that at least `count` of `lits` are true.
    pub fn at_least(&mut self, count: usize, lits: impl IntoIterator<Item = Lit>) {
        self.count_if(Lit::TRUE, count..=usize::MAX, lits);
    }

    /// States that at most `count` of `lits` are true.
    pub fn at_most(&mut self, count: usize, lits: impl IntoIterator<Item = Lit>) {
        self.count_if(Lit::TRUE, 0..=count, lits);
    }

    /// States that exactly `count` of `lits` are true.
    pub fn exactly(&mut self, count: usize, lits: impl IntoIterator<Item = Lit>) {
        self.count_if(Lit::TRUE, count..=count, lits);
    }

    /// States that, where `condition` holds, the number of true `lits` lies in `range`.
    ///
    /// Assume the condition to use the count, and deny it by a unit clause to retract the count.
    /// The encoding takes about `n * k` clauses, for `n` open literals and a bound that is `k`
    /// from the nearer of 0 and `n`.
    pub fn count_if(&mut self, condition: Lit, range: RangeInclusive<usize>, lits: impl IntoIterator<Item = Lit>) {
        let mut already = 0;
        let mut open = Vec::new();
        for lit in lits {
            match self.value(lit) {
                Some(value) => already += usize::from(value),
                None => open.push(lit),
            }
        }
        let min = range.start().saturating_sub(already);
        match range.end().checked_sub(already).map(|max| max.min(open.len())) {
            Some(max) if min <= max => {
                self.upper_bound(condition, max, &open);
                self.upper_bound(condition, open.len() - min, &open.iter().map(|&lit| !lit).collect_vec());
            }
            _ => self.add_clause([!condition]),
        }
    }

    fn upper_bound(&mut self, condition: Lit, max: usize, lits: &[Lit]) {
        if max >= lits.len() {
            return;
        }
        if is_spelt_out(max, lits.len(), DIRECT_CLAUSES) {
            for too_many in lits.iter().combinations(max + 1) {
                self.add_clause(too_many.into_iter().chain([&condition]).map(|&lit| !lit));
            }
        } else {
            self.totalizer_bound(condition, max, lits);
        }
    }

    fn totalizer_bound(&mut self, condition: Lit, max: usize, lits: &[Lit]) {
        let encoding = totalizer(self.formula.var_count(), max, lits);
        for _ in encoding.vars.clone() {
            self.fresh();
        }
        // Every clause carries the condition, so that retracting it removes them all.
        for clause in encoding.clauses() {
            self.add_clause(clause.chain([!condition]));
        }
        self.encodings.push(Auxiliaries { condition, inputs: lits.into(), vars: encoding.vars });
    }
}

/// The clauses of one bound.
pub(super) struct Bound {
    /// Its auxiliary variables.
    pub vars: Range<usize>,
    cnf: Cnf,
    units: Vec<RustsatLit>,
}

impl Bound {
    pub fn clauses(&self) -> impl Iterator<Item = impl Iterator<Item = Lit>> {
        let clauses = self.cnf.iter().map(|clause| &clause[..]).chain(self.units.chunks(1));
        clauses.map(|clause| clause.iter().map(|lit| Lit::new(lit.vidx(), lit.is_pos())))
    }
}

/// Encodes that at most `max` of `lits` are true, with new variables from number `first` on.
pub(super) fn totalizer(first: usize, max: usize, lits: &[Lit]) -> Bound {
    let mut vars = BasicVarManager::from_next_free(Var::new(first as u32));
    let mut cnf = Cnf::new();
    // The totalizer counts up to its bound, so count whichever side is rarer.
    let units = if 2 * max <= lits.len() {
        let mut totalizer = Totalizer::from_iter(lits.iter().map(|&lit| to_rustsat(lit)));
        totalizer.encode_ub(max..=max, &mut cnf, &mut vars).expect("memory for the clauses");
        totalizer.enforce_ub(max).expect("the bound is encoded")
    } else {
        let min = lits.len() - max;
        let mut totalizer = Totalizer::from_iter(lits.iter().map(|&lit| to_rustsat(!lit)));
        totalizer.encode_lb(min..=min, &mut cnf, &mut vars).expect("memory for the clauses");
        totalizer.enforce_lb(min).expect("the bound is encoded")
    };
    Bound { vars: first..vars.n_used() as usize, cnf, units }
}

/// Whether "at most `max` of `n`" is better written as one clause for each set of `max + 1`: when
/// those are unit clauses, or at most `few`.
pub(super) fn is_spelt_out(max: usize, n: usize, few: usize) -> bool {
    let size = max + 1;
    let mut subsets = 1;
    for chosen in 0..size.min(n - size) {
        subsets = subsets * (n - chosen) / (chosen + 1);
        if subsets > few {
            return max == 0;
        }
    }
    true
}

fn to_rustsat(lit: Lit) -> RustsatLit {
    RustsatLit::new(lit.var() as u32, !lit.is_positive())
}
