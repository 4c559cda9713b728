//! Piskvork's and Gomocup's files: a header, a line for each move, then names and a result.

use std::cmp::Ordering;

use itertools::Itertools;

use super::{Found, Overrides, Transcript, square_size, unknown_rule};
use crate::{
    renju::{DEFAULT_SIZE, Point, Rule},
    text::{InputError, quote},
};

const HEADER: &str = "piskvorky";
/// Gomocup's leagues, which may be followed by a number, and their rules. We do not play Caro.
const LEAGUES: [(&str, Option<Rule>); 5] = [
    ("renju", Some(Rule::Renju)),
    ("standard", Some(Rule::Standard)),
    ("freestyle", Some(Rule::Freestyle)),
    ("fastgame", Some(Rule::Freestyle)),
    ("caro", None),
];

pub fn has_header(text: &str) -> bool {
    text.get(..HEADER.len()).is_some_and(|start| start.eq_ignore_ascii_case(HEADER))
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split([',', ';', ' ', '\t']).filter(|field| !field.is_empty())
}

fn is_number(field: &str) -> bool {
    field.parse::<usize>().is_ok()
}

/// The last line, if the file stops in the middle of it.
fn cut_line(text: &str) -> Option<&str> {
    let mut lines = text.lines().map(str::trim).filter(|line| fields(line).next().is_some());
    let last = lines.next_back()?;
    let has_line_end = text.trim_end_matches([' ', '\t']).ends_with('\n');
    let Some(before) = lines.next_back() else {
        // The header has a name, a size, the players and who began.
        return (!has_line_end && fields(last).count() < 4).then_some(last);
    };
    let follows_header = has_header(before);
    let numbers_before = fields(before).take_while(|field| is_number(field)).count();
    let is_cut = match fields(last).take(3).collect_vec()[..] {
        [first] if is_number(first) && matches!(last.strip_prefix(first), Some("," | ";")) => true,
        _ if has_line_end => false,
        // The status may follow the moves at once, but no column is 0.
        [first] => is_number(first) && first != "0" && (follows_header || numbers_before >= 2),
        [column, row] if is_number(column) && is_number(row) => numbers_before >= 3 || last.ends_with(','),
        [outcome, league] if is_number(outcome) => {
            LEAGUES.iter().any(|(name, _)| name.len() > league.len() && name.starts_with(&league.to_lowercase()))
        }
        _ => false,
    };
    is_cut.then_some(last)
}

/// The last line's 1 or 2 counts from the end of an opening whose length is not told, so only a
/// draw is taken from it. Any other result shows on the board.
pub fn game(text: &str, mut game: Transcript, overrides: Overrides) -> Result<Found, InputError> {
    if let Some(line) = cut_line(text) {
        return Err(InputError::at(
            text,
            line,
            format!("the file is cut short: it ends inside the line {}", quote(line)),
        ));
    }
    let mut lines = text.lines().map(str::trim).filter(|line| fields(line).next().is_some());
    let header = lines.next().unwrap_or(text);
    game.size =
        square_size(fields(header).nth(1).unwrap_or_default()).map_err(|fault| InputError::at(text, header, fault))?;
    // Piskvork's own rule. Renju is played on the usual board.
    if game.size != DEFAULT_SIZE && game.rule == Rule::Renju {
        game.rule = Rule::Freestyle;
    }
    let mut stray = None;
    let mut off_board = None;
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
                match point.filter(|_| off_board.is_none()) {
                    Some(point) => game.add_move(point)?,
                    None => off_board = off_board.or(Some(line)),
                }
            }
            Some((Ok(outcome), Err(_))) => {
                game.result = (outcome == 0).then_some(Ordering::Equal);
                let league = fields(line).nth(1).unwrap_or_default().to_lowercase();
                if let Some(&(_, rule)) = LEAGUES.iter().find(|(name, _)| league.starts_with(name)) {
                    game.rule =
                        overrides.rule.or(rule).ok_or_else(|| InputError::at(text, line, unknown_rule(&league)))?;
                }
                stray = stray.or(Some(line));
            }
            _ => stray = stray.or(Some(line)),
        }
    }
    Ok(match off_board {
        Some(line) => Found::Broken(game, InputError::at(text, line, format!("{} is off the board", quote(line)))),
        None => Found::Game(game),
    })
}
