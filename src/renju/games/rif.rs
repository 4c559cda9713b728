//! RenjuNet's XML database.

use std::collections::HashSet;

use roxmltree::{Document, Node};

use super::{Transcript, parse_moves};
use crate::{
    renju::Rule,
    text::{InputError, plain},
};

/// The parser recurses into each element, and a database has only a few levels.
const MAX_DEPTH: isize = 64;

pub fn document(text: &str) -> Result<Document<'_>, InputError> {
    let change = |tag: &str| match tag.as_bytes().first() {
        Some(b'/') => -1,
        Some(b'?' | b'!') => 0,
        _ => isize::from(!tag.trim_end().ends_with("/>")),
    };
    let mut depths = text.split('<').skip(1).scan(0, |depth, tag| {
        *depth = (*depth + change(tag)).max(0);
        Some(*depth)
    });
    if depths.any(|depth| depth > MAX_DEPTH) {
        return Err(InputError::new(format!("its elements are nested deeper than the limit of {MAX_DEPTH}")));
    }
    Document::parse(text.trim_start())
        .map_err(|error| InputError::new(format!("this is no .rif file: {}", plain(&error.to_string()))))
}

/// A game whose rule has "gomoku" in its name is standard gomoku.
pub fn games<'a>(
    document: &'a Document,
    blank: Transcript,
) -> impl Iterator<Item = Result<Transcript, InputError>> + 'a {
    let named = |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    let is_gomoku = |rule: &Node| rule.attribute("name").is_some_and(|name| name.to_lowercase().contains("gomoku"));
    let gomoku: HashSet<_> = named("rule").filter(is_gomoku).filter_map(|rule| rule.attribute("id")).collect();
    named("game").zip(1..).map(move |(game, number)| {
        let moves = game.children().find(|child| child.has_tag_name("move")).and_then(|moves| moves.text());
        let score = game.attribute("bresult").and_then(|score| score.trim().replace(',', ".").parse::<f32>().ok());
        Ok(Transcript {
            rule: if game.attribute("rule").is_some_and(|rule| gomoku.contains(rule)) {
                Rule::Standard
            } else {
                blank.rule
            },
            moves: parse_moves(moves.unwrap_or_default())
                .map_err(|fault| InputError::new(format!("game {number}: {}", fault.message)))?,
            result: score.and_then(|score| score.partial_cmp(&0.5)),
            ..blank.clone()
        })
    })
}
