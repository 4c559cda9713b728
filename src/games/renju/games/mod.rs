//! Files of games. The format is told from the first character, so the name does not matter.

mod charset;
mod diagram;
mod list;
mod opened;
mod psq;
mod rif;
mod sgf;

use std::{cmp::Ordering, iter, path::Path};

pub use self::{
    diagram::Diagram,
    list::{parse_moves, parse_plies},
    opened::Opened,
};
use super::{Board, Colour, DEFAULT_SIZE, Point, Record, Rule, point::MAX_SIZE};
use crate::text::{self, InputError, MAX_FILE_BYTES, counted};

/// The most games in one file, the bad ones included.
const MAX_GAMES: usize = 1_000_000;
/// No game has more moves than the largest board has points.
const MAX_MOVES: usize = MAX_SIZE * MAX_SIZE;
/// A full board with a thought for each move takes under a tenth of this.
const MAX_RECORD_BYTES: usize = 4 << 20;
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
    /// For each move, how its player's search shared out its visits. It is empty where the file does not tell.
    pub policies: Vec<Vec<(Point, f32)>>,
    /// Black's result, if that is known.
    pub result: Option<Ordering>,
}

impl Transcript {
    /// A game with no moves yet.
    pub fn new(rule: Rule, size: usize) -> Self {
        Self { rule, size, moves: Vec::new(), chances: Vec::new(), policies: Vec::new(), result: None }
    }

    /// The position at the end.
    ///
    /// # Errors
    ///
    /// Fails if a move is illegal, as none is in a game that was read.
    pub fn board(&self) -> Result<Board, InputError> {
        Board::after(self.rule, self.size, &self.moves)
    }

    /// Adds a move, with what its player's search found.
    pub(super) fn push(&mut self, point: Point, chance: Option<f32>, policy: Vec<(Point, f32)>) {
        self.moves.push(point);
        self.chances.push(chance);
        self.policies.push(policy);
    }

    fn add_move(&mut self, point: Point) -> Result<(), InputError> {
        if self.moves.len() == MAX_MOVES {
            return Err(too_many_moves());
        }
        self.moves.push(point);
        Ok(())
    }

    /// Plays through game `number` of a file. The board may supply a result, but never changes a recorded one.
    fn checked(mut self, number: usize, overrides: Overrides) -> Result<Self, InputError> {
        let fault = |message: String| InputError::new(format!("game {number}: {message}"));
        self.rule = overrides.rule.unwrap_or(self.rule);
        overrides.check_size(self.size).map_err(fault)?;
        if let Some(ending) = self.board().map_err(|error| fault(error.message))?.ending() {
            let played = result_for_black(ending.winner());
            if self.result.is_some_and(|recorded| recorded != played) {
                return Err(fault(format!(
                    "the file records {}, which the {} rule contradicts: {ending}. If it had another rule, name that with --rule",
                    self.result_in_words().unwrap_or_default(),
                    self.rule
                )));
            }
            self.result = Some(played);
        }
        self.chances.resize(self.moves.len(), None);
        self.policies.resize(self.moves.len(), Vec::new());
        Ok(self)
    }

    /// Its result, as in "a win for Black".
    pub fn result_in_words(&self) -> Option<&'static str> {
        self.result.map(|result| match result {
            Ordering::Greater => "a win for Black",
            Ordering::Equal => "a draw",
            Ordering::Less => "a win for White",
        })
    }
}

/// What the user says of a file's games. It outranks what the file says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Overrides {
    /// The rule of every game.
    pub rule: Option<Rule>,
    /// The size of every board. Where a format counts its points from the top, another size is a fault.
    pub size: Option<usize>,
}

impl Overrides {
    fn check_size(self, found: usize) -> Result<(), String> {
        let other = self.size.filter(|&size| size != found);
        other.map_or(Ok(()), |size| Err(format!("its board is {found}x{found}, but {size}x{size} was asked for")))
    }

    fn blank(self) -> Transcript {
        Transcript::new(self.rule.unwrap_or_default(), self.size.unwrap_or(DEFAULT_SIZE))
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
        Self::load_from(path.as_ref(), &Transcript::new(rule, size), Overrides::default())
    }

    /// The same under `overrides`. What neither they nor the file name is Renju on the usual board.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn load_with(path: impl AsRef<Path>, overrides: Overrides) -> Result<Self, InputError> {
        Self::load_from(path.as_ref(), &overrides.blank(), overrides)
    }

    fn load_from(path: &Path, blank: &Transcript, overrides: Overrides) -> Result<Self, InputError> {
        let mut games = load(path, |text| Self::read(text, blank, overrides))?;
        games.faults = games.faults.into_iter().map(|fault| fault.in_file(path)).collect();
        Ok(games)
    }

    /// Game `number` of a file, counted from 1, or its only one. It comes with its record too, which
    /// keeps the names and thoughts if the file is one. The other games are not played through.
    ///
    /// # Errors
    ///
    /// Fails if there is no such game, if it is bad, or if an unreadable one before it makes the count uncertain.
    pub fn load_one(
        path: impl AsRef<Path>,
        number: Option<usize>,
        overrides: Overrides,
    ) -> Result<(Transcript, Record), InputError> {
        load(path.as_ref(), |text| {
            let (found, _) = choose(text, &overrides.blank(), overrides, number)?;
            let game = found.game(number.unwrap_or(1), overrides)?;
            let stored = (Format::of(text) == Format::Record).then(|| parse_record(text)).transpose()?;
            let record = match stored.filter(|record| record.setup.rule == game.rule) {
                Some(record) => record,
                None => Record::new(&game.board()?, Colour::BOTH.map(|colour| colour.to_string())),
            };
            Ok((game, record))
        })
    }

    /// The same for a file's text.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load).
    pub fn parse(text: &str, rule: Rule) -> Result<Self, InputError> {
        Self::read(text, &Transcript::new(rule, DEFAULT_SIZE), Overrides::default())
    }

    fn read(text: &str, blank: &Transcript, overrides: Overrides) -> Result<Self, InputError> {
        // Counting is far cheaper than playing through and keeping, and each game takes over a byte.
        if text.len() > MAX_GAMES && find(text, blank, overrides)?.nth(MAX_GAMES).is_some() {
            return Err(too_many_games());
        }
        let mut games = Self::default();
        for (game, number) in find(text, blank, overrides)?.zip(1..) {
            match game.and_then(|found| found.game(number, overrides)) {
                Ok(game) => games.good.push(game),
                Err(fault) => {
                    games.skipped += 1;
                    games.faults.extend((games.skipped <= FAULTS_KEPT).then_some(fault));
                }
            }
        }
        Ok(games)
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
            (None, _, count) => Err(no_such_game(count)),
        }
    }
}

fn parse_record(text: &str) -> Result<Record, InputError> {
    if text.len() > MAX_RECORD_BYTES {
        return Err(InputError::too_large(format!(
            "the record is larger than the limit of {} MiB",
            MAX_RECORD_BYTES >> 20
        )));
    }
    Record::parse(text)
}

fn no_such_game(count: usize) -> InputError {
    match count {
        0 => InputError::new("it holds no game"),
        _ => InputError::new(format!("it holds {}; choose one by its number", counted(count, "game", "games"))),
    }
}

fn unknown_rule(name: &str) -> InputError {
    InputError::new(format!(
        "{} is no rule that is played here; --rule reads the game under one that is",
        text::quote(name)
    ))
}

fn too_many_moves() -> InputError {
    InputError::too_large(format!("a game has more than the limit of {MAX_MOVES} moves"))
}

fn too_many_games() -> InputError {
    InputError::too_large(format!("it holds more than the limit of {MAX_GAMES} games"))
}

#[derive(PartialEq)]
enum Format {
    Sgf,
    Rif,
    Record,
    Psq,
    List,
}

impl Format {
    fn of(text: &str) -> Self {
        let start = text.trim_start();
        match start.chars().next() {
            Some('(') => Self::Sgf,
            Some('<') => Self::Rif,
            Some('{') => Self::Record,
            _ if psq::has_header(start) => Self::Psq,
            _ => Self::List,
        }
    }
}

/// One game of a file as it is written, not yet played through.
enum Found {
    Game(Transcript),
    /// It sets up stones, or has a pass.
    Diagram(Diagram),
    /// The moves before one that is off the board, and that fault.
    Broken(Transcript, InputError),
}

impl Found {
    /// It must be a whole game, whose `number` in its file this is.
    fn game(self, number: usize, overrides: Overrides) -> Result<Transcript, InputError> {
        match self {
            Self::Game(game) => game.checked(number, overrides),
            Self::Diagram(_) => Err(InputError::new(format!(
                "game {number} sets up stones or has a pass; only `solve`, `analyse` and the board take that"
            ))),
            Self::Broken(_, fault) => Err(fault),
        }
    }
}

type AllFound<'a> = Box<dyn Iterator<Item = Result<Found, InputError>> + 'a>;

/// The games of a file, one at a time. Each starts as `blank`.
fn find<'a>(text: &'a str, blank: &Transcript, overrides: Overrides) -> Result<AllFound<'a>, InputError> {
    let blank = blank.clone();
    Ok(match Format::of(text) {
        Format::Sgf => Box::new(sgf::games(text, blank, overrides)),
        Format::Rif => Box::new(rif::games(text, blank)?.map(|game| game.map(Found::Game))),
        Format::Record => Box::new(iter::once(Ok(Found::Game(parse_record(text)?.transcript())))),
        Format::Psq => Box::new(iter::once(psq::game(text, blank, overrides))),
        Format::List => Box::new(list::games(text, blank, overrides)),
    })
}

/// Game `number` of a file or its only one, and how many it has.
fn choose(
    text: &str,
    blank: &Transcript,
    overrides: Overrides,
    number: Option<usize>,
) -> Result<(Found, usize), InputError> {
    let (wanted, mut chosen, mut count) = (number.unwrap_or(1), None, 0);
    for game in find(text, blank, overrides)? {
        count += 1;
        if count > MAX_GAMES {
            return Err(too_many_games());
        } else if count <= wanted || number.is_none() {
            chosen = Some(game?);
        }
    }
    let is_there = number.map_or(count == 1, |number| (1..=count).contains(&number));
    Ok((chosen.filter(|_| is_there).ok_or_else(|| no_such_game(count))?, count))
}

fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, InputError>) -> Result<T, InputError> {
    text::read(path, MAX_FILE_BYTES).and_then(|bytes| parse(&decode(bytes))).map_err(|error| error.in_file(path))
}

/// A file of games as text. Only SGF names a character set.
fn decode(bytes: Vec<u8>) -> String {
    text::decode(if bytes.trim_ascii_start().starts_with(b"(") { charset::to_utf8(bytes) } else { bytes })
}

/// Reads `15x15`, or `15:15`, or `15`.
fn square_size(text: &str) -> Result<usize, InputError> {
    match text::two_sizes(&text.trim().replace(':', "x")) {
        Ok((width, height)) if width == height => Board::check_size(width).map(|()| width),
        _ => Err(InputError::new(format!("the board is {}; expected a square one, such as 15x15", text::quote(text)))),
    }
}
