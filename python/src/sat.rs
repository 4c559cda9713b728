//! `ludologic.sat`.

use std::{path::PathBuf, sync::Arc};

use ludologic::sat::{self, Question};
use pyo3::prelude::*;

use crate::{
    convert::{Reply, SolverError, input_error, interruptibly, time_limit, warn},
    varisat::stoppably,
};

#[pyclass]
pub struct Theory {
    /// Answers share it, for their texts.
    theory: Arc<sat::Theory>,
    /// The theory as it was first read, and all that it was told since. A mistake uses up a theory, and these restore it.
    first: Arc<sat::Theory>,
    told: Vec<String>,
}

impl Theory {
    fn of(py: Python, theory: sat::Theory) -> PyResult<Self> {
        warn(py, theory.warnings())?;
        let theory = Arc::new(theory);
        Ok(Self { first: theory.clone(), theory, told: Vec::new() })
    }
}

#[pymethods]
impl Theory {
    #[new]
    fn new(py: Python, text: &str) -> PyResult<Self> {
        Self::of(py, if text.is_empty() { sat::Theory::default() } else { text.parse().map_err(input_error)? })
    }

    #[staticmethod]
    fn load(py: Python, path: PathBuf) -> PyResult<Self> {
        Self::of(py, sat::Theory::load(path).map_err(input_error)?)
    }

    fn tell(&mut self, text: String) -> PyResult<()> {
        match Arc::unwrap_or_clone(std::mem::take(&mut self.theory)).tell(&text) {
            Ok(theory) => self.theory = theory.into(),
            Err(mistake) => {
                let restored = self.told.iter().try_fold((*self.first).clone(), |theory, text| theory.tell(text));
                self.theory = restored.map_err(input_error)?.into();
                return Err(input_error(mistake));
            }
        }
        self.told.push(text);
        Ok(())
    }

    fn propositions(&self) -> Vec<&str> {
        self.theory.propositions().collect()
    }

    fn labels(&self) -> Vec<&str> {
        self.theory.labels().collect()
    }

    fn answer(
        &self,
        py: Python,
        why: Option<String>,
        steps: bool,
        models: Option<usize>,
        seconds: Option<f64>,
    ) -> PyResult<Reply> {
        let question = Question {
            why,
            steps,
            models,
            time_limit: seconds.map(|it| time_limit(Some(it))).transpose()?,
            solver: None,
        };
        let answer =
            interruptibly(py, || stoppably(|| self.theory.answer(&question)))?.map_err(|error| match error {
                sat::Error::Input(mistake) => input_error(mistake),
                other => SolverError::new_err(other.to_string()),
            })?;
        warn(py, &answer.warnings)?;
        let theory = self.theory.clone();
        Ok(Reply::new(answer, move |answer| answer.report(&theory).to_string()))
    }
}
