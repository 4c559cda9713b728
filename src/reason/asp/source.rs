//! The text of an encoding.

use std::{fmt, path::Path, str::FromStr};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::clingo::{Location, Node, PARSED_TEXT};
use crate::text::{self, InputError, plain};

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

    /// The same encoding with other values for some `#const`s, as clingo's `-c` gives them.
    #[must_use]
    pub fn with_constants(mut self, constants: &[Constant]) -> Self {
        // The last value of a name is the one that counts.
        for Constant { name, value } in constants.iter().rev().unique_by(|constant| &constant.name) {
            self.text += &format!("\n#const {name}={value}. [override]");
        }
        self
    }

    /// The file at `path`, or else the `shipped` encoding of that name, with or without `encodings/`.
    #[cfg(feature = "games")]
    pub(crate) fn load_or(path: &Path, shipped: impl Fn(&str) -> Option<Self>) -> Result<Self, InputError> {
        let name = path.strip_prefix("encodings").unwrap_or(path).to_string_lossy();
        shipped(&name).filter(|_| !path.exists()).map_or_else(|| Self::load(path), Ok)
    }
}

/// A value for a `#const`, written `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    name: String,
    value: String,
}

impl FromStr for Constant {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as n=8")?;
        let (name, value) = (name.trim(), value.trim());
        if super::Term::constant(name).is_err() || name.starts_with('-') {
            return Err("a constant's name starts with a lower-case letter, and has only letters, digits and `_`");
        }
        // The value goes into the program's text, so it must not be able to end its statement.
        let outside_quotes: String = value.split('"').step_by(2).collect();
        let is_closed = value.matches('"').count() % 2 == 0 && !value.contains(['\\', '\n', '\0']);
        if value.is_empty() || !is_closed || outside_quotes.contains(['.', '%', '#', ':']) {
            return Err("expected one term as the value, such as 8, red or \"some text\"");
        }
        Ok(Self { name: name.into(), value: value.into() })
    }
}

impl fmt::Display for Constant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, self.value)
    }
}

/// A statement, as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Rule {
    /// The file.
    pub file: String,
    /// The line that it starts on.
    pub line: usize,
    /// All of it on one line, without comments.
    pub text: String,
}

/// `file:line  text`
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}  {}", plain(&self.file), self.line, plain(&self.text))
    }
}

/// The files of one program as one text, since clingo gives every text that it parses the same name.
#[derive(Clone, Debug)]
pub(super) struct Sources {
    /// The first file's name.
    pub name: String,
    pub text: String,
    /// Each file's name, with the number of lines before it.
    offsets: Vec<(String, usize)>,
    /// Where each line starts in the text.
    line_starts: Vec<usize>,
}

impl Sources {
    pub fn join(sources: &[Source]) -> Self {
        let mut text = String::new();
        let mut offsets = Vec::new();
        for source in sources {
            if !offsets.is_empty() {
                // Each file starts in the part `base`.
                text += "\n#program base.\n";
            }
            offsets.push((source.name.clone(), text.matches('\n').count()));
            text += &source.text;
        }
        let line_starts = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        Self { name: sources.first().map(|first| first.name.clone()).unwrap_or_default(), text, offsets, line_starts }
    }

    /// The file of `location`, and the line in that file.
    pub fn place(&self, location: &Location) -> (String, usize) {
        match self.offsets.iter().rfind(|&&(_, offset)| offset < location.line.max(1)) {
            Some((name, offset)) if location.file == PARSED_TEXT => (name.clone(), location.line - offset),
            _ => (location.file.clone(), location.line),
        }
    }

    /// For a statement of an included file, the text is clingo's own.
    pub fn rule(&self, statement: &Node) -> Rule {
        let offset = |place: Location| Some(self.line_starts.get(place.line.checked_sub(1)?)? + place.column - 1);
        let start = statement.location();
        let (file, line) = self.place(&start);
        let written = || self.text.get(offset(start.clone())?..offset(statement.end())?);
        let text = match written().filter(|_| start.file == PARSED_TEXT) {
            Some(text) if !text.contains('%') => text.split_whitespace().join(" "),
            _ => statement.to_string(),
        };
        Rule { file, line, text }
    }
}
