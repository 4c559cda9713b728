//! The states that a search has reached, and those that wait to be expanded.

use std::{
    collections::{BTreeMap, VecDeque},
    hash::BuildHasher,
};

use hashbrown::{HashTable, hash_table::Entry};
use rustc_hash::FxBuildHasher;

use crate::strips::{
    Limit,
    propositional::{ActionId, Cost, MAX_COST, PropositionalTask, Word},
};

/// A state, by the order in which it was reached.
pub type StateId = u32;

pub const START: StateId = 0;

/// The cheapest known way to a state.
#[derive(Clone, Copy, Default)]
pub struct Node {
    pub parent: StateId,
    pub action: ActionId,
    /// The cost from the start, which textbooks call g.
    pub cost: Cost,
}

pub struct Space {
    /// The words of one state.
    width: usize,
    /// All states, one after another.
    words: Vec<Word>,
    table: HashTable<Slot>,
    pub nodes: Vec<Node>,
}

/// With a part of its hash, the table can grow without reading any state.
struct Slot {
    state: StateId,
    hash: u32,
}

/// The table takes its places from the low bits, and its tags from the high ones.
fn widened(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

impl Space {
    pub fn new(task: &PropositionalTask) -> Self {
        let mut space =
            Self { width: task.initial.len(), words: Vec::new(), table: HashTable::new(), nodes: Vec::new() };
        space.reach(&task.initial, Node::default());
        space
    }

    pub fn state(&self, id: StateId) -> &[Word] {
        &self.words[id as usize * self.width..][..self.width]
    }

    /// The number of `state`, and whether it is new. Only a new one is given `node`.
    pub fn reach(&mut self, state: &[Word], node: Node) -> (StateId, bool) {
        let Self { width, words, table, nodes } = self;
        let hash = FxBuildHasher.hash_one(state) as u32;
        let is_same = |slot: &Slot| slot.hash == hash && words[slot.state as usize * *width..][..*width] == *state;
        match table.entry(widened(hash), is_same, |slot| widened(slot.hash)) {
            Entry::Occupied(known) => (known.get().state, false),
            Entry::Vacant(place) => {
                let id = nodes.len() as StateId;
                place.insert(Slot { state: id, hash });
                words.extend(state);
                nodes.push(node);
                (id, true)
            }
        }
    }

    /// The way on from `parent` by `action`.
    pub fn step(&self, task: &PropositionalTask, parent: StateId, action: ActionId) -> Result<Node, Limit> {
        let cost = self.nodes[parent as usize].cost + task.actions[action as usize].cost;
        if cost > MAX_COST { Err(Limit::Cost) } else { Ok(Node { parent, action, cost }) }
    }

    /// The steps from the start to `end`.
    pub fn path_to(&self, end: StateId) -> Vec<Node> {
        let mut path = Vec::new();
        let mut state = end;
        while state != START {
            path.push(self.nodes[state as usize]);
            state = self.nodes[state as usize].parent;
        }
        path.reverse();
        path
    }

    pub fn plan_to(&self, end: StateId) -> Vec<ActionId> {
        self.path_to(end).iter().map(|node| node.action).collect()
    }

    /// The memory in use, with what the table needs if it is about to double.
    pub fn bytes(&self) -> usize {
        let is_nearly_full = self.table.len() > self.table.capacity() / 16 * 15;
        let table = self.table.allocation_size() * if is_nearly_full { 3 } else { 1 };
        // Long before the numbers run out, this reports more than any limit.
        if self.nodes.len() > (StateId::MAX / 2) as usize {
            return usize::MAX / 2;
        }
        size_of_val(&self.words[..]) + size_of_val(&self.nodes[..]) + table
    }
}

/// A priority queue that is first in, first out among equals. Few priorities differ, so each has a bucket.
pub struct OpenList<Priority, T> {
    buckets: BTreeMap<Priority, VecDeque<T>>,
    len: usize,
}

impl<Priority: Ord + Copy, T> OpenList<Priority, T> {
    pub fn new() -> Self {
        Self { buckets: BTreeMap::new(), len: 0 }
    }

    pub fn push(&mut self, priority: Priority, item: T) {
        self.buckets.entry(priority).or_default().push_back(item);
        self.len += 1;
    }

    /// An item of the least priority.
    pub fn pop(&mut self) -> Option<(Priority, T)> {
        let mut bucket = self.buckets.first_entry()?;
        let found = (*bucket.key(), bucket.get_mut().pop_front()?);
        if bucket.get().is_empty() {
            bucket.remove();
        }
        self.len -= 1;
        Some(found)
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn bytes(&self) -> usize {
        const BUCKET_BYTES: usize = 128;
        2 * self.len * size_of::<T>() + self.buckets.len() * BUCKET_BYTES
    }
}
