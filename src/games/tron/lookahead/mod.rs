//! Look-ahead for encodings: what search makes of each option.

mod chambers;
mod duel;
mod filling;
mod voronoi;

use fastrand::Rng;
use itertools::Itertools;

pub use self::voronoi::{FEATURES, Split};
use self::{
    chambers::Chambers,
    duel::{Duel, Ply},
    filling::Walk,
};
use super::{Move, Situation};
use crate::{
    grid::Cell,
    search::{AlphaBeta, Budget, Meter, Score, WIN},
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
    /// The longest walks found on the last turn, one for each option.
    walks: Vec<Vec<Cell>>,
}

/// Runs `$body` with `$duel` on the smallest planes that hold the board.
macro_rules! with_duel {
    ($situation:expr, $chambers:expr, |$duel:pat_param| $body:expr) => {{
        macro_rules! on {
            ($row:ty, $lanes:literal, $vectors:literal) => {{
                let $duel = Duel::<$row, $lanes, $vectors>::new($situation, $chambers);
                $body
            }};
        }
        match ($situation.game.board().width(), $situation.game.board().height()) {
            (..=32, ..=16) => on!(u32, 16, 1),
            (..=32, ..=32) => on!(u32, 16, 2),
            (_, ..=40) => on!(u64, 8, 5),
            _ => on!(u64, 8, 8),
        }
    }};
}

impl Lookahead {
    /// A searcher with `budget` for each move.
    pub fn new(budget: Budget) -> Self {
        Self {
            budget,
            evaluations: 0,
            searcher: AlphaBeta::new(TABLE_ENTRIES),
            chambers: Chambers::new(),
            walks: Vec::new(),
        }
    }

    /// Forgets the last game.
    pub fn new_game(&mut self) {
        self.searcher.forget();
        self.walks.clear();
    }

    /// The counts that the evaluation weighs, for fitting its weights.
    pub fn split(&mut self, situation: &Situation) -> Split {
        with_duel!(situation, &mut self.chambers, |mut duel| duel.split())
    }

    /// Every safe move's prospect, the best first.
    pub fn prospects(&mut self, situation: &Situation) -> Vec<Prospect> {
        if situation.reachable().is_empty() {
            return self.fill(situation);
        }
        self.walks.clear();
        let analysis =
            with_duel!(situation, &mut self.chambers, |mut duel| self.searcher.analyse(&mut duel, self.budget));
        self.evaluations += analysis.evaluations;
        // With more enemies, some stand still in the search, so it proves nothing.
        let is_duel = situation.enemies().count() == 1;
        let prospect = |(ply, value): (Ply, Score)| {
            let Ply::Go(step) = ply else { return None };
            Some(Prospect { step, value, proven: (is_duel && value.abs() >= WIN / 2).then_some(value > 0), fill: None })
        };
        analysis.moves.into_iter().filter_map(prospect).collect()
    }

    fn fill(&mut self, situation: &Situation) -> Vec<Prospect> {
        let (game, free, mut meter) = (situation.game, situation.free(), Meter::new(self.budget));
        let mut rng = Rng::with_seed(game.round() as u64);
        let followed = self.walks.iter().find(|walk| walk[0] == situation.head()).map_or(&[][..], |walk| &walk[1..]);
        let mut start = |(step, cell): (Move, Cell)| {
            let usable = followed.first() == Some(&cell) && followed.iter().all(|&cell| free.contains(cell));
            let walk = Walk::new(free, if usable { followed.to_vec() } else { vec![cell] }, &mut rng);
            (step, walk, 1 + self.chambers.bound(free, cell) as usize)
        };
        let mut options = situation.options().map(&mut start).collect_vec();

        // Against one enemy, outlasting its bound wins, and nothing more is worth searching for.
        let rival = situation.enemies().exactly_one().ok().map(|seat| game.head(seat));
        let rival_most = rival.map(|head| self.chambers.bound(free, head) as usize);
        loop {
            let longest = options.iter().map(|option| option.1.cells.len()).max().unwrap_or(0);
            let hopeful =
                options.iter_mut().filter(|option| option.2 > longest && rival_most.is_none_or(|most| longest <= most));
            let tried: Option<Vec<()>> =
                hopeful.map(|option| option.1.improve(&mut rng, &mut self.chambers, &mut meter)).collect();
            if tried.is_none_or(|tried| tried.is_empty()) {
                break;
            }
        }

        let rival_least = rival.map(|head| Walk::new(free, vec![head], &mut rng).cells.len() - 1);
        let prospect = |(step, walk, most): &(Move, Walk, usize)| {
            let length = walk.cells.len();
            let (wins, loses) =
                (rival_most.is_some_and(|theirs| length > theirs), rival_least.is_some_and(|theirs| theirs > *most));
            Prospect {
                step: *step,
                value: length as Score,
                proven: (wins || loses).then_some(wins),
                fill: Some(length),
            }
        };
        let prospects = options.iter().map(prospect).sorted_by_key(|prospect| -prospect.value).collect();
        self.walks = options.into_iter().map(|option| option.1.cells).collect();
        prospects
    }
}

impl std::fmt::Debug for Lookahead {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.debug_struct("Lookahead").field("budget", &self.budget).finish_non_exhaustive()
    }
}
