//! Alpha-beta with a transposition table, move ordering and iterative deepening.
//!
//! The table's move is tried first, or else the one that last refuted a line at the same depth (the
//! killer), then the rest in the game's order. Moves after the first need only be shown to be no
//! better, which a window of width one does cheaply (principal variation search). A game may
//! allow that to be tried at less depth first (late move reductions).

use super::{
    Budget, Game, Meter, PROVEN_WIN, Score, Solution, WIN, is_proven,
    table::{ANY_DEPTH, Bound, Entry, NO_MOVE, Table},
};

const INFINITY: Score = 2 * WIN;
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
        let round = game.plies_a_round();
        let mut moves = Vec::new();
        if game.outcome().is_none() {
            game.moves(&mut moves);
        }
        let mut moves: Vec<_> = moves.into_iter().map(|step| RootMove { step, score: 0 }).collect();
        let meter = Meter::new(budget);
        let mut search = Search::new(game, &mut self.table, Meter::new(Budget::UNLIMITED));
        search.deepen(&mut moves, round, true);
        let first_nodes = std::mem::replace(&mut search.meter, meter).nodes();

        let mut depth = round;
        while depth < MAX_DEPTH && std::mem::take(&mut search.met_horizon) {
            let exact = search.meter.used() < EXACT_SHARE;
            if !exact && is_decided(&moves) {
                break;
            }
            if search.deepen(&mut moves, depth + round, exact).is_none() {
                break;
            }
            depth += round;
        }
        Analysis {
            moves: moves.into_iter().map(|RootMove { step, score }| (step, score)).collect(),
            depth,
            nodes: first_nodes + search.meter.nodes(),
            evaluations: search.evaluations,
        }
    }
}

/// A move at the root, with its latest score.
#[derive(Clone, Copy)]
struct RootMove<M> {
    step: M,
    score: Score,
}

/// Whether no deeper search can change the choice: the first move wins, or all the others lose.
fn is_decided<M>(moves: &[RootMove<M>]) -> bool {
    moves[0].score >= PROVEN_WIN || moves[1..].iter().all(|other| other.score <= -PROVEN_WIN)
}

struct Search<'a, G: Game> {
    game: &'a mut G,
    table: &'a mut Table,
    meter: Meter,
    /// The moves of every position on the current line.
    stack: Vec<G::Move>,
    /// For each ply, the move that last caused a cut-off there.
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
    fn deepen(&mut self, moves: &mut [RootMove<G::Move>], depth: u16, exact: bool) -> Option<()> {
        let mut rescored = 0;
        while let Some(&root_move) = moves.get(rescored) {
            let best = moves[0].score;
            let score = if is_proven(root_move.score) {
                Some(root_move.score)
            } else if rescored == 0 || exact {
                self.try_move(root_move.step, 0, depth, -INFINITY, INFINITY)
            } else {
                self.compare_with_best(root_move, best, depth)
            };
            let Some(score) = score else { break };
            moves[rescored].score = score;
            if score > best {
                moves[..=rescored].rotate_right(1);
            }
            rescored += 1;
        }
        if let Some((best, others)) = moves.split_first_mut()
            && best.score > -PROVEN_WIN
        {
            for stale in &mut others[rescored.saturating_sub(1)..] {
                stale.score = stale.score.min(best.score - 1);
            }
        }
        moves.sort_by_key(|root_move| -root_move.score);
        (rescored == moves.len()).then_some(())
    }

    /// The score of a root move if it beats `best`, and otherwise a bound, found with a null window.
    fn compare_with_best(&mut self, root_move: RootMove<G::Move>, best: Score, depth: u16) -> Option<Score> {
        let bound = self.try_move(root_move.step, 0, depth, best, best + 1)?;
        Some(if bound > best {
            // It is known to be better, even if the budget does not last to say by how much.
            self.try_move(root_move.step, 0, depth, best, INFINITY).unwrap_or(bound)
        } else if bound > -PROVEN_WIN {
            bound.min(root_move.score).min(best - 1)
        } else {
            bound
        })
    }

    /// The score after `step`, for the side that plays it.
    #[inline(always)]
    fn try_move(&mut self, step: G::Move, ply: usize, depth: u16, alpha: Score, beta: Score) -> Option<Score> {
        let side = self.game.side();
        let depth = if depth == ANY_DEPTH { depth } else { depth - 1 };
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
        // The root is always searched, since it must name a move.
        if let Some(entry) = known
            && ply > 0
            && entry.depth >= depth
            && entry.cuts_off(alpha, beta)
        {
            self.met_horizon |= entry.depth != ANY_DEPTH;
            return Some(entry.score);
        }
        if depth == 0 {
            return Some(self.evaluate(key));
        }

        let first = self.stack.len();
        self.game.moves(&mut self.stack);
        let count = self.stack.len() - first;
        self.killers.resize(self.killers.len().max(ply + 1), None);
        let favourite = self.favourite(&self.stack[first..], known, ply);
        let others = (0..count).filter(|&index| index != favourite);

        let horizon_before = std::mem::take(&mut self.met_horizon);
        let mut best = -INFINITY;
        let mut best_index = favourite;
        let mut bound = Bound::AtMost;
        for index in [favourite].into_iter().chain(others) {
            let step = self.stack[first + index];
            let is_late = index != favourite && depth != ANY_DEPTH;
            let score = self.search_move(step, is_late, ply, depth, alpha, beta)?;
            if score > best {
                best = score;
                best_index = index;
            }
            if score >= beta {
                bound = Bound::AtLeast;
                self.killers[ply] = Some(step);
                break;
            }
            if score > alpha {
                alpha = score;
                bound = Bound::Exact;
            }
        }
        if ply == 0 {
            self.best_at_root = Some(self.stack[first + best_index]);
        }
        self.stack.truncate(first);
        let depth = if self.met_horizon { depth } else { ANY_DEPTH };
        self.met_horizon |= horizon_before;
        self.table.put(Entry { key, score: best, depth, best: best_index.min(NO_MOVE.into()) as u8, bound });
        Some(best)
    }

    /// Scores a position at the horizon, and stores the score under `key`.
    #[inline(always)]
    fn evaluate(&mut self, key: u64) -> Score {
        let estimate = self.game.evaluate();
        self.evaluations += 1;
        self.met_horizon |= !estimate.settled;
        let depth = if estimate.settled { ANY_DEPTH } else { 0 };
        self.table.put(Entry { key, score: estimate.score, depth, best: NO_MOVE, bound: Bound::Exact });
        estimate.score
    }

    /// The place in `moves` of the one to try first: the table's, or else the killer.
    #[inline(always)]
    fn favourite(&self, moves: &[G::Move], known: Option<Entry>, ply: usize) -> usize {
        match known {
            Some(Entry { best, .. }) if best != NO_MOVE && usize::from(best) < moves.len() => best.into(),
            _ => moves.iter().position(|&step| Some(step) == self.killers[ply]).unwrap_or(0),
        }
    }

    /// Scores `step` by up to three searches, each dearer than the last. A late move is dropped as
    /// soon as one of them shows it to be no better than `alpha`.
    #[inline(always)]
    fn search_move(
        &mut self,
        step: G::Move,
        is_late: bool,
        ply: usize,
        depth: u16,
        alpha: Score,
        beta: Score,
    ) -> Option<Score> {
        let round = self.game.plies_a_round();
        let mut score = alpha + 1;
        // Late move reduction: a round less deep.
        if is_late && self.game.allows_reductions() && depth > round && !is_proven(alpha) {
            score = self.try_move(step, ply, depth - round, alpha, alpha + 1)?;
        }
        // Principal variation search: the full depth, but a null window.
        if is_late && score > alpha && alpha + 1 < beta {
            score = self.try_move(step, ply, depth, alpha, alpha + 1)?;
        }
        // The full window, unless the null window has shown a cut-off already.
        if score > alpha && (score < beta || alpha + 1 == beta) {
            score = self.try_move(step, ply, depth, alpha, beta)?;
        }
        Some(score)
    }
}
