//! The map as text, with a route drawn between its cells.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

use crate::{
    grid::{Cell, Direction, Grid, Pose},
    hitman::{Content, Contents, Recollection, Source},
};

/// A picture of a map. It holds ANSI colours, which add nothing that the characters do not say.
pub struct Board {
    /// Three columns of text a cell.
    cells: Grid<(String, Style)>,
    /// The directions in which the route leaves each cell.
    exits: Grid<[bool; 4]>,
}

/// What the marks of [`Board::known`] mean, in a game with or without `presumed` cells.
pub fn legend(presumed: bool) -> String {
    let presumed = if presumed { "~ presumed because there is one of each item, " } else { "" };
    format!("G guard, C civilian, T target, S suit, W wire, ███ wall\n* deduced before any look, {presumed}? guessed")
}

fn glyph(content: Content) -> (String, Style) {
    match content {
        Content::Empty => (" · ".into(), Style::new().dimmed()),
        Content::Wall => ("███".into(), AnsiColor::BrightBlack.on_default()),
        Content::Guard(facing) => (format!(" G{}", facing.arrow()), AnsiColor::Red.on_default().bold()),
        Content::Civilian(facing) => (format!(" C{}", facing.arrow()), AnsiColor::Cyan.on_default()),
        item => (format!(" {} ", item.token()), AnsiColor::Yellow.on_default().bold()),
    }
}

fn marked(mark: char, (text, style): (String, Style)) -> (String, Style) {
    ([mark].into_iter().chain(text.chars().skip(1)).collect(), style.underline())
}

impl Board {
    /// The true map.
    pub fn new(map: &Grid<Content>) -> Self {
        Self { cells: map.map(|&content| glyph(content)), exits: map.map(|_| [false; 4]) }
    }

    /// The map as Hitman knows it. Of an undetermined cell it shows `g` for some guard, `c` for
    /// some civilian, `p` for some person, `-` for nobody, and nothing if he knows less.
    pub fn known(known: &Recollection) -> Self {
        let partial = [
            (Contents::GUARD, "*g "),
            (Contents::CIVILIAN, "*c "),
            (Contents::PERSON, "*p "),
            (!Contents::PERSON, "░-░"),
        ];
        let cell = |cell: Cell| match (known.possible[cell].single(), known.sources[cell]) {
            (Some(content), Some(Source::Deduced)) => marked('*', glyph(content)),
            (Some(content), _) => glyph(content),
            (None, _) => {
                let sign = partial.iter().find(|(contents, _)| known.possible[cell].implies(*contents));
                (sign.map_or("░░░", |&(_, text)| text).into(), AnsiColor::Blue.on_default())
            }
        };
        let width = known.possible.width();
        let height = known.possible.height();
        Self { cells: Grid::from_fn(width, height, cell), exits: known.possible.map(|_| [false; 4]) }
    }

    /// Shows guesses in place of undetermined cells.
    #[must_use]
    pub fn with_guesses(mut self, guesses: &[(Cell, Content)], presumed: &[Cell]) -> Self {
        for &(cell, content) in guesses {
            let mark = if presumed.contains(&cell) { '~' } else { '?' };
            self.cells[cell] = marked(mark, glyph(content));
        }
        self
    }

    /// Draws arrows along `route`.
    #[must_use]
    pub fn with_route(mut self, route: impl Iterator<Item = Pose>) -> Self {
        for (from, to) in route.tuple_windows().filter(|(from, to)| from.cell != to.cell) {
            self.exits[from.cell][to.facing as usize] = true;
        }
        self
    }

    /// Draws Hitman himself.
    #[must_use]
    pub fn with_hitman(mut self, pose: Pose) -> Self {
        self.cells[pose.cell] = (format!(" H{}", pose.facing.arrow()), AnsiColor::Green.on_default().invert().bold());
        self
    }

    /// The route's arrow between `cell` and its neighbour in `direction`.
    fn arrow(&self, cell: Cell, direction: Direction, both_ways: char) -> char {
        let back = self.exits.get(cell.towards(direction, 1)).is_some_and(|exits| exits[direction.opposite() as usize]);
        match (self.exits[cell][direction as usize], back) {
            (true, true) => both_ways,
            (true, false) => direction.arrow(),
            (false, true) => direction.opposite().arrow(),
            (false, false) => ' ',
        }
    }
}

impl std::fmt::Display for Board {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let route = AnsiColor::Green.on_default();
        let axis = Style::new().dimmed();
        let columns = 0..self.cells.width() as i32;
        let paint = |arrow: char| if arrow == ' ' { " ".into() } else { format!("{route}{arrow}{route:#}") };
        for y in (0..self.cells.height() as i32).rev() {
            let mut row = format!("{axis}{y:>3}{axis:#} ");
            let mut gap = "    ".to_string();
            for cell in columns.clone().map(|x| Cell::new(x, y)) {
                let (text, style) = &self.cells[cell];
                write!(row, "{style}{text}{style:#}{} ", paint(self.arrow(cell, Direction::East, '↔')))?;
                write!(gap, " {}   ", paint(self.arrow(cell, Direction::South, '↕')))?;
            }
            writeln!(f, "{}\n{}", row.trim_end(), gap.trim_end())?;
        }
        writeln!(f, "    {axis}{}{axis:#}", columns.map(|x| format!("{x:^3}")).join("  ").trim_end())
    }
}
