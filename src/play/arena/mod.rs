//! Tournaments between players of any game: a schedule, a log that survives a kill, and ratings.
//!
//! A [`Game`](crate::play::Game) joins through [`RoundRobin`](crate::play::RoundRobin). Anything
//! else that has winners joins by implementing [`Contest`].

mod evidence;
mod keep;
mod log;
mod outcome;
mod pairing;
mod rating;
mod report;
mod run;
mod schedule;
mod sprt;
mod standings;

pub use self::{
    keep::Keep,
    log::{LOG_VERSION, Results},
    outcome::{Outcome, Played},
    pairing::{Conclusion, Pairing},
    rating::Rating,
    run::{Shard, Tournament},
    schedule::{Fixture, Setup},
    sprt::{Sprt, SprtReport},
    standings::{Row, Standings},
};
use super::Fingerprint;
use crate::text::InputError;

/// A game, with its entrants, as the arena sees it.
pub trait Contest: Sync {
    /// What one thread keeps from game to game, such as its players.
    type Table;

    /// Who plays, and under which conditions.
    fn setup(&self) -> Setup;

    /// Prepares one thread.
    ///
    /// # Errors
    ///
    /// Fails if an entrant cannot play at all, which stops the tournament.
    fn table(&self) -> Result<Self::Table, Error>;

    /// Plays one game, and returns what happened in each seat. A player's fault is its forfeit.
    ///
    /// # Errors
    ///
    /// Fails only for a fault that is no player's, which stops the tournament.
    fn play(&self, table: &mut Self::Table, fixture: &Fixture) -> Result<Vec<Outcome>, Error>;

    /// The same, for a contest that can also give the game's [`digest`](Played::digest).
    ///
    /// # Errors
    ///
    /// As [`play`](Self::play).
    fn play_fixture(&self, table: &mut Self::Table, fixture: Fixture) -> Result<Played, Error> {
        Ok(Played { outcomes: self.play(table, &fixture)?, fixture, digest: None })
    }
}

/// The [`Fingerprint`] of `text`.
pub fn fingerprint(text: &str) -> String {
    let mut fingerprint = Fingerprint::default();
    fingerprint.add(text);
    fingerprint.to_string()
}

/// Why a tournament stopped.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A results file cannot be read, written or continued, or the tournament is ill-formed.
    #[error(transparent)]
    Input(#[from] InputError),
    /// An entrant cannot play at all.
    #[error(transparent)]
    Player(#[from] super::Error),
    /// A contest failed in a way of its own.
    #[error(transparent)]
    Game(Box<dyn std::error::Error + Send + Sync>),
}
