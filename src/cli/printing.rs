//! Text on its way to the terminal. Any of it may come from a user's file, so only line feeds, tabs and
//! our own colours get through, and other control characters are written out.

use std::{
    fmt::Display,
    io::{self, Write},
    sync::LazyLock,
};

use anstream::{AutoStream, ColorChoice};
use serde::Serialize;

use crate::text::printable;

/// Whether a word of the command line, such as a file's name, could pass for one of our colours.
static ARGUMENTS_HOLD_ESCAPE: LazyLock<bool> =
    LazyLock::new(|| super::words().iter().any(|word| word.to_string_lossy().contains(ESCAPE)));

const ESCAPE: char = '\x1b';

/// Writes a line on standard error. There is nowhere to report a failure of that.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", printable(&message.to_string()));
}

pub fn warn(warnings: &[impl Display]) {
    for warning in warnings {
        note(format_args!("warning: {warning}"));
    }
}

/// Writes `text` on standard output, with its colours only where they are wanted.
pub fn show(text: impl Display) -> io::Result<()> {
    io::stdout().write_all(&for_output(&text.to_string())?)?;
    io::stdout().flush()
}

/// Writes `value` on standard output as one line of JSON.
pub fn show_json(value: &impl Serialize) -> io::Result<()> {
    let mut line = String::new();
    for c in serde_json::to_string(value)?.chars() {
        // JSON itself escapes only those below the space.
        if c.is_control() {
            line += &format!("\\u{:04x}", u32::from(c));
        } else {
            line.push(c);
        }
    }
    io::stdout().write_all((line + "\n").as_bytes())
}

/// What standard output may be sent for `text`.
pub(super) fn for_output(text: &str) -> io::Result<Vec<u8>> {
    let choice = if *ARGUMENTS_HOLD_ESCAPE { ColorChoice::Never } else { AutoStream::choice(&io::stdout()) };
    let mut out = AutoStream::new(Vec::new(), choice);
    let mut rest = text;
    while let Some(start) = rest.find(ESCAPE) {
        out.write_all(printable(&rest[..start]).as_bytes())?;
        rest = &rest[start..];
        let style = leading_style(rest);
        match style {
            Some(style) => out.write_all(style.as_bytes())?,
            None => write!(out, "{}", ESCAPE.escape_debug())?,
        }
        rest = &rest[style.map_or(1, str::len)..];
    }
    out.write_all(printable(rest).as_bytes())?;
    Ok(out.into_inner())
}

/// The escape sequence at the start of `text`, if it is one that our views use: reset, bold, dim, underline,
/// inverse or a colour of the text.
fn leading_style(text: &str) -> Option<&str> {
    let length = match text.as_bytes().strip_prefix(b"\x1b[")? {
        [b'0' | b'1' | b'2' | b'4' | b'7', b'm', ..] => 4,
        [b'3' | b'9', b'0'..=b'7', b'm', ..] => 5,
        _ => return None,
    };
    Some(&text[..length])
}
