//! A game's rules, as the match layer needs them.

use std::{fmt::Debug, hash::Hash};

use serde::{Deserializer, Serialize, Serializer, de::DeserializeOwned};

use super::{Record, record};
use crate::text::InputError;

/// The state of a game in progress, and its step function. Seats count from 0 in these methods, and
/// from 1 wherever people read them.
pub trait Game: Clone + 'static {
    /// What messages and pages call the game.
    const NAME: &str;
    /// The version of its records.
    const RECORD_VERSION: u32 = 1;
    /// Whether the others play on after a forfeit. If not, the game ends at once, and they share first place.
    const PLAYS_ON_AFTER_FORFEIT: bool = false;

    /// All that settles the start, such as the board. Its fields stand at the top of a record.
    type Setup: Clone + Debug + PartialEq + Hash + Serialize + DeserializeOwned;
    /// What the rules let a player see. In a game without secrets, it is `&'a Self`.
    type View<'a>: Copy;
    /// What a player answers in one turn.
    type Move: Clone + Debug + PartialEq + Hash + Serialize + DeserializeOwned;
    /// Why a player answered so.
    type Reason: Clone + Debug + PartialEq + Serialize + DeserializeOwned;

    /// The game at its start.
    ///
    /// # Errors
    ///
    /// Fails if the set-up makes no game.
    fn start(setup: &Self::Setup) -> Result<Self, InputError>;

    /// Does whatever happens after the players have seen the start, and before their first turn.
    fn begin(&mut self) {}

    /// What the players can see now.
    fn view(&self) -> Self::View<'_>;

    /// The round that is about to be played, from 1.
    fn round(&self) -> usize;

    /// The seats that must decide now, in the order in which they are asked. None, once the game is over.
    fn to_move(&self) -> Vec<usize>;

    /// Whether `seat` has any move. If not, its player is not asked.
    fn can_move(&self, _seat: usize) -> bool {
        true
    }

    /// Checks a move before it is played. A player who makes an illegal one forfeits.
    ///
    /// # Errors
    ///
    /// Names the move, and the rule that forbids it.
    fn check(&self, seat: usize, step: &Self::Move) -> Result<(), String>;

    /// Plays a checked move for each seat of [`to_move`](Self::to_move). It is `None` for a seat
    /// that cannot move, and for one that forfeits if the others play on.
    fn play(&mut self, moves: &[Option<Self::Move>]);

    /// Each seat's place if the game ended now, from 1. Equal places are draws.
    fn ranks(&self) -> Vec<usize>;

    /// What messages call one turn.
    fn name_turn(round: usize, seat: usize) -> String {
        format!("round {round}, player {}", seat + 1)
    }

    /// Writes a record. A game overrides this and the next method only to keep a format of its own.
    ///
    /// # Errors
    ///
    /// Fails if `output` does.
    fn write_record<S: Serializer>(record: &Record<Self>, output: S) -> Result<S::Ok, S::Error> {
        record::write_common(record, output)
    }

    /// Reads a record, which need not fit the rules yet.
    ///
    /// # Errors
    ///
    /// Fails if `input` does not have the form of one.
    fn read_record<'de, D: Deserializer<'de>>(input: D) -> Result<Record<Self>, D::Error> {
        record::read_common(input)
    }
}
