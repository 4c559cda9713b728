//! Forced play: what the threats on the board demand, and wins by fours (VCF) or by threats (VCT).

mod vcf;
mod vct;

use serde::Serialize;

pub(super) use self::{
    vcf::{quick_win, win_by_fours},
    vct::Prover,
};
use super::{
    Board, Colour, Point,
    board::{Makes, Reach},
    point::Points,
    shape::{BLOCKED, NEIGHBOURS, Shape},
};
use crate::{renju::limits::Limits, search::Budget};

/// What the side to move must do, in a game that is not over.
#[derive(Clone, Copy)]
pub(super) enum Demand {
    /// This makes a five, or a four that cannot be stopped.
    Win(Point),
    /// The opponent cannot be stopped. This is as good as any move.
    Lose(Point),
    /// Stop a four.
    Block(Point),
    /// Stop a three, or put it off by a four: any other move loses.
    Defend(Points),
    Nothing,
}

pub(super) fn demand(board: &mut Board) -> Demand {
    let us = board.mover();
    let them = us.other();
    if let Some(five) = board.points_that(us, Makes::Five).iter().next() {
        return Demand::Win(five);
    }
    let their_fives = board.points_that(them, Makes::Five);
    if !their_fives.is_empty() {
        let block = board.allowed(us, their_fives).iter().next();
        return match block {
            Some(block) if their_fives.iter().count() == 1 => Demand::Block(block),
            _ => Demand::Lose(block.unwrap_or_else(|| last_resort(board))),
        };
    }
    if let Some(four) = board.allowed(us, board.points_that(us, Makes::Unstoppable)).iter().next() {
        return Demand::Win(four);
    }

    // A point that is legal only because a three is false might be made forbidden from afar.
    let is_plain =
        |point: &Point| !board.is_restricted(them) || !board.points_that(them, Makes::Suspect).contains(*point);
    let threats = board.points_that(them, Makes::Unstoppable).iter().filter(is_plain);
    let Some(defences) = threats.map(|threat| defences(board, them, threat)).reduce(|all, more| all & more) else {
        return Demand::Nothing;
    };
    match board.allowed(us, defences | board.points_that(us, Makes::Four)) {
        moves if moves.is_empty() => Demand::Lose(last_resort(board)),
        moves => Demand::Defend(moves),
    }
}

/// The points on which a stone keeps `attacker` from making an unstoppable four on `threat`.
fn defences(board: &Board, attacker: Colour, threat: Point) -> Points {
    let shapes = board.shapes(attacker, threat);
    let empty = board.empty();
    let mut points = Points::from_iter([threat]);
    for (line, code) in board.lines(attacker, threat).into_iter().enumerate() {
        let shape = board.shape_of(attacker, code);
        if shape < Shape::Four {
            continue;
        }
        for &(distance, place) in &NEIGHBOURS {
            let point = threat.along(line, distance);
            if !empty.contains(point) {
                continue;
            }
            let after = shapes.changed(shape, board.shape_of(attacker, code + BLOCKED * place));
            points.set(point, !after.is_unstoppable());
        }
    }
    points
}

/// A move in a lost position: a legal one if there is any, and in the opponent's way if possible.
pub(super) fn last_resort(board: &mut Board) -> Point {
    let us = board.mover();
    let empty = board.empty();
    let choices = [board.points_that(us.other(), Makes::Unstoppable), board.arena(Reach::Wide), empty];
    let legal = choices.into_iter().find_map(|points| board.allowed(us, points).iter().next());
    legal.or(empty.iter().next()).expect("a game that is not over has an empty point")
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
    /// It wins by fours and threes.
    Vct {
        /// The win against the longest defence that was found, up to a four that cannot be stopped.
        line: Vec<Point>,
    },
    /// It has no win by fours and threes.
    None,
    /// It has no win by fours, and the budget ended before one with threes was found or ruled out.
    NoVcf,
    /// The budget ended before a win by fours was found or ruled out.
    Unknown,
}

impl ForcedWin {
    /// Searches for the simplest kind of win on `board`, within `budget`.
    pub fn find(board: &Board, budget: Budget) -> Self {
        let mut board = board.clone();
        let mut meter = Limits::new(budget).meter();
        if board.ending().is_some() {
            return Self::None;
        } else if let Some(five) = board.points_that(board.mover(), Makes::Five).iter().next() {
            return Self::Five { line: vec![five] };
        }
        match vcf::analyse(&mut board, &mut meter) {
            None => Self::Unknown,
            Some(Some((line, first_moves))) => Self::Vcf { fours: line.len().div_ceil(2), line, first_moves },
            Some(None) => match Prover::default().prove(&mut board, &mut meter) {
                None => Self::NoVcf,
                Some(line) => line.map_or(Self::None, |line| Self::Vct { line }),
            },
        }
    }

    /// The winning line, or no moves.
    pub fn line(&self) -> &[Point] {
        match self {
            Self::Five { line } | Self::Vcf { line, .. } | Self::Vct { line } => line,
            Self::None | Self::NoVcf | Self::Unknown => &[],
        }
    }
}
