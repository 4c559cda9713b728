//! Hitman's costs by map size, and what each source of knowledge saves. Nothing was tuned on these seeds.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ludologic::hitman::{
    self, DEFAULT_MAX_STATES, Evidence, Exploration, Explorer, Goal, Layout, Map, Options, Phase, Recipe, Referee,
    Strategy,
};
use rayon::prelude::*;

const FIRST_SEED: u64 = 1 << 50;

fn timed<T>(total: &mut Duration, work: impl FnOnce() -> T) -> T {
    let started = Instant::now();
    let result = work();
    *total += started.elapsed();
    result
}

/// Deduction alone: a finished walk is shown again to a new explorer.
fn deduce(map: &Map, exploration: &Exploration) {
    let mut referee = Referee::new(map, Phase::Exploration);
    let mut explorer = Explorer::new(&referee.status(), Options::default()).unwrap();
    for &action in &exploration.actions {
        referee.act(action).unwrap();
        explorer.observe(action, &referee.status()).unwrap();
    }
}

fn by_size() {
    println!(
        "| Map | Maps | Clauses | Solver calls | Deduction | Phase 1, nearest | Phase 1, plan | Phase 2 |\n|---|---|---|---|---|---|---|---|"
    );
    for (rows, columns, maps) in [(6, 7, 20), (12, 12, 10), (30, 30, 2), (50, 50, 1), (100, 100, 1)] {
        let (mut times, mut clauses, mut calls) = ([Duration::ZERO; 4], 0, 0);
        for seed in 0..maps {
            let map = Recipe { rows, columns, ..Recipe::default() }.generate(FIRST_SEED + seed as u64).unwrap();
            timed(&mut times[1], || {
                hitman::explore(&map, Options { strategy: Strategy::Nearest, ..Options::default() }).unwrap()
            });
            let exploration = timed(&mut times[2], || hitman::explore(&map, Options::default()).unwrap());
            timed(&mut times[0], || deduce(&map, &exploration));
            timed(&mut times[3], || hitman::plan_mission(&map, DEFAULT_MAX_STATES).unwrap());
            (clauses, calls) = (clauses + exploration.sat.clauses, calls + exploration.sat.solver_calls);
        }
        let times = times.iter().map(|&time| format!("{:.1?}", time / maps as u32)).join(" | ");
        println!("| {rows}x{columns} | {maps} | {} | {} | {times} |", clauses / maps, calls / maps);
    }
}

fn by_knowledge() {
    let map = |seed: u64| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (rows, columns) =
            [(6, 7), (6, 7), (6, 7), (6, 7), (6, 7), (8, 8), (8, 8), (5, 9), (10, 10), (12, 12)][seed as usize % 10];
        let (walls, guards, civilians) = (0.1 + 0.17 * rng.f64(), 0.02 + 0.07 * rng.f64(), 0.02 + 0.07 * rng.f64());
        let layout = if seed.is_multiple_of(3) { Layout::Rooms } else { Layout::Scattered };
        Recipe { rows, columns, walls, guards, civilians, layout, fair: true }.generate(seed).unwrap()
    };
    let maps = (FIRST_SEED..FIRST_SEED + 200).map(map).collect_vec();
    let tour: u32 = maps.par_iter().map(|map| hitman::known_map_tour(map, 1.0)).sum();
    println!(
        "\n| Options | Penalties | Multiple of the known-map tour ({tour}) | Score | Cells wrong |\n|---|---|---|---|---|"
    );
    let (plan, nearest) = (Options::default, || Options { strategy: Strategy::Nearest, ..Options::default() });
    let trials = [
        ("--strategy nearest --no-sat", Options { evidence: Evidence::Sight, ..nearest() }),
        ("--strategy nearest --evidence hearing", Options { evidence: Evidence::Hearing, ..nearest() }),
        ("--strategy nearest", nearest()),
        ("--no-sat", Options { evidence: Evidence::Sight, ..plan() }),
        ("--evidence hearing", Options { evidence: Evidence::Hearing, ..plan() }),
        ("--no-promise", Options { trust_promise: false, ..plan() }),
        ("--effort 0.1", Options { effort: 0.1, ..plan() }),
        ("--effort 1", plan()),
        ("--goal score", Options { goal: Goal::Score, ..plan() }),
    ];
    for (name, options) in trials {
        let games: Vec<_> = maps.par_iter().map(|map| hitman::explore(map, options.clone()).unwrap()).collect();
        let penalties: u32 = games.iter().map(|game| game.penalties).sum();
        let score: i64 = games.iter().map(|game| game.score).sum();
        let wrong: usize = maps.iter().zip(&games).map(|(map, game)| map.grid().area() - game.right).sum();
        println!("| `{name}` | {penalties} | {:.3} | {score} | {wrong} |", f64::from(penalties) / f64::from(tour));
    }
}

fn main() {
    by_size();
    by_knowledge();
}
