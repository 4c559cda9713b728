//! `ludologic.strips`.

use std::path::PathBuf;

use ludologic::strips::{self, Error, Options, Question, Strategy};
use pyo3::{exceptions::PyIndexError, prelude::*};

use crate::convert::{Reply, SolverError, input_error, interruptibly, time_limit, warn};

#[pyclass(frozen)]
pub struct Problem(strips::Problem);

/// A [`Question`] as a dictionary.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Asked {
    fast: bool,
    check: Option<String>,
    why: Option<usize>,
    why_not: Option<String>,
    time_limit: Option<f64>,
    memory_limit: usize,
}

impl Problem {
    fn of(py: Python, problem: strips::Problem) -> PyResult<Self> {
        warn(py, problem.warnings())?;
        Ok(Self(problem))
    }
}

#[pymethods]
impl Problem {
    #[new]
    fn new(py: Python, domain: &str, problem: &str) -> PyResult<Self> {
        Self::of(py, strips::Problem::parse(domain, problem).map_err(input_error)?)
    }

    #[staticmethod]
    fn load(py: Python, domain: PathBuf, problem: PathBuf) -> PyResult<Self> {
        Self::of(py, strips::Problem::load(domain, problem).map_err(input_error)?)
    }

    fn answer(&self, py: Python, asked: Asked) -> PyResult<Reply> {
        let options = Options {
            strategy: if asked.fast { Strategy::Fast } else { Strategy::Optimal },
            time_limit: Some(time_limit(asked.time_limit)?),
            memory_limit: asked.memory_limit.saturating_mul(1 << 20),
        };
        let question = Question { options, check: asked.check, why: asked.why, why_not: asked.why_not };
        let answer = interruptibly(py, || self.0.answer(&question))?.map_err(|error| match error {
            Error::Task(mistake) | Error::Plan(mistake) | Error::Action(mistake) => input_error(mistake),
            Error::NoSuchStep { .. } => PyIndexError::new_err(error.to_string()),
            other => SolverError::new_err(other.to_string()),
        })?;
        warn(py, &answer.warnings)?;
        Ok(Reply::new(answer, ToString::to_string))
    }
}
