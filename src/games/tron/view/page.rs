//! A record as a replay page.

use itertools::Itertools;
use serde::Serialize;

use crate::{
    grid::{Bitboard, Cell},
    tron::{Entry, Game, Record, measures},
};

/// One step of the game. The script adds up the heads to get the trails.
#[derive(Serialize)]
struct Position {
    heads: Vec<Cell>,
    alive: Vec<bool>,
    /// Row by row, runs of cells as their owner (a seat from 1, or 0) and their length.
    territory: Vec<usize>,
    /// The cells that some players mean to go through next, each with its seat.
    paths: Vec<(usize, Vec<Cell>)>,
}

fn territory(game: &Game) -> Vec<usize> {
    let regions = measures::territories(game.free(), &game.living().map(|seat| game.head(seat)).collect_vec());
    let owner =
        |cell| game.living().zip(&regions).find(|(_, region)| region.contains(cell)).map_or(0, |(seat, _)| seat + 1);
    let whole = Bitboard::rectangle(game.board().width(), game.board().height());
    whole.iter().map(owner).dedup_with_count().flat_map(|(length, owner)| [owner, length]).collect()
}

fn position(game: &Game, turns: &[Entry]) -> Position {
    let path = |entry: &Entry| {
        let reason = entry.reason.as_ref().filter(|reason| !reason.path.is_empty())?;
        Some((entry.seat(), reason.path.clone()))
    };
    Position {
        heads: (0..game.cycles().len()).map(|seat| game.head(seat)).collect(),
        alive: game.cycles().iter().map(|cycle| cycle.crashed.is_none()).collect(),
        territory: territory(game),
        paths: turns.iter().filter_map(path).collect(),
    }
}

/// The replay page of a game, as one self-contained HTML file.
pub fn page(record: &Record) -> String {
    record.page(include_str!("page.js"), position)
}
