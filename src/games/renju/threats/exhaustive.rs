//! Short wins by any moves at all. Where this search finds none there is none, so it proves a win the shortest.
//!
//! After a move that forces nothing, the defender first passes. If even that holds, the move is no
//! threat, and its 200 replies need not be tried. Renju allows a pass, so this loses no win.

use rustc_hash::FxHashMap;

use super::{
    Demand, demand,
    proof::{StepId, Steps},
    vcf::Fours,
};
use crate::renju::{Board, Colour, Point, board::Makes, limits::LimitMeter, point::Points};

/// Each method returns `None` if the meter runs out.
pub struct Exhaustive<'a, 'b> {
    board: &'a mut Board,
    meter: &'a mut LimitMeter<'b>,
    steps: &'a mut Steps,
    /// For each position, a number of plies that is too few.
    failures: FxHashMap<u64, usize>,
}

impl<'a, 'b> Exhaustive<'a, 'b> {
    /// Past this many positions, about 50 MB, it starts its table afresh.
    const MAX_KNOWN: usize = 1_000_000;

    pub fn new(board: &'a mut Board, meter: &'a mut LimitMeter<'b>, steps: &'a mut Steps) -> Self {
        Self { board, meter, steps, failures: FxHashMap::default() }
    }

    /// A win for the side to move in at most so many `plies`, if there is any.
    pub fn win(&mut self, plies: usize) -> Option<Option<StepId>> {
        if self.board.empty().is_empty() {
            return Some(None);
        }
        let moves = match demand(self.board) {
            Demand::Win(point) => return Some(Some(self.steps.add_fours(&[point]))),
            Demand::Lose(_) => return Some(None),
            _ if plies < 3 => {
                let four = Fours::quick(self.board, self.meter).within(1)?;
                return Some(four.map(|line| self.steps.add_fours(&line)));
            }
            Demand::Block(point) => Points::from_iter([point]),
            Demand::Defend(moves) => moves,
            Demand::Nothing => self.free_moves(plies),
        };
        let key = self.board.key();
        if self.failures.get(&key).is_some_and(|&too_few| too_few >= plies) {
            return Some(None);
        }
        let win = self.first_win(moves, plies)?;
        if win.is_none() {
            if self.failures.len() == Self::MAX_KNOWN {
                self.failures.clear();
            }
            self.failures.insert(key, plies);
        }
        Some(win)
    }

    /// The moves that could win in time, where nothing forces one.
    fn free_moves(&mut self, plies: usize) -> Points {
        let us = self.board.mover();
        // The last move but one must prepare a four, unless it changes what Black may play.
        let must_prepare = plies == 3 && !self.may_change_a_foul();
        let moves =
            if must_prepare { self.board.threats(us) | self.board.closed_threes(us) } else { self.board.empty() };
        self.board.allowed(us, moves)
    }

    /// Whether a stone could make one of Black's fours legal, if Black is to move, or else forbid a point to Black.
    fn may_change_a_foul(&mut self) -> bool {
        let suspects = self.board.points_that(Colour::Black, Makes::Suspect);
        let legal = self.board.allowed(Colour::Black, suspects);
        let changeable = match self.board.mover() {
            Colour::Black => (suspects - legal) & self.board.points_that(Colour::Black, Makes::Four),
            Colour::White => legal,
        };
        self.board.is_restricted(Colour::Black) && !changeable.is_empty()
    }

    fn first_win(&mut self, moves: Points, plies: usize) -> Option<Option<StepId>> {
        let threats = moves & self.board.threats(self.board.mover());
        for attack in threats.iter().chain((moves - threats).iter()) {
            self.meter.count()?;
            let first_new_step = self.steps.next_id();
            self.board.push(attack);
            let replies = self.answers(plies - 2);
            self.board.undo();
            if let Some(replies) = replies? {
                return Some(Some(self.steps.add(attack, Vec::new(), replies)));
            }
            self.steps.drop_from(first_new_step);
        }
        Some(None)
    }

    /// For each defence a win in at most so many `plies`, if all have one.
    fn answers(&mut self, plies: usize) -> Option<Option<Vec<(Point, StepId)>>> {
        if self.board.empty().is_empty() {
            return Some(None);
        }
        let us = self.board.mover();
        let moves = match demand(self.board) {
            Demand::Win(_) => return Some(None),
            Demand::Lose(_) => return Some(Some(super::hopeless_replies(self.board, self.steps))),
            Demand::Block(point) => vec![point],
            Demand::Defend(moves) => moves.iter().collect(),
            Demand::Nothing => {
                self.board.pass();
                let win = self.win(plies);
                self.board.pass();
                let Some(step) = win? else { return Some(None) };
                let legal = self.board.allowed(us, self.board.empty());
                // The likeliest defences come first: the point that the threat starts on, then those of other threats.
                let start = legal & Points::from_iter([self.steps.attack(step)]);
                let in_the_way = legal & (self.board.threats(us.other()) | start);
                [start, in_the_way - start, legal - in_the_way].into_iter().flat_map(Points::iter).collect()
            }
        };
        let mut replies = Vec::new();
        for reply in moves {
            self.meter.count()?;
            self.board.push(reply);
            let win = self.win(plies);
            self.board.undo();
            let Some(step) = win? else { return Some(None) };
            replies.push((reply, step));
        }
        Some(Some(replies))
    }
}
