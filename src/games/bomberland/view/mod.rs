//! Views of a game as text. They hold ANSI colours, for `anstream` to keep or strip.

mod page;

use anstyle::{AnsiColor, Style};
use itertools::Itertools;

pub use self::page::page;
use super::{Entity, Kind, Playback, Reason, Team, Unit, World};
use crate::{grid::Cell, text::plain};

const HEADING: Style = Style::new().bold();
const COLOURS: [AnsiColor; 2] = [AnsiColor::Cyan, AnsiColor::Magenta];
const KEY: &str = "██ metal  ▓▓ ore  ░░ wood  () bomb  ** blast  ^^ fire  ++ wider blast  ?? freeze  \
                   C3 unit c of team a, with 3 hp  d† dead\n";

/// Team `a` is in capitals, so that the teams differ without colour.
fn unit_glyph(unit: &Unit) -> String {
    let (letter, style) = (char::from(unit.id), COLOURS[unit.id.team() as usize].on_default().bold());
    let letter = if unit.id.team() == Team::A { letter.to_ascii_uppercase() } else { letter };
    let (hp, style) =
        if unit.is_alive() { (unit.hp.min(9).to_string(), style.invert()) } else { ("†".into(), style) };
    format!("{style}{letter}{hp}{style:#}")
}

fn entity_glyph(entity: &Entity) -> String {
    let (glyph, colour) = match entity.kind {
        Kind::Metal => ("██", AnsiColor::BrightBlack),
        Kind::Ore if entity.hp > 1 => (if entity.hp > 2 { "▓▓" } else { "▒▒" }, AnsiColor::Blue),
        Kind::Ore => ("░░", AnsiColor::Blue),
        Kind::Wood => ("░░", AnsiColor::Yellow),
        Kind::Bomb => ("()", COLOURS[entity.owner.map_or(0, |owner| owner.team() as usize)]),
        Kind::Flame if entity.is_fire() => ("^^", AnsiColor::Red),
        Kind::Flame => ("**", AnsiColor::BrightRed),
        Kind::BlastPowerup => ("++", AnsiColor::Green),
        Kind::FreezePowerup => ("??", AnsiColor::Green),
        Kind::Ammo => ("oo", AnsiColor::Green),
    };
    format!("{0}{glyph}{0:#}", colour.on_default())
}

/// The board, with two characters for each cell.
pub fn draw(world: &World) -> String {
    let (width, height) = (i32::from(world.settings().map_width), i32::from(world.settings().map_height));
    let glyph = |cell| {
        world.unit_at(cell).map(unit_glyph).or_else(|| world.entity(cell).map(entity_glyph)).unwrap_or("  ".into())
    };
    let rows = (0..height).rev().map(|y| format!("│{}│\n", (0..width).map(|x| glyph(Cell::new(x, y))).join("")));
    format!("┌{0}┐\n{1}└{0}┘\n", "──".repeat(width as usize), rows.format(""))
}

fn teams(game: &Playback, world: &World) -> String {
    let line = |team: Team| {
        let units = world.units().iter().filter(|unit| unit.id.team() == team).map(unit_glyph).join(" ");
        format!("  {team}: {units}  {}\n", plain(&game.players[team as usize]))
    };
    Team::BOTH.map(line).concat()
}

/// Who won and when, in a sentence.
fn result(game: &Playback) -> String {
    let ticks = game.history.last().map_or(0, |last| last.tick);
    let Some(winner) = game.winner else { return format!("A draw after {ticks} ticks") };
    let how = game.forfeit.as_ref().map_or(String::new(), |fault| format!("; the other forfeited: {fault}"));
    plain(&format!("{} wins as team {winner} after {ticks} ticks{how}", game.players[winner as usize]))
}

/// The last position of a game, and its result.
pub fn report(game: &Playback) -> String {
    let Some((end, _)) = game.worlds().last() else { return String::new() };
    format!("{}{KEY}{HEADING}{}{HEADING:#}\n{}", draw(&end), result(game), teams(game, &end))
}

/// Why a team gave its orders: for each unit, each option's cost at each level, and what decided.
pub fn explain(reason: &Reason) -> String {
    format!(
        "{HEADING}tick {}, team {}{HEADING:#}\n{}",
        reason.tick,
        reason.team,
        reason.consultations.iter().format("")
    )
}

/// All the reasons that were recorded.
pub fn explanations(game: &Playback) -> impl Iterator<Item = String> {
    game.reasons.iter().map(explain)
}

/// One picture for each tick in which something happened, to be shown one after another.
pub fn frames(game: &Playback) -> impl Iterator<Item = String> {
    game.worlds().map(|(world, _)| {
        let reasons = game.reasons.iter().filter(|reason| reason.tick == world.tick() + 1);
        let chosen = reasons
            .flat_map(|reason| &reason.consultations)
            .map(|asked| format!("  {}\n", plain(&asked.choice.chosen.to_string())));
        format!("tick {}\n{}{}{}{KEY}", world.tick(), draw(&world), teams(game, &world), chosen.format(""))
    })
}
