//! Maps with cells that cannot be reached.

use itertools::Itertools;
use ludologic::{
    grid::Cell,
    hitman::{self, Action, Content, Contents, Map, Options, Recipe, view},
};

use crate::statuses;

/// Effort is counted in clauses. A count over all the unreachable cells takes hundreds of thousands.
#[test]
fn they_take_no_larger_a_formula_than_an_ordinary_map() {
    let options = Options { effort: 0.1, ..Options::default() };
    let ordinary = Recipe { rows: 20, columns: 20, ..Recipe::default() }.generate(0).unwrap();
    let usual = hitman::explore(&ordinary, options.clone()).unwrap().sat.clauses;
    for name in ["sealed", "start-walled", "boxed"] {
        let map = Map::load(format!("tests/hitman/cases/{name}-20x20.txt")).unwrap();
        let exploration = hitman::explore(&map, options.clone()).unwrap();
        assert!(
            exploration.guesses.len() > 100 && exploration.sat.clauses < 2 * usual,
            "{name}: {:?}",
            exploration.sat
        );
    }
}

#[test]
fn a_large_map_with_a_walled_in_start_is_answered_explained_and_drawn() {
    let mut grid = Recipe { rows: 100, columns: 100, ..Recipe::default() }.generate(0).unwrap().grid().clone();
    grid[Cell::new(0, 1)] = Content::Wall;
    grid[Cell::new(1, 0)] = Content::Wall;
    let map = Map::new(grid).unwrap();
    let mut explorer = hitman::walk(&map, Options::default(), |_| true).unwrap();
    assert!(Map::new(explorer.answer().unwrap().map).unwrap().has_one_of_each());

    let actions: Vec<Action> = explorer.steps().iter().filter_map(|step| step.action).collect();
    for cell in [Cell::new(1, 1), Cell::new(50, 50)] {
        let worlds = explorer.explain(cell).unwrap().worlds;
        assert_ne!(worlds[0].grid()[cell], worlds[1].grid()[cell]);
        for world in &worlds {
            assert_eq!(statuses(world, &actions).collect_vec(), statuses(&map, &actions).collect_vec());
        }
    }
    assert!(explorer.knowledge().prove(Cell::new(50, 50), !Contents::PERSON, actions.len()).unwrap().is_none());

    let mut record = hitman::Record::new("walled in", map.clone());
    record.phase1 = Some(hitman::Exploration::conclude(&map, &mut explorer).unwrap());
    assert!(view::page(&record).unwrap().len() < 200_000);
}
