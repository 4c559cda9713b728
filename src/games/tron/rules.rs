//! The three rule sets, as one state and one step function.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Board;
use crate::grid::{Bitboard, Cell};

/// Whose rules to play by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "snake_case")]
pub enum Rules {
    /// The University of Calabria's course: all decide at once, then move in seat order; dead trails vanish
    #[default]
    Course,
    /// CodinGame's: players move in turn; dead trails vanish
    Codingame,
    /// The 2010 Google contest's: all move at once, so there are draws; trails stay
    Google,
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// A step on the board, whose (0,0) is at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Move {
    Up,
    Right,
    Down,
    Left,
}

impl Move {
    /// Clockwise from up.
    pub const ALL: [Self; 4] = [Self::Up, Self::Right, Self::Down, Self::Left];

    /// Its name in encodings.
    pub const fn name(self) -> &'static str {
        ["up", "right", "down", "left"][self as usize]
    }

    /// The cell that it leads to from `cell`.
    pub const fn from(self, cell: Cell) -> Cell {
        let (dx, dy) = [(0, -1), (1, 0), (0, 1), (-1, 0)][self as usize];
        Cell::new(cell.x + dx, cell.y + dy)
    }

    /// The move that leads from one cell to the other.
    pub fn between(from: Cell, to: Cell) -> Option<Self> {
        Self::ALL.into_iter().find(|step| step.from(from) == to)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}

/// One player's light cycle.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cycle {
    /// The cells that it has been on, from its start to its head. Never empty.
    pub trail: Vec<Cell>,
    /// When it crashed, counted in a way that only orders the crashes.
    pub crashed: Option<usize>,
}

/// A game in progress. Seats count from 0 here, and from 1 wherever people read them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    rules: Rules,
    board: Board,
    free: Bitboard,
    cycles: Vec<Cycle>,
    /// Under CodinGame's rules, the seat whose turn it is.
    next_seat: usize,
    round: usize,
    crashes: usize,
}

impl Game {
    /// Puts a player on each of the board's starts.
    pub fn new(rules: Rules, board: Board) -> Self {
        let cycles = board.starts().iter().map(|&start| Cycle { trail: vec![start], crashed: None }).collect();
        let free = board.floor() - board.starts().iter().copied().collect();
        Self { rules, board, free, cycles, next_seat: 0, round: 1, crashes: 0 }
    }

    /// The rules in force.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The board as it was at the start.
    pub fn board(&self) -> &Board {
        &self.board
    }

    /// The cells that can be entered.
    pub fn free(&self) -> &Bitboard {
        &self.free
    }

    /// Every player, dead or alive, by seat.
    pub fn cycles(&self) -> &[Cycle] {
        &self.cycles
    }

    /// The round about to be played, from 1.
    pub fn round(&self) -> usize {
        self.round
    }

    /// Where the player in `seat` is.
    pub fn head(&self, seat: usize) -> Cell {
        self.cycles[seat].trail[self.cycles[seat].trail.len() - 1]
    }

    /// The last move of the player in `seat`.
    pub fn heading(&self, seat: usize) -> Option<Move> {
        self.cycles[seat].trail.iter().rev().next_tuple().and_then(|(&head, &neck)| Move::between(neck, head))
    }

    /// The seats of the players who are still in the game.
    pub fn living(&self) -> impl Iterator<Item = usize> + Clone {
        self.cycles.iter().positions(|cycle| cycle.crashed.is_none())
    }

    /// The moves that lead the player in `seat` to a cell that is free now.
    pub fn safe_moves(&self, seat: usize) -> impl Iterator<Item = Move> + Clone {
        Move::ALL.into_iter().filter(move |step| self.free.contains(step.from(self.head(seat))))
    }

    /// The seats that must decide now. None, once the game is over.
    pub fn to_move(&self) -> Vec<usize> {
        match self.rules {
            _ if self.living().count() < 2 => Vec::new(),
            Rules::Codingame => vec![self.next_seat],
            Rules::Course | Rules::Google => self.living().collect(),
        }
    }

    /// Plays a move for each seat of [`to_move`](Self::to_move). `None` crashes on the spot.
    ///
    /// # Panics
    ///
    /// If there is not one move for each of those seats.
    pub fn play(&mut self, moves: &[Option<Move>]) {
        let seats = self.to_move();
        let aims = seats
            .iter()
            .zip_eq(moves)
            .map(|(&seat, step)| (seat, step.map(|step| step.from(self.head(seat)))))
            .collect_vec();
        for &(seat, aim) in &aims {
            let head_on = self.rules == Rules::Google && aims.iter().any(|&other| other.0 != seat && other.1 == aim);
            match aim.filter(|&cell| self.free.contains(cell) && !head_on) {
                Some(cell) => self.advance(seat, cell),
                None => self.crash(seat),
            }
        }
        let later = self.living().find(|&seat| self.rules == Rules::Codingame && seat > self.next_seat);
        let first = self.living().next();
        self.next_seat = later.or(first).unwrap_or(0);
        self.round += usize::from(later.is_none());
    }

    /// Sets whose turn it is, for a game that is rebuilt from what a referee reports.
    pub(super) fn give_turn_to(&mut self, seat: usize, round: usize) {
        (self.next_seat, self.round) = (seat, round);
    }

    pub(super) fn advance(&mut self, seat: usize, cell: Cell) {
        self.free.remove(cell);
        self.cycles[seat].trail.push(cell);
    }

    pub(super) fn crash(&mut self, seat: usize) {
        self.crashes += 1;
        if self.rules == Rules::Google {
            self.cycles[seat].crashed = Some(self.round);
        } else {
            self.cycles[seat].crashed = Some(self.crashes);
            self.cycles[seat].trail.iter().for_each(|&cell| self.free.insert(cell));
        }
    }

    /// Each seat's place, from 1, by the reverse order of crashes. Equal places are draws.
    pub fn ranks(&self) -> Vec<usize> {
        let lasted = |cycle: &Cycle| cycle.crashed.unwrap_or(usize::MAX);
        self.cycles
            .iter()
            .map(|cycle| 1 + self.cycles.iter().filter(|other| lasted(other) > lasted(cycle)).count())
            .collect()
    }
}
