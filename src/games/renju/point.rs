//! Points of the board, and sets of them.

use std::{
    fmt,
    ops::{BitAnd, BitOr, Sub},
    str::FromStr,
};

use serde::{Deserialize, Serialize};

use crate::text::{InputError, quote};

/// The most columns, and the most rows.
pub const MAX_SIZE: usize = 20;
/// Every point has this many slots beyond the edge each way, so that lines need no range checks.
const MARGIN: usize = 5;
const STRIDE: usize = 32;
/// The length of a table with a slot for each point.
pub const SLOTS: usize = STRIDE * STRIDE;
/// One step along a row, a column and each diagonal.
pub const STEPS: [i32; 4] = [1, STRIDE as i32, STRIDE as i32 + 1, STRIDE as i32 - 1];

/// A point, written as in `h8`: its column from `a` on the left, and its row from 1 at the bottom.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Point(u16);

impl Point {
    /// The point in this column and row, both from 0, if a board can have one there.
    pub fn new(column: usize, row: usize) -> Option<Self> {
        (column.max(row) < MAX_SIZE).then(|| Self(((row + MARGIN) * STRIDE + column + MARGIN) as u16))
    }

    /// The same with the row counted from the top of a board of `size`, as protocols and files do.
    pub fn from_top(column: usize, row: usize, size: usize) -> Option<Self> {
        Self::new(column, size.checked_sub(row)?.checked_sub(1)?).filter(|_| column < size)
    }

    /// Its column, from 0.
    pub fn column(self) -> usize {
        self.slot() % STRIDE - MARGIN
    }

    /// Its row, from 0 at the bottom.
    pub fn row(self) -> usize {
        self.slot() / STRIDE - MARGIN
    }

    /// Its image under one of the eight symmetries of a board of `size`.
    #[must_use]
    pub fn mirrored(self, symmetry: usize, size: usize) -> Self {
        let flip = |place: usize, bit: usize| if symmetry & bit == 0 { place } else { size - 1 - place };
        let (column, row) = (flip(self.column(), 1), flip(self.row(), 2));
        (if symmetry & 4 == 0 { Self::new(column, row) } else { Self::new(row, column) })
            .expect("a point of that board")
    }

    #[inline(always)]
    pub(super) fn slot(self) -> usize {
        usize::from(self.0) % SLOTS
    }

    /// The slot up to five `steps` along one of the four lines. It may be off the board.
    #[inline(always)]
    pub(super) fn along(self, line: usize, steps: i32) -> Self {
        Self((i32::from(self.0) + STEPS[line] * steps) as u16)
    }

    /// Whether the two could be in one five.
    pub(super) fn is_in_line_with(self, other: Self) -> bool {
        let (across, up) = (self.column().abs_diff(other.column()), self.row().abs_diff(other.row()));
        across.max(up) < 5 && (across == 0 || up == 0 || across == up)
    }
}

impl FromStr for Point {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        let parse = || {
            let (letter, row) = text.split_at_checked(1).filter(|(_, row)| !row.starts_with('+'))?;
            let column = letter.as_bytes()[0].to_ascii_lowercase().checked_sub(b'a')?;
            Self::new(column.into(), row.parse::<usize>().ok()?.checked_sub(1)?)
        };
        parse().ok_or_else(|| {
            InputError::new(format!("{} is no point; expected a column and a row, such as h8", quote(text)))
        })
    }
}

impl TryFrom<String> for Point {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl From<Point> for String {
    fn from(point: Point) -> Self {
        format!("{}{}", char::from(b'a' + point.column() as u8), point.row() + 1)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from(*self))
    }
}

impl fmt::Debug for Point {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A set of points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Points([u64; SLOTS / 64]);

impl Points {
    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.0[point.slot() / 64] >> (point.slot() % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn set(&mut self, point: Point, is_in: bool) {
        let (word, bit) = (&mut self.0[point.slot() / 64], point.slot() % 64);
        *word = *word & !(1 << bit) | u64::from(is_in) << bit;
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = Point> + Clone {
        let (mut word, mut bits) = (0, self.0[0]);
        std::iter::from_fn(move || {
            while bits == 0 {
                word += 1;
                bits = *self.0.get(word)?;
            }
            let point = Point((64 * word) as u16 + bits.trailing_zeros() as u16);
            bits &= bits - 1;
            Some(point)
        })
    }

    /// The slots within `NEAR` steps of these, and those one step further along a line.
    pub fn surroundings<const NEAR: usize>(self) -> Self {
        let further = NEAR + 1;
        let mut rows: [u32; STRIDE] = std::array::from_fn(|row| (self.0[row / 2] >> (row % 2 * 32)) as u32);
        let near = rows.map(|row| (0..=2 * NEAR).fold(0, |all, shift| all | row >> NEAR << shift));
        let far = rows.map(|row| row >> further | row | row << further);
        for row in further..STRIDE - further {
            let on_lines = far[row - further] | far[row] | far[row + further];
            rows[row] = near[row - NEAR..=row + NEAR].iter().fold(on_lines, |all, row| all | row);
        }
        Self(std::array::from_fn(|word| u64::from(rows[2 * word]) | u64::from(rows[2 * word + 1]) << 32))
    }
}

impl FromIterator<Point> for Points {
    fn from_iter<I: IntoIterator<Item = Point>>(points: I) -> Self {
        let mut set = Self::default();
        points.into_iter().for_each(|point| set.set(point, true));
        set
    }
}

macro_rules! by_words {
    ($operator:ident, $method:ident, |$ours:ident, $theirs:ident| $word:expr) => {
        impl $operator for Points {
            type Output = Self;

            #[inline(always)]
            fn $method(mut self, other: Self) -> Self {
                for (word, $theirs) in self.0.iter_mut().zip(other.0) {
                    let $ours = *word;
                    *word = $word;
                }
                self
            }
        }
    };
}
by_words!(BitAnd, bitand, |ours, theirs| ours & theirs);
by_words!(BitOr, bitor, |ours, theirs| ours | theirs);
by_words!(Sub, sub, |ours, theirs| ours & !theirs);
