//! The stored form of a network. Version 1 has no blocks, and no constants for the search.

use std::{
    io::{self, Write},
    path::Path,
};

use serde::{Deserialize, Serialize};

use super::{Network, Weights};
use crate::{
    renju::SearchConstants,
    text::{self, InputError},
};

/// The version of the JSON that weights are written as.
pub const WEIGHTS_VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct File {
    version: u32,
    #[serde(default)]
    search: SearchConstants,
    parameters: Vec<f32>,
}

impl Network {
    /// Reads weights that [`write`](Self::write) wrote, in this release or an earlier one.
    ///
    /// # Errors
    ///
    /// Fails if the file is damaged, or of a later version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), Self::parse)
    }

    pub(super) fn parse(text: &str) -> Result<Self, InputError> {
        let file: File = text::parse_versions(text, "a file of Renju weights", 1..=WEIGHTS_VERSION)?;
        let weights = Weights::from_flat(&file.parameters).ok_or_else(|| {
            InputError::new(format!(
                "the weights are damaged; expected {} parameters and {} for each block, each under 1000",
                Weights::TRUNK_PARAMETERS,
                Weights::BLOCK_PARAMETERS
            ))
        })?;
        file.search.check()?;
        Ok(Self::new(weights, file.search))
    }

    /// Writes the weights as JSON.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let file = File { version: WEIGHTS_VERSION, search: self.search, parameters: self.weights.flat() };
        serde_json::to_writer(&mut *out, &file)?;
        writeln!(out)
    }
}
