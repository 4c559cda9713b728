//! The answer to a puzzle: whether the side to move can force a win, how quickly, and the proof.

use serde::Serialize;

use super::{
    Prover,
    exhaustive::Exhaustive,
    guided::{ANY_LENGTH, Guided},
    proof::{Proof, StepId},
    vcf,
};
use crate::{
    renju::{
        Board, Network, Point,
        board::Makes,
        limits::{LimitMeter, Limits},
    },
    search::Budget,
};

/// What `solve` may search unless another budget is given: a few seconds for a win, and a part of one for a shorter win.
pub const SOLVE_EFFORT: Effort = Effort { finding: Budget::Nodes(2_000_000), shortening: Budget::Nodes(150_000) };

/// Every win of up to so many plies is looked for before any other, since that is quick.
const SHORT: usize = 5;
/// The share of the budget for those.
const SHORT_SHARE: f64 = 0.01;
/// A puzzle is spoilt if such a win is missed, so the search for one may take so many times the budget for shortening.
const SHORT_OVERTIME: f64 = 3.0;
/// If no win is found, this share more goes to ruling out those by fours and threes.
const THREES_SHARE: f64 = 0.05;

/// How much the solver may search. A node is one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effort {
    /// The search for a win ends with this.
    pub finding: Budget,
    /// Once it has one, the search for a shorter win ends with this. It counts from the start too.
    /// That for a win in three moves may take three times as much, within `finding`.
    pub shortening: Budget,
}

impl From<Budget> for Effort {
    fn from(budget: Budget) -> Self {
        Self { finding: budget, shortening: budget }
    }
}

/// Whether the side to move can force a win.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "method", rename_all = "snake_case")]
pub enum ForcedWin {
    /// It can make five at once.
    Five {
        /// That one move.
        line: Vec<Point>,
    },
    /// It wins by continuous fours.
    Vcf {
        /// The fewest fours that do it, the one that cannot be stopped included.
        fours: usize,
        /// Those fours, with the blocks between them.
        line: Vec<Point>,
        /// Every move that starts a win by fours, of any length.
        first_moves: Vec<Point>,
    },
    /// It wins by threats: fours, threes, and quiet moves that threaten to win.
    Vct {
        /// The win against the longest defence, up to a four that cannot be stopped.
        line: Vec<Point>,
    },
    /// It has no win by fours and threes, and none with quiet threats was found.
    None,
    /// It has no win by fours, and the budget ended before one with threes was found or ruled out.
    NoVcf,
    /// The budget ended before a win by fours was found or ruled out.
    Unknown,
}

impl ForcedWin {
    /// The win of [`Solution::find`], with all of `budget` spent on finding one.
    pub fn find(board: &Board, budget: Budget) -> Self {
        Solution::find(board, Effort { finding: budget, shortening: Budget::Nodes(0) }).win
    }

    /// The winning line, or no moves.
    pub fn line(&self) -> &[Point] {
        match self {
            Self::Five { line } | Self::Vcf { line, .. } | Self::Vct { line } => line,
            Self::None | Self::NoVcf | Self::Unknown => &[],
        }
    }
}

/// All that the solver found out about a position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The simplest kind of win.
    pub win: ForcedWin,
    /// The shortest win that was found, against every defence. It may be by threats where `win` is by fours.
    pub proof: Option<Proof>,
    /// It is proven that no win of any kind has fewer plies than this.
    pub at_least: usize,
}

impl Solution {
    /// Searches for the shortest win on `board`.
    pub fn find(board: &Board, effort: Effort) -> Self {
        let network = Network::shipped();
        let meter = Limits::new(effort.finding).meter();
        let mut search = Search { board: board.clone(), guided: Guided::new(&network), meter, best: None, at_least: 1 };
        let mut win = search.simplest_win();
        search.shorten(effort.shortening);
        let proof = search.best.map(|step| search.guided.steps.proof(step));
        if let (ForcedWin::Vct { line }, Some(proof)) = (&mut win, &proof) {
            *line = proof.line();
        }
        Self { win, proof, at_least: search.at_least }
    }

    /// The line of the `proof`, if that is shorter than the line of the `win`.
    pub fn shorter_line(&self) -> Option<Vec<Point>> {
        self.proof.as_ref().map(Proof::line).filter(|line| line.len() < self.win.line().len())
    }

    /// Whether there is a `proof`, and it is proven that none is shorter.
    pub fn is_shortest(&self) -> bool {
        self.proof.as_ref().is_some_and(|proof| proof.steps[0].plies == self.at_least)
    }
}

struct Search<'a> {
    board: Board,
    guided: Guided<'a>,
    meter: LimitMeter<'static>,
    /// The first step of the shortest win so far.
    best: Option<StepId>,
    at_least: usize,
}

impl Search<'_> {
    fn simplest_win(&mut self) -> ForcedWin {
        if self.board.ending().is_some() {
            return ForcedWin::None;
        }
        let five = self.board.points_that(self.board.mover(), Makes::Five).iter().next();
        let win = match five {
            Some(five) => ForcedWin::Five { line: vec![five] },
            None => match vcf::analyse(&mut self.board, &mut self.meter) {
                None => return ForcedWin::Unknown,
                Some(None) => return self.win_by_threats(),
                Some(Some((line, first_moves))) => ForcedWin::Vcf { fours: line.len().div_ceil(2), line, first_moves },
            },
        };
        self.best = Some(self.guided.steps.add_fours(win.line()));
        win
    }

    fn win_by_threats(&mut self) -> ForcedWin {
        let reserve = self.meter.part(THREES_SHARE);
        self.search_exhaustively(SHORT, SHORT_SHARE);
        if self.best.is_none() {
            self.best = self.guided.win(&mut self.board, ANY_LENGTH, &mut self.meter).flatten();
        }
        if self.best.is_some() {
            // Its line is filled in once it has been shortened.
            return ForcedWin::Vct { line: Vec::new() };
        }
        // This search is quick to rule its wins out, as the one with quiet moves is not.
        match Prover::default().prove(&mut self.board, &mut reserve.restarted()) {
            Some(None) => ForcedWin::None,
            _ => ForcedWin::NoVcf,
        }
    }

    fn best_plies(&self) -> Option<usize> {
        self.best.map(|step| self.guided.steps.plies(step))
    }

    /// Raises `at_least` until it passes `plies` or meets a win, within a `share` of the budget.
    fn search_exhaustively(&mut self, plies: usize, share: f64) {
        let most = self.best_plies().map_or(plies, |best| plies.min(best - 1));
        let mut meter = self.meter.part(share);
        let mut search = Exhaustive::new(&mut self.board, &mut meter, &mut self.guided.steps);
        while self.at_least <= most {
            match search.win(self.at_least) {
                None => break,
                Some(None) => self.at_least += 2,
                Some(win) => {
                    self.best = win;
                    break;
                }
            }
        }
        self.meter.charge(&meter);
    }

    /// Closes in on the shortest win from both sides.
    fn shorten(&mut self, budget: Budget) {
        if self.best.is_none() {
            return;
        }
        self.meter.limit_to(budget.times(SHORT_OVERTIME));
        self.search_exhaustively(SHORT, 1.0);
        self.meter.limit_to(budget);
        while let Some(plies) = self.best_plies().filter(|&plies| plies > self.at_least)
            && let Some(Some(shorter)) = self.guided.win(&mut self.board, plies - 2, &mut self.meter)
        {
            self.best = Some(shorter);
        }
        self.search_exhaustively(ANY_LENGTH, 1.0);
    }
}
