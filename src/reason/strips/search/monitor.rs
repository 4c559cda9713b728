//! Keeping the limits, counting the work, and reporting on it.

use std::time::{Duration, Instant};

use crate::{
    interrupt,
    strips::{Limit, Options, Statistics},
};

const BETWEEN_REPORTS: Duration = Duration::from_millis(200);

pub struct Monitor<'a> {
    deadline: Option<Instant>,
    memory_limit: usize,
    next_report: Instant,
    report: &'a mut dyn FnMut(&Statistics),
    pub statistics: Statistics,
}

impl<'a> Monitor<'a> {
    /// Starts the clock.
    pub fn new(options: &Options, report: &'a mut dyn FnMut(&Statistics)) -> Self {
        let now = Instant::now();
        Self {
            deadline: options.time_limit.and_then(|limit| now.checked_add(limit)),
            memory_limit: options.memory_limit,
            next_report: now + BETWEEN_REPORTS,
            report,
            statistics: Statistics::default(),
        }
    }

    /// Fails if the time is up, or if the `bytes` in use are too many.
    pub fn check(&mut self, bytes: usize) -> Result<(), Limit> {
        let now = Instant::now();
        if now >= self.next_report {
            (self.report)(&self.statistics);
            self.next_report = now + BETWEEN_REPORTS;
        }
        if interrupt::is_requested() || self.deadline.is_some_and(|deadline| now >= deadline) {
            return Err(Limit::Time);
        }
        if bytes > self.memory_limit { Err(Limit::Memory) } else { Ok(()) }
    }

    /// Takes `bytes` off the memory for all that follows.
    pub fn reserve(&mut self, bytes: usize) {
        self.memory_limit = self.memory_limit.saturating_sub(bytes);
    }

    /// Gives `work` a share of the time that is left.
    pub fn within_share<T>(&mut self, share: f64, work: impl FnOnce(&mut Self) -> T) -> T {
        let (now, deadline) = (Instant::now(), self.deadline);
        self.deadline = deadline.map(|deadline| now + deadline.saturating_duration_since(now).mul_f64(share));
        let result = work(self);
        self.deadline = deadline;
        result
    }
}
