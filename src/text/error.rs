//! What is wrong with an input, and where.

use std::{
    fmt, io,
    path::{Path, PathBuf},
};

use super::{file_name, printable};

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// What is wrong with an input, and where. It is displayed with control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub struct InputError {
    /// What kind of fault it is.
    pub kind: InputErrorKind,
    /// The file, if the text came from one.
    pub file: Option<PathBuf>,
    /// The place of the fault, unless the input as a whole is at fault.
    pub place: Option<Place>,
    /// What was found, and what would be right.
    pub message: String,
}

/// The kinds of [`InputError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputErrorKind {
    /// It does not have the form that it should, or makes no sense.
    Malformed,
    /// The file could not be read or written.
    Io(io::ErrorKind),
    /// It is past a stated limit.
    TooLarge,
    /// It is of a version that this release does not know.
    Version,
    /// It is cut short, or contradicts itself.
    Damaged,
}

impl From<io::Error> for InputError {
    fn from(error: io::Error) -> Self {
        Self::new(&error).of_kind(InputErrorKind::Io(error.kind()))
    }
}

impl InputError {
    /// A fault of the input as a whole.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { kind: InputErrorKind::Malformed, file: None, place: None, message: message.to_string() }
    }

    /// A fault at `part`, which must be a slice of `text`.
    pub fn at(text: &str, part: &str, message: impl fmt::Display) -> Self {
        let before = &text[..part.as_ptr() as usize - text.as_ptr() as usize];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { place: Some(Place { line: before.matches('\n').count() + 1, column }), ..Self::new(message) }
    }

    /// An input that is past a stated limit.
    pub fn too_large(message: impl fmt::Display) -> Self {
        Self::new(message).of_kind(InputErrorKind::TooLarge)
    }

    /// A record that contradicts itself or the rules.
    pub fn damaged(fault: impl fmt::Display) -> Self {
        Self::new(format_args!("the record is damaged: {fault}")).of_kind(InputErrorKind::Damaged)
    }

    /// Sets its kind.
    #[must_use]
    pub fn of_kind(self, kind: InputErrorKind) -> Self {
        Self { kind, ..self }
    }

    /// Places it at the start of a line, counted from 1.
    #[must_use]
    pub fn on_line(self, line: usize) -> Self {
        Self { place: Some(Place { line, column: 1 }), ..self }
    }

    /// Names the file that the text came from.
    pub fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.file.as_deref().map(file_name), self.place) {
            (Some(file), Some(Place { line, column })) => write!(f, "{file}:{line}:{column}: ")?,
            (Some(file), None) => write!(f, "{file}: ")?,
            (None, Some(Place { line, column })) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        f.write_str(&printable(&self.message))
    }
}
