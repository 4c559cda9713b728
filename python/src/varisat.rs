//! Ctrl-C within one long call of varisat.
//!
//! A time limit stops varisat by way of its proof, which slows it by up to a quarter. But it also logs its progress
//! every 5,000 conflicts, and this extension has a logger of its own, from which it can unwind at no cost.

use std::panic::{self, AssertUnwindSafe};

use ludologic::{interrupt, sat::Error};

struct Stopper;

impl log::Log for Stopper {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.target().starts_with("varisat")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) && interrupt::is_requested() {
            panic::resume_unwind(Box::new(Self));
        }
    }

    fn flush(&self) {}
}

/// `work` must own its solvers, so that none is left half way through a call.
pub fn stoppably<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    if log::set_logger(&Stopper).is_ok() {
        log::set_max_level(log::LevelFilter::Info);
    }
    panic::catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|cause| if cause.is::<Stopper>() { Err(Error::OutOfTime) } else { panic::resume_unwind(cause) })
}
