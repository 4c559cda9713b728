//! Several limits on one search, of which the first to be reached ends it.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use crate::search::{Budget, Meter};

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

    /// Whether a tree search that has run so many `simulations` may run another. As with a [`Meter`], the last node is not used.
    pub fn allows_another(&self, simulations: u64) -> bool {
        self.nodes.is_none_or(|nodes| simulations + 1 < nodes) && !self.must_stop()
    }

    /// Its limit on nodes alone.
    pub fn node_budget(&self) -> Budget {
        self.nodes.map_or(Budget::UNLIMITED, Budget::Nodes)
    }

    /// Counts work against these limits, with the time counted from now.
    pub fn meter(self) -> LimitMeter<'a> {
        LimitMeter {
            nodes: Meter::new(self.node_budget()),
            limits: Self { started: Instant::now(), ..self },
        }
    }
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
