//! A map that has been checked, and the notations that it is read from.

mod python;
mod table;

use std::{fmt, path::Path, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Content, Contents, rules::START};
use crate::{
    grid::{Cell, Grid},
    text::{self, InputError, counted, quote},
};

/// The most rows, and the most columns, that a map may have.
pub const MAX_SIDE: usize = 250;
/// The largest map file. The largest map takes 2 MB as a Python dictionary.
const MAX_FILE_BYTES: u64 = 8 << 20;

/// The Python variable that a map was taken from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// Its name.
    pub variable: String,
    /// The line on which it was last assigned.
    pub line: usize,
    /// The first few other variables that hold maps.
    pub others: Vec<String>,
}

/// A rectangle of contents whose start cell, (0,0) at the bottom left, can be stood on.
///
/// In JSON it is a list of rows in the text format, the top one first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Map(Grid<Content>);

impl Map {
    /// Checks `grid`.
    ///
    /// # Errors
    ///
    /// Fails if it is empty or too large, or has a wall or a guard on the start cell.
    pub fn new(grid: Grid<Content>) -> Result<Self, InputError> {
        check_size(grid.width(), grid.height())?;
        match grid[START.cell] {
            start if start.is(Contents::OBSTACLE) => Err(InputError::new(format!(
                "Hitman starts at (0,0), the bottom left cell, but it holds {start}; it must be one that he can stand on"
            ))),
            _ => Ok(Self(grid)),
        }
    }

    /// Reads a map file: a table of tokens, a Python literal, or a Python file's `world_example`.
    ///
    /// # Errors
    ///
    /// Names the file, and the line and column of the fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        Self::load_variable(path, None).map(|(map, _)| map)
    }

    /// The same, but from a Python file it takes `variable` if that is given, and says which it took.
    ///
    /// # Errors
    ///
    /// Also fails if there is no such variable, or if only running the file would tell its value.
    pub fn load_variable(path: impl AsRef<Path>, variable: Option<&str>) -> Result<(Self, Option<Origin>), InputError> {
        text::load_up_to(path.as_ref(), MAX_FILE_BYTES, |text| read(text, variable))
    }

    /// The contents of its cells.
    pub fn grid(&self) -> &Grid<Content> {
        &self.0
    }

    /// The number of cells that hold one of `contents`.
    pub fn count(&self, contents: Contents) -> usize {
        self.0.values().iter().filter(|content| content.is(contents)).count()
    }

    /// The map as the course writes it in Python: a list of rows, the top one first.
    pub fn python_literal(&self) -> String {
        let row = |row: &[Content]| format!("    [{}],\n", row.iter().map(|it| format!("HC.{}", it.name())).join(", "));
        format!("[\n{}]", self.0.values().chunks(self.0.width()).rev().map(row).join(""))
    }

    /// Whether it keeps the course's promise of one target, one suit and one wire.
    pub fn has_one_of_each(&self) -> bool {
        Content::ITEMS.into_iter().all(|item| self.count(item.alone()) == 1)
    }
}

pub(super) fn check_size(width: usize, height: usize) -> Result<(), InputError> {
    if [width, height].iter().all(|side| (1..=MAX_SIDE).contains(side)) {
        return Ok(());
    }
    Err(InputError::new(format!("the map has {height} rows of {width} cells; each must be from 1 to {MAX_SIDE}")))
}

impl FromStr for Map {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        read(text, None).map(|(map, _)| map)
    }
}

fn read(text: &str, variable: Option<&str>) -> Result<python::Found, InputError> {
    match python::read(text, variable)? {
        Some(found) => Ok(found),
        None => Ok((assemble(text, &table::rows(text)?)?, None)),
    }
}

/// The message for a map that is past the limit by having `what`.
fn too_large(what: &str) -> String {
    format!("the map has {what}; a side may have at most {MAX_SIDE} cells")
}

/// A row's words, each a slice of the text so that a fault can be placed. Rows are never empty.
type Row<'a> = Vec<&'a str>;

/// The length that most rows have, the longer on a tie.
fn usual_width(rows: &[Row]) -> usize {
    rows.iter()
        .map(Vec::len)
        .counts()
        .into_iter()
        .max_by_key(|&(width, count)| (count, width))
        .map_or(0, |(width, _)| width)
}

fn assemble(text: &str, rows: &[Row]) -> Result<Map, InputError> {
    let Some(bottom) = rows.last() else {
        return Err(InputError::new("there is no map here; expected rows of cells, such as `. # GN T`"));
    };
    let width = usual_width(rows);
    let height = rows.len();
    check_size(width, height)?;
    let mut grid = Grid::filled(width, height, Content::Empty);
    for (row, y) in rows.iter().zip((0..height as i32).rev()) {
        let contents: Vec<Content> = row.iter().map(|word| content(text, word)).try_collect()?;
        if row.len() != width {
            let message = format!("this row has {}, but others have {width}", counted(row.len(), "cell", "cells"));
            return Err(InputError::at(text, row[width.min(row.len() - 1)], message));
        }
        for (x, content) in (0..).zip(contents) {
            grid[Cell::new(x, y)] = content;
        }
    }
    Map::new(grid).map_err(|error| InputError::at(text, bottom[0], error.message))
}

/// A blank word is a spreadsheet's empty cell.
fn content(text: &str, word: &str) -> Result<Content, InputError> {
    Content::from_word(word).or(word.is_empty().then_some(Content::Empty)).ok_or_else(|| {
        let tokens = Contents::ANY.iter().map(Content::token).join(" ");
        InputError::at(text, word, format!("{} is not a cell; expected one of {tokens}", quote(word)))
    })
}

/// The text format, which reads back as the same map.
impl fmt::Display for Map {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.values().chunks(self.0.width()).rev().try_for_each(|row| {
            writeln!(f, "{}", row.iter().map(|content| format!("{:2}", content.token())).join(" ").trim_end())
        })
    }
}

impl From<Map> for Vec<String> {
    fn from(map: Map) -> Self {
        map.to_string().lines().map(String::from).collect()
    }
}

impl TryFrom<Vec<String>> for Map {
    type Error = InputError;

    fn try_from(rows: Vec<String>) -> Result<Self, InputError> {
        rows.join("\n").parse()
    }
}
