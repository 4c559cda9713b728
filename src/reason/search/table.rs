//! The transposition table: what earlier visits to a position found.

use super::Score;

/// The depth of a search that goes to the end of the game, or that no deeper one could differ from.
pub const ANY_DEPTH: u16 = u16::MAX;
/// An entry's best move, if it has none or that is too far down the list.
pub const NO_MOVE: u8 = u8::MAX;

/// What an entry's score says about the true one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Bound {
    /// The slot is empty.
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
    /// How deep the search was, or [`ANY_DEPTH`].
    pub depth: u16,
    /// The best move's place in the game's own order, or [`NO_MOVE`].
    pub best: u8,
    pub bound: Bound,
}

impl Entry {
    /// Whether its score is all that a search between `alpha` and `beta` needs to know.
    #[inline]
    pub fn cuts_off(&self, alpha: Score, beta: Score) -> bool {
        match self.bound {
            Bound::AtLeast => self.score >= beta,
            Bound::AtMost => self.score <= alpha,
            Bound::Exact => true,
            Bound::Unknown => false,
        }
    }
}

/// One entry a slot. A newer entry always replaces an older one.
pub struct Table {
    entries: Vec<Entry>,
}

impl Table {
    pub fn new(entries: usize) -> Self {
        Self { entries: vec![Entry::default(); entries] }
    }

    /// Scales the key to the table's size, which is quicker than taking a remainder.
    fn slot(&self, key: u64) -> usize {
        ((u128::from(key) * self.entries.len() as u128) >> 64) as usize
    }

    pub fn get(&self, key: u64) -> Option<Entry> {
        self.entries.get(self.slot(key)).copied().filter(|entry| entry.key == key && entry.bound != Bound::Unknown)
    }

    pub fn put(&mut self, entry: Entry) {
        let slot = self.slot(entry.key);
        if let Some(slot) = self.entries.get_mut(slot) {
            *slot = entry;
        }
    }

    pub fn clear(&mut self) {
        self.entries.fill(Entry::default());
    }
}
