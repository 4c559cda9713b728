//! What Monte Carlo tree search knows. Lines that transpose share their nodes, so it is a graph.
//!
//! Visits are counted on the edges, and a node's value is worked out afresh from its children's.
//! That stays right however many parents a node has (Czech, Korus and Kersting, 2020).

use std::{cmp::Ordering, ops::Range};

use rustc_hash::FxHashMap;

use super::Appraisal;

/// Moves with a smaller prior are left out until all the others are proven to lose.
const LEAST_PRIOR: f32 = 0.002;
/// About what a node's entry in the hash map takes.
const INDEX_BYTES: usize = 24;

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

/// A node's place in its graph.
pub type NodeId = u32;

/// The position that is being searched.
pub const ROOT: NodeId = 0;

/// Which of a position's moves get edges.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Moves {
    /// Those whose prior is not tiny.
    Likely,
    All,
}

/// What following an edge is worth to the side that follows it.
#[derive(Clone, Copy)]
pub struct Outcome {
    pub value: f32,
    pub proven: Option<Ordering>,
}

pub struct Node {
    key: u64,
    side: bool,
    edges: Range<usize>,
    /// So many of its edges have been followed. They come first, and then the likeliest of the rest.
    tried: usize,
    /// Whether some unlikely moves have no edge.
    pub is_pruned: bool,
    /// What the game said of it without search.
    estimate: f32,
    /// From -1 to 1, for the side to move.
    pub value: f32,
    pub proven: Option<Ordering>,
}

impl Node {
    /// Whether none of its moves has been tried.
    pub fn is_leaf(&self) -> bool {
        self.tried == 0
    }
}

#[derive(Clone, Copy)]
pub struct Edge<M> {
    pub step: M,
    pub prior: f32,
    pub visits: u32,
    /// The threads that are on their way down it. Each counts as a loss, which spreads them out.
    pub virtual_losses: u16,
    pub child: Option<NodeId>,
}

impl<M> Edge<M> {
    /// The mean value, with the virtual losses counted in, plus a bonus for a likely move with few visits.
    fn puct(&self, value: f32, exploration: f32) -> f32 {
        let visits = self.visits as f32;
        let losses = f32::from(self.virtual_losses);
        let mean = (value * visits - losses) / (visits + losses).max(1.0);
        let bonus = exploration * self.prior / (1.0 + visits + losses);
        mean + bonus
    }
}

pub struct Graph<M> {
    nodes: Vec<Node>,
    pub edges: Vec<Edge<M>>,
    by_key: FxHashMap<u64, NodeId>,
}

impl<M: Copy> Graph<M> {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), edges: Vec::new(), by_key: FxHashMap::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.is_empty()
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<Node>() + INDEX_BYTES) + self.edges.len() * size_of::<Edge<M>>()
    }

    pub fn find(&self, key: u64) -> Option<NodeId> {
        self.by_key.get(&key).copied()
    }

    pub fn node(&self, id: NodeId) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn edges_of(&self, id: NodeId) -> &[Edge<M>] {
        &self.edges[self.node(id).edges.clone()]
    }

    /// Adds a position with edges for `moves`. A known one stays as it is, unless it lacks some of those.
    pub fn expand(&mut self, key: u64, side: bool, appraisal: Appraisal, priors: &[(M, f32)], moves: Moves) -> NodeId {
        let known = self.find(key);
        if let Some(id) = known
            && (moves == Moves::Likely || !self.node(id).is_pruned)
        {
            return id;
        }
        let edges = self.add_edges(priors, moves);
        let is_pruned = edges.len() < priors.len();
        let estimate = appraisal.value();
        let node =
            Node { key, side, edges, tried: 0, is_pruned, estimate, value: estimate, proven: appraisal.proven() };
        if let Some(id) = known {
            self.nodes[id as usize] = node;
            return id;
        }
        let id = self.nodes.len() as NodeId;
        self.nodes.push(node);
        self.by_key.insert(key, id);
        id
    }

    fn add_edges(&mut self, priors: &[(M, f32)], moves: Moves) -> Range<usize> {
        let least = match moves {
            Moves::Likely => LEAST_PRIOR.min(0.5 / priors.len() as f32),
            Moves::All => 0.0,
        };
        let first = self.edges.len();
        let kept = priors.iter().filter(|&&(_, prior)| prior >= least);
        self.edges.extend(kept.map(|&(step, prior)| Edge { step, prior, visits: 0, virtual_losses: 0, child: None }));
        let added = first..self.edges.len();
        self.bring_forward(added.clone());
        added
    }

    /// Most nodes never try more than a few moves, so the edges are sorted only as far as needed.
    fn bring_forward(&mut self, untried: Range<usize>) {
        let likelier =
            |best: usize, edge: usize| if self.edges[edge].prior > self.edges[best].prior { edge } else { best };
        if let Some(likeliest) = untried.clone().reduce(likelier) {
            self.edges.swap(untried.start, likeliest);
        }
    }

    /// What `edge` leads to for the side to move at `parent`. `None` until a simulation has come back up it.
    pub fn outcome(&self, parent: &Node, edge: &Edge<M>) -> Option<Outcome> {
        let child = self.node(edge.child?);
        Some(if child.side == parent.side {
            Outcome { value: child.value, proven: child.proven }
        } else {
            Outcome { value: -child.value, proven: child.proven.map(Ordering::reverse) }
        })
    }

    /// The edge to follow from a node. `None` if all that it has are proven to lose.
    pub fn select(&mut self, id: NodeId, puct: &Puct) -> Option<usize> {
        let place = self.most_urgent(id, puct)?;
        let node = &mut self.nodes[id as usize];
        let Range { start, end } = node.edges;
        if place == node.tried {
            node.tried += 1;
            self.bring_forward(start + place + 1..end);
        }
        Some(start + place)
    }

    /// The place among a node's edges of the one with the highest PUCT score.
    #[inline]
    fn most_urgent(&self, id: NodeId, puct: &Puct) -> Option<usize> {
        let node = self.node(id);
        let (tried, untried) = self.edges_of(id).split_at(node.tried);
        let mut visits = 1.0;
        let mut tried_prior = 0.0;
        for edge in tried {
            visits += edge.visits as f32;
            tried_prior += edge.prior;
        }
        let exploration = (puct.exploration + puct.exploration_growth * f32::log10(visits)) * visits.sqrt();

        // Untried moves differ only in their priors, so the likeliest stands for them all.
        let mut best = untried.first().map(|edge| {
            let first_play_urgency = node.value - puct.first_play_reduction * f32::sqrt(tried_prior);
            (node.tried, first_play_urgency + exploration * edge.prior)
        });
        for (place, edge) in tried.iter().enumerate() {
            let score = match self.outcome(node, edge) {
                Some(Outcome { proven: Some(Ordering::Less), .. }) => continue,
                Some(Outcome { proven: Some(Ordering::Greater), .. }) => f32::INFINITY,
                Some(Outcome { value, .. }) => edge.puct(value, exploration),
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
    pub fn update(&mut self, id: NodeId) {
        let node = self.node(id);
        // The node's own estimate counts as one visit.
        let mut total = node.estimate;
        let mut weight = 1.0;
        let mut best_proven = Ordering::Less;
        let mut all_proven = node.tried == node.edges.len() && !node.is_pruned;
        for edge in &self.edges_of(id)[..node.tried] {
            let Outcome { value, proven } =
                self.outcome(node, edge).unwrap_or(Outcome { value: node.value, proven: None });
            // A move that is known to lose will not be played, however long it looked good.
            let visits = if proven == Some(Ordering::Less) { 1.0 } else { edge.visits as f32 };
            total += visits * value;
            weight += visits;
            best_proven = best_proven.max(proven.unwrap_or(Ordering::Less));
            all_proven &= proven.is_some();
        }
        let node = &mut self.nodes[id as usize];
        // One winning move proves a win, but a draw or a loss needs every move to be proven.
        if node.proven.is_none() && (best_proven.is_gt() || all_proven) {
            node.proven = Some(best_proven);
        }
        node.value = node.proven.map_or(total / weight, |result| f32::from(result as i8));
    }

    /// Records that `child` is lost for the side to move at `parent`.
    pub fn refute(&mut self, parent: NodeId, child: NodeId) {
        let result = if self.node(parent).side == self.node(child).side { Ordering::Less } else { Ordering::Greater };
        let node = &mut self.nodes[child as usize];
        node.proven = Some(result);
        // Its moves are dropped, since none of them is known to be the proof.
        node.edges = 0..0;
        node.tried = 0;
        self.update(child);
        self.update(parent);
    }

    /// A copy of what can be reached from `root`, which becomes the [`ROOT`].
    pub fn below(&self, root: NodeId) -> Self {
        let mut kept = Self::new();
        // Breadth first: a node's place in the queue is its new id.
        let mut queue = vec![root];
        kept.by_key.insert(self.node(root).key, ROOT);
        while let Some(&old) = queue.get(kept.nodes.len()) {
            let first = kept.edges.len();
            for edge in self.edges_of(old) {
                let renumber = |child: NodeId| {
                    *kept.by_key.entry(self.node(child).key).or_insert_with(|| {
                        queue.push(child);
                        queue.len() as NodeId - 1
                    })
                };
                kept.edges.push(Edge { child: edge.child.map(renumber), ..*edge });
            }
            kept.nodes.push(Node { edges: first..kept.edges.len(), ..*self.node(old) });
        }
        kept
    }
}
