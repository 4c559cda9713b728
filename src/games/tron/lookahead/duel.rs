//! Tron as a game to search: one player against a coalition of the others.
//!
//! The player moves first in each round and the others see that move, so simultaneous moves are
//! judged with caution. With several enemies, only the nearest move; the rest just hold ground.

use std::cmp::Ordering;

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    chambers::Chambers,
    voronoi::{Split, split},
};
use crate::{
    grid::{
        Bitboard, Cell,
        plane::{Plane, Row},
    },
    search::{self, Estimate, Score, WIN, mix},
    tron::{Game, MAX_PLAYERS, Move, Rules, Situation, measures::exits},
};

/// A second enemy moves in the search only if it is this near.
const SECOND_ENEMY_DISTANCE: usize = 7;
/// Once the players are apart, a lead of any size is worth this, and each cell of it this more.
const APART: (Score, Score) = (1500, 600);
/// Rooms this small are searched to the end, unless one is clearly larger.
const SMALL_ROOM: i32 = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ply {
    Go(Move),
    /// An enemy takes the cell that the player has just chosen.
    Ram,
    /// An enemy has nowhere to go, or has crashed already.
    Crash,
}

/// What a ply changes. It is small enough to copy.
#[derive(Clone, Copy)]
struct State<W, const L: usize, const K: usize> {
    free: Plane<W, L, K>,
    /// The player's head, then the enemies', the nearest first.
    heads: [Cell; MAX_PLAYERS],
    alive: [bool; MAX_PLAYERS],
    mover: usize,
    /// The hash of the filled cells.
    key: u64,
    /// The player's result, once a ply has decided it.
    result: Option<Ordering>,
}

pub struct Duel<'a, W, const L: usize, const K: usize> {
    rules: Rules,
    now: State<W, L, K>,
    past: Vec<State<W, L, K>>,
    /// The same cells as `now.free`, for looking at one at a time.
    free: Bitboard,
    trails: Vec<Vec<Cell>>,
    /// For each enemy, who gets a cell that it and the player aim at in the same round.
    precedence: [Ordering; MAX_PLAYERS],
    movers: usize,
    /// The rounds played before the search began.
    rounds: usize,
    chambers: &'a mut Chambers,
}

fn cell_key(cell: Cell, salt: usize) -> u64 {
    mix((salt << 12 | (cell.y as usize) << 6 | cell.x as usize) as u64)
}

impl<'a, W: Row, const L: usize, const K: usize> Duel<'a, W, L, K> {
    pub fn new(situation: &Situation, chambers: &'a mut Chambers) -> Self {
        let (game, me): (&Game, _) = (situation.game, situation.seat);
        let distance = |seat: usize| {
            situation.reachable().iter().find(|enemy| enemy.0 == seat).map_or(usize::MAX, |enemy| enemy.1)
        };
        let seats = [me].into_iter().chain(situation.enemies().sorted_by_key(|&seat| distance(seat))).collect_vec();
        let movers = 2 + usize::from(seats.get(2).is_some_and(|&seat| distance(seat) <= SECOND_ENEMY_DISTANCE));
        let precedence = |seat: usize| match game.rules() {
            Rules::Codingame => Ordering::Less,
            Rules::Course => me.cmp(&seat),
            Rules::Google => Ordering::Equal,
        };
        // The table outlives this search, so its keys tell apart whatever else changes a score.
        let roles = seats.iter().fold(movers as u64, |key, &seat| mix(key ^ seat as u64));
        let filled = Bitboard::rectangle(game.board().width(), game.board().height()) - *game.free();
        let key = filled.iter().fold(roles, |key, cell| key ^ cell_key(cell, 0));
        let seat = |role: usize| seats[role.min(seats.len() - 1)];
        let (heads, alive) =
            (std::array::from_fn(|role| game.head(seat(role))), std::array::from_fn(|role| role < seats.len()));
        Self {
            rules: game.rules(),
            now: State { free: Plane::new(game.free()), heads, alive, mover: 0, key, result: None },
            past: Vec::new(),
            free: *game.free(),
            trails: seats.iter().map(|&seat| game.cycles()[seat].trail.clone()).collect(),
            precedence: std::array::from_fn(|role| precedence(seat(role))),
            movers,
            rounds: game.round(),
            chambers,
        }
    }

    pub fn split(&mut self) -> Split {
        let enemies: SmallVec<[Cell; MAX_PLAYERS]> = self.enemies().map(|role| self.now.heads[role]).collect();
        split(&self.now.free, self.now.heads[0], &enemies, self.precedence[1], self.chambers)
    }

    fn enemies(&self) -> impl Iterator<Item = usize> {
        (1..MAX_PLAYERS).filter(|&role| self.now.alive[role])
    }

    fn is_stuck(&self, role: usize) -> bool {
        exits(&self.free, self.now.heads[role]).next().is_none()
    }

    /// The player's result if it and the enemy in `role` run out of moves in the same round:
    /// whoever moves first crashes first.
    fn photo_finish(&self, role: usize) -> Ordering {
        self.precedence[role]
    }

    /// Frees or refills the trail of a crashed enemy.
    fn set_trail(&mut self, role: usize, free: bool) {
        for &cell in self.trails[role].iter().filter(|_| self.rules != Rules::Google) {
            if free { self.free.insert(cell) } else { self.free.remove(cell) }
        }
    }
}

impl<W: Row, const L: usize, const K: usize> search::Game for Duel<'_, W, L, K> {
    type Move = Ply;

    fn plies_a_round(&self) -> u16 {
        self.movers as u16
    }

    fn allows_reductions(&self) -> bool {
        true
    }

    fn side(&self) -> bool {
        self.now.mover == 0
    }

    fn outcome(&self) -> Option<Score> {
        let result = self.now.result.or_else(|| {
            (self.side() && self.is_stuck(0)).then(|| match self.enemies().exactly_one() {
                Ok(last) if self.is_stuck(last) => self.photo_finish(last),
                _ => Ordering::Less,
            })
        })?;
        // A quick win is better than a slow one, and a slow loss better than a quick one.
        let score = result as Score * (WIN - (self.rounds + self.past.len() / self.movers) as Score);
        Some(if self.side() { score } else { -score })
    }

    fn moves(&self, moves: &mut Vec<Ply>) {
        let (State { mover, heads, alive, .. }, first) = (&self.now, moves.len());
        if alive[*mover] {
            // Steps towards the other side come first.
            let (head, other) = (heads[*mover], heads[usize::from(*mover == 0)]);
            let (dx, dy) = (other.x - head.x, other.y - head.y);
            let across = if dx > 0 { [Move::Right, Move::Left] } else { [Move::Left, Move::Right] };
            let along = if dy > 0 { [Move::Down, Move::Up] } else { [Move::Up, Move::Down] };
            let [major, minor] = if dx.abs() > dy.abs() { [across, along] } else { [along, across] };
            if *mover > 0 && head.distance(other) == 1 && self.precedence[*mover].is_ge() {
                moves.push(Ply::Ram);
            }
            for step in [major[0], minor[0], minor[1], major[1]] {
                if self.free.contains(step.from(head)) {
                    moves.push(Ply::Go(step));
                }
            }
        }
        if moves.len() == first {
            moves.push(Ply::Crash);
        }
    }

    #[inline]
    fn play(&mut self, ply: Ply) {
        self.past.push(self.now);
        let mover = self.now.mover;
        match ply {
            Ply::Go(step) => {
                let cell = step.from(self.now.heads[mover]);
                self.free.remove(cell);
                self.trails[mover].push(cell);
                (self.now.heads[mover], self.now.free) = (cell, self.now.free.without(Plane::only(cell)));
                self.now.key ^= cell_key(cell, 0);
            }
            Ply::Ram => {
                let drawn = self.precedence[mover].is_eq() && self.enemies().count() == 1;
                self.now.result = Some(if drawn { Ordering::Equal } else { Ordering::Less });
            }
            Ply::Crash if self.now.alive[mover] => {
                self.now.alive[mover] = false;
                if self.enemies().next().is_none() {
                    self.now.result = Some(Ordering::Greater);
                } else {
                    self.set_trail(mover, true);
                    self.now.free = Plane::new(&self.free);
                    self.now.key = mix(self.now.key ^ mover as u64);
                }
            }
            Ply::Crash => {}
        }
        self.now.mover = if mover + 1 == self.movers { 0 } else { mover + 1 };
    }

    #[inline]
    fn undo(&mut self, ply: Ply) {
        let before = self.past.pop().expect("a ply to take back");
        match ply {
            Ply::Go(_) => self.free.insert(self.trails[before.mover].pop().expect("the cell of that ply")),
            Ply::Crash if before.alive[before.mover] && self.now.result.is_none() => {
                self.set_trail(before.mover, false)
            }
            Ply::Ram | Ply::Crash => {}
        }
        self.now = before;
    }

    /// Rounds are searched whole, so the player is always to move here.
    fn evaluate(&mut self) -> Estimate {
        let split = self.split();
        // With more enemies, a crash may open the rooms again.
        if !split.apart || self.trails.len() > 2 {
            return Estimate { score: split.score(), settled: false };
        }
        let [ours, theirs] = [0, 1].map(|role| self.chambers.bound(&self.free, self.now.heads[role]));
        let lead = ours - theirs;
        let result = ours.cmp(&theirs).then(self.photo_finish(1));
        Estimate {
            score: result as Score * APART.0 + lead.clamp(-500, 500) * APART.1,
            settled: lead.abs() > 2 || ours > SMALL_ROOM,
        }
    }

    fn key(&self) -> u64 {
        let heads =
            self.now.heads.iter().fold(self.now.mover as u64, |key, head| key << 12 | (head.y << 6 | head.x) as u64);
        self.now.key ^ mix(heads)
    }
}
