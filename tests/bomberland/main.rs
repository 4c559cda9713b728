//! Bomberland, from the model to the wire.

#[path = "../common/mod.rs"]
mod common;

mod agents;
mod cli;
mod model;
mod outside;
mod wire;

use fastrand::Rng;
use ludologic::{
    bomberland::{Action, Entity, Game, Kind, Order, Settings, Unit, UnitId, World},
    grid::{Cell, Direction},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_bomberland-bot");
/// A game of about 100 ticks.
const SMALL: [&str; 8] =
    ["--set", "MAP_WIDTH=9", "--set", "MAP_HEIGHT=7", "--set", "GAME_DURATION_TICKS=20", "--nodes", "200"];

fn bomberland(args: &[&str]) -> common::Run {
    common::run(PROGRAM, args, "")
}

fn id(letter: char) -> UnitId {
    letter.try_into().unwrap()
}

/// A world after tick 50, from its rows with `|` between them: `#` metal, `w` wood, `F` a freeze,
/// `*` a bomb of unit d that is armed, and the units' letters. Nothing drops from blocks.
fn world(picture: &str, change: impl Fn(&mut Unit)) -> World {
    let rows: Vec<_> = picture.split('|').rev().collect();
    let (mut units, mut entities) = (Vec::new(), Vec::new());
    for (cell, symbol) in
        rows.iter().zip(0..).flat_map(|(row, y)| row.chars().zip(0..).map(move |(symbol, x)| (Cell::new(x, y), symbol)))
    {
        match symbol {
            '.' => {}
            '#' => entities.push(Entity::new(Kind::Metal, cell, 0)),
            'w' => entities.push(Entity::new(Kind::Wood, cell, 0)),
            'F' => entities.push(Entity::new(Kind::FreezePowerup, cell, 45).lasting(40)),
            '*' => {
                entities.push(Entity::new(Kind::Bomb, cell, 40).lasting(30).owned_by(Some(id('d'))));
                entities.last_mut().unwrap().blast_diameter = 3;
            }
            letter => units.push(Unit {
                id: id(letter),
                cell,
                hp: 3,
                bombs: 99,
                blast_diameter: 3,
                invulnerable: 0,
                stunned: 0,
            }),
        }
    }
    units.sort_by_key(|unit| unit.id);
    units.iter_mut().for_each(change);
    let mut settings = Settings::default();
    (settings.map_width, settings.map_height) = (rows[0].len() as u8, rows.len() as u8);
    (settings.units_per_agent, settings.object_destruction_item_drop_probability) = (units.len() as u8 / 2, 0.0);
    World::new(settings, 50, units, &entities).unwrap()
}

/// Sends each unit some order, which may well fail.
fn send_random_orders(game: &mut Game, rng: &mut Rng) {
    for unit in game.world().units().to_vec() {
        let bomb = rng.choice(game.world().bombs().map(Entity::cell).collect::<Vec<_>>());
        let action = match rng.u8(..12) {
            0 => Action::Bomb,
            1 | 2 => Action::Detonate(bomb.unwrap_or(Cell::new(rng.i32(..), rng.i32(..)))),
            _ => Action::Move(Direction::ALL[rng.usize(..4)]),
        };
        game.send(unit.id.team(), Order { unit: unit.id, action });
    }
}
