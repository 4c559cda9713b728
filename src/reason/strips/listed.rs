//! Planning for a [`Task`] with the built-in heuristics, which need all its operators listed.

use indexmap::IndexSet;

use super::{
    Fact, Limit, Operator, Options, Outcome, Plan, State, Statistics, Task,
    propositional::{Action, Condition, Literal, MAX_COST, PropositionalTask},
    search::{self, Monitor},
};

/// What [`solve`] came to.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Solution<A> {
    /// The best plan that was found, or why there is none.
    pub outcome: Outcome<A>,
    /// Whether it is proven that no plan costs less.
    pub optimal: bool,
    /// What cut the search short, if anything did.
    pub limit: Option<Limit>,
    /// What it took.
    pub statistics: Statistics,
}

/// Plans for `task` as `ludologic plan` does. It first lists every operator that might be applied, so they must be few
/// enough for that.
pub fn solve<T: Task>(task: &T, options: &Options) -> Solution<T::Action> {
    let initial = task.initial();
    let (operators, mut facts) = reachable(task, &initial);
    let mut literals = |given: &[Fact], is_positive: bool| -> Vec<Literal> {
        given.iter().map(|&fact| Literal::new(facts.insert_full(fact).0, is_positive)).collect()
    };
    let mut flat =
        PropositionalTask { goal: Condition::of(literals(&task.goal(), true)), ..PropositionalTask::default() };
    for (origin, operator) in operators.iter().enumerate() {
        let precondition =
            Condition::of([literals(&operator.needs, true), literals(&operator.forbids, false)].concat());
        let effects = [literals(&operator.adds, true), literals(&operator.deletes, false)].concat();
        let mut action =
            Action { origin, cost: operator.cost.min(MAX_COST + 1), precondition, effects, conditional: Vec::new() };
        action.normalise();
        flat.actions.push(action);
    }
    for &fact in &facts {
        flat.add_fact(initial.holds(fact));
    }

    let mut ignore = |_: &Statistics| {};
    let mut monitor = Monitor::new(options, &mut ignore);
    let search::Solution { plan, is_optimal, limit } = search::solve(&flat, options.strategy, None, &mut monitor);
    let outcome = match plan {
        Some(origins) => Outcome::Found(Plan {
            actions: origins.iter().map(|&origin| operators[origin].action.clone()).collect(),
            cost: origins.iter().map(|&origin| operators[origin].cost).sum(),
        }),
        None if limit.is_some() => Outcome::GaveUp,
        None => Outcome::Unsolvable,
    };
    Solution { outcome, optimal: is_optimal, limit, statistics: monitor.statistics }
}

/// The operators whose first precondition can become true if nothing is ever deleted, and the facts that can.
pub(super) fn reachable<T: Task>(task: &T, initial: &State) -> (Vec<Operator<T::Action>>, IndexSet<Fact>) {
    let mut operators = task.operators(None);
    let mut reached: IndexSet<Fact> = initial.facts().iter().copied().collect();
    reached.extend(operators.iter().flat_map(|operator| &operator.adds));
    let mut done = 0;
    while let Some(&trigger) = reached.get_index(done) {
        let triggered = task.operators(Some(trigger));
        reached.extend(triggered.iter().flat_map(|operator| &operator.adds));
        operators.extend(triggered);
        done += 1;
    }
    (operators, reached)
}
