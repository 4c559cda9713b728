//! Move lists: one game a line, as in `B h8 i9 j6`, `h8i9j6` or offsets from the centre.

use std::{cmp::Ordering, fmt};

use itertools::Itertools;

use super::{Diagram, Found, MAX_MOVES, Overrides, Transcript, square_size, too_many_moves};
use crate::{
    renju::{Ply, Point, Rule},
    text::{InputError, Place, quote, two_sizes},
};

/// The longest game takes some ten thousands.
const MAX_LINE_BYTES: usize = 1 << 20;
const RESULTS: [(&str, Option<Ordering>); 4] =
    [("B", Some(Ordering::Greater)), ("W", Some(Ordering::Less)), ("D", Some(Ordering::Equal)), ("?", None)];

fn is_separator(c: char) -> bool {
    c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|')
}

fn words(text: &str) -> impl Iterator<Item = &str> + Clone {
    text.split(is_separator).filter(|word| !word.is_empty())
}

/// Reads moves with spaces, commas or nothing between them, and with or without numbers such as `1.`.
///
/// # Errors
///
/// Names the first that is no point.
pub fn parse_moves(text: &str) -> Result<Vec<Point>, InputError> {
    points(text).collect()
}

/// The same, where a move may be `pass`.
///
/// # Errors
///
/// Names the first that is neither.
pub fn parse_plies(text: &str) -> Result<Vec<Ply>, InputError> {
    moves(text, words(text)).map_ok(|entry| entry.ply).collect()
}

pub fn points(text: &str) -> impl Iterator<Item = Result<Point, InputError>> {
    moves(text, words(text))
        .map(|entry| entry?.ply.point().ok_or_else(|| InputError::new("a pass is not allowed here")))
}

/// A move, with what its player's search found.
struct Entry {
    ply: Ply,
    chance: Option<f32>,
    policy: Vec<(Point, f32)>,
}

impl Entry {
    /// Reads `h8=62`, or `h8=62/h8:70/i9:30` with the shares of the visits. All numbers are percentages.
    fn annotated(piece: &str) -> Option<Self> {
        let share = |text: &str| {
            text.parse::<u8>().ok().filter(|&percent| percent <= 100).map(|percent| f32::from(percent) / 100.0)
        };
        let visited =
            |text: &str| text.split_once(':').and_then(|(point, percent)| point.parse().ok().zip(share(percent)));
        let (point, notes) = piece.split_once('=')?;
        let mut notes = notes.split('/');
        let chance = share(notes.next()?)?;
        Some(Self {
            ply: point.parse().ok()?,
            chance: Some(chance),
            policy: notes.map(visited).collect::<Option<_>>()?,
        })
    }
}

/// The `words` must be slices of `text`.
fn moves<'a>(text: &'a str, words: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Result<Entry, InputError>> {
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
        if let Some(entry) = Entry::annotated(piece) {
            return Ok(entry);
        }
        let ply = piece.parse().map_err(|fault: InputError| InputError::at(text, piece, fault))?;
        Ok(Entry { ply, chance: None, policy: Vec::new() })
    })
}

fn game(line: &str, mut game: Transcript) -> Result<Found, InputError> {
    if let Ok(offsets) = words(line).take(2 * (MAX_MOVES + 1)).map(str::parse::<i8>).try_collect::<_, Vec<_>, _>() {
        let size = game.size;
        let place = |offset: i8| (size / 2).checked_add_signed(offset.into());
        let point = |pair: &[i8]| Point::from_top(place(pair[0])?, place(*pair.get(1)?)?, size);
        let fault = || InputError::at(line, line, format!("{} is not pairs of offsets from the centre", quote(line)));
        for pair in offsets.chunks(2) {
            game.add_move(point(pair).ok_or_else(fault)?)?;
        }
        return Ok(Found::Game(game));
    }
    let result =
        words(line).next().and_then(|first| RESULTS.iter().find(|result| result.0.eq_ignore_ascii_case(first)));
    game.result = result.and_then(|result| result.1);
    let entries: Vec<_> =
        moves(line, words(line).skip(usize::from(result.is_some()))).take(MAX_MOVES + 1).try_collect()?;
    if entries.len() > MAX_MOVES {
        return Err(too_many_moves());
    }
    let diagram = Diagram { moves: entries.iter().map(|entry| entry.ply).collect(), ..Diagram::from(&game) };
    for Entry { ply, chance, policy } in entries {
        let Ply::Stone(point) = ply else { return Ok(Found::Diagram(diagram)) };
        game.push(point, chance, policy);
    }
    Ok(Found::Game(game))
}

/// Words that are a rule, a size, or one of each, and nothing else.
struct Directive<'a> {
    rule: Option<Rule>,
    size: Option<&'a str>,
}

impl<'a> Directive<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let mut directive = Self { rule: None, size: None };
        for word in words(text) {
            if directive.size.is_none() && word.contains(['x', 'X']) && two_sizes(word).is_ok() {
                directive.size = Some(word);
            } else if directive.rule.is_none() {
                directive.rule = Some(Rule::named(word)?);
            } else {
                return None;
            }
        }
        Some(directive)
    }

    fn apply(&self, blank: &mut Transcript, overrides: Overrides) -> Result<(), InputError> {
        blank.rule = self.rule.unwrap_or(blank.rule);
        if let Some(size) = self.size.filter(|_| overrides.size.is_none()) {
            blank.size = square_size(size)?;
        }
        Ok(())
    }
}

/// A comment starts with `#`, and the first line may be a title. Either sets the rule and the size
/// of the games that follow only if its whole line is a [`Directive`].
pub fn games(
    text: &str,
    mut blank: Transcript,
    overrides: Overrides,
) -> impl Iterator<Item = Result<Found, InputError>> {
    let lines = text.lines().zip(1..).filter(|(line, _)| !line.chars().all(is_separator));
    lines.enumerate().filter_map(move |(place, (line, number))| {
        let on_line = |fault: InputError| InputError {
            place: Some(Place { line: number, column: fault.place.map_or(1, |place| place.column) }),
            ..fault
        };
        if line.len() > MAX_LINE_BYTES {
            let message = format!("the line is longer than the limit of {} MiB", MAX_LINE_BYTES >> 20);
            return Some(Err(on_line(InputError::new(message))));
        }
        let (content, comment) = line.split_once('#').unwrap_or((line, ""));
        let mut remark = comment;
        if !content.chars().all(is_separator) {
            let found = game(content, blank.clone());
            let is_move = |word| points(word).try_fold(false, |_, point| point.map(|_| true)) == Ok(true);
            let is_offset = |word: &str| word.parse::<i8>().is_ok();
            let is_title =
                place == 0 && found.is_err() && !words(content).any(is_move) && !words(content).all(is_offset);
            if !is_title {
                return Some(found.map_err(on_line));
            }
            remark = line;
        }
        Directive::parse(remark)?.apply(&mut blank, overrides).err().map(|fault| Err(on_line(fault)))
    })
}

/// A directive with the rule and the size, and the game as a line of a move list.
impl fmt::Display for Transcript {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let result = RESULTS.iter().find(|result| result.1 == self.result).map_or("?", |result| result.0);
        write!(f, "# {} {1}x{1}\n{result}", self.rule, self.size)?;
        for (ply, point) in self.moves.iter().enumerate() {
            write!(f, " {point}")?;
            let Some(chance) = self.chances.get(ply).copied().flatten() else { continue };
            write!(f, "={:.0}", 100.0 * chance)?;
            for (visited, share) in self.policies.get(ply).into_iter().flatten() {
                let percent = (100.0 * share).round() as u8;
                if percent > 0 {
                    write!(f, "/{visited}:{percent}")?;
                }
            }
        }
        writeln!(f)
    }
}
