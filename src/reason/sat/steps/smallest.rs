//! The smallest deduction of one literal, by implicit hitting sets.
//!
//! Take a world in which the literal is false and the premises chosen so far hold. Any deduction
//! must add a premise that this world violates, so the search branches on those. It runs first over
//! sentences, with all the facts given, and then over facts.

use std::collections::BTreeSet;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::Deduction;
use crate::sat::{
    Lit,
    assignment::Assignment,
    groups::{BACKGROUND, Group, Groups},
    repair::{GaveUp, Repair},
};

/// The most premises of one kind. The search recurses once for each.
const MAX_PREMISES: usize = 1000;

#[derive(Clone, Debug)]
pub struct Finding {
    pub deduction: Deduction<Group>,
    /// If not, the sentences are fewest, and the facts are just all that those mention.
    pub is_minimal: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Sentences,
    Facts,
}

/// One search for sets of premises, which are groups or variables by their kind.
struct Branching {
    kind: Kind,
    claim: Lit,
    most: usize,
    chosen: Vec<usize>,
    /// Premises whose branches have been searched, so that no set is found twice.
    excluded: Vec<usize>,
    found: Vec<Vec<usize>>,
}

pub struct Search<'a> {
    cnf: &'a Groups,
    /// Between searches, every fact is fixed and no sentence is active.
    repair: Repair<'a>,
    is_fact: Vec<bool>,
    /// The variables that were flipped in some world. While none becomes a fact, those worlds stand.
    flipped: FxHashSet<usize>,
}

impl<'a> Search<'a> {
    pub fn new(cnf: &'a Groups, world: Assignment) -> Self {
        let is_fact = vec![false; cnf.var_count()];
        Self { cnf, repair: Repair::new(cnf, world), is_fact, flipped: FxHashSet::default() }
    }

    /// The literal of `var` that holds in the model.
    pub fn literal(&self, var: usize) -> Lit {
        self.repair.world.agreeing(Lit::new(var, true))
    }

    pub fn learn(&mut self, fact: Lit) {
        self.is_fact[fact.var()] = true;
        self.repair.fixed[fact.var()] = true;
    }

    pub fn take_flipped(&mut self) -> FxHashSet<usize> {
        std::mem::take(&mut self.flipped)
    }

    /// Of the deductions of `var` from so many sentences, one with the fewest facts. There is none from fewer.
    pub fn deduce(&mut self, var: usize, sentences: usize, budget: usize) -> Result<Option<Finding>, GaveUp> {
        let claim = self.literal(var);
        self.repair.budget = budget;
        let (sets, outcome) = self.premise_sets(Kind::Sentences, claim, sentences);
        let mut best: Option<Finding> = None;
        self.repair.budget = budget;
        for sentences in sets {
            let most = match &best {
                Some(best) if best.deduction.facts.is_empty() => break,
                Some(best) => best.deduction.facts.len() - 1,
                None => MAX_PREMISES,
            };
            let mentioned = self.facts_near(&sentences);
            let (mut fact_sets, outcome) =
                self.with_only(&sentences, &mentioned, |search| search.premise_sets(Kind::Facts, claim, most));
            let is_minimal = outcome.is_ok() && !fact_sets.is_empty();
            if let Some(vars) = fact_sets.pop().or(best.is_none().then_some(mentioned)) {
                let facts = vars.into_iter().map(|var| self.literal(var)).collect();
                best =
                    Some(Finding { deduction: Deduction { sentences, facts, conclusions: vec![claim] }, is_minimal });
            }
        }
        if best.is_some() { Ok(best) } else { outcome.map(|()| None) }
    }

    /// Adds the other `open` literals of its sentences that follow from the same premises.
    pub fn widen(&mut self, deduction: &mut Deduction<Group>, open: &BTreeSet<usize>, budget: usize) {
        let mut unused = self.facts_near(&deduction.sentences);
        unused.retain(|&var| !deduction.facts.contains(&self.literal(var)));
        let first = deduction.conclusions[0].var();
        let vars = self.cnf.vars(&deduction.sentences).filter(|var| open.contains(var));
        let candidates = vars.chain([first]).sorted().dedup().map(|var| self.literal(var)).collect_vec();
        deduction.conclusions = self.with_only(&deduction.sentences, &unused, |search| {
            let follows = |&lit: &Lit| {
                search.repair.budget = budget;
                lit.var() == first || matches!(search.repair.falsify(lit, |_| ()), Ok(None))
            };
            candidates.into_iter().filter(follows).collect()
        });
    }

    /// The facts that can bear on `sentences`: their own, and any at all if the background links variables.
    fn facts_near(&self, sentences: &[Group]) -> Vec<usize> {
        let groups = [&[BACKGROUND], sentences].concat();
        self.cnf.vars(&groups).filter(|&var| self.is_fact[var]).sorted().dedup().collect()
    }

    /// Runs `search` with `sentences` active, and with the facts about the variables `forgotten` set aside.
    fn with_only<T>(&mut self, sentences: &[Group], forgotten: &[usize], search: impl FnOnce(&mut Self) -> T) -> T {
        self.switch_all(Kind::Sentences, sentences, true);
        self.switch_all(Kind::Facts, forgotten, false);
        let result = search(self);
        self.switch_all(Kind::Sentences, sentences, false);
        self.switch_all(Kind::Facts, forgotten, true);
        result
    }

    fn switch_all(&mut self, kind: Kind, premises: &[usize], is_on: bool) {
        let switches = if kind == Kind::Sentences { &mut self.repair.active } else { &mut self.repair.fixed };
        for &premise in premises {
            switches[premise] = is_on;
        }
    }

    /// Sets of at `most` premises that entail `claim`: all such sets of sentences, or ever smaller sets of facts.
    fn premise_sets(&mut self, kind: Kind, claim: Lit, most: usize) -> (Vec<Vec<usize>>, Result<(), GaveUp>) {
        let mut branching =
            Branching { kind, claim, most, chosen: Vec::new(), excluded: Vec::new(), found: Vec::new() };
        let outcome = if most > MAX_PREMISES { Err(GaveUp) } else { self.branch(&mut branching) };
        (branching.found, outcome)
    }

    fn branch(&mut self, branching: &mut Branching) -> Result<(), GaveUp> {
        let Some(violated) = self.counterexample(branching)? else {
            branching.found.push(branching.chosen.iter().copied().sorted().collect());
            if branching.kind == Kind::Facts {
                branching.most = branching.chosen.len().saturating_sub(1);
            }
            return Ok(());
        };
        let excluded = branching.excluded.len();
        for premise in violated {
            if branching.chosen.len() >= branching.most {
                break;
            }
            branching.chosen.push(premise);
            self.switch_all(branching.kind, &[premise], true);
            let outcome = self.branch(branching);
            self.switch_all(branching.kind, &[premise], false);
            branching.chosen.pop();
            branching.excluded.push(premise);
            outcome?;
        }
        branching.excluded.truncate(excluded);
        Ok(())
    }

    /// The premises to branch on for a world in which the claim fails, or `None` if there is no such world.
    fn counterexample(&mut self, branching: &Branching) -> Result<Option<Vec<usize>>, GaveUp> {
        let Self { repair, is_fact, flipped, .. } = self;
        repair.falsify(branching.claim, |repair| {
            let vars = repair.flips().iter().map(|lit| lit.var());
            flipped.extend(vars.clone());
            let mut violated = match branching.kind {
                _ if branching.chosen.len() >= branching.most => Vec::new(),
                Kind::Sentences => repair.false_groups().collect(),
                Kind::Facts => vars.filter(|&var| is_fact[var]).collect(),
            };
            violated.sort_unstable();
            violated.dedup();
            violated.retain(|premise| !branching.excluded.contains(premise));
            violated
        })
    }
}
