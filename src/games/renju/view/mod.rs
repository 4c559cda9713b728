//! Views of a game, as text and as pages.

mod review;
mod solution;

use std::fmt;

use itertools::Itertools;
use serde::Serialize;
use serde_json::json;

pub(super) use self::{
    review::summary,
    solution::{defence_sentences, solution_sentences},
};
pub use self::{
    review::{review_page, review_report},
    solution::{defences, solution},
};
use super::{Board, Colour, Foul, Point, Record, Thought};
use crate::{
    text::{counted, plain},
    viewer,
};

/// The board under its rule. `X` is Black, `O` is White, `!` is forbidden, and the last move is in brackets.
pub fn draw(board: &Board) -> String {
    let (size, forbidden) = (board.size(), board.clone().forbidden());
    let glyph = |point: Point| {
        let empty = if forbidden.iter().any(|foul| foul.0 == point) { '!' } else { '·' };
        let stone = board.stone(point).map_or(empty, |colour| ['X', 'O'][colour as usize]);
        if board.last_move() == Some(point) { format!("[{stone}]") } else { format!(" {stone} ") }
    };
    let row = |row: usize| {
        format!("{:2} {}", row + 1, (0..size).filter_map(|column| Point::new(column, row)).map(glyph).join(""))
    };
    let rows = (0..size).rev().map(|number| row(number).trim_end().to_owned()).join("\n");
    let key = if forbidden.is_empty() { "" } else { ", ! forbidden to Black" };
    format!("Rule: {}. X Black, O White{key}.\n{rows}\n    {}\n", board.rule(), ('a'..).take(size).join("  "))
}

impl fmt::Display for Thought {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.proven, self.chance.total_cmp(&0.5)) {
            (true, result) => write!(f, "a proven {}", ["loss", "draw", "win"][(result as i8 + 1) as usize])?,
            (false, _) => write!(f, "{:.0}% to win", 100.0 * self.chance)?,
        }
        write!(
            f,
            ", {}, expecting {}",
            counted(self.simulations, "simulation", "simulations"),
            self.line.iter().take(12).format(" ")
        )
    }
}

/// What a page marks on one position.
#[derive(Serialize)]
pub(super) struct Marks {
    mover: Colour,
    forbidden: Vec<(Point, Foul)>,
    ending: Option<String>,
    five: Vec<Point>,
}

impl Marks {
    pub fn new(mut board: Board) -> Self {
        let ending = board.ending().map(|ending| ending.to_string());
        let five = if ending.is_some() { board.five() } else { Vec::new() };
        Self { mover: board.mover(), forbidden: board.forbidden(), ending, five }
    }
}

fn result(record: &Record) -> String {
    let ending = record.boards().last().and_then(|mut board| board.ending());
    let forfeit = record.first_forfeit().and_then(|entry| entry.forfeit.as_ref());
    let result = match (forfeit, record.winning_colour(), ending) {
        (Some(fault), Some(winner), _) => format!("{winner} wins, since {} forfeited: {fault}", winner.other()),
        (_, _, Some(ending)) => ending.to_string(),
        _ => "Unfinished".into(),
    };
    plain(&format!("{result}, after {}.", counted(record.plies().count(), "move", "moves")))
}

/// The last position of a game, its moves and its result.
pub fn report(record: &Record) -> String {
    let [black, white] = [0, 1].map(|seat| plain(&record.players[seat]));
    let board = record.boards().last().as_ref().map(draw).unwrap_or_default();
    format!("{board}\n{}\nBlack: {black}. White: {white}.\n{}\n", record.points().iter().format(" "), result(record))
}

/// What was thought of the move of `ply`, counted from 0.
pub fn explain(record: &Record, ply: usize) -> Option<String> {
    let (point, Some(thought)) = record.plies().nth(ply)? else { return None };
    let candidate = |(point, visits, chance): &(Point, u32, f32)| {
        format!("    {point:4}{:4.0}% {visits:8} simulations\n", 100.0 * chance)
    };
    Some(format!(
        "{}. {} {point}: {thought}\n{}",
        ply + 1,
        Colour::BOTH[ply % 2],
        thought.candidates.iter().map(candidate).format("")
    ))
}

/// One picture for each move, to be shown one after another.
pub fn frames(record: &Record) -> impl Iterator<Item = String> {
    record.boards().enumerate().map(|(plies, board)| {
        draw(&board) + &plies.checked_sub(1).and_then(|ply| explain(record, ply)).unwrap_or_default()
    })
}

/// The replay page of a game, as one self-contained HTML file.
pub fn page(record: &Record) -> String {
    let positions = record.boards().map(Marks::new).collect_vec();
    let title = format!("Five in a row, {} rule: {}", record.setup.rule, record.players.join(" against "));
    let data = json!({"record": record, "positions": positions, "result": result(record)});
    viewer::page(&title, concat!(include_str!("board.js"), include_str!("cards.js"), include_str!("page.js")), &data)
}

/// The page on which a person plays, starting from `board`.
pub(super) fn live_page(board: &Board) -> String {
    let data = json!({"rule": board.rule(), "size": board.size(), "moves": board.moves()});
    let scripts = [
        include_str!("board.js"),
        include_str!("cards.js"),
        include_str!("table.js"),
        include_str!("actions.js"),
        include_str!("play.js"),
    ];
    viewer::live_page("Renju", &scripts.concat(), &data)
}
