//! The searches, and the way that each strategy puts them together.

mod balance;
mod best_first;
mod lazy_greedy;
mod monitor;
mod optimal;
mod satisficing;
mod space;
mod stubborn;
mod symmetry;

use itertools::Itertools;

pub use self::monitor::Monitor;
use self::{
    lazy_greedy::Settings,
    satisficing::{any_plan, improve},
};
use super::{
    Heuristic, Limit, Search, Strategy,
    propositional::{ActionId, Cost, Mutexes, PropositionalTask},
};

/// A plan, or `None` if there is none.
type Ending = Result<Option<Vec<ActionId>>, Limit>;

/// The work that the optimal strategy gives to finding any plan, before it looks for the best.
const FIRST_PLAN_WORK: usize = 10_000_000;
/// The share of the time that is kept for a good plan, in case the best is not found: to improve a first plan, or
/// to find one.
const TIME_TO_IMPROVE: f64 = 0.1;
const TIME_TO_FIND: f64 = 0.4;

/// What a strategy came to. With no plan and no limit, the task has none.
#[derive(Default)]
pub struct Solution {
    /// The origins of its actions.
    pub plan: Option<Vec<usize>>,
    pub is_optimal: bool,
    pub limit: Option<Limit>,
}

/// `known` is the cost of a plan that the caller has. The optimal strategy then looks only for cheaper ones.
pub fn solve(whole: &PropositionalTask, strategy: Strategy, known: Option<Cost>, monitor: &mut Monitor) -> Solution {
    let mut task = whole.simplified();
    monitor.statistics.facts = task.fact_count();
    monitor.statistics.ground_actions = task.actions.len();
    let (ending, is_optimal) = match strategy {
        Strategy::Optimal => return cheapest(&mut task, known, monitor),
        Strategy::Fast => (any_plan(&task, usize::MAX, monitor), false),
        Strategy::Textbook { search, heuristic } => {
            let mut estimator = heuristic.estimator(&task);
            let ending = match search {
                Search::LazyGreedy => lazy_greedy::search(&task, &mut *estimator, Settings::GREEDY, monitor),
                _ => best_first::search(&task, search, &mut *estimator, monitor),
            };
            (ending, guarantees_optimum(&task, search, heuristic))
        }
    };
    solution(&task, ending, is_optimal)
}

/// Whether there is a plan at all, by the quickest means.
pub fn is_solvable(whole: &PropositionalTask, monitor: &mut Monitor) -> Result<bool, Limit> {
    let mut task = whole.simplified();
    Mutexes::prune(&mut task);
    Ok(any_plan(&task, usize::MAX, monitor)?.is_some())
}

fn solution(task: &PropositionalTask, ending: Ending, is_optimal: bool) -> Solution {
    match ending {
        Ok(None) => Solution::default(),
        Ok(Some(plan)) => {
            let origins = plan.iter().map(|&action| task.actions[action as usize].origin).collect();
            Solution { plan: Some(origins), is_optimal: is_optimal || task.cost_of(&plan) == 0, limit: None }
        }
        Err(limit) => Solution { limit: Some(limit), ..Solution::default() },
    }
}

fn guarantees_optimum(task: &PropositionalTask, search: Search, heuristic: Heuristic) -> bool {
    match search {
        Search::BreadthFirst => task.actions.iter().map(|action| action.cost).all_equal(),
        Search::UniformCost => true,
        Search::AStar | Search::WeightedAStar(0 | 1) => heuristic.is_admissible(),
        _ => false,
    }
}

fn cheapest(task: &mut PropositionalTask, known: Option<Cost>, monitor: &mut Monitor) -> Solution {
    let mutexes = Mutexes::prune(task);
    let first = match any_plan(task, FIRST_PLAN_WORK, monitor) {
        Ok(None) => return Solution::default(),
        ending => ending.ok().flatten(),
    };
    let first = first.filter(|plan| known.is_none_or(|known| task.cost_of(plan) < known.into()));
    let first_cost = first.as_ref().map(|plan| task.cost_of(plan));
    let bound = first_cost.into_iter().chain(known.map(u64::from)).min();

    let search = |monitor: &mut Monitor| optimal::search(task, mutexes.as_ref(), bound, monitor);
    let reserved = if bound.is_some() { TIME_TO_IMPROVE } else { TIME_TO_FIND };
    let limit = match monitor.within_share(1.0 - reserved, search) {
        Ok(cheaper) => return solution(task, Ok(cheaper.or(first)), true),
        Err(limit) => limit,
    };
    let plan = match first.map_or_else(|| any_plan(task, usize::MAX, monitor), |plan| Ok(Some(plan))) {
        Ok(Some(plan)) if limit == Limit::Time => improve(task, plan, monitor),
        Ok(Some(plan)) => monitor.within_share(TIME_TO_IMPROVE, |monitor| improve(task, plan, monitor)),
        ending => return solution(task, ending.map_err(|_| limit), false),
    };
    let is_optimal = task.cost_of(&plan) == monitor.statistics.lower_bound;
    Solution { limit: (!is_optimal).then_some(limit), ..solution(task, Ok(Some(plan)), is_optimal) }
}
