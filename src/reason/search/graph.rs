//! What Monte Carlo tree search knows. Lines that transpose share their nodes, so it is a graph.
//!
//! Visits are counted on the edges, and a node's value is worked out afresh from its children's.
//! That stays right however many parents a node has (Czech, Korus and Kersting, 2020).

use std::{cmp::Ordering, ops::Range};

use rustc_hash::FxHashMap;

use super::Appraisal;

/// How much the priors count against the values, at first and for each tenfold of visits.
const CURIOSITY: (f32, f32) = (0.85, 0.22);
/// An untried move is expected to be this much worse than its position, once the likely ones are tried.
const PESSIMISM: f32 = 0.27;
/// Moves with a smaller prior are left out until all the others are proven to lose.
const LEAST_PRIOR: f32 = 0.002;

pub struct Node {
    key: u64,
    side: bool,
    edges: Range<usize>,
    /// So many of its edges have been followed. They come first, and then the likeliest of the rest.
    tried: usize,
    pub is_pruned: bool,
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
    pub pending: u16,
    pub child: Option<u32>,
}

pub struct Graph<M> {
    pub nodes: Vec<Node>,
    pub edges: Vec<Edge<M>>,
    by_key: FxHashMap<u64, u32>,
}

impl<M: Copy> Graph<M> {
    pub fn new() -> Self {
        Self { nodes: Vec::new(), edges: Vec::new(), by_key: FxHashMap::default() }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.len() * (size_of::<Node>() + 24) + self.edges.len() * size_of::<Edge<M>>()
    }

    pub fn find(&self, key: u64) -> Option<u32> {
        self.by_key.get(&key).copied()
    }

    pub fn node(&self, id: u32) -> &Node {
        &self.nodes[id as usize]
    }

    pub fn edges_of(&self, id: u32) -> &[Edge<M>] {
        &self.edges[self.node(id).edges.clone()]
    }

    /// Adds a position with its likely moves, or with all if `whole`. That also widens a known one.
    pub fn expand(&mut self, (key, side): (u64, bool), appraisal: Appraisal, priors: &[(M, f32)], whole: bool) -> u32 {
        let known = self.find(key);
        if let Some(id) = known.filter(|&id| !whole || !self.node(id).is_pruned) {
            return id;
        }
        let least = if whole { 0.0 } else { LEAST_PRIOR.min(0.5 / priors.len() as f32) };
        let (first, kept) = (self.edges.len(), priors.iter().filter(|prior| prior.1 >= least));
        self.edges.extend(kept.map(|&(step, prior)| Edge { step, prior, visits: 0, pending: 0, child: None }));
        let (edges, estimate, proven) = (first..self.edges.len(), appraisal.value(), appraisal.proven());
        self.bring_forward(edges.clone());
        let node = Node {
            key,
            side,
            is_pruned: edges.len() < priors.len(),
            edges,
            tried: 0,
            estimate,
            value: estimate,
            proven,
        };
        let id = known.unwrap_or(self.nodes.len() as u32);
        match self.nodes.get_mut(id as usize) {
            Some(old) => *old = node,
            None => self.nodes.push(node),
        }
        self.by_key.insert(key, id);
        id
    }

    /// Most nodes never try more than a few moves, so the edges are sorted only as far as needed.
    fn bring_forward(&mut self, untried: Range<usize>) {
        let likeliest = untried
            .clone()
            .reduce(|best, edge| if self.edges[edge].prior > self.edges[best].prior { edge } else { best });
        likeliest.into_iter().for_each(|edge| self.edges.swap(untried.start, edge));
    }

    /// The value of following `edge` for the side to move at `parent`, and whether that is proven.
    pub fn outcome(&self, parent: &Node, edge: &Edge<M>) -> Option<(f32, Option<Ordering>)> {
        let child = self.node(edge.child?);
        Some(if child.side == parent.side {
            (child.value, child.proven)
        } else {
            (-child.value, child.proven.map(Ordering::reverse))
        })
    }

    /// The edge to follow, by the rule PUCT. `None` if all that it has are proven to lose.
    pub fn select(&mut self, id: u32) -> Option<usize> {
        let (node, edges) = (self.node(id), self.edges_of(id));
        let (tried, untried) = edges.split_at(node.tried);
        let (visits, explored) =
            tried.iter().fold((1.0, 0.0), |sums, edge| (sums.0 + edge.visits as f32, sums.1 + edge.prior));
        let curiosity = (CURIOSITY.0 + CURIOSITY.1 * f32::log10(visits)) * visits.sqrt();
        let first_play =
            untried.first().map(|edge| node.value - PESSIMISM * f32::sqrt(explored) + curiosity * edge.prior);
        let mut best = first_play.map(|score| (score, node.tried));
        for (place, edge) in tried.iter().enumerate() {
            let (visits, pending) = (edge.visits as f32, f32::from(edge.pending));
            let score = match self.outcome(node, edge) {
                Some((_, Some(Ordering::Less))) => continue,
                Some((_, Some(Ordering::Greater))) => f32::INFINITY,
                Some((value, _)) => {
                    (value * visits - pending) / (visits + pending).max(1.0)
                        + curiosity * edge.prior / (1.0 + visits + pending)
                }
                None => -1.0,
            };
            if best.is_none_or(|best| score > best.0) {
                best = Some((score, place));
            }
        }
        let (place, Range { start, end }) = (best?.1, node.edges.clone());
        if place == node.tried {
            self.nodes[id as usize].tried += 1;
            self.bring_forward(start + place + 1..end);
        }
        Some(start + place)
    }

    /// Works out a node's value and proof from its children.
    pub fn update(&mut self, id: u32) {
        let node = self.node(id);
        let (mut total, mut weight, mut best) = (node.estimate, 1.0, Ordering::Less);
        let mut is_settled = node.tried == node.edges.len() && !node.is_pruned;
        for edge in &self.edges_of(id)[..node.tried] {
            let (value, proven) = self.outcome(node, edge).unwrap_or((node.value, None));
            // A move that is known to lose will not be played, however long it looked good.
            let visits = if proven == Some(Ordering::Less) { 1.0 } else { edge.visits as f32 };
            (total, weight) = (total + visits * value, weight + visits);
            (best, is_settled) = (best.max(proven.unwrap_or(Ordering::Less)), is_settled && proven.is_some());
        }
        let proven = node.proven.or((is_settled || best.is_gt()).then_some(best));
        let node = &mut self.nodes[id as usize];
        (node.proven, node.value) = (proven, proven.map_or(total / weight, |result| f32::from(result as i8)));
    }

    /// Records that `child` is lost for the side to move at `parent`.
    pub fn refute(&mut self, parent: u32, child: u32) {
        let result = if self.node(parent).side == self.node(child).side { Ordering::Less } else { Ordering::Greater };
        let node = &mut self.nodes[child as usize];
        // Its moves are dropped, since none of them is known to be the proof.
        (node.proven, node.edges, node.tried) = (Some(result), 0..0, 0);
        self.update(child);
        self.update(parent);
    }

    /// A copy of what can be reached from `root`, which becomes node 0.
    pub fn below(&self, root: u32) -> Self {
        let (mut kept, mut queue) = (Self::new(), vec![root]);
        kept.by_key.insert(self.node(root).key, 0);
        while let Some(&old) = queue.get(kept.nodes.len()) {
            let first = kept.edges.len();
            for edge in self.edges_of(old) {
                let renumber = |child: u32| {
                    *kept.by_key.entry(self.node(child).key).or_insert_with(|| {
                        queue.push(child);
                        queue.len() as u32 - 1
                    })
                };
                kept.edges.push(Edge { child: edge.child.map(renumber), ..*edge });
            }
            kept.nodes.push(Node { edges: first..kept.edges.len(), ..*self.node(old) });
        }
        kept
    }
}
