//! Renju, from the rules to the command line.

#[path = "../common/mod.rs"]
mod common;

mod arena;
mod cases;
mod cli;
mod files;
mod learning;
mod naive;
mod outputs;
mod outside;
mod proofs;
mod protocol;
mod review;
mod rules;
mod search;
mod solver;

use fastrand::Rng;
use ludologic::{
    play::{Match, Player, Seat},
    renju::{Board, Game, Point, Record, Rule, parse_moves},
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_renju-play");
const RULES: [Rule; 3] = [Rule::Renju, Rule::Standard, Rule::Freestyle];

fn renju(args: &[&str]) -> common::Run {
    common::run(PROGRAM, args, "")
}

fn board(rule: Rule, moves: &str) -> Board {
    Board::after(rule, 15, &parse_moves(moves).unwrap()).unwrap()
}

fn play(start: &Board, players: [&mut dyn Player<Game>; 2]) -> Record {
    let seats = players.map(|player| Seat { name: String::new(), player, explain: true });
    Match::start(start.into(), seats.into(), 0).unwrap().finish()
}

fn point(name: &str) -> Point {
    name.parse().unwrap()
}

fn points(size: usize) -> impl Iterator<Item = Point> {
    (0..size * size).filter_map(move |place| Point::new(place % size, place / size))
}

/// A game that is not over, after about so many random moves. White mostly keeps to the last rows,
/// so that Black gets many threes and fours.
fn random_board(rule: Rule, size: usize, moves: usize, rng: &mut Rng) -> Board {
    let mut board = Board::new(rule, size).unwrap();
    for _ in 0..4 * moves {
        let keeps_away = board.moves().len() % 2 == 1 && rng.bool();
        let row = if keeps_away { size - 1 - rng.usize(..2) } else { rng.usize(..size - 2) };
        if board.moves().len() < moves
            && board.play(Point::new(rng.usize(..size), row).unwrap()).is_ok()
            && board.ending().is_some()
        {
            board.undo();
        }
    }
    board
}
