//! Reading users' text files, saying where they are wrong, and saving results whole.

mod error;
#[cfg(feature = "play")]
mod json;
mod saving;

use std::{
    borrow::Cow,
    fmt,
    fs::File,
    io::{self, BufRead, Read},
    path::Path,
};

#[cfg(feature = "play")]
pub(crate) use self::json::parse_record;
#[cfg(feature = "games")]
pub(crate) use self::json::{parse_json, parse_versions};
pub use self::{
    error::{InputError, InputErrorKind, Place},
    saving::{check_savable, save},
};

/// The largest text file that is read, in bytes.
pub const MAX_FILE_BYTES: u64 = 64 << 20;

/// Reads a text file and parses it. The parser sees no byte-order mark, and only `\n` line ends.
/// A name that ends in `.gz` is unpacked.
///
/// # Errors
///
/// Fails, naming the file, if it cannot be read, exceeds [`MAX_FILE_BYTES`] or does not parse.
pub fn load<T>(path: &Path, parse: impl FnOnce(&str) -> Result<T, InputError>) -> Result<T, InputError> {
    load_up_to(path, MAX_FILE_BYTES, parse)
}

/// The same as [`load`] for a kind of file that has a limit of its own. Reading stops at `max_bytes`.
///
/// # Errors
///
/// As [`load`].
pub fn load_up_to<T>(
    path: &Path,
    max_bytes: u64,
    parse: impl FnOnce(&str) -> Result<T, InputError>,
) -> Result<T, InputError> {
    read(path, max_bytes).and_then(|bytes| parse(&decode(bytes))).map_err(|error| error.in_file(path))
}

/// A file's bytes, unpacked if its name ends in `.gz`.
pub(crate) fn read(path: &Path, max_bytes: u64) -> Result<Vec<u8>, InputError> {
    unpack(File::open(path)?, path, max_bytes)
}

/// The same for a file that is open already, or was sent.
pub(crate) fn unpack(file: impl Read, path: &Path, max_bytes: u64) -> Result<Vec<u8>, InputError> {
    let mut bytes = Vec::new();
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let input: Box<dyn Read> =
        if is_packed { Box::new(flate2::read::MultiGzDecoder::new(file)) } else { Box::new(file) };
    input.take(max_bytes.saturating_add(1)).read_to_end(&mut bytes).map_err(|error| match error.kind() {
        io::ErrorKind::UnexpectedEof => {
            InputError::new("the packed file is cut short").of_kind(InputErrorKind::Damaged)
        }
        _ => error.into(),
    })?;
    if bytes.len() as u64 > max_bytes {
        let limit = max_bytes as f64 / f64::from(1 << 20);
        return Err(InputError::too_large(format!("the file is larger than the limit of {limit} MiB")));
    }
    Ok(bytes)
}

/// A file's bytes as text, with no byte-order mark and only `\n` line ends.
pub(crate) fn decode(mut bytes: Vec<u8>) -> String {
    // The file may be large, so its buffer is reused where that can be done.
    match encoding_rs::UTF_8.decode(&bytes).0 {
        Cow::Owned(text) => bytes = text.into_bytes(),
        Cow::Borrowed(text) => drop(bytes.drain(..bytes.len() - text.len())),
    }
    let mut follows_return = false;
    bytes.retain_mut(|byte| {
        let is_kept = !(follows_return && *byte == b'\n');
        follows_return = *byte == b'\r';
        if follows_return {
            *byte = b'\n';
        }
        is_kept
    });
    String::from_utf8(bytes).expect("only line ends have changed")
}

/// `text` with its control characters written out, as in `\u{1b}`, but for those in `kept`.
fn escape(text: &str, kept: &[char]) -> String {
    let mut escaped = String::with_capacity(text.len());
    for c in text.chars() {
        if c.is_control() && !kept.contains(&c) {
            escaped.extend(c.escape_debug());
        } else {
            escaped.push(c);
        }
    }
    escaped
}

/// Lines of text that cannot steer a terminal: control characters other than line feeds and tabs are escaped.
pub fn printable(text: &str) -> String {
    escape(text, &['\n', '\t'])
}

/// A path for a message, with all control characters escaped.
pub fn file_name(path: &Path) -> String {
    escape(&path.to_string_lossy(), &[])
}

/// Quotes a user's text for a message: shortened, and with control characters escaped.
pub fn quote(text: &str) -> String {
    quote_up_to(text, 60)
}

/// The same for a program's own account of a fault, which is shortened only if it fills a screen.
pub(crate) fn quote_whole(text: &str) -> String {
    quote_up_to(text, 2000)
}

fn quote_up_to(text: &str, characters: usize) -> String {
    let shown: String = text.chars().take(characters).collect();
    format!("`{}{}`", escape(&shown, &[]), if shown.len() < text.len() { "…" } else { "" })
}

/// Lines up `rows` under `headings`: the first and last columns to the left, the rest to the right.
pub fn table(headings: &[&str], rows: &[Vec<String>]) -> String {
    let headings: Vec<String> = headings.iter().map(ToString::to_string).collect();
    let lines = || [&headings].into_iter().chain(rows);
    let column_width = |column: usize| lines().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..headings.len()).map(column_width).collect();
    let mut table = String::new();
    for line in lines() {
        for (column, (text, &width)) in line.iter().zip(&widths).enumerate() {
            let is_outer = column == 0 || column == widths.len() - 1;
            table += &if is_outer { format!("{text:width$}  ") } else { format!("{text:>width$}  ") };
        }
        table.truncate(table.trim_end_matches(' ').len());
        table.push('\n');
    }
    table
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
#[cfg(feature = "games")]
pub(crate) fn names_file(player: &str, ending: &str) -> bool {
    player.to_lowercase().ends_with(ending) && (!player.contains(' ') || Path::new(player).exists())
}

/// Splits a command into words as a shell would, with nothing expanded. `None` if its quotes do
/// not match or its program does not exist.
#[cfg(feature = "play")]
pub fn parse_command(text: &str) -> Option<Vec<String>> {
    split_command(text).filter(|words| words.first().is_some_and(|program| which::which(program).is_ok()))
}

/// The same whether or not the program exists. On Windows a backslash belongs to a path, and escapes nothing.
#[cfg(feature = "play")]
pub fn split_command(text: &str) -> Option<Vec<String>> {
    if cfg!(windows) { split_keeping_backslashes(text) } else { shlex::split(text) }
}

/// No word of a command can hold a NUL, so that stands in for a backslash meanwhile.
#[cfg(feature = "play")]
fn split_keeping_backslashes(text: &str) -> Option<Vec<String>> {
    Some(shlex::split(&text.replace('\\', "\0"))?.iter().map(|word| word.replace('\0', "\\")).collect())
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

#[cfg(feature = "play")]
#[test]
fn a_windows_command_keeps_its_backslashes() {
    let words = split_keeping_backslashes(r#""C:\Program Files\py.exe" '\\server\bot.py' .\maps\"#).unwrap();
    assert_eq!(words, [r"C:\Program Files\py.exe", r"\\server\bot.py", r".\maps\"]);
}
