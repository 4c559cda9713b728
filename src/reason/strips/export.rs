//! A task as PDDL, for other planners.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
};

use itertools::Itertools;

use super::{Fact, Operator, State, Task, listed::reachable};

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
        let name = identifier(name);
        let initial = task.initial();
        let goal = task.goal();
        let (operators, reached) = reachable(task, &initial);
        let mentioned = operators.iter().flat_map(|operator| [&operator.needs, &operator.forbids, &operator.deletes]);
        let atoms = Atoms::new(task, reached.iter().chain(&goal).chain(mentioned.flatten()).copied());
        Self { domain: domain(&name, &operators, &atoms), problem: problem(&name, &initial, &goal, &atoms) }
    }
}

/// How facts are written in PDDL.
struct Atoms {
    /// Each fact's predicate, then its arguments.
    words: BTreeMap<Fact, Vec<String>>,
}

impl Atoms {
    fn new(task: &impl Task, facts: impl Iterator<Item = Fact>) -> Self {
        let words = |fact| task.describe(fact).split_whitespace().map(identifier).collect();
        Self { words: facts.unique().map(|fact| (fact, words(fact))).collect() }
    }

    fn positive(&self, facts: &[Fact]) -> String {
        facts.iter().map(|fact| format!(" ({})", self.words[fact].join(" "))).join("")
    }

    fn negated(&self, facts: &[Fact]) -> String {
        facts.iter().map(|&fact| format!(" (not{})", self.positive(&[fact]))).join("")
    }

    fn constants(&self) -> String {
        let constants: BTreeSet<_> = self.words.values().flat_map(|words| &words[1..]).collect();
        constants.iter().join(" ")
    }

    fn predicates(&self) -> String {
        let predicates: BTreeSet<_> = self.words.values().map(|words| (&words[0], words.len() - 1)).collect();
        let parameters = |arity: usize| (0..arity).map(|place| format!(" ?a{place}")).join("");
        predicates.iter().map(|&(predicate, arity)| format!("({predicate}{})", parameters(arity))).join(" ")
    }
}

fn domain<A: Display>(name: &str, operators: &[Operator<A>], atoms: &Atoms) -> String {
    let mut domain = format!(
        "(define (domain {name})\n  (:requirements :strips :negative-preconditions :action-costs)\n  \
         (:constants {})\n  (:predicates {})\n  (:functions (total-cost) - number)\n",
        atoms.constants(),
        atoms.predicates(),
    );
    for (number, operator) in operators.iter().enumerate() {
        domain += &format!(
            "  (:action {}-{number} :parameters ()\n    :precondition (and{}{})\n    \
             :effect (and{}{} (increase (total-cost) {})))\n",
            identifier(&operator.action.to_string()),
            atoms.positive(&operator.needs),
            atoms.negated(&operator.forbids),
            atoms.positive(&operator.adds),
            atoms.negated(&operator.deletes),
            operator.cost,
        );
    }
    domain + ")\n"
}

fn problem(name: &str, initial: &State, goal: &[Fact], atoms: &Atoms) -> String {
    format!(
        "(define (problem {name}-problem) (:domain {name})\n  (:init{} (= (total-cost) 0))\n  \
         (:goal (and{}))\n  (:metric minimize (total-cost)))\n",
        atoms.positive(initial.facts()),
        atoms.positive(goal),
    )
}

/// PDDL's names start with a letter, and hold only letters, digits, `-` and `_`.
fn identifier(word: &str) -> String {
    let prefix = if word.starts_with(|c: char| c.is_ascii_alphabetic()) { "" } else { "n" };
    format!("{prefix}{}", word.replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "-"))
}
