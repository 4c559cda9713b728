//! Limits on a search.

use std::time::{Duration, Instant};

/// How much a search may do. A budget of nodes gives the same result on every machine.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Budget {
    /// So many positions.
    Nodes(u64),
    /// So much time.
    Time(Duration),
}

impl Budget {
    /// No limit.
    pub const UNLIMITED: Self = Self::Nodes(u64::MAX);

    /// This budget times `factor`.
    #[must_use]
    pub fn times(self, factor: f64) -> Self {
        match self {
            Self::Nodes(nodes) => Self::Nodes((nodes as f64 * factor) as u64),
            Self::Time(time) => Self::Time(time.mul_f64(factor)),
        }
    }
}

/// Counts work against a [`Budget`].
#[derive(Clone, Debug)]
pub struct Meter {
    budget: Budget,
    started: Instant,
    nodes: u64,
    /// The budget is not looked at again before this many nodes, since the clock is slow to read.
    next_check: u64,
}

impl Meter {
    /// Starts the clock.
    pub fn new(budget: Budget) -> Self {
        Self { budget, started: Instant::now(), nodes: 0, next_check: 0 }
    }

    /// The nodes counted so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }

    /// The share of the budget that is used.
    pub fn used(&self) -> f64 {
        match self.budget {
            Budget::Nodes(nodes) => self.nodes as f64 / nodes.max(1) as f64,
            Budget::Time(time) => self.started.elapsed().as_secs_f64() / time.as_secs_f64().max(1e-9),
        }
    }

    /// Counts `nodes` more. Returns `None` once the budget is spent.
    #[inline]
    pub fn spend(&mut self, nodes: u64) -> Option<()> {
        self.nodes += nodes;
        if self.nodes >= self.next_check {
            if self.used() >= 1.0 {
                return None;
            }
            self.next_check = if let Budget::Nodes(nodes) = self.budget { nodes } else { self.nodes + 128 };
        }
        Some(())
    }
}

impl std::fmt::Display for Budget {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            Self::Nodes(nodes) => write!(f, "{nodes} nodes"),
            Self::Time(time) => write!(f, "{time:?}"),
        }
    }
}
