//! Sets of cells as bits, so that a flood moves a whole row at a time.

use std::ops::{BitAnd, BitOr, Sub};

use super::{Cell, off_the_grid};

/// A set of cells with both coordinates in `0..64`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bitboard {
    /// Row `y` is at `y + 1`, between two rows that stay empty.
    rows: [u64; Self::SIDE + 2],
}

impl Bitboard {
    /// The most columns, and the most rows.
    pub const SIDE: usize = 64;
    /// No cells.
    pub const EMPTY: Self = Self { rows: [0; Self::SIDE + 2] };

    /// Every cell of a rectangle with a corner at (0,0).
    ///
    /// # Panics
    ///
    /// Panics if a side is longer than [`SIDE`](Self::SIDE).
    pub fn rectangle(width: usize, height: usize) -> Self {
        assert!(width.max(height) <= Self::SIDE, "a rectangle of {width}x{height} does not fit a bitboard");
        let row = u64::MAX.unbounded_shr((Self::SIDE - width) as u32);
        Self::from_rows(|y| if y < height { row } else { 0 })
    }

    /// The set whose row `y` is `row(y)`.
    pub fn from_rows(row: impl Fn(usize) -> u64) -> Self {
        let mut board = Self::EMPTY;
        (0..Self::SIDE).for_each(|y| board.rows[y + 1] = row(y));
        board
    }

    /// Row `y`, with bit `x` set for each cell in it.
    ///
    /// # Panics
    ///
    /// Panics unless `y` is less than [`SIDE`](Self::SIDE).
    #[inline]
    pub fn row(&self, y: usize) -> u64 {
        self.rows[1..=Self::SIDE][y]
    }

    fn is_in_range(cell: Cell) -> bool {
        ((cell.x | cell.y) as u32) < Self::SIDE as u32
    }

    /// Whether `cell` is in the set. One out of range never is.
    pub fn contains(&self, cell: Cell) -> bool {
        Self::is_in_range(cell) && self.row(cell.y as usize) >> cell.x & 1 == 1
    }

    /// Adds `cell`.
    ///
    /// # Panics
    ///
    /// Panics if it is out of range.
    #[inline]
    #[track_caller]
    pub fn insert(&mut self, cell: Cell) {
        if !Self::is_in_range(cell) {
            off_the_grid(cell, Self::SIDE, Self::SIDE);
        }
        self.rows[cell.y as usize + 1] |= 1 << cell.x;
    }

    /// Takes out `cell`, if it is in the set.
    #[inline]
    pub fn remove(&mut self, cell: Cell) {
        if Self::is_in_range(cell) {
            self.rows[cell.y as usize + 1] &= !(1 << cell.x);
        }
    }

    /// The number of cells.
    pub fn len(&self) -> usize {
        self.rows.iter().map(|row| row.count_ones() as usize).sum()
    }

    /// Whether there are no cells.
    pub fn is_empty(&self) -> bool {
        self.rows.iter().fold(0, |any, row| any | row) == 0
    }

    /// The cells, row 0 first.
    pub fn iter(&self) -> impl Iterator<Item = Cell> {
        (0..Self::SIDE).flat_map(|y| {
            let bits = std::iter::successors(Some(self.row(y)), |row| Some(row & row.wrapping_sub(1)));
            bits.take_while(|&row| row != 0).map(move |row| Cell::new(row.trailing_zeros() as i32, y as i32))
        })
    }

    /// The cells of `open` that are next to one of these.
    #[must_use]
    pub fn neighbours_in(&self, open: &Self) -> Self {
        Self::from_rows(|y| (self.rows[y] | self.row(y) << 1 | self.row(y) >> 1 | self.rows[y + 2]) & open.row(y))
    }

    /// The cells of `open` at a walk of 1 step from these, then those at 2 steps, and so on.
    pub fn layers(self, open: &Self) -> impl Iterator<Item = Self> + use<> {
        let (mut front, mut open) = (self, *open - self);
        std::iter::from_fn(move || {
            front = front.neighbours_in(&open);
            open = open - front;
            (!front.is_empty()).then_some(front)
        })
    }

    /// The cells of `open` that a walk over `open` reaches from these, which are themselves left out.
    #[must_use]
    pub fn flood(self, open: &Self) -> Self {
        let mut reached = self.neighbours_in(open);
        let height = open.rows.iter().rposition(|&row| row != 0).unwrap_or(0);
        // Each sweep sees the rows that it has just filled, so an open room takes only a few.
        let mut filled = [0; Self::SIDE + 2];
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for y in (1..=height).chain((1..height).rev()) {
                let seeds = (reached.rows[y - 1] | reached.rows[y] | reached.rows[y + 1]) & open.rows[y];
                if seeds != filled[y] {
                    filled[y] = fill_runs(seeds, open.rows[y]);
                    reached.rows[y] = filled[y];
                    changed = true;
                }
            }
        }
        reached - self
    }
}

/// The runs of set bits in `open` that hold one of `seeds`. A carry runs along each to its end.
fn fill_runs(seeds: u64, open: u64) -> u64 {
    let upward = |seeds: u64, open: u64| (open.wrapping_add(seeds) ^ open) & open | seeds;
    upward(seeds, open) | upward(seeds.reverse_bits(), open.reverse_bits()).reverse_bits()
}

impl FromIterator<Cell> for Bitboard {
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        let mut board = Self::EMPTY;
        cells.into_iter().for_each(|cell| board.insert(cell));
        board
    }
}

impl From<Cell> for Bitboard {
    fn from(cell: Cell) -> Self {
        Self::from_iter([cell])
    }
}

impl BitAnd for Bitboard {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self::from_rows(|y| self.row(y) & other.row(y))
    }
}

impl BitOr for Bitboard {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self::from_rows(|y| self.row(y) | other.row(y))
    }
}

impl Sub for Bitboard {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::from_rows(|y| self.row(y) & !other.row(y))
    }
}
