//! Maps as the Python literals that students paste: a list of rows, or a dictionary by `(x, y)`.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::{MAX_SIDE, Row};
use crate::{
    grid::Cell,
    hitman::Content,
    text::{InputError, quote},
};

/// The rows of the one map literal in `text`, or `None` if there is no such literal.
pub(super) fn rows(text: &str) -> Result<Option<Vec<Row<'_>>>, InputError> {
    let mut tokens = Tokens { text, rest: text };
    let Some(open) = tokens.next_literal() else { return Ok(None) };
    let rows = if open == "{" { tokens.dictionary(open)? } else { tokens.list_of_rows()? };
    match tokens.next_literal() {
        Some(second) => Err(InputError::at(text, second, "a second map starts here; keep one map in a file")),
        None => Ok(Some(rows)),
    }
}

#[derive(Clone)]
struct Tokens<'a> {
    text: &'a str,
    rest: &'a str,
}

impl<'a> Iterator for Tokens<'a> {
    type Item = &'a str;

    /// A name with its dots, a number, a string, a printed `<HC.WALL: 2>`, or one other character.
    fn next(&mut self) -> Option<&'a str> {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('#') {
            self.rest = self.rest[self.rest.find('\n').unwrap_or(self.rest.len())..].trim_start();
        }
        let in_name = |c: char| c.is_alphanumeric() || "_.-".contains(c);
        let closed_by =
            |close: char| self.rest.char_indices().skip(1).take(32).find(|c| c.1 == close).map_or(1, |c| c.0 + 1);
        let length = match self.rest.chars().next()? {
            quote @ ('"' | '\'') => closed_by(quote),
            '<' => closed_by('>'),
            c if in_name(c) => self.rest.find(|c| !in_name(c)).unwrap_or(self.rest.len()),
            c => c.len_utf8(),
        };
        let token;
        (token, self.rest) = self.rest.split_at(length);
        Some(token)
    }
}

fn opens(token: &str) -> bool {
    matches!(token, "[" | "(")
}

fn closes(token: &str) -> bool {
    matches!(token, "]" | ")")
}

/// `WALL` from `HC.WALL`, `"WALL"` or `<HC.WALL: 2>`.
fn word(token: &str) -> &str {
    let name = token.trim_matches(['"', '\'', '<']).split(':').next().unwrap_or(token);
    name.rsplit('.')
        .next()
        .filter(|last| !last.is_empty())
        .or(Some(name).filter(|name| !name.is_empty()))
        .unwrap_or(token)
}

impl<'a> Tokens<'a> {
    /// Skips to just after the bracket that opens a literal with cells in it.
    fn next_literal(&mut self) -> Option<&'a str> {
        loop {
            let open = self.next()?;
            if open != "{" && !opens(open) {
                continue;
            }
            let ahead = self.clone().take(9).collect_vec();
            let has_cell = ahead.iter().any(|token| Content::from_word(word(token)).is_some());
            if has_cell && opens(ahead[0]) && !ahead.get(1).is_some_and(|second| opens(second)) {
                return Some(open);
            }
        }
    }

    fn expect(&mut self, wanted: &str, fits: impl Fn(&str) -> bool) -> Result<&'a str, InputError> {
        match self.next() {
            Some(token) if fits(token) => Ok(token),
            Some(token) => Err(InputError::at(self.text, token, format!("found {}; expected {wanted}", quote(token)))),
            None => Err(InputError::at(self.text, self.rest, format!("the text ends here; expected {wanted}"))),
        }
    }

    /// Reads items with commas between, up to a closing bracket. `item` gets an item's first token.
    fn items<T>(
        &mut self,
        close: fn(&str) -> bool,
        mut item: impl FnMut(&mut Self, &'a str) -> Result<T, InputError>,
    ) -> Result<Vec<T>, InputError> {
        let mut items = Vec::new();
        loop {
            let first = self.expect("an entry or a closing bracket", |token| token != ",")?;
            if close(first) {
                return Ok(items);
            }
            items.push(item(self, first)?);
            if close(self.expect("`,` or a closing bracket", |token| token == "," || close(token))?) {
                return Ok(items);
            }
        }
    }

    fn list_of_rows(&mut self) -> Result<Vec<Row<'a>>, InputError> {
        self.items(closes, |tokens, open| {
            let row = if opens(open) { tokens.items(closes, |_, token| Ok(word(token)))? } else { Vec::new() };
            if row.is_empty() {
                return Err(InputError::at(tokens.text, open, "expected a row such as `[HC.EMPTY, HC.WALL]`"));
            }
            Ok(row)
        })
    }

    fn coordinate(&mut self) -> Result<i32, InputError> {
        let fits = |token: &str| token.parse::<usize>().is_ok_and(|value| value < MAX_SIDE);
        Ok(self.expect(&format!("a coordinate from 0 to {}", MAX_SIDE - 1), fits)?.parse().expect("checked"))
    }

    fn dictionary(&mut self, open: &str) -> Result<Vec<Row<'a>>, InputError> {
        let mut cells = BTreeMap::new();
        self.items(
            |token| token == "}",
            |tokens, key| {
                if !opens(key) {
                    return Err(InputError::at(tokens.text, key, "expected an entry such as `(0, 0): HC.EMPTY`"));
                }
                let x = tokens.coordinate()?;
                tokens.expect("`,`", |token| token == ",")?;
                let cell = Cell::new(x, tokens.coordinate()?);
                tokens.expect("`)`", closes)?;
                tokens.expect("`:`", |token| token == ":")?;
                match cells.insert(cell, word(tokens.expect("a cell such as `HC.EMPTY`", |_| true)?)) {
                    Some(_) => Err(InputError::at(tokens.text, key, format!("{cell} is given twice"))),
                    None => Ok(()),
                }
            },
        )?;
        let corner = cells.keys().fold(Cell::default(), |a, b| Cell::new(a.x.max(b.x), a.y.max(b.y)));
        let entry = |cell| {
            let missing =
                || InputError::at(self.text, open, format!("this dictionary reaches {corner} but lacks {cell}"));
            cells.get(&cell).copied().ok_or_else(missing)
        };
        (0..=corner.y).rev().map(|y| (0..=corner.x).map(|x| entry(Cell::new(x, y))).collect()).collect()
    }
}
