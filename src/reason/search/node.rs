//! One position in the graph of Monte Carlo tree search, with its moves.
//!
//! Each node has a lock of its own, which is held only to choose a move or to count a visit. Its value
//! can be read without the lock, so no thread ever holds two.

use std::{
    cmp::Ordering,
    sync::{
        Mutex, MutexGuard, OnceLock,
        atomic::{AtomicU32, Ordering::Relaxed},
    },
};

use super::Appraisal;

/// Moves with a smaller prior are left out until all the others are proven to lose.
const LEAST_PRIOR: f32 = 0.002;

/// A node's place in its graph.
pub type NodeId = u32;

/// Which of a position's moves get edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moves {
    /// Those whose prior is not tiny.
    Likely,
    All,
}

/// What a position is worth to one side.
#[derive(Clone, Copy)]
pub struct Outcome {
    /// From -1 to 1.
    pub value: f32,
    pub proven: Option<Ordering>,
}

pub struct Node<M> {
    pub key: u64,
    pub side: bool,
    /// What the game said of it without search.
    pub estimate: f32,
    /// The bits of its value for the side to move.
    value: AtomicU32,
    proven: OnceLock<Ordering>,
    branches: Mutex<Branches<M>>,
}

impl<M> Node<M> {
    pub fn new(key: u64, side: bool, appraisal: Appraisal, branches: Branches<M>) -> Self {
        let estimate = appraisal.value();
        let proven = appraisal.proven().map(OnceLock::from).unwrap_or_default();
        Self { key, side, estimate, value: estimate.to_bits().into(), proven, branches: Mutex::new(branches) }
    }

    /// The same node with other `branches`.
    pub fn with(&self, branches: Branches<M>) -> Self {
        let (value, proven) = (self.value.load(Relaxed).into(), self.proven.clone());
        Self { value, proven, branches: Mutex::new(branches), ..*self }
    }

    pub fn branches(&self) -> MutexGuard<'_, Branches<M>> {
        self.branches.lock().expect("no thread panics in the graph")
    }

    pub fn value(&self) -> f32 {
        f32::from_bits(self.value.load(Relaxed))
    }

    pub fn proven(&self) -> Option<Ordering> {
        self.proven.get().copied()
    }

    /// What it is worth to `side`.
    pub fn outcome_for(&self, side: bool) -> Outcome {
        if side == self.side {
            Outcome { value: self.value(), proven: self.proven() }
        } else {
            Outcome { value: -self.value(), proven: self.proven().map(Ordering::reverse) }
        }
    }

    /// Records what it is worth to the side to move. A proof is final.
    pub fn judge(&self, appraisal: Appraisal) {
        if let Appraisal::Proven(result) = appraisal {
            self.proven.get_or_init(|| result);
        }
        self.value.store(self.proven().map_or(appraisal, Appraisal::Proven).value().to_bits(), Relaxed);
    }
}

#[derive(Clone, Copy)]
pub struct Edge<M> {
    pub step: M,
    pub prior: f32,
    pub visits: u32,
    /// The threads that are on their way down it. Each counts as a loss, which spreads them out.
    pub virtual_losses: u16,
    /// `None` until a simulation has come back up it.
    pub child: Option<NodeId>,
}

/// The edges that leave a node.
pub struct Branches<M> {
    /// Those that have been followed come first, and then the likeliest of the rest.
    pub edges: Box<[Edge<M>]>,
    /// How many have been followed.
    pub tried: usize,
    /// Whether some unlikely moves have no edge.
    pub is_pruned: bool,
}

impl<M> Default for Branches<M> {
    fn default() -> Self {
        Self { edges: Box::default(), tried: 0, is_pruned: false }
    }
}

impl<M: Copy> Branches<M> {
    pub fn new(priors: &[(M, f32)], moves: Moves) -> Self {
        let least = match moves {
            Moves::Likely => LEAST_PRIOR.min(0.5 / priors.len() as f32),
            Moves::All => 0.0,
        };
        let kept = priors.iter().filter(|&&(_, prior)| prior >= least);
        let mut edges = Vec::with_capacity(kept.clone().count());
        edges.extend(kept.map(|&(step, prior)| Edge { step, prior, visits: 0, virtual_losses: 0, child: None }));
        let mut branches = Self { is_pruned: edges.len() < priors.len(), edges: edges.into(), tried: 0 };
        branches.bring_forward();
        branches
    }

    /// Starts down the edge at `place`, which is a tried one or the next.
    pub fn follow(&mut self, place: usize) -> Edge<M> {
        if place == self.tried {
            self.tried += 1;
            self.bring_forward();
        }
        self.edges[place].virtual_losses += 1;
        self.edges[place]
    }

    /// Most nodes never try more than a few moves, so the edges are sorted only as far as needed.
    fn bring_forward(&mut self) {
        let edges = &mut self.edges;
        let likelier = |best: usize, edge: usize| if edges[edge].prior > edges[best].prior { edge } else { best };
        if let Some(likeliest) = (self.tried..edges.len()).reduce(likelier) {
            edges.swap(self.tried, likeliest);
        }
    }
}
