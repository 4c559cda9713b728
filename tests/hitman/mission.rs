//! Phase 2 against a search that knows only the referee.

use std::collections::{BTreeMap, HashSet};

use fastrand::Rng;
use ludologic::hitman::{Action, Content, DEFAULT_MAX_STATES, Impossible, Map, Phase, Recipe, Referee, plan_mission};

use crate::wild_map;

/// Uniform-cost search over whole referees, with every action allowed.
fn exhaustive(map: &Map) -> Option<u32> {
    let mut open = BTreeMap::from([(0, vec![Referee::new(map, Phase::Mission)])]);
    let mut closed = HashSet::new();
    while let Some((cost, referees)) = open.pop_first() {
        for referee in referees {
            if referee.mission_accomplished() {
                return Some(cost);
            }
            let in_suit = referee.status().mission.unwrap().is_suit_on;
            if closed.insert((referee.pose(), in_suit, referee.world().values().to_vec())) {
                for action in Action::ALL {
                    let mut next = referee.clone();
                    open.entry(cost + next.act(action).unwrap()).or_default().push(next);
                }
            }
        }
    }
    None
}

fn crowded(rows: usize, columns: usize, seed: u64) -> Map {
    Recipe { rows, columns, walls: 0.1, guards: 0.22, civilians: 0.12, fair: false, ..Recipe::default() }
        .generate(seed)
        .unwrap()
}

#[test]
fn plans_cost_what_exhaustive_search_finds() {
    let (mut impossible, mut violent) = (0, 0);
    for seed in 0..240 {
        let map = if seed % 3 == 0 { wild_map(&mut Rng::with_seed(seed), 3, 3, 2) } else { crowded(4, 5, seed) };
        let plan = plan_mission(&map, DEFAULT_MAX_STATES).ok();
        assert_eq!(
            plan.as_ref().map(|plan| (plan.penalties, plan.optimal)),
            exhaustive(&map).map(|cost| (cost, true)),
            "{map}"
        );
        impossible += usize::from(plan.is_none());
        violent +=
            usize::from(plan.is_some_and(|plan| plan.steps.iter().any(|step| step.action == Action::NeutralizeGuard)));
    }
    assert!(impossible > 20 && violent > 20, "{impossible} impossible, {violent} violent");
}

#[test]
fn past_the_limit_a_valid_plan_is_marked_unproven() {
    for seed in 0..30 {
        let map = crowded(7, 7, seed);
        if let Ok(best) = plan_mission(&map, DEFAULT_MAX_STATES) {
            let plan = plan_mission(&map, 5).unwrap();
            let mut referee = Referee::new(&map, Phase::Mission);
            let cost: u32 = plan.steps.iter().map(|step| referee.act(step.action).unwrap()).sum();
            assert!(
                !plan.optimal && referee.mission_accomplished() && cost == plan.penalties && cost >= best.penalties
            );
        }
    }
}

#[test]
fn hints_finish_a_mission_from_anywhere() {
    for (map, seed) in
        (0..20).map(|seed| (crowded(5, 5, seed), seed)).filter(|(map, _)| plan_mission(map, DEFAULT_MAX_STATES).is_ok())
    {
        let (mut referee, mut rng) = (Referee::new(&map, Phase::Mission), Rng::with_seed(seed));
        (0..150).for_each(|_| drop(referee.act(Action::ALL[rng.usize(..9)])));
        for _ in 0..200 {
            ludologic::hitman::advise(&map, &referee).into_iter().for_each(|action| drop(referee.act(action)));
        }
        assert!(referee.mission_accomplished(), "{map}");
    }
}

#[test]
fn an_impossible_mission_says_why_however_crowded_the_map() {
    assert_eq!(plan_mission(&". T".parse().unwrap(), 1), Err(Impossible::Missing(Content::Wire)));
    let crowd = format!("# # # # # # # T\n# # # # # # # GS\n{}W . . . . . . .", "CN GN CN GN CN GN CN CN\n".repeat(30));
    assert_eq!(plan_mission(&crowd.parse().unwrap(), 1), Err(Impossible::OutOfReach(Content::Target, [7, 32].into())));
}
