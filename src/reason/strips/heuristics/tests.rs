//! The admissible heuristics against true distances, in every state of small random tasks. Whole searches are too
//! short on such tasks to make any projections.

use fastrand::Rng;
use indexmap::IndexSet;

use super::{Combination, Estimator, Exploration, LandmarkCut, Partitionings};
use crate::strips::{
    Options, Statistics,
    propositional::{Action, Condition, Cost, Literal, Mutexes, PropositionalTask, Word},
    search::Monitor,
};

const VARIABLES: usize = 5;
const VALUES: usize = 3;

/// Mostly moves between the values of variables, with a few effects and conditions that fit no such reading.
fn random_task(rng: &mut Rng) -> PropositionalTask {
    let mut task = PropositionalTask::default();
    let facts: Vec<Literal> = (0..VARIABLES * VALUES).map(|fact| task.add_fact(fact % VALUES == 0)).collect();
    let value = |variable: usize, rng: &mut Rng| facts[variable * VALUES + rng.usize(..VALUES)];
    task.goal = Condition::of((0..3).map(|variable| value(variable, rng)));
    for origin in 0..35 {
        let mut action = Action { origin, cost: rng.u32(..5), ..Action::default() };
        let moved = rng.usize(1..=2);
        for variable in rng.choose_multiple(0..VARIABLES, moved) {
            let from = value(variable, rng);
            action.precondition.literals.push(from);
            action.effects.extend([!from, value(variable, rng)]);
        }
        let other = value(rng.usize(..VARIABLES), rng);
        match rng.usize(..12) {
            0 => action.effects.push(!other),
            1 | 2 => action.precondition.literals.push(!other),
            3..7 => action.precondition.literals.push(other),
            _ => {}
        }
        action.normalise();
        task.actions.push(action);
    }
    task.simplified()
}

struct Edge {
    source: usize,
    action: u32,
    target: usize,
}

/// Every reachable state, the edges between them, and each state's distance from the goal by Bellman and Ford.
fn state_space(task: &PropositionalTask) -> (IndexSet<Vec<Word>>, Vec<Edge>, Vec<Option<Cost>>) {
    let mut states = IndexSet::from([task.initial.clone()]);
    let mut edges = Vec::new();
    let mut source = 0;
    while let Some(state) = states.get_index(source).cloned() {
        for (number, action) in (0..).zip(&task.actions).filter(|(_, action)| action.precondition.holds_in(&state)) {
            let mut next = state.clone();
            action.apply(&state, &mut next);
            edges.push(Edge { source, action: number, target: states.insert_full(next).0 });
        }
        source += 1;
    }
    let mut distances: Vec<Option<Cost>> = states.iter().map(|state| task.goal.holds_in(state).then_some(0)).collect();
    loop {
        let before = distances.clone();
        for edge in &edges {
            let through = distances[edge.target].map(|rest| rest + task.actions[edge.action as usize].cost);
            distances[edge.source] = through.into_iter().chain(distances[edge.source]).min();
        }
        if distances == before {
            return (states, edges, distances);
        }
    }
}

#[track_caller]
fn assert_admissible(estimate: Option<Cost>, distance: Option<Cost>, seed: u64) {
    assert!(
        distance.is_none() || (estimate.is_some() && estimate <= distance),
        "{estimate:?} for {distance:?}, seed {seed}"
    );
}

#[test]
fn lm_cut_is_admissible_afresh_and_inherited_and_no_lower_than_h_max() {
    let mut above_h_max = 0;
    for seed in 0..150 {
        let task = random_task(&mut Rng::with_seed(seed));
        let (states, edges, distances) = state_space(&task);
        let costs = task.actions.iter().map(|action| action.cost).collect();
        let mut h_max = Exploration::new(&task, costs, Combination::Max);
        let mut landmark_cut = LandmarkCut::new(&task);
        for (state, &distance) in states.iter().zip(&distances) {
            let estimate = landmark_cut.estimate_afresh(state);
            assert_admissible(estimate, distance, seed);
            assert!(estimate >= h_max.estimate(state), "seed {seed}");
            above_h_max += usize::from(estimate > h_max.estimate(state));
        }

        let mut evaluations = vec![None; states.len()];
        evaluations[0] = landmark_cut.evaluate(&states[0], None).map(|(_, evaluation)| evaluation);
        for &Edge { source, action, target } in &edges {
            let Some(parent) = evaluations[source] else { continue };
            let bound = landmark_cut.recall(parent) - landmark_cut.charged_to(action);
            let evaluation = landmark_cut.evaluate(&states[target], Some((parent, action)));
            assert_admissible(evaluation.map(|(estimate, _)| estimate), distances[target], seed);
            assert!(evaluation.is_none_or(|(estimate, _)| estimate >= bound), "seed {seed}");
            evaluations[target] = evaluation.map(|(_, evaluation)| evaluation);
        }
    }
    assert!(above_h_max > 1000, "{above_h_max}");
}

#[test]
fn mutexes_keep_the_optimum_and_cost_partitionings_are_admissible() {
    let (mut pruned, mut exact) = (0, 0);
    for seed in 0..150 {
        let mut task = random_task(&mut Rng::with_seed(seed));
        let (action_count, (.., whole_distances)) = (task.actions.len(), state_space(&task));
        let mutexes = Mutexes::prune(&mut task).unwrap();
        let (states, _, distances) = state_space(&task);
        assert_eq!(distances[0], whole_distances[0], "seed {seed}");
        pruned += action_count - task.actions.len();

        let mut ignore = |_: &Statistics| {};
        let mut monitor = Monitor::new(&Options::default(), &mut ignore);
        let mut partitionings = Partitionings::new(&task, &mutexes);
        for state in states.iter().step_by(5) {
            partitionings.improve(state, &mut monitor).unwrap();
        }
        for (state, &distance) in states.iter().zip(&distances) {
            let estimate = partitionings.estimate(state);
            assert_admissible(estimate, distance, seed);
            exact += usize::from(estimate == distance && distance > Some(0));
        }
    }
    assert!(pruned > 100 && exact > 1000, "{pruned} {exact}");
}
