//! Alpha-beta with a transposition table, move ordering and iterative deepening.
//!
//! The table's move is tried first, or else the one that last refuted a line at the same depth (the
//! killer), then the rest in the game's order. Moves after the first need only be shown to be no
//! better, which a window of width one does cheaply (principal variation search). A game may
//! allow that to be tried at less depth first (late move reductions).

use super::{
    Budget, Game, Meter, Score, Solution, WIN, is_proven,
    table::{Bound, Entry, Table},
};

const INFINITY: Score = 2 * WIN;
const ANY_DEPTH: u16 = u16::MAX;
/// Iterative deepening ends here at the latest.
const MAX_DEPTH: u16 = 400;
/// Every move gets an exact score until this share of the budget is used. After that the worse
/// moves get only bounds, which lets the search go deeper.
const EXACT_SHARE: f64 = 0.1;

/// A searcher. Its table carries over from one search to the next.
pub struct AlphaBeta {
    table: Table,
}

/// What iterative deepening found.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Analysis<M> {
    /// Every legal move with its score, the best first. The best's is from the deepest search.
    /// Another's is the least of its last exact score and the bounds that deeper searches put on it.
    pub moves: Vec<(M, Score)>,
    /// The depth of the last search that finished.
    pub depth: u16,
    /// The positions visited.
    pub nodes: u64,
    /// The positions that were evaluated.
    pub evaluations: u64,
}

impl AlphaBeta {
    /// A searcher whose table has so many entries, of 16 bytes each. With 0 it has no table.
    pub fn new(entries: usize) -> Self {
        Self { table: Table::new(entries) }
    }

    /// Empties the table.
    pub fn forget(&mut self) {
        self.table.clear();
    }

    /// Searches to the end of the game, or returns `None` if `budget` runs out.
    pub fn solve<G: Game>(&mut self, game: &mut G, budget: Budget) -> Option<Solution<G::Move>> {
        self.search(game, ANY_DEPTH, budget)
    }

    /// Scores `game` by looking `depth` moves ahead, or returns `None` if `budget` runs out.
    pub fn search<G: Game>(&mut self, game: &mut G, depth: u16, budget: Budget) -> Option<Solution<G::Move>> {
        let mut search = Search::new(game, &mut self.table, Meter::new(budget));
        let score = search.visit(0, depth, -WIN, WIN)?;
        Some(Solution { score, best: search.best_at_root, nodes: search.meter.nodes() })
    }

    /// Searches ever deeper until `budget` runs out or the result is certain. The first round of
    /// moves is always searched, whatever the budget.
    pub fn analyse<G: Game>(&mut self, game: &mut G, budget: Budget) -> Analysis<G::Move> {
        let (round, mut moves) = (game.plies_a_round(), Vec::new());
        if game.outcome().is_none() {
            game.moves(&mut moves);
        }
        let mut moves: Vec<_> = moves.into_iter().map(|step| (step, 0)).collect();
        let meter = Meter::new(budget);
        let mut search = Search::new(game, &mut self.table, Meter::new(Budget::UNLIMITED));
        search.deepen(&mut moves, round, true);
        let first_nodes = std::mem::replace(&mut search.meter, meter).nodes();

        let mut depth = round;
        while depth < MAX_DEPTH && std::mem::take(&mut search.met_horizon) {
            let exact = search.meter.used() < EXACT_SHARE;
            let decided = moves[0].1 >= WIN / 2 || moves[1..].iter().all(|other| other.1 <= -WIN / 2);
            if (decided && !exact) || search.deepen(&mut moves, depth + round, exact).is_none() {
                break;
            }
            depth += round;
        }
        Analysis { moves, depth, nodes: first_nodes + search.meter.nodes(), evaluations: search.evaluations }
    }
}

struct Search<'a, G: Game> {
    game: &'a mut G,
    table: &'a mut Table,
    meter: Meter,
    /// The moves of every position on the current line.
    stack: Vec<G::Move>,
    killers: Vec<Option<G::Move>>,
    best_at_root: Option<G::Move>,
    /// Whether some line was cut short by depth, so that a deeper search may differ.
    met_horizon: bool,
    evaluations: u64,
}

impl<'a, G: Game> Search<'a, G> {
    fn new(game: &'a mut G, table: &'a mut Table, meter: Meter) -> Self {
        Self {
            game,
            table,
            meter,
            stack: Vec::new(),
            killers: Vec::new(),
            best_at_root: None,
            met_horizon: false,
            evaluations: 0,
        }
    }

    /// Rescores the root's `moves`, keeping the best first. If the budget runs out midway, the
    /// moves not yet rescored stay behind it.
    fn deepen(&mut self, moves: &mut [(G::Move, Score)], depth: u16, exact: bool) -> Option<()> {
        let mut rescore = |index: usize, moves: &mut [(G::Move, Score)]| {
            let ((step, old), best) = (moves[index], moves[0].1);
            let score = match index {
                _ if is_proven(old) => old,
                0 => self.try_move(step, 0, depth, -INFINITY, INFINITY)?,
                _ if exact => self.try_move(step, 0, depth, -INFINITY, INFINITY)?,
                _ => match self.try_move(step, 0, depth, best, best + 1)? {
                    bound if bound <= best && bound > -WIN / 2 => bound.min(old).min(best - 1),
                    bound if bound <= best => bound,
                    bound => self.try_move(step, 0, depth, best, INFINITY).unwrap_or(bound),
                },
            };
            moves[index].1 = score;
            if score > best {
                moves[..=index].rotate_right(1);
            }
            Some(())
        };
        let unfinished = (0..moves.len()).find(|&index| rescore(index, moves).is_none());
        if let Some(&(_, best)) = moves.first().filter(|best| best.1 > -WIN / 2) {
            let stale = unfinished.map_or(moves.len(), |index| index.max(1));
            moves[stale..].iter_mut().for_each(|other| other.1 = other.1.min(best - 1));
        }
        moves.sort_by_key(|scored| -scored.1);
        unfinished.is_none().then_some(())
    }

    /// The score after `step`, for the side that plays it.
    #[inline(always)]
    fn try_move(&mut self, step: G::Move, ply: usize, depth: u16, alpha: Score, beta: Score) -> Option<Score> {
        let (side, depth) = (self.game.side(), if depth == ANY_DEPTH { depth } else { depth - 1 });
        self.game.play(step);
        let score = if self.game.side() == side {
            self.visit(ply + 1, depth, alpha, beta)
        } else {
            self.visit(ply + 1, depth, -beta, -alpha).map(|score| -score)
        };
        self.game.undo(step);
        score
    }

    /// The position's score if it lies between `alpha` and `beta`, and otherwise a bound beyond them.
    fn visit(&mut self, ply: usize, depth: u16, mut alpha: Score, beta: Score) -> Option<Score> {
        self.meter.spend(1)?;
        if let Some(score) = self.game.outcome() {
            return Some(score);
        }
        let key = self.game.key();
        let known = self.table.get(key);
        if let Some(entry) = known.filter(|entry| ply > 0 && entry.depth >= depth) {
            let answers = match entry.bound {
                Bound::AtLeast => entry.score >= beta,
                Bound::AtMost => entry.score <= alpha,
                _ => true,
            };
            if answers {
                self.met_horizon |= entry.depth != ANY_DEPTH;
                return Some(entry.score);
            }
        }
        if depth == 0 {
            let estimate = self.game.evaluate();
            self.evaluations += 1;
            self.met_horizon |= !estimate.settled;
            let depth = if estimate.settled { ANY_DEPTH } else { 0 };
            self.table.put(Entry { key, score: estimate.score, depth, best: u8::MAX, bound: Bound::Exact });
            return Some(estimate.score);
        }

        let first = self.stack.len();
        self.game.moves(&mut self.stack);
        let (count, round) = (self.stack.len() - first, self.game.plies_a_round());
        self.killers.resize(self.killers.len().max(ply + 1), None);
        let killer = || self.stack[first..].iter().position(|&step| Some(step) == self.killers[ply]);
        let remembered = known.map(|entry| usize::from(entry.best)).filter(|&best| best < count.min(u8::MAX.into()));
        let favourite = remembered.or_else(killer).unwrap_or(0);

        let horizon_before = std::mem::take(&mut self.met_horizon);
        let (mut best, mut best_index, mut bound) = (-INFINITY, favourite, Bound::AtMost);
        for index in [favourite].into_iter().chain((0..count).filter(|&index| index != favourite)) {
            let step = self.stack[first + index];
            let mut score = alpha + 1;
            let is_late = index != favourite && depth != ANY_DEPTH;
            if is_late && self.game.allows_reductions() && depth > round && !is_proven(alpha) {
                score = self.try_move(step, ply, depth - round, alpha, alpha + 1)?;
            }
            if is_late && score > alpha && alpha + 1 < beta {
                score = self.try_move(step, ply, depth, alpha, alpha + 1)?;
            }
            if score > alpha && (score < beta || alpha + 1 == beta) {
                score = self.try_move(step, ply, depth, alpha, beta)?;
            }
            if score > best {
                (best, best_index) = (score, index);
            }
            if score >= beta {
                (bound, self.killers[ply]) = (Bound::AtLeast, Some(step));
                break;
            }
            if score > alpha {
                (alpha, bound) = (score, Bound::Exact);
            }
        }
        if ply == 0 {
            self.best_at_root = Some(self.stack[first + best_index]);
        }
        self.stack.truncate(first);
        let depth = if self.met_horizon { depth } else { ANY_DEPTH };
        self.met_horizon |= horizon_before;
        self.table.put(Entry { key, score: best, depth, best: best_index.min(u8::MAX.into()) as u8, bound });
        Some(best)
    }
}
