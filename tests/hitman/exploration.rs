//! Phase 1 from start to answer.

use clap::ValueEnum;
use fastrand::Rng;
use ludologic::{
    grid::{Cell, Direction, Grid},
    hitman::{self, Content, Contents, Evidence, Map, Options, Strategy, view},
    sat::ExternalSolver,
};

use crate::wild_map;

/// The cells beside the floor that he can walk to. Nothing else is ever in view.
fn observable(map: &Map) -> Grid<bool> {
    let mut seen = map.grid().map(|_| false);
    let mut stack = vec![Cell::new(0, 0)];
    while let Some(cell) = stack.pop() {
        for next in Direction::ALL.map(|direction| cell.towards(direction, 1)) {
            if seen.get(next) == Some(&false) {
                seen[next] = true;
                stack.extend(Some(next).filter(|&next| !map.grid()[next].is(Contents::OBSTACLE)));
            }
        }
    }
    seen
}

fn nearest() -> Options {
    Options { strategy: Strategy::Nearest, ..Options::default() }
}

#[test]
fn every_observable_cell_is_certain_and_every_certain_cell_is_right() {
    for (seed, &strategy) in itertools::iproduct!(0..180, Strategy::value_variants()) {
        let mut rng = Rng::with_seed(seed);
        let (width, height, empty) = (rng.usize(1..8), rng.usize(1..8), rng.usize(0..40));
        let recipe = hitman::Recipe { rows: height, columns: width, fair: false, ..hitman::Recipe::default() };
        let promised = recipe.generate(seed).ok().filter(|_| seed % 2 == 0);
        let map = promised.unwrap_or_else(|| wild_map(&mut rng, width, height, empty));
        let evidence = Evidence::value_variants()[seed as usize % 3];
        let answer = hitman::walk(&map, Options { strategy, evidence, ..Options::default() }, |_| true)
            .unwrap()
            .answer()
            .unwrap();
        for (cell, &visible) in observable(&map).iter() {
            let is_certain = !answer.guessed.contains(&cell);
            assert!(is_certain || !visible, "seed {seed}, {cell}:\n{map}");
            assert!(!is_certain || answer.map[cell] == map.grid()[cell], "seed {seed}, {cell}:\n{map}");
        }
        assert!(!map.has_one_of_each() || Map::new(answer.map).unwrap().has_one_of_each(), "seed {seed}:\n{map}");
    }
}

#[test]
fn the_promise_of_one_of_each_counts_only_when_it_is_made() {
    let guessed = |map: &str, trust_promise| {
        let exploration = hitman::explore(&map.parse().unwrap(), Options { trust_promise, ..Options::default() });
        exploration.unwrap().guesses.into_iter().map(|(cell, _)| cell.x).collect::<Vec<_>>()
    };
    assert_eq!(guessed(". W T # S", true), [0; 0]);
    assert_eq!(guessed(". W T # S", false), [4]);
    assert_eq!(guessed("W W T # S", true), [4]);
    assert_eq!(guessed("S W T # .", true), [4]);
}

#[test]
fn the_look_at_the_start_is_spared_only_where_the_promise_says_what_it_holds() {
    let course = Map::load("maps/6x7.txt").unwrap();
    let looks_at_the_start = |changes: &[([i32; 2], Content)]| {
        let mut grid = course.grid().clone();
        changes.iter().for_each(|&(cell, content)| grid[cell.into()] = content);
        let exploration = hitman::explore(&Map::new(grid).unwrap(), Options::default()).unwrap();
        assert_eq!((exploration.right, exploration.guesses), (42, vec![]));
        exploration.steps.iter().flat_map(|step| &step.saw).any(|&(cell, _)| cell == Cell::new(0, 0))
    };
    assert!(!looks_at_the_start(&[]));
    assert!(looks_at_the_start(&[([3, 5], Content::Empty)]));
    assert!(looks_at_the_start(&[([0, 0], Content::Wire), ([6, 0], Content::Wire)]));
    assert!(looks_at_the_start(&[([0, 0], Content::Civilian(Direction::East))]));
}

#[test]
fn a_second_wire_on_the_start_is_seen() {
    assert_eq!(crate::solve(&["tests/hitman/cases/second-wire.txt", "--json"]).json()["phase1"]["right"], 42);
}

#[test]
fn planning_saves_penalties_and_the_score_goal_scores_more() {
    let maps: Vec<_> = (0..20).map(|seed| hitman::Recipe::default().generate(seed).unwrap()).collect();
    let score =
        |options: Options| maps.iter().map(|map| hitman::explore(map, options.clone()).unwrap().score).sum::<i64>();
    let scores =
        [nearest(), Options::default(), Options { goal: hitman::Goal::Score, ..Options::default() }].map(score);
    assert!(scores[0] + 80 < scores[1] && scores[1] + 80 < scores[2], "{scores:?}");
}

#[test]
fn a_map_too_large_to_plan_whole_is_still_finished() {
    let exploration =
        hitman::explore(&Map::load("maps/16x24-rooms.txt").unwrap(), Options { effort: 0.1, ..Options::default() })
            .unwrap();
    assert_eq!((exploration.right, exploration.guesses.len()), (384, 0));
}

#[test]
fn without_sat_the_solver_never_runs() {
    let options = Options { evidence: Evidence::Sight, ..Options::default() };
    let exploration = hitman::explore(&Map::load("maps/6x7.txt").unwrap(), options).unwrap();
    assert_eq!((exploration.right, exploration.sat.solver_calls), (42, 0));
}

#[test]
fn deduction_traces() {
    for name in ["5x5", "6x7", "8x8-watched"] {
        let map = Map::load(format!("maps/{name}.txt")).unwrap();
        insta::assert_snapshot!(name, view::trace(&hitman::explore(&map, nearest()).unwrap().steps));
    }
}

#[test]
#[ignore = "needs cadical"]
fn an_external_solver_makes_the_same_deductions() {
    let map = Map::load("maps/6x7.txt").unwrap();
    let external = Options { solver: Some(ExternalSolver::new("cadical")), ..Options::default() };
    assert_eq!(
        hitman::explore(&map, external).unwrap().steps,
        hitman::explore(&map, Options::default()).unwrap().steps
    );
}
