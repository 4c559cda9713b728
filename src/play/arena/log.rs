//! Results as JSON Lines: the setup, then one line for each game, written as it ends.
//!
//! A line counts only once its line feed is there, so a kill in the middle of one loses at most
//! that game, and the next run plays it again.

use std::{
    collections::BTreeMap,
    fs::{File, TryLockError},
    io::{self, BufRead, BufReader, Read, Write},
    path::{Path, PathBuf},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Played, Setup};
use crate::text::{InputError, InputErrorKind, MAX_LINE_BYTES};

/// The version of the results files that are written.
pub const LOG_VERSION: u32 = 1;

/// The most entrants, and the most seats.
pub(super) const MAX_PLAYERS: usize = 64;

#[derive(Serialize, Deserialize)]
struct Header {
    arena_version: u32,
    #[serde(flatten)]
    setup: Setup,
}

/// The games played under one setup, each once.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// The setup.
    pub setup: Setup,
    /// The games, by number.
    pub games: BTreeMap<u64, Played>,
}

impl Setup {
    pub(super) fn check(&self) -> Result<(), InputError> {
        let valid = [self.players.len(), self.seats].iter().all(|count| (2..=MAX_PLAYERS).contains(count));
        valid.then_some(()).ok_or_else(|| InputError::new(format!("an arena needs 2 to {MAX_PLAYERS} players")))
    }

    fn must_be(&self, other: &Self) -> Result<(), InputError> {
        let difference = match self {
            _ if self == other => return Ok(()),
            _ if self.players != other.players => format!("the players {}", self.players.join(", ")),
            _ if self.fingerprints != other.fingerprints => {
                let changed = self.players.iter().zip(self.fingerprints.iter().zip(&other.fingerprints));
                let names = changed.filter(|(_, (before, now))| before != now).map(|(name, _)| name).join(" and ");
                format!("a version of {names} whose files have changed since")
            }
            _ => format!("{}, {} seats and seed {}", self.game, self.seats, self.seed),
        };
        Err(InputError::new(format!(
            "it holds another tournament, with {}; use another file",
            crate::text::plain(&difference)
        )))
    }
}

impl Results {
    /// Reads and joins results files, such as those of shards. A game in several counts once.
    ///
    /// # Errors
    ///
    /// Fails if a file is damaged or empty, or if they are not all of one tournament.
    pub fn merge(paths: &[PathBuf]) -> Result<Self, InputError> {
        let mut merged: Option<Self> = None;
        for path in paths {
            let mut add = || {
                let (results, _) = read(&File::open(path)?)?;
                let results = results.ok_or_else(|| InputError::new("it holds no results"))?;
                let all = merged.get_or_insert_with(|| Self { setup: results.setup.clone(), games: BTreeMap::new() });
                results.setup.must_be(&all.setup)?;
                all.games.extend(results.games);
                Ok::<_, InputError>(())
            };
            add().map_err(|error| error.in_file(path))?;
        }
        merged.ok_or_else(|| InputError::new("there are no files to merge"))
    }

    /// Writes them as one results file.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        write_line(out, &Header { arena_version: LOG_VERSION, setup: self.setup.clone() })?;
        self.games.values().try_for_each(|game| write_line(out, game))
    }
}

fn write_line(out: &mut dyn Write, value: &impl Serialize) -> io::Result<()> {
    out.write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

/// The results in `file`, if it has any, and the length of its whole lines.
fn read(file: &File) -> Result<(Option<Results>, u64), InputError> {
    let (mut input, mut results, mut length) = (BufReader::new(file), None::<Results>, 0);
    for number in 1.. {
        let fault = |message: String| InputError::new(message).on_line(number);
        let mut line = Vec::new();
        (&mut input).take(MAX_LINE_BYTES).read_until(b'\n', &mut line)?;
        let text = encoding_rs::UTF_8.decode_with_bom_removal(&line).0;
        if !text.ends_with('\n') {
            // Only what could be the start of one of our own lines may be cut off.
            let ours = if results.is_some() { "{\"id\":" } else { "{\"arena_version\":" };
            if line.len() as u64 == MAX_LINE_BYTES || !(text.starts_with(ours) || ours.starts_with(text.trim())) {
                return Err(fault("this is no line of an arena's results".into()));
            }
            break;
        }
        length += line.len() as u64;
        let unreadable = |error: serde_json::Error| fault(format!("this is no line of an arena's results: {error}"));
        match &mut results {
            _ if text.trim().is_empty() => {}
            // Files that were simply concatenated repeat their first line.
            Some(Results { setup, .. }) if text.starts_with("{\"arena_version\"") => {
                serde_json::from_str::<Header>(&text)
                    .map_err(unreadable)?
                    .setup
                    .must_be(setup)
                    .map_err(|error| fault(error.message))?;
            }
            Some(Results { setup, games }) => {
                let game: Played = serde_json::from_str(&text).map_err(unreadable)?;
                if game.fixture != setup.fixture(game.fixture.id) || game.outcomes.len() != setup.seats {
                    return Err(fault(format!("game {} is not as the schedule has it", game.fixture.id)));
                }
                games.entry(game.fixture.id).or_insert(game);
            }
            None => {
                let Header { arena_version, setup } = serde_json::from_str(&text).map_err(unreadable)?;
                if arena_version != LOG_VERSION {
                    return Err(fault(format!(
                        "these results have version {arena_version}, and this program reads {LOG_VERSION}"
                    ))
                    .of_kind(InputErrorKind::Version));
                }
                setup.check()?;
                results = Some(Results { setup, games: BTreeMap::new() });
            }
        }
    }
    Ok((results, length))
}

/// A results file that is open for appending, and locked against other runs.
pub(super) struct Log {
    file: File,
    path: PathBuf,
}

impl Log {
    /// Opens or makes the file, and returns what it holds already.
    pub fn resume(path: &Path, setup: &Setup) -> Result<(Self, Results), InputError> {
        let open = || {
            let mut file = File::options().read(true).append(true).create(true).open(path)?;
            // Some network file systems have no locks, which is no reason to refuse.
            if let Err(TryLockError::WouldBlock) = file.try_lock() {
                return Err(InputError::new("another run is writing it; give each shard its own file"));
            }
            let (found, length) = read(&file)?;
            found.iter().try_for_each(|results| results.setup.must_be(setup))?;
            file.set_len(length)?;
            let empty = Results { setup: setup.clone(), games: BTreeMap::new() };
            if found.is_none() {
                empty.write(&mut file)?;
            }
            Ok((Self { file, path: path.to_owned() }, found.unwrap_or(empty)))
        };
        open().map_err(|error| error.in_file(path))
    }

    pub fn append(&mut self, game: &Played) -> Result<(), InputError> {
        write_line(&mut self.file, game).map_err(|error| InputError::from(error).in_file(&self.path))
    }
}
