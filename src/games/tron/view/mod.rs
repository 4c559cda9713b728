//! Views of a game as text. They hold ANSI colours, for `anstream` to keep or strip.

mod page;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

pub use self::page::page;
use super::{Consultation, Entry, Game, Move, Record, Rules};
use crate::{
    grid::{Cell, Grid},
    text::{counted, plain},
};

const HEADING: Style = Style::new().bold();
const COLOURS: [AnsiColor; 4] = [AnsiColor::Cyan, AnsiColor::Yellow, AnsiColor::Magenta, AnsiColor::Green];
/// Each seat's own kind of line, so that trails differ without colour: `─ │ ┌ ┐ └ ┘`.
const LINES: [[char; 6]; 4] = [
    ['─', '│', '┌', '┐', '└', '┘'],
    ['═', '║', '╔', '╗', '╚', '╝'],
    ['━', '┃', '┏', '┓', '┗', '┛'],
    ['╌', '╎', '╭', '╮', '╰', '╯'],
];

/// The board with its trails. A head shows its seat's number.
///
/// The trails of crashed players are drawn if the rules keep them, or if the game is over.
pub fn draw(game: &Game) -> String {
    let (board, wall) = (game.board(), AnsiColor::BrightBlack.on_default());
    let ground = |cell| if board.floor().contains(cell) { [(' ', Style::new()); 2] } else { [('█', wall); 2] };
    let mut picture = Grid::from_fn(board.width(), board.height(), ground);
    let keeps_trails = game.rules() == Rules::Google || game.to_move().is_empty();
    let shown = game.cycles().iter().enumerate().filter(|(_, cycle)| keeps_trails || cycle.crashed.is_none());
    for (seat, cycle) in shown.sorted_by_key(|(_, cycle)| cycle.crashed.unwrap_or(usize::MAX)) {
        let style = COLOURS[seat].on_default();
        for (i, &cell) in cycle.trail.iter().enumerate() {
            let beside = [i.checked_sub(1), Some(i + 1)].into_iter().flatten().filter_map(|i| cycle.trail.get(i));
            let joins = |step: Move| beside.clone().contains(&step.from(cell));
            let shape = match Move::ALL.map(joins) {
                [_, true, true, _] => 2,
                [_, _, true, true] => 3,
                [true, true, _, _] => 4,
                [true, _, _, true] => 5,
                [_, false, _, false] => 1,
                _ => 0,
            };
            picture[cell] =
                [(LINES[seat][shape], style), (if joins(Move::Right) { LINES[seat][0] } else { ' ' }, style)];
        }
        picture[game.head(seat)][0] = (char::from(b'1' + seat as u8), style.bold().invert());
    }

    // A character is half as wide as it is high, so a cell takes two where a terminal has room.
    let columns = if board.width() <= 38 { 2 } else { 1 };
    let row = |y| {
        let glyphs = (0..board.width() as i32).flat_map(|x| picture[Cell::new(x, y)].into_iter().take(columns));
        let runs = glyphs.chunk_by(|glyph| glyph.1);
        let painted = runs
            .into_iter()
            .map(|(style, run)| format!("{style}{}{style:#}", run.map(|glyph| glyph.0).join("")))
            .join("");
        format!("{wall}▐{wall:#}{painted}{wall}▌{wall:#}\n")
    };
    let edge = |glyph: &str| format!(" {wall}{}{wall:#}\n", glyph.repeat(columns * board.width()));
    edge("▄") + &(0..board.height() as i32).map(row).join("") + &edge("▀")
}

/// One line for each seat: its kind of trail and its name.
pub fn legend(names: &[String]) -> impl Iterator<Item = String> {
    names.iter().enumerate().map(|(seat, name)| {
        let (style, line) = (COLOURS[seat].on_default(), LINES[seat][0]);
        format!("{style}{line}{line}{}{style:#} {}", seat + 1, plain(name))
    })
}

/// The last position of a game, and its result.
pub fn report(record: &Record) -> String {
    let Some((game, _)) = record.replay().last() else { return String::new() };
    let outcome = match record.winner() {
        Some(seat) => format!("{} wins", plain(&record.players[seat])),
        None if record.ranks.is_empty() => "Unfinished".into(),
        None => "A draw".into(),
    };
    let ranks = game.ranks();
    let rounds = counted(record.moves.last().map_or(0, |entry| entry.round), "round", "rounds");
    let mut text = format!(
        "{}{HEADING}{outcome}{HEADING:#} after {rounds} ({} rules, seed {})\n",
        draw(&game),
        record.setup.rules,
        record.seed
    );
    for (seat, line) in legend(&record.players).enumerate().sorted_by_key(|&(seat, _)| ranks[seat]) {
        let last = record
            .moves
            .iter()
            .rfind(|entry| entry.player == seat + 1)
            .filter(|_| game.cycles()[seat].crashed.is_some());
        let fate = last.map_or("survived".into(), |entry| match (&entry.forfeit, entry.step) {
            (Some(fault), _) => format!("forfeited in round {}: {}", entry.round, plain(fault)),
            (None, Some(step)) => format!("crashed going {step} in round {}", entry.round),
            (None, None) => format!("had no safe move in round {}", entry.round),
        });
        text += &format!("  {}. {line}: {fate}\n", ranks[seat]);
    }
    text
}

/// The facts of one consultation, as a file for the stock `clingo`.
pub fn dump_facts(entry: &Entry, asked: &Consultation) -> String {
    format!(
        "% Round {}, player {}. With these facts, the optimal answer of {} holds {}.\n{}",
        entry.round,
        entry.player,
        plain(&asked.encoding),
        plain(&asked.choice.chosen.to_string()),
        Consultation::reproduce(std::slice::from_ref(asked)),
    )
}

/// One picture for each step of the game, to be shown one after another.
pub fn frames(record: &Record) -> impl Iterator<Item = String> {
    record.replay().map(|(game, entries)| {
        let reasons = entries.iter().filter_map(Entry::explain).join("");
        format!("round {}   {}\n{}{reasons}", game.round(), legend(&record.players).join("   "), draw(&game))
    })
}
