//! The longest walk in a room that no enemy can enter.
//!
//! A greedy walk is improved by local search until it meets the chambers' bound or the budget ends.

use std::cmp::Reverse;

use fastrand::Rng;

use super::chambers::Chambers;
use crate::{
    grid::{Bitboard, Cell},
    search::Meter,
    tron::{
        Move,
        measures::{exits, may_cut},
    },
};

/// A walk, and the cells that it leaves free.
#[derive(Clone)]
pub struct Walk {
    pub cells: Vec<Cell>,
    free: Bitboard,
}

impl Walk {
    /// `cells`, which must be a walk over `free`, made longer in the quickest ways.
    pub fn new(free: &Bitboard, cells: Vec<Cell>, rng: &mut Rng) -> Self {
        let mut walk = Self { free: *free - cells.iter().copied().collect(), cells };
        walk.grow(rng, None);
        walk.widen();
        walk
    }

    /// Tries one random change, and keeps it unless it makes the walk shorter.
    pub fn improve(&mut self, rng: &mut Rng, chambers: &mut Chambers, meter: &mut Meter) -> Option<()> {
        let mut trial = self.clone();
        if rng.u8(..3) == 0 {
            trial.cut_back(rng);
            trial.grow(rng, Some((chambers, meter)));
        }
        for _ in 0..rng.usize(..12) {
            trial.backbite(rng);
            trial.grow(rng, None);
        }
        trial.widen();
        if trial.cells.len() >= self.cells.len() {
            *self = trial;
        }
        meter.spend(10 + self.cells.len() as u64 / 4)
    }

    /// Drops the walk's end, from a little before some cell where it passes a free one by.
    fn cut_back(&mut self, rng: &mut Rng) {
        let is_beside_a_gap = |&place: &usize| exits(&self.free, self.cells[place]).next().is_some();
        let gap = (0..8).map(|_| rng.usize(..self.cells.len())).find(is_beside_a_gap);
        let kept = gap.map_or(1, |place| (place + 1).saturating_sub(rng.usize(..4)).max(1));
        for cell in self.cells.drain(kept..) {
            self.free.insert(cell);
        }
    }

    fn end(&self) -> Cell {
        self.cells[self.cells.len() - 1]
    }

    /// Walks on to the neighbour with the fewest exits (Warnsdorff's rule). With `lookahead`, where a
    /// step may split the room, the one that keeps the highest bound comes first.
    fn grow(&mut self, rng: &mut Rng, mut lookahead: Option<(&mut Chambers, &mut Meter)>) {
        loop {
            let free = &self.free;
            let options = exits(free, self.end());
            let may_split = lookahead.is_some()
                && options.clone().count() > 1
                && options.clone().chain([self.end()]).any(|cell| may_cut(free, cell));
            let mut rank = |&cell: &Cell| {
                let bound = lookahead.as_mut().filter(|_| may_split).and_then(|(chambers, meter)| {
                    meter.spend(chambers.work() / 16)?;
                    Some(chambers.bound(free, cell))
                });
                let exits = exits(free, cell).count();
                (bound, exits > 0, Reverse(exits), rng.u8(..))
            };
            let Some(next) = options.max_by_key(&mut rank) else { return };
            self.free.remove(next);
            self.cells.push(next);
        }
    }

    /// Wherever two free cells lie beside a step, goes round by them.
    fn widen(&mut self) {
        let mut ahead: Vec<Cell> = self.cells.drain(1..).rev().collect();
        while let Some(to) = ahead.pop() {
            let from = self.end();
            let detour = Move::ALL
                .map(|side| [side.from(to), side.from(from)])
                .into_iter()
                .find(|pair| pair.iter().all(|&cell| self.free.contains(cell)));
            match detour {
                Some([beside_to, beside_from]) => {
                    self.free.remove(beside_to);
                    self.free.remove(beside_from);
                    ahead.extend([to, beside_to, beside_from]);
                }
                None => self.cells.push(to),
            }
        }
    }

    /// Joins the end to an earlier neighbour and reverses what lies between. The walk covers the
    /// same cells, but ends elsewhere.
    fn backbite(&mut self, rng: &mut Rng) {
        let first = rng.usize(..4);
        let earlier = &self.cells[..self.cells.len().saturating_sub(2)];
        let mut neighbours = (0..4).map(|turn| Move::ALL[(first + turn) % 4].from(self.end()));
        let joint = neighbours.find_map(|neighbour| earlier.iter().rposition(|&cell| cell == neighbour));
        if let Some(joint) = joint {
            self.cells[joint + 1..].reverse();
        }
    }
}
