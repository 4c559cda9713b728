//! The six programs. A wheel holds either programs or an extension, so they are compiled into the extension.

#[path = "../../src/bin/bomberland-bot/main.rs"]
mod bomberland_bot;
#[path = "../../src/bin/hitman-solve/main.rs"]
mod hitman_solve;
#[path = "../../src/bin/ludologic/main.rs"]
mod ludologic_program;
#[path = "../../src/bin/nim-solve.rs"]
mod nim_solve;
#[path = "../../src/bin/renju-play/main.rs"]
mod renju_play;
#[path = "../../src/bin/tron-asp/main.rs"]
mod tron_asp;

use std::{ffi::OsString, process::ExitCode};

use pyo3::{exceptions::PyValueError, prelude::*};

/// Runs the program `name`, which `restart` would start again, and returns its exit status.
#[pyfunction]
pub fn run_program(py: Python, name: &str, arguments: Vec<OsString>, restart: Vec<OsString>) -> PyResult<u8> {
    let main = match name {
        "bomberland-bot" => bomberland_bot::main,
        "hitman-solve" => hitman_solve::main,
        "ludologic" => ludologic_program::main,
        "nim-solve" => nim_solve::main,
        "renju-play" => renju_play::main,
        "tron-asp" => tron_asp::main,
        _ => return Err(PyValueError::new_err(format!("there is no program {name}"))),
    };
    ludologic::cli::host([name.into()].into_iter().chain(arguments).collect(), restart);
    let status = py.detach(main);
    // An exit code can be compared, but not read.
    Ok((0..=u8::MAX).find(|&number| ExitCode::from(number) == status).unwrap_or(u8::MAX))
}
