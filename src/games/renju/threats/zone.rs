//! The replies that could matter against a threatened win by fours. All others lose to it as it stands.

use crate::renju::{Board, Colour, Point, board::Makes, point::Points};

/// The legal replies of the side to move that may stop `threat`, and one that ignores it.
///
/// A stone matters if it lies on the line itself, or if it makes a four, now or with one of the blocks
/// that the line forces. Where the line rests on what Black may play, a stone anywhere can matter, so
/// each is tried.
pub fn defences(board: &mut Board, threat: &[Point]) -> Points {
    let defender = board.mover();
    let attacker = defender.other();
    let legal = board.allowed(defender, board.empty());
    let mut zone = Points::from_iter(threat.iter().copied());
    let mut rests_on_fouls = false;
    board.pass();
    for &point in threat {
        if board.mover() == attacker {
            zone = zone | board.points_that(defender, Makes::Four);
            rests_on_fouls |=
                board.is_restricted(attacker) && board.points_that(Colour::Black, Makes::Suspect).contains(point);
        }
        board.push(point);
    }
    let fives = board.points_that(attacker, Makes::Five);
    rests_on_fouls |= fives.iter().count() == 1;
    for _ in threat {
        board.undo();
    }
    board.pass();

    let mut zone = legal & (zone | fives);
    if rests_on_fouls {
        for reply in (legal - zone).iter() {
            board.push(reply);
            zone.set(reply, !still_wins(board, threat));
            board.undo();
        }
    }
    // With this, the proof's longest line is never shorter than the threat.
    zone | (legal - zone).iter().take(1).collect()
}

/// Whether `line` is still legal and ends in a four that cannot be blocked. No stone is in its way.
fn still_wins(board: &mut Board, line: &[Point]) -> bool {
    let attacker = board.mover();
    let mut is_legal = true;
    for &point in line {
        is_legal &= board.mover() != attacker || board.foul(attacker, point).is_none();
        board.push(point);
    }
    let fives = board.points_that(attacker, Makes::Five);
    let is_unstoppable = fives.iter().count() > 1 || board.allowed(attacker.other(), fives).is_empty();
    for _ in line {
        board.undo();
    }
    is_legal && is_unstoppable
}
