//! The game loop, and the record that text, JSON and the page are views of.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::{Board, Colour, Error, Point, Rule, Thought, Transcript, games::result_for_black};
use crate::text::{self, InputError};

/// The version of the JSON that a [`Record`] is written as.
pub const RECORD_VERSION: u32 = 1;
/// A full board with a thought for each move takes under a tenth of this.
const MAX_RECORD_BYTES: usize = 4 << 20;

/// Anything that can play.
pub trait Player {
    /// Forgets the last game.
    fn new_game(&mut self) {}

    /// Chooses a move in a game that is not over, and may say what it thought.
    ///
    /// # Errors
    ///
    /// Fails if its program does.
    fn decide(&mut self, board: &Board) -> Result<(Point, Option<Thought>), Error>;
}

/// A game, which need not be finished.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// [`RECORD_VERSION`].
    pub version: u32,
    /// The rule.
    pub rule: Rule,
    /// The columns and rows.
    pub size: usize,
    /// The names of Black and White.
    pub players: [String; 2],
    /// The winner, if there is one.
    pub winner: Option<Colour>,
    /// What the loser did wrong, if that ended the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// Every move, those of the opening too.
    pub moves: Vec<Point>,
    /// For each move, what its player thought.
    pub thoughts: Vec<Option<Thought>>,
    /// How long each colour took for each move. It is left out of JSON, so that equal games are equal text.
    #[serde(skip)]
    pub times: [Vec<Duration>; 2],
}

/// Plays on from `board` between Black and White, each with its name. A player that fails forfeits.
pub fn play(mut board: Board, mut players: [(String, &mut dyn Player); 2], mut observe: impl FnMut(&Board)) -> Record {
    let mut record = Record::new(&board, players.each_ref().map(|player| player.0.clone()));
    players.iter_mut().for_each(|player| player.1.new_game());
    while board.ending().is_none() && record.forfeit.is_none() {
        let (mover, started) = (board.mover(), Instant::now());
        let decision = players[mover as usize].1.decide(&board).map_err(|error| error.to_string());
        record.times[mover as usize].push(started.elapsed());
        match decision
            .and_then(|(point, thought)| board.play(point).map(|()| thought).map_err(|error| error.to_string()))
        {
            Ok(thought) => record.thoughts.push(thought),
            Err(fault) => (record.forfeit, record.winner) = (Some(fault), Some(mover.other())),
        }
        observe(&board);
    }
    // Other programs are stopped now, or they might think on in the next game's time.
    players.iter_mut().for_each(|player| player.1.new_game());
    Record {
        winner: record.winner.or(board.ending().and_then(|ending| ending.winner())),
        moves: board.moves().to_vec(),
        ..record
    }
}

impl Record {
    /// The game so far on `board`, between players with these names.
    pub fn new(board: &Board, players: [String; 2]) -> Self {
        Self {
            version: RECORD_VERSION,
            rule: board.rule(),
            size: board.size(),
            players,
            winner: board.clone().ending().and_then(|ending| ending.winner()),
            forfeit: None,
            moves: board.moves().to_vec(),
            thoughts: vec![None; board.moves().len()],
            times: Default::default(),
        }
    }

    /// Reads a record that was saved as JSON, and checks it against the rules.
    ///
    /// # Errors
    ///
    /// Fails if it is damaged, or of another version.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        if text.len() > MAX_RECORD_BYTES {
            return Err(InputError::new(format!(
                "the record is larger than the limit of {} MiB",
                MAX_RECORD_BYTES >> 20
            )));
        }
        let record: Self = text::parse_record(text, "Renju", RECORD_VERSION)?;
        let damaged = |fault: &dyn std::fmt::Display| InputError::new(format!("the record is damaged: {fault}"));
        let mut board = record.transcript().board().map_err(|fault| damaged(&fault))?;
        let winner = if record.forfeit.is_some() {
            Some(board.mover().other())
        } else {
            board.ending().and_then(|ending| ending.winner())
        };
        let forfeits_after_the_end = record.forfeit.is_some() && board.ending().is_some();
        if winner != record.winner || forfeits_after_the_end || record.thoughts.len() != record.moves.len() {
            return Err(damaged(&"its moves do not lead to its result"));
        }
        Ok(record)
    }

    /// Its moves and result alone.
    pub fn transcript(&self) -> Transcript {
        let is_over = self.winner.is_some() || self.size.checked_pow(2) == Some(self.moves.len());
        Transcript {
            moves: self.moves.clone(),
            chances: self.thoughts.iter().map(|thought| Some(thought.as_ref()?.chance)).collect(),
            result: is_over.then(|| result_for_black(self.winner)),
            ..Transcript::new(self.rule, self.size)
        }
    }

    /// The board at the start and after each move.
    pub fn boards(&self) -> impl Iterator<Item = Board> {
        std::iter::successors(Board::new(self.rule, self.size).ok(), |board| {
            let mut next = board.clone();
            next.play(*self.moves.get(board.moves().len())?).ok().map(|()| next)
        })
    }
}
