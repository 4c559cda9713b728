//! One decision by clingo: ground the rules with the facts, and find the optimal answers.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::ControlFlow,
    time::{Duration, Instant},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Candidate, Choice, Detail, Diagnostic, Error, Payment, Survey, Term,
    clingo::{self, Control, Ending, Limit, Literal, Symbols},
    costs::payments,
    errata,
    explain::Relaxed,
    prepared::Prepared,
    program::NO_UNDEFINED_ATOMS,
};
use crate::search::Budget;

/// Past this many optimal answers with different outputs, the rest are not considered.
const MAX_TIES: usize = 1000;
/// A search may have so many conflicts whatever its budget, so that a busy machine does not spoil an easy choice.
const FREE_CONFLICTS: u64 = 300;
/// How long it may take to find out why there is no answer, within the sandbox's own limit.
const TIME_TO_EXPLAIN: Duration = Duration::from_secs(1);

/// What one answer holds beside its output.
#[derive(Clone)]
struct Witness {
    payments: Vec<Payment>,
    shown: Vec<Term>,
}

/// The best answers that were found, by their output atoms.
struct Optima {
    answers: BTreeMap<Vec<Term>, Witness>,
    /// Whether no answer is better.
    is_proven: bool,
    /// Whether that was settled within [`FREE_CONFLICTS`].
    was_easy: bool,
}

/// What an answer must hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Shape {
    /// One output atom.
    One,
    /// Output atoms that all differ in their first arguments.
    OneEach,
}

impl Shape {
    /// Whether an answer must choose between the two atoms.
    fn are_rivals(self, one: &Term, other: &Term) -> bool {
        self == Self::One || one.arguments().first() == other.arguments().first()
    }

    fn fits(self, atoms: &[Term]) -> bool {
        (self == Self::OneEach || !atoms.is_empty())
            && !atoms.iter().array_combinations().any(|[one, other]| self.are_rivals(one, other))
    }
}

/// One question to a program.
#[derive(Debug, Serialize, Deserialize)]
pub struct Question<'a> {
    pub facts: Cow<'a, [Term]>,
    pub seed: u64,
    pub detail: Detail,
    pub shape: Shape,
    pub budget: Budget,
}

impl Prepared {
    /// One choice for each output atom of the best answer. `grounded` is called before the search.
    pub fn choose(
        &self,
        question: &Question,
        warnings: &mut Vec<Diagnostic>,
        grounded: impl FnOnce(),
    ) -> Result<Vec<Choice>, Error> {
        let &Question { ref facts, seed, detail, shape, budget } = question;
        let _clingo = clingo::lock();
        let started = Instant::now();
        let mut control = self.ground(facts, detail)?;
        warnings.extend(self.program.warnings_of(&mut control));
        grounded();

        let mut optima = self.optimise(&mut control, &[], limit(budget, started))?;
        if detail > Detail::Choice && !optima.was_easy && budget != Budget::UNLIMITED {
            // What explains also steers the search, and must not change where a budget cuts it off.
            let limit = limit(budget, Instant::now());
            let mut plain = self.optimise(&mut self.ground(facts, Detail::Choice)?, &[], limit)?;
            for (atoms, witness) in &mut plain.answers {
                let found = optima.answers.get(atoms).cloned();
                *witness = found.map_or_else(|| self.witness_of(&mut control, atoms, budget), Ok)?;
            }
            optima = plain;
        }
        // Any misfit is an error, or the seed would decide whether the mistake shows.
        if let Some(atoms) = optima.answers.keys().find(|atoms| !shape.fits(atoms)) {
            return Err(self.misfit(atoms, shape));
        }
        let Some((answer, witness)) = fastrand::Rng::with_seed(seed).choice(&optima.answers) else {
            let conflict = self.relax(facts, "")?.conflict_with_instances(None)?;
            return Err(Error::NoAnswer { file: self.program.sources.name.clone(), conflict });
        };

        let costed = |atom: &Term| Candidate::new(atom.clone(), Some(witness.payments.clone()));
        let options = match detail {
            Detail::Choice => Vec::new(),
            Detail::Costs => answer.iter().map(costed).collect(),
            Detail::Options => self.options(&mut control, question)?,
        };
        let mut shown = witness.shown.clone();
        let choice = |chosen: &Term| {
            let ties = optima.answers.keys().flatten().filter(|atom| shape.are_rivals(atom, chosen));
            let options = options.iter().filter(|option| shape.are_rivals(&option.atom, chosen));
            let choice = Choice::new(
                chosen.clone(),
                ties.sorted().dedup().cloned().collect(),
                options.cloned().collect(),
                detail,
            );
            Choice { proven: optima.is_proven, shown: std::mem::take(&mut shown), ..choice }
        };
        Ok(answer.iter().map(choice).collect())
    }

    pub fn survey(&self, facts: &[Term]) -> Result<Survey, Error> {
        let _clingo = clingo::lock();
        self.relax(facts, &self.program.weak_instances())?.survey()
    }

    fn ground(&self, facts: &[Term], detail: Detail) -> Result<Control, Error> {
        let searching = [c"--opt-mode=optN", c"--models=0", c"--project", NO_UNDEFINED_ATOMS];
        let options = [&searching[..], &[errata::NO_GAMMA_RULES, errata::NO_EQUIVALENCES]].concat();
        let explaining = self.explaining.iter().filter(|_| detail > Detail::Choice);
        self.program.ground(&options, facts, self.rules.iter().chain(&self.carrying).chain(explaining))
    }

    fn relax(&self, facts: &[Term], added: &str) -> Result<Relaxed<'_>, Error> {
        let added = [self.carrying.clone(), self.program.parse_ours(added)?].concat();
        self.program.relax(facts, &added, Instant::now().checked_add(TIME_TO_EXPLAIN))
    }

    /// Searches until the optimal answers are known or, once there is any answer, until `limit`.
    fn optimise(&self, control: &mut Control, assumptions: &[Literal], limit: Limit) -> Result<Optima, Error> {
        let mut optimal = Vec::new();
        let mut best: Option<(Vec<i64>, Symbols)> = None;
        let mut search = |limit: Limit, takes_first: bool| {
            let ending = control.solve(assumptions, limit, |model| {
                if model.is_optimal() {
                    optimal.push(model.shown());
                } else if best.as_ref().is_none_or(|(least, _)| model.costs() < *least) {
                    best = Some((model.costs(), model.shown()));
                }
                if takes_first || optimal.len() >= MAX_TIES {
                    ControlFlow::Break(())
                } else {
                    ControlFlow::Continue(())
                }
            });
            let has_answer = best.is_some() || !optimal.is_empty();
            ending.map(|ending| (ending != Ending::Cut, has_answer)).map_err(self.program.solver_failure())
        };
        let (was_easy, _) = search(Limit { conflicts: Some(FREE_CONFLICTS), deadline: None }, false)?;
        if !was_easy && search(limit, false)? == (false, false) {
            search(Limit::default(), true)?;
        }

        let is_proven = !optimal.is_empty();
        optimal.extend(best.filter(|_| !is_proven).map(|(_, shown)| shown));
        Ok(Optima { answers: optimal.iter().map(|shown| self.read(shown)).collect(), is_proven, was_easy })
    }

    /// Splits what a model shows into its output and the rest.
    fn read(&self, shown: &Symbols) -> (Vec<Term>, Witness) {
        let output = &self.summary.output;
        let (carried, mut rest): (Vec<Term>, Vec<Term>) =
            shown.terms().into_iter().sorted().dedup().partition(|term| output.carries(term));
        let payments = payments(&rest);
        rest.retain(|term| !term.is_ours() && !term.is_of(&output.predicate));
        (carried.into_iter().map(|atom| output.atom(atom)).collect(), Witness { payments, shown: rest })
    }

    /// The output atoms that some answer might hold.
    fn outputs(&self, control: &mut Control) -> Result<Vec<(Term, Literal)>, Error> {
        let output = &self.summary.output;
        let carried = control.atoms(&output.carrier()).map_err(self.program.solver_failure())?;
        Ok(carried.into_iter().map(|(atom, literal)| (output.atom(atom), literal)).collect())
    }

    /// The best answer with just these output `atoms`, of which there is one.
    fn witness_of(&self, control: &mut Control, atoms: &[Term], budget: Budget) -> Result<Witness, Error> {
        let assumed = |(atom, literal): (Term, Literal)| if atoms.contains(&atom) { literal } else { -literal };
        let assumptions = self.outputs(control)?.into_iter().map(assumed).collect_vec();
        let found = self.optimise(control, &assumptions, limit(budget, Instant::now()))?.answers.into_values().next();
        Ok(found.unwrap_or(Witness { payments: Vec::new(), shown: Vec::new() }))
    }

    /// Solves once more for each atom of the output, assuming it and none of its rivals. They share one budget.
    fn options(&self, control: &mut Control, question: &Question) -> Result<Vec<Candidate>, Error> {
        let alone = |atoms: &[(Term, Literal)], atom: &Term| {
            let rivals = atoms.iter().filter(|(other, _)| question.shape.are_rivals(other, atom));
            rivals.map(|(other, literal)| if other == atom { *literal } else { -literal }).collect_vec()
        };
        let atoms = self.outputs(control)?;
        let share = question.budget.times(1.0 / atoms.len().max(1) as f64);
        let mut options = Vec::new();
        for (atom, _) in &atoms {
            let optima = self.optimise(control, &alone(&atoms, atom), limit(share, Instant::now()))?;
            options.push(Candidate::new(atom.clone(), optima.answers.into_values().next().map(|best| best.payments)));
        }

        if options.iter().any(|option| option.payments.is_none()) {
            let mut relaxed = self.relax(&question.facts, "")?;
            let atoms = self.outputs(&mut relaxed.control)?;
            for option in options.iter_mut().filter(|option| option.payments.is_none()) {
                let conflict = relaxed.conflict(&alone(&atoms, &option.atom))?;
                option.ruled_out_by = conflict.clashes.into_iter().map(|clash| clash.rule).collect();
            }
        }
        Ok(options)
    }

    fn misfit(&self, atoms: &[Term], shape: Shape) -> Error {
        let (file, output) = (self.program.sources.name.clone(), self.summary.output.predicate.clone());
        let found = if atoms.is_empty() { "none".into() } else { atoms.iter().take(8).join(" and ") };
        match shape {
            Shape::One => Error::NotOneOutput { file, output, found },
            Shape::OneEach => Error::Ambiguous { file, output, found },
        }
    }
}

/// A node of the budget is a conflict of the solver.
fn limit(budget: Budget, started: Instant) -> Limit {
    match budget {
        Budget::Nodes(nodes) => Limit { conflicts: Some(nodes.max(1)), deadline: None },
        Budget::Time(time) => Limit { conflicts: None, deadline: started.checked_add(time) },
    }
}
