//! Objects that can be swapped with no change to the actions or the goal, such as the balls in a room.
//!
//! States that differ by such swaps are equally far from the goal, so the search keeps one *canonical* state for them
//! all (Pochter, Zohar and Rosenschein, 2011). The path that it finds is then unswapped into a plan.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::space::{Node, Space};
use crate::strips::{
    pddl::{GroundAtom, Object},
    propositional::{
        Action, ActionId, Bits, Condition, Cost, Lists, Literal, Mutexes, PropositionalTask, Word, state_of,
    },
};

/// No more swaps are tested after so many steps.
const MAX_WORK: usize = 3_000_000;
/// In a class of at most so many objects every pair is swapped. In a larger one, only neighbours are.
const SMALL_CLASS: usize = 6;

/// The pairs of facts that a swap of two objects exchanges. The lower of a pair comes first, and they are in order.
type Swap = Vec<[usize; 2]>;

pub struct Symmetries {
    swaps: Vec<Swap>,
}

/// All that tells one action from another.
#[derive(PartialEq, Eq, Hash)]
struct Behaviour {
    cost: Cost,
    precondition: Condition,
    effects: Vec<Literal>,
    conditional: Vec<(Literal, Condition)>,
}

struct Finder<'a> {
    task: &'a PropositionalTask,
    mutexes: Option<&'a Mutexes>,
    facts: FxHashMap<&'a GroundAtom, usize>,
    facts_of: Lists<usize>,
    actions_of: Lists<usize>,
    behaviours: FxHashSet<Behaviour>,
    work: usize,
}

impl Symmetries {
    pub fn new(task: &PropositionalTask, mutexes: Option<&Mutexes>) -> Self {
        let mut finder = Finder::new(task, mutexes);
        let mut swaps = Vec::new();
        for class in finder.classes() {
            let is_tried = |&[one, other]: &[usize; 2]| class.len() <= SMALL_CLASS || one + 1 == other;
            let pairs = (0..class.len()).array_combinations().filter(is_tried);
            swaps.extend(pairs.filter_map(|[one, other]| finder.swap(class[one], class[other])));
        }
        Self { swaps }
    }

    /// Makes swaps as long as one moves a true fact to an earlier place, and shows each to `note`.
    #[inline]
    pub fn canonicalise(&self, state: &mut [Word], mut note: impl FnMut(&Swap)) {
        let holds = |state: &[Word], fact: usize| state.holds(Literal::new(fact, true));
        let mut unhelpful = 0;
        for swap in self.swaps.iter().cycle() {
            if unhelpful == self.swaps.len() {
                break;
            }
            unhelpful += 1;
            let difference = swap.iter().find(|&&[low, high]| holds(state, low) != holds(state, high));
            if difference.is_some_and(|&[_, high]| holds(state, high)) {
                for &[low, high] in swap {
                    let swapped = [Literal::new(low, holds(state, high)), Literal::new(high, holds(state, low))];
                    for literal in swapped {
                        state.make_true(literal);
                    }
                }
                note(swap);
                unhelpful = 1;
            }
        }
    }

    /// The plan that a `path` through canonical states stands for.
    pub fn unswap(&self, task: &PropositionalTask, space: &Space, path: &[Node]) -> Vec<ActionId> {
        // For each fact of the canonical state, the fact of the real state that it stands for.
        let mut meaning = (0..task.fact_count()).collect_vec();
        let mut real = task.initial.clone();
        let mut next = task.initial.clone();
        let mut plan = Vec::new();
        for node in path {
            let taken = &task.actions[node.action as usize];
            taken.apply(space.state(node.parent), &mut next);
            let wanted = state_of(task.fact_count(), next.facts().map(|fact| meaning[fact]));
            self.canonicalise(&mut next, |swap| {
                for &[low, high] in swap {
                    meaning.swap(low, high);
                }
            });
            let leads_there = |&number: &ActionId| {
                let action = &task.actions[number as usize];
                action.cost == taken.cost && action.precondition.holds_in(&real) && {
                    action.apply(&real, &mut next);
                    next == wanted
                }
            };
            let mut candidates = [node.action].into_iter().chain(0..task.actions.len() as ActionId);
            plan.push(candidates.find(leads_there).expect("a swap maps actions to actions"));
            real = wanted;
        }
        plan
    }
}

impl Behaviour {
    fn of(action: &Action, map: &impl Fn(Literal) -> Literal) -> Self {
        let conditional = action.conditional.iter().map(|it| (map(it.literal), mapped(&it.condition, map)));
        Self {
            cost: action.cost,
            precondition: mapped(&action.precondition, map),
            effects: action.effects.iter().map(|&literal| map(literal)).sorted().collect(),
            conditional: conditional.sorted().collect(),
        }
    }
}

/// The image of `condition`, with its parts in order so that it can be compared.
fn mapped(condition: &Condition, map: &impl Fn(Literal) -> Literal) -> Condition {
    let disjunction = |parts: &Vec<Condition>| parts.iter().map(|part| mapped(part, map)).sorted().collect();
    Condition {
        literals: condition.literals.iter().map(|&literal| map(literal)).sorted().collect(),
        disjunctions: condition.disjunctions.iter().map(disjunction).sorted().collect(),
    }
}

impl<'a> Finder<'a> {
    fn new(task: &'a PropositionalTask, mutexes: Option<&'a Mutexes>) -> Self {
        let atoms = task.atoms.iter().enumerate();
        let mentions = atoms.clone().flat_map(|(fact, atom)| atom.objects.iter().map(move |&it| (it as usize, fact)));
        let object_count = mentions.clone().map(|(object, _)| object + 1).max().unwrap_or(0);
        let mut uses = Vec::new();
        for (number, action) in task.actions.iter().enumerate() {
            for condition in action.conditional.iter().map(|it| &it.condition).chain([&action.precondition]) {
                condition.visit(&mut |literal| uses.push((literal.fact(), number)));
            }
            uses.extend(action.all_effects().map(|literal| (literal.fact(), number)));
        }
        Self {
            task,
            mutexes,
            facts: atoms.map(|(fact, atom)| (atom, fact)).collect(),
            facts_of: Lists::grouped(object_count, mentions),
            actions_of: Lists::grouped(task.fact_count(), uses.iter().copied()),
            behaviours: task.actions.iter().map(|action| Behaviour::of(action, &|literal| literal)).collect(),
            work: 0,
        }
    }

    /// The objects, in classes of those that can be swapped. Swaps compose, so one test for each class is enough.
    fn classes(&mut self) -> Vec<Vec<Object>> {
        let mut classes: Vec<Vec<Object>> = Vec::new();
        for object in 0..self.facts_of.len() as Object {
            if self.work > MAX_WORK {
                break;
            }
            match classes.iter_mut().find(|class| self.are_alike(class[0], object)) {
                Some(class) => class.push(object),
                None if self.facts_of[object as usize].is_empty() => {}
                None => classes.push(vec![object]),
            }
        }
        classes
    }

    /// `None` if it turns some fact into an atom that is no fact.
    fn swap(&mut self, one: Object, other: Object) -> Option<Swap> {
        let (own, others) = (&self.facts_of[one as usize], &self.facts_of[other as usize]);
        (own.len() == others.len()).then_some(())?;
        let mut swap = Vec::new();
        for &fact in own.iter().chain(others) {
            self.work += 1;
            let mut atom = self.task.atoms[fact].clone();
            for object in atom.objects.iter_mut().filter(|object| [one, other].contains(object)) {
                *object = if *object == one { other } else { one };
            }
            let image = *self.facts.get(&atom)?;
            (self.actions_of[fact].len() == self.actions_of[image].len()).then_some(())?;
            swap.push([fact.min(image), fact.max(image)]);
        }
        swap.sort_unstable();
        swap.dedup();
        Some(swap)
    }

    fn are_alike(&mut self, one: Object, other: Object) -> bool {
        self.work += 1;
        let Some(swap) = self.swap(one, other) else { return false };
        let images: FxHashMap<usize, usize> = swap.iter().flat_map(|&[low, high]| [(low, high), (high, low)]).collect();
        let map = |literal: Literal| {
            images.get(&literal.fact()).map_or(literal, |&it| Literal::new(it, literal.is_positive()))
        };
        let moved = || swap.iter().flatten().copied();

        let keeps_action = |&number: &usize| {
            self.work += 10;
            self.behaviours.contains(&Behaviour::of(&self.task.actions[number], &map))
        };
        let keeps_actions = moved().flat_map(|fact| &self.actions_of[fact]).all(keeps_action);
        // The projections rely on the mutexes, which were found for the initial state alone.
        let keeps_mutexes = |mutexes: &Mutexes| {
            moved().flat_map(|fact| [true, false].map(|sign| Literal::new(fact, sign))).all(|literal| {
                let companions = mutexes.companions(literal).ones().map(Literal::from_index);
                companions.into_iter().all(|other| mutexes.are_compatible(map(literal), map(other)))
            })
        };
        self.work += self.task.goal.literals.len();
        keeps_actions
            && mapped(&self.task.goal, &map) == mapped(&self.task.goal, &|literal| literal)
            && self.mutexes.is_none_or(keeps_mutexes)
    }
}
