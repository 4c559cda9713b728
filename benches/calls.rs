//! Some questions to each reasoner, timed in Rust. `benches/calls.py` asks the same ones from Python.

use std::{hint::black_box, time::Instant};

use ludologic::{
    asp::{self, Query, Sandbox, Solver, Source},
    sat::{self, Theory},
    strips::{self, Problem},
};

const PIGEONS: &str = "forall p in 0..8: exists h in 1..8: sits(p,h)
    forall h in 1..8: atmost(1, sits(p,h) for p in 0..8)";

/// Prints the least time of many calls.
fn time<T>(name: &str, mut call: impl FnMut() -> T) {
    let started = Instant::now();
    let mut least = f64::MAX;
    while started.elapsed().as_secs() < 2 {
        let before = Instant::now();
        black_box(call());
        least = least.min(before.elapsed().as_secs_f64());
    }
    println!("{name}\t{:.3} ms", 1000.0 * least);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    if asp::serve_if_worker() {
        return Ok(());
    }
    let (sudoku, zebra) = (Theory::load("examples/sat/sudoku-hard.txt")?, Theory::load("examples/sat/zebra.txt")?);
    let pigeons: Theory = PIGEONS.parse()?;
    time("sat: a Sudoku's forced literals", || sudoku.answer(&sat::Question::default()));
    time("sat: the zebra's steps", || zebra.answer(&sat::Question::steps()));
    time("sat: nine pigeons", || pigeons.answer(&sat::Question::default()));

    let (mut solver, sandbox) = (Solver::default(), Sandbox::new(std::env::current_exe()?));
    for (name, path) in [("a timetable", "examples/asp/timetable.lp"), ("a conflict", "tests/cases/unsat/queens.lp")] {
        let query = Query { time_limit: Some(sandbox.time_limit), ..Query::default() };
        let program = [Source::load(path)?];
        time(&format!("asp: {name}"), || solver.solve(&program, &query, Some(&sandbox)));
        time(&format!("asp: {name}, with no sandbox"), || asp::solve(&program, &query, None));
    }

    let parcels = Problem::load("examples/plan/parcels/domain.pddl", "examples/plan/parcels/problem.pddl")?;
    time("strips: the parcels with a flight", || {
        parcels.answer(&strips::Question { why_not: Some("fly".into()), ..strips::Question::default() })
    });
    Ok(())
}
