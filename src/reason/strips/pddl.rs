//! A task as PDDL, for other planners.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
};

use indexmap::IndexSet;
use itertools::Itertools;

use super::{Fact, Task};

/// The two files that describe a task in PDDL.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pddl {
    /// The predicates, and one action for each operator, named `ACTION-NUMBER`.
    pub domain: String,
    /// The start, the goal and the metric.
    pub problem: String,
}

impl Pddl {
    /// Writes out every operator of `task` whose first precondition some operator can add.
    pub fn new<T: Task<Action: Display>>(name: &str, task: &T) -> Self {
        let (name, initial, goal) = (identifier(name), task.initial(), task.goal());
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

        let mentioned = operators.iter().flat_map(|o| [&o.needs, &o.forbids, &o.deletes]).flatten();
        let words: BTreeMap<Fact, Vec<String>> = (reached.iter().chain(&goal).chain(mentioned).unique())
            .map(|&fact| (fact, task.describe(fact).split_whitespace().map(identifier).collect()))
            .collect();
        let atoms = |facts: &[Fact]| facts.iter().map(|fact| format!(" ({})", words[fact].join(" "))).join("");
        let negated = |facts: &[Fact]| facts.iter().map(|&fact| format!(" (not{})", atoms(&[fact]))).join("");

        let constants: BTreeSet<_> = words.values().flat_map(|words| &words[1..]).collect();
        let predicates: BTreeSet<_> = words.values().map(|words| (&words[0], words.len() - 1)).collect();
        let declare = |&(predicate, arity)| format!("({predicate}{})", (0..arity).map(|i| format!(" ?a{i}")).join(""));
        let mut domain = format!(
            "(define (domain {name})\n  (:requirements :strips :negative-preconditions :action-costs)\n  \
             (:constants {})\n  (:predicates {})\n  (:functions (total-cost) - number)\n",
            constants.iter().join(" "),
            predicates.iter().map(declare).join(" "),
        );
        for (number, operator) in operators.iter().enumerate() {
            domain += &format!(
                "  (:action {}-{number} :parameters ()\n    :precondition (and{}{})\n    \
                 :effect (and{}{} (increase (total-cost) {})))\n",
                identifier(&operator.action.to_string()),
                atoms(&operator.needs),
                negated(&operator.forbids),
                atoms(&operator.adds),
                negated(&operator.deletes),
                operator.cost,
            );
        }
        domain += ")\n";

        let problem = format!(
            "(define (problem {name}-problem) (:domain {name})\n  (:init{} (= (total-cost) 0))\n  \
             (:goal (and{}))\n  (:metric minimize (total-cost)))\n",
            atoms(initial.facts()),
            atoms(&goal),
        );
        Self { domain, problem }
    }
}

/// PDDL's names start with a letter, and hold only letters, digits, `-` and `_`.
fn identifier(word: &str) -> String {
    let prefix = if word.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "n" };
    format!("{prefix}{}", word.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-"))
}
