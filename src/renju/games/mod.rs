//! Files of games. The format is told from the first character, so the name does not matter.

mod list;
mod psq;
mod rif;
mod sgf;

use std::{cmp::Ordering, path::Path};

pub use self::list::parse_moves;
use super::{Board, Colour, DEFAULT_SIZE, Point, Record, Rule};
use crate::text::{self, InputError};

/// The most games in one file, the bad ones included.
const MAX_GAMES: usize = 1_000_000;
/// So many faults are kept to be shown.
const FAULTS_KEPT: usize = 3;

/// One game from a file. Its moves are legal, but for a last one that is forbidden.
#[derive(Clone, Debug, PartialEq)]
pub struct Transcript {
    /// The rule.
    pub rule: Rule,
    /// The columns and rows.
    pub size: usize,
    /// The moves.
    pub moves: Vec<Point>,
    /// For each move, the chance of winning that its player's search gave it, if the file tells.
    pub chances: Vec<Option<f32>>,
    /// Black's result, if that is known.
    pub result: Option<Ordering>,
}

impl Transcript {
    /// A game with no moves yet.
    pub fn new(rule: Rule, size: usize) -> Self {
        Self { rule, size, moves: Vec::new(), chances: Vec::new(), result: None }
    }

    /// The position at the end.
    ///
    /// # Errors
    ///
    /// Fails if a move is illegal, as none is in a game that was read.
    pub fn board(&self) -> Result<Board, InputError> {
        Board::after(self.rule, self.size, &self.moves)
    }
}

pub(super) fn result_for_black(winner: Option<Colour>) -> Ordering {
    winner.map_or(Ordering::Equal, |winner| if winner == Colour::Black { Ordering::Greater } else { Ordering::Less })
}

/// The games of a file.
#[derive(Clone, Debug, Default)]
pub struct Games {
    /// Those that can be played through.
    pub good: Vec<Transcript>,
    /// The number of the others.
    pub skipped: usize,
    /// What is wrong with the first few of those.
    pub faults: Vec<InputError>,
}

impl Games {
    /// Reads move lists, `.psq`, `.sgf`, `.rif` or a [`Record`]. A game has `rule` unless it names one.
    ///
    /// # Errors
    ///
    /// Fails if the file as a whole cannot be read. A bad game is only counted.
    pub fn load(path: impl AsRef<Path>, rule: Rule) -> Result<Self, InputError> {
        Self::load_sized(path, rule, DEFAULT_SIZE)
    }

    /// The same with another size for the games that name none.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn load_sized(path: impl AsRef<Path>, rule: Rule, size: usize) -> Result<Self, InputError> {
        let mut games = text::load(path.as_ref(), |text| Self::read(text, Transcript::new(rule, size)))?;
        games.faults = games.faults.into_iter().map(|fault| fault.in_file(path.as_ref())).collect();
        Ok(games)
    }

    /// The same for a file's text.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn parse(text: &str, rule: Rule) -> Result<Self, InputError> {
        Self::read(text, Transcript::new(rule, DEFAULT_SIZE))
    }

    fn read(text: &str, blank: Transcript) -> Result<Self, InputError> {
        let start = text.trim_start();
        match start.chars().next() {
            Some('(') => Self::checked(sgf::games(text, blank)),
            Some('<') => Self::checked(rif::games(&rif::document(text)?, blank)),
            Some('{') => Self::checked([Ok(Record::parse(text)?.transcript())]),
            _ if psq::has_header(start) => Self::checked([psq::game(text, blank)]),
            _ => Self::checked(list::games(text, blank)),
        }
    }

    /// Game `number`, counted from 1, or the only one.
    ///
    /// # Errors
    ///
    /// Fails if there is no such game, or if a bad one makes the count uncertain.
    pub fn pick(mut self, number: Option<usize>) -> Result<Transcript, InputError> {
        match (self.faults.into_iter().next(), number, self.good.len()) {
            (Some(fault), ..) => Err(fault),
            (None, None, 1) => Ok(self.good.remove(0)),
            (None, Some(number), count) if (1..=count).contains(&number) => Ok(self.good.remove(number - 1)),
            (None, _, 0) => Err(InputError::new("it holds no game")),
            (None, _, count) => Err(InputError::new(format!("it holds {count} games; choose one by its number"))),
        }
    }

    fn checked(found: impl IntoIterator<Item = Result<Transcript, InputError>>) -> Result<Self, InputError> {
        let mut games = Self::default();
        for (game, number) in found.into_iter().zip(1..) {
            if number > MAX_GAMES {
                return Err(InputError::new(format!("it holds more than the limit of {MAX_GAMES} games")));
            }
            let check = |mut game: Transcript| {
                let ending = game.board().map_err(|fault| InputError::new(format!("game {number}: {fault}")))?.ending();
                game.result = ending.map(|ending| result_for_black(ending.winner())).or(game.result);
                game.chances.resize(game.moves.len(), None);
                Ok(game)
            };
            match game.and_then(check) {
                Ok(game) => games.good.push(game),
                Err(fault) => {
                    games.skipped += 1;
                    games.faults.extend((games.skipped <= FAULTS_KEPT).then_some(fault));
                }
            }
        }
        Ok(games)
    }
}

/// Reads `15x15`, or `15:15`, or `15`.
fn square_size(text: &str) -> Result<usize, InputError> {
    match text::two_sizes(&text.trim().replace(':', "x")) {
        Ok((width, height)) if width == height => Board::check_size(width).map(|()| width),
        _ => Err(InputError::new(format!("the board is {}; expected a square one, such as 15x15", text::quote(text)))),
    }
}
