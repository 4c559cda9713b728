//! The player: the threat solver first, then tree search on the network, checked by the solver.

use std::{cmp::Ordering, num::NonZeroUsize, sync::Arc, time::Instant};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Board, Decision, Network, Point, SearchConstants, Turn,
    limits::{LimitMeter, Limits},
    position::Position,
    threats::{Demand, Prover, demand, win_by_fours},
};
use crate::{
    play::{Error, Fingerprint, Player},
    search::{AlphaBeta, Analysis, Appraisal, Budget, Game, Mcts, Search, Survey, is_proven},
    text::InputError,
};

/// The search for one move, unless another budget is given.
pub const DEFAULT_BUDGET: Budget = Budget::Nodes(20_000);
/// What the tree may take, unless another limit is given.
const DEFAULT_MEMORY: usize = 200 << 20;

/// The share of the budget for finding a win by fours.
const FOURS_SHARE: f64 = 0.03;
/// The tree search pauses at these shares of the budget, for the solver to check its best move.
const STAGES: [f64; 4] = [0.3, 0.5, 0.7, 0.85];
/// The solver visits about this many positions in the time of one simulation.
const SOLVER_SPEED: f64 = 4.0;
/// The first round of an alpha-beta search that has two limits.
const FIRST_ROUND_NODES: u64 = 64;
/// The best moves that a thought lists.
const CANDIDATES: usize = 6;

/// How to search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Method {
    /// Monte Carlo tree search
    #[default]
    Mcts,
    /// Alpha-beta over the policy's ten best moves, on one thread
    AlphaBeta,
}

/// A move, with what was thought of it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thought {
    /// The best play that was found for both sides. It starts with the move.
    pub line: Vec<Point>,
    /// The mover's chance of winning, with a draw as half.
    pub chance: f32,
    /// Whether that is proven.
    pub proven: bool,
    /// The simulations that were run. There are none for a forced move, or for a win by threats.
    pub simulations: u64,
    /// The best moves, each with its simulations and its chance.
    pub candidates: Vec<(Point, u32, f32)>,
}

fn chance(appraisal: Appraisal) -> f32 {
    (500.0 * (appraisal.value() + 1.0)).round() / 1000.0
}

/// The other side's chance, rounded alike.
pub(super) fn reversed(chance: f32) -> f32 {
    (1000.0 * (1.0 - chance)).round() / 1000.0
}

impl Thought {
    pub(super) fn new(line: Vec<Point>, appraisal: Appraisal) -> Self {
        Self {
            line,
            chance: chance(appraisal),
            proven: appraisal.proven().is_some(),
            simulations: 0,
            candidates: Vec::new(),
        }
    }

    fn of_search(Survey { moves, line, simulations }: Survey<Point>) -> Self {
        let tried = moves.iter().take(CANDIDATES).filter(|candidate| candidate.visits > 0);
        let candidates = tried.map(|tried| (tried.step, tried.visits, chance(tried.appraisal))).collect();
        Self { simulations, candidates, ..Self::new(line, moves[0].appraisal) }
    }
}

/// What it learns for one move helps with the next.
pub struct Engine {
    /// How much it may search for one move. A node is one simulation.
    pub budget: Budget,
    /// The threads that share the tree.
    pub threads: NonZeroUsize,
    /// How it searches.
    pub method: Method,
    network: Arc<Network>,
    tree: Mcts<Point>,
    prover: Prover,
}

impl Engine {
    /// An engine on one thread.
    pub fn new(network: Arc<Network>, budget: Budget) -> Self {
        let mut tree = Mcts::new(DEFAULT_MEMORY);
        tree.puct = network.search().puct();
        Self { budget, threads: NonZeroUsize::MIN, method: Method::Mcts, network, tree, prover: Prover::default() }
    }

    /// Forgets what it has learnt, as it must before another game.
    pub fn new_game(&mut self) {
        self.tree.forget();
        self.prover.forget(true);
    }

    /// Keeps the whole engine to about so many bytes, or to its usual limit.
    pub fn limit_memory(&mut self, bytes: Option<usize>) {
        // Growing and copying the tree needs room too.
        self.tree.memory = bytes.map_or(DEFAULT_MEMORY, |bytes| bytes / 5);
    }

    /// The network's chances for each move that is worth a thought, without search.
    pub fn policy(&self, board: &Board) -> Vec<(Point, f32)> {
        let mut priors = Vec::new();
        Position::new(&self.network, board.clone()).appraise(&mut priors);
        priors
    }

    /// The best move that it finds, or `None` if no point is left. It answers even after a five.
    pub fn think(&mut self, board: &Board) -> Option<Thought> {
        self.think_within(board, Limits::new(self.budget))
    }

    /// Its network.
    pub fn network(&self) -> &Arc<Network> {
        &self.network
    }

    /// The moves that are worth a thought, the best first: those of its `thought` on `board`, and then by the policy.
    pub(super) fn ranked_moves(&self, board: &Board, thought: &Thought) -> Vec<Point> {
        let searched = thought.candidates.iter().map(|&(point, ..)| point);
        let likely = self.policy(board).into_iter().sorted_by(|(_, one), (_, other)| other.total_cmp(one));
        thought.line[..1].iter().copied().chain(searched).chain(likely.map(|(point, _)| point)).unique().collect()
    }

    /// What it thinks of playing `point`, from a search of the position after it.
    pub(super) fn think_of(&mut self, board: &Board, point: Point, limits: Limits) -> Thought {
        let mut after = board.clone();
        after.push(point);
        if let Some(ending) = after.ending() {
            return Thought::new(vec![point], Appraisal::Proven(ending.result_for(board.mover())));
        }
        let reply = self.think_within(&after, limits).expect("a game that is not over has a move");
        let line = [vec![point], reply.line].concat();
        Thought { line, chance: reversed(reply.chance), candidates: Vec::new(), ..reply }
    }

    /// Up to `count` good moves, the best first. That one has half of `limits`, and the others share the rest.
    pub(super) fn best_moves(&mut self, board: &Board, count: usize, limits: Limits) -> Option<Vec<Thought>> {
        let best = self.think_within(board, if count > 1 { limits.share(0.5, 0.5) } else { limits })?;
        let others = self.ranked_moves(board, &best).into_iter().take(count).skip(1).collect_vec();
        let share = 0.5 / others.len().max(1) as f64;
        let mut thoughts = vec![best];
        for point in others {
            thoughts.push(self.think_of(board, point, limits.share(share, share).restarted()));
        }
        thoughts[1..].sort_by(|one, other| other.chance.total_cmp(&one.chance));
        Some(thoughts)
    }

    /// [`think`](Self::think) under `limits` in place of its budget.
    pub(super) fn think_within(&mut self, board: &Board, limits: Limits) -> Option<Thought> {
        let mut board = board.clone();
        if board.ending().is_some() {
            return board
                .empty()
                .iter()
                .next()
                .map(|point| Thought::new(vec![point], Appraisal::Proven(Ordering::Less)));
        }
        let network = Arc::clone(&self.network);
        let mut position = Position::new(&network, board.clone());
        let mut priors = Vec::new();
        let appraisal = position.appraise(&mut priors);
        if !matches!(demand(&mut board), Demand::Defend(_) | Demand::Nothing) {
            return Some(Thought::new(vec![priors[0].0], appraisal));
        }
        self.prover.forget(false);
        let mut solver = Solver { prover: &mut self.prover, board, limits, constants: *network.search() };
        let won = |line| Thought::new(line, Appraisal::Proven(Ordering::Greater));
        if let [(only, _)] = priors[..] {
            return Some(solver.win().map_or_else(|| Thought::new(vec![only], appraisal), won));
        } else if self.method == Method::AlphaBeta {
            return solver.win().map(won).or_else(|| alpha_beta(&mut position, limits));
        }
        let mut win = None;
        let survey = self.tree.lead(self.threads, &mut position, limits.node_budget(), |search| {
            win = solver.win();
            if win.is_none() {
                search_in_stages(search, &mut solver, limits);
            }
        });
        Some(win.map_or_else(|| Thought::of_search(survey), won))
    }
}

/// The threat solver's part in one move.
struct Solver<'a> {
    prover: &'a mut Prover,
    board: Board,
    limits: Limits<'a>,
    constants: SearchConstants,
}

impl<'a> Solver<'a> {
    fn meter(&self, share: f64) -> LimitMeter<'a> {
        self.limits.share(SOLVER_SPEED * share, share).meter()
    }

    /// A win for the side to move, by fours if there is one.
    fn win(&mut self) -> Option<Vec<Point>> {
        let mut meter = self.meter(FOURS_SHARE);
        let by_fours = win_by_fours(&mut self.board, &mut meter).flatten();
        by_fours.or_else(|| self.win_by_threats(self.constants.attack))
    }

    fn win_by_threats(&mut self, share: f64) -> Option<Vec<Point>> {
        let mut meter = self.meter(share);
        self.prover.prove(&mut self.board, &mut meter).flatten()
    }

    fn refutes(&mut self, point: Point) -> bool {
        self.board.push(point);
        let win = self.win_by_threats(self.constants.check);
        self.board.undo();
        win.is_some()
    }
}

/// Grows the tree until `limits` are reached, and has the solver check the best move on the way.
fn search_in_stages(search: &mut Search<Position>, solver: &mut Solver, limits: Limits) {
    for stage in STAGES {
        let stage = limits.share(stage, stage);
        search.simulate_while(|simulations| stage.allows_another(simulations));
        let best = search.survey().moves[0];
        if best.appraisal.proven().is_none() && solver.refutes(best.step) {
            search.refute(best.step);
        }
    }
    search.simulate_while(|simulations| limits.allows_another(simulations));
}

/// Alpha-beta cannot pause. To keep two limits, it starts again with twice the nodes while there is time for that.
fn analyse(position: &mut Position, limits: Limits) -> Analysis<Point> {
    let mut search = AlphaBeta::new(1 << 16);
    let mut nodes_left = match (limits.nodes, limits.time_left()) {
        (Some(nodes), Some(_)) => nodes,
        (None, Some(time)) => return search.analyse(position, Budget::Time(time)),
        (nodes, None) => return search.analyse(position, nodes.map_or(Budget::UNLIMITED, Budget::Nodes)),
    };
    let mut round = FIRST_ROUND_NODES.min(nodes_left);
    loop {
        let started = Instant::now();
        let analysis = search.analyse(position, Budget::Nodes(round));
        nodes_left = nodes_left.saturating_sub(analysis.nodes);
        let is_certain = analysis.nodes < round;
        let has_time = limits.time_left().is_some_and(|left| left > 3 * started.elapsed());
        if is_certain || nodes_left <= round || !has_time || limits.must_stop() {
            return analysis;
        }
        round = nodes_left.min(2 * round);
    }
}

fn alpha_beta(position: &mut Position, limits: Limits) -> Option<Thought> {
    let analysis = analyse(position, limits);
    let &(point, score) = analysis.moves.first()?;
    // Only some moves were tried, so not even a decisive score is a proof.
    let value = if is_proven(score) { score.signum() as f32 } else { (score as f32 / 2000.0).tanh() };
    Some(Thought { simulations: analysis.nodes, ..Thought::new(vec![point], Appraisal::Estimate(value)) })
}

impl Player<super::Game> for Engine {
    fn start(&mut self, _: &Board, _: usize) -> Result<(), Error> {
        self.new_game();
        Ok(())
    }

    /// Its thought costs nothing more, so it is always given.
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let thought = self.think(turn.game).ok_or_else(|| Error::Illegal("the board is full".into()))?;
        Ok(Decision { step: thought.line[0], reason: Some(thought) })
    }

    /// The tree is large, and the other entrants may play for long before this one does again.
    fn finish(&mut self, _: &Board, _: &[usize]) {
        self.tree.forget();
    }

    fn identify(&self, fingerprint: &mut Fingerprint) -> Result<(), InputError> {
        self.network.identify(fingerprint);
        Ok(())
    }
}
