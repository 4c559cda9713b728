//! The Swap2 opening. One player sets out three stones, and the other chooses a colour, or adds two
//! stones and leaves the choice to the first.

use crate::renju::{Board, Colour, Engine, Point, limits::Limits, openings::three_stone_openings};

/// The openings that are searched, of which the most even is proposed.
const PROPOSALS: usize = 8;

pub fn at_most_five(points: Vec<Point>) -> Result<Vec<Point>, String> {
    if points.len() > 5 { Err("Swap2 has 0, 3 or 5 stones, and these are more".into()) } else { Ok(points) }
}

/// The colour that the engine takes on `board`, and the stones that it adds. To swap is to take Black and add none.
pub fn decide(engine: &mut Engine, board: &Board, limits: Limits) -> Result<(Colour, Vec<Point>), String> {
    match board.moves().len() {
        0 => Ok((Colour::Black, propose(engine, board, limits))),
        3 | 5 => {
            let thought = engine.think_within(board, limits).ok_or("the board is full")?;
            Ok(if thought.chance < 0.5 { (Colour::Black, Vec::new()) } else { (Colour::White, vec![thought.line[0]]) })
        }
        stones => Err(format!("Swap2 has 0, 3 or 5 stones, and these are {stones}")),
    }
}

/// Three stones after which neither colour is the better choice.
fn propose(engine: &mut Engine, empty: &Board, limits: Limits) -> Vec<Point> {
    let openings = three_stone_openings(empty, engine.network(), PROPOSALS, &mut fastrand::Rng::new());
    let share = 1.0 / PROPOSALS as f64;
    let each = Limits { time: limits.time_left(), ..limits }.share(share, share);
    let judged = openings.iter().map(|board| {
        let chance = engine.think_within(board, each.restarted()).map_or(0.0, |thought| thought.chance);
        ((chance - 0.5).abs(), board.moves().to_vec())
    });
    judged.min_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, points)| points).unwrap_or_default()
}
