//! Move lists: one game a line, as in `B h8 i9 j6`, `h8i9j6` or offsets from the centre.

use std::{cmp::Ordering, fmt, sync::LazyLock};

use itertools::Itertools;
use regex_lite::Regex;

use super::{Transcript, square_size};
use crate::{
    renju::{Point, Rule},
    text::{InputError, Place, quote},
};

const RESULTS: [(&str, Option<Ordering>); 4] =
    [("B", Some(Ordering::Greater)), ("W", Some(Ordering::Less)), ("D", Some(Ordering::Equal)), ("?", None)];

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(|c: char| c.is_whitespace() || ",;\"|".contains(c)).filter(|word| !word.is_empty())
}

/// Reads moves with spaces, commas or nothing between them, and with or without numbers such as `1.`.
///
/// # Errors
///
/// Names the first that is no point.
pub fn parse_moves(text: &str) -> Result<Vec<Point>, InputError> {
    moves(text, words(text)).map_ok(|entry| entry.0).collect()
}

/// Each move with the chance that follows it, as in `h8=62`. The `words` must be slices of `text`.
fn moves<'a>(
    text: &'a str,
    words: impl Iterator<Item = &'a str>,
) -> impl Iterator<Item = Result<(Point, Option<f32>), InputError>> {
    let unnumbered = words
        .map(|word| word.split_once('.').filter(|parts| parts.0.parse::<u16>().is_ok()).map_or(word, |parts| parts.1));
    let pieces = unnumbered.flat_map(|mut rest| {
        std::iter::from_fn(move || {
            let ends = |pair: &[u8]| pair[0].is_ascii_digit() && pair[1].is_ascii_alphabetic();
            let piece;
            (piece, rest) =
                rest.split_at(rest.as_bytes().windows(2).position(ends).map_or(rest.len(), |last| last + 1));
            Some(piece).filter(|piece| !piece.is_empty())
        })
    });
    pieces.map(move |piece| {
        let annotated = piece
            .split_once('=')
            .and_then(|(point, percent)| Some((point, percent.parse::<u8>().ok().filter(|&percent| percent <= 100)?)));
        let point = annotated
            .map_or(piece, |parts| parts.0)
            .parse()
            .map_err(|fault: InputError| InputError::at(text, piece, fault))?;
        Ok((point, annotated.map(|parts| f32::from(parts.1) / 100.0)))
    })
}

fn game(line: &str, mut game: Transcript) -> Result<Transcript, InputError> {
    if let Ok(offsets) = words(line).map(str::parse::<i8>).try_collect::<_, Vec<_>, _>() {
        let place = |offset: i8| (game.size / 2).checked_add_signed(offset.into());
        let point = |pair: &[i8]| Point::from_top(place(pair[0])?, place(*pair.get(1)?)?, game.size);
        let fault = || InputError::at(line, line, format!("{} is not pairs of offsets from the centre", quote(line)));
        return Ok(Transcript {
            moves: offsets.chunks(2).map(point).collect::<Option<_>>().ok_or_else(fault)?,
            ..game
        });
    }
    let result =
        words(line).next().and_then(|first| RESULTS.iter().find(|result| result.0.eq_ignore_ascii_case(first)));
    game.result = result.and_then(|result| result.1);
    (game.moves, game.chances) =
        moves(line, words(line).skip(usize::from(result.is_some()))).process_results(|moves| moves.unzip())?;
    Ok(game)
}

/// A comment after `#`, or a title, may name the rule and the size of the games that follow.
pub fn games(text: &str, mut blank: Transcript) -> impl Iterator<Item = Result<Transcript, InputError>> {
    static SIZE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b\d+x\d+\b").expect("a valid pattern"));
    let lines = text.lines().zip(1..).filter(|(line, _)| words(line).next().is_some());
    lines.enumerate().filter_map(move |(place, (line, number))| {
        let on_line = |fault: InputError| InputError {
            place: Some(Place { line: number, column: fault.place.map_or(1, |place| place.column) }),
            ..fault
        };
        let found = game(line, blank.clone());
        let is_title = place == 0
            && found.is_err()
            && !words(line).any(|word| parse_moves(word).is_ok_and(|moves| !moves.is_empty()));
        if !is_title && !line.trim_start_matches([' ', '\t', '"']).starts_with('#') {
            return Some(found.map_err(on_line));
        }
        blank.rule = Rule::named_in(line).unwrap_or(blank.rule);
        SIZE.find(line)
            .and_then(|size| square_size(size.as_str()).map(|size| blank.size = size).err())
            .map(|fault| Err(on_line(fault)))
    })
}

/// A comment with the rule and the size, and the game as a line of a move list.
impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let result = RESULTS.iter().find(|result| result.1 == self.result).map_or("?", |result| result.0);
        write!(f, "# {} {1}x{1}\n{result}", self.rule, self.size)?;
        for (ply, point) in self.moves.iter().enumerate() {
            write!(f, " {point}")?;
            self.chances.get(ply).copied().flatten().map_or(Ok(()), |chance| write!(f, "={:.0}", 100.0 * chance))?;
        }
        writeln!(f)
    }
}
