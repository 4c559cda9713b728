//! A bitboard laid out for vector registers.
//!
//! Row `y` is lane `y / K` of vector `y % K`. The rows above and below a vector's are then just
//! the vectors before and after it, and only the first and the last need their lanes shifted.
//! The loops are plain, and the compiler turns each into one instruction a vector.

use std::{
    array::from_fn,
    ops::{BitAnd, BitOr, Not, Shl, Shr},
};

use super::{Bitboard, Cell};

/// One row of a board.
pub trait Row:
    Copy
    + Default
    + Eq
    + Into<u64>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + Not<Output = Self>
    + Shl<i32, Output = Self>
    + Shr<i32, Output = Self>
{
    fn truncate(bits: u64) -> Self;
    fn ones(self) -> u32;
}

macro_rules! row {
    ($($word:ty),*) => {$(
        impl Row for $word {
            #[inline(always)]
            fn truncate(bits: u64) -> Self {
                bits as Self
            }

            #[inline(always)]
            fn ones(self) -> u32 {
                self.count_ones()
            }
        }
    )*};
}
row!(u16, u32, u64);

/// `K` vectors of `L` rows each.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Plane<W, const L: usize, const K: usize>([[W; L]; K]);

impl<W: Row, const L: usize, const K: usize> Plane<W, L, K> {
    #[inline(always)]
    fn build(row: impl Fn(usize, usize) -> W) -> Self {
        let mut rows = [[W::default(); L]; K];
        for (k, vector) in rows.iter_mut().enumerate() {
            for (lane, slot) in vector.iter_mut().enumerate() {
                *slot = row(k, lane);
            }
        }
        Self(rows)
    }

    #[inline(always)]
    pub fn empty() -> Self {
        Self([[W::default(); L]; K])
    }

    pub fn new(board: &Bitboard) -> Self {
        Self(from_fn(|k| from_fn(|lane| W::truncate(board.row(lane * K + k)))))
    }

    #[inline(always)]
    pub fn bitboard(self) -> Bitboard {
        Bitboard::from_rows(|y| if y < L * K { self.0[y % K][y / K].into() } else { 0 })
    }

    #[inline(always)]
    fn is_in_range(cell: Cell) -> bool {
        (cell.x as usize) < 8 * size_of::<W>() && (cell.y as usize) < L * K
    }

    /// Empty if `cell` is out of range. Built by comparing lanes, since a store to one lane would
    /// stall the next vector load.
    #[inline(always)]
    pub fn only(cell: Cell) -> Self {
        let bit = W::truncate(u64::from(Self::is_in_range(cell)).wrapping_shl(cell.x as u32));
        let y = W::truncate(cell.y as u64);
        Self::build(|k, lane| if W::truncate((lane * K + k) as u64) == y { bit } else { W::default() })
    }

    /// Whether `cell` is one of these. One out of range never is.
    #[inline(always)]
    pub fn contains(&self, cell: Cell) -> bool {
        Self::is_in_range(cell) && self.0[cell.y as usize % K][cell.y as usize / K].into() >> cell.x & 1 == 1
    }

    #[inline(always)]
    pub fn and(self, other: Self) -> Self {
        Self::build(|k, lane| self.0[k][lane] & other.0[k][lane])
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self::build(|k, lane| self.0[k][lane] | other.0[k][lane])
    }

    #[inline(always)]
    pub fn without(self, other: Self) -> Self {
        Self::build(|k, lane| self.0[k][lane] & !other.0[k][lane])
    }

    /// The same cells moved one step each way: left, right, up and down.
    #[inline(always)]
    pub fn shifted(self) -> [Self; 4] {
        let (rows, none) = (&self.0, W::default());
        [
            Self::build(|k, lane| rows[k][lane] >> 1),
            Self::build(|k, lane| rows[k][lane] << 1),
            Self::build(|k, lane| {
                if k + 1 < K {
                    rows[k + 1][lane]
                } else if lane + 1 < L {
                    rows[0][lane + 1]
                } else {
                    none
                }
            }),
            Self::build(|k, lane| {
                if k > 0 {
                    rows[k - 1][lane]
                } else if lane > 0 {
                    rows[K - 1][lane - 1]
                } else {
                    none
                }
            }),
        ]
    }

    /// The cells next to these.
    #[inline(always)]
    pub fn around(self) -> Self {
        let [left, right, up, down] = self.shifted();
        left.or(right).or(up).or(down)
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.0.as_flattened().iter().fold(W::default(), |any, &row| any | row) == W::default()
    }

    #[inline(always)]
    pub fn len(self) -> i32 {
        self.0.as_flattened().iter().map(|row| row.ones()).sum::<u32>() as i32
    }
}
