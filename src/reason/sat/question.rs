//! Asking a theory: each part of a question in turn, with what is known kept if time runs out.

use std::{
    borrow::Cow,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{
    Answer, Deduction, Error, ExternalSolver, Lit, Step, Theory, Values,
    assignment::Assignment,
    conflict::shrink,
    consequences::find_forced,
    groups::Group,
    language,
    oracle::{Engine, Oracle},
    steps::{Steps, leading_to},
};
use crate::text::InputError;

/// The most truth values in all the worlds that are listed.
const MAX_LISTED_VALUES: usize = 20_000_000;

/// What to ask. Every answer says whether the sentences are consistent, and names a minimal set that
/// clashes if they are not. The default asks for all that they force.
#[derive(Clone, Debug, Default)]
pub struct Question {
    /// A sentence to prove, or to find a counterexample to.
    pub why: Option<String>,
    /// Whether to explain in steps.
    pub steps: bool,
    /// How many worlds to list at most.
    pub models: Option<usize>,
    /// When to stop and answer with what is known.
    pub time_limit: Option<Duration>,
    /// A program to use in place of varisat.
    pub solver: Option<ExternalSolver>,
}

impl Question {
    /// Asks whether `claim` follows, and why.
    pub fn why(claim: impl Into<String>) -> Self {
        Self { why: Some(claim.into()), ..Self::default() }
    }

    /// Asks for the whole solution in steps.
    pub fn steps() -> Self {
        Self { steps: true, ..Self::default() }
    }
}

impl Theory {
    /// Answers a question. Reaching its time limit is no error: see [`Answer::complete`].
    ///
    /// # Errors
    ///
    /// Fails if the claim has a mistake, or if an external solver fails.
    pub fn answer(&self, question: &Question) -> Result<Answer, Error> {
        let deadline = question.time_limit.and_then(|limit| Instant::now().checked_add(limit));
        let mut answer = Answer { claim: question.why.as_ref().map(|text| text.trim().into()), ..Answer::default() };
        let mut theory = Cow::Borrowed(self);
        let mut claim = None;
        if let Some(text) = &question.why {
            let (lit, warnings) = language::define(theory.to_mut(), text)?;
            claim = Some(lit);
            answer.warnings = warnings;
        }

        let engine = Engine { solver: question.solver.clone(), deadline };
        let propositions = theory.names.values().copied().collect_vec();
        let mut inquiry = Inquiry { theory: &theory, engine: &engine, propositions, answer };
        match inquiry.run(question, claim) {
            Ok(()) => Ok(Answer { complete: true, ..inquiry.answer }),
            Err(Error::OutOfTime) => Ok(inquiry.answer),
            Err(error) => Err(error),
        }
    }
}

/// One question being answered. Each method fills in its part of the answer before it passes on a failure.
struct Inquiry<'a> {
    theory: &'a Theory,
    engine: &'a Engine,
    propositions: Vec<Lit>,
    answer: Answer,
}

impl Inquiry<'_> {
    fn run(&mut self, question: &Question, claim: Option<Lit>) -> Result<(), Error> {
        let cnf = &self.theory.cnf;
        let wants_forced = question.steps || (claim.is_none() && question.models.is_none());
        self.answer.forced = wants_forced.then(Values::default);
        let mut oracle = Oracle::new(cnf, self.engine, &[]);
        oracle.state(cnf.sentences());
        let world = oracle.solve(&[], &[])?;
        self.answer.consistent = Some(world.is_some());
        let Some(world) = world else {
            self.answer.models = question.models.map(|_| Vec::new());
            self.answer.all_models = question.models.map(|_| true);
            let (conflict, outcome) = self.minimal(cnf.sentences().collect(), &[]);
            self.answer.conflict = conflict;
            return outcome;
        };

        let mut goal = None;
        if let Some(claim) = claim {
            goal = self.decide(&mut oracle, &world, claim)?.then_some(claim);
            if goal.is_some() && !question.steps {
                self.prove(claim, cnf.sentences().collect())?;
            }
        }
        if wants_forced {
            let forced = self.forced(&mut oracle, &world)?;
            if question.steps && goal == claim {
                self.steps(&world, forced, goal)?;
            }
        }
        question.models.map_or(Ok(()), |most| self.list_models(&mut oracle, world, most))
    }

    /// Returns whether `claim` follows.
    fn decide(&mut self, oracle: &mut Oracle, world: &Assignment, claim: Lit) -> Result<bool, Error> {
        let holds_here = world.holds(claim);
        let counterexample = if holds_here { oracle.solve(&[], &[!claim])? } else { Some(world.clone()) };
        self.answer.follows = Some(counterexample.is_none());
        let Some(counterexample) = counterexample else { return Ok(true) };
        self.answer.counterexample = Some(self.world(&counterexample));
        self.answer.opposite_follows = Some(!holds_here && oracle.solve(&[], &[claim])?.is_none());
        Ok(false)
    }

    /// Finds a minimal proof among `sentences`, which entail `claim`.
    fn prove(&mut self, claim: Lit, sentences: Vec<Group>) -> Result<(), Error> {
        let (premises, outcome) = self.minimal(sentences, &[!claim]);
        self.answer.premises = Some(premises);
        outcome
    }

    fn minimal(&self, mut clashing: Vec<Group>, given: &[Lit]) -> (Vec<String>, Result<(), Error>) {
        let outcome = shrink(&self.theory.cnf, self.engine, given, &mut clashing);
        (self.labels(&clashing), outcome)
    }

    fn forced(&mut self, oracle: &mut Oracle, world: &Assignment) -> Result<Vec<Lit>, Error> {
        let mut forced = Vec::new();
        let outcome = find_forced(&self.theory.cnf, oracle, world, &self.propositions, &mut forced);
        forced.sort();
        self.answer.forced = Some(self.values(&forced));
        outcome.map(|()| forced)
    }

    fn steps(&mut self, world: &Assignment, mut forced: Vec<Lit>, goal: Option<Lit>) -> Result<(), Error> {
        forced.extend(goal.filter(|&goal| goal != Lit::TRUE));
        let mut deductions = Vec::new();
        let outcome = Steps::new(&self.theory.cnf, self.engine, world.clone(), &forced).run(goal, &mut deductions);
        let reached = goal.filter(|_| outcome.is_ok());
        if let Some(goal) = reached {
            deductions = leading_to(goal, deductions);
        }
        self.answer.steps = Some(deductions.iter().map(|deduction| self.step(deduction)).collect());
        if let Some(goal) = reached {
            let used = deductions.iter().flat_map(|deduction| deduction.sentences.iter().copied());
            self.prove(goal, used.sorted().dedup().collect())?;
        }
        outcome
    }

    /// Lists worlds from `first` on. Each is then forbidden, so this is the oracle's last job.
    fn list_models(&mut self, oracle: &mut Oracle, first: Assignment, most: usize) -> Result<(), Error> {
        self.answer.all_models = Some(false);
        self.answer.models = Some(Vec::new());
        let mut next = Some(first);
        for listed in 1..=most {
            let Some(world) = next else { break };
            if listed * self.propositions.len() > MAX_LISTED_VALUES {
                let message =
                    format!("the worlds have more than the limit of {MAX_LISTED_VALUES} values; ask for fewer");
                return Err(InputError::too_large(message).into());
            }
            let values = self.world(&world);
            self.answer.models.get_or_insert_default().push(values);
            oracle.kb.add_clause(self.propositions.iter().map(|&lit| !world.agreeing(lit)));
            next = oracle.solve(&[], &[])?;
        }
        self.answer.all_models = Some(next.is_none());
        Ok(())
    }

    fn step(&self, Deduction { sentences, facts, conclusions }: &Deduction<Group>) -> Step {
        Step { premises: self.labels(sentences), facts: self.values(facts), conclusions: self.values(conclusions) }
    }

    fn labels(&self, groups: &[Group]) -> Vec<String> {
        groups.iter().map(|&group| self.theory.label(group).into()).collect()
    }

    fn world(&self, world: &Assignment) -> Values {
        self.theory.names.iter().map(|(name, &lit)| (name, world.holds(lit))).collect()
    }

    /// The only literal without a name is that of a compound claim, which goes by its text.
    fn values(&self, lits: &[Lit]) -> Values {
        let name = |lit: &Lit| self.theory.name(lit.var()).or(self.answer.claim.as_deref()).unwrap_or_default();
        lits.iter().map(|lit| (name(lit), lit.is_positive())).collect()
    }
}
