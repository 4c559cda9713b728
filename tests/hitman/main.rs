//! Hitman, from the map reader to the command line.

#[path = "../common/mod.rs"]
mod common;

mod class;
mod cli;
mod eager;
mod errors;
mod exploration;
mod grading;
mod knowledge;
mod maps;
mod mission;
mod outside;
mod proofs;
mod python;
mod records;
mod referee;
mod unreachable;

use fastrand::Rng;
use ludologic::{
    grid::{Cell, Grid},
    hitman::{Action, Content, Contents, Map, Phase, Referee, Status},
};

/// A map that keeps none of the course's promises. `empty` is the extra weight of empty cells.
fn wild_map(rng: &mut Rng, width: usize, height: usize, empty: usize) -> Map {
    let contents: Vec<_> = Contents::ANY.iter().chain(std::iter::repeat_n(Content::Empty, empty)).collect();
    let mut grid = Grid::from_fn(width, height, |_| contents[rng.usize(..contents.len())]);
    if grid[Cell::new(0, 0)].is(Contents::OBSTACLE) {
        grid[Cell::new(0, 0)] = Content::Empty;
    }
    Map::new(grid).unwrap()
}

/// The statuses of phase 1 along `actions`.
fn statuses(map: &Map, actions: &[Action]) -> impl Iterator<Item = Status> {
    let mut referee = Referee::new(map, Phase::Exploration);
    [referee.status()].into_iter().chain(actions.iter().map(move |&action| {
        referee.act(action).unwrap();
        referee.status()
    }))
}

fn solve(args: &[&str]) -> common::Run {
    common::run(env!("CARGO_BIN_EXE_hitman-solve"), args, "")
}
