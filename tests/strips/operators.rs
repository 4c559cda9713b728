//! The planner against exhaustive search.

use fastrand::Rng;
use ludologic::strips::{Fact, GroundTask, Operator, Options, Outcome, Pddl, Planner, solve};

#[test]
fn plans_are_as_cheap_as_bellman_ford_finds() {
    const FACTS: u32 = 7;
    let facts = |set: u32| (0..FACTS).filter(move |fact| set >> fact & 1 == 1).map(Fact);
    let mut solved = 0;
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut set = || rng.u32(..1 << FACTS) & rng.u32(..1 << FACTS) & rng.u32(..1 << FACTS);
        let operators: Vec<_> = (0..12).map(|i| (set(), set(), set(), set() | set(), i % 5)).collect();
        let (initial, goal) = (set(), set() | set());
        let mut task = GroundTask::new();
        for (i, &(needs, forbids, adds, deletes, cost)) in operators.iter().enumerate() {
            task.add(
                Operator::new(i, cost)
                    .needs(facts(needs))
                    .forbids(facts(forbids))
                    .adds(facts(adds))
                    .deletes(facts(deletes)),
            );
        }
        task.start_with(facts(initial));
        task.aim_for(facts(goal));

        let step = |state: u32, i: usize| {
            let (needs, forbids, adds, deletes, cost) = operators[i];
            (state & needs == needs && state & forbids == 0).then_some((state & !deletes | adds, cost))
        };
        let mut costs = [None; 1 << FACTS];
        costs[initial as usize] = Some(0);
        for (_, state, i) in itertools::iproduct!(0..20, 0..1 << FACTS, 0..operators.len()) {
            if let Some((so_far, (next, cost))) = costs[state as usize].zip(step(state, i)) {
                costs[next as usize] = Some(costs[next as usize].unwrap_or(u32::MAX).min(so_far + cost));
            }
        }
        let best = (0..1 << FACTS).filter(|state| state & goal == goal).filter_map(|state| costs[state as usize]).min();

        for outcome in [Planner::new(&task).search(|_| 0, usize::MAX), solve(&task, &Options::default()).outcome] {
            let Outcome::Found(plan) = outcome else {
                assert_eq!((outcome, best), (Outcome::Unsolvable, None), "seed {seed}");
                continue;
            };
            let replay = |(state, total), &i| step(state, i).map(|(next, cost)| (next, total + cost));
            let (end, cost) = plan.actions.iter().try_fold((initial, 0), replay).unwrap();
            assert_eq!((end & goal, Some(cost), Some(plan.cost)), (goal, best, best), "seed {seed}");
        }
        solved += usize::from(best.is_some());
    }
    assert!((50..250).contains(&solved), "{solved}");
}

fn corridor(length: u32) -> GroundTask<String> {
    let mut task = GroundTask::new();
    let rooms: Vec<_> = (0..=length).map(|room| task.fact(format!("in {room}"))).collect();
    let tired = task.fact("tired");
    for pair in rooms.windows(2) {
        task.add(
            Operator::new("walk on".into(), 2).needs([pair[0]]).forbids([tired]).adds([pair[1]]).deletes([pair[0]]),
        );
    }
    task.start_with([rooms[0]]);
    task.aim_for([rooms[length as usize]]);
    task
}

#[test]
fn the_search_gives_up_at_its_limit() {
    let task = corridor(100);
    assert_eq!(Planner::new(&task).search(|_| 0, 50), Outcome::GaveUp);
    assert_eq!(Planner::new(&task).search(|_| 0, 101).plan().unwrap().cost, 200);
}

#[test]
fn pddl_declares_all_that_it_uses() {
    let Pddl { domain, problem } = Pddl::new("a corridor", &corridor(2));
    insta::assert_snapshot!(domain + &problem);
}
