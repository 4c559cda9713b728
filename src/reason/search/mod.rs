//! Adversarial search over one [`Game`] trait: plain minimax, alpha-beta with all its aids, and
//! Monte Carlo tree search.
//!
//! ```
//! use ludologic::{nim::{Convention, Position, Rules}, search::{AlphaBeta, Budget, WIN, minimax}};
//!
//! let rules = Rules::new(Convention::Normal);
//! let mut game = Position::new(&rules, &[1, 2, 4]);
//! let slow = minimax(&mut game, u16::MAX, Budget::UNLIMITED).unwrap();
//! let quick = AlphaBeta::new(1 << 10).solve(&mut game, Budget::UNLIMITED).unwrap();
//! assert_eq!((slow.score, quick.score), (WIN, WIN));
//! assert!(quick.nodes < slow.nodes);
//! ```

mod alpha_beta;
mod budget;
mod graph;
mod mcts;
mod minimax;
mod node;
mod path;
mod simulation;
mod table;

pub use alpha_beta::{AlphaBeta, Analysis};
pub use budget::{Budget, Meter};
pub use graph::Puct;
pub use mcts::{Appraisal, Mcts, MoveStatistics, Search, Survey};
pub use minimax::minimax;
pub use path::{Path, astar};

/// How good a position is for the side to move.
pub type Score = i32;

/// The score of a won game. Anything from half of this up counts as a proven win, so a game may
/// take a little off for a win that comes late.
pub const WIN: Score = 1_000_000;

/// The least score that is a proven win.
const PROVEN_WIN: Score = WIN / 2;

/// Whether `score` is a proven win or loss.
pub const fn is_proven(score: Score) -> bool {
    score.abs() >= PROVEN_WIN
}

/// A game between two sides, searched by making and unmaking moves in place.
///
/// A side may move several times in a row, so a coalition of players can be one side.
pub trait Game {
    /// A move.
    type Move: Copy + Eq;

    /// Iterative deepening adds this many moves at a time.
    fn plies_a_round(&self) -> u16 {
        1
    }

    /// Whether a move that is not the favourite may be searched a round less deep first, and be
    /// dropped if it looks no better then. The search goes deeper so, but only its proven scores
    /// are still those of minimax.
    fn allows_reductions(&self) -> bool {
        false
    }

    /// Which side is to move.
    fn side(&self) -> bool;

    /// The result for the side to move, if the game is over.
    fn outcome(&self) -> Option<Score>;

    /// Appends the legal moves, the most promising first. A game that is not over has at least one.
    fn moves(&self, moves: &mut Vec<Self::Move>);

    /// Makes a move.
    fn play(&mut self, step: Self::Move);

    /// Takes back the last move, which was `step`.
    fn undo(&mut self, step: Self::Move);

    /// Judges a position where the search stops, for the side to move.
    fn evaluate(&mut self) -> Estimate;

    /// Judges a position for [`Mcts`], and lists the moves to try, each with the chance that it is the
    /// best. With a proven result, the first must be one that gets it, unless the game is over.
    ///
    /// By default all legal moves are equally likely, and an estimate is taken to be a thousand
    /// times the log-odds of winning.
    fn appraise(&mut self, priors: &mut Vec<(Self::Move, f32)>) -> Appraisal {
        if let Some(score) = self.outcome() {
            return Appraisal::Proven(score.cmp(&0));
        }
        let mut moves = Vec::new();
        self.moves(&mut moves);
        priors.extend(moves.iter().map(|&step| (step, 1.0 / moves.len() as f32)));
        Appraisal::Estimate((self.evaluate().score as f32 / 2000.0).tanh())
    }

    /// A hash of all that matters to the position's score, the side to move included.
    fn key(&self) -> u64;

    /// A hash that tells apart even positions that are mirror images, since [`Mcts`] keeps their
    /// moves. A game whose [`key`](Self::key) does not must supply it.
    fn identity(&self) -> u64 {
        self.key()
    }
}

/// A judgement of a position without search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Estimate {
    /// The score.
    pub score: Score,
    /// Whether searching deeper from here would be a waste.
    pub settled: bool,
}

/// The result of a search that finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution<M> {
    /// The position's score.
    pub score: Score,
    /// A move that gets it, unless the game is over.
    pub best: Option<M>,
    /// The positions visited.
    pub nodes: u64,
}

/// Scrambles `value` into a hash (SplitMix64). Sums or xors of these make good keys.
pub const fn mix(value: u64) -> u64 {
    let value = value.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let value = (value ^ value >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let value = (value ^ value >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    value ^ value >> 31
}
