//! Why something can never hold, even if no effect undid another.
//!
//! Every action that would achieve it then has a precondition of which the same is true. The explanation follows the
//! action that comes nearest to being applicable, until it meets a fact that nothing achieves or runs in a circle.

use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::ActionPattern;
use crate::{
    strips::{
        grounding::Grounding,
        pddl::{Formula, GroundAction, GroundLiteral, LiftedTask, Object, Term, UNBOUND, Variable},
        propositional::Literal,
    },
    text::{InputError, quote},
};

/// The most literals that one explanation looks into.
const MAX_LITERALS: usize = 300;
/// The most values that are tried for the parameters of one action.
const MAX_TRIES: usize = 20_000;
const MAX_WARNINGS: usize = 5;

/// What a missing precondition counts against an action, as an explanation. The best lead is one that something might
/// achieve. Next is one that the chain needs already, like a key behind its own door, and then one that nothing achieves.
const ACHIEVABLE: usize = 2;
const CIRCULAR: usize = 10;
const UNCHANGING: usize = 20;
/// It explains nothing to say that a thing could be dropped here if it had been picked up here.
const UNHELPFUL: usize = 21;

/// Why a goal can never hold, or an action never be applied.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Unreachable {
    /// The goal or the action.
    pub goal: String,
    /// The action that comes nearest to it, then the one that comes nearest to what blocks that, and so on.
    pub chain: Vec<Blocked>,
    /// Why the last precondition, or with no chain the goal itself, cannot hold.
    pub cause: Cause,
}

/// An action, and a precondition of it that can never hold.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Blocked {
    /// Such as `(unlock vault)`.
    pub action: String,
    /// Such as `(has key)`.
    pub precondition: String,
}

/// Where a chain of [`Blocked`] actions ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Cause {
    /// At a fact that is not in the initial state, and that no action adds.
    NeverAdded,
    /// At the negation of an initial fact that no action deletes.
    NeverDeleted,
    /// At something that the chain has needed before.
    Circular,
    /// At an action that has no instance, for lack of objects or since its conditions contradict each other.
    NoInstance,
    /// At a formula that cannot hold.
    Never,
}

pub struct Blockers<'a> {
    task: &'a LiftedTask,
    grounding: &'a Grounding,
    pub reachable: FixedBitSet,
    /// The predicates that some effect adds, and those that one deletes.
    achievable: FxHashSet<(usize, bool)>,
    /// What the chain has needed so far.
    needed: Vec<GroundLiteral>,
    /// Those, and the literals that led nowhere.
    visited: FxHashSet<GroundLiteral>,
}

/// The instances of a schema, or of one of its effects, that extend a binding.
struct Attempt<'a> {
    schema: usize,
    variables: Vec<Variable>,
    /// Each with the length of the binding that it is judged under.
    conjuncts: Vec<(&'a Formula, usize)>,
    binding: Vec<Object>,
}

/// The instance that comes nearest to being applicable.
struct Nearest<'a> {
    penalty: usize,
    action: GroundAction,
    missing: Option<Missing<'a>>,
}

/// A precondition that can never hold.
struct Missing<'a> {
    formula: &'a Formula,
    binding: Vec<Object>,
    penalty: usize,
}

/// The rest of a chain, from its end.
struct Ending {
    reversed: Vec<Blocked>,
    cause: Cause,
    is_helpful: bool,
}

impl Ending {
    fn at(cause: Cause, is_helpful: bool) -> Self {
        Self { reversed: Vec::new(), cause, is_helpful }
    }

    fn explaining(self, goal: String) -> Unreachable {
        Unreachable { goal, chain: self.reversed.into_iter().rev().collect(), cause: self.cause }
    }
}

impl<'a> Blockers<'a> {
    pub fn new(task: &'a LiftedTask, grounding: &'a Grounding) -> Self {
        let effects = task.schemas.values().flat_map(|schema| &schema.effects);
        let achievable = effects.map(|effect| (effect.atom.symbol, effect.adds)).collect();
        Self {
            task,
            grounding,
            achievable,
            reachable: grounding.task.reachable_literals(),
            needed: Vec::new(),
            visited: FxHashSet::default(),
        }
    }

    /// The first goal that can never hold.
    pub fn of_goal(&mut self) -> Option<Unreachable> {
        let place = self.grounding.goals.iter().position(|(_, condition)| !condition.is_within(&self.reachable))?;
        let (formula, binding) = self.task.requirements(&self.task.goal, &[]).swap_remove(place);
        self.visited.clear();
        let ending = formula.ground_literal(&binding).map_or(Ending::at(Cause::Never, true), |it| self.explain(it));
        Some(ending.explaining(self.grounding.goals[place].0.clone()))
    }

    /// Why no action that matches `pattern` can be applied, which the caller knows.
    pub fn of_action(&mut self, pattern: &ActionPattern) -> Unreachable {
        let mut attempt = self.attempt(pattern.schema);
        attempt.binding = pattern.objects.clone().unwrap_or(attempt.binding);
        self.visited.clear();
        let ending = self.nearest(attempt).map_or(Ending::at(Cause::NoInstance, true), |it| self.follow(&it));
        ending.explaining(pattern.text(self.task))
    }

    /// The ground actions that the relaxation can apply, by their places.
    pub fn applicable(&self) -> impl Iterator<Item = usize> {
        self.grounding.task.actions.iter().positions(|action| action.precondition.is_within(&self.reachable))
    }

    /// A warning for each schema that has no such action.
    pub fn warnings(&mut self) -> Vec<InputError> {
        let alive: FixedBitSet = self.applicable().map(|action| self.grounding.actions[action].schema).collect();
        let dead = (0..self.task.schemas.len()).filter(|&schema| !alive.contains(schema)).collect_vec();
        let mut warnings = Vec::new();
        for &schema in dead.iter().take(MAX_WARNINGS) {
            let is_empty = |parameter: &&Variable| self.task.members(parameter.kind).next().is_none();
            let reason = if let Some(parameter) = self.task.schemas[schema].parameters.iter().find(is_empty) {
                format!("no object is of the type `{}`", self.task.type_name(parameter.kind))
            } else if let Some(nearest) = self.nearest(self.attempt(schema)).and_then(|it| self.blocked(&it)) {
                format!("{} comes nearest, and needs {}", nearest.action, nearest.precondition)
            } else {
                "its preconditions contradict each other".into()
            };
            let message = format!("the action {} can never be applied: {reason}", quote(self.task.schema_name(schema)));
            warnings.push(self.task.fault_of(schema, message));
        }
        if let Some(&next) = dead.get(MAX_WARNINGS) {
            let message = format!("nor can this action be applied, nor {} after it", dead.len() - MAX_WARNINGS - 1);
            warnings.push(self.task.fault_of(next, message));
        }
        warnings
    }

    fn blocked(&self, nearest: &Nearest) -> Option<Blocked> {
        let Missing { formula, binding, .. } = nearest.missing.as_ref()?;
        Some(Blocked {
            action: self.task.action_text(&nearest.action),
            precondition: self.task.formula_text(formula, binding),
        })
    }

    /// Tries the achievers of `literal`, the nearest first, until the chain from one has a helpful end.
    fn explain(&mut self, literal: GroundLiteral) -> Ending {
        self.visited.insert(literal.clone());
        self.needed.push(literal.clone());
        let mut first = None;
        let ending = loop {
            let Some(nearest) = self.achiever(&literal) else {
                break Ending::at(if literal.is_positive { Cause::NeverAdded } else { Cause::NeverDeleted }, true);
            };
            let visited_before = self.visited.len();
            let ending = self.follow(&nearest);
            if ending.is_helpful {
                break ending;
            }
            let fallback = first.take().unwrap_or(ending);
            if self.visited.len() == visited_before {
                break fallback;
            }
            first = Some(fallback);
        };
        self.needed.pop();
        ending
    }

    /// The chain that starts with the action `nearest`.
    fn follow(&mut self, nearest: &Nearest) -> Ending {
        let Some(missing) = &nearest.missing else { return Ending::at(Cause::NoInstance, false) };
        let mut ending = match missing.formula.ground_literal(&missing.binding) {
            Some(literal) if self.needed.contains(&literal) => Ending::at(Cause::Circular, missing.penalty == CIRCULAR),
            Some(literal) if self.visited.contains(&literal) => Ending::at(Cause::Never, false),
            Some(literal) if self.visited.len() < MAX_LITERALS => self.explain(literal),
            _ => Ending::at(Cause::Never, true),
        };
        ending.reversed.extend(self.blocked(nearest));
        ending
    }

    /// The action that comes nearest to achieving `literal`.
    fn achiever(&self, literal: &GroundLiteral) -> Option<Nearest<'a>> {
        let mut candidates = Vec::new();
        for (number, schema) in self.task.schemas.values().enumerate() {
            for effect in schema
                .effects
                .iter()
                .filter(|it| (it.atom.symbol, it.adds) == (literal.atom.symbol, literal.is_positive))
            {
                let mut attempt = self.attempt(number);
                attempt.variables.extend_from_slice(&effect.variables);
                attempt.binding.resize(attempt.variables.len(), UNBOUND);
                attempt.conjuncts.extend(effect.condition.conjuncts().iter().map(|&it| (it, attempt.variables.len())));
                if self.task.unify(&effect.atom, &literal.atom, &attempt.variables, &mut attempt.binding) {
                    candidates.extend(self.nearest(attempt));
                }
            }
        }
        candidates.into_iter().min_by_key(|it| (it.missing.is_none(), it.penalty))
    }

    fn attempt(&self, number: usize) -> Attempt<'a> {
        let schema = &self.task.schemas[number];
        let count = schema.parameters.len();
        let conjuncts = schema.precondition.conjuncts().into_iter().map(|conjunct| (conjunct, count)).collect();
        Attempt { schema: number, variables: schema.parameters.clone(), conjuncts, binding: vec![UNBOUND; count] }
    }

    fn nearest(&self, mut attempt: Attempt<'a>) -> Option<Nearest<'a>> {
        if attempt.variables.iter().any(|variable| self.task.members(variable.kind).next().is_none()) {
            return None;
        }
        let mut best = None;
        self.branch_and_bound(&mut attempt, &mut 0, &mut best);
        best
    }

    fn branch_and_bound(&self, attempt: &mut Attempt<'a>, tries: &mut usize, best: &mut Option<Nearest<'a>>) {
        let Some(place) = attempt.binding.iter().position(|&object| object == UNBOUND) else {
            let objects = attempt.binding[..self.task.schemas[attempt.schema].parameters.len()].into();
            let missing = self.missing(attempt);
            let penalty = missing.iter().map(|it| it.penalty).sum();
            // The worst one keeps the action from being applied, whatever becomes of the others.
            let missing = missing.into_iter().rev().max_by_key(|it| it.penalty);
            *best = Some(Nearest { penalty, action: GroundAction { schema: attempt.schema, objects }, missing });
            return;
        };
        let mut values = Vec::new();
        for object in self.task.members(attempt.variables[place].kind) {
            attempt.binding[place] = object;
            values.push((self.missing(attempt).iter().map(|it| it.penalty).sum::<usize>(), object));
        }
        *tries += values.len() + 1;
        for (penalty, object) in values.into_iter().sorted() {
            if best.as_ref().is_some_and(|best| best.penalty <= penalty.max(ACHIEVABLE) || *tries > MAX_TRIES) {
                break;
            }
            attempt.binding[place] = object;
            self.branch_and_bound(attempt, tries, best);
        }
        attempt.binding[place] = UNBOUND;
    }

    /// What can never hold, of the conjuncts whose variables are all bound.
    fn missing(&self, attempt: &Attempt<'a>) -> Vec<Missing<'a>> {
        let mut missing = Vec::new();
        for &(conjunct, length) in &attempt.conjuncts {
            let binding = &attempt.binding[..length];
            if !is_bound(conjunct, binding) {
                continue;
            }
            let fails = |(part, binding): &(&Formula, Vec<Object>)| {
                self.task.support(part, binding, &|it| self.can_hold(it)).is_none()
            };
            if let Some((part, binding)) = self.task.requirements(conjunct, binding).into_iter().find(fails) {
                missing.push(Missing { penalty: self.penalty(attempt.schema, part, &binding), formula: part, binding });
            }
        }
        missing
    }

    fn penalty(&self, schema: usize, precondition: &Formula, binding: &[Object]) -> usize {
        let &Formula::Literal { ref atom, is_positive } = precondition else {
            return if matches!(precondition, Formula::Equality { .. }) { 2 * UNHELPFUL } else { UNCHANGING };
        };
        let literal = GroundLiteral { atom: atom.ground(binding), is_positive };
        let is_used_up = self.task.schemas[schema].effects.iter().any(|it| it.atom == *atom && it.adds != is_positive);
        match (self.needed.contains(&literal), self.visited.contains(&literal)) {
            (true, _) if !is_used_up => CIRCULAR,
            (_, true) => UNHELPFUL,
            _ if self.achievable.contains(&(atom.symbol, is_positive)) => ACHIEVABLE,
            _ => UNCHANGING,
        }
    }

    fn can_hold(&self, literal: &GroundLiteral) -> bool {
        match self.grounding.atoms.get_index_of(&literal.atom) {
            Some(fact) => self.reachable.contains(Literal::new(fact, literal.is_positive).index()),
            None => !literal.is_positive,
        }
    }
}

/// Whether `binding` has a value for each free variable of `formula`.
fn is_bound(formula: &Formula, binding: &[Object]) -> bool {
    let has_value = |term: &Term| !matches!(*term, Term::Variable(place) if binding.get(place) == Some(&UNBOUND));
    match formula {
        Formula::Literal { atom, .. } => atom.terms.iter().all(has_value),
        Formula::Equality { terms, .. } => terms.iter().all(has_value),
        Formula::And(parts) | Formula::Or(parts) => parts.iter().all(|part| is_bound(part, binding)),
        Formula::Forall(_, body) | Formula::Exists(_, body) => is_bound(body, binding),
    }
}
