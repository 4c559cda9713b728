//! Clauses in groups. A group is one sentence, which a proof takes whole or leaves out.

use smallvec::SmallVec;

use super::{Lit, formula::Formula, theory::MAX_LITERALS};

/// The number of a group. Sentences count from 1.
pub(super) type Group = usize;
/// The group of the clauses that always hold, and that no proof names.
pub(super) const BACKGROUND: Group = 0;

/// The number of a clause.
pub(super) type Clause = u32;

/// No clause holds a variable twice, and only the first holds a constant.
#[derive(Clone, Debug)]
pub(super) struct Groups {
    formula: Formula,
    /// For each clause, its group.
    owners: Vec<u32>,
    /// For each group, its clauses.
    members: Vec<SmallVec<[Clause; 4]>>,
    /// For each literal, the clauses that hold it.
    occurrences: Vec<SmallVec<[Clause; 4]>>,
}

impl Default for Groups {
    fn default() -> Self {
        Self {
            formula: Formula::new(),
            owners: vec![BACKGROUND as u32],
            members: vec![[0].into_iter().collect()],
            occurrences: vec![SmallVec::new(); 2],
        }
    }
}

impl Groups {
    pub fn var_count(&self) -> usize {
        self.formula.var_count()
    }

    pub fn clause_count(&self) -> usize {
        self.formula.clause_count()
    }

    /// All the groups but the background.
    pub fn sentences(&self) -> std::ops::Range<Group> {
        1..self.members.len()
    }

    /// Whether the limit of size is passed. Further clauses are then dropped, and the reader must refuse its input.
    pub fn is_full(&self) -> bool {
        self.formula.lit_count() > MAX_LITERALS
    }

    pub fn fresh(&mut self) -> Lit {
        self.occurrences.extend([SmallVec::new(), SmallVec::new()]);
        self.formula.fresh()
    }

    pub fn new_group(&mut self) -> Group {
        self.members.push(SmallVec::new());
        self.members.len() - 1
    }

    pub fn add(&mut self, group: Group, lits: impl IntoIterator<Item = Lit>) {
        let mut lits: SmallVec<[Lit; 8]> = lits.into_iter().filter(|&lit| lit != Lit::FALSE).collect();
        lits.sort_unstable();
        lits.dedup();
        let is_tautology = lits.first() == Some(&Lit::TRUE) || lits.windows(2).any(|pair| pair[0] == !pair[1]);
        if is_tautology || self.is_full() {
            return;
        }
        let clause = self.formula.clause_count() as Clause;
        self.formula.push(&lits);
        self.owners.push(group as u32);
        self.members[group].push(clause);
        for lit in lits {
            self.occurrences[lit.index()].push(clause);
        }
    }

    pub fn lits(&self, clause: Clause) -> &[Lit] {
        self.formula.clause(clause as usize)
    }

    pub fn owner(&self, clause: Clause) -> Group {
        self.owners[clause as usize] as Group
    }

    pub fn members(&self, group: Group) -> &[Clause] {
        &self.members[group]
    }

    /// The literals of each clause of `group`.
    pub fn clauses(&self, group: Group) -> impl Iterator<Item = &[Lit]> {
        self.members[group].iter().map(|&clause| self.lits(clause))
    }

    /// The variables of some groups, with repeats.
    pub fn vars(&self, groups: &[Group]) -> impl Iterator<Item = usize> {
        groups.iter().flat_map(|&group| self.clauses(group)).flatten().map(|lit| lit.var())
    }

    pub fn containing(&self, lit: Lit) -> &[Clause] {
        &self.occurrences[lit.index()]
    }
}
