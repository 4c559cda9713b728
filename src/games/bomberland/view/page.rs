//! A game as a replay page.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use itertools::Itertools;
use serde::Serialize;

use crate::{
    bomberland::{Entity, Event, Playback, Team, Unit},
    grid::Cell,
    play::explain::CostTable,
    viewer,
};

#[derive(Serialize)]
struct Data<'a> {
    width: u8,
    height: u8,
    players: &'a [String; 2],
    result: String,
    /// The weak constraints that decided something, each once.
    constraints: Vec<String>,
    frames: Vec<Frame>,
    /// By the tick after which they were asked for.
    reasons: BTreeMap<u32, Vec<(Team, CostTable<'a>)>>,
}

/// What a tick changed. The first frame has everything.
#[derive(Serialize)]
struct Frame {
    tick: u32,
    cells: Vec<(Cell, Option<Entity>)>,
    units: Vec<Unit>,
    orders: Vec<String>,
}

/// The replay page of a game, as one self-contained HTML file.
pub fn page(game: &Playback) -> String {
    let (mut frames, mut shown_units) = (Vec::new(), Vec::new());
    for (world, tick) in game.worlds() {
        let events = tick.iter().flat_map(|tick| &tick.events);
        let changed = events.clone().filter_map(|event| match event {
            Event::Spawned(entity) | Event::Damaged(entity) => Some(entity.cell()),
            Event::Expired(cell) => Some(*cell),
            Event::Acted(_) | Event::Unit(_) => None,
        });
        let cells = if tick.is_some() {
            changed.unique().collect()
        } else {
            world.entities().iter().map(Entity::cell).collect_vec()
        };
        let order = |event: &Event| {
            if let Event::Acted(order) = event { Some(format!("{} {}", order.unit, order.action)) } else { None }
        };
        frames.push(Frame {
            tick: world.tick(),
            cells: cells.into_iter().map(|cell| (cell, world.entity(cell).copied())).collect(),
            units: world.units().iter().filter(|unit| !shown_units.contains(*unit)).copied().collect(),
            orders: events.filter_map(order).collect(),
        });
        shown_units = world.units().to_vec();
    }
    let (mut reasons, mut constraints) = (BTreeMap::<_, Vec<_>>::new(), IndexSet::new());
    for reason in &game.reasons {
        let tables = reason.consultations.iter().map(|asked| (reason.team, asked.table(&mut constraints)));
        reasons.entry(reason.tick.saturating_sub(1)).or_default().extend(tables);
    }
    let (settings, players, constraints) = (game.start.settings(), &game.players, constraints.into_iter().collect());
    let (width, height, result) = (settings.map_width, settings.map_height, super::result(game));
    let data = Data { width, height, players, result, constraints, frames, reasons };
    viewer::page(&format!("Bomberland: {}", players.join(" against ")), include_str!("page.js"), &data)
}
