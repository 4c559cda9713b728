//! From actions with parameters to the instances that might be applied.
//!
//! Atoms are reached as in a Datalog program, as if nothing were ever deleted. Each new atom is joined with the earlier
//! ones on the positive preconditions of every action, so no instance is made unless all of those can hold.

mod instantiate;
mod join;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use self::join::{Index, Join};
use super::{
    Limit,
    pddl::{Atom, AtomSet, Formula, GroundAction, GroundAtom, LiftedTask, Object, Term, UNBOUND},
    propositional::{Action, Condition, PropositionalTask, state_of},
    search::Monitor,
};
use crate::text::{InputError, InputErrorKind, quote};

/// The most ground actions of a task.
pub const MAX_ACTIONS: usize = 1_000_000;
/// The most literals in all of them.
const MAX_LITERALS: usize = 20_000_000;
/// The most atoms that may be matched and formulas that may be instantiated on the way.
const MAX_STEPS: u64 = 200_000_000;

pub struct Grounding {
    /// Its facts are the `atoms`, and an action's `origin` is its place in `actions`.
    pub task: PropositionalTask,
    pub atoms: AtomSet,
    pub actions: Vec<GroundAction>,
    /// Each thing that the goal requires in words, and as a condition.
    pub goals: Vec<(String, Condition)>,
}

/// Why grounding stopped.
pub enum Stop {
    Refused(InputError),
    Limit(Limit),
}

struct Grounder<'a, 'm> {
    lifted: &'a LiftedTask,
    monitor: &'a mut Monitor<'m>,
    is_static: Vec<bool>,
    /// Every atom that was reached or that a condition mentions.
    atoms: AtomSet,
    is_reached: Vec<bool>,
    /// The reached atoms, in order.
    queue: Vec<usize>,
    actions: Vec<Action>,
    names: Vec<GroundAction>,
    literal_count: usize,
    steps: u64,
}

/// A precondition that a new atom may match, by its place among the positive preconditions of its schema.
#[derive(Clone, Copy)]
struct Trigger {
    schema: usize,
    place: usize,
}

pub fn ground(lifted: &LiftedTask, monitor: &mut Monitor) -> Result<Grounding, Stop> {
    let mut grounder = Grounder {
        lifted,
        monitor,
        is_static: lifted.static_predicates(),
        atoms: lifted.initial.clone(),
        is_reached: vec![true; lifted.initial.len()],
        queue: (0..lifted.initial.len()).collect(),
        actions: Vec::new(),
        names: Vec::new(),
        literal_count: 0,
        steps: 0,
    };
    grounder.reach_all()?;

    let mut goal = Condition::default();
    let mut goals = Vec::new();
    for (formula, mut binding) in lifted.requirements(&lifted.goal, &[]) {
        let condition = grounder.condition(formula, &mut binding).unwrap_or_else(Condition::impossible);
        goal.require(condition.clone());
        goals.push((lifted.formula_text(formula, &binding), condition));
    }
    grounder.monitor.reserve(grounder.bytes());
    let Grounder { atoms, actions, names, .. } = grounder;
    let initial = state_of(atoms.len(), 0..lifted.initial.len());
    let task = PropositionalTask { atoms: atoms.iter().cloned().collect(), initial, goal, actions };
    Ok(Grounding { task, atoms, actions: names, goals })
}

/// The atoms that a precondition requires outright.
fn positive_atoms(precondition: &Formula) -> Vec<&Atom> {
    let atom = |part| if let &Formula::Literal { ref atom, is_positive: true } = part { Some(atom) } else { None };
    precondition.conjuncts().into_iter().filter_map(atom).collect()
}

impl Grounder<'_, '_> {
    fn reach_all(&mut self) -> Result<(), Stop> {
        let lifted = self.lifted;
        let bodies = lifted.schemas.values().map(|schema| positive_atoms(&schema.precondition)).collect_vec();
        let mut index = Index::new(lifted.predicates.len());
        let (unchanging, changing) = self.queue.iter().partition(|&&atom| self.is_static[self.atoms[atom].symbol]);
        self.queue = changing;
        for atom in unchanging {
            index.insert(atom, &self.atoms[atom]);
        }

        // Some domains come with thousands of actions that have no parameters. Those are looked up by the whole atom.
        let mut by_predicate = vec![Vec::new(); lifted.predicates.len()];
        let mut by_atom: FxHashMap<GroundAtom, Vec<Trigger>> = FxHashMap::default();
        for (schema, body) in bodies.iter().enumerate() {
            for (place, atom) in body.iter().enumerate() {
                match atom.terms.iter().all(|term| matches!(term, Term::Object(_))) {
                    true => by_atom.entry(atom.ground(&[])).or_default().push(Trigger { schema, place }),
                    false => by_predicate[atom.symbol].push(Trigger { schema, place }),
                }
            }
            if body.iter().all(|atom| self.is_static[atom.symbol]) {
                self.instantiate_all(schema, body, None, &index)?;
            }
        }

        let mut done = 0;
        while let Some(&newest) = self.queue.get(done) {
            let atom = self.atoms[newest].clone();
            index.insert(newest, &atom);
            for trigger in by_predicate[atom.symbol].iter().chain(by_atom.get(&atom).into_iter().flatten()) {
                self.instantiate_all(trigger.schema, &bodies[trigger.schema], Some((trigger.place, newest)), &index)?;
            }
            done += 1;
        }
        Ok(())
    }

    /// Makes the instances of a schema whose `body` is in the `index`, and has the `newest` atom first at its place.
    fn instantiate_all(
        &mut self,
        schema: usize,
        body: &[&Atom],
        newest: Option<(usize, usize)>,
        index: &Index,
    ) -> Result<(), Stop> {
        let parameters = &self.lifted.schemas[schema].parameters;
        let mut binding = vec![UNBOUND; parameters.len()];
        Join { grounder: self, index, schema, body, newest }.run(&mut binding)
    }

    /// About the memory of the ground task, with the copies and tables that a search makes of it.
    fn bytes(&self) -> usize {
        const BYTES_PER_ACTION: usize = 600;
        const BYTES_PER_LITERAL: usize = 30;
        self.actions.len() * BYTES_PER_ACTION + self.literal_count * BYTES_PER_LITERAL
    }

    /// Counts one step of work on `schema`, and stops at any limit.
    fn step(&mut self, schema: usize) -> Result<(), Stop> {
        const STEPS_BETWEEN_CHECKS: u64 = 1 << 12;
        self.steps += 1;
        let excess = if self.actions.len() > MAX_ACTIONS {
            format!("the task has more ground actions than the limit of {MAX_ACTIONS}")
        } else if self.literal_count > MAX_LITERALS {
            format!("the ground actions have more literals than the limit of {MAX_LITERALS}")
        } else if self.steps > MAX_STEPS {
            format!("grounding takes more steps than the limit of {MAX_STEPS}")
        } else if self.steps.is_multiple_of(STEPS_BETWEEN_CHECKS) || self.actions.len() % 256 == 1 {
            return self.monitor.check(self.bytes()).map_err(Stop::Limit);
        } else {
            return Ok(());
        };
        let counts = self.names.iter().map(|name| name.schema).counts();
        let largest = (0..self.lifted.schemas.len()).max_by_key(|other| counts.get(other));
        let blamed = largest.filter(|_| self.steps <= MAX_STEPS).unwrap_or(schema);
        let name = quote(self.lifted.schema_name(blamed));
        let message = format!("{excess}; give {name} fewer parameters or narrower types, or use fewer objects");
        Err(Stop::Refused(self.lifted.fault_of(blamed, message).of_kind(InputErrorKind::TooLarge)))
    }

    /// Completes `binding` in every way. What is still unbound stands in no positive precondition.
    fn complete(&mut self, schema: usize, binding: &mut Vec<Object>) -> Result<(), Stop> {
        self.step(schema)?;
        let Some(place) = binding.iter().position(|&object| object == UNBOUND) else {
            return self.instantiate(schema, binding);
        };
        for object in self.lifted.members(self.lifted.schemas[schema].parameters[place].kind) {
            binding[place] = object;
            self.complete(schema, binding)?;
        }
        binding[place] = UNBOUND;
        Ok(())
    }
}
