//! Tournaments between players of any game: a schedule, a log that survives a kill, and ratings.
//!
//! A game joins by implementing [`Contest`].

mod log;
mod rating;
mod run;
mod standings;

use std::{path::Path, time::Duration};

use serde::{Deserialize, Serialize};

pub use self::{
    log::{LOG_VERSION, Results},
    rating::{Sprt, SprtReport},
    run::{Shard, Tournament},
    standings::{Row, Standings},
};
use crate::text::{self, InputError};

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
}

/// All that must be the same for two results to belong in one table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// The game and its conditions, in words.
    pub game: String,
    /// The entrants' names.
    pub players: Vec<String>,
    /// For each entrant, a hash of whatever else makes it what it is, such as its encoding.
    pub fingerprints: Vec<String>,
    /// The number of players in one game.
    pub seats: usize,
    /// The seed of the first start.
    pub seed: u64,
}

/// One game of the schedule.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fixture {
    /// Its number, from 0.
    pub id: u64,
    /// The seed of its start.
    pub seed: u64,
    /// The entrant in each seat.
    pub seating: Vec<usize>,
}

impl Fixture {
    /// Of `players`, the two in the first seats, each with its number.
    ///
    /// # Panics
    ///
    /// If those are not two different entrants among `players`.
    pub fn take_two<'a, T>(&self, players: &'a mut [T]) -> [(usize, &'a mut T); 2] {
        let [first, second] = players.get_disjoint_mut([self.seating[0], self.seating[1]]).expect("two entrants");
        [(self.seating[0], first), (self.seating[1], second)]
    }
}

/// What happened in one seat of one game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outcome {
    /// Its place, from 1. Equal places are draws.
    pub rank: usize,
    /// The moves that it made.
    pub moves: u64,
    /// The time that it took for them all.
    pub seconds: f64,
    /// The time of its slowest move.
    pub slowest: f64,
    /// Why it forfeited, if it did.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
}

impl Outcome {
    /// The outcome of a seat whose moves took these `times`.
    pub fn new(rank: usize, times: impl IntoIterator<Item = Duration>, forfeit: Option<String>) -> Self {
        times.into_iter().map(|time| time.as_secs_f64()).fold(
            Self { rank, forfeit, ..Self::default() },
            |so_far, time| Self {
                moves: so_far.moves + 1,
                seconds: so_far.seconds + time,
                slowest: so_far.slowest.max(time),
                ..so_far
            },
        )
    }
}

/// A game that has been played.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Played {
    /// The game.
    #[serde(flatten)]
    pub fixture: Fixture,
    /// What happened in each seat.
    pub outcomes: Vec<Outcome>,
}

impl Setup {
    /// The games that are played on each start: every pair, from every seat.
    pub fn games_a_start(&self) -> u64 {
        (self.players.len() * (self.players.len() - 1) / 2 * self.seats) as u64
    }

    /// Game number `id`. With more than two seats, the pair's second entrant fills all but one.
    pub fn fixture(&self, id: u64) -> Fixture {
        let (start, game) = (id / self.games_a_start(), (id % self.games_a_start()) as usize);
        let mut pairs = (0..self.players.len()).flat_map(|a| (a + 1..self.players.len()).map(move |b| (a, b)));
        let (first, second) = pairs.nth(game / self.seats).expect("a game of this start");
        let seating = (0..self.seats).map(|seat| if seat == game % self.seats { first } else { second }).collect();
        Fixture { id, seed: self.seed.wrapping_add(start), seating }
    }
}

/// Which of the first player's games to keep the records of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Keep {
    /// Those in which it did not come first
    Losses,
    /// Those in which it came first alone
    Wins,
    /// Those in which it shared first place
    Draws,
    /// Those in which anyone forfeited
    Forfeits,
    /// Every one
    All,
}

impl Keep {
    /// Writes `record` into `folder` if the game is wanted. The name tells tournaments apart, so
    /// the only file that it can replace is an earlier try at the same game.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be written.
    pub fn store(
        self,
        folder: &Path,
        setup: &Setup,
        fixture: &Fixture,
        outcomes: &[Outcome],
        record: &impl Serialize,
    ) -> Result<(), Error> {
        let Some(seat) = fixture.seating.iter().position(|&player| player == 0) else { return Ok(()) };
        let (first, winners) = (outcomes[seat].rank == 1, outcomes.iter().filter(|outcome| outcome.rank == 1).count());
        let wanted = match self {
            Self::Losses => !first,
            Self::Wins => first && winners == 1,
            Self::Draws => first && winners > 1,
            Self::Forfeits => outcomes.iter().any(|outcome| outcome.forfeit.is_some()),
            Self::All => true,
        };
        let path = folder.join(format!("{}-{:04}.json", &fingerprint(&format!("{setup:?}"))[..8], fixture.id));
        let write = || {
            std::fs::create_dir_all(folder)
                .and_then(|()| text::save(&path, true, |out| Ok(serde_json::to_writer(out, record)?)))
        };
        if wanted { write().map_err(|error| InputError::new(error).in_file(&path).into()) } else { Ok(()) }
    }
}

/// A hash of `text` that stays the same in every release (FNV-1a).
pub fn fingerprint(text: &str) -> String {
    format!(
        "{:016x}",
        text.bytes()
            .fold(0xcbf2_9ce4_8422_2325, |hash: u64, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
    )
}

/// Why a tournament stopped.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A results file cannot be read, written or continued, or the tournament is ill-formed.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The game could not be set up.
    #[error(transparent)]
    Game(Box<dyn std::error::Error + Send + Sync>),
}
