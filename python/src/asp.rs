//! `ludologic.asp`. Programs run in a second Python process, so that none can hang or crash the user's.

use std::{cell::RefCell, ffi::OsString, path::PathBuf, time::Duration};

use itertools::Itertools;
use ludologic::asp::{
    self, Constant, Detail, Error, Interface, Listing, Query, Sandbox, Signature, Solver, Source, Term,
};
use pyo3::{exceptions::PyValueError, prelude::*, sync::PyOnceLock};
use serde_json::json;

use crate::convert::{NoAnswerError, Reply, SolverError, input_error, interruptibly, placed, time_limit, warn};

/// The search stops itself at the time limit. The sandbox waits this much longer for it, or for the grounder.
const GRACE: Duration = Duration::from_secs(2);

/// A program's text, or else its file.
#[derive(FromPyObject)]
pub enum Given {
    Text(String),
    File(PathBuf),
}

/// A [`Query`] as a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Asked {
    listing: String,
    models: Option<usize>,
    atom: Option<String>,
    derivation: bool,
    time_limit: Option<f64>,
    memory_limit: u32,
}

/// A tuple is a name and its arguments.
#[derive(FromPyObject)]
enum Value {
    Number(i32),
    Word(String),
    Tuple(Vec<Value>),
}

impl Value {
    fn into_term(self) -> Result<Term, Error> {
        match self {
            Self::Number(number) => Ok(number.into()),
            Self::Word(word) => Ok(Term::constant(&word).unwrap_or(Term::text(word))),
            Self::Tuple(mut parts) => {
                let name = if let Some(Self::Word(name)) = parts.first() { name.clone() } else { String::new() };
                let arguments: Vec<Term> =
                    parts.drain(usize::from(!name.is_empty())..).map(Self::into_term).try_collect()?;
                Ok(Term::Function(name.into(), arguments))
            }
        }
    }

    fn into_fact(self) -> Result<Term, Error> {
        if let Self::Word(text) = self { text.parse() } else { self.into_term() }
    }
}

fn sources(given: Vec<Given>, constants: &[String]) -> PyResult<Vec<Source>> {
    let source = |given| match given {
        Given::Text(text) => Ok(Source::new("<program>", text)),
        Given::File(path) => Source::load(path).map_err(input_error),
    };
    let mut sources: Vec<Source> = given.into_iter().map(source).try_collect()?;
    let constants: Vec<Constant> =
        constants.iter().map(|it| it.parse()).try_collect().map_err(PyValueError::new_err)?;
    let last = sources.pop().ok_or_else(|| PyValueError::new_err("there is no program"))?;
    sources.push(last.with_constants(&constants));
    Ok(sources)
}

fn sandbox(py: Python) -> PyResult<Sandbox> {
    static COMMAND: PyOnceLock<Vec<OsString>> = PyOnceLock::new();
    let ask = || py.import("ludologic._programs")?.call_method1("restart_command", ("ludologic",))?.extract();
    let command = COMMAND.get_or_try_init(py, ask)?;
    Ok(Sandbox { arguments: command[1..].into(), ..Sandbox::new(&command[0]) })
}

fn exception(error: Error) -> PyErr {
    match &error {
        Error::Invalid(mistake) => placed(mistake, Some(mistake.file.clone()), mistake.place),
        Error::BadTerm { .. } => placed(error, None, None),
        Error::NoAnswer { conflict, .. } => NoAnswerError::new_err((
            error.to_string(),
            conflict.clashes.iter().map(|clash| clash.rule.line).collect_vec(),
        )),
        _ => SolverError::new_err(error.to_string()),
    }
}

#[pyfunction]
pub fn solve(py: Python, given: Vec<Given>, constants: Vec<String>, asked: Asked) -> PyResult<Reply> {
    thread_local! {
        /// Starting Python takes longer than most questions, so each thread keeps its second process.
        static SOLVER: RefCell<Solver> = RefCell::default();
    }
    let sources = sources(given, &constants)?;
    let listing = match asked.listing.as_str() {
        "optimal" => Listing::Optimal,
        "all" => Listing::All,
        "cautious" => Listing::Cautious,
        "brave" => Listing::Brave,
        _ => return Err(PyValueError::new_err("a listing is optimal, all, cautious or brave")),
    };
    let time = time_limit(asked.time_limit)?;
    let query =
        Query { listing, models: asked.models, atom: asked.atom, derivation: asked.derivation, time_limit: Some(time) };
    let sandbox =
        Sandbox { time_limit: time + GRACE, memory_limit: u64::from(asked.memory_limit) << 20, ..sandbox(py)? };
    let solution =
        interruptibly(py, || SOLVER.with_borrow_mut(|solver| solver.solve(&sources, &query, Some(&sandbox))))?;
    let solution = solution.map_err(exception)?;
    warn(py, &solution.warnings)?;
    Ok(Reply::new(solution, ToString::to_string))
}

/// Its process ends with the thread that made it, so it stays on that thread.
#[pyclass(unsendable)]
pub struct Chooser {
    chooser: asp::Chooser,
    /// So many of its warnings have been passed on.
    warned: usize,
}

#[pymethods]
impl Chooser {
    #[new]
    fn new(
        py: Python,
        given: Given,
        constants: Vec<String>,
        inputs: Vec<(String, usize)>,
        output: (String, usize),
    ) -> PyResult<Self> {
        let signature = |(name, arity): (String, usize)| Signature { name: name.into(), arity };
        let interface = Interface { inputs: inputs.into_iter().map(signature).collect(), output: signature(output) };
        let (source, sandbox) = (sources(vec![given], &constants)?.remove(0), sandbox(py)?);
        let chooser =
            interruptibly(py, || asp::Chooser::sandboxed(source, &interface, &sandbox))?.map_err(exception)?;
        warn(py, chooser.warnings())?;
        Ok(Self { warned: chooser.warnings().len(), chooser })
    }

    fn choose(&mut self, py: Python, facts: Vec<Value>, seed: u64, explain: bool) -> PyResult<Reply> {
        let facts: Vec<Term> = facts.into_iter().map(Value::into_fact).try_collect().map_err(exception)?;
        let detail = if explain { Detail::Options } else { Detail::Choice };
        let choice = interruptibly(py, || self.chooser.choose(&facts, seed, detail))?.map_err(exception)?;
        let warned = std::mem::replace(&mut self.warned, self.chooser.warnings().len());
        warn(py, &self.chooser.warnings()[warned..])?;

        let levels = choice.levels();
        let options = choice.options.iter().map(|option| {
            let costs: Option<Vec<i64>> =
                option.payments.as_ref().and_then(|_| levels.iter().map(|&level| option.cost_at(level)).collect());
            json!({"atom": option.atom.to_string(), "costs": costs, "ruled_out_by": option.ruled_out_by})
        });
        let ties = choice.ties.iter().map(Term::to_string).collect_vec();
        let data = json!({"chosen": choice.chosen.to_string(), "ties": ties, "levels": levels, "options": options.collect_vec()});
        let consultation = self.chooser.consultation(choice, Vec::new());
        Ok(Reply::new(data, move |_| consultation.to_string()))
    }
}
