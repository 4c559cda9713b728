//! The search for a short wall that shuts an enemy into the smaller part of a room.

use itertools::Itertools;

use crate::{
    grid::{Bitboard, Cell},
    tron::measures::{self, exits},
};

/// The wall's far end is at most this many cells from the head, each way.
const RADIUS: i32 = 7;
/// The longest wall.
const MAX_LENGTH: usize = 21;

/// The cells of the shortest cut that ends in the nearest square ring round `head` to have one.
pub fn find(free: &Bitboard, head: Cell, enemy: Cell) -> Option<Vec<Cell>> {
    let ours = Bitboard::from(head).layers(free).take(MAX_LENGTH).collect_vec();
    // The far end must be reached strictly before the enemy can be there.
    let mut theirs = Bitboard::from(enemy).layers(free);
    let mut taken = Bitboard::EMPTY;
    let mut ends = Vec::new();
    for (steps, &layer) in ours.iter().enumerate() {
        taken = taken | theirs.next().unwrap_or(Bitboard::EMPTY);
        let ring = |end: Cell| (end.x - head.x).abs().max((end.y - head.y).abs());
        ends.extend((layer - taken).iter().map(|end| (ring(end), steps, end)).filter(|end| end.0 <= RADIUS));
    }
    // A wall parts nothing unless its end touches something else.
    ends.retain(|&(_, _, end)| end.square(1).any(|near| !free.contains(near)));
    ends.sort();
    ends.into_iter().find_map(|(_, steps, end)| {
        let mut wall = vec![end];
        for layer in ours[..steps].iter().rev() {
            wall.push(exits(layer, wall[wall.len() - 1]).next()?);
        }
        wall.reverse();
        shuts_in(free, &wall, enemy).then_some(wall)
    })
}

/// Whether `wall` can still be built first, and would still shut `enemy` in.
pub fn still_holds(free: &Bitboard, wall: &[Cell], enemy: Cell) -> bool {
    let Some(&end) = wall.last() else { return false };
    let wins_race = Bitboard::from(enemy).layers(free).take(wall.len()).all(|layer| !layer.contains(end));
    wall.iter().all(|&cell| free.contains(cell)) && wins_race && shuts_in(free, wall, enemy)
}

/// Whether, at the end of `wall`, the enemy is on one side and a larger room on another.
fn shuts_in(free: &Bitboard, wall: &[Cell], enemy: Cell) -> bool {
    let (end, free) = (wall[wall.len() - 1], *free - wall.iter().copied().collect());
    if !measures::may_cut(&free, end) {
        return false;
    }
    let theirs = measures::room(&free, enemy);
    let (their_sides, our_sides): (Vec<_>, Vec<_>) = exits(&free, end).partition(|&side| theirs.contains(side));
    !their_sides.is_empty() && our_sides.into_iter().any(|side| measures::room(&free, side).len() >= theirs.len())
}
