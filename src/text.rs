//! Reading users' text files, saying where they are wrong, and saving results whole.

use std::{
    fmt,
    fs::File,
    io::{self, BufRead, Read, Write},
    path::{Path, PathBuf},
};

/// The largest text file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// A line and a column, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    /// The line.
    pub line: usize,
    /// The column, in characters.
    pub column: usize,
}

/// What is wrong with an input, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub struct InputError {
    /// The file, if the text came from one.
    pub file: Option<PathBuf>,
    /// The place of the fault, unless the input as a whole is at fault.
    pub place: Option<Place>,
    /// What was found, and what would be right.
    pub message: String,
}

impl InputError {
    /// A fault of the input as a whole.
    pub fn new(message: impl fmt::Display) -> Self {
        Self { file: None, place: None, message: message.to_string() }
    }

    /// A fault at `part`, which must be a slice of `text`.
    pub fn at(text: &str, part: &str, message: impl fmt::Display) -> Self {
        let before = &text[..part.as_ptr() as usize - text.as_ptr() as usize];
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        Self { place: Some(Place { line: before.matches('\n').count() + 1, column }), ..Self::new(message) }
    }

    /// Names the file that the text came from.
    pub fn in_file(self, file: &Path) -> Self {
        Self { file: Some(file.to_owned()), ..self }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.file, self.place) {
            (Some(file), Some(Place { line, column })) => write!(f, "{}:{line}:{column}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(Place { line, column })) => write!(f, "line {line}, column {column}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.message)
    }
}

/// Reads a text file and parses it. The parser sees no byte-order mark, and only `\n` line ends.
/// A name that ends in `.gz` is unpacked.
///
/// # Errors
///
/// Fails, naming the file, if it cannot be read, exceeds [`MAX_FILE_BYTES`] or does not parse.
pub fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, InputError>) -> Result<T, InputError> {
    read(path).and_then(|text| parse(&text)).map_err(|error| error.in_file(path))
}

fn read(path: &Path) -> Result<String, InputError> {
    let mut bytes = Vec::new();
    let file = File::open(path).map_err(InputError::new)?;
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let input: Box<dyn Read> =
        if is_packed { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) };
    input.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes).map_err(InputError::new)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(InputError::new(format!("the file is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
    }
    Ok(decode(&bytes))
}

/// A file's bytes as text, with no byte-order mark and only `\n` line ends.
pub(crate) fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n")
}

/// Writes a file whole or not at all. An existing file is replaced only if `overwrite` is set.
///
/// # Errors
///
/// Fails if the file exists and may not be replaced, or cannot be written.
pub fn save(path: &Path, overwrite: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    let mut buffered = io::BufWriter::new(file.as_file_mut());
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()?;
    if overwrite { file.persist(path) } else { file.persist_noclobber(path) }?;
    Ok(())
}

/// Quotes a user's text for a message: shortened, and with control characters escaped.
pub fn quote(text: &str) -> String {
    const SHOWN: usize = 60;
    let shown = text.chars().take(SHOWN).map(|c| if c.is_control() { c.escape_debug().to_string() } else { c.into() });
    format!("`{}{}`", shown.collect::<String>(), if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

/// A number with its noun: "1 guard", "2 guards".
pub fn counted(count: impl fmt::Display, one: &str, many: &str) -> String {
    let count = count.to_string();
    format!("{count} {}", if count == "1" { one } else { many })
}

/// A user's text with its control characters replaced, so that it cannot steer a terminal.
pub fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// Reads `6x7`, or `6` for `6x6`.
///
/// # Errors
///
/// Says what was expected.
pub fn two_sizes(text: &str) -> Result<(usize, usize), &'static str> {
    let (first, second) = text.split_once(['x', 'X']).unwrap_or((text, text));
    first.parse().ok().zip(second.parse().ok()).ok_or("expected two numbers, such as 20x30")
}

/// Whether a player's name is the path of a file with this ending, and not a command that ends in one.
pub(crate) fn names_file(player: &str, ending: &str) -> bool {
    player.to_lowercase().ends_with(ending) && (!player.contains(' ') || Path::new(player).exists())
}

/// Splits a command into words as a shell would, with nothing expanded. `None` if its quotes do
/// not match or its program does not exist.
pub fn parse_command(text: &str) -> Option<Vec<String>> {
    shlex::split(text).filter(|words| words.first().is_some_and(|program| which::which(program).is_ok()))
}

/// The longest line that is read from another program, in bytes.
pub const MAX_LINE_BYTES: u64 = 16 << 20;

/// Reads one line without its ending, or `None` at the end of the input.
///
/// # Errors
///
/// Fails if the input does, or if the line is longer than [`MAX_LINE_BYTES`].
pub fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut line)?;
    if length as u64 > MAX_LINE_BYTES {
        let message = format!("a line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
        return Err(io::Error::new(io::ErrorKind::InvalidData, message));
    }
    Ok((length > 0).then(|| encoding_rs::UTF_8.decode_with_bom_removal(&line).0.trim_end_matches(['\r', '\n']).into()))
}

/// Parses JSON that should be `what`.
pub(crate) fn parse_json<T: serde::de::DeserializeOwned>(text: &str, what: &str) -> Result<T, InputError> {
    serde_json::from_str(text).map_err(|error| {
        let place = (error.line() > 0).then(|| Place { line: error.line(), column: error.column().max(1) });
        let cause = error.to_string();
        let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |parts| parts.0);
        InputError { place, ..InputError::new(format!("this is not {what}: {}", plain(cause))) }
    })
}

/// Parses a record that one of our programs wrote as JSON, if it has this `version`.
pub(crate) fn parse_record<T: serde::de::DeserializeOwned>(
    text: &str,
    kind: &str,
    version: u32,
) -> Result<T, InputError> {
    parse_versioned(text, &format!("the whole record of one {kind} game"), version)
}

/// Parses JSON that should be `what`, if it has this `version`.
pub(crate) fn parse_versioned<T: serde::de::DeserializeOwned>(
    text: &str,
    what: &str,
    version: u32,
) -> Result<T, InputError> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u32,
    }
    match parse_json::<Versioned>(text, what)?.version {
        found if found == version => parse_json(text, what),
        found => {
            Err(InputError::new(format!("this file has version {found}, and this program reads version {version}")))
        }
    }
}
