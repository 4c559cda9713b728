//! What Monte Carlo tree search knows. Lines that transpose share their nodes, so it is a graph.
//!
//! Visits are counted on the edges, and a node's value is worked out afresh from its children's.
//! That stays right however many parents a node has (Czech, Korus and Kersting, 2020).

use std::{
    cmp::Ordering,
    sync::{
        Mutex, MutexGuard,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
};

use rustc_hash::FxHashMap;

use super::{
    Appraisal,
    node::{Branches, Edge, Moves, Node, NodeId, Outcome},
};

/// About what a node's entry in the hash map takes, with the allocator's share of its edges.
const OVERHEAD_BYTES: usize = 48;

/// The position that is being searched.
pub const ROOT: NodeId = 0;

/// The constants of PUCT, the rule by which a simulation chooses its moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Puct {
    /// How much the priors count against the values.
    pub exploration: f32,
    /// What that grows by for each tenfold of visits.
    pub exploration_growth: f32,
    /// First-play urgency: an untried move is expected to be this much worse than its position, once
    /// the likely ones are tried.
    pub first_play_reduction: f32,
}

impl Default for Puct {
    fn default() -> Self {
        Self { exploration: 0.85, exploration_growth: 0.22, first_play_reduction: 0.27 }
    }
}

/// The mean value of an edge, with the virtual losses counted in, plus a bonus for a likely move with few visits.
fn urgency<M>(edge: &Edge<M>, value: f32, exploration: f32) -> f32 {
    let visits = edge.visits as f32;
    let losses = f32::from(edge.virtual_losses);
    let mean = (value * visits - losses) / (visits + losses).max(1.0);
    let bonus = exploration * edge.prior / (1.0 + visits + losses);
    mean + bonus
}

/// Any number of threads may read it and add to it at once.
pub struct Graph<M> {
    nodes: boxcar::Vec<Node<M>>,
    by_key: Mutex<FxHashMap<u64, NodeId>>,
    bytes: AtomicUsize,
}

impl<M: Copy> Graph<M> {
    pub fn new() -> Self {
        Self { nodes: boxcar::Vec::new(), by_key: Mutex::default(), bytes: AtomicUsize::new(0) }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    fn by_key(&self) -> MutexGuard<'_, FxHashMap<u64, NodeId>> {
        self.by_key.lock().expect("no thread panics in the graph")
    }

    pub fn find(&self, key: u64) -> Option<NodeId> {
        self.by_key().get(&key).copied()
    }

    #[inline]
    pub fn node(&self, id: NodeId) -> &Node<M> {
        &self.nodes[id as usize]
    }

    /// Adds a node, unless another thread has just added its position.
    fn add(&self, node: Node<M>) -> NodeId {
        self.bytes.fetch_add(size_of::<Node<M>>() + OVERHEAD_BYTES + size_of_val(&*node.branches().edges), Relaxed);
        *self.by_key().entry(node.key).or_insert_with(|| self.nodes.push(node) as NodeId)
    }

    /// Adds a position with edges for `moves`. A known one stays as it is, unless it lacks some of those.
    pub fn expand(&self, key: u64, side: bool, appraisal: Appraisal, priors: &[(M, f32)], moves: Moves) -> NodeId {
        let id = self.add(Node::new(key, side, appraisal, Branches::new(priors, moves)));
        if moves == Moves::All {
            let node = self.node(id);
            let mut branches = node.branches();
            if branches.is_pruned {
                *branches = Branches::new(priors, moves);
                node.judge(appraisal);
            }
        }
        id
    }

    /// What `edge` leads to for the side to move at `parent`. `None` until a simulation has come back up it.
    #[inline]
    pub fn outcome(&self, parent: &Node<M>, edge: &Edge<M>) -> Option<Outcome> {
        Some(self.node(edge.child?).outcome_for(parent.side))
    }

    /// The place among a node's edges of the one with the highest PUCT score. `None` if all are proven to lose.
    #[inline]
    pub fn most_urgent(&self, node: &Node<M>, branches: &Branches<M>, puct: &Puct) -> Option<usize> {
        let (tried, untried) = branches.edges.split_at(branches.tried);
        let mut visits = 1.0;
        let mut tried_prior = 0.0;
        for edge in tried {
            visits += edge.visits as f32;
            tried_prior += edge.prior;
        }
        let exploration = (puct.exploration + puct.exploration_growth * f32::log10(visits)) * visits.sqrt();

        // Untried moves differ only in their priors, so the likeliest stands for them all.
        let mut best = untried.first().map(|edge| {
            let first_play_urgency = node.value() - puct.first_play_reduction * f32::sqrt(tried_prior);
            (tried.len(), first_play_urgency + exploration * edge.prior)
        });
        for (place, edge) in tried.iter().enumerate() {
            let score = match self.outcome(node, edge) {
                Some(Outcome { proven: Some(Ordering::Less), .. }) => continue,
                Some(Outcome { proven: Some(Ordering::Greater), .. }) => f32::INFINITY,
                Some(Outcome { value, .. }) => urgency(edge, value, exploration),
                // Another thread is still evaluating its position.
                None => -1.0,
            };
            if best.is_none_or(|(_, best_score)| score > best_score) {
                best = Some((place, score));
            }
        }
        best.map(|(place, _)| place)
    }

    /// Works out a node's value and proof from its children.
    pub fn update(&self, node: &Node<M>, branches: &Branches<M>) {
        // The node's own estimate counts as one visit.
        let mut total = node.estimate;
        let mut weight = 1.0;
        let mut best_proven = Ordering::Less;
        let mut all_proven = branches.tried == branches.edges.len() && !branches.is_pruned;
        for edge in &branches.edges[..branches.tried] {
            let Outcome { value, proven } =
                self.outcome(node, edge).unwrap_or(Outcome { value: node.value(), proven: None });
            // A move that is known to lose will not be played, however long it looked good.
            let visits = if proven == Some(Ordering::Less) { 1.0 } else { edge.visits as f32 };
            total += visits * value;
            weight += visits;
            best_proven = best_proven.max(proven.unwrap_or(Ordering::Less));
            all_proven &= proven.is_some();
        }
        // One winning move proves a win, but a draw or a loss needs every move to be proven.
        let is_proven = best_proven.is_gt() || all_proven;
        node.judge(if is_proven { Appraisal::Proven(best_proven) } else { Appraisal::Estimate(total / weight) });
    }

    /// Records that `step` from the root loses, if it has been tried.
    pub fn refute(&self, step: M)
    where
        M: Eq,
    {
        let root = self.node(ROOT);
        let Some(child) = root.branches().edges.iter().find(|edge| edge.step == step).and_then(|edge| edge.child)
        else {
            return;
        };
        let child = self.node(child);
        {
            let mut branches = child.branches();
            // Its moves are dropped, since none of them is known to be the proof.
            *branches = Branches::default();
            child.judge(Appraisal::Proven(if root.side == child.side { Ordering::Less } else { Ordering::Greater }));
        }
        self.update(root, &root.branches());
    }

    /// Keeps only what can be reached from `root`, which becomes the [`ROOT`].
    pub fn keep_below(&mut self, root: NodeId) {
        let old = std::mem::replace(self, Self::new());
        let mut new_ids = vec![None; old.nodes.count()];
        new_ids[root as usize] = Some(ROOT);
        // Breadth first: a node's place in the queue is its new id.
        let mut queue = vec![root];
        while let Some(&id) = queue.get(self.nodes.count()) {
            let mut branches = std::mem::take(&mut *old.node(id).branches());
            for child in branches.edges.iter_mut().filter_map(|edge| edge.child.as_mut()) {
                *child = *new_ids[*child as usize].get_or_insert_with(|| {
                    queue.push(*child);
                    queue.len() as NodeId - 1
                });
            }
            self.add(old.node(id).with(branches));
        }
    }
}
