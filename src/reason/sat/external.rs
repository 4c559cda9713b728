//! Any program that reads DIMACS CNF, and answers as in the SAT competitions, as MiniSat does or as Z3 does.

use std::{
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{
    Error, Lit, check_time,
    formula::{Formula, write_dimacs},
};
use crate::{
    process::{Child, Silence},
    text::{self, quote},
};

/// A SAT solver on disk, such as cadical, minisat or z3. It is started once for each call.
#[derive(Clone, Debug)]
pub struct ExternalSolver {
    /// The program.
    pub program: PathBuf,
    /// Its arguments. The path of a `.cnf` file is added after them.
    pub arguments: Vec<String>,
    /// How long one call may take.
    pub time_limit: Duration,
}

impl ExternalSolver {
    /// Uses `program`, with ten seconds for each call.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), arguments: Vec::new(), time_limit: Duration::from_secs(10) }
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
    /// MiniSat and its kin print no model, and write it to a file if they are given a second path.
    writes_model_to_file: bool,
}

/// What a solver has said so far.
#[derive(Default)]
struct Reply {
    is_satisfiable: Option<bool>,
    has_values: bool,
    has_ended: bool,
}

impl External {
    pub fn new(solver: ExternalSolver) -> Self {
        let numbering = IndexSet::default();
        Self { solver, open: Vec::new(), loaded: 0, numbering, model: Vec::new(), writes_model_to_file: false }
    }

    pub fn solve(&mut self, formula: &Formula, assumptions: &[Lit], deadline: Option<Instant>) -> Result<bool, Error> {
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
        let own_deadline = Instant::now() + self.solver.time_limit;
        self.run(&clauses, deadline.map_or(own_deadline, |deadline| deadline.min(own_deadline))).or_else(|fault| {
            check_time(deadline)?;
            Err(Error::Solver { solver: quote(&self.solver.program.to_string_lossy()), fault })
        })
    }

    pub fn value(&self, var: usize) -> bool {
        self.numbering.get_index_of(&var).is_some_and(|index| self.model[index])
    }

    fn run(&mut self, clauses: &[Vec<i64>], deadline: Instant) -> Result<bool, SolverFault> {
        // gophersat chooses its parser by the file's ending.
        let file = tempfile::Builder::new().suffix(".cnf").tempfile().map_err(SolverFault::Input)?;
        let mut out = BufWriter::new(file.as_file());
        let size = (self.numbering.len(), clauses.len());
        write_dimacs(&mut out, size, clauses.iter().map(|clause| clause.iter().copied()))
            .and_then(|()| out.flush())
            .map_err(SolverFault::Input)?;

        let mut reply = self.ask(file.path(), deadline)?;
        if reply.lacks_model() && !self.writes_model_to_file {
            self.writes_model_to_file = true;
            reply = self.ask(file.path(), deadline).map_err(|_| SolverFault::NoModel)?;
        }
        if reply.lacks_model() {
            return Err(SolverFault::NoModel);
        }
        let satisfiable = reply.is_satisfiable == Some(true);
        let holds = |&lit: &i64| self.model[lit.unsigned_abs() as usize - 1] == (lit > 0);
        if satisfiable && !clauses.iter().all(|clause| clause.iter().any(holds)) {
            return Err(SolverFault::WrongModel);
        }
        Ok(satisfiable)
    }

    /// Runs the solver once. Solvers disagree on exit statuses, so only what it writes counts.
    fn ask(&mut self, input: &Path, deadline: Instant) -> Result<Reply, SolverFault> {
        let output = self.writes_model_to_file.then(tempfile::NamedTempFile::new).transpose();
        let output = output.map_err(SolverFault::Input)?.map(tempfile::NamedTempFile::into_temp_path);
        let mut command = Command::new(&self.solver.program);
        command.args(&self.solver.arguments).arg(input).args(&output);
        let mut child = Child::spawn_in_group(&mut command).map_err(SolverFault::Start)?;
        child.close_input();

        self.model = vec![false; self.numbering.len()];
        let mut reply = Reply::default();
        while !reply.has_ended {
            match child.receive(deadline) {
                Ok(line) => self.read_line(&line, &mut reply)?,
                // Z3 does not end its model with a 0.
                Err(Silence::Ended(_)) if reply.is_satisfiable.is_some() => break,
                Err(Silence::Late) => return Err(SolverFault::Timeout(self.solver.time_limit)),
                Err(silence) => return Err(SolverFault::NoAnswer(silence.to_string())),
            }
        }
        if let Some(path) = output.filter(|_| reply.lacks_model()) {
            let written = text::load(&path, |text| Ok(text.to_owned())).map_err(|_| SolverFault::NoModel)?;
            for line in written.lines() {
                self.read_line(line, &mut reply)?;
            }
        }
        Ok(reply)
    }

    fn read_line(&mut self, line: &str, reply: &mut Reply) -> Result<(), SolverFault> {
        let words: Vec<&str> = line.split_whitespace().collect();
        match words[..] {
            ["s", "SATISFIABLE", ..] | ["SATISFIABLE" | "SAT" | "sat"] => reply.is_satisfiable = Some(true),
            ["s", "UNSATISFIABLE", ..] | ["UNSATISFIABLE" | "UNSAT" | "unsat"] => {
                reply.is_satisfiable = Some(false);
                reply.has_ended = true;
            }
            ["s", ..] | ["INDETERMINATE" | "unknown"] => return Err(SolverFault::UnknownAnswer(line.into())),
            ["v", ref values @ ..] => self.read_values(values, reply)?,
            [first, ..] if reply.is_satisfiable.is_some() && first.parse::<i64>().is_ok() => {
                self.read_values(&words, reply)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn read_values(&mut self, words: &[&str], reply: &mut Reply) -> Result<(), SolverFault> {
        reply.has_values = true;
        for &word in words {
            match word.parse::<i64>() {
                Ok(0) => reply.has_ended = reply.is_satisfiable.is_some(),
                Ok(lit) if lit.unsigned_abs() as usize <= self.model.len() => {
                    self.model[lit.unsigned_abs() as usize - 1] = lit > 0;
                }
                _ => return Err(SolverFault::UnknownLiteral(word.into())),
            }
        }
        Ok(())
    }
}

impl Reply {
    fn lacks_model(&self) -> bool {
        self.is_satisfiable == Some(true) && !self.has_values
    }
}
