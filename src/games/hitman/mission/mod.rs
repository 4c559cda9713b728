//! Phase 2: the cheapest way to kill the target and come back.

mod cost_partitioning;
mod reach;
mod relaxation;
mod review;
mod subgoals;
mod task;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub(super) use self::review::{first_detour, is_indispensable};
use self::{
    cost_partitioning::Heuristic,
    relaxation::Relaxation,
    task::{Atom, atom},
};
pub use self::{reach::Impossible, task::MissionTask};
use super::{Action, Map, Phase, Referee};
use crate::{
    grid::Pose,
    strips::{Outcome, Plan, Planner, State},
};

/// The states that a search may reach before it settles for an unproven plan: about 500 MB.
pub const DEFAULT_MAX_STATES: usize = 4_000_000;

/// One try at an optimal plan.
struct Attempt {
    /// The rounds of the subgradient method to spend on the heuristic first.
    rounds: usize,
    /// The states that the search may then reach, for each cell of the map.
    states_a_cell: usize,
}

/// Most maps need no cost partitioning, so it is optimised only as far as the search needs.
const ATTEMPTS: [Attempt; 3] = [
    Attempt { rounds: 0, states_a_cell: 20 },
    Attempt { rounds: 30, states_a_cell: 1000 },
    Attempt { rounds: 300, states_a_cell: usize::MAX },
];

/// The rounds of one attempt, times the cells of the map, stay under this.
const MAX_ROUNDS_TIMES_CELLS: usize = 2_000_000;

/// Past the limit, the same pose and stage is tried with this many sets of people gone.
const MAX_VISITS: usize = 12;

/// One action of a plan, as the referee took it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlanStep {
    /// The action.
    pub action: Action,
    /// Where Hitman was after it.
    pub pose: Pose,
    /// What it cost.
    pub cost: u32,
}

/// A plan that the referee has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MissionPlan {
    /// Its actions.
    pub steps: Vec<PlanStep>,
    /// Their total cost.
    pub penalties: u32,
    /// Whether no plan is cheaper. False only if the search reached its limit.
    pub optimal: bool,
    /// The states that the search reached.
    pub states: usize,
}

/// Plans phase 2 on `map`, reaching at most `max_states` states in one search.
///
/// # Errors
///
/// Says why, if no plan exists.
pub fn plan_mission(map: &Map, max_states: usize) -> Result<MissionPlan, Impossible> {
    plan_from(map, &Referee::new(map, Phase::Mission), max_states)
}

/// A good next action for a mission on `map` that `referee` is refereeing, if it can still be done.
pub fn advise(map: &Map, referee: &Referee) -> Option<Action> {
    plan_from(map, referee, DEFAULT_MAX_STATES / 8).ok()?.steps.first().map(|step| step.action)
}

pub(super) fn is_possible(map: &Map) -> bool {
    reach::check(map.grid(), &reach::reachable(map.grid())).is_ok()
}

fn plan_from(map: &Map, start: &Referee, max_states: usize) -> Result<MissionPlan, Impossible> {
    let reachable = reach::reachable(map.grid());
    reach::check(map.grid(), &reachable)?;
    let task = MissionTask::resuming(map, start);
    let mut planner = Planner::new(&task);
    let mut heuristic = Heuristic::new(Relaxation { map: map.grid(), reachable: &reachable });

    let area = map.grid().area();
    for Attempt { rounds, states_a_cell } in ATTEMPTS {
        heuristic.optimise(rounds.min(MAX_ROUNDS_TIMES_CELLS / area));
        let limit = states_a_cell.saturating_mul(area).min(max_states);
        if let Outcome::Found(plan) = planner.search(|state| heuristic.estimate(state), limit) {
            return Ok(replay(start, &plan, true, planner.states_reached()));
        }
    }

    // Two searches that give up the proof to end sooner. Weighted A* copes with chains
    // of witnesses, and a cap on the visits to each place copes with long detours.
    let weighted = planner.search(|state| heuristic.estimate(state) * 3 / 2, max_states / 8);
    let mut visits = FxHashMap::<State, usize>::default();
    let seldom_visited = |state: &State| {
        let place = state.facts().iter().copied().filter(|&fact| !matches!(atom(fact), Atom::Gone(_)));
        let count = visits.entry(place.collect()).or_default();
        *count += 1;
        *count <= MAX_VISITS
    };
    let narrow = planner.search_within(seldom_visited, |state| heuristic.estimate(state), max_states / 8);
    let plans = [weighted, narrow].into_iter().filter_map(Outcome::plan).chain(subgoals::plan(start));
    let plan = plans.min_by_key(|plan| plan.cost);
    Ok(replay(start, &plan.expect("the wire and the target are within reach"), false, planner.states_reached()))
}

fn replay(start: &Referee, plan: &Plan<Action>, optimal: bool, states: usize) -> MissionPlan {
    let mut referee = start.clone();
    let mut play = |action| {
        let cost = referee.act(action).expect("phase 2 allows every action");
        PlanStep { action, pose: referee.pose(), cost }
    };
    let steps = plan.actions.iter().map(|&action| play(action)).collect();
    assert!(
        referee.mission_accomplished() && referee.penalties() == start.penalties() + plan.cost,
        "the referee disagrees with the plan"
    );
    MissionPlan { steps, penalties: plan.cost, optimal, states }
}
