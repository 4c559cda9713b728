//! An upper bound on the cells that one walk can fill.
//!
//! A walk that passes an articulation point cannot come back, so it runs through a chain of
//! chambers (biconnected components). Within each it alternates the colours of a chessboard, so
//! the rarer colour limits it. One depth-first search finds both (Hopcroft and Tarjan, 1973).

use crate::grid::{Bitboard, Cell};

/// A row has a slot more than the widest board, so that no step wraps round to the next row.
const STRIDE: usize = Bitboard::SIDE + 1;
/// Room for the largest board with a row above and below.
const SLOTS: usize = (STRIDE * (Bitboard::SIDE + 2)).next_power_of_two();

/// Scratch space, kept so that it seldom needs clearing.
pub struct Chambers {
    /// When each cell was visited. It is `started` for a free one that has not been, and less for a wall.
    visited: Box<[u32; SLOTS]>,
    clock: u32,
    started: u32,
}

/// A number for each colour of the chessboard, as seen from one cell.
#[derive(Clone, Copy)]
struct ByColour {
    same: i16,
    other: i16,
}

impl ByColour {
    /// The same, as seen from a neighbour of that cell.
    fn swapped(self) -> Self {
        Self { same: self.other, other: self.same }
    }
}

/// The part of a chamber that lies below one cell of the search tree.
#[derive(Clone, Copy)]
struct Part {
    /// The low point: the earliest visit that it has an edge to.
    low: u32,
    cells: ByColour,
    /// The longest walk onward from an articulation point in it.
    onward: ByColour,
}

impl Chambers {
    pub fn new() -> Self {
        Self { visited: Box::new([0; SLOTS]), clock: 0, started: 0 }
    }

    /// No walk from `head` over `free` has more steps than this.
    pub fn bound(&mut self, free: &Bitboard, head: Cell) -> i32 {
        if self.clock > u32::MAX - SLOTS as u32 {
            *self = Self::new();
        }
        self.clock += 1;
        self.started = self.clock;
        for y in 0..Bitboard::SIDE {
            let mut row = free.row(y);
            while row != 0 {
                self.visited[(y + 1) * STRIDE + row.trailing_zeros() as usize] = self.started;
                row &= row - 1;
            }
        }
        let head_slot = (head.y as usize + 1) * STRIDE + head.x as usize;
        self.visit(head_slot).onward.same.into()
    }

    /// The cells that the last [`bound`](Self::bound) visited.
    pub fn work(&self) -> u64 {
        (self.clock - self.started).into()
    }

    fn visit(&mut self, slot: usize) -> Part {
        self.clock += 1;
        let now = self.clock;
        self.visited[slot % SLOTS] = now;
        let mut part = Part { low: now, cells: ByColour { same: 1, other: 0 }, onward: ByColour { same: 0, other: 0 } };
        for next in [slot - STRIDE, slot + 1, slot + STRIDE, slot - 1] {
            let seen = self.visited[next % SLOTS];
            if seen != self.started {
                part.low = part.low.min(if seen > self.started { seen } else { now });
                continue;
            }
            let below = self.visit(next);
            let cells = below.cells.swapped();
            let onward = below.onward.swapped();
            if below.low >= now {
                // A whole chamber hangs from this cell. A walk in it starts on the other colour.
                let steps_to_same = 2 * cells.same.min(cells.other);
                let steps_to_other = 2 * cells.same.min(cells.other - 1) + 1;
                part.onward.same = part.onward.same.max(steps_to_same + onward.same).max(steps_to_other + onward.other);
            } else {
                part.low = part.low.min(below.low);
                part.cells.same += cells.same;
                part.cells.other += cells.other;
                part.onward.same = part.onward.same.max(onward.same);
                part.onward.other = part.onward.other.max(onward.other);
            }
        }
        part
    }
}
