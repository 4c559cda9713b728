//! Any program that reads DIMACS CNF and answers as in the SAT competitions.

use std::{
    io::{self, BufWriter, Write},
    path::PathBuf,
    process::Command,
    time::{Duration, Instant},
};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{
    Error, Lit,
    formula::{Formula, write_dimacs},
};
use crate::{
    process::{Child, Silence},
    text::quote,
};

/// A SAT solver on disk, such as gophersat or cadical. It is started once for each call.
#[derive(Clone, Debug)]
pub struct ExternalSolver {
    /// The program. Its one argument is the path of a `.cnf` file.
    pub program: PathBuf,
    /// How long one call may take.
    pub time_limit: Duration,
}

impl ExternalSolver {
    /// Uses `program`, with ten seconds for each call.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), time_limit: Duration::from_secs(10) }
    }
}

/// How an external solver failed. Its message goes on from the solver's name.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SolverFault {
    /// The file with the formula could not be written.
    #[error("could not be given its input: {0}")]
    Input(io::Error),
    /// The program did not start.
    #[error("could not be started: {0}")]
    Start(io::Error),
    /// It took longer than this limit.
    #[error("gave no answer within {0:?}")]
    Timeout(Duration),
    /// Its output stopped before an answer, in the way described.
    #[error("{0}; expected `s SATISFIABLE` or `s UNSATISFIABLE`")]
    NoAnswer(String),
    /// This `s` line says neither satisfiable nor unsatisfiable.
    #[error("answered {}", quote(.0))]
    UnknownAnswer(String),
    /// It ended before its model did.
    #[error("found the formula satisfiable but printed no `v … 0` model")]
    NoModel,
    /// This word of its model is no literal of the formula.
    #[error("put {} in its model", quote(.0))]
    UnknownLiteral(String),
    /// Its model leaves a clause false.
    #[error("gave a model that does not satisfy the formula")]
    WrongModel,
}

pub(super) struct External {
    solver: ExternalSolver,
    /// The clauses that no settled literal satisfies, of the first `loaded`.
    open: Vec<Vec<Lit>>,
    loaded: usize,
    /// The variables of the last call, in the order of their DIMACS numbers.
    numbering: IndexSet<usize, FxBuildHasher>,
    model: Vec<bool>,
}

impl External {
    pub fn new(solver: ExternalSolver) -> Self {
        Self { solver, open: Vec::new(), loaded: 0, numbering: IndexSet::default(), model: Vec::new() }
    }

    pub fn solve(&mut self, formula: &Formula, assumptions: &[Lit]) -> Result<bool, Error> {
        let clauses = self.open.iter().map(Vec::as_slice).chain(formula.clauses(self.loaded));
        self.open = clauses.filter_map(|clause| Some(formula.residue(clause)?.collect())).collect();
        self.loaded = formula.clause_count();
        if self.open.iter().any(Vec::is_empty) {
            return Ok(false);
        }

        // Such solvers take no assumptions, so those become unit clauses. So does the constant
        // true, since some refuse a formula without clauses.
        self.numbering.clear();
        let mut number = |lit: &Lit| {
            let (var, _) = self.numbering.insert_full(lit.var());
            Lit::new(var, lit.is_positive()).to_dimacs()
        };
        let clauses = self.open.iter().map(Vec::as_slice).chain(assumptions.chunks(1)).chain([&[Lit::TRUE][..]]);
        let clauses: Vec<Vec<i64>> = clauses.map(|clause| clause.iter().map(&mut number).collect()).collect();
        self.run(&clauses)
            .map_err(|fault| Error::Solver { solver: quote(&self.solver.program.to_string_lossy()), fault })
    }

    pub fn value(&self, var: usize) -> bool {
        self.numbering.get_index_of(&var).is_some_and(|index| self.model[index])
    }

    fn run(&mut self, clauses: &[Vec<i64>]) -> Result<bool, SolverFault> {
        // gophersat chooses its parser by the file's ending.
        let file = tempfile::Builder::new().suffix(".cnf").tempfile().map_err(SolverFault::Input)?;
        let mut out = BufWriter::new(file.as_file());
        let size = (self.numbering.len(), clauses.len());
        write_dimacs(&mut out, size, clauses.iter().map(|clause| clause.iter().copied()))
            .and_then(|()| out.flush())
            .map_err(SolverFault::Input)?;

        let mut child =
            Child::spawn_in_group(Command::new(&self.solver.program).arg(file.path())).map_err(SolverFault::Start)?;
        child.close_input();
        let satisfiable = self.read_answer(&mut child)?;
        let holds = |&lit: &i64| self.model[lit.unsigned_abs() as usize - 1] == (lit > 0);
        if satisfiable && !clauses.iter().all(|clause| clause.iter().any(holds)) {
            return Err(SolverFault::WrongModel);
        }
        Ok(satisfiable)
    }

    /// Solvers disagree on exit statuses, so only the `s` and `v` lines count.
    fn read_answer(&mut self, child: &mut Child) -> Result<bool, SolverFault> {
        let deadline = Instant::now() + self.solver.time_limit;
        self.model = vec![false; self.numbering.len()];
        let mut satisfiable = false;
        let mut model_ended = false;
        while !(satisfiable && model_ended) {
            let line = child.receive(deadline).map_err(|silence| match silence {
                Silence::Late => SolverFault::Timeout(self.solver.time_limit),
                Silence::Ended(_) if satisfiable => SolverFault::NoModel,
                _ => SolverFault::NoAnswer(silence.to_string()),
            })?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("s") => match words.next() {
                    Some("SATISFIABLE") => satisfiable = true,
                    Some("UNSATISFIABLE") => return Ok(false),
                    _ => return Err(SolverFault::UnknownAnswer(line)),
                },
                Some("v") => model_ended |= self.read_values(words)?,
                _ => {}
            }
        }
        Ok(true)
    }

    /// Enters the literals of one `v` line in the model, and returns whether it held the closing 0.
    fn read_values<'a>(&mut self, words: impl Iterator<Item = &'a str>) -> Result<bool, SolverFault> {
        let mut ended = false;
        for word in words {
            match word.parse::<i64>() {
                Ok(0) => ended = true,
                Ok(lit) if lit.unsigned_abs() as usize <= self.model.len() => {
                    self.model[lit.unsigned_abs() as usize - 1] = lit > 0;
                }
                _ => return Err(SolverFault::UnknownLiteral(word.into())),
            }
        }
        Ok(ended)
    }
}
