//! Rooms, distances and territories. Every walk goes over free cells, but may start anywhere.

use super::Move;
use crate::grid::{Bitboard, Cell};

/// The free cells next to `cell`.
pub fn exits(free: &Bitboard, cell: Cell) -> impl Iterator<Item = Cell> + Clone {
    Move::ALL.into_iter().map(move |step| step.from(cell)).filter(|&next| free.contains(next))
}

/// The free cells that can be reached from `cell`, itself not counted.
pub fn room(free: &Bitboard, cell: Cell) -> Bitboard {
    Bitboard::from(cell).flood(free)
}

/// The number of free cells within 1 step of `cell`, then within 2, and so on without end.
pub fn room_within(free: &Bitboard, cell: Cell) -> impl Iterator<Item = usize> + use<> {
    let sizes = Bitboard::from(cell).layers(free).map(|layer| layer.len()).chain(std::iter::repeat(0));
    sizes.scan(0, |total, size| {
        *total += size;
        Some(*total)
    })
}

/// The length of the shortest walk from `from` to each of `goals`, which need not be free.
pub fn distances(free: &Bitboard, from: Cell, goals: &[Cell]) -> Vec<Option<usize>> {
    let mut found = vec![None; goals.len()];
    let start = Bitboard::from(from);
    for (steps, layer) in [start].into_iter().chain(start.layers(free)).enumerate() {
        for (distance, &goal) in found.iter_mut().zip(goals).filter(|(distance, _)| distance.is_none()) {
            let is_beside = Move::ALL.iter().any(|step| layer.contains(step.from(goal)));
            *distance = if goal == from { Some(0) } else { is_beside.then_some(steps + 1) };
        }
        if found.iter().all(Option::is_some) {
            break;
        }
    }
    found
}

/// For each of `heads`, the free cells that it reaches before any of the others: its Voronoi region.
pub fn territories(free: &Bitboard, heads: &[Cell]) -> Vec<Bitboard> {
    let mut fronts: Vec<Bitboard> = heads.iter().map(|&head| head.into()).collect();
    let mut owned = vec![Bitboard::EMPTY; heads.len()];
    let mut open = *free - heads.iter().copied().collect();
    loop {
        let mut reached = Bitboard::EMPTY;
        let mut shared = Bitboard::EMPTY;
        for front in &mut fronts {
            *front = front.neighbours_in(&open);
            shared = shared | (reached & *front);
            reached = reached | *front;
        }
        if reached.is_empty() {
            return owned;
        }
        open = open - reached;
        for (owned, &front) in owned.iter_mut().zip(&fronts) {
            *owned = *owned | (front - shared);
        }
    }
}

/// Whether filling `cell` would part its free neighbours from each other.
pub fn cuts(free: &Bitboard, cell: Cell) -> bool {
    if !may_cut(free, cell) {
        return false;
    }
    let mut sides = exits(free, cell);
    let Some(first) = sides.next() else { return false };
    let joined = room(&(*free - cell.into()), first);
    sides.any(|side| !joined.contains(side))
}

/// Whether the free neighbours of `cell` fail to join up through the eight cells around it.
pub fn may_cut(free: &Bitboard, cell: Cell) -> bool {
    let joined = |(a, b): &(Move, Move)| {
        [a.from(cell), a.from(b.from(cell)), b.from(cell)].iter().all(|&near| free.contains(near))
    };
    let joins = Move::ALL.into_iter().zip(Move::ALL.into_iter().cycle().skip(1)).filter(joined).count();
    exits(free, cell).count() > joins + 1
}
