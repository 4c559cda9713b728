//! Tron, from the map reader to the command line.

#[path = "../common/mod.rs"]
mod common;

mod arena;
mod boards;
mod choosers;
mod cli;
mod encodings;
mod lookahead;
mod outside;
mod palkia;
mod records;
mod rules;
mod vocabulary;
mod workbench;

use ludologic::{
    play::Player,
    tron::{Board, Game, Match, Record, Rules, Seat, sample_positions},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_tron-asp");

fn tron(args: &[&str]) -> common::Run {
    common::run(PROGRAM, args, "")
}

/// A board from its rows, with `|` between them.
fn board(rows: &str) -> Board {
    let rows: Vec<_> = rows.split('|').collect();
    format!("{} {}\n{}", rows[0].len(), rows.len(), rows.join("\n")).parse().unwrap()
}

/// Positions under all rules and numbers of players, in which seat 0 is alive and has a safe move.
fn positions(games: u64) -> impl Iterator<Item = Game> {
    let game = |seed: u64| {
        let rules = [Rules::Course, Rules::Codingame, Rules::Google][seed as usize % 3];
        sample_positions(rules, 2 + seed as usize / 3 % 3, [(14, 11), (64, 9)][usize::from(seed % 10 == 9)], seed)
            .step_by(5)
    };
    (0..games).flat_map(game).filter(|game| game.living().any(|seat| seat == 0) && game.safe_moves(0).next().is_some())
}

fn play(rules: Rules, board: Board, players: Vec<&mut dyn Player<Game>>, seed: u64, explain: bool) -> Record {
    let seats = players.into_iter().map(|player| Seat { name: String::new(), player, explain });
    Match::new(rules, board, seats.collect(), seed).finish()
}
