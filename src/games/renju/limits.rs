//! Several limits on one search, of which the first to be reached ends it.

use std::{
    sync::atomic::{AtomicUsize, Ordering},
    time::{Duration, Instant},
};

use crate::search::Budget;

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

    /// Whether a tree search that has run so many `simulations` may run another. As with a meter, the last node is not used.
    pub fn allows_another(&self, simulations: u64) -> bool {
        self.nodes.is_none_or(|nodes| simulations + 1 < nodes) && !self.must_stop()
    }

    /// Its limit on nodes alone.
    pub fn node_budget(&self) -> Budget {
        self.nodes.map_or(Budget::UNLIMITED, Budget::Nodes)
    }

    /// The same limits, with the time counted from now.
    pub fn restarted(self) -> Self {
        Self { started: Instant::now(), ..self }
    }

    /// Counts work against these limits, with the time counted from now.
    pub fn meter(self) -> LimitMeter<'a> {
        LimitMeter { nodes: 0, next_check: 0, limits: self.restarted() }
    }
}

pub fn tightest<T: Ord, const N: usize>(limits: [Option<T>; N]) -> Option<T> {
    limits.into_iter().flatten().min()
}

/// A [`Meter`](crate::search::Meter) for [`Limits`].
pub struct LimitMeter<'a> {
    nodes: u64,
    /// The clock is not read again before this many nodes.
    next_check: u64,
    limits: Limits<'a>,
}

impl LimitMeter<'_> {
    /// Counts one more position. Returns `None` once a limit is reached.
    #[inline]
    pub fn count(&mut self) -> Option<()> {
        self.count_many(1)
    }

    #[inline]
    pub fn count_many(&mut self, nodes: u64) -> Option<()> {
        if self.nodes >= self.next_check {
            if self.limits.must_stop() {
                return None;
            }
            self.next_check = self.nodes + NODES_A_CHECK;
        }
        self.nodes += nodes;
        self.limits.nodes.is_none_or(|most| self.nodes < most).then_some(())
    }

    /// Holds it to `budget` as well, counted from its start.
    pub fn limit_to(&mut self, budget: Budget) {
        let other = Limits::new(budget);
        self.limits.nodes = tightest([self.limits.nodes, other.nodes]);
        self.limits.time = tightest([self.limits.time, other.time]);
    }

    /// A meter for a part of the work: at most this `share` of the whole. It must be [charged](Self::charge) afterwards.
    pub fn part(&self, share: f64) -> Self {
        self.part_within(self.limits.share(share, share))
    }

    /// The same for at most so many `nodes`.
    pub fn up_to(&self, nodes: u64) -> Self {
        self.part_within(Limits::new(Budget::Nodes(nodes)))
    }

    fn part_within(&self, most: Limits) -> Self {
        let nodes = tightest([most.nodes, self.limits.nodes.map(|nodes| nodes.saturating_sub(self.nodes))]);
        Limits { nodes, time: tightest([most.time, self.limits.time_left()]), ..self.limits }.meter()
    }

    /// The same limits, with the nodes and the time counted from now.
    pub fn restarted(&self) -> Self {
        self.limits.meter()
    }

    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    pub fn charge(&mut self, part: &Self) {
        self.nodes += part.nodes;
    }
}
