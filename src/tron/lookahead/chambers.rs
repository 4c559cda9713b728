//! An upper bound on the cells that one walk can fill.
//!
//! A walk that passes an articulation point cannot come back, so it runs through a chain of
//! chambers (biconnected components). Within each it alternates the colours of a chessboard, so
//! the rarer colour limits it. One depth-first search finds both (Hopcroft and Tarjan, 1973).

use crate::{
    grid::{Bitboard, Cell},
    tron::Move,
};

/// Scratch space, kept so that it never needs clearing.
pub struct Chambers {
    /// When each cell was last visited.
    visited: Vec<u64>,
    clock: u64,
    started: u64,
}

/// The part of a chamber that lies below one cell of the search tree.
#[derive(Clone, Copy)]
struct Part {
    /// The earliest visit that it has an edge to.
    low: u64,
    /// Its cells of each colour.
    cells: [i32; 2],
    /// The longest walk onward from an articulation point of each colour in it.
    onward: [i32; 2],
}

fn colour(cell: Cell) -> usize {
    (cell.x + cell.y) as usize % 2
}

impl Chambers {
    pub fn new() -> Self {
        Self { visited: vec![0; Bitboard::SIDE * Bitboard::SIDE], clock: 0, started: 0 }
    }

    /// No walk from `head` over `free` has more steps than this.
    pub fn bound(&mut self, free: &Bitboard, head: Cell) -> i32 {
        self.started = self.clock;
        self.visit(free, head, head).onward[colour(head)]
    }

    /// The cells that the last [`bound`](Self::bound) visited.
    pub fn work(&self) -> u64 {
        self.clock - self.started
    }

    fn visit(&mut self, free: &Bitboard, head: Cell, cell: Cell) -> Part {
        let slot = |cell: Cell| cell.y as usize * Bitboard::SIDE + cell.x as usize;
        self.clock += 1;
        self.visited[slot(cell)] = self.clock;
        let (now, own) = (self.clock, colour(cell));
        let mut part = Part { low: now, cells: [0; 2], onward: [0; 2] };
        part.cells[own] = 1;
        for next in Move::ALL.map(|step| step.from(cell)) {
            if !free.contains(next) && next != head {
                continue;
            }
            if self.visited[slot(next)] > self.started {
                part.low = part.low.min(self.visited[slot(next)]);
                continue;
            }
            let below = self.visit(free, head, next);
            if below.low >= now {
                // A whole chamber hangs from this cell. A walk in it starts on the other colour.
                let (same, other) = (below.cells[own], below.cells[1 - own]);
                let (to_same, to_other) = (2 * same.min(other), 2 * same.min(other - 1) + 1);
                let walk = (to_same + below.onward[own]).max(to_other + below.onward[1 - own]);
                part.onward[own] = part.onward[own].max(walk);
            } else {
                part.low = part.low.min(below.low);
                part.cells = [0, 1].map(|colour| part.cells[colour] + below.cells[colour]);
                part.onward = [0, 1].map(|colour| part.onward[colour].max(below.onward[colour]));
            }
        }
        part
    }
}
