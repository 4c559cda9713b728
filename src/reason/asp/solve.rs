//! One decision by clingo: ground the rules with the facts, and find the optimal answers.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    ops::ControlFlow,
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Candidate, Choice, Detail, Diagnostic, Error, Failure, Payment, Stage, Term,
    clingo::{self, Control, Literal, Report},
    diagnose, errata,
    program::{NO_UNDEFINED_ATOMS, PAID, Program},
};

/// Past this many optimal answers with different outputs, the rest are not considered.
const MAX_TIES: usize = 1000;

/// The optimal answers by their output atoms, each with what it pays.
type Optima = BTreeMap<Vec<Term>, Vec<Payment>>;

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
}

impl Program {
    /// One choice for each output atom of an optimal answer. `grounded` is called before the search.
    pub fn choose(
        &self,
        question: &Question,
        warnings: &mut Vec<Diagnostic>,
        grounded: impl FnOnce(),
    ) -> Result<Vec<Choice>, Error> {
        let &Question { seed, detail, shape, .. } = question;
        let _clingo = clingo::lock();
        let mut control = self.ground(question).map_err(|report| self.failure(&report, Stage::Grounding))?;
        warnings.extend(control.take_warnings().iter().filter_map(|report| diagnose::warning(&self.source, report)));
        grounded();

        let failed = |report| self.failure(&report, Stage::Solving);
        let optima = self.optimise(&mut control, &[]).map_err(failed)?;
        // Any misfit is an error, or the seed would decide whether the mistake shows.
        if let Some(atoms) = optima.keys().find(|atoms| !shape.fits(atoms)) {
            return Err(self.misfit(atoms, shape));
        }
        let no_answer = || Error::NoAnswer { file: self.source.name.clone() };
        let (answer, payments) = fastrand::Rng::with_seed(seed).choice(&optima).ok_or_else(no_answer)?;

        let costed = |atom: &Term| Candidate { atom: atom.clone(), payments: Some(payments.clone()) };
        let options = match detail {
            Detail::Choice => Vec::new(),
            Detail::Costs => answer.iter().map(costed).collect(),
            Detail::Options => self.options(&mut control, shape).map_err(failed)?,
        };
        let choice = |chosen: &Term| {
            let ties = optima.keys().flatten().filter(|atom| shape.are_rivals(atom, chosen));
            let options = options.iter().filter(|option| shape.are_rivals(&option.atom, chosen));
            Choice::new(chosen.clone(), ties.sorted().dedup().cloned().collect(), options.cloned().collect(), detail)
        };
        Ok(answer.iter().map(choice).collect())
    }

    fn ground(&self, question: &Question) -> Result<Control, Report> {
        let options = [
            c"--opt-mode=optN",
            c"--models=0",
            c"--project",
            NO_UNDEFINED_ATOMS,
            errata::NO_GAMMA_RULES,
            errata::NO_EQUIVALENCES,
        ];
        let mut control = Control::new(&options)?;
        let accounting = self.accounting.iter().filter(|_| question.detail > Detail::Choice);
        control.add_facts(&question.facts)?;
        control.add(self.rules.iter().chain(accounting))?;
        control.ground()?;
        Ok(control)
    }

    fn optimise(&self, control: &mut Control, assumptions: &[Literal]) -> Result<Optima, Report> {
        let is_payment = |term: &Term| matches!(term, Term::Function(name, _) if name.as_bytes() == PAID.to_bytes());
        let mut optima = Optima::new();
        control.solve(assumptions, |model| {
            if model.is_optimal() {
                let (paid, carried): (Vec<Term>, Vec<Term>) = model.shown().into_iter().sorted().partition(is_payment);
                let atoms = carried.into_iter().map(|atom| self.summary.output.atom(atom));
                optima.insert(atoms.collect(), payments(&paid));
            }
            if optima.len() < MAX_TIES { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(optima)
    }

    /// Solves once more for each atom of the output, assuming it and none of its rivals.
    fn options(&self, control: &mut Control, shape: Shape) -> Result<Vec<Candidate>, Report> {
        let output = &self.summary.output;
        let carried = control.atoms(&output.carrier())?;
        let atoms = carried.into_iter().map(|(atom, literal)| (output.atom(atom), literal)).collect_vec();
        let mut options = Vec::new();
        for (atom, _) in &atoms {
            let rivals = atoms.iter().filter(|(other, _)| shape.are_rivals(other, atom));
            let alone = rivals.map(|(other, literal)| if other == atom { *literal } else { -literal }).collect_vec();
            let optima = self.optimise(control, &alone)?;
            options.push(Candidate { atom: atom.clone(), payments: optima.into_values().next() });
        }
        Ok(options)
    }

    fn misfit(&self, atoms: &[Term], shape: Shape) -> Error {
        let (file, output) = (self.source.name.clone(), self.summary.output.predicate.clone());
        let found = if atoms.is_empty() { "none".into() } else { atoms.iter().take(8).join(" and ") };
        match shape {
            Shape::One => Error::NotOneOutput { file, output, found },
            Shape::OneEach => Error::Ambiguous { file, output, found },
        }
    }

    fn failure(&self, report: &Report, stage: Stage) -> Error {
        let says = |words: &str| report.text.to_lowercase().contains(words);
        let (kind, fault) = if says("bad_alloc") {
            (Failure::OutOfMemory(stage), "clingo ran out of memory".into())
        } else if says("too large") || says("overflow") || says("out of range") {
            let limit = i32::MAX;
            let fault = format!("the weights of a level or of a #sum add up to more than {limit}; make them smaller");
            (Failure::Overflow, fault)
        } else {
            (Failure::Other, format!("clingo failed: {}", diagnose::error(&self.source, report).message))
        };
        Error::Failed { file: self.source.name.clone(), kind, fault }
    }
}

/// Sums by constraint and level. As in clingo, equal tuples count once, and odd weights not at all.
fn payments(paid: &[Term]) -> Vec<Payment> {
    let mut tuples = BTreeSet::new();
    let mut payments = BTreeMap::new();
    for arguments in paid.iter().map(Term::arguments) {
        let &[Term::Number(constraint), Term::Number(weight), Term::Number(level), _] = arguments else { continue };
        let unpaid = Payment { constraint: constraint as usize, level, cost: 0, shared: 0 };
        let payment = payments.entry((constraint, level)).or_insert(unpaid);
        if tuples.insert(&arguments[1..]) {
            payment.cost += i64::from(weight);
        } else {
            payment.shared += i64::from(weight);
        }
    }
    payments.into_values().collect()
}
