//! Forced play: what the threats on the board demand, and wins by fours (VCF) or by threats (VCT).

mod defence;
mod exhaustive;
mod guided;
mod proof;
mod solution;
mod vcf;
mod vct;
mod zone;

use self::proof::{StepId, Steps};
pub use self::{
    defence::Defences,
    proof::{Proof, Step},
    solution::{Effort, ForcedWin, SOLVE_EFFORT, Solution},
};
pub(super) use self::{
    guided::Guided,
    vcf::{quick_win, win_by_fours},
    vct::Prover,
};
use super::{
    Board, Colour, Point,
    board::{Makes, Reach},
    point::Points,
    shape::{BLOCKED, NEIGHBOURS, Shape},
};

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

/// The replies that a proof lists where the side to move [must lose](Demand::Lose): none to a four, and any one to a three.
fn hopeless_replies(board: &mut Board, steps: &mut Steps) -> Vec<(Point, StepId)> {
    if !board.points_that(board.mover().other(), Makes::Five).is_empty() {
        return Vec::new();
    }
    let reply = last_resort(board);
    board.push(reply);
    let answer = demand(board);
    board.undo();
    if let Demand::Win(four) = answer { vec![(reply, steps.add_fours(&[four]))] } else { Vec::new() }
}
