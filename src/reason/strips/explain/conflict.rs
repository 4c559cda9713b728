//! Goals that cannot hold together. Each part of them is tested by a search of its own.

use itertools::Itertools;
use serde::Serialize;

use crate::strips::{
    Limit,
    propositional::{Action, Condition, Literal, PropositionalTask},
    search::{Monitor, is_solvable},
};

/// So many ways to achieve a single goal are looked into.
const MAX_ACHIEVERS: usize = 3;

/// Goals that no reachable state has together.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Conflict {
    /// The goals.
    #[serde(rename = "conflict")]
    pub goals: Vec<String>,
    /// Whether none of them can be left out. Only a limit makes this false.
    pub minimal: bool,
    /// For a single goal, some actions that would achieve it, and what stops them.
    pub achievers: Vec<Achiever>,
}

/// An action that is never applicable.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Achiever {
    /// The action.
    pub action: String,
    /// Some of its preconditions, which never hold together.
    pub preconditions: Vec<String>,
}

/// Conditions, each with its text.
type Parts = Vec<(String, Condition)>;

/// `task` has no plan for all the `goals`. The closures give the texts of its actions and literals.
pub fn find_conflict(
    task: &mut PropositionalTask,
    goals: Parts,
    action_text: impl Fn(usize) -> String,
    literal_text: impl Fn(Literal) -> String,
    monitor: &mut Monitor,
) -> Conflict {
    let (goals, minimal) = minimise(task, goals, monitor);
    let mut achievers = Vec::new();
    if let [(_, Condition { literals, disjunctions })] = &goals[..]
        && let (&[goal], []) = (&literals[..], &disjunctions[..])
    {
        let reachable = task.reachable_literals();
        let ways = task.actions.iter().filter_map(|action| Some((action.origin, conditions_for(action, goal)?)));
        for (action, needs) in ways.filter(|(_, needs)| needs.is_within(&reachable)).take(MAX_ACHIEVERS).collect_vec() {
            let parts = needs.literals.iter().map(|&it| (literal_text(it), Condition::of([it]))).collect_vec();
            if can_hold(task, &parts, monitor) == Ok(false) {
                let (clashing, _) = minimise(task, parts, monitor);
                achievers.push(Achiever { action: action_text(action), preconditions: texts(clashing) });
            }
        }
    }
    Conflict { goals: texts(goals), minimal, achievers }
}

fn texts(parts: Parts) -> Vec<String> {
    parts.into_iter().map(|(text, _)| text).collect()
}

/// What must hold for `action` to achieve `literal`, if it can.
fn conditions_for(action: &Action, literal: Literal) -> Option<Condition> {
    let mut needs = Condition::default();
    if !action.effects.contains(&literal) {
        needs = action.conditional.iter().find(|effect| effect.literal == literal)?.condition.clone();
    }
    needs.require(action.precondition.clone());
    Some(needs)
}

fn can_hold(task: &mut PropositionalTask, parts: &[(String, Condition)], monitor: &mut Monitor) -> Result<bool, Limit> {
    task.goal = Condition::default();
    for (_, condition) in parts {
        task.goal.require(condition.clone());
    }
    is_solvable(task, monitor)
}

/// Leaves out as many `parts` as it can while the rest cannot hold: halves at first, and at last single ones. Says
/// whether every test came to an end.
fn minimise(task: &mut PropositionalTask, mut parts: Parts, monitor: &mut Monitor) -> (Parts, bool) {
    let mut is_minimal = true;
    let mut width = parts.len();
    while width > 1 {
        width = width.div_ceil(2);
        let mut start = 0;
        while start < parts.len() {
            if monitor.check(0).is_err() {
                return (parts, false);
            }
            let rest = [&parts[..start], &parts[parts.len().min(start + width)..]].concat();
            // One hard test must not use up the time of the others.
            match monitor.within_share(0.25, |monitor| can_hold(task, &rest, monitor)) {
                Ok(false) => parts = rest,
                outcome => {
                    is_minimal &= outcome.is_ok() || width > 1;
                    start += width;
                }
            }
        }
    }
    (parts, is_minimal)
}
