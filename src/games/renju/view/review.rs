//! A review, as text and as a page.

use itertools::Itertools;
use serde_json::json;

use super::{Marks, draw};
use crate::{
    renju::{Review, Verdict},
    text::table,
    viewer,
};

fn percent(chance: f32) -> String {
    format!("{:.0}%", 100.0 * chance)
}

/// The forced wins that a move lets in or misses.
fn remarks(verdict: &Verdict) -> String {
    let wins = [("misses", &verdict.misses), ("lets in", &verdict.lets_in)];
    let said = wins.iter().filter_map(|(verb, line)| Some(format!("{verb} {}", line.as_ref()?.iter().format(" "))));
    said.format("; ").to_string()
}

/// What decided the game.
pub fn summary(review: &Review) -> String {
    let Some(verdict) = review.losing_move.map(|number| &review.moves[number - 1]) else {
        return "No move was found to let in a forced win.".into();
    };
    let Verdict { number, colour, ply, .. } = verdict;
    let win = verdict.lets_in.iter().flatten().format(" ");
    let better = verdict.better.iter().map(|better| format!(" No such win was found against {}.", better.point));
    format!("Move {number}, {colour}'s {ply}, let in a forced win for {}: {win}.{}", colour.other(), better.format(""))
}

/// The last position, a row for each move, and what decided the game.
pub fn review_report(review: &Review) -> String {
    let row = |verdict: &Verdict| {
        vec![
            format!("{}. {} {}", verdict.number, verdict.colour, verdict.ply),
            percent(verdict.chance),
            if verdict.proven { "proven".into() } else { String::new() },
            verdict.better.iter().map(|better| format!("{} {}", better.point, percent(better.chance))).join(""),
        ]
    };
    let rows = table(&["move", "Black's chance", "", "better"], &review.moves.iter().map(row).collect_vec());
    let remarks = std::iter::once(String::new()).chain(review.moves.iter().map(remarks));
    let width = rows.lines().map(str::len).max().unwrap_or(0);
    let rows = rows.lines().zip(remarks).map(|(row, remark)| format!("{row:width$}  {remark}").trim_end().to_owned());
    let board = review.game.board().as_ref().map(draw).unwrap_or_default();
    format!("{board}\n{}\n\n{}\n", rows.format("\n"), summary(review))
}

/// The same as one self-contained HTML file.
pub fn review_page(review: &Review) -> String {
    let positions = review.game.boards().unwrap_or_default().into_iter().map(Marks::new).collect_vec();
    let title = format!("Five in a row, {} rule: a review", review.game.rule);
    let data = json!({"review": review, "positions": positions, "summary": summary(review)});
    viewer::page(&title, concat!(include_str!("board.js"), include_str!("cards.js"), include_str!("review.js")), &data)
}
