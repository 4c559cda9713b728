//! Saving the records of a tournament's games.

use std::{fs, io, path::Path};

use serde::Serialize;

use super::{Error, Fixture, Outcome, Setup, fingerprint};
use crate::text::{self, InputError};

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
        if !self.wants(fixture, outcomes) {
            return Ok(());
        }
        let tournament = &fingerprint(&format!("{setup:?}"))[..8];
        let path = folder.join(format!("{tournament}-{:04}.json", fixture.id));
        write(folder, &path, record).map_err(|error| InputError::from(error).in_file(&path).into())
    }

    fn wants(self, fixture: &Fixture, outcomes: &[Outcome]) -> bool {
        let Some(seat) = fixture.seating.iter().position(|&player| player == 0) else { return false };
        let is_first = outcomes[seat].rank == 1;
        let winners = outcomes.iter().filter(|outcome| outcome.rank == 1).count();
        match self {
            Self::Losses => !is_first,
            Self::Wins => is_first && winners == 1,
            Self::Draws => is_first && winners > 1,
            Self::Forfeits => outcomes.iter().any(|outcome| outcome.forfeit.is_some()),
            Self::All => true,
        }
    }
}

fn write(folder: &Path, path: &Path, record: &impl Serialize) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    // Replacing a file takes a temporary name, which a kill could leave behind. A new file takes none.
    if path.exists() {
        fs::remove_file(path)?;
    }
    text::save(path, false, |out| Ok(serde_json::to_writer(out, record)?))
}
