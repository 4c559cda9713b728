//! One player's view of one turn: the measures that facts and strategies are made from.

use std::cell::OnceCell;

use itertools::Itertools;

use super::{DEFAULT_BUDGET, Game, Lookahead, Move, Prospect, measures};
use crate::grid::{Bitboard, Cell};

/// `room_within` and `enemy_room_within` count up to this many steps.
const MAX_STEPS: usize = 5;
/// A waypoint is at most this far along the head's row or column.
const SPOT_RANGE: i32 = 5;

/// One player's view of one turn.
pub struct Situation<'a> {
    /// The game.
    pub game: &'a Game,
    /// The player's seat.
    pub seat: usize,
    /// The enemy to go for. If none is set, it is the nearest that can be reached.
    pub target: Option<usize>,
    reachable: OnceCell<Vec<(usize, usize)>>,
    /// A player with a searcher of its own fills this in beforehand.
    pub(super) prospects: OnceCell<Vec<Prospect>>,
}

impl<'a> Situation<'a> {
    /// The turn of the player in `seat`.
    pub fn new(game: &'a Game, seat: usize) -> Self {
        Self { game, seat, target: None, reachable: OnceCell::new(), prospects: OnceCell::new() }
    }

    pub(super) fn free(&self) -> &'a Bitboard {
        self.game.free()
    }

    pub(super) fn head(&self) -> Cell {
        self.game.head(self.seat)
    }

    pub(super) fn options(&self) -> impl Iterator<Item = (Move, Cell)> {
        self.game.safe_moves(self.seat).map(|step| (step, step.from(self.head())))
    }

    pub(super) fn enemies(&self) -> impl Iterator<Item = usize> + Clone {
        self.game.living().filter(|&seat| seat != self.seat)
    }

    pub(super) fn is_contested(&self, cell: Cell) -> bool {
        self.enemies().any(|seat| self.game.head(seat).distance(cell) == 1)
    }

    /// The enemies who share a free cell with this player, each with the length of the walk to it.
    pub(super) fn reachable(&self) -> &[(usize, usize)] {
        self.reachable.get_or_init(|| {
            // A flood is much quicker than a walk that has to try everywhere.
            let room = measures::room(self.free(), self.head());
            let seats = self
                .enemies()
                .filter(|&seat| measures::exits(&room, self.game.head(seat)).next().is_some())
                .collect_vec();
            let heads = seats.iter().map(|&seat| self.game.head(seat)).collect_vec();
            seats.into_iter().zip(measures::distances(&room, self.head(), &heads).into_iter().flatten()).collect()
        })
    }

    /// The length of the walk to the enemy in `seat`, if there is one.
    pub(super) fn distance_to(&self, seat: usize) -> Option<usize> {
        self.reachable().iter().find(|&&(enemy, _)| enemy == seat).map(|&(_, steps)| steps)
    }

    pub(super) fn prospects(&self) -> impl Iterator<Item = &Prospect> {
        self.prospects.get_or_init(|| Lookahead::new(DEFAULT_BUDGET).prospects(self)).iter()
    }

    pub(super) fn target(&self) -> Option<usize> {
        let nearest = || self.reachable().iter().min_by_key(|&&(_, steps)| steps).map(|&(seat, _)| seat);
        self.target.or_else(nearest)
    }

    /// The walks from the enemy in `seat` to the other reachable enemies.
    pub(super) fn walks_between_enemies(&self, seat: usize) -> impl Iterator<Item = Option<usize>> {
        let others = self.reachable().iter().filter(|&&(other, _)| other != seat);
        let heads = others.map(|&(other, _)| self.game.head(other)).collect_vec();
        measures::distances(self.free(), self.game.head(seat), &heads).into_iter()
    }

    /// The walks from each of some labelled cells to each enemy, as the label, the seat and the steps.
    pub(super) fn walks_to_enemies<T: Copy>(
        &self,
        places: &[(T, Cell)],
    ) -> impl Iterator<Item = (T, usize, usize)> + use<T> {
        let cells = places.iter().map(|&(_, cell)| cell).collect_vec();
        let mut walks = Vec::new();
        for &(seat, _) in self.reachable() {
            let distances = measures::distances(self.free(), self.game.head(seat), &cells);
            for (&(label, _), steps) in places.iter().zip(distances) {
                walks.extend(steps.map(|steps| (label, seat, steps)));
            }
        }
        walks.into_iter()
    }

    pub(super) fn room_within(&self, cell: Cell) -> impl Iterator<Item = (usize, usize)> + use<> {
        (1..=MAX_STEPS).zip(measures::room_within(self.free(), cell))
    }

    /// This player's territory from `cell`, then each enemy's.
    pub(super) fn territories(&self, cell: Cell) -> Vec<Bitboard> {
        let heads = [cell].into_iter().chain(self.enemies().map(|seat| self.game.head(seat))).collect_vec();
        measures::territories(self.free(), &heads)
    }

    /// The cells that may serve as waypoints.
    pub(super) fn spots(&self) -> Vec<Cell> {
        let room = measures::room(self.free(), self.head());
        let line = |step: Move| {
            std::iter::successors(Some(self.head()), move |&cell| Some(step.from(cell)))
                .skip(1)
                .take(SPOT_RANGE as usize)
        };
        Move::ALL.into_iter().flat_map(line).filter(|&cell| room.contains(cell)).collect()
    }

    /// Each of `goals` with the first option that is nearest to it.
    pub(super) fn first_steps(&self, goals: &[Cell]) -> impl Iterator<Item = (Cell, Move)> + use<> {
        let walks =
            self.options().map(|(step, cell)| (step, measures::distances(self.free(), cell, goals))).collect_vec();
        let mut first_steps = Vec::new();
        for (place, &goal) in goals.iter().enumerate() {
            let nearest = walks.iter().filter_map(|(step, distances)| Some((distances[place]?, *step))).min();
            first_steps.extend(nearest.map(|(_, step)| (goal, step)));
        }
        first_steps.into_iter()
    }
}
