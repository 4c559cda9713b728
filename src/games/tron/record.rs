//! Tron on the match layer.

use serde::{Deserialize, Serialize};

use super::{Board, Game, Move, Reason, Rules};
use crate::{play, text::InputError};

/// A game of Tron being played.
pub type Match<'a> = play::Match<'a, Game>;
/// A Tron player in a seat.
pub type Seat<'a> = play::Seat<'a, Game>;
/// A request for one move.
pub type Turn<'a> = play::Turn<'a, Game>;
/// A move, with the reasons if they were asked for.
pub type Decision = play::Decision<Game>;
/// A whole game.
pub type Record = play::Record<Game>;
/// One turn of one player.
pub type Entry = play::Entry<Game>;

/// How a game starts.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Setup {
    /// The rules.
    pub rules: Rules,
    /// The walls and the starts.
    pub board: Board,
}

impl play::Game for Game {
    const NAME: &str = "Tron";
    /// Whoever forfeits crashes.
    const PLAYS_ON_AFTER_FORFEIT: bool = true;

    type Setup = Setup;
    type View<'a> = &'a Self;
    type Move = Move;
    type Reason = Reason;

    fn start(setup: &Setup) -> Result<Self, InputError> {
        Ok(Self::new(setup.rules, setup.board.clone()))
    }

    fn view(&self) -> &Self {
        self
    }

    fn round(&self) -> usize {
        self.round()
    }

    fn to_move(&self) -> Vec<usize> {
        self.to_move()
    }

    fn can_move(&self, seat: usize) -> bool {
        self.safe_moves(seat).next().is_some()
    }

    /// A move into a wall is legal, and a crash.
    fn check(&self, _: usize, _: &Move) -> Result<(), String> {
        Ok(())
    }

    fn play(&mut self, moves: &[Option<Move>]) {
        self.play(moves);
    }

    fn ranks(&self) -> Vec<usize> {
        self.ranks()
    }
}

impl<'a> Match<'a> {
    /// Seats the players, as [`start`](Self::start) does.
    ///
    /// # Panics
    ///
    /// If there is not one for each start of `board`, or if one of them cannot play on it.
    pub fn new(rules: Rules, board: Board, seats: Vec<Seat<'a>>, seed: u64) -> Self {
        Self::start(Setup { rules, board }, seats, seed).expect("a player for each start")
    }
}
