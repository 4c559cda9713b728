//! The transposition table: what earlier visits to a position found.

use super::Score;

/// What an entry's score says about the true one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bound {
    #[default]
    Unknown,
    AtLeast,
    AtMost,
    Exact,
}

#[derive(Clone, Copy, Default)]
pub struct Entry {
    pub key: u64,
    pub score: Score,
    /// How deep the search was. [`u16::MAX`] if no deeper one could differ.
    pub depth: u16,
    /// The best move's place in the game's own order, or [`u8::MAX`] if that is too far down.
    pub best: u8,
    pub bound: Bound,
}

/// One entry a slot. A newer entry always replaces an older one.
pub struct Table(Vec<Entry>);

impl Table {
    pub fn new(entries: usize) -> Self {
        Self(vec![Entry::default(); entries])
    }

    fn slot(&self, key: u64) -> usize {
        ((u128::from(key) * self.0.len() as u128) >> 64) as usize
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        self.0.get(self.slot(key)).copied().filter(|entry| entry.key == key && entry.bound != Bound::Unknown)
    }

    pub fn put(&mut self, entry: Entry) {
        let slot = self.slot(entry.key);
        if let Some(slot) = self.0.get_mut(slot) {
            *slot = entry;
        }
    }

    pub fn clear(&mut self) {
        self.0.fill(Entry::default());
    }
}
