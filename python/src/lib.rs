//! The extension behind the Python package. It converts arguments, answers and errors, and decides nothing.

mod asp;
mod convert;
mod programs;
mod sat;
mod strips;
mod varisat;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::{
        asp::{Chooser, solve},
        convert::Reply,
        programs::run_program,
        sat::Theory,
        strips::Problem,
    };
}
