//! The simulations of Monte Carlo tree search: select a leaf, expand it, and back up its value.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use super::{
    Game, Meter,
    graph::{Graph, Puct, ROOT},
    node::{Moves, NodeId},
};

/// A simulation stops at this depth, since a game may have cycles.
const MAX_DEPTH: usize = 1000;

/// What the threads of one search share.
pub struct Shared<'a, M> {
    pub graph: &'a Graph<M>,
    pub puct: Puct,
    /// The search stops when the graph takes this many bytes.
    memory: usize,
    meter: Mutex<Meter>,
    simulations: AtomicU64,
    is_stopped: AtomicBool,
}

impl<'a, M: Copy> Shared<'a, M> {
    pub fn new(graph: &'a Graph<M>, puct: Puct, memory: usize, meter: Meter) -> Self {
        Self { graph, puct, memory, meter: Mutex::new(meter), simulations: 0.into(), is_stopped: false.into() }
    }

    /// Those that have been started.
    pub fn simulations(&self) -> u64 {
        self.simulations.load(Relaxed)
    }

    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// Charges one simulation to the budget, unless the search is over.
    fn start_simulation(&self) -> bool {
        let goes_on = !self.is_stopped.load(Relaxed)
            && self.graph.node(ROOT).proven().is_none()
            && self.graph.bytes() <= self.memory
            && self.meter.lock().expect("no thread panics in the meter").spend(1).is_some();
        self.simulations.fetch_add(goes_on.into(), Relaxed);
        goes_on
    }
}

/// Where selection stopped.
enum Leaf {
    /// At a node that is proven, or too deep to go on from.
    Terminal(NodeId),
    /// At a position that needs edges for these moves.
    Unexpanded(Moves),
}

/// An edge that selection followed: the node that it leaves, its place there, and its move.
struct Branch<M> {
    node: NodeId,
    place: usize,
    step: M,
}

/// One thread's game, and the buffers that its simulations reuse.
pub struct Worker<'a, G: Game> {
    pub shared: &'a Shared<'a, G::Move>,
    game: &'a mut G,
    /// The way from the root to the leaf.
    path: Vec<Branch<G::Move>>,
    /// The moves that are on the board. One simulation mostly starts as the last did, so they stay.
    played: Vec<G::Move>,
    /// The moves of the position that was last appraised.
    priors: Vec<(G::Move, f32)>,
}

impl<'a, G: Game> Worker<'a, G> {
    pub fn new(game: &'a mut G, shared: &'a Shared<G::Move>) -> Self {
        Self { shared, game, path: Vec::new(), played: Vec::new(), priors: Vec::new() }
    }

    /// Runs simulations until the search is over, or `goes_on` says no to their number so far. The game is left as it was.
    pub fn simulate_while(&mut self, mut goes_on: impl FnMut(u64) -> bool) {
        while goes_on(self.shared.simulations()) && self.shared.start_simulation() {
            let leaf = match self.select() {
                Leaf::Terminal(node) => node,
                Leaf::Unexpanded(moves) => self.expand(moves),
            };
            self.back_up(leaf);
        }
        self.take_back_to(0);
    }

    /// Descends from the root to a leaf, and puts a virtual loss on each edge of the way.
    fn select(&mut self) -> Leaf {
        let Shared { graph, puct, .. } = self.shared;
        self.path.clear();
        let mut id = ROOT;
        loop {
            let node = graph.node(id);
            if node.proven().is_some() || self.path.len() == MAX_DEPTH {
                return Leaf::Terminal(id);
            }
            let mut branches = node.branches();
            let Some(place) = graph.most_urgent(node, &branches, puct) else {
                // Every move that it has loses. That proves it lost, unless some were left out.
                graph.update(node, &branches);
                return if branches.is_pruned { Leaf::Unexpanded(Moves::All) } else { Leaf::Terminal(id) };
            };
            let edge = branches.follow(place);
            self.path.push(Branch { node: id, place, step: edge.step });
            match edge.child {
                Some(child) => id = child,
                None => return Leaf::Unexpanded(Moves::Likely),
            }
        }
    }

    /// The leaf's node. The game appraises its position, unless another line has reached that already.
    fn expand(&mut self, moves: Moves) -> NodeId {
        let graph = self.shared.graph;
        self.play_path();
        if moves == Moves::Likely
            && let Some(node) = graph.find(self.game.identity())
        {
            return node;
        }
        self.priors.clear();
        let appraisal = self.game.appraise(&mut self.priors);
        graph.expand(self.game.identity(), self.game.side(), appraisal, &self.priors, moves)
    }

    /// Turns each virtual loss on the path into a visit, and updates the values from `leaf` up to the root.
    fn back_up(&self, leaf: NodeId) {
        let graph = self.shared.graph;
        let mut child = leaf;
        for branch in self.path.iter().rev() {
            let node = graph.node(branch.node);
            let branches = &mut *node.branches();
            // Another thread may have refuted the node meanwhile, or given it new edges.
            let edge = branches.edges[..branches.tried].get_mut(branch.place);
            if let Some(edge) = edge.filter(|edge| edge.step == branch.step) {
                edge.child = Some(child);
                edge.visits += 1;
                edge.virtual_losses = edge.virtual_losses.saturating_sub(1);
                graph.update(node, branches);
            }
            child = branch.node;
        }
    }

    /// Brings the game to the leaf's position.
    fn play_path(&mut self) {
        let common = self.played.iter().zip(&self.path).take_while(|&(&old, new)| old == new.step).count();
        self.take_back_to(common);
        for branch in &self.path[common..] {
            self.game.play(branch.step);
            self.played.push(branch.step);
        }
    }

    /// Takes back all but the first `kept` moves.
    fn take_back_to(&mut self, kept: usize) {
        for step in self.played.drain(kept..).rev() {
            self.game.undo(step);
        }
    }
}
