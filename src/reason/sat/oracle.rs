//! A SAT solver over groups of clauses, in which a selector literal switches each group on or off.

use std::time::Instant;

use rustc_hash::FxHashMap;

use super::{
    Error, ExternalSolver, KnowledgeBase, Lit,
    assignment::Assignment,
    groups::{BACKGROUND, Group, Groups},
    knowledge_base::Backend,
};

/// Which solver answers one question, and until when.
#[derive(Clone, Debug, Default)]
pub(super) struct Engine {
    pub solver: Option<ExternalSolver>,
    pub deadline: Option<Instant>,
}

pub(super) struct Oracle<'a> {
    cnf: &'a Groups,
    /// Its first variables are those of `cnf`, and the selectors follow.
    pub kb: KnowledgeBase,
    selectors: FxHashMap<Group, Lit>,
}

impl<'a> Oracle<'a> {
    /// Knows the background, and that the `given` literals hold.
    pub fn new(cnf: &'a Groups, engine: &Engine, given: &[Lit]) -> Self {
        let mut kb = engine.solver.clone().map_or_else(KnowledgeBase::new, KnowledgeBase::with_solver);
        if let Some(deadline) = engine.deadline {
            kb.set_deadline(deadline);
        }
        if let Backend::Embedded(solver) = &mut kb.backend {
            solver.reduce_often();
        }
        for _ in 1..cnf.var_count() {
            kb.fresh();
        }
        for &lit in given {
            kb.add_clause([lit]);
        }
        let mut oracle = Self { cnf, kb, selectors: FxHashMap::default() };
        oracle.state([BACKGROUND]);
        oracle
    }

    /// Adds groups for good.
    pub fn state(&mut self, groups: impl IntoIterator<Item = Group>) {
        for clause in groups.into_iter().flat_map(|group| self.cnf.clauses(group)) {
            self.kb.add_clause(clause.iter().copied());
        }
    }

    /// The literal under which `group` holds. Its clauses are added on first use.
    pub fn selector(&mut self, group: Group) -> Lit {
        *self.selectors.entry(group).or_insert_with(|| {
            let selector = self.kb.fresh();
            for clause in self.cnf.clauses(group) {
                self.kb.add_clause(clause.iter().copied().chain([!selector]));
            }
            selector
        })
    }

    /// Switches `group` on or off for good, so that its selector leaves the learnt clauses.
    pub fn settle(&mut self, group: Group, is_on: bool) {
        match self.selectors.get(&group) {
            Some(selector) => self.kb.add_clause([selector.with_value(is_on)]),
            None if is_on => self.state([group]),
            None => {}
        }
    }

    /// A world in which `groups` and `assumptions` hold.
    pub fn solve(&mut self, groups: &[Group], assumptions: &[Lit]) -> Result<Option<Assignment>, Error> {
        let mut all: Vec<Lit> = groups.iter().map(|&group| self.selector(group)).collect();
        all.extend(assumptions);
        let vars = 0..self.cnf.var_count();
        Ok(self.kb.solve(&all)?.map(|model| vars.map(|var| model.holds(Lit::new(var, true))).collect()))
    }

    /// Those of `groups` that the solver blames for its last refutation. They may be too few: see
    /// [`KnowledgeBase::blamed`].
    pub fn blamed(&self, groups: &[Group]) -> Vec<Group> {
        let selectors: Vec<Lit> = groups.iter().map(|group| self.selectors[group]).collect();
        let mut blamed = self.kb.blamed(&selectors).into_iter().peekable();
        groups.iter().copied().filter(|group| blamed.next_if_eq(&self.selectors[group]).is_some()).collect()
    }
}
