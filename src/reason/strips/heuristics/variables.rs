//! Facts that exclude each other, such as the places of one truck, as the values of one variable.

use std::{cmp::Reverse, collections::BinaryHeap};

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::strips::propositional::{Action, ActionId, Bits, Lists, Literal, Mutexes, PropositionalTask, Word};

/// A place among a variable's facts. The place after the last means that none of them holds.
pub type Value = u32;

/// What an action does to a variable: each value in which it can be applied, with the value that follows.
pub type Moves = Vec<(Value, Value)>;

pub struct Variables {
    pub all: Vec<Variable>,
    /// For each fact, its variable and its value.
    places: Vec<(usize, Value)>,
}

pub struct Variable {
    pub facts: Vec<usize>,
    /// The different things that actions do to it. The first is to leave it alone.
    pub moves: IndexSet<Moves, FxBuildHasher>,
    /// The actions that do something else, each with its place among the `moves`.
    pub uses: Vec<(ActionId, usize)>,
    /// For each value, whether a goal state can have it.
    pub is_goal: Vec<bool>,
}

impl Variables {
    pub fn new(task: &PropositionalTask, mutexes: &Mutexes) -> Self {
        let mut places = vec![(0, 0); task.fact_count()];
        let mut all = Vec::new();
        for facts in mutex_groups(task, mutexes) {
            for (value, &fact) in (0..).zip(&facts) {
                places[fact] = (all.len(), value);
            }
            let stay = (0..=facts.len() as Value).map(|value| (value, value)).collect();
            let mut variable =
                Variable { facts, moves: IndexSet::from_iter([stay]), uses: Vec::new(), is_goal: Vec::new() };
            variable.is_goal =
                variable.values().map(|value| variable.fits(value, &task.goal.literals, mutexes)).collect();
            all.push(variable);
        }
        for (number, action) in (0..).zip(&task.actions) {
            let literals = action.precondition.literals.iter().chain(&action.effects);
            for variable in literals.map(|literal| places[literal.fact()].0).sorted().dedup() {
                let variable = &mut all[variable];
                let (moves, _) = variable.moves.insert_full(variable.moves_of(action, mutexes));
                variable.uses.extend((moves > 0).then_some((number, moves)));
            }
        }
        Self { all, places }
    }

    pub fn variable_of(&self, literal: Literal) -> usize {
        self.places[literal.fact()].0
    }

    /// Fills `values` with the value of each variable in `state`.
    pub fn read(&self, state: &[Word], values: &mut Vec<Value>) {
        values.clear();
        values.extend(self.all.iter().map(Variable::none));
        for fact in state.facts() {
            let (variable, value) = self.places[fact];
            values[variable] = value;
        }
    }
}

impl Variable {
    fn none(&self) -> Value {
        self.facts.len() as Value
    }

    pub fn values(&self) -> std::ops::Range<Value> {
        0..self.none() + 1
    }

    /// The literals that hold when it has `value`, less those that follow from them.
    pub fn literals(&self, value: Value) -> impl Iterator<Item = Literal> + Clone {
        let is_some = value < self.none();
        let facts = if is_some { &self.facts[value as usize..=value as usize] } else { &self.facts };
        facts.iter().map(move |&fact| Literal::new(fact, is_some))
    }

    /// Whether it can have `value` while the `others` hold.
    pub fn fits(&self, value: Value, others: &[Literal], mutexes: &Mutexes) -> bool {
        self.literals(value).all(|own| others.iter().all(|&other| mutexes.are_compatible(own, other)))
    }

    fn moves_of(&self, action: &Action, mutexes: &Mutexes) -> Moves {
        let value_of = |literal: &Literal| self.facts.iter().position(|&fact| fact == literal.fact());
        let added = action.effects.iter().filter(|literal| literal.is_positive()).find_map(value_of);
        let after = |before: Value| match (added, self.facts.get(before as usize)) {
            (Some(value), _) => value as Value,
            (None, Some(&fact)) if action.effects.contains(&Literal::new(fact, false)) => self.none(),
            (None, _) => before,
        };
        let possible = self.values().filter(|&value| self.fits(value, &action.precondition.literals, mutexes));
        possible.map(|before| (before, after(before))).collect()
    }
}

/// Divides the facts into groups whose members exclude each other, taking the largest first.
fn mutex_groups(task: &PropositionalTask, mutexes: &Mutexes) -> Vec<Vec<usize>> {
    let neighbours = exchanges(task, mutexes);
    let mut candidates = BinaryHeap::new();
    let mut is_covered = vec![false; task.fact_count()];
    for seed in 0..task.fact_count() {
        if is_covered[seed] {
            continue;
        }
        // A fact can lie in several groups: a stone on a cell is one of the stone's places, and one of the cell's contents.
        let mut own = vec![vec![seed]];
        for &second in &neighbours[seed] {
            if own.iter().all(|group| !group.contains(&second)) {
                own.push(grow_group([seed, second], &neighbours, mutexes));
            }
        }
        for group in own {
            for &fact in &group {
                is_covered[fact] = true;
            }
            candidates.push((group.len(), Reverse(seed), group));
        }
    }

    let mut groups = Vec::new();
    let mut is_taken = vec![false; task.fact_count()];
    while let Some((size, seed, mut group)) = candidates.pop() {
        group.retain(|&fact| !is_taken[fact]);
        if group.len() == size {
            for &fact in &group {
                is_taken[fact] = true;
            }
            groups.push(group);
        } else if !group.is_empty() {
            candidates.push((group.len(), seed, group));
        }
    }
    groups
}

fn exclude_each_other(one: usize, other: usize, mutexes: &Mutexes) -> bool {
    one != other && !mutexes.are_compatible(Literal::new(one, true), Literal::new(other, true))
}

/// For each fact, those that it excludes and that some action exchanges it for.
fn exchanges(task: &PropositionalTask, mutexes: &Mutexes) -> Lists<usize> {
    let mut pairs = Vec::new();
    for action in &task.actions {
        let facts = |sign: bool| action.effects.iter().filter(move |it| it.is_positive() == sign).map(|it| it.fact());
        for (deleted, added) in facts(false).cartesian_product(facts(true)) {
            if exclude_each_other(deleted, added, mutexes) {
                pairs.extend([(deleted, added), (added, deleted)]);
            }
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Lists::grouped(task.fact_count(), pairs.iter().copied())
}

fn grow_group(start: [usize; 2], neighbours: &Lists<usize>, mutexes: &Mutexes) -> Vec<usize> {
    let mut group = start.to_vec();
    let companions = |fact: usize| mutexes.companions(Literal::new(fact, true));
    let mut barred = companions(start[0]) | companions(start[1]);
    let mut done = 0;
    while let Some(&member) = group.get(done) {
        for &fact in &neighbours[member] {
            if !barred.contains(Literal::new(fact, true).index()) && !group.contains(&fact) {
                barred.union_with(companions(fact));
                group.push(fact);
            }
        }
        done += 1;
    }
    group
}
