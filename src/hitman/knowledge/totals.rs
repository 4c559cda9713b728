//! The map-wide numbers of guards and civilians, and the test of when they can decide anything.
//!
//! Cells that no clue has reached are interchangeable, so they need no propositions: they are a
//! *pool* that takes in whoever is not placed elsewhere. The totals then say three things of the
//! other cells: not too many guards, not too many civilians, and enough people that the rest
//! fit in the pool.

use super::clue::Clue;
use crate::{grid::Cell, hitman::Contents};

/// Numbers of people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    /// The number of guards.
    pub guards: usize,
    /// The number of civilians.
    pub civilians: usize,
}

/// The cells of one group that shares no clue with any other.
pub struct Component {
    pub cells: Vec<Cell>,
    /// Whether a new clue is about one of them.
    pub changed: bool,
}

/// How many cells are surely guards, surely civilians, and surely people.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    guards: usize,
    civilians: usize,
    people: usize,
}

impl Tally {
    /// Counts a cell under each heading that one of its `blocks` is sure to fall under.
    pub fn add(mut self, blocks: impl Iterator<Item = Contents>) -> Self {
        let (mut guard, mut civilian, mut person) = (false, false, false);
        for block in blocks {
            guard |= block.implies(Contents::GUARD);
            civilian |= block.implies(Contents::CIVILIAN);
            person |= block.implies(Contents::PERSON);
        }
        self.guards += usize::from(guard);
        self.civilians += usize::from(civilian);
        self.people += usize::from(person);
        self
    }

    pub fn max(self, other: Self) -> Self {
        Self {
            guards: self.guards.max(other.guards),
            civilians: self.civilians.max(other.civilians),
            people: self.people.max(other.people),
        }
    }
}

impl Totals {
    /// Those who are not yet `placed`, or `None` if too many are.
    pub(super) fn less(self, placed: Tally) -> Option<Self> {
        Some(Self {
            guards: self.guards.checked_sub(placed.guards)?,
            civilians: self.civilians.checked_sub(placed.civilians)?,
        })
    }

    /// The three clues about `cells`, beside a pool of `pool` others.
    pub(super) fn clues(self, cells: &[Cell], pool: usize) -> [Clue; 3] {
        let counting = |count, contents| Clue::counting(count, contents, cells.iter().copied());
        let people = counting((self.guards + self.civilians).saturating_sub(pool), Contents::PERSON);
        [
            Clue { min: 0, ..counting(self.guards, Contents::GUARD) },
            Clue { min: 0, ..counting(self.civilians, Contents::CIVILIAN) },
            Clue { max: cells.len() as isize, ..people },
        ]
    }

    /// Whether the totals are sure to rule out nothing that the other clues allow.
    ///
    /// `world` counts one world that fits those clues. Anything else that they allow can be had
    /// by changing that world in one component, which moves the counts by `swing` at most, and
    /// then choosing one cell's content. If the totals can still be met, they decide nothing.
    /// `open` is the union of the contents that some cell may or may not hold.
    pub(super) fn are_slack(self, world: Tally, swing: Tally, open: Contents, pool: usize) -> bool {
        let people = self.guards + self.civilians;
        let has_room = |kind: Contents, most: usize, total: usize| !open.allows(kind) || most < total;
        has_room(Contents::GUARD, world.guards + swing.guards, self.guards)
            && has_room(Contents::CIVILIAN, world.civilians + swing.civilians, self.civilians)
            && has_room(Contents::PERSON, world.people + swing.people, people)
            && world.people + pool > people + swing.people
            && world.guards <= self.guards
            && world.civilians <= self.civilians
    }
}
