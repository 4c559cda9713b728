//! Monte Carlo tree search, as in AlphaZero: a game's priors steer it, and its estimates stand in
//! for random games. Proven wins and losses are backed up (Winands, Björnsson and Saito, 2008).

use std::{
    cmp::Ordering,
    num::NonZeroUsize,
    sync::{Mutex, MutexGuard},
    thread,
};

use super::{
    Budget, Game, Meter,
    graph::{Edge, Graph},
};

/// A simulation stops at this depth, since a game may have cycles.
const MAX_DEPTH: usize = 1000;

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
}

/// What the threads share. They hold it only to walk the graph, and not to appraise.
struct Shared<'a, M> {
    graph: &'a mut Graph<M>,
    meter: Meter,
    simulations: u64,
    memory: usize,
}

impl<M: Copy + Eq> Mcts<M> {
    /// A searcher that keeps to about so many bytes.
    pub fn new(memory: usize) -> Self {
        Self { graph: Graph::new(), memory }
    }

    /// Forgets all positions.
    pub fn forget(&mut self) {
        self.graph = Graph::new();
    }

    /// Searches until `budget` runs out or the result is proven. A node is one simulation.
    pub fn search<G: Game<Move = M>>(&mut self, game: &mut G, budget: Budget) -> Survey<M> {
        self.run(game, budget, |game, shared| simulate(game, shared))
    }

    /// The same on so many threads. With more than one, the result varies from run to run.
    pub fn search_on<G>(&mut self, threads: NonZeroUsize, game: &mut G, budget: Budget) -> Survey<M>
    where
        G: Game<Move = M> + Clone + Send,
        M: Send,
    {
        self.run(game, budget, |game, shared| {
            thread::scope(|scope| {
                for mut copy in std::iter::repeat_with(|| game.clone()).take(threads.get() - 1) {
                    scope.spawn(move || simulate(&mut copy, shared));
                }
                simulate(game, shared);
            });
        })
    }

    /// Records that `step` from the last search's position loses, as some other method has proven.
    pub fn refute(&mut self, step: M) {
        let edge = self.graph.nodes.first().and_then(|_| self.graph.edges_of(0).iter().find(|edge| edge.step == step));
        if let Some(child) = edge.and_then(|edge| edge.child) {
            self.graph.refute(0, child);
        }
    }

    fn run<G: Game<Move = M>>(
        &mut self,
        game: &mut G,
        budget: Budget,
        work: impl FnOnce(&mut G, &Mutex<Shared<M>>),
    ) -> Survey<M> {
        let meter = Meter::new(budget);
        // A proof that came from outside names no move, so such a position is searched afresh.
        let is_usable = |&root: &u32| !self.graph.edges_of(root).is_empty();
        match self.graph.find(game.identity()).filter(is_usable) {
            Some(0) => {}
            Some(root) => self.graph = self.graph.below(root),
            None => {
                let mut priors = Vec::new();
                let appraisal = game.appraise(&mut priors);
                self.forget();
                self.graph.expand((game.identity(), game.side()), appraisal, &priors, true);
            }
        }
        let shared = Mutex::new(Shared { graph: &mut self.graph, meter, simulations: 0, memory: self.memory });
        work(game, &shared);
        let simulations = lock(&shared).simulations;
        let best = |node: u32| self.ranked(node).first().copied();
        let line = std::iter::successors(best(0), |last| best(last.1?)).take(60).map(|step| step.0.step).collect();
        Survey { moves: self.ranked(0).into_iter().map(|ranked| ranked.0).collect(), line, simulations }
    }

    /// A node's moves with their children: proven wins first, proven losses last, and else the most visited.
    fn ranked(&self, id: u32) -> Vec<(MoveStatistics<M>, Option<u32>)> {
        let node = self.graph.node(id);
        let candidate = |edge: &Edge<M>| {
            let untried = (node.value, node.proven.filter(|_| node.is_leaf()));
            let (value, proven) = self.graph.outcome(node, edge).unwrap_or(untried);
            let appraisal = proven.map_or(Appraisal::Estimate(value), Appraisal::Proven);
            (MoveStatistics { step: edge.step, visits: edge.visits, appraisal }, edge.child)
        };
        let mut moves: Vec<_> = self.graph.edges_of(id).iter().map(candidate).collect();
        moves.sort_by_key(|(candidate, _)| {
            std::cmp::Reverse((candidate.appraisal.proven().unwrap_or(Ordering::Equal), candidate.visits))
        });
        moves
    }
}

fn lock<'a, 'b, M>(shared: &'a Mutex<Shared<'b, M>>) -> MutexGuard<'a, Shared<'b, M>> {
    shared.lock().expect("no thread panics in the graph")
}

/// One thread's simulations. `game` is left as it was.
fn simulate<G: Game>(game: &mut G, shared: &Mutex<Shared<G::Move>>) {
    // The moves that are on the board. One simulation mostly starts as the last did, so they stay.
    let mut played = Vec::new();
    let (mut path, mut line, mut priors) = (Vec::new(), Vec::new(), Vec::new());
    loop {
        let mut state = lock(shared);
        if state.graph.node(0).proven.is_some() || state.graph.bytes() > state.memory || state.meter.spend(1).is_none()
        {
            break;
        }
        let mut reached = Some(0);
        let mut widens = false;
        while let Some(node) = reached.filter(|&node| state.graph.node(node).proven.is_none() && path.len() < MAX_DEPTH)
        {
            let Some(edge) = state.graph.select(node) else {
                widens = state.graph.node(node).is_pruned;
                state.graph.update(node);
                break;
            };
            path.push((node, edge));
            let edge = &mut state.graph.edges[edge];
            line.push(edge.step);
            (reached, edge.pending) = (edge.child, edge.pending + 1);
        }

        if reached.is_none() || widens {
            drop(state);
            let common = played.iter().zip(&line).take_while(|(old, new)| old == new).count();
            played.drain(common..).rev().for_each(|step| game.undo(step));
            line[common..].iter().for_each(|&step| game.play(step));
            played.extend(&line[common..]);
            reached = lock(shared).graph.find(game.identity()).filter(|_| !widens);
            priors.clear();
            let appraisal = reached.is_none().then(|| game.appraise(&mut priors));
            state = lock(shared);
            reached = reached.or(appraisal
                .map(|appraisal| state.graph.expand((game.identity(), game.side()), appraisal, &priors, widens)));
        }

        for (node, edge) in path.drain(..).rev() {
            let edge = &mut state.graph.edges[edge];
            (edge.child, edge.visits, edge.pending) = (reached, edge.visits + 1, edge.pending - 1);
            state.graph.update(node);
            reached = Some(node);
        }
        line.clear();
        state.simulations += 1;
    }
    played.into_iter().rev().for_each(|step| game.undo(step));
}
