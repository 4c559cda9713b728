//! Cells, directions, rectangular grids, bitboards and shortest paths.

mod bitboard;
mod cell;
#[cfg(all(feature = "games", feature = "clingo"))]
pub(crate) mod plane;

use std::ops::{Index, IndexMut};

pub use crate::search::{Path, astar};
pub use bitboard::Bitboard;
pub use cell::{Cell, Direction, Pose};

/// A rectangle of values, indexed by [`Cell`]. Indexing off the grid panics, and [`get`](Self::get) does not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Grid<T> {
    width: usize,
    height: usize,
    values: Vec<T>,
}

impl<T> Grid<T> {
    /// Makes a grid that holds `value` everywhere.
    pub fn filled(width: usize, height: usize, value: T) -> Self
    where
        T: Clone,
    {
        Self { width, height, values: vec![value; width.checked_mul(height).expect("a grid that fits in memory")] }
    }

    /// Makes a grid by asking for each cell's value, row 0 first.
    pub fn from_fn(width: usize, height: usize, value: impl FnMut(Cell) -> T) -> Self {
        Self { width, height, values: cells(width, height).map(value).collect() }
    }

    /// Makes a grid of the same size from this one's values.
    pub fn map<U>(&self, value: impl FnMut(&T) -> U) -> Grid<U> {
        Grid { width: self.width, height: self.height, values: self.values.iter().map(value).collect() }
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of cells.
    pub fn area(&self) -> usize {
        self.values.len()
    }

    /// Whether `cell` lies on the grid.
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as usize) < self.width && (cell.y as usize) < self.height
    }

    /// The value at `cell`, or `None` off the grid.
    pub fn get(&self, cell: Cell) -> Option<&T> {
        self.contains(cell).then(|| &self[cell])
    }

    /// The place of `cell` in the order of [`cells`](Self::cells).
    ///
    /// # Panics
    ///
    /// Panics if `cell` is off the grid.
    #[track_caller]
    pub fn index_of(&self, cell: Cell) -> usize {
        if !self.contains(cell) {
            off_the_grid(cell, self.width, self.height);
        }
        cell.y as usize * self.width + cell.x as usize
    }

    /// The inverse of [`index_of`](Self::index_of).
    ///
    /// # Panics
    ///
    /// Panics unless `index` is less than the [`area`](Self::area).
    #[track_caller]
    pub fn cell_at(&self, index: usize) -> Cell {
        assert!(index < self.area(), "the index is past the grid's last cell");
        Cell::new((index % self.width) as i32, (index / self.width) as i32)
    }

    /// Every cell, row 0 first.
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + Clone + use<T> {
        cells(self.width, self.height)
    }

    /// Every value, in the order of [`cells`](Self::cells).
    pub fn values(&self) -> &[T] {
        &self.values
    }

    /// Every cell with its value.
    pub fn iter(&self) -> impl Iterator<Item = (Cell, &T)> {
        self.cells().zip(&self.values)
    }
}

/// Out of line, so that a check in a hot loop is only a comparison.
#[cold]
#[inline(never)]
#[track_caller]
fn off_the_grid(cell: Cell, width: usize, height: usize) -> ! {
    panic!("{cell} is off the grid of {width} columns and {height} rows")
}

fn cells(width: usize, height: usize) -> impl DoubleEndedIterator<Item = Cell> + Clone {
    (0..height as i32).flat_map(move |y| (0..width as i32).map(move |x| Cell::new(x, y)))
}

impl<T> Index<Cell> for Grid<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, cell: Cell) -> &T {
        &self.values[self.index_of(cell)]
    }
}

impl<T> IndexMut<Cell> for Grid<T> {
    #[track_caller]
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        let index = self.index_of(cell);
        &mut self.values[index]
    }
}
