//! Walls and starts: each rule set's own board, and the 2010 contest's map files.

use std::{fmt, path::Path, str::FromStr};

use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Move, Rules};
use crate::{
    grid::{Bitboard, Cell},
    text::{self, InputError, InputErrorKind, counted, quote},
};

/// The most players in a game.
pub const MAX_PLAYERS: usize = 4;
/// The most lines after a map's size, empty ones included.
const MAX_LINES: usize = 1000;

/// A rectangle of floor and walls, at most 64 cells each way, with 2 to 4 starts on the floor.
///
/// In JSON it is the lines of its map file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "Vec<String>", into = "Vec<String>")]
pub struct Board {
    width: usize,
    height: usize,
    floor: Bitboard,
    starts: Vec<Cell>,
}

impl Board {
    /// Checks a board.
    ///
    /// # Errors
    ///
    /// Fails if it is too large, or if there are not 2 to 4 different starts on its floor.
    pub fn new(width: usize, height: usize, walls: Bitboard, starts: Vec<Cell>) -> Result<Self, InputError> {
        check_size(width, height)?;
        let floor = Bitboard::rectangle(width, height) - walls;
        if !(2..=MAX_PLAYERS).contains(&starts.len())
            || !starts.iter().all_unique()
            || !starts.iter().all(|&start| floor.contains(start))
        {
            return Err(InputError::new(format!(
                "a board needs 2 to {MAX_PLAYERS} starts, on different cells of its floor"
            )));
        }
        Ok(Self { width, height, floor, starts })
    }

    /// The board that `rules` are played on, in its usual size unless `size` gives width and height.
    ///
    /// The course's is empty, with starts in the corners. CodinGame's is empty, with random starts.
    /// The contest had many maps, so one is made up: see [`scattered`](Self::scattered).
    ///
    /// # Errors
    ///
    /// Fails unless there are 2 to 4 players and each side has 5 to 64 cells.
    pub fn standard(rules: Rules, players: usize, size: Option<(usize, usize)>, seed: u64) -> Result<Self, InputError> {
        let (width, height) = size.unwrap_or(match rules {
            Rules::Course => (64, 40),
            Rules::Codingame => (30, 20),
            Rules::Google => (21, 21),
        });
        check_size(width, height)?;
        if width.min(height) < 5 || !(2..=MAX_PLAYERS).contains(&players) {
            return Err(InputError::new(format!(
                "a game needs 2 to {MAX_PLAYERS} players, and at least 5 cells each way"
            )));
        }
        let (right, bottom) = (width as i32 - 2, height as i32 - 2);
        let mut rng = Rng::with_seed(seed);
        let starts = match rules {
            Rules::Course if players == 2 => vec![Cell::new(1, 1), Cell::new(right, bottom)],
            Rules::Course => [[1, 1], [1, bottom], [right, 1], [right, bottom]].map(Cell::from)[..players].to_vec(),
            Rules::Codingame => random_cells(&mut rng, &Bitboard::rectangle(width, height), players),
            Rules::Google => return Self::scattered(width, height, players, &mut rng),
        };
        Self::new(width, height, Bitboard::EMPTY, starts)
    }

    /// A walled board with random blocks, the same after a half turn. The second start is one step
    /// off the first's mirror image, because mirrored starts mostly end in a forced draw.
    fn scattered(width: usize, height: usize, players: usize, rng: &mut Rng) -> Result<Self, InputError> {
        let mirror = |cell: Cell| Cell::new(width as i32 - 1 - cell.x, height as i32 - 1 - cell.y);
        let whole = Bitboard::rectangle(width, height);
        let inside: Bitboard = whole.iter().filter(|&cell| cell.square(1).all(|near| whole.contains(near))).collect();
        loop {
            let blocks = random_cells(rng, &inside, rng.clone().usize(..=inside.len() / 12));
            let open = inside - blocks.into_iter().flat_map(|cell| [cell, mirror(cell)]).collect();
            let mut starts = random_cells(rng, &open, players);
            starts[1] = Move::ALL[rng.usize(..4)].from(mirror(starts[0]));
            let floor = Bitboard::from(starts[0]).flood(&open) | starts[0].into();
            let apart = starts[0].distance(starts[1]) as usize >= width.min(height) / 2;
            if let Ok(board) = Self::new(width, height, whole - floor, starts)
                && apart
                && 2 * floor.len() > open.len()
            {
                return Ok(board);
            }
        }
    }

    /// Reads a map file of the 2010 contest. Starts `3` and `4` may be added to it.
    ///
    /// # Errors
    ///
    /// Names the file, and the line and column of the fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), str::parse)
    }

    /// The same board with only its first `players` starts.
    ///
    /// # Errors
    ///
    /// Fails if it has fewer.
    pub fn for_players(mut self, players: usize) -> Result<Self, InputError> {
        if !(2..=self.starts.len()).contains(&players) {
            return Err(InputError::new(format!(
                "the map has {} starts, but the game has {players} players",
                self.starts.len()
            )));
        }
        self.starts.truncate(players);
        Ok(self)
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// The cells that are not walls.
    pub fn floor(&self) -> Bitboard {
        self.floor
    }

    /// Each seat's start.
    pub fn starts(&self) -> &[Cell] {
        &self.starts
    }

    /// Whether every cell on its edge is a wall.
    pub fn is_walled(&self) -> bool {
        self.floor.iter().all(|cell| self.edge_distance(cell) > 0)
    }

    /// The number of cells between `cell` and the nearest edge.
    pub fn edge_distance(&self, cell: Cell) -> i32 {
        cell.x.min(cell.y).min(self.width as i32 - 1 - cell.x).min(self.height as i32 - 1 - cell.y)
    }
}

fn random_cells(rng: &mut Rng, among: &Bitboard, count: usize) -> Vec<Cell> {
    let mut cells = among.iter().collect_vec();
    rng.shuffle(&mut cells);
    cells.truncate(count);
    cells
}

fn check_size(width: usize, height: usize) -> Result<(), InputError> {
    if [width, height].iter().all(|side| (1..=Bitboard::SIDE).contains(side)) {
        return Ok(());
    }
    Err(InputError::new(format!(
        "the board is {width} wide and {height} high; each must be from 1 to {}",
        Bitboard::SIDE
    )))
}

/// The width and the height, if `line` is a map's size line.
pub(super) fn size_line(line: &str) -> Option<(usize, usize)> {
    let (width, height) =
        line.split([' ', '\t', ',', ';', 'x', 'X']).filter(|word| !word.is_empty()).collect_tuple()?;
    width.parse().ok().zip(height.parse().ok())
}

impl FromStr for Board {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        // Lines before the size are a title, unless they are rows of a map.
        let is_title = |line: &&str| size_line(line).is_none() && !line.starts_with("##");
        let mut lines = text.lines().skip_while(is_title);
        let first = lines.next().unwrap_or(&text[..0]);
        let (width, height) = size_line(first)
            .ok_or_else(|| InputError::at(text, first, "expected the width and the height, such as `15 15`"))?;
        check_size(width, height).map_err(|error| InputError::at(text, first, error.message))?;

        // Editors strip trailing spaces, so an empty line may be a row of floor, or just a gap.
        let mut rows = lines.by_ref().take(MAX_LINES).collect_vec();
        if let Some(extra) = lines.find(|line| !line.trim().is_empty()) {
            return Err(InputError::at(text, extra, format!("the map has more than the limit of {MAX_LINES} lines"))
                .of_kind(InputErrorKind::TooLarge));
        }
        while rows.len() > height && rows.last().is_some_and(|row| row.trim().is_empty()) {
            rows.pop();
        }
        if rows.len() > height {
            rows.retain(|row| !row.is_empty());
        }
        if rows.len() != height {
            let message = format!("the size says {}, but there are {}", counted(height, "row", "rows"), rows.len());
            return Err(InputError::at(text, rows.get(height).unwrap_or(&first), message));
        }

        let (mut walls, mut starts) = (Bitboard::EMPTY, [None; MAX_PLAYERS]);
        for (y, row) in (0..).zip(rows) {
            let row = row.trim_end();
            for (x, (offset, symbol)) in (0..).zip(row.char_indices()) {
                let fault = |message: String| Err(InputError::at(text, &row[offset..], message));
                match symbol {
                    _ if x as usize >= width => return fault(format!("this row is longer than the width of {width}")),
                    '#' => walls.insert(Cell::new(x, y)),
                    ' ' | '.' | '\u{a0}' => {}
                    '1'..='4' if starts[symbol as usize - '1' as usize].replace(Cell::new(x, y)).is_none() => {}
                    '1'..='4' => return fault(format!("start {symbol} is given twice")),
                    _ => {
                        return fault(format!(
                            "{} is not a cell; expected `#`, a space, or a start from 1 to 4",
                            quote(&symbol.to_string())
                        ));
                    }
                }
            }
        }
        let needed = starts.iter().rposition(Option::is_some).map_or(0, |last| last + 1).max(2);
        if let Some(missing) = starts[..needed].iter().position(Option::is_none) {
            return Err(InputError::at(text, first, format!("the map lacks start {}", missing + 1)));
        }
        Self::new(width, height, walls, starts.into_iter().flatten().collect())
    }
}

/// The contest's map format, with `heads` numbered from 1.
pub(super) fn write_map(board: &Board, free: &Bitboard, heads: &[Cell], adds_wall: bool) -> String {
    let margin = i32::from(adds_wall);
    let columns = -margin..board.width as i32 + margin;
    let rows = -margin..board.height as i32 + margin;
    let mut text = format!("{} {}\n", columns.len(), rows.len());
    for y in rows {
        for cell in columns.clone().map(|x| Cell::new(x, y)) {
            text.push(match heads.iter().position(|&head| head == cell) {
                Some(seat) => char::from(b'1' + seat as u8),
                None if free.contains(cell) => ' ',
                None => '#',
            });
        }
        text.push('\n');
    }
    text
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&write_map(self, &self.floor, &self.starts, false))
    }
}

impl From<Board> for Vec<String> {
    fn from(board: Board) -> Self {
        board.to_string().lines().map(String::from).collect()
    }
}

impl TryFrom<Vec<String>> for Board {
    type Error = InputError;

    fn try_from(lines: Vec<String>) -> Result<Self, InputError> {
        (lines.join("\n") + "\n").parse()
    }
}
