//! Piskvork's and Gomocup's files: a header, a line for each move, then names and a result.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Transcript, square_size};
use crate::{
    renju::{DEFAULT_SIZE, Point, Rule},
    text::{InputError, quote},
};

const HEADER: &str = "piskvorky";

pub fn has_header(text: &str) -> bool {
    text.get(..HEADER.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', ' ', '\t']).filter(|field| !field.is_empty())
}

/// The last line's 1 or 2 counts from the end of an opening whose length is not told, so only a
/// draw is taken from it. Any other result shows on the board.
pub fn game(text: &str, mut game: Transcript) -> Result<Transcript, InputError> {
    let mut lines = text.lines().map(str::trim).filter(|line| fields(line).next().is_some());
    let header = lines.next().unwrap_or(text);
    game.size =
        square_size(fields(header).nth(1).unwrap_or_default()).map_err(|fault| InputError::at(text, header, fault))?;
    // Piskvork's own rule. Renju is played on the usual board.
    if game.size != DEFAULT_SIZE && game.rule == Rule::Renju {
        game.rule = Rule::Freestyle;
    }
    let mut stray = None;
    for line in lines {
        match fields(line).take(2).map(str::parse::<usize>).collect_tuple() {
            Some((Ok(column), Ok(row))) => {
                if let Some(stray) = stray {
                    return Err(InputError::at(
                        text,
                        stray,
                        format!("{} is no move; expected column,row,time", quote(stray)),
                    ));
                }
                let point =
                    column.checked_sub(1).zip(row.checked_sub(1)).and_then(|(x, y)| Point::from_top(x, y, game.size));
                game.moves.push(
                    point.ok_or_else(|| InputError::at(text, line, format!("{} is off the board", quote(line))))?,
                );
            }
            Some((Ok(outcome), Err(_))) => {
                game.result = (outcome == 0).then_some(Ordering::Equal);
                game.rule = Rule::named_in(line).unwrap_or(game.rule);
                stray = stray.or(Some(line));
            }
            _ => stray = stray.or(Some(line)),
        }
    }
    Ok(game)
}
