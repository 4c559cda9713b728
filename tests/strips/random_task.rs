//! Random PDDL tasks, with an interpreter of their own that shares nothing with the library.

use std::collections::{BTreeSet, HashSet};

use fastrand::Rng;
use itertools::Itertools;

/// The first two are of the type `small`, which is a kind of `thing`.
const OBJECTS: [&str; 3] = ["a", "b", "c"];
/// Their arities. No effect has the last.
const PREDICATES: [usize; 5] = [0, 1, 1, 1, 2];

type State = BTreeSet<String>;

/// Its terms are objects or variables, by name.
#[derive(Clone)]
pub enum Formula {
    Atom(String, Vec<String>),
    Not(Box<Formula>),
    Connective(&'static str, Vec<Formula>),
    Quantifier(&'static str, Variable, Box<Formula>),
}

#[derive(Clone)]
pub struct Variable {
    name: String,
    is_small: bool,
}

struct Action {
    parameters: Vec<Variable>,
    precondition: Formula,
    /// With `and`, `forall`, `when` and `not` as in PDDL.
    effect: Formula,
    cost: u64,
}

pub struct RandomTask {
    actions: Vec<Action>,
    initial: State,
    pub goals: Vec<Formula>,
}

struct Generator {
    rng: Rng,
    scope: Vec<Variable>,
    /// Whether to keep to literals, and to name no object in the domain.
    is_plain: bool,
}

impl Variable {
    fn values(&self) -> &'static [&'static str] {
        &OBJECTS[..if self.is_small { 2 } else { 3 }]
    }

    fn text(&self) -> String {
        format!("{} - {}", self.name, if self.is_small { "small" } else { "thing" })
    }
}

impl Formula {
    pub fn text(&self) -> String {
        match self {
            Self::Atom(name, terms) => format!("({})", [name].into_iter().chain(terms).join(" ")),
            Self::Not(inner) => format!("(not {})", inner.text()),
            Self::Connective(name, parts) => format!("({name} {})", parts.iter().map(Self::text).join(" ")),
            Self::Quantifier(name, variable, body) => format!("({name} ({}) {})", variable.text(), body.text()),
        }
    }

    fn with(&self, variable: &Variable, object: &str) -> Self {
        let term = |term: &String| if *term == variable.name { object.into() } else { term.clone() };
        match self {
            Self::Atom(name, terms) => Self::Atom(name.clone(), terms.iter().map(term).collect()),
            Self::Not(inner) => Self::Not(inner.with(variable, object).into()),
            Self::Connective(name, parts) => {
                Self::Connective(name, parts.iter().map(|it| it.with(variable, object)).collect())
            }
            Self::Quantifier(name, own, body) => {
                Self::Quantifier(name, own.clone(), body.with(variable, object).into())
            }
        }
    }

    fn holds(&self, state: &State) -> bool {
        match self {
            Self::Atom(name, terms) if name == "=" => terms[0] == terms[1],
            Self::Atom(..) => state.contains(&self.text()),
            Self::Not(inner) => !inner.holds(state),
            Self::Connective("and", parts) => parts.iter().all(|part| part.holds(state)),
            Self::Connective("or", parts) => parts.iter().any(|part| part.holds(state)),
            Self::Connective(_, parts) => !parts[0].holds(state) || parts[1].holds(state),
            Self::Quantifier("forall", variable, body) => {
                variable.values().iter().all(|it| body.with(variable, it).holds(state))
            }
            Self::Quantifier(_, variable, body) => {
                variable.values().iter().any(|it| body.with(variable, it).holds(state))
            }
        }
    }

    fn collect_effects(&self, state: &State, added: &mut State, deleted: &mut State) {
        match self {
            Self::Atom(..) => drop(added.insert(self.text())),
            Self::Not(atom) => drop(deleted.insert(atom.text())),
            Self::Connective("when", parts) if !parts[0].holds(state) => {}
            Self::Connective("when", parts) => parts[1].collect_effects(state, added, deleted),
            Self::Connective(_, parts) => {
                for part in parts {
                    part.collect_effects(state, added, deleted);
                }
            }
            Self::Quantifier(_, variable, body) => {
                for object in variable.values() {
                    body.with(variable, object).collect_effects(state, added, deleted);
                }
            }
        }
    }
}

impl Generator {
    fn variable(&mut self) -> Variable {
        self.scope.push(Variable { name: format!("?v{}", self.scope.len()), is_small: self.rng.u8(..4) == 0 });
        self.scope[self.scope.len() - 1].clone()
    }

    fn terms(&mut self, count: usize) -> Vec<String> {
        let mut term = || match self.rng.choice(&self.scope).filter(|_| self.is_plain || self.rng.u8(..5) > 0) {
            Some(variable) => variable.name.clone(),
            None => OBJECTS[self.rng.usize(..3)].into(),
        };
        (0..count).map(|_| term()).collect()
    }

    fn literal(&mut self, predicates: usize) -> Formula {
        let predicate = self.rng.usize(..predicates);
        let atom = Formula::Atom(format!("p{predicate}"), self.terms(PREDICATES[predicate]));
        if self.rng.u8(..3) == 0 { Formula::Not(atom.into()) } else { atom }
    }

    fn quantified(&mut self, name: &'static str, body: impl FnOnce(&mut Self) -> Formula) -> Formula {
        let formula = Formula::Quantifier(name, self.variable(), body(self).into());
        self.scope.pop();
        formula
    }

    fn condition(&mut self, depth: usize) -> Formula {
        match if depth == 0 || self.is_plain { 99 } else { self.rng.usize(..12) } {
            kind @ 0..3 => Formula::Connective(
                ["and", "or", "imply"][kind],
                vec![self.condition(depth - 1), self.condition(depth - 1)],
            ),
            kind @ 3..5 => self.quantified(["forall", "exists"][kind - 3], |it| it.condition(depth - 1)),
            5 => Formula::Not(self.condition(depth - 1).into()),
            6 => Formula::Atom("=".into(), self.terms(2)),
            _ => self.literal(PREDICATES.len()),
        }
    }

    fn effect(&mut self, depth: usize) -> Formula {
        match if depth == 0 || self.is_plain { 99 } else { self.rng.usize(..5) } {
            0 | 1 => Formula::Connective("when", vec![self.condition(1), self.effect(depth - 1)]),
            2 => self.quantified("forall", |it| it.effect(depth - 1)),
            _ => self.literal(PREDICATES.len() - 1),
        }
    }

    fn action(&mut self) -> Action {
        let parameters = (0..self.rng.usize(1..=2)).map(|_| self.variable()).collect();
        let precondition = Formula::Connective("and", (0..self.rng.usize(1..=2)).map(|_| self.condition(2)).collect());
        let effect = Formula::Connective("and", (0..self.rng.usize(1..=3)).map(|_| self.effect(3)).collect());
        self.scope.clear();
        Action { parameters, precondition, effect, cost: self.rng.u64(..5) }
    }
}

/// An action with objects for its parameters.
pub struct Instance {
    pub name: String,
    precondition: Formula,
    effect: Formula,
    cost: u64,
}

impl Instance {
    fn apply(&self, state: &State) -> Option<State> {
        self.precondition.holds(state).then_some(())?;
        let (mut added, mut deleted) = (State::new(), State::new());
        self.effect.collect_effects(state, &mut added, &mut deleted);
        Some(&(state - &deleted) | &added)
    }
}

impl RandomTask {
    /// Half the seeds give plain STRIPS, in which objects can often be swapped. Some of the others have compound goals.
    pub fn new(seed: u64) -> Self {
        let mut generator =
            Generator { rng: Rng::with_seed(seed), scope: Vec::new(), is_plain: seed.is_multiple_of(2) };
        let actions = (0..6).map(|_| generator.action()).collect();
        let facts = (0..6).map(|_| generator.literal(PREDICATES.len())).filter(|it| matches!(it, Formula::Atom(..)));
        let initial = facts.map(|fact| fact.text()).collect();
        let mut goals = (0..3).map(|_| generator.literal(PREDICATES.len() - 1)).collect_vec();
        if seed % 4 == 1 {
            goals.push(generator.condition(2));
        } else if seed % 4 == 2 {
            goals[1..].fill(generator.quantified("forall", |it| it.literal(PREDICATES.len() - 1)));
        }
        Self { actions, initial, goals }
    }

    pub fn domain(&self) -> String {
        let predicate = |(number, &arity): (usize, &usize)| format!("(p{number} {})", ["?x", "?y"][..arity].join(" "));
        let action = |(number, action): (usize, &Action)| {
            format!(
                "(:action act{number} :parameters ({})\n :precondition {}\n :effect (and {} (increase (total-cost) {})))",
                action.parameters.iter().map(Variable::text).join(" "),
                action.precondition.text(),
                action.effect.text(),
                action.cost,
            )
        };
        format!(
            "(define (domain random) (:types small - thing) (:constants a b - small c - thing)\n(:predicates {})\n{})",
            PREDICATES.iter().enumerate().map(predicate).join(" "),
            self.actions.iter().enumerate().map(action).join("\n"),
        )
    }

    pub fn problem(&self) -> String {
        let (initial, goals) = (self.initial.iter().join(" "), self.goals.iter().map(Formula::text).join(" "));
        format!("(define (problem random) (:init {initial}) (:goal (and {goals})) (:metric minimize (total-cost)))")
    }

    pub fn instances(&self) -> Vec<Instance> {
        let mut instances = Vec::new();
        for (number, action) in self.actions.iter().enumerate() {
            for objects in action.parameters.iter().map(Variable::values).multi_cartesian_product() {
                let bound = |formula: &Formula| {
                    action
                        .parameters
                        .iter()
                        .zip(&objects)
                        .fold(formula.clone(), |it, (variable, object)| it.with(variable, object))
                };
                let name = format!("(act{number} {})", objects.iter().join(" "));
                instances.push(Instance {
                    name,
                    precondition: bound(&action.precondition),
                    effect: bound(&action.effect),
                    cost: action.cost,
                });
            }
        }
        instances
    }

    /// The least cost of reaching all `goals`, with the action `using` on the way, by Dijkstra's algorithm.
    pub fn optimum(&self, goals: &[Formula], using: Option<&str>) -> Option<u64> {
        let instances = self.instances();
        let mut open = BTreeSet::from([(0, self.initial.clone(), using.is_none())]);
        let mut closed = HashSet::new();
        while let Some((cost, state, is_used)) = open.pop_first() {
            if is_used && goals.iter().all(|goal| goal.holds(&state)) {
                return Some(cost);
            }
            if closed.insert((state.clone(), is_used)) {
                for instance in &instances {
                    let is_used = is_used || using == Some(&instance.name);
                    open.extend(instance.apply(&state).map(|next| (cost + instance.cost, next, is_used)));
                }
            }
        }
        None
    }

    /// The cost of `plan`, or else the step that fails, or `None` for the goal.
    pub fn replay(&self, plan: &[String]) -> Result<u64, Option<usize>> {
        let instances = self.instances();
        let (mut state, mut cost) = (self.initial.clone(), 0);
        for (step, name) in (1..).zip(plan) {
            let instance = instances.iter().find(|instance| instance.name == *name).unwrap();
            state = instance.apply(&state).ok_or(Some(step))?;
            cost += instance.cost;
        }
        self.goals.iter().all(|goal| goal.holds(&state)).then_some(cost).ok_or(None)
    }
}
