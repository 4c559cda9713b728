//! Victory by continuous fours. Each four leaves one reply, so this is a plain depth-first search.
//!
//! It takes the side to move to have no five. Every search returns `None` if its meter runs out.

use rustc_hash::FxHashMap;

use crate::{
    renju::{
        Board, Point,
        board::Makes,
        limits::{LimitMeter, Limits},
        point::Points,
    },
    search::Budget,
};

const ANY_LENGTH: u8 = u8::MAX;
/// The fours that a quick search may try.
const QUICK_NODES: u64 = 40;
/// The same for a small search, which is charged one node for so many.
const SMALL_NODES: u64 = 100;
const FOURS_A_NODE: u64 = 3;

pub struct Fours<'a, 'b> {
    board: &'a mut Board,
    meter: &'a mut LimitMeter<'b>,
    /// For each position, a number of fours that is too few. A quick search does without.
    failures: Option<FxHashMap<u64, u8>>,
    /// The winning line, backwards.
    line: Vec<Point>,
}

/// A win in which each four builds on the last. This is quick, and misses a few.
pub fn quick_win(board: &mut Board) -> Option<Vec<Point>> {
    if board.points_that(board.mover(), Makes::Four).is_empty() {
        return None;
    }
    let mut meter = Limits::new(Budget::Nodes(QUICK_NODES)).meter();
    Fours::quick(board, &mut meter).within(ANY_LENGTH)?
}

/// A short win in at most so many `plies`, if a small search finds one. It is charged to `meter`, but does not end with that.
pub fn short_win(board: &mut Board, plies: usize, meter: &mut LimitMeter) -> Option<Vec<Point>> {
    if board.points_that(board.mover(), Makes::Four).is_empty() {
        return None;
    }
    let fours = u8::try_from(plies.div_ceil(2)).unwrap_or(ANY_LENGTH);
    let mut part = Limits::new(Budget::Nodes(SMALL_NODES)).meter();
    let mut line = Fours::quick(board, &mut part).within(fours).flatten();
    if line.is_none() {
        line = Fours::complete(board, &mut part).within(fours).flatten();
    }
    while let Some(fewer) = line.as_ref().map(|line| line.len() / 2).filter(|&fewer| fewer > 0)
        && let Some(Some(shorter)) = Fours::complete(board, &mut part).within(fewer as u8)
    {
        line = Some(shorter);
    }
    meter.count_many(part.nodes() / FOURS_A_NODE);
    line
}

/// A shortest win, if there is any.
pub fn win_by_fours(board: &mut Board, meter: &mut LimitMeter) -> Option<Option<Vec<Point>>> {
    Fours::complete(board, meter).shortest()
}

/// A shortest win and all the moves that start one, if there is any.
pub fn analyse(board: &mut Board, meter: &mut LimitMeter) -> Option<Option<(Vec<Point>, Vec<Point>)>> {
    let mut search = Fours::complete(board, meter);
    let Some(line) = search.shortest()? else { return Some(None) };
    let mut first_moves = Vec::new();
    for four in search.fours().iter() {
        first_moves.extend(search.wins_by(four, ANY_LENGTH)?.then_some(four));
    }
    Some(Some((line, first_moves)))
}

impl<'a, 'b> Fours<'a, 'b> {
    /// A search in which each four builds on the last.
    pub fn quick(board: &'a mut Board, meter: &'a mut LimitMeter<'b>) -> Self {
        Self { board, meter, failures: None, line: Vec::new() }
    }

    pub fn complete(board: &'a mut Board, meter: &'a mut LimitMeter<'b>) -> Self {
        Self { board, meter, failures: Some(FxHashMap::default()), line: Vec::new() }
    }

    /// A win by at most so many `fours`, if there is any.
    pub fn within(&mut self, fours: u8) -> Option<Option<Vec<Point>>> {
        Some(self.wins(fours, None)?.then(|| self.line.drain(..).rev().collect()))
    }

    /// Short wins are sought first, since a search of any length can wander long before it finds one.
    fn shortest(&mut self) -> Option<Option<Vec<Point>>> {
        const SHORT: u8 = 4;
        for fours in 1.. {
            if let Some(line) = self.within(fours)? {
                return Some(Some(line));
            } else if fours == SHORT && self.within(ANY_LENGTH)?.is_none() {
                break;
            }
        }
        Some(None)
    }

    /// The legal fours that leave the opponent no five.
    fn fours(&mut self) -> Points {
        let us = self.board.mover();
        let fours = self.board.points_that(us, Makes::Four);
        let their_fives = self.board.points_that(us.other(), Makes::Five);
        match their_fives.iter().take(2).count() {
            0 => self.board.allowed(us, fours),
            1 => self.board.allowed(us, fours & their_fives),
            _ => Points::default(),
        }
    }

    /// Whether the side to move wins with at most so many `fours`, after its four on `last`.
    fn wins(&mut self, fours: u8, last: Option<Point>) -> Option<bool> {
        let us = self.board.mover();
        let key = self.board.key();
        if self.failures.as_ref().and_then(|failures| failures.get(&key)).is_some_and(|&too_few| too_few >= fours) {
            return Some(false);
        }
        let moves = self.fours();
        if let Some(four) = (moves & self.board.points_that(us, Makes::Unstoppable)).iter().next() {
            self.line = vec![four];
            return Some(true);
        }
        // A plain four wins too, if its block is forbidden.
        let may_trap =
            self.board.is_restricted(us.other()) && !self.board.points_that(us.other(), Makes::Suspect).is_empty();
        let is_forced = !self.board.points_that(us.other(), Makes::Five).is_empty();
        for four in moves.iter().filter(|_| fours > 1 || may_trap) {
            let builds = || self.board.shapes(us, four).threes() > 0 || may_trap;
            let is_worth_trying = self.failures.is_some()
                || is_forced
                || (builds() && last.is_none_or(|last| last.is_in_line_with(four)));
            if is_worth_trying && self.wins_by(four, fours)? {
                return Some(true);
            }
        }
        if let Some(failures) = &mut self.failures {
            failures.insert(key, fours);
        }
        Some(false)
    }

    /// The same, if it begins with `four`.
    fn wins_by(&mut self, four: Point, fours: u8) -> Option<bool> {
        self.meter.count()?;
        let us = self.board.mover();
        self.board.push(four);
        let mut fives = self.board.points_that(us, Makes::Five).iter();
        let block =
            fives.next().filter(|&block| fives.next().is_none() && self.board.foul(us.other(), block).is_none());
        let wins = match block {
            None => Some(true),
            Some(_) if fours == 1 => Some(false),
            Some(block) => {
                self.board.push(block);
                let wins = self.wins(if fours == ANY_LENGTH { fours } else { fours - 1 }, Some(four));
                self.board.undo();
                wins
            }
        };
        self.board.undo();
        if wins? {
            self.line.extend(block.into_iter().chain([four]));
        }
        wins
    }
}
