//! The simulations of Monte Carlo tree search: select a leaf, expand it, and back up its value.

use std::sync::{Mutex, MutexGuard};

use super::{
    Appraisal, Game, Meter,
    graph::{Graph, Moves, NodeId, Puct, ROOT},
};

/// A simulation stops at this depth, since a game may have cycles.
const MAX_DEPTH: usize = 1000;

/// What the threads share. They hold it only to walk the graph, and not to appraise.
pub struct Shared<'a, M> {
    pub graph: &'a mut Graph<M>,
    pub puct: Puct,
    pub meter: Meter,
    pub simulations: u64,
    /// The search stops when the graph takes this many bytes.
    pub memory: usize,
}

impl<M: Copy> Shared<'_, M> {
    /// Charges one simulation to the budget, unless the search is over.
    fn start_simulation(&mut self) -> bool {
        self.graph.node(ROOT).proven.is_none() && self.graph.bytes() <= self.memory && self.meter.spend(1).is_some()
    }
}

pub fn lock<'a, 'b, M>(shared: &'a Mutex<Shared<'b, M>>) -> MutexGuard<'a, Shared<'b, M>> {
    shared.lock().expect("no thread panics in the graph")
}

/// Runs one thread's simulations. `game` is left as it was.
pub fn simulate<G: Game>(game: &mut G, shared: &Mutex<Shared<G::Move>>) {
    let mut worker = Worker::new(game);
    loop {
        let mut state = lock(shared);
        if !state.start_simulation() {
            break;
        }
        let leaf = {
            let puct = state.puct;
            worker.select(state.graph, &puct)
        };
        let leaf = match leaf {
            Leaf::Terminal(node) => node,
            Leaf::Unexpanded(moves) => {
                // Evaluation is the slow step, so the other threads have the graph meanwhile.
                drop(state);
                let evaluation = worker.evaluate(moves, shared);
                state = lock(shared);
                worker.expand(state.graph, evaluation, moves)
            }
        };
        worker.back_up(state.graph, leaf);
        state.simulations += 1;
    }
    worker.take_back_to(0);
}

/// Where selection stopped.
enum Leaf {
    /// At a node that is proven, or too deep to go on from.
    Terminal(NodeId),
    /// At a position that needs edges for these moves.
    Unexpanded(Moves),
}

/// What the position at a leaf turned out to be.
enum Evaluation {
    /// One that another line has reached already.
    Transposition(NodeId),
    Appraised(Appraisal),
}

/// An edge that selection followed, and the node that it leaves.
struct Branch {
    node: NodeId,
    edge: usize,
}

/// One thread's game, and the buffers that its simulations reuse.
struct Worker<'a, G: Game> {
    game: &'a mut G,
    /// The way from the root to the leaf.
    path: Vec<Branch>,
    /// The moves of `path`, which can be read without the graph.
    line: Vec<G::Move>,
    /// The moves that are on the board. One simulation mostly starts as the last did, so they stay.
    played: Vec<G::Move>,
    /// The moves of the position that was last appraised.
    priors: Vec<(G::Move, f32)>,
}

impl<'a, G: Game> Worker<'a, G> {
    fn new(game: &'a mut G) -> Self {
        Self { game, path: Vec::new(), line: Vec::new(), played: Vec::new(), priors: Vec::new() }
    }

    /// Descends from the root to a leaf, and puts a virtual loss on each edge of the way.
    fn select(&mut self, graph: &mut Graph<G::Move>, puct: &Puct) -> Leaf {
        self.path.clear();
        self.line.clear();
        let mut node = ROOT;
        while graph.node(node).proven.is_none() && self.path.len() < MAX_DEPTH {
            let Some(edge) = graph.select(node, puct) else {
                // Every move that it has loses. That proves it lost, unless some were left out.
                graph.update(node);
                return if graph.node(node).is_pruned { Leaf::Unexpanded(Moves::All) } else { Leaf::Terminal(node) };
            };
            self.path.push(Branch { node, edge });
            let edge = &mut graph.edges[edge];
            edge.virtual_losses += 1;
            self.line.push(edge.step);
            match edge.child {
                Some(child) => node = child,
                None => return Leaf::Unexpanded(Moves::Likely),
            }
        }
        Leaf::Terminal(node)
    }

    /// Has the game appraise the leaf, unless the graph holds its position already.
    fn evaluate(&mut self, moves: Moves, shared: &Mutex<Shared<G::Move>>) -> Evaluation {
        self.play_line();
        if moves == Moves::Likely
            && let Some(node) = lock(shared).graph.find(self.game.identity())
        {
            return Evaluation::Transposition(node);
        }
        self.priors.clear();
        Evaluation::Appraised(self.game.appraise(&mut self.priors))
    }

    /// The leaf's node, which is added to the graph if need be.
    fn expand(&self, graph: &mut Graph<G::Move>, evaluation: Evaluation, moves: Moves) -> NodeId {
        match evaluation {
            Evaluation::Transposition(node) => node,
            Evaluation::Appraised(appraisal) => {
                graph.expand(self.game.identity(), self.game.side(), appraisal, &self.priors, moves)
            }
        }
    }

    /// Turns each virtual loss on the path into a visit, and updates the values from `leaf` up to the root.
    fn back_up(&self, graph: &mut Graph<G::Move>, leaf: NodeId) {
        let mut child = leaf;
        for branch in self.path.iter().rev() {
            let edge = &mut graph.edges[branch.edge];
            edge.child = Some(child);
            edge.visits += 1;
            edge.virtual_losses -= 1;
            graph.update(branch.node);
            child = branch.node;
        }
    }

    /// Brings the game to the leaf's position.
    fn play_line(&mut self) {
        let common = self.played.iter().zip(&self.line).take_while(|(old, new)| old == new).count();
        self.take_back_to(common);
        for &step in &self.line[common..] {
            self.game.play(step);
        }
        self.played.extend(&self.line[common..]);
    }

    /// Takes back all but the first `kept` moves.
    fn take_back_to(&mut self, kept: usize) {
        for step in self.played.drain(kept..).rev() {
            self.game.undo(step);
        }
    }
}
