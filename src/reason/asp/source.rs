//! The text of an encoding.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::text::{self, InputError};

/// The text of an encoding, and the name that messages call it by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Its path, or another name.
    pub name: String,
    /// The program.
    pub text: String,
}

impl Source {
    /// An encoding held in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads an encoding from a file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or is too large.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        // Text copied from slides and web pages has no-break spaces, which clingo refuses.
        text::load(path.as_ref(), |text| {
            Ok(Self::new(path.as_ref().display().to_string(), text.replace('\u{a0}', " ")))
        })
    }

    /// The file at `path`, or else the `shipped` encoding of that name, with or without `encodings/`.
    #[cfg(feature = "games")]
    pub(crate) fn load_or(path: &Path, shipped: impl Fn(&str) -> Option<Self>) -> Result<Self, InputError> {
        let name = path.strip_prefix("encodings").unwrap_or(path).to_string_lossy();
        shipped(&name).filter(|_| !path.exists()).map_or_else(|| Self::load(path), Ok)
    }
}
