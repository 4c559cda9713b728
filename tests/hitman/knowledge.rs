//! Deduction is sound and complete: it agrees with a list of all the worlds that fit.

use fastrand::Rng;
use itertools::Itertools;
use ludologic::{
    grid::{Cell, Direction, Grid},
    hitman::{Action, Content, Contents, Explorer, Map, Observation, Options, Phase, Recipe, Referee, Status},
};

use crate::{eager::Eager, wild_map};

/// What the statuses give away if nothing is promised.
fn statuses(map: &Map, actions: &[Action]) -> impl Iterator<Item = Status> {
    crate::statuses(map, actions).map(|status| Status { one_of_each: None, ..status })
}

fn random_walk(rng: &mut Rng, length: usize) -> Vec<Action> {
    (0..length)
        .map(|_| [Action::Move, Action::Move, Action::TurnClockwise, Action::TurnAntiClockwise][rng.usize(..4)])
        .collect()
}

/// Every world with these numbers of people that shows what the first status does. Unseen, the
/// items are alike and so are the civilians, so one of each stands for the rest. So does a wall,
/// except on the start cell.
fn worlds(first: &Status, seen: &Grid<Option<Content>>) -> Vec<Grid<Content>> {
    let stand_ins = [Content::Empty, Content::Suit, Content::Civilian(Direction::North)];
    let mut worlds = vec![(seen.map(|_| Content::Empty), first.guard_count, first.civil_count)];
    for cell in seen.cells() {
        let choices = stand_ins.into_iter().chain(Contents::GUARD.iter()).chain(seen[cell]).unique().collect_vec();
        let extend = |((mut world, guards, civilians), content): ((Grid<Content>, usize, usize), Content)| {
            world[cell] = content;
            let less = |left: usize, kind| left.checked_sub(usize::from(content.is(kind)));
            let fits = first.vision.iter().all(|&(at, seen)| at != cell || seen == content);
            Some((world, less(guards, Contents::GUARD)?, less(civilians, Contents::CIVILIAN)?)).filter(|_| fits)
        };
        worlds = worlds.into_iter().cartesian_product(choices).filter_map(extend).collect();
    }
    worlds.into_iter().filter(|world| (world.1, world.2) == (0, 0)).map(|world| world.0).collect()
}

#[test]
fn deductions_equal_an_enumeration_of_all_worlds() {
    let (mut by_gaze, mut checked) = (0, 0);
    for seed in 0..400 {
        let mut rng = Rng::with_seed(seed);
        let (width, height) = [(3, 2), (2, 3), (7, 1), (4, 2), (2, 4), (3, 3), (1, 8)][seed as usize % 7];
        let mut grid = wild_map(&mut rng, width, height, 12).grid().clone();
        // Chance seldom puts a guard where his gaze gives him away.
        let post = Cell::new(rng.i32(1..3), rng.i32(0..2));
        if seed % 2 == 0 && grid.contains(post) {
            grid[post] = Content::Guard(Direction::West);
        }
        let map = Map::new(grid).unwrap();
        if map.count(Contents::PERSON) * map.grid().area() > 18 {
            continue;
        }
        let actions = random_walk(&mut rng, 12);
        let truth = statuses(&map, &actions).collect_vec();
        let mut seen = map.grid().map(|_| None);
        truth.iter().flat_map(|status| &status.vision).for_each(|&(cell, content)| seen[cell] = Some(content));
        let fitting_steps = |world: &Map| statuses(world, &actions).zip(&truth).take_while(|(a, b)| a == *b).count();
        let worlds = worlds(&truth[0], &seen).into_iter().filter_map(|world| Map::new(world).ok());
        let worlds = worlds.map(|world| (fitting_steps(&world), world)).filter(|world| world.0 > 0).collect_vec();

        let mut explorer = Explorer::new(&truth[0], Options::default()).unwrap();
        for step in 0..truth.len() {
            if step > 0 {
                explorer.observe(actions[step - 1], &truth[step]).unwrap();
            }
            for (cell, &deduced) in explorer.knowledge().possible().iter() {
                let looked = truth[..=step].iter().flat_map(|status| &status.vision).any(|sight| sight.0 == cell);
                let things = !(Contents::EMPTY
                    | Contents::PERSON
                    | if cell == Cell::new(0, 0) { Contents::OBSTACLE } else { Contents::NONE });
                let class = |content: Content| {
                    [things, Contents::CIVILIAN].into_iter().find(|&class| !looked && content.is(class))
                };
                let fitting = worlds.iter().filter(|world| world.0 > step).map(|world| world.1.grid()[cell]);
                let expected =
                    fitting.fold(Contents::NONE, |set, content| set | class(content).unwrap_or(content.alone()));
                assert_eq!(deduced, expected, "seed {seed}, step {step}, {cell}:\n{map}{actions:?}");
                by_gaze += usize::from(!looked && deduced.single().is_some());
            }
        }
        checked += 1;
    }
    assert!(checked > 100 && by_gaze > 20, "{checked} maps, {by_gaze} cells determined unseen");
}

/// Maps this large have too many worlds to list. Some have cells that cannot be reached, and some
/// come without the promise of one of each item.
#[test]
fn laziness_loses_nothing_against_an_eager_encoding() {
    for seed in 0..36 {
        let mut rng = Rng::with_seed(seed);
        let (guards, civilians) = [(0.12, 0.12), (0.02, 0.2), (0.2, 0.0), (0.05, 0.05)][seed as usize % 4];
        let walls = [0.1, 0.2, 0.3][seed as usize % 3];
        let recipe = Recipe { rows: 6, columns: 8, walls, guards, civilians, fair: seed < 12, ..Recipe::default() };
        let map = recipe.generate(seed).unwrap();
        let trust_promise = seed % 5 > 0;
        let mut eager = Eager::new(8, 6);
        eager.observe(Observation::Started);
        let items = Content::ITEMS.map(Content::alone).into_iter().filter(|_| trust_promise);
        for kind in [Contents::GUARD, Contents::CIVILIAN].into_iter().chain(items) {
            eager.count(map.count(kind), kind, map.grid().cells());
        }

        let mut referee = Referee::new(&map, Phase::Exploration);
        let mut explorer = Explorer::new(&referee.status(), Options { trust_promise, ..Options::default() }).unwrap();
        loop {
            let step = explorer.steps().last().unwrap();
            step.saw.iter().for_each(|&(cell, content)| eager.observe(Observation::Saw(cell, content)));
            eager.observe(Observation::Heard(step.pose.cell, step.heard));
            step.watchers.iter().for_each(|&guards| eager.observe(Observation::Watched(step.pose.cell, guards)));
            let action = explorer.next_action().unwrap();
            if rng.u8(..8) == 0 || action.is_none() {
                let Eager { kb, vars } = &mut eager;
                let forced = kb.forced(&[], &vars.values().concat()).unwrap();
                for (cell, &deduced) in explorer.knowledge().possible().iter() {
                    let expected =
                        Contents::ANY.iter().filter(|content| !forced.contains(&!vars[cell][content.index()]));
                    assert_eq!(deduced.iter().collect_vec(), expected.collect_vec(), "seed {seed}, {cell}:\n{map}");
                }
            }
            let Some(action) = action else { break };
            referee.act(action).unwrap();
            explorer.observe(action, &referee.status()).unwrap();
        }
    }
}

#[test]
fn the_first_formula_does_not_grow_with_the_map() {
    let size = |side| {
        let map = Recipe { rows: side, columns: side, ..Recipe::default() }.generate(1).unwrap();
        let explorer = Explorer::new(&Referee::new(&map, Phase::Exploration).status(), Options::default()).unwrap();
        explorer.knowledge().statistics().clauses
    };
    assert!(size(20) < 100 && size(100) < 100);
}
