//! RenjuNet's XML database. It is read as a stream of tags, since its tree would take many times its size.

use std::{collections::HashSet, fmt::Display};

use quick_xml::{
    Reader,
    events::{BytesStart, Event},
};

use super::{MAX_GAMES, Transcript, list, too_many_games};
use crate::{renju::Rule, text::InputError};

/// A database has only a few levels, and a few dozen rules.
const MAX_DEPTH: usize = 64;
const MAX_RULES: usize = 10_000;

fn not_rif(cause: impl Display) -> InputError {
    let cause: String = cause.to_string().chars().take(200).collect();
    InputError::new(format!("this is no .rif file: {cause}"))
}

fn reader(text: &str) -> Reader<&[u8]> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    reader
}

fn is_named(tag: &BytesStart, name: &str) -> bool {
    tag.local_name().as_ref() == name
}

fn attribute(tag: &BytesStart, name: &str) -> Result<Option<String>, InputError> {
    Ok(tag.try_get_attribute(name).map_err(not_rif)?.map(|found| found.value.trim().to_owned()))
}

/// Checks that the file is whole and within the limits, and returns the ids of the rules with "gomoku" in their names.
fn gomoku_rules(text: &str) -> Result<HashSet<String>, InputError> {
    let (mut reader, mut ids, mut depth, mut games) = (reader(text), HashSet::new(), 0, 0);
    loop {
        match reader.read_event().map_err(not_rif)? {
            Event::Start(tag) => {
                depth += 1;
                games += usize::from(is_named(&tag, "game"));
                if is_named(&tag, "rule")
                    && attribute(&tag, "name")?.is_some_and(|name| name.to_lowercase().contains("gomoku"))
                {
                    ids.extend(attribute(&tag, "id")?);
                }
            }
            Event::End(_) => depth -= 1,
            Event::Eof if depth > 0 => return Err(not_rif("it is cut short, and ends inside an element")),
            Event::Eof => return Ok(ids),
            _ => {}
        }
        if depth > MAX_DEPTH {
            return Err(InputError::too_large(format!("its elements are nested deeper than the limit of {MAX_DEPTH}")));
        } else if ids.len() > MAX_RULES {
            return Err(InputError::too_large(format!("it holds more than the limit of {MAX_RULES} rules")));
        } else if games > MAX_GAMES {
            return Err(too_many_games());
        }
    }
}

/// Reads to the end of the `<game>` that has just begun, and returns the text of its `<move>`.
fn move_text(reader: &mut Reader<&[u8]>) -> Result<String, InputError> {
    let (mut moves, mut depth, mut is_in_move) = (String::new(), 1, false);
    while depth > 0 {
        match reader.read_event().map_err(not_rif)? {
            Event::Start(tag) => {
                depth += 1;
                is_in_move = depth == 2 && is_named(&tag, "move");
            }
            Event::End(_) | Event::Eof => (depth, is_in_move) = (depth - 1, false),
            Event::Text(text) if is_in_move => moves += &text,
            Event::CData(text) if is_in_move => moves += &text,
            Event::GeneralRef(entity) if is_in_move => {
                moves.push(entity.resolve_char_ref().map_err(not_rif)?.unwrap_or('&'))
            }
            _ => {}
        }
    }
    Ok(moves)
}

fn game(
    tag: &BytesStart,
    moves: &str,
    gomoku: &HashSet<String>,
    mut game: Transcript,
) -> Result<Transcript, InputError> {
    if attribute(tag, "rule")?.is_some_and(|rule| gomoku.contains(&rule)) {
        game.rule = Rule::Standard;
    }
    if let Some(score) = attribute(tag, "bresult")? {
        game.result = score.replace(',', ".").parse::<f32>().ok().and_then(|score| score.partial_cmp(&0.5));
    }
    for point in list::points(moves) {
        game.add_move(point?)?;
    }
    Ok(game)
}

/// A game whose rule has "gomoku" in its name is standard gomoku.
pub fn games(
    text: &str,
    blank: Transcript,
) -> Result<impl Iterator<Item = Result<Transcript, InputError>>, InputError> {
    let (gomoku, mut reader, mut number) = (gomoku_rules(text)?, reader(text), 0);
    Ok(std::iter::from_fn(move || {
        let tag = loop {
            match reader.read_event().expect("the whole file has been read once") {
                Event::Start(tag) if is_named(&tag, "game") => break tag,
                Event::Eof => return None,
                _ => {}
            }
        };
        number += 1;
        let found = move_text(&mut reader).and_then(|moves| game(&tag, &moves, &gomoku, blank.clone()));
        Some(found.map_err(|fault| InputError::new(format!("game {number}: {}", fault.message))))
    }))
}
