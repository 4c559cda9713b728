//! Python's tokens and logical lines. Nothing is refused here, since the text may be no Python at all.

use crate::text::InputError;

/// Four dictionaries of the largest map have fewer.
const MAX_TOKENS: usize = 2_500_000;

/// A logical line: brackets and backslashes join several lines of text into one.
pub struct Line<'a> {
    pub indent: usize,
    /// Slices of the text. There is at least one.
    pub tokens: Vec<&'a str>,
}

pub fn lines(text: &str) -> Result<Vec<Line<'_>>, InputError> {
    let mut lines = Vec::new();
    let mut count = 0;
    let mut rest = text;
    while !rest.is_empty() {
        let indent = rest.len() - rest.trim_start_matches([' ', '\t']).len();
        let mut tokens = Vec::new();
        let mut depth = 0_usize;
        while !rest.is_empty() {
            let token;
            (token, rest) = rest.split_at(token_length(rest));
            if token == "\n" && depth == 0 {
                break;
            }
            if token.starts_with(|c: char| c.is_whitespace() || "#\\".contains(c)) {
                continue;
            }
            depth = (depth + usize::from(opens(token))).saturating_sub(usize::from(closes(token)));
            tokens.push(token);
            count += 1;
            if count > MAX_TOKENS {
                return Err(InputError::at(text, token, format!("the file has over {MAX_TOKENS} tokens of Python")));
            }
        }
        if !tokens.is_empty() {
            lines.push(Line { indent, tokens });
        }
    }
    Ok(lines)
}

/// A token is a name with its dots, a number, a string, a printed `<HC.WALL: 2>` or an operator.
fn token_length(rest: &str) -> usize {
    const PAIRS: [&str; 14] = ["\\\n", "==", "!=", "<=", ">=", "+=", "-=", "*=", "/=", "|=", ":=", "->", "//", "**"];
    let in_name = |c: char| c.is_alphanumeric() || "_.".contains(c);
    let until = |end: &dyn Fn(char) -> bool| rest.find(end).unwrap_or(rest.len());
    match rest.chars().next() {
        Some('#') => until(&|c| c == '\n'),
        Some('"' | '\'') => string_length(rest),
        Some('<') if rest.starts_with("<HC.") => rest.bytes().take(32).position(|byte| byte == b'>').unwrap_or(0) + 1,
        Some(c) if in_name(c) => until(&|c| !in_name(c)),
        _ if PAIRS.iter().any(|pair| rest.starts_with(pair)) => 2,
        other => other.map_or(0, char::len_utf8),
    }
}

/// A string that is not closed ends with its line, or with the text if it has three quotes.
fn string_length(rest: &str) -> usize {
    let bytes = rest.as_bytes();
    let quotes = &bytes[..if bytes.starts_with(&[bytes[0]; 3]) { 3 } else { 1 }];
    let mut at = quotes.len();
    while at < bytes.len() {
        match bytes[at] {
            b'\\' => at += 2,
            b'\n' if quotes.len() == 1 => return at,
            _ if bytes[at..].starts_with(quotes) => return at + quotes.len(),
            _ => at += 1,
        }
    }
    bytes.len()
}

pub fn opens(token: &str) -> bool {
    matches!(token, "[" | "(" | "{")
}

pub fn closes(token: &str) -> bool {
    matches!(token, "]" | ")" | "}")
}

pub fn is_name(token: &str) -> bool {
    token.starts_with(|c: char| c.is_alphabetic() || c == '_')
}

/// `maps` from `maps.append`.
pub fn root(name: &str) -> &str {
    name.split('.').next().unwrap_or(name)
}

/// `append` from `maps.append`.
pub fn member(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or(name)
}

/// The tokens that no bracket encloses, with their places. Opening brackets are among them.
pub fn outermost<'a>(tokens: &[&'a str]) -> impl Iterator<Item = (usize, &'a str)> {
    let mut depth = 0_usize;
    tokens.iter().copied().enumerate().filter(move |&(_, token)| {
        let is_outermost = depth == 0;
        depth = (depth + usize::from(opens(token))).saturating_sub(usize::from(closes(token)));
        is_outermost
    })
}

/// The runs of tokens between the outermost `separator`s.
pub fn split<'t, 'a>(tokens: &'t [&'a str], separator: &str) -> Vec<&'t [&'a str]> {
    let mut parts = Vec::new();
    let mut start = 0;
    for (place, _) in outermost(tokens).filter(|&(_, token)| token == separator) {
        parts.push(&tokens[start..place]);
        start = place + 1;
    }
    parts.push(&tokens[start..]);
    parts
}
