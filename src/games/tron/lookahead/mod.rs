//! Look-ahead for encodings: what search makes of each option.
//!
//! While an enemy can be reached, alpha-beta searches a `duel` and judges its leaves by their
//! `voronoi` regions. After that, the `endgame` looks for the longest walk.

mod chambers;
mod duel;
mod endgame;
mod filling;
mod voronoi;

pub use self::voronoi::{FEATURES, Split};
use self::{
    chambers::Chambers,
    duel::{Duel, Ply},
    endgame::Endgame,
};
use super::{Move, Situation};
use crate::{
    grid::plane::Row,
    search::{AlphaBeta, Analysis, Budget, Score, is_proven},
};

/// The search for one move, unless another budget is given.
pub const DEFAULT_BUDGET: Budget = Budget::Nodes(30_000);

/// 4 MB, which stays in the processor's cache.
const TABLE_ENTRIES: usize = 1 << 18;

/// What look-ahead says of one option.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Prospect {
    /// The option.
    pub step: Move,
    /// Higher is better. While an enemy can be reached it is about a thousand times the log-odds
    /// of winning. After that it is the cells that can be filled.
    pub value: Score,
    /// `Some(true)` for a proven win, and `Some(false)` for a proven loss.
    pub proven: Option<bool>,
    /// Once no enemy can be reached, the length of the longest walk found, this step included.
    pub fill: Option<usize>,
}

/// One player's searcher. What it learns on one turn helps on the next.
pub struct Lookahead {
    /// How much it may search for one move.
    pub budget: Budget,
    /// The positions that it has evaluated so far.
    pub evaluations: u64,
    searcher: AlphaBeta,
    chambers: Chambers,
    endgame: Endgame,
}

/// Calls a method that is generic over the planes' size, with the smallest that holds the board.
/// The size is the type of a row, the rows in a vector, and the number of vectors.
macro_rules! on_smallest_planes {
    ($lookahead:ident.$method:ident($situation:ident)) => {
        match ($situation.game.board().width(), $situation.game.board().height()) {
            (..=32, ..=16) => $lookahead.$method::<u32, 16, 1>($situation),
            (..=32, ..=32) => $lookahead.$method::<u32, 16, 2>($situation),
            (_, ..=40) => $lookahead.$method::<u64, 8, 5>($situation),
            _ => $lookahead.$method::<u64, 8, 8>($situation),
        }
    };
}

impl Lookahead {
    /// A searcher with `budget` for each move.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            evaluations: 0,
            searcher: AlphaBeta::new(TABLE_ENTRIES),
            chambers: Chambers::new(),
            endgame: Endgame::default(),
        }
    }

    /// Forgets the last game.
    pub fn new_game(&mut self) {
        self.searcher.forget();
        self.endgame.forget();
    }

    /// The counts that the evaluation weighs, for fitting its weights.
    pub fn split(&mut self, situation: &Situation) -> Split {
        on_smallest_planes!(self.split_duel(situation))
    }

    /// Every safe move's prospect, the best first.
    pub fn prospects(&mut self, situation: &Situation) -> Vec<Prospect> {
        if situation.reachable().is_empty() {
            return self.endgame.prospects(situation, &mut self.chambers, self.budget);
        }
        self.endgame.forget();
        let analysis = on_smallest_planes!(self.search_duel(situation));
        self.evaluations += analysis.evaluations;
        // With more enemies, some stand still in the search, so it proves nothing.
        let is_duel = situation.enemies().count() == 1;
        let mut prospects = Vec::new();
        for (ply, value) in analysis.moves {
            if let Ply::Go(step) = ply {
                let proven = (is_duel && is_proven(value)).then_some(value > 0);
                prospects.push(Prospect { step, value, proven, fill: None });
            }
        }
        prospects
    }

    fn split_duel<W: Row, const L: usize, const K: usize>(&mut self, situation: &Situation) -> Split {
        Duel::<W, L, K>::new(situation, &mut self.chambers).split()
    }

    fn search_duel<W: Row, const L: usize, const K: usize>(&mut self, situation: &Situation) -> Analysis<Ply> {
        let mut duel = Duel::<W, L, K>::new(situation, &mut self.chambers);
        self.searcher.analyse(&mut duel, self.budget)
    }
}

impl std::fmt::Debug for Lookahead {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Lookahead").field("budget", &self.budget).finish_non_exhaustive()
    }
}
