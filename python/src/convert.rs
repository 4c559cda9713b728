//! What the three reasoners' bindings share: replies, errors, warnings, time limits and Ctrl-C.

use std::{cell::RefCell, ffi::CString, fmt::Display, time::Duration};

use ludologic::{
    interrupt,
    text::{self, InputErrorKind, Place},
};
use pyo3::{exceptions::PyValueError, import_exception, prelude::*};
use serde::Serialize;

import_exception!(ludologic.errors, InputError);
import_exception!(ludologic.errors, InputWarning);
import_exception!(ludologic.errors, NoAnswerError);
import_exception!(ludologic.errors, SolverError);

type Convert = dyn for<'py> Fn(Python<'py>) -> PyResult<Bound<'py, PyAny>> + Send + Sync;

/// An answer that is converted only as far as it is looked at.
#[pyclass(frozen)]
pub struct Reply {
    data: Box<Convert>,
    text: Box<dyn Fn() -> String + Send + Sync>,
}

impl Reply {
    pub fn new<T: Serialize + Send + Sync + 'static>(
        answer: T,
        text: impl Fn(&T) -> String + Send + Sync + 'static,
    ) -> Self {
        let answer = std::sync::Arc::new(answer);
        let shared = answer.clone();
        Self {
            data: Box::new(move |py| Ok(pythonize::pythonize(py, &*shared)?)),
            text: Box::new(move || text(&answer)),
        }
    }
}

#[pymethods]
impl Reply {
    /// What `--json` prints, as dictionaries and lists.
    fn data<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        (self.data)(py)
    }

    /// What the program prints without it.
    fn text(&self) -> String {
        (self.text)()
    }
}

/// Lets other Python threads run during `work`, and stops it if a signal's handler raises, as that of Ctrl-C does.
pub fn interruptibly<T: Send>(py: Python, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    thread_local! {
        static RAISED: RefCell<Option<PyErr>> = const { RefCell::new(None) };
    }
    let wants_to_stop = || Python::attach(|py| py.check_signals()).map_err(|error| RAISED.set(Some(error))).is_err();
    let result = py.detach(|| interrupt::watching(wants_to_stop, work));
    RAISED.take().map_or(Ok(result), Err)
}

/// No limit is a very long one.
pub fn time_limit(seconds: Option<f64>) -> PyResult<Duration> {
    const VERY_LONG: f64 = 1e9;
    let seconds = seconds.unwrap_or(VERY_LONG).clamp(f64::NEG_INFINITY, VERY_LONG);
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| PyValueError::new_err("a time limit is a number of seconds, from 0 on"))
}

pub fn placed(whole: impl Display, file: Option<String>, place: Option<Place>) -> PyErr {
    InputError::new_err((whole.to_string(), file, place.map(|it| it.line), place.map(|it| it.column)))
}

pub fn input_error(error: text::InputError) -> PyErr {
    match error.kind {
        InputErrorKind::Io(kind) => std::io::Error::new(kind, error).into(),
        _ => placed(&error, error.file.as_ref().map(|file| file.display().to_string()), error.place),
    }
}

pub fn warn(py: Python, warnings: &[impl Display]) -> PyResult<()> {
    // The first frame is that of the wrapper in Python.
    const USERS_FRAME: i32 = 2;
    warnings.iter().try_for_each(|warning| {
        let message = CString::new(text::printable(&warning.to_string()))?;
        PyErr::warn(py, &py.get_type::<InputWarning>(), &message, USERS_FRAME)
    })
}
