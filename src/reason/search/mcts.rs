//! Monte Carlo tree search, as in AlphaZero: a game's priors steer it, and its estimates stand in
//! for random games. Proven wins and losses are backed up (Winands, Björnsson and Saito, 2008).

use std::{
    cmp::{Ordering, Reverse},
    num::NonZeroUsize,
    thread,
};

use super::{
    Budget, Game, Meter,
    graph::{Graph, Puct, ROOT},
    node::{Edge, Moves, NodeId, Outcome},
    simulation::{Shared, Worker},
};

/// The principal variation is cut off here, since a game may have cycles.
const MAX_LINE: usize = 60;

/// What a game says of a position without search, for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Appraisal {
    /// A certain win (`Greater`), draw or loss.
    Proven(Ordering),
    /// The expected result, from -1 to 1.
    Estimate(f32),
}

impl Appraisal {
    /// The result as a number from -1 to 1.
    pub fn value(self) -> f32 {
        match self {
            Self::Proven(result) => f32::from(result as i8),
            Self::Estimate(value) => value,
        }
    }

    /// The result, if it is certain.
    pub fn proven(self) -> Option<Ordering> {
        if let Self::Proven(result) = self { Some(result) } else { None }
    }

    /// The same for the other side.
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Proven(result) => Self::Proven(result.reverse()),
            Self::Estimate(value) => Self::Estimate(-value),
        }
    }
}

/// What the search makes of one move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MoveStatistics<M> {
    /// The move.
    pub step: M,
    /// The simulations that began with it.
    pub visits: u32,
    /// What it leads to, for the side that plays it.
    pub appraisal: Appraisal,
}

/// What a search found.
#[derive(Clone, Debug, PartialEq)]
pub struct Survey<M> {
    /// The moves, the best first. There are none if the game is over.
    pub moves: Vec<MoveStatistics<M>>,
    /// The best play for both sides, as far as it was searched.
    pub line: Vec<M>,
    /// The simulations of this search.
    pub simulations: u64,
}

/// A searcher. What it knows of a position carries over to the next search from there.
pub struct Mcts<M> {
    graph: Graph<M>,
    /// A search stops when its graph takes this many bytes.
    pub memory: usize,
    /// How simulations choose their moves.
    pub puct: Puct,
}

/// A move of some node, and where it leads if it has been tried.
struct RankedMove<M> {
    statistics: MoveStatistics<M>,
    child: Option<NodeId>,
}

impl<M: Copy + Eq> Mcts<M> {
    /// A searcher that keeps to about so many bytes.
    pub fn new(memory: usize) -> Self {
        Self { graph: Graph::new(), memory, puct: Puct::default() }
    }

    /// Forgets all positions.
    pub fn forget(&mut self) {
        self.graph = Graph::new();
    }

    /// Searches until `budget` runs out or the result is proven. A node is one simulation.
    pub fn search<G: Game<Move = M>>(&mut self, game: &mut G, budget: Budget) -> Survey<M> {
        let shared = self.start(game, budget);
        Worker::new(game, &shared).simulate_while(|_| true);
        survey(&shared)
    }

    /// The same on so many threads. With more than one, the result varies from run to run.
    pub fn search_on<G>(&mut self, threads: NonZeroUsize, game: &mut G, budget: Budget) -> Survey<M>
    where
        G: Game<Move = M> + Clone + Send,
        M: Send,
    {
        self.lead(threads, game, budget, |search| search.simulate_while(|_| true))
    }

    /// A search that `leader` steers on this thread, and that ends when it returns. The other threads
    /// run simulations all the while, so the leader may turn to other work, such as checking a move.
    pub fn lead<G>(
        &mut self,
        threads: NonZeroUsize,
        game: &mut G,
        budget: Budget,
        leader: impl FnOnce(&mut Search<G>),
    ) -> Survey<M>
    where
        G: Game<Move = M> + Clone + Send,
        M: Send,
    {
        let shared = &self.start(game, budget);
        thread::scope(|scope| {
            for mut copy in std::iter::repeat_with(|| game.clone()).take(threads.get() - 1) {
                scope.spawn(move || Worker::new(&mut copy, shared).simulate_while(|_| true));
            }
            leader(&mut Search(Worker::new(game, shared)));
        });
        survey(shared)
    }

    /// Records that `step` from the last search's position loses, as some other method has proven.
    pub fn refute(&mut self, step: M) {
        if !self.graph.is_empty() {
            self.graph.refute(step);
        }
    }

    fn start<G: Game<Move = M>>(&mut self, game: &mut G, budget: Budget) -> Shared<'_, M> {
        let meter = Meter::new(budget);
        self.move_root_to(game);
        Shared::new(&self.graph, self.puct, self.memory, meter)
    }

    /// Makes the position of `game` the root, and keeps what is known below it.
    fn move_root_to<G: Game<Move = M>>(&mut self, game: &mut G) {
        // A proof that came from outside names no move, so such a position is searched afresh.
        let is_usable = |&root: &NodeId| !self.graph.node(root).branches().edges.is_empty();
        match self.graph.find(game.identity()).filter(is_usable) {
            Some(ROOT) => {}
            Some(root) => self.graph.keep_below(root),
            None => {
                let mut priors = Vec::new();
                let appraisal = game.appraise(&mut priors);
                self.forget();
                self.graph.expand(game.identity(), game.side(), appraisal, &priors, Moves::All);
            }
        }
    }
}

/// A search in progress, as its [leader](Mcts::lead) sees it.
pub struct Search<'a, G: Game>(Worker<'a, G>);

impl<G: Game> Search<'_, G> {
    /// Runs simulations until the search is over, or until `goes_on` says no. It is given the number that all
    /// threads have run.
    pub fn simulate_while(&mut self, goes_on: impl FnMut(u64) -> bool) {
        self.0.simulate_while(goes_on);
    }

    /// What has been found so far.
    pub fn survey(&self) -> Survey<G::Move> {
        survey(self.0.shared)
    }

    /// Records that `step` loses, as some other method has proven.
    pub fn refute(&mut self, step: G::Move) {
        self.0.shared.graph.refute(step);
    }
}

/// The other threads stop with the leader, even if it panics.
impl<G: Game> Drop for Search<'_, G> {
    fn drop(&mut self) {
        self.0.shared.stop();
    }
}

fn survey<M: Copy>(shared: &Shared<M>) -> Survey<M> {
    let moves = ranked(shared.graph, ROOT).into_iter().map(|ranked| ranked.statistics).collect();
    Survey { moves, line: principal_variation(shared.graph), simulations: shared.simulations() }
}

/// The best move at the root, the best reply to it, and so on.
fn principal_variation<M: Copy>(graph: &Graph<M>) -> Vec<M> {
    let best = |node: NodeId| ranked(graph, node).into_iter().next();
    let line = std::iter::successors(best(ROOT), |last| best(last.child?));
    line.take(MAX_LINE).map(|ranked| ranked.statistics.step).collect()
}

/// A node's moves: proven wins first, proven losses last, and else the most visited.
fn ranked<M: Copy>(graph: &Graph<M>, id: NodeId) -> Vec<RankedMove<M>> {
    let node = graph.node(id);
    let branches = node.branches();
    let untried = Outcome { value: node.value(), proven: node.proven().filter(|_| branches.tried == 0) };
    let describe = |edge: &Edge<M>| {
        let Outcome { value, proven } = graph.outcome(node, edge).unwrap_or(untried);
        let appraisal = proven.map_or(Appraisal::Estimate(value), Appraisal::Proven);
        let statistics = MoveStatistics { step: edge.step, visits: edge.visits, appraisal };
        RankedMove { statistics, child: edge.child }
    };
    let mut moves: Vec<_> = branches.edges.iter().map(describe).collect();
    moves.sort_by_key(|RankedMove { statistics, .. }| {
        Reverse((statistics.appraisal.proven().unwrap_or(Ordering::Equal), statistics.visits))
    });
    moves
}
