//! Any program that reads DIMACS CNF and answers as in the SAT competitions.

use std::{
    io::{BufWriter, Write},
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
        let mut number = |lit: &Lit| Lit::new(self.numbering.insert_full(lit.var()).0, lit.is_positive()).to_dimacs();
        let clauses = self.open.iter().map(Vec::as_slice).chain(assumptions.chunks(1)).chain([&[Lit::TRUE][..]]);
        let clauses: Vec<Vec<i64>> = clauses.map(|clause| clause.iter().map(&mut number).collect()).collect();
        self.run(&clauses)
            .map_err(|fault| Error::Solver { solver: quote(&self.solver.program.to_string_lossy()), fault })
    }

    pub fn value(&self, var: usize) -> bool {
        self.numbering.get_index_of(&var).is_some_and(|index| self.model[index])
    }

    fn run(&mut self, clauses: &[Vec<i64>]) -> Result<bool, String> {
        let unwritable = |error| format!("could not be given its input: {error}");
        // gophersat chooses its parser by the file's ending.
        let file = tempfile::Builder::new().suffix(".cnf").tempfile().map_err(unwritable)?;
        let mut out = BufWriter::new(file.as_file());
        let size = (self.numbering.len(), clauses.len());
        write_dimacs(&mut out, size, clauses.iter().map(|clause| clause.iter().copied()))
            .and_then(|()| out.flush())
            .map_err(unwritable)?;

        let mut child = Child::spawn(Command::new(&self.solver.program).arg(file.path()))
            .map_err(|error| format!("could not be started: {error}"))?;
        child.close_input();
        let satisfiable = self.read_answer(&mut child)?;
        let holds = |&lit: &i64| self.model[lit.unsigned_abs() as usize - 1] == (lit > 0);
        if satisfiable && !clauses.iter().all(|clause| clause.iter().any(holds)) {
            return Err("gave a model that does not satisfy the formula".into());
        }
        Ok(satisfiable)
    }

    /// Solvers disagree on exit statuses, so only the `s` and `v` lines count.
    fn read_answer(&mut self, child: &mut Child) -> Result<bool, String> {
        let deadline = Instant::now() + self.solver.time_limit;
        self.model = vec![false; self.numbering.len()];
        let (mut satisfiable, mut model_ended) = (false, false);
        while !(satisfiable && model_ended) {
            let line = child.receive(deadline).map_err(|silence| match silence {
                Silence::Late => format!("gave no answer within {:?}", self.solver.time_limit),
                Silence::Ended(_) if satisfiable => "found the formula satisfiable but printed no `v … 0` model".into(),
                _ => format!("{silence}; expected `s SATISFIABLE` or `s UNSATISFIABLE`"),
            })?;
            let mut words = line.split_whitespace();
            match words.next() {
                Some("s") => match words.next() {
                    Some("SATISFIABLE") => satisfiable = true,
                    Some("UNSATISFIABLE") => return Ok(false),
                    _ => return Err(format!("answered {}", quote(&line))),
                },
                Some("v") => {
                    for word in words {
                        match word.parse::<i64>() {
                            Ok(0) => model_ended = true,
                            Ok(lit) if lit.unsigned_abs() as usize <= self.model.len() => {
                                self.model[lit.unsigned_abs() as usize - 1] = lit > 0;
                            }
                            _ => return Err(format!("put {} in its model", quote(word))),
                        }
                    }
                }
                _ => {}
            }
        }
        Ok(true)
    }
}
