//! Several limits on one search, of which the first to be reached ends it.

use std::{
    num::NonZeroUsize,
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use crate::search::{Budget, Meter};

/// A search that may have to end for several reasons runs in slices of this time, or these nodes a thread.
const SLICE_TIME: Duration = Duration::from_millis(20);
const SLICE_NODES: u64 = 128;
/// More threads do not make a slice longer, since there may be no cores for them.
const SLICE_THREADS: usize = 4;
/// The solver looks at the clock once in so many positions.
const NODES_A_CHECK: u64 = 128;

/// Requests from another thread to stop. Searches end early for as long as one is pending.
#[derive(Default)]
pub struct StopRequests(AtomicUsize);

impl StopRequests {
    pub fn add(&self) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }

    pub fn withdraw(&self) {
        self.0.fetch_sub(1, Ordering::Relaxed);
    }

    fn are_pending(&self) -> bool {
        self.0.load(Ordering::Relaxed) > 0
    }
}

#[derive(Clone, Copy)]
pub struct Limits<'a> {
    pub nodes: Option<u64>,
    /// Counted from `started`.
    pub time: Option<Duration>,
    pub started: Instant,
    pub stop: Option<&'a StopRequests>,
}

impl<'a> Limits<'a> {
    /// Starts the clock.
    pub fn new(budget: Budget) -> Self {
        let (nodes, time) = match budget {
            Budget::UNLIMITED => (None, None),
            Budget::Nodes(nodes) => (Some(nodes), None),
            Budget::Time(time) => (None, Some(time)),
        };
        Self { nodes, time, started: Instant::now(), stop: None }
    }

    /// These shares of the nodes and of the time.
    pub fn share(self, of_nodes: f64, of_time: f64) -> Self {
        Self {
            nodes: self.nodes.map(|nodes| (nodes as f64 * of_nodes) as u64),
            time: self.time.map(|time| time.mul_f64(of_time)),
            ..self
        }
    }

    pub fn time_left(&self) -> Option<Duration> {
        self.time.map(|time| time.saturating_sub(self.started.elapsed()))
    }

    /// Whether the time is up, or a stop was asked for.
    pub fn must_stop(&self) -> bool {
        self.stop.is_some_and(StopRequests::are_pending) || self.time_left().is_some_and(|left| left.is_zero())
    }

    /// What a search that knows only a [`Budget`] may do next, when it has `spent` so many nodes.
    pub fn next_slice(&self, spent: u64, threads: NonZeroUsize) -> Slice {
        if self.must_stop() {
            return Slice { budget: Budget::Nodes(0), is_last: true };
        }
        let is_whole = self.stop.is_none() && (self.nodes.is_none() || self.time.is_none());
        if let Some(nodes) = self.nodes {
            let left = nodes.saturating_sub(spent);
            let most = if is_whole { left } else { SLICE_NODES * threads.get().min(SLICE_THREADS) as u64 };
            return Slice { budget: Budget::Nodes(left.min(most)), is_last: left <= most };
        }
        let left = self.time_left().unwrap_or(Duration::MAX);
        let most = if is_whole { left } else { SLICE_TIME };
        Slice { budget: Budget::Time(left.min(most)), is_last: left <= most }
    }

    /// Counts work against these limits, with the time counted from now.
    pub fn meter(self) -> LimitMeter<'a> {
        LimitMeter {
            nodes: Meter::new(self.nodes.map_or(Budget::UNLIMITED, Budget::Nodes)),
            limits: Self { started: Instant::now(), ..self },
        }
    }
}

pub struct Slice {
    pub budget: Budget,
    pub is_last: bool,
}

/// A [`Meter`] for [`Limits`].
pub struct LimitMeter<'a> {
    nodes: Meter,
    limits: Limits<'a>,
}

impl LimitMeter<'_> {
    /// Counts one more position. Returns `None` once a limit is reached.
    #[inline]
    pub fn count(&mut self) -> Option<()> {
        if self.nodes.nodes().is_multiple_of(NODES_A_CHECK) && self.limits.must_stop() {
            return None;
        }
        self.nodes.spend(1)
    }
}
