//! One decision by clingo: ground the rules with the facts, and find the optimal answers.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, MutexGuard, PoisonError},
};

use clingo::{ClingoError, Control, Part, ShowType, SolveMode, SolverLiteral, Symbol, SymbolType};
use itertools::Itertools;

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

impl Program {
    pub fn choose(&self, facts: &str, seed: u64, detail: Detail) -> Result<Choice, Error> {
        let _clingo = lock_clingo();
        let file = || self.name.clone();
        // The message points into a buffer that the next error overwrites, so it is copied at once.
        let failed = |error: ClingoError| Error::Failed { file: file(), fault: explain(&error) };
        let control = self.ground(facts, detail).map_err(failed)?;
        let (control, optima) = optimise(control, &[]).map_err(failed)?;

        let ties = optima.keys().filter_map(|atoms| atoms.iter().exactly_one().ok().cloned()).collect_vec();
        let Some(chosen) = fastrand::Rng::with_seed(seed).choice(&ties).cloned() else {
            let atoms = optima.keys().next().ok_or_else(|| Error::NoAnswer { file: file() })?;
            let found = if atoms.is_empty() { "none".into() } else { atoms.iter().take(8).join(" and ") };
            return Err(Error::NotOneOutput { file: file(), output: self.output.clone(), found });
        };
        let options = match detail {
            Detail::Choice => Vec::new(),
            Detail::Costs => {
                vec![Candidate { payments: optima.get(&vec![chosen.clone()]).cloned(), atom: chosen.clone() }]
            }
            Detail::Options => self.options(control).map_err(failed)?,
        };
        let mut choice = Choice { chosen, ties, options };
        choice.rank_options();
        Ok(choice)
    }

    fn ground(&self, facts: &str, detail: Detail) -> Result<Control, ClingoError> {
        let mut control =
            clingo::control(["--opt-mode=optN", "--models=0", "--project", "--warn=none"].map(String::from).into())?;
        let accounting = if detail > Detail::Choice { &self.accounting } else { "" };
        control.add("base", &[], &[&self.rules, accounting, facts].concat())?;
        control.ground(&[Part::new("base", Vec::new())?])?;
        Ok(control)
    }

    /// Solves once more for each atom of the output, assuming it and none of the others.
    fn options(&self, mut control: Control) -> Result<Vec<Candidate>, ClingoError> {
        let signature = clingo::Signature::new(&self.output.name, self.output.arity as u32, true)?;
        let atoms = control.symbolic_atoms()?.iter_with_signature(signature)?;
        let atoms: Vec<(Term, SolverLiteral)> =
            atoms.map(|atom| Ok::<_, ClingoError>((term(atom.symbol()?)?, atom.literal()?))).try_collect()?;
        let mut options = Vec::new();
        for (atom, _) in &atoms {
            let alone = atoms
                .iter()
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
