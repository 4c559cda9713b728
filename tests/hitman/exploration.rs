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
    for (seed, &strategy) in itertools::iproduct!(0..90, Strategy::value_variants()) {
        let mut rng = Rng::with_seed(seed);
        let (width, height, empty) = (rng.usize(1..8), rng.usize(1..8), rng.usize(0..40));
        let map = wild_map(&mut rng, width, height, empty);
        let evidence = Evidence::value_variants()[seed as usize % 3];
        let answer =
            hitman::walk(&map, Options { strategy, evidence, trust_promise: false, ..Options::default() }, |_| true)
                .unwrap()
                .answer()
                .unwrap();
        for (cell, &visible) in observable(&map).iter() {
            assert_eq!(answer.guessed.contains(&cell), !visible, "seed {seed}, {cell}:\n{map}");
            assert!(!visible || answer.map[cell] == map.grid()[cell], "seed {seed}, {cell}:\n{map}");
        }
    }
}

#[test]
fn the_promise_of_one_of_each_improves_guesses_until_sight_breaks_it() {
    let guesses = |map: &str| hitman::explore(&map.parse().unwrap(), Options::default()).unwrap().guesses;
    assert_eq!(guesses(". W T # S"), [(Cell::new(4, 0), Content::Suit)]);
    assert_eq!(guesses("W W T # S"), [(Cell::new(4, 0), Content::Suit)]);
    assert_eq!(guesses("S W W T"), []);
    assert!(!guesses("S W T # .")[0].1.is(Contents::PERSON | Content::Suit.alone()));
}

#[test]
fn the_start_is_presumed_empty_only_where_the_promise_says_so() {
    let course = Map::load("maps/6x7.txt").unwrap();
    let with = |changes: &[([i32; 2], Content)]| {
        let mut grid = course.grid().clone();
        changes.iter().for_each(|&(cell, content)| grid[cell.into()] = content);
        let exploration = hitman::explore(&Map::new(grid).unwrap(), Options::default()).unwrap();
        assert_eq!(exploration.right, 42);
        exploration.presumed
    };
    assert_eq!(with(&[]), [Cell::new(0, 0)]);
    assert_eq!(with(&[([0, 0], Content::Suit), ([3, 5], Content::Empty)]), []);
    assert_eq!(with(&[([3, 5], Content::Empty)]), []);
    assert_eq!(with(&[([0, 0], Content::Wire), ([6, 0], Content::Wire)]), []);
    assert_eq!(with(&[([0, 0], Content::Civilian(Direction::East))]), []);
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
    assert_eq!((exploration.right, exploration.guesses.len()), (384, exploration.presumed.len()));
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
