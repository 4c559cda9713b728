//! Every kind of answer on random tasks, against exhaustive search. `PLAN_TASKS` sets how many.

use fastrand::Rng;
use itertools::Itertools;
use ludologic::strips::{Answer, Heuristic, Options, Problem, Question, Search, Strategy};

use crate::random_task::{Formula, RandomTask};

fn tasks() -> impl Iterator<Item = (u64, RandomTask)> {
    let count = std::env::var("PLAN_TASKS").map_or(200, |count| count.parse().unwrap());
    (0..count).map(|seed| (seed, RandomTask::new(seed)))
}

fn ask(task: &RandomTask, question: &Question) -> Answer {
    Problem::parse(&task.domain(), &task.problem()).unwrap().answer(question).unwrap()
}

#[test]
fn every_strategy_finds_a_valid_plan_if_there_is_one_and_calls_only_the_cheapest_optimal() {
    use {Heuristic::*, Search::*};
    let textbook = [
        (BreadthFirst, Blind),
        (DepthFirst, Blind),
        (UniformCost, Blind),
        (AStar, Max),
        (AStar, LmCut),
        (AStar, Add),
        (WeightedAStar(3), Ff),
        (Greedy, GoalCount),
        (LazyGreedy, Ff),
    ];
    let textbook = textbook.map(|(search, heuristic)| Strategy::Textbook { search, heuristic });
    let (mut solvable, mut dearer) = (0, 0);
    for (seed, task) in tasks() {
        let optimum = task.optimum(&task.goals, None);
        solvable += usize::from(optimum.is_some());
        for strategy in [Strategy::Optimal, Strategy::Fast].into_iter().chain(textbook) {
            let answer =
                ask(&task, &Question { options: Options { strategy, ..Options::default() }, ..Question::default() });
            assert_eq!(answer.solvable, Some(optimum.is_some()), "seed {seed}, {strategy:?}");
            let Some(cost) = answer.cost else { continue };
            assert_eq!(task.replay(&answer.actions), Ok(cost), "seed {seed}, {strategy:?}");
            assert!(answer.optimal || strategy != Strategy::Optimal, "seed {seed}");
            assert!(!answer.optimal || answer.cost == optimum, "seed {seed}, {strategy:?}");
            dearer += usize::from(answer.cost > optimum);
        }
    }
    assert!(solvable > 60 && dearer > 30, "{solvable} {dearer}");
}

#[test]
fn the_goals_that_are_blamed_cannot_be_reached_and_none_is_spare() {
    let (mut unreachable, mut conflicts) = (0, 0);
    // The other seeds have compound goals, which are reworded.
    for (seed, task) in tasks().filter(|(seed, _)| [0, 3].contains(&(seed % 4))) {
        let answer = ask(&task, &Question::default());
        let can_reach = |blamed: &[&String]| {
            let goal = |text: &&String| task.goals.iter().find(|goal| goal.text() == **text).unwrap().clone();
            task.optimum(&blamed.iter().map(goal).collect::<Vec<Formula>>(), None).is_some()
        };
        assert_eq!(answer.unreachable.is_some() || answer.conflict.is_some(), answer.cost.is_none(), "seed {seed}");
        if let Some(obstacle) = answer.unreachable {
            assert!(!can_reach(&[&obstacle.goal]), "seed {seed}");
            for blocked in &obstacle.chain {
                let is_applied = task.optimum(&[], Some(&blocked.action)).is_some();
                assert!(!is_applied || task.domain().contains("when"), "seed {seed}");
            }
            unreachable += 1;
        }
        if let Some(conflict) = answer.conflict {
            assert!(conflict.minimal && !can_reach(&conflict.goals.iter().collect_vec()), "seed {seed}");
            assert!(
                conflict.goals.iter().combinations(conflict.goals.len() - 1).all(|rest| can_reach(&rest)),
                "seed {seed}"
            );
            conflicts += 1;
        }
    }
    assert!(unreachable > 10 && conflicts > 3, "{unreachable} {conflicts}");
}

#[test]
fn why_not_gives_the_cheapest_plan_with_the_action() {
    let mut dearer = 0;
    for (seed, task) in tasks() {
        let action = Rng::with_seed(seed).choice(task.instances()).unwrap().name;
        let answer = ask(&task, &Question { why_not: Some(action.clone()), ..Question::default() });
        assert_eq!(answer.cost, task.optimum(&task.goals, Some(&action)), "seed {seed}");
        if let Some(cost) = answer.cost {
            assert!(answer.actions.contains(&action) && task.replay(&answer.actions) == Ok(cost), "seed {seed}");
            let best_cost = answer.why_not.unwrap().best_cost;
            assert_eq!(Some(best_cost), task.optimum(&task.goals, None), "seed {seed}");
            dearer += usize::from(cost > best_cost);
        }
    }
    assert!(dearer > 10, "{dearer}");
}

#[test]
fn a_changed_plan_is_judged_as_the_interpreter_judges_it() {
    let (mut failing, mut wasteful) = (0, 0);
    for (seed, task) in tasks() {
        let mut rng = Rng::with_seed(seed);
        let best = ask(&task, &Question::default());
        let mut plan = best.actions.clone();
        plan.insert(rng.usize(..=plan.len()), rng.choice(task.instances()).unwrap().name);
        let step = rng.usize(1..=plan.len());
        let answer = ask(&task, &Question { check: Some(plan.join("\n")), why: Some(step), ..Question::default() });
        let check = answer.check.unwrap();
        assert_eq!(check.cost.ok_or_else(|| check.failure.unwrap().step), task.replay(&plan), "seed {seed}");
        let Some(cost) = check.cost else {
            failing += 1;
            continue;
        };
        assert_eq!(
            (answer.optimal, answer.cost, check.excess),
            (true, best.cost, best.cost.map(|it| cost - it)),
            "seed {seed}"
        );
        wasteful += usize::from(check.excess > Some(0));

        plan.remove(step - 1);
        assert_eq!(answer.why.unwrap().without.is_none(), task.replay(&plan).is_ok(), "seed {seed}");
    }
    assert!(failing > 50 && wasteful > 5, "{failing} {wasteful}");
}
