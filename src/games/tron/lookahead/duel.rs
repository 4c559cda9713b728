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
    tron::{MAX_PLAYERS, Move, Rules, Situation, measures::exits},
};

/// A second enemy moves in the search only if it is this near.
const SECOND_ENEMY_DISTANCE: usize = 7;
/// Once the players are apart, a lead of any size is worth this.
const ANY_LEAD: Score = 1500;
/// Each cell of that lead is worth this more.
const CELL_OF_LEAD: Score = 600;
/// A longer lead counts as this, so that no estimate reads as a proven win.
const MAX_LEAD: i32 = 500;
/// A lead of more cells than this is taken to decide the game.
const CLOSE_LEAD: i32 = 2;
/// Rooms this small are searched to the end, unless one is clearly larger.
const SMALL_ROOM: i32 = 16;

/// The search numbers the cycles by role: the player, then the enemies, the nearest first.
const PLAYER: usize = 0;
const NEAREST_ENEMY: usize = 1;

/// What one cycle does in one round.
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
    /// The heads, by role.
    heads: [Cell; MAX_PLAYERS],
    alive: [bool; MAX_PLAYERS],
    /// The role that is to move.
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
    /// For each enemy, who gets a cell that it and the player aim at in the same round: `Less`
    /// for the player, `Greater` for the enemy. It is also the player's result if both run out of
    /// moves in the same round, since whoever moves first crashes first.
    precedence: [Ordering; MAX_PLAYERS],
    /// The roles below this number move.
    movers: usize,
    /// The rounds played before the search began.
    rounds: usize,
    chambers: &'a mut Chambers,
}

/// A cell as a number of 12 bits.
fn cell_code(cell: Cell) -> u64 {
    (cell.y << 6 | cell.x) as u64
}

/// The Zobrist key of a filled cell.
fn cell_key(cell: Cell) -> u64 {
    mix(cell_code(cell))
}

/// The four moves from `head`, those that lead most nearly towards `target` first.
#[inline(always)]
fn moves_towards(head: Cell, target: Cell) -> [Move; 4] {
    let dx = target.x - head.x;
    let dy = target.y - head.y;
    let across = if dx > 0 { [Move::Right, Move::Left] } else { [Move::Left, Move::Right] };
    let along = if dy > 0 { [Move::Down, Move::Up] } else { [Move::Up, Move::Down] };
    let [major, minor] = if dx.abs() > dy.abs() { [across, along] } else { [along, across] };
    [major[0], minor[0], minor[1], major[1]]
}

impl<'a, W: Row, const L: usize, const K: usize> Duel<'a, W, L, K> {
    pub fn new(situation: &Situation, chambers: &'a mut Chambers) -> Self {
        let Situation { game, seat: me, .. } = *situation;
        let distance = |seat: usize| situation.distance_to(seat).unwrap_or(usize::MAX);
        let seats = [me].into_iter().chain(situation.enemies().sorted_by_key(|&seat| distance(seat))).collect_vec();
        let is_second_enemy_near = seats.get(2).is_some_and(|&seat| distance(seat) <= SECOND_ENEMY_DISTANCE);
        let movers = if is_second_enemy_near { 3 } else { 2 };
        let precedence = |seat: usize| match game.rules() {
            Rules::Codingame => Ordering::Less,
            Rules::Course => me.cmp(&seat),
            Rules::Google => Ordering::Equal,
        };
        // The table outlives this search, so its keys tell apart whatever else changes a score.
        let roles = seats.iter().fold(movers as u64, |key, &seat| mix(key ^ seat as u64));
        let filled = Bitboard::rectangle(game.board().width(), game.board().height()) - *game.free();
        let key = filled.iter().fold(roles, |key, cell| key ^ cell_key(cell));
        // Roles that nobody fills repeat the last seat, and are not alive.
        let seat = |role: usize| seats[role.min(seats.len() - 1)];
        let heads = std::array::from_fn(|role| game.head(seat(role)));
        let alive = std::array::from_fn(|role| role < seats.len());
        Self {
            rules: game.rules(),
            now: State { free: Plane::new(game.free()), heads, alive, mover: PLAYER, key, result: None },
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
        split(&self.now.free, self.now.heads[PLAYER], &enemies, self.precedence[NEAREST_ENEMY], self.chambers)
    }

    fn enemies(&self) -> impl Iterator<Item = usize> {
        (NEAREST_ENEMY..MAX_PLAYERS).filter(|&role| self.now.alive[role])
    }

    fn is_stuck(&self, role: usize) -> bool {
        exits(&self.free, self.now.heads[role]).next().is_none()
    }

    /// The player's result, if the game is over.
    #[inline]
    fn result(&self) -> Option<Ordering> {
        if self.now.result.is_some() {
            return self.now.result;
        }
        if self.now.mover != PLAYER || !self.is_stuck(PLAYER) {
            return None;
        }
        match self.enemies().exactly_one() {
            Ok(last) if self.is_stuck(last) => Some(self.precedence[last]),
            _ => Some(Ordering::Less),
        }
    }

    /// Frees or refills the trail of a crashed enemy.
    fn set_trail(&mut self, role: usize, free: bool) {
        // Under these rules a trail outlasts its cycle.
        if self.rules == Rules::Google {
            return;
        }
        for &cell in &self.trails[role] {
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
        self.now.mover == PLAYER
    }

    fn outcome(&self) -> Option<Score> {
        let result = self.result()?;
        // A quick win is better than a slow one, and a slow loss better than a quick one.
        let round = self.rounds + self.past.len() / self.movers;
        let score = result as Score * (WIN - round as Score);
        Some(if self.side() { score } else { -score })
    }

    fn moves(&self, moves: &mut Vec<Ply>) {
        let mover = self.now.mover;
        let first = moves.len();
        if self.now.alive[mover] {
            let head = self.now.heads[mover];
            let opponent = self.now.heads[if mover == PLAYER { NEAREST_ENEMY } else { PLAYER }];
            if mover != PLAYER && head.distance(opponent) == 1 && self.precedence[mover].is_ge() {
                moves.push(Ply::Ram);
            }
            for step in moves_towards(head, opponent) {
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
                self.now.heads[mover] = cell;
                self.now.free = self.now.free.without(Plane::only(cell));
                self.now.key ^= cell_key(cell);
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
        self.now.mover = if mover + 1 == self.movers { PLAYER } else { mover + 1 };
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
        let [ours, theirs] = [PLAYER, NEAREST_ENEMY].map(|role| self.chambers.bound(&self.free, self.now.heads[role]));
        let lead = ours - theirs;
        let result = ours.cmp(&theirs).then(self.precedence[NEAREST_ENEMY]);
        Estimate {
            score: result as Score * ANY_LEAD + lead.clamp(-MAX_LEAD, MAX_LEAD) * CELL_OF_LEAD,
            settled: lead.abs() > CLOSE_LEAD || ours > SMALL_ROOM,
        }
    }

    fn key(&self) -> u64 {
        let heads = self.now.heads.iter().fold(self.now.mover as u64, |key, head| key << 12 | cell_code(*head));
        self.now.key ^ mix(heads)
    }
}
