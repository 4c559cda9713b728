//! Hitman's costs by map size, and what each source of knowledge saves. Nothing was tuned on these seeds.
//!
//! It also draws `target/tmp/hitman-time.svg`. The argument `size`, `knowledge`, `unchecked` or `page` picks one table.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ludologic::{
    grid::Cell,
    hitman::{
        self, Content, Contents, DEFAULT_MAX_STATES, Evidence, Exploration, Explorer, Goal, Layout, Map, Options,
        Phase, Recipe, Record, Referee, Strategy, view,
    },
};
use rayon::prelude::*;

const FIRST_SEED: u64 = 1 << 50;
const SERIES: [&str; 4] = ["Deduction", "Phase 1, nearest", "Phase 1, plan", "Phase 2"];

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

/// Returns each size's cells, with the seconds of deduction, of both explorers and of phase 2.
fn by_size() -> Vec<(f64, [f64; 4])> {
    println!("| Map | Maps | Clauses | Solver calls | {} |\n|---|---|---|---|---|---|---|---|", SERIES.join(" | "));
    let sizes = [(6, 7, 20), (12, 12, 10), (25, 25, 4), (50, 50, 2), (100, 100, 1)];
    let measure = |(rows, columns, maps): (usize, usize, usize)| {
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
        let times = times.map(|time| time / maps as u32);
        let shown = times.iter().map(|time| format!("{time:.1?}")).join(" | ");
        println!("| {rows}x{columns} | {maps} | {} | {} | {shown} |", clauses / maps, calls / maps);
        ((rows * columns) as f64, times.map(|time| time.as_secs_f64()))
    };
    sizes.map(measure).into()
}

/// Time against size as SVG, with both axes logarithmic.
fn plot(sizes: &[(f64, [f64; 4])]) -> String {
    let (x, y) = (|cells: f64| 70.0 + 170.0 * (cells / 30.0).log10(), |seconds: f64| 100.0 - 52.0 * seconds.log10());
    let mut svg = String::from(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 660 360' font-family='sans-serif' font-size='14'>\n\
         <rect width='660' height='360' fill='white'/><text x='285' y='352' text-anchor='middle'>cells</text>\n",
    );
    for (seconds, label) in
        [(1e-4, "0.1 ms"), (1e-3, "1 ms"), (1e-2, "10 ms"), (0.1, "0.1 s"), (1.0, "1 s"), (10.0, "10 s")]
    {
        let y = y(seconds);
        svg += &format!(
            "<path d='M70 {y}H500' stroke='#ddd'/><text x='62' y='{y}' dy='5' text-anchor='end'>{label}</text>\n"
        );
    }
    for &(cells, _) in sizes {
        svg += &format!("<text x='{:.0}' y='332' text-anchor='middle'>{cells}</text>\n", x(cells));
    }
    let styles = [("#00794f", "2 4"), ("#b85c00", "9 4"), ("#0b62b8", "none"), ("#8a3ab9", "9 3 2 3")];
    for (series, (colour, dashes)) in styles.into_iter().enumerate() {
        let points = sizes.iter().map(|(cells, times)| format!("{:.0},{:.0}", x(*cells), y(times[series]))).join(" ");
        let (end, name) = (y(sizes[sizes.len() - 1].1[series]), SERIES[series]);
        svg += &format!(
            "<polyline points='{points}' fill='none' stroke='{colour}' stroke-width='2.5' stroke-dasharray='{dashes}'/>\
             <text x='508' y='{end:.0}' dy='5' fill='{colour}'>{name}</text>\n"
        );
    }
    svg + "</svg>\n"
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
    let maps = (FIRST_SEED..FIRST_SEED + 400).map(map).collect_vec();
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
        ("--effort 3", Options { effort: 3.0, ..plan() }),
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

/// The processor time of `work` in seconds, which other programs on the machine hardly change.
fn processor_time<T>(work: impl FnOnce() -> T) -> (T, f64) {
    unsafe extern "C" {
        safe fn clock() -> std::ffi::c_long;
    }
    let ticks_a_second = if cfg!(windows) { 1e3 } else { 1e6 };
    let started = clock();
    let result = work();
    (result, (clock() - started) as f64 / ticks_a_second)
}

/// A map of `generate --unchecked`. In every other one, walls close off a rectangle around the start.
fn unchecked_map(side: usize, seed: u64) -> Map {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (walls, guards, civilians) = (0.1 + 0.3 * rng.f64(), 0.01 + 0.09 * rng.f64(), 0.01 + 0.14 * rng.f64());
    let layout = if seed.is_multiple_of(3) { Layout::Rooms } else { Layout::Scattered };
    let recipe = Recipe { rows: side, columns: side, walls, guards, civilians, layout, fair: false };
    let mut grid = recipe.generate(seed).unwrap().grid().clone();
    if seed.is_multiple_of(2) {
        let corner = Cell::new(rng.i32(1..=side as i32), rng.i32(1..side as i32));
        for cell in grid.cells().filter(|cell| (cell.x - corner.x).max(cell.y - corner.y) == 0) {
            if !grid[cell].is(Contents::ITEM) {
                grid[cell] = Content::Wall;
            }
        }
    }
    Map::new(grid).unwrap()
}

/// Phase 1 on 200 unchecked maps, as a multiple of its mean time on ordinary maps of the same size.
fn unchecked() {
    println!("\n| Map | Mean of 8 ordinary | Unchecked | With unreachable cells | Median multiple | Worst multiple |");
    println!("|---|---|---|---|---|---|");
    let phase1 = |map: Map| processor_time(|| hitman::explore(&map, Options::default()).unwrap());
    for side in [10, 15, 20, 25, 30] {
        let seeds = FIRST_SEED + 1000 * side as u64..;
        let recipe = Recipe { rows: side, columns: side, ..Recipe::default() };
        let ordinary = seeds.clone().take(8).map(|seed| phase1(recipe.generate(seed).unwrap()));
        let usual = ordinary.map(|(_, seconds)| seconds).sum::<f64>() / 8.0;
        let games = seeds.take(40).map(|seed| phase1(unchecked_map(side, seed))).collect_vec();
        let sealed = games.iter().filter(|(game, _)| !game.guesses.is_empty()).count();
        let multiples = games.iter().map(|(_, seconds)| seconds / usual).sorted_by(f64::total_cmp).collect_vec();
        let (median, worst) = (multiples[games.len() / 2], multiples[games.len() - 1]);
        println!("| {side}x{side} | {usual:.2} s | {} | {sealed} | {median:.2} | {worst:.2} |", games.len());
    }
}

/// What the page adds to phase 1.
fn page() {
    println!("\n| Map | Maps | Phase 1 | The page | Its size |\n|---|---|---|---|---|");
    for (side, maps) in [(6, 40), (12, 10), (30, 3), (100, 1)] {
        let (mut playing, mut drawing, mut bytes) = (0.0, 0.0, 0);
        for seed in (FIRST_SEED..).take(maps) {
            let mut record =
                Record::new("", Recipe { rows: side, columns: side, ..Recipe::default() }.generate(seed).unwrap());
            let (exploration, seconds) = processor_time(|| hitman::explore(&record.map, Options::default()).unwrap());
            record.phase1 = Some(exploration);
            playing += seconds;
            let (page, seconds) = processor_time(|| view::page(&record).unwrap());
            drawing += seconds;
            bytes += page.len();
        }
        let [playing, drawing] = [playing, drawing].map(|seconds| Duration::from_secs_f64(seconds / maps as f64));
        println!("| {side}x{side} | {maps} | {playing:.1?} | {drawing:.1?} | {} KB |", bytes / maps / 1000);
    }
}

fn size() {
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/hitman-time.svg"), plot(&by_size())).unwrap();
}

fn main() {
    let picked = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    for (name, table) in [("size", size as fn()), ("knowledge", by_knowledge), ("unchecked", unchecked), ("page", page)]
    {
        if picked.as_ref().is_none_or(|picked| picked == name) {
            table();
        }
    }
}
