//! Smart Game Format. Only each game's main line is read, which ends at its first closing bracket.

use std::cmp::Ordering;

use super::{Transcript, square_size};
use crate::{
    renju::{Point, Rule},
    text::{InputError, quote},
};

/// Takes one bracketed game off the front of `rest`, and returns its main line's properties.
fn main_line<'a>(rest: &mut &'a str) -> Result<Vec<(&'a str, &'a str)>, InputError> {
    let (mut properties, mut name, mut depth, mut is_main) = (Vec::new(), "", 0_usize, true);
    let cut_short = || InputError::new("a game ends in the middle; expected `]` or `)`");
    loop {
        let text = std::mem::take(rest);
        let mark = text.find(['(', ')', '[']).ok_or_else(cut_short)?;
        let (before, after) = (text[..mark].trim_end(), &text[mark + 1..]);
        *rest = after;
        match text.as_bytes()[mark] {
            b'(' => depth += 1,
            b')' if depth == 1 => return Ok(properties),
            b')' => (depth, is_main) = (depth - 1, false),
            _ => {
                let mut is_escaped = false;
                let ends = |c: char| {
                    let is_plain = !is_escaped;
                    is_escaped = is_plain && c == '\\';
                    is_plain && c == ']'
                };
                let (value, next) = std::mem::take(rest).split_once(ends).ok_or_else(cut_short)?;
                if !before.is_empty() {
                    name = &before[before.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len()..];
                }
                properties.extend(is_main.then_some((name, value.trim())));
                *rest = next;
            }
        }
    }
}

fn game(properties: &[(&str, &str)], mut game: Transcript) -> Result<Transcript, InputError> {
    let value_of = |wanted: &str| {
        properties.iter().find(|property| property.0.eq_ignore_ascii_case(wanted)).map(|property| property.1)
    };
    game.size = value_of("SZ").map_or(Ok(game.size), square_size)?;
    game.rule = value_of("RU").and_then(Rule::named_in).unwrap_or(game.rule);
    game.result = match value_of("RE").and_then(|result| result.chars().next()).map(|first| first.to_ascii_uppercase())
    {
        Some('B') => Some(Ordering::Greater),
        Some('W') => Some(Ordering::Less),
        Some('0' | 'D') => Some(Ordering::Equal),
        _ => None,
    };
    if value_of("AB").or(value_of("AW")).is_some() {
        return Err(InputError::new("a game sets up stones with AB or AW; expected only moves"));
    }
    for (ply, (name, value)) in
        properties.iter().filter(|property| matches!(property.0, "B" | "W" | "b" | "w")).enumerate()
    {
        let place = |letter: u8| letter.to_ascii_lowercase().checked_sub(b'a').map(usize::from);
        let point = <[u8; 2]>::try_from(value.as_bytes())
            .ok()
            .and_then(|[x, y]| Point::from_top(place(x)?, place(y)?, game.size));
        let colour = ["B", "W"][ply % 2];
        game.moves.push(point.filter(|_| name.eq_ignore_ascii_case(colour)).ok_or_else(|| {
            let found = quote(&format!("{name}[{value}]"));
            InputError::new(format!("move {} of a game is {found}; expected {colour} on a point of the board", ply + 1))
        })?);
    }
    Ok(game)
}

pub fn games(mut rest: &str, blank: Transcript) -> impl Iterator<Item = Result<Transcript, InputError>> {
    std::iter::from_fn(move || {
        rest = &rest[rest.find('(')?..];
        Some(main_line(&mut rest).and_then(|properties| game(&properties, blank.clone())))
    })
}
