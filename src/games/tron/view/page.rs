//! A record as a replay page.

use indexmap::IndexSet;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    asp::CostTable,
    grid::{Bitboard, Cell},
    tron::{Entry, Game, Record, Rules, measures},
    viewer,
};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    width: usize,
    height: usize,
    walls: Vec<Cell>,
    /// Each seat's whole trail, of which a frame shows the start.
    trails: Vec<Vec<Cell>>,
    keeps_trails: bool,
    players: &'a [String],
    ranks: &'a [usize],
    /// The weak constraints that decided something, each once.
    constraints: Vec<String>,
    frames: Vec<Frame<'a>>,
}

/// A position, and the decisions made in it.
#[derive(Serialize)]
struct Frame<'a> {
    round: usize,
    lengths: Vec<usize>,
    alive: Vec<bool>,
    /// Row by row, runs of cells as their owner (a seat from 1, or 0) and their length.
    territory: Vec<usize>,
    decisions: Vec<Decision<'a>>,
}

#[derive(Serialize)]
struct Decision<'a> {
    seat: usize,
    text: String,
    note: &'a str,
    path: &'a [Cell],
    tables: Vec<CostTable<'a>>,
}

fn territory(game: &Game) -> Vec<usize> {
    let regions = measures::territories(game.free(), &game.living().map(|seat| game.head(seat)).collect_vec());
    let owner =
        |cell| game.living().zip(&regions).find(|(_, region)| region.contains(cell)).map_or(0, |(seat, _)| seat + 1);
    let whole = Bitboard::rectangle(game.board().width(), game.board().height());
    whole.iter().map(owner).dedup_with_count().flat_map(|(length, owner)| [owner, length]).collect()
}

fn decision<'a>(entry: &'a Entry, constraints: &mut IndexSet<String>) -> Decision<'a> {
    let reason = entry.reason.as_ref();
    Decision {
        seat: entry.player - 1,
        text: entry
            .step
            .map_or(if entry.forfeit.is_some() { "forfeits" } else { "no safe move" }, |step| step.name())
            .into(),
        note: entry.forfeit.as_deref().or(reason.map(|reason| reason.note.as_str())).unwrap_or_default(),
        path: reason.map_or(&[], |reason| &reason.path),
        tables: reason
            .iter()
            .flat_map(|reason| &reason.consultations)
            .map(|consultation| consultation.table(constraints))
            .collect(),
    }
}

/// The replay page of a game, as one self-contained HTML file.
pub fn page(record: &Record) -> String {
    let (mut frames, mut constraints, mut last) = (Vec::<Frame>::new(), IndexSet::new(), None);
    for (game, entries) in record.replay() {
        if let Some(before) = frames.last_mut() {
            before.decisions = entries.iter().map(|entry| decision(entry, &mut constraints)).collect();
        }
        let (lengths, alive) = game.cycles().iter().map(|cycle| (cycle.trail.len(), cycle.crashed.is_none())).unzip();
        frames.push(Frame { round: game.round(), lengths, alive, territory: territory(&game), decisions: Vec::new() });
        last = Some(game);
    }
    let (width, height) = (record.board.width(), record.board.height());
    let data = Data {
        width,
        height,
        walls: (Bitboard::rectangle(width, height) - record.board.floor()).iter().collect(),
        trails: last.iter().flat_map(Game::cycles).map(|cycle| cycle.trail.clone()).collect(),
        keeps_trails: record.rules == Rules::Google,
        players: &record.players,
        ranks: &record.ranks,
        constraints: constraints.into_iter().collect(),
        frames,
    };
    let copies = |(count, name): (usize, &String)| if count > 1 { format!("{count} × {name}") } else { name.clone() };
    let players = record.players.iter().sorted().dedup_with_count().map(copies).join(" against ");
    viewer::page(&format!("Tron: {players}"), include_str!("page.js"), &data)
}
