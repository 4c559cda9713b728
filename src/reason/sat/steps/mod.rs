//! A solution as a chain of small deductions, the easiest first.
//!
//! This is the greedy explanation sequence of Bogaerts, Gamba and Guns, "A framework for step-wise
//! explaining how to solve constraint satisfaction problems" (2021). A deduction is easier if it
//! takes fewer sentences, and then if it takes fewer earlier conclusions, which are called facts.
//!
//! Each literal that is still to be concluded waits on an agenda, under what its deduction is known
//! to cost at least. Only the first is looked into, one size at a time, and what was found about the
//! others stays until a new fact bears on it.

mod chain;
mod cores;
mod smallest;

use std::collections::BTreeSet;

pub(super) use self::chain::leading_to;
use self::smallest::{Finding, Search};
use super::{
    Error, Lit,
    assignment::Assignment,
    check_time,
    groups::{Group, Groups},
    oracle::Engine,
};

/// The clauses that the exact search may look at for one size, shared among the open literals.
const SHARED_BUDGET: usize = 5_000_000;
/// Each literal gets at least this many.
const LEAST_BUDGET: usize = 20_000;

/// Premises and facts that entail the conclusions, and of which none can be dropped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Deduction<Premise> {
    /// The sentences that it uses.
    pub sentences: Vec<Premise>,
    /// The earlier conclusions that it uses.
    pub facts: Vec<Lit>,
    /// What follows from those, and was not known.
    pub conclusions: Vec<Lit>,
}

/// A literal's place on the agenda. The fields are in the order of their weight.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    sentences: usize,
    facts: usize,
    /// One that is still to be looked into may turn out easier, so it goes first.
    is_found: bool,
    first_sentence: Group,
    var: usize,
}

enum Progress {
    /// It is no literal to conclude, or has been concluded.
    Idle,
    /// No deduction has fewer sentences than its priority says.
    Open(Priority),
    Found(Priority, Finding),
    /// The exact search gave up on it.
    Hard,
}

pub(super) struct Steps<'a> {
    cnf: &'a Groups,
    engine: &'a Engine,
    search: Search<'a>,
    /// For each variable, how far its literal has been looked into.
    progress: Vec<Progress>,
    agenda: BTreeSet<Priority>,
    /// For each variable, those whose deductions may get easier once it is a fact.
    watchers: Vec<Vec<u32>>,
    /// The variables that are still to be concluded.
    open: BTreeSet<usize>,
    facts: Vec<Lit>,
}

impl<'a> Steps<'a> {
    /// `world` is a model of all the sentences, and the `forced` literals hold in every one.
    pub fn new(cnf: &'a Groups, engine: &'a Engine, world: Assignment, forced: &[Lit]) -> Self {
        let mut steps = Self {
            cnf,
            engine,
            search: Search::new(cnf, world),
            progress: (0..cnf.var_count()).map(|_| Progress::Idle).collect(),
            agenda: BTreeSet::new(),
            watchers: vec![Vec::new(); cnf.var_count()],
            open: forced.iter().map(|lit| lit.var()).collect(),
            facts: Vec::new(),
        };
        for lit in forced {
            steps.reopen(lit.var());
        }
        steps
    }

    /// Adds the steps to `deductions` until `goal` is concluded or, without one, every forced literal.
    pub fn run(mut self, goal: Option<Lit>, deductions: &mut Vec<Deduction<Group>>) -> Result<(), Error> {
        while goal.map_or(!self.open.is_empty(), |goal| self.open.contains(&goal.var())) {
            deductions.push(self.next()?);
        }
        Ok(())
    }

    /// The easiest deduction of something new.
    fn next(&mut self) -> Result<Deduction<Group>, Error> {
        let deduction = match self.easiest()? {
            Some(Finding { mut deduction, is_minimal: true }) => {
                self.search.widen(&mut deduction, &self.open, LEAST_BUDGET);
                deduction
            }
            Some(Finding { deduction, .. }) => self.complete(deduction.sentences, deduction.conclusions[0])?,
            None => self.by_cores()?,
        };
        for &lit in &deduction.conclusions {
            self.conclude(lit);
        }
        Ok(deduction)
    }

    fn easiest(&mut self) -> Result<Option<Finding>, Error> {
        while let Some(&Priority { sentences, var, .. }) = self.agenda.first() {
            check_time(self.engine.deadline)?;
            if let Progress::Found(_, finding) = &self.progress[var] {
                return Ok(Some(finding.clone()));
            }
            let budget = LEAST_BUDGET.max(SHARED_BUDGET / self.open.len());
            let progress = match self.search.deduce(var, sentences, budget) {
                Ok(Some(finding)) => {
                    let Deduction { sentences: groups, facts, .. } = &finding.deduction;
                    let first_sentence = groups.first().copied().unwrap_or_default();
                    let priority = Priority { sentences, facts: facts.len(), is_found: true, first_sentence, var };
                    Progress::Found(priority, finding)
                }
                Ok(None) => Progress::Open(Priority { sentences: sentences + 1, var, ..Priority::default() }),
                Err(_) => Progress::Hard,
            };
            self.set_progress(var, progress);
            for flipped in self.search.take_flipped() {
                if !matches!(self.progress[flipped], Progress::Idle) {
                    self.watchers[flipped].push(var as u32);
                }
            }
        }
        Ok(None)
    }

    fn conclude(&mut self, lit: Lit) {
        self.open.remove(&lit.var());
        self.set_progress(lit.var(), Progress::Idle);
        self.facts.push(lit);
        self.search.learn(lit);
        for watcher in std::mem::take(&mut self.watchers[lit.var()]) {
            if !matches!(self.progress[watcher as usize], Progress::Idle) {
                self.reopen(watcher as usize);
            }
        }
    }

    fn reopen(&mut self, var: usize) {
        self.set_progress(var, Progress::Open(Priority { var, ..Priority::default() }));
    }

    fn set_progress(&mut self, var: usize, progress: Progress) {
        if let Progress::Open(priority) | Progress::Found(priority, _) = &self.progress[var] {
            self.agenda.remove(priority);
        }
        if let Progress::Open(priority) | Progress::Found(priority, _) = &progress {
            self.agenda.insert(*priority);
        }
        self.progress[var] = progress;
    }
}
