//! One decision by clingo: ground the rules with the facts, and find the optimal answers.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use clingo::{ClingoError, Control, Part, ShowType, SolveMode, SolverLiteral, Symbol, SymbolType};
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Candidate, Choice, Detail, Error, Payment, Term,
    program::{PAID, Program},
};

/// clingo has been reported to crash when several threads make symbols at once.
pub fn lock_clingo() -> MutexGuard<'static, ()> {
    static CLINGO: Mutex<()> = Mutex::new(());
    CLINGO.lock().unwrap_or_else(PoisonError::into_inner)
}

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

impl Program {
    /// One choice for each output atom of an optimal answer.
    pub fn choose(&self, facts: &str, seed: u64, detail: Detail, shape: Shape) -> Result<Vec<Choice>, Error> {
        let _clingo = lock_clingo();
        // The message points into a buffer that the next error overwrites, so it is copied at once.
        let failed = |error: ClingoError| Error::Failed { file: self.name.clone(), fault: explain(&error) };
        let control = self.ground(facts, detail).map_err(failed)?;
        let (control, optima) = optimise(control, &[]).map_err(failed)?;

        let answers = optima.keys().filter(|atoms| shape.fits(atoms)).collect_vec();
        let answer = *fastrand::Rng::with_seed(seed).choice(&answers).ok_or_else(|| self.misfit(&optima, shape))?;
        let costed = |atom: &Term| Candidate { atom: atom.clone(), payments: optima.get(answer).cloned() };
        let options = match detail {
            Detail::Choice => Vec::new(),
            Detail::Costs => answer.iter().map(costed).collect(),
            Detail::Options => self.options(control, shape).map_err(failed)?,
        };
        let choice = |chosen: &Term| {
            let ties = answers.iter().copied().flatten().filter(|atom| shape.are_rivals(atom, chosen));
            let options = options.iter().filter(|option| shape.are_rivals(&option.atom, chosen)).cloned().collect();
            let mut choice = Choice { chosen: chosen.clone(), ties: ties.sorted().dedup().cloned().collect(), options };
            choice.rank_options();
            choice
        };
        Ok(answer.iter().map(choice).collect())
    }

    fn misfit(&self, optima: &Optima, shape: Shape) -> Error {
        let (file, output) = (self.name.clone(), self.output.clone());
        let Some(atoms) = optima.keys().next() else { return Error::NoAnswer { file } };
        let found = if atoms.is_empty() { "none".into() } else { atoms.iter().take(8).join(" and ") };
        match shape {
            Shape::One => Error::NotOneOutput { file, output, found },
            Shape::OneEach => Error::Ambiguous { file, output, found },
        }
    }

    fn ground(&self, facts: &str, detail: Detail) -> Result<Control, ClingoError> {
        let mut control =
            clingo::control(["--opt-mode=optN", "--models=0", "--project", "--warn=none"].map(String::from).into())?;
        let accounting = if detail > Detail::Choice { &self.accounting } else { "" };
        control.add("base", &[], &[&self.rules, accounting, facts].concat())?;
        control.ground(&[Part::new("base", Vec::new())?])?;
        Ok(control)
    }

    /// Solves once more for each atom of the output, assuming it and none of its rivals.
    fn options(&self, mut control: Control, shape: Shape) -> Result<Vec<Candidate>, ClingoError> {
        let signature = clingo::Signature::new(&self.output.name, self.output.arity as u32, true)?;
        let atoms = control.symbolic_atoms()?.iter_with_signature(signature)?;
        let atoms: Vec<(Term, SolverLiteral)> =
            atoms.map(|atom| Ok::<_, ClingoError>((term(atom.symbol()?)?, atom.literal()?))).try_collect()?;
        let mut options = Vec::new();
        for (atom, _) in &atoms {
            let alone = atoms
                .iter()
                .filter(|(other, _)| shape.are_rivals(other, atom))
                .map(|(other, literal)| if other == atom { *literal } else { literal.negate() })
                .collect_vec();
            let optima;
            (control, optima) = optimise(control, &alone)?;
            options.push(Candidate { atom: atom.clone(), payments: optima.into_values().next() });
        }
        Ok(options)
    }
}

fn optimise(control: Control, assumptions: &[SolverLiteral]) -> Result<(Control, Optima), ClingoError> {
    let mut handle = control.solve(SolveMode::YIELD, assumptions)?;
    let mut optima = Optima::new();
    let mut enumerate = || {
        while optima.len() < MAX_TIES
            && let Some(model) = handle.model()?
        {
            // With no weak constraint left after grounding, every answer is optimal but none is "proven".
            if model.optimality_proven()? || model.cost()?.is_empty() {
                let shown: Vec<Term> = model.symbols(ShowType::SHOWN)?.into_iter().map(term).try_collect()?;
                let (paid, outputs): (Vec<_>, Vec<_>) = shown
                    .into_iter()
                    .sorted()
                    .partition(|atom| matches!(atom, Term::Function(name, _) if name == PAID));
                optima.insert(outputs, payments(&paid));
            }
            handle.resume()?;
        }
        Ok::<_, ClingoError>(())
    };
    // A handle that is dropped without being closed leaks.
    let enumerated = enumerate();
    let control = handle.close()?;
    enumerated.map(|()| (control, optima))
}

/// Sums by constraint and level. As in clingo, equal tuples count once, and odd weights not at all.
fn payments(paid: &[Term]) -> Vec<Payment> {
    let mut tuples = BTreeSet::new();
    let mut sums = BTreeMap::new();
    for arguments in paid.iter().map(Term::arguments) {
        if let [Term::Number(constraint), Term::Number(weight), Term::Number(level), _] = arguments
            && tuples.insert(&arguments[1..])
        {
            *sums.entry((*constraint as usize, *level)).or_default() += i64::from(*weight);
        }
    }
    sums.into_iter().map(|((constraint, level), cost)| Payment { constraint, level, cost }).collect()
}

fn term(symbol: Symbol) -> Result<Term, ClingoError> {
    Ok(match symbol.symbol_type()? {
        SymbolType::Number => Term::Number(symbol.number()?),
        SymbolType::String => Term::Text(symbol.string()?.into()),
        SymbolType::Function if symbol.is_positive()? => {
            Term::Function(symbol.name()?.into(), symbol.arguments()?.into_iter().map(term).try_collect()?)
        }
        _ => Term::Function(symbol.to_string().into(), Vec::new()),
    })
}

fn explain(error: &ClingoError) -> String {
    match error {
        ClingoError::InternalError { last, .. } => format!("clingo failed: {last}"),
        other => format!("clingo failed: {other}"),
    }
}
