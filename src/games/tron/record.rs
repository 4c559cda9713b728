//! The game loop, and the record that text and JSON are views of.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use fastrand::Rng;
use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Board, Error, Game, Move, Player, Reason, Rules, Turn};
use crate::text::{self, InputError};

/// The version of the JSON that a [`Record`] is written as.
pub const RECORD_VERSION: u32 = 1;

/// A whole game.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// [`RECORD_VERSION`].
    pub version: u32,
    /// The rules.
    pub rules: Rules,
    /// The walls and the starts.
    pub board: Board,
    /// The seed of the players' random choices.
    pub seed: u64,
    /// The players' names, by seat.
    pub players: Vec<String>,
    /// Each seat's place, from 1. Equal places are draws.
    pub ranks: Vec<usize>,
    /// Every decision, in order.
    pub moves: Vec<Entry>,
}

/// One decision of one player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// The round, from 1.
    pub round: usize,
    /// The seat, from 1.
    pub player: usize,
    /// The move, or `None` if it had no safe move or forfeited.
    #[serde(rename = "move")]
    pub step: Option<Move>,
    /// Why, if that was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
    /// What went wrong, if the player forfeited here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// How long the player thought. It is left out of JSON, so that equal games are equal text.
    #[serde(skip)]
    pub time: Duration,
}

/// A player in a seat.
pub struct Seat<'a> {
    /// What to call it.
    pub name: String,
    /// The player.
    pub player: &'a mut dyn Player,
    /// Whether to record its reasons.
    pub explain: bool,
}

/// A game being played, one step at a time.
pub struct Match<'a> {
    game: Game,
    seats: Vec<Seat<'a>>,
    record: Record,
    rng: Rng,
}

impl<'a> Match<'a> {
    /// Seats the players.
    ///
    /// # Panics
    ///
    /// If there is not one for each start of `board`.
    pub fn new(rules: Rules, board: Board, mut seats: Vec<Seat<'a>>, seed: u64) -> Self {
        assert_eq!(seats.len(), board.starts().len(), "a player for each start");
        seats.iter_mut().for_each(|seat| seat.player.new_game());
        let (game, players) = (Game::new(rules, board.clone()), seats.iter().map(|seat| seat.name.clone()).collect());
        let record =
            Record { version: RECORD_VERSION, rules, board, seed, players, ranks: game.ranks(), moves: Vec::new() };
        Self { game, seats, record, rng: Rng::with_seed(seed) }
    }

    /// The game as it stands.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The record so far.
    pub fn record(&self) -> &Record {
        &self.record
    }

    /// Asks each player who must move now, and plays their moves. A player that fails forfeits:
    /// it crashes, the game goes on, and the first such error is returned.
    pub fn step(&mut self) -> Option<Error> {
        let (mut moves, mut first_error) = (Vec::new(), None);
        for seat in self.game.to_move() {
            let turn = Turn { game: &self.game, seat, seed: self.rng.u64(..), explain: self.seats[seat].explain };
            let mut entry = Entry {
                round: self.game.round(),
                player: seat + 1,
                step: None,
                reason: None,
                forfeit: None,
                time: Duration::ZERO,
            };
            let started = Instant::now();
            match self.game.safe_moves(seat).next().map(|_| self.seats[seat].player.decide(turn)) {
                Some(Ok(decision)) => (entry.step, entry.reason) = (Some(decision.step), decision.reason),
                Some(Err(error)) => {
                    entry.forfeit = Some(error.to_string());
                    first_error.get_or_insert(error);
                }
                None => {}
            }
            entry.time = started.elapsed();
            moves.push(entry.step);
            self.record.moves.push(entry);
        }
        self.game.play(&moves);
        self.record.ranks = self.game.ranks();
        first_error
    }

    /// Plays to the end, whoever forfeits.
    pub fn finish(mut self) -> Record {
        while !self.game.to_move().is_empty() {
            self.step();
        }
        self.record
    }
}

impl Record {
    /// Reads a record that was saved as JSON, and checks it against the rules.
    ///
    /// # Errors
    ///
    /// Fails if it is damaged, or of another version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), |text| {
            let record: Self = text::parse_record(text, "Tron", RECORD_VERSION)?;
            let damaged = |fault: String| Err(InputError::new(format!("the record is damaged: {fault}")));
            let mut played = 0;
            for ((game, _), (_, entries)) in record.replay().tuple_windows() {
                if !entries
                    .iter()
                    .map(|entry| (entry.round, entry.player))
                    .eq(game.to_move().into_iter().map(|seat| (game.round(), seat + 1)))
                {
                    return damaged(format!(
                        "the moves of round {} are not those of the players in turn",
                        game.round()
                    ));
                }
                played += entries.len();
            }
            let ends_so = |(end, _): (Game, _)| end.to_move().is_empty() && end.ranks() == record.ranks;
            if played != record.moves.len()
                || record.players.len() != record.ranks.len()
                || !record.replay().last().is_some_and(ends_so)
            {
                return damaged("its moves do not lead to its result".into());
            }
            Ok(record)
        })
    }

    /// The game at the start and after each step, with the entries that led to it.
    pub fn replay(&self) -> impl Iterator<Item = (Game, &[Entry])> {
        let mut rest = &self.moves[..];
        std::iter::successors(Some((Game::new(self.rules, self.board.clone()), &rest[..0])), move |(game, _)| {
            let entries = rest.split_off(..game.to_move().len()).filter(|entries| !entries.is_empty())?;
            let mut game = game.clone();
            game.play(&entries.iter().map(|entry| entry.step).collect::<Vec<_>>());
            Some((game, entries))
        })
    }
}
