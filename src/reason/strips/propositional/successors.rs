//! Finding the applicable actions without testing each one.
//!
//! The preconditions are kept in a trie, so a literal that fails rules out all the actions below it at once.

use std::{cmp::Reverse, ops::Range};

use itertools::Itertools;

use super::{ActionId, Bits, Lists, Literal, PropositionalTask, Word};

pub struct Successors<'a> {
    task: &'a PropositionalTask,
    /// In preorder.
    nodes: Vec<Node>,
    /// Sorted by their preconditions.
    actions: Vec<ActionId>,
    /// So many of them need no literal.
    unconditional: usize,
    has_disjunctions: bool,
}

struct Node {
    literal: Literal,
    /// The first node that is not below this one.
    skip_to: u32,
    /// The actions whose last literal this is.
    actions: Range<u32>,
}

impl<'a> Successors<'a> {
    pub fn new(task: &'a PropositionalTask) -> Self {
        let mut uses = vec![0; 2 * task.fact_count()];
        for literal in task.actions.iter().flat_map(|action| &action.precondition.literals) {
            uses[literal.index()] += 1;
        }
        // Positive literals fail more often, and common ones are shared by more actions, so those come first.
        let rank = |literal: &Literal| (!literal.is_positive(), Reverse(uses[literal.index()]), *literal);
        let mut paths = Lists::default();
        for action in &task.actions {
            paths.push(action.precondition.literals.iter().copied().sorted_by_key(rank));
        }
        let actions =
            (0..task.actions.len() as ActionId).sorted_by_key(|&action| &paths[action as usize]).collect_vec();

        let mut nodes: Vec<Node> = Vec::new();
        let mut branch: Vec<usize> = Vec::new();
        for (place, &action) in (0..).zip(&actions) {
            let path = &paths[action as usize];
            let shared =
                branch.iter().zip(path).take_while(|&(&node, &literal)| nodes[node].literal == literal).count();
            branch.truncate(shared);
            for &literal in &path[shared..] {
                branch.push(nodes.len());
                nodes.push(Node { literal, skip_to: 0, actions: place..place });
            }
            for &node in &branch {
                nodes[node].skip_to = nodes.len() as u32;
            }
            if let Some(&last) = branch.last() {
                nodes[last].actions.end = place + 1;
            }
        }
        let unconditional = actions.iter().take_while(|&&action| paths[action as usize].is_empty()).count();
        let has_disjunctions = task.actions.iter().any(|action| !action.precondition.disjunctions.is_empty());
        Self { task, nodes, actions, unconditional, has_disjunctions }
    }

    /// Fills `found` with the actions that are applicable in `state`.
    pub fn applicable(&self, state: &[Word], found: &mut Vec<ActionId>) {
        found.clear();
        found.extend(&self.actions[..self.unconditional]);
        let mut place = 0;
        while let Some(node) = self.nodes.get(place) {
            if state.holds(node.literal) {
                found.extend(node.actions.clone().map(|place| self.actions[place as usize]));
                place += 1;
            } else {
                place = node.skip_to as usize;
            }
        }
        if self.has_disjunctions {
            found.retain(|&action| self.task.actions[action as usize].precondition.holds_in(state));
        }
    }
}
