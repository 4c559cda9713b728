//! Places and headings on a grid.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A column and a row. It may lie off a grid, so that stepping never fails.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
pub struct Cell {
    /// The column, growing to the east.
    pub x: i32,
    /// The row. For [`Direction`] it grows to the north.
    pub y: i32,
}

impl Cell {
    /// The cell in column `x` and row `y`.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The cell `steps` away in `direction`.
    pub const fn towards(self, direction: Direction, steps: i32) -> Self {
        let (dx, dy) = [(0, 1), (1, 0), (0, -1), (-1, 0)][direction as usize];
        Self::new(self.x + steps * dx, self.y + steps * dy)
    }

    /// The Manhattan distance to `other`.
    pub fn distance(self, other: Self) -> u32 {
        self.x.abs_diff(other.x) + self.y.abs_diff(other.y)
    }

    /// The square that reaches `radius` cells each way, this cell included.
    pub fn square(self, radius: i32) -> impl Iterator<Item = Self> + Clone {
        let span = move || -radius..radius + 1;
        span().flat_map(move |dy| span().map(move |dx| Self::new(self.x + dx, self.y + dy)))
    }
}

impl From<[i32; 2]> for Cell {
    fn from([x, y]: [i32; 2]) -> Self {
        Self::new(x, y)
    }
}

impl From<Cell> for [i32; 2] {
    fn from(cell: Cell) -> Self {
        [cell.x, cell.y]
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "({},{})", self.x, self.y)
    }
}

/// A point of the compass.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Direction {
    #[serde(rename = "N")]
    North,
    #[serde(rename = "E")]
    East,
    #[serde(rename = "S")]
    South,
    #[serde(rename = "W")]
    West,
}

impl Direction {
    /// Clockwise from north.
    pub const ALL: [Self; 4] = [Self::North, Self::East, Self::South, Self::West];

    /// A quarter turn to the right.
    pub const fn clockwise(self) -> Self {
        Self::ALL[(self as usize + 1) % 4]
    }

    /// A half turn.
    pub const fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// A quarter turn to the left.
    pub const fn anticlockwise(self) -> Self {
        Self::ALL[(self as usize + 3) % 4]
    }

    /// The arrow that points this way when north is up.
    pub const fn arrow(self) -> char {
        ['↑', '→', '↓', '←'][self as usize]
    }
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["north", "east", "south", "west"][*self as usize])
    }
}

/// Where someone stands and which way they face.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Pose {
    /// Where they stand.
    pub cell: Cell,
    /// Which way they face.
    pub facing: Direction,
}

impl Pose {
    /// The cell `steps` ahead.
    pub const fn ahead(self, steps: i32) -> Cell {
        self.cell.towards(self.facing, steps)
    }

    /// The pose after one step forward.
    pub const fn advanced(self) -> Self {
        Self { cell: self.ahead(1), ..self }
    }

    /// The pose after turning on the spot to face `facing`.
    pub const fn turned(self, facing: Direction) -> Self {
        Self { facing, ..self }
    }
}
