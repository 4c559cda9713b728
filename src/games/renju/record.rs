//! Five in a row on the match layer, and the stored format of its records.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _};

use super::{Board, Colour, Ending, Point, Rule, Thought, Transcript, games::result_for_black};
use crate::{
    play::{self, Entry},
    text::InputError,
};

/// A request for one move.
pub type Turn<'a> = play::Turn<'a, Game>;
/// A move, with what was thought of it.
pub type Decision = play::Decision<Game>;
/// A game, which need not be finished. Each move is a round, and Black has the first seat.
pub type Record = play::Record<Game>;

/// How a game starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setup {
    /// The rule.
    pub rule: Rule,
    /// The columns and rows.
    pub size: usize,
    /// The moves that are on the board before the players take over.
    pub opening: Vec<Point>,
}

impl From<&Board> for Setup {
    fn from(board: &Board) -> Self {
        Self { rule: board.rule(), size: board.size(), opening: board.moves().to_vec() }
    }
}

/// A game in progress.
#[derive(Clone)]
pub struct Game {
    board: Board,
    /// Kept here, since judging a move changes the board for a moment.
    ending: Option<Ending>,
}

impl From<Board> for Game {
    fn from(mut board: Board) -> Self {
        Self { ending: board.ending(), board }
    }
}

/// The places of Black and White.
fn ranks(winner: Option<Colour>) -> Vec<usize> {
    Colour::BOTH.map(|colour| if winner == Some(colour.other()) { 2 } else { 1 }).into()
}

impl play::Game for Game {
    const NAME: &str = "Renju";

    type Setup = Setup;
    type View<'a> = &'a Board;
    type Move = Point;
    type Reason = Thought;

    fn start(setup: &Setup) -> Result<Self, InputError> {
        Board::after(setup.rule, setup.size, &setup.opening).map(Self::from)
    }

    fn view(&self) -> &Board {
        &self.board
    }

    fn round(&self) -> usize {
        self.board.moves().len() + 1
    }

    fn to_move(&self) -> Vec<usize> {
        if self.ending.is_some() { Vec::new() } else { vec![self.board.mover() as usize] }
    }

    /// A forbidden move may be played, and loses.
    fn check(&self, _: usize, &point: &Point) -> Result<(), String> {
        self.board.check_free(point).map_err(|error| error.message)
    }

    fn play(&mut self, moves: &[Option<Point>]) {
        for &point in moves.iter().flatten() {
            self.board.push(point);
        }
        self.ending = self.board.ending();
    }

    fn ranks(&self) -> Vec<usize> {
        ranks(self.ending.and_then(|ending| ending.winner()))
    }

    fn write_record<S: Serializer>(record: &Record, output: S) -> Result<S::Ok, S::Error> {
        Stored::new(record).serialize(output)
    }

    fn read_record<'de, D: Deserializer<'de>>(input: D) -> Result<Record, D::Error> {
        Stored::deserialize(input)?.into_record().map_err(D::Error::custom)
    }
}

impl Record {
    /// The game so far on `board`, between players with these names.
    pub fn new(board: &Board, players: [String; 2]) -> Self {
        let ranks = board.clone().ending().map_or(Vec::new(), |ending| ranks(ending.winner()));
        Self { setup: board.into(), seed: 0, players: players.into(), ranks, moves: Vec::new() }
    }

    /// Every move, those of the opening too, each with what its player thought.
    pub fn plies(&self) -> impl Iterator<Item = (Point, Option<&Thought>)> {
        let opening = self.setup.opening.iter().map(|&point| (point, None));
        opening.chain(self.moves.iter().filter_map(|entry| Some((entry.step?, entry.reason.as_ref()))))
    }

    /// Every move, those of the opening too.
    pub fn points(&self) -> Vec<Point> {
        self.plies().map(|(point, _)| point).collect()
    }

    /// The winner, if there is one.
    pub fn winning_colour(&self) -> Option<Colour> {
        self.winner().map(|seat| Colour::BOTH[seat % 2])
    }

    /// Its moves and result alone.
    pub fn transcript(&self) -> Transcript {
        Transcript {
            moves: self.points(),
            chances: self.plies().map(|(_, thought)| Some(thought?.chance)).collect(),
            policies: self.plies().map(|_| Vec::new()).collect(),
            result: (!self.ranks.is_empty()).then(|| result_for_black(self.winning_colour())),
            ..Transcript::new(self.setup.rule, self.setup.size)
        }
    }

    /// The empty board, and the board after each move.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        let mut points = self.points().into_iter();
        std::iter::successors(Board::new(self.setup.rule, self.setup.size).ok(), move |board| {
            let mut next = board.clone();
            next.play(points.next()?).ok().map(|()| next)
        })
    }
}

/// The stored format. It does not tell the opening from the moves after it.
#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    rule: Rule,
    size: usize,
    /// The names of Black and White.
    players: [String; 2],
    winner: Option<Colour>,
    /// What the loser did wrong, if that ended the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    forfeit: Option<String>,
    moves: Vec<Point>,
    /// For each move, what its player thought.
    thoughts: Vec<Option<Thought>>,
}

impl Stored {
    fn new(record: &Record) -> Self {
        Self {
            version: <Game as play::Game>::RECORD_VERSION,
            rule: record.setup.rule,
            size: record.setup.size,
            players: [0, 1].map(|seat| record.players.get(seat).cloned().unwrap_or_default()),
            winner: record.winning_colour(),
            forfeit: record.first_forfeit().and_then(|entry| entry.forfeit.clone()),
            moves: record.points(),
            thoughts: record.plies().map(|(_, thought)| thought.cloned()).collect(),
        }
    }

    fn into_record(self) -> Result<Record, InputError> {
        if self.thoughts.len() != self.moves.len() {
            return Err(InputError::damaged("it does not have one entry of `thoughts` for each move"));
        }
        let is_over = self.winner.is_some() || self.size.checked_pow(2) == Some(self.moves.len());
        let turn = |ply: usize, step| Entry::new(ply + 1, ply % 2, step);
        let mut moves = Vec::new();
        for (point, thought) in self.moves.into_iter().zip(self.thoughts) {
            moves.push(Entry { reason: thought, ..turn(moves.len(), Some(point)) });
        }
        if self.forfeit.is_some() {
            moves.push(Entry { forfeit: self.forfeit, ..turn(moves.len(), None) });
        }
        Ok(Record {
            setup: Setup { rule: self.rule, size: self.size, opening: Vec::new() },
            seed: 0,
            players: self.players.into(),
            ranks: if is_over { ranks(self.winner) } else { Vec::new() },
            moves,
        })
    }
}
