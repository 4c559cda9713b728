//! A plan played on the lifted task: where it fails, what each step changes, and what needs each step.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Serialize;

use crate::strips::pddl::{AtomSet, Change, Formula, GroundAction, GroundAtom, GroundLiteral, LiftedTask, Object};

/// A plan as it was replayed. Steps are numbered from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Trace {
    /// The facts that hold at first, of the predicates that actions change.
    pub initial: Vec<String>,
    /// What the goal requires.
    pub goals: Vec<String>,
    /// The steps that could be taken.
    pub steps: Vec<Step>,
    /// Why the plan does not work, if it does not.
    pub failure: Option<Failure>,
}

/// One step of a [`Trace`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// Such as `(stack a b)`.
    pub action: String,
    /// What it costs.
    pub cost: u32,
    /// The facts that it makes true.
    pub added: Vec<String>,
    /// The facts that it makes false.
    pub deleted: Vec<String>,
    /// Who relies on those changes.
    pub needed_by: Vec<Link>,
}

/// A *causal link*: one step makes a fact true, and a later step or the goal relies on that.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Link {
    /// The fact, or its negation.
    pub fact: String,
    /// The later step, or `None` for the goal.
    pub step: Option<usize>,
    /// That step's action.
    pub action: Option<String>,
}

/// The first thing that goes wrong in a plan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The step that cannot be taken, or `None` if the plan ends short of the goal.
    pub step: Option<usize>,
    /// That step's action.
    pub action: Option<String>,
    /// Its first precondition that does not hold, or else the first such goal.
    pub precondition: String,
    /// The last step that made that false. With none, it never held.
    pub undone_by: Option<usize>,
}

/// What a step is for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Purpose {
    /// The step.
    pub step: usize,
    /// Its action.
    pub action: String,
    /// The later steps and goals that rely on it.
    pub needed_by: Vec<Link>,
    /// A shortest chain of links from it to a goal.
    pub chain: Vec<Link>,
    /// How the plan fails without it, unless it is spare.
    pub without: Option<Failure>,
}

struct Replay<'a> {
    task: &'a LiftedTask,
    state: AtomSet,
    /// The last step that changed each atom.
    changed_by: FxHashMap<GroundAtom, usize>,
    steps: Vec<Step>,
}

impl Trace {
    pub(in crate::reason::strips) fn new(task: &LiftedTask, plan: &[GroundAction]) -> Self {
        let mut replay =
            Replay { task, state: task.initial.clone(), changed_by: FxHashMap::default(), steps: Vec::new() };
        let ending = plan.iter().try_for_each(|action| replay.take(action));
        let failure = ending.and_then(|()| replay.require(&task.goal, &[], None)).err();
        let is_static = task.static_predicates();
        let goals = task.requirements(&task.goal, &[]);
        Self {
            initial: task.initial.iter().filter(|it| !is_static[it.symbol]).map(|it| task.atom_text(it)).collect(),
            goals: goals.iter().map(|(goal, binding)| task.formula_text(goal, binding)).collect(),
            steps: replay.steps,
            failure,
        }
    }

    /// The sum of its steps' costs.
    pub fn cost(&self) -> u64 {
        self.steps.iter().map(|step| u64::from(step.cost)).sum()
    }

    /// The purpose of the step at `place` in `plan`, of which this is the trace.
    pub(in crate::reason::strips) fn purpose(&self, task: &LiftedTask, plan: &[GroundAction], place: usize) -> Purpose {
        let mut without = Self::new(task, &[&plan[..place], &plan[place + 1..]].concat()).failure;
        for step in without.iter_mut().flat_map(|it| it.step.iter_mut().chain(&mut it.undone_by)) {
            *step += usize::from(*step > place);
        }
        let Step { action, needed_by, .. } = self.steps[place].clone();
        Purpose { step: place + 1, action, needed_by, chain: self.chain_from(place), without }
    }

    fn chain_from(&self, place: usize) -> Vec<Link> {
        // Links lead forwards, so one pass from the end finds each step's distance from a goal, and its first link.
        let mut shortest: Vec<Option<(usize, &Link)>> = vec![None; self.steps.len()];
        for (place, step) in self.steps.iter().enumerate().rev() {
            let beyond = |link: &Link| link.step.map_or(Some(0), |later| shortest[later - 1].map(|(length, _)| length));
            let chains = step.needed_by.iter().filter_map(|link| Some((1 + beyond(link)?, link)));
            shortest[place] = chains.min_by_key(|&(length, _)| length);
        }
        let links = std::iter::successors(shortest[place], |(_, link)| shortest[link.step? - 1]);
        links.map(|(_, link)| link.clone()).collect()
    }
}

impl Replay<'_> {
    fn take(&mut self, action: &GroundAction) -> Result<(), Failure> {
        let task = self.task;
        let text = task.action_text(action);
        self.require(&task.schemas[action.schema].precondition, &action.objects, Some(&text))?;
        let cost = task.cost(action).expect("the grounder has found the cost of every applicable action");

        let mut changes = task.changes(action, &self.state);
        changes.retain(|change| !change.literal.holds_in(&self.state));
        for change in &changes {
            self.link(&change.support, Some(&text));
        }
        let mut step = Step { action: text, cost, added: Vec::new(), deleted: Vec::new(), needed_by: Vec::new() };
        for GroundLiteral { atom, is_positive } in changes.into_iter().map(|Change { literal, .. }| literal).unique() {
            if is_positive { &mut step.added } else { &mut step.deleted }.push(task.atom_text(&atom));
            self.changed_by.insert(atom.clone(), self.steps.len() + 1);
            if is_positive {
                self.state.insert(atom);
            } else {
                self.state.swap_remove(&atom);
            }
        }
        self.steps.push(step);
        Ok(())
    }

    /// Checks the precondition of the next `action`, or else the goal.
    fn require(&mut self, formula: &Formula, binding: &[Object], action: Option<&str>) -> Result<(), Failure> {
        for (part, binding) in self.task.requirements(formula, binding) {
            if let Some(support) = self.task.support(part, &binding, &|literal| literal.holds_in(&self.state)) {
                self.link(&support, action);
                continue;
            }
            return Err(Failure {
                step: action.map(|_| self.steps.len() + 1),
                action: action.map(String::from),
                precondition: self.task.formula_text(part, &binding),
                undone_by: part.ground_literal(&binding).and_then(|it| self.changed_by.get(&it.atom).copied()),
            });
        }
        Ok(())
    }

    fn link(&mut self, support: &[GroundLiteral], action: Option<&str>) {
        let step = action.map(|_| self.steps.len() + 1);
        for literal in support {
            if let Some(&earlier) = self.changed_by.get(&literal.atom) {
                let link = Link { fact: self.task.literal_text(literal), step, action: action.map(String::from) };
                let links = &mut self.steps[earlier - 1].needed_by;
                if !links.iter().rev().take_while(|other| other.step == step).contains(&link) {
                    links.push(link);
                }
            }
        }
    }
}
