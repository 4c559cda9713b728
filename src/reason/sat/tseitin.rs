//! Sentences as clauses, by Tseitin's transformation.
//!
//! A part gets an auxiliary variable only where writing it out would multiply clauses, and that
//! variable implies the part without the converse unless both are needed (Plaisted and Greenbaum,
//! 1986). So `B <=> (P | Q)` gives the textbook's three clauses.

use itertools::Itertools;

use super::{
    Lit,
    cardinality::{is_spelt_out, totalizer},
    groups::{Group, Groups},
    sentence::Sentence,
};

/// A count that takes this few clauses is spelt out. That covers "at most one" of 25.
const DIRECT_CLAUSES: usize = 300;
/// More literals than this are not copied into each clause of a conjunction.
const MAX_COPIED: usize = 8;

/// Adds clauses to one group. Its auxiliary variables are that group's alone.
pub(super) struct Tseitin<'a> {
    cnf: &'a mut Groups,
    group: Group,
}

impl<'a> Tseitin<'a> {
    pub fn new(cnf: &'a mut Groups, group: Group) -> Self {
        Self { cnf, group }
    }

    pub fn state(&mut self, sentence: Sentence) {
        self.state_unless(&[], sentence);
    }

    /// A literal that holds just where `sentence` does.
    pub fn literal(&mut self, sentence: Sentence) -> Lit {
        if let Sentence::Lit(lit) = sentence {
            return lit;
        }
        let lit = self.implying(sentence.clone());
        self.state_unless(&[lit], !sentence);
        lit
    }

    /// Each side occurs twice in the result, so one that is nested is replaced by a literal.
    pub fn equivalence(&mut self, left: Sentence, right: Sentence) -> Sentence {
        let [left, right] =
            [left, right].map(|side| if side.is_flat() { side } else { Sentence::Lit(self.literal(side)) });
        Sentence::all(vec![Sentence::any(vec![!left.clone(), right.clone()]), Sentence::any(vec![left, !right])])
    }

    /// A new literal that holds only where `sentence` does.
    fn implying(&mut self, sentence: Sentence) -> Lit {
        let lit = self.cnf.fresh();
        self.state_unless(&[!lit], sentence);
        lit
    }

    /// States that `sentence` holds, or else one of `exceptions`.
    fn state_unless(&mut self, exceptions: &[Lit], sentence: Sentence) {
        match sentence {
            Sentence::Lit(lit) => self.add(exceptions, [lit]),
            Sentence::Or(parts) => self.state_disjunction(exceptions.to_vec(), parts),
            _ if exceptions.len() > MAX_COPIED => {
                let lit = self.implying(sentence);
                self.add(exceptions, [lit]);
            }
            Sentence::And(parts) => {
                for part in parts {
                    self.state_unless(exceptions, part);
                }
            }
            Sentence::AtMost(most, lits) => self.state_at_most(exceptions, most, &lits),
        }
    }

    /// The disjunction is distributed over one of its compound parts.
    fn state_disjunction(&mut self, mut clause: Vec<Lit>, parts: Vec<Sentence>) {
        let mut compound = None;
        for part in parts {
            match part {
                Sentence::Lit(lit) => clause.push(lit),
                _ if compound.is_none() => compound = Some(part),
                _ => clause.push(self.implying(part)),
            }
        }
        self.state_unless(&clause, compound.unwrap_or(Sentence::truth(false)));
    }

    fn state_at_most(&mut self, exceptions: &[Lit], most: usize, lits: &[Lit]) {
        if is_spelt_out(most, lits.len(), DIRECT_CLAUSES) {
            for too_many in lits.iter().combinations(most + 1) {
                self.add(exceptions, too_many.into_iter().map(|&lit| !lit));
            }
        } else if !self.cnf.is_full() {
            let encoding = totalizer(self.cnf.var_count(), most, lits);
            for _ in encoding.vars.clone() {
                self.cnf.fresh();
            }
            for clause in encoding.clauses() {
                self.add(exceptions, clause);
            }
        }
    }

    fn add(&mut self, exceptions: &[Lit], lits: impl IntoIterator<Item = Lit>) {
        self.cnf.add(self.group, exceptions.iter().copied().chain(lits));
    }
}
