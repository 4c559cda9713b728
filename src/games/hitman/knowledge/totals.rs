//! The map-wide totals, and the count that tells whether some cells can meet them.
//!
//! Each undetermined cell holds one of four *kinds*: a guard, a civilian, a promised item that is
//! still missing, or anything else. The totals give each kind a quota. If each cell may hold some
//! of the kinds, then by Hall's marriage theorem all quotas can be met unless, for some set of
//! kinds, more cells are confined to that set than its quotas add up to.

use std::{
    array,
    iter::Sum,
    ops::{Add, Mul, Sub},
};

use super::clue::Clue;
use crate::{
    grid::Cell,
    hitman::{Content, Contents},
};

/// What the referee says of the whole map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Totals {
    /// The number of guards.
    pub guards: usize,
    /// The number of civilians.
    pub civilians: usize,
    /// Whether it promises one target, one suit and one wire.
    pub one_of_each: bool,
}

/// The number of cells that hold each content, by [`Content::index`].
pub type Census = [usize; Content::COUNT];

/// The number of cells of `census` that hold one of `contents`.
pub fn counted_in(census: &Census, contents: Contents) -> usize {
    contents.iter().map(|content| census[content.index()]).sum()
}

impl Totals {
    /// Each set of contents whose number is given, with that number.
    pub(super) fn each(self) -> impl Iterator<Item = (Contents, usize)> {
        let items = Content::ITEMS.into_iter().filter(move |_| self.one_of_each).map(|item| (item.alone(), 1));
        [(Contents::GUARD, self.guards), (Contents::CIVILIAN, self.civilians)].into_iter().chain(items)
    }
}

/// What `totals` say of `cells`, beside a pool of `pool` other cells that may hold anything: there
/// are not too many of any one, and enough of them all that the rest fit in the pool.
pub fn pooled(totals: &[(Contents, usize)], cells: &[Cell], pool: usize) -> Vec<Clue> {
    let counting = |count, contents| Clue::counting(count, contents, cells.iter().copied());
    let mut clues = Vec::new();
    let mut any = Contents::NONE;
    let mut sum = 0;
    for &(contents, total) in totals {
        clues.push(Clue { min: 0, ..counting(total, contents) });
        any = any | contents;
        sum += total;
    }
    clues.push(Clue { max: cells.len() as isize, ..counting(sum.saturating_sub(pool), any) });
    clues
}

pub const KINDS: usize = 4;
/// The kinds are numbered as in [`Totals::each`], with all the items as one, and then anything else.
const ITEM_KIND: usize = 2;
const OTHER_KIND: usize = 3;

/// A set of kinds, as a bit mask.
pub type KindSet = usize;

/// For each set of kinds, the number of cells that are confined to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Tally([i32; 1 << KINDS]);

impl Add for Tally {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(array::from_fn(|set| self.0[set] + other.0[set]))
    }
}

impl Sub for Tally {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(array::from_fn(|set| self.0[set] - other.0[set]))
    }
}

impl Mul<usize> for Tally {
    type Output = Self;

    fn mul(self, times: usize) -> Self {
        Self(self.0.map(|cells| cells * times as i32))
    }
}

impl Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), Add::add)
    }
}

/// What the totals leave for the undetermined cells.
pub struct Quotas {
    /// The contents of each kind. No clue tells the missing items apart, so they are one kind.
    pub kinds: [Contents; KINDS],
    /// For each set of kinds, the sum of its quotas.
    room: Tally,
    /// The tally of one cell, by the set of kinds that it may hold.
    one_cell: [Tally; 1 << KINDS],
}

impl Quotas {
    /// For `cells` undetermined cells, beside those of `census`. `None` if the totals cannot be met.
    pub fn new(totals: Totals, census: &Census, cells: usize) -> Option<Self> {
        let mut kinds = [Contents::NONE, Contents::NONE, Contents::NONE, Contents::ANY];
        let mut quotas = [0, 0, 0, cells];
        for (number, (contents, total)) in totals.each().enumerate() {
            let kind = number.min(ITEM_KIND);
            let left = total.checked_sub(counted_in(census, contents))?;
            if left > 0 {
                kinds[kind] = kinds[kind] | contents;
            }
            quotas[kind] += left;
            kinds[OTHER_KIND] = kinds[OTHER_KIND] & !contents;
            quotas[OTHER_KIND] = quotas[OTHER_KIND].checked_sub(left)?;
        }
        let room = array::from_fn(|set| members(set).map(|kind| quotas[kind] as i32).sum());
        let is_subset = |held: KindSet, set: KindSet| held & !set == 0;
        let one_cell = array::from_fn(|held| Tally(array::from_fn(|set| if is_subset(held, set) { 1 } else { 0 })));
        Some(Self { kinds, room: Tally(room), one_cell })
    }

    /// The contents of the kinds in `set`.
    pub fn contents(&self, set: KindSet) -> Contents {
        members(set).fold(Contents::NONE, |contents, kind| contents | self.kinds[kind])
    }

    /// The contents of which some are still to be found.
    pub fn available(&self) -> Contents {
        self.contents((1 << KINDS) - 1)
    }

    /// The tally of one cell that holds one of `contents`.
    pub fn tally(&self, contents: Contents) -> Tally {
        let bit = |kind: usize| if contents.allows(self.kinds[kind]) { 1 << kind } else { 0 };
        let held: KindSet = (0..KINDS).map(bit).sum();
        self.one_cell[held]
    }

    /// How far the undetermined cells, with this tally, are from meeting the totals: 0 if they can.
    pub fn excess(&self, tally: Tally) -> i32 {
        (tally - self.room).0.into_iter().map(|over| over.max(0)).sum()
    }

    /// The set of kinds that `tally` overfills most, if it overfills any.
    pub fn most_overfilled(&self, tally: Tally) -> Option<KindSet> {
        let Tally(over) = tally - self.room;
        (0..over.len()).rev().filter(|&set| over[set] > 0).max_by_key(|&set| over[set])
    }

    /// How many cells may be confined to `set`, beside those of `others`.
    pub fn room_in(&self, set: KindSet, others: Tally) -> isize {
        (self.room - others).0[set] as isize
    }
}

fn members(set: KindSet) -> impl Iterator<Item = usize> {
    (0..KINDS).filter(move |kind| set >> kind & 1 == 1)
}
