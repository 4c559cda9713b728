//! Victory by continuous threats, by depth-first proof-number search (Nagai, 2002).
//!
//! The attacker plays only fours and threes. The defender tries every move that stops the threat,
//! and every four of its own, so a proof holds against any defence.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Demand, demand, quick_win};
use crate::renju::{Board, Colour, Point, limits::LimitMeter, point::Points, shape::Shape};

const INFINITE: u32 = 1 << 30;
/// Past this many positions for one attacker, about 25 MB, those that are still open are forgotten.
const MAX_ENTRIES: usize = 900_000;

/// The proof and disproof numbers: how many more positions must be settled, at least, to show a
/// result for the side to move.
#[derive(Clone, Copy)]
struct Numbers {
    to_win: u32,
    to_lose: u32,
    /// Once it is settled, the plies of the proof.
    plies: u16,
}

impl Numbers {
    fn settled(wins: bool, plies: usize) -> Self {
        let plies = plies as u16;
        if wins { Self { to_win: 0, to_lose: INFINITE, plies } } else { Self { to_win: INFINITE, to_lose: 0, plies } }
    }
}

/// The search of a position stops when one of its numbers gets this high.
#[derive(Clone, Copy)]
struct Thresholds {
    to_win: u32,
    to_lose: u32,
}

/// A move, and the numbers of the position after it.
#[derive(Clone, Copy)]
struct Child {
    point: Point,
    numbers: Numbers,
}

/// What the threats on the board leave to search.
enum Expansion {
    Moves(Points),
    /// The attacker wins, by this line.
    Won(Vec<Point>),
    /// The attack is over.
    Escaped,
}

/// What it has proven carries over, so a win that was once found is not lost on the way.
#[derive(Default)]
pub struct Prover {
    /// For each attacker. For the defender, to win is to escape.
    tables: [FxHashMap<u64, Numbers>; 2],
}

impl Prover {
    /// A win for the side to move, if there is any. `None` if `meter` runs out first.
    pub fn prove(&mut self, board: &mut Board, meter: &mut LimitMeter) -> Option<Option<Vec<Point>>> {
        let attacker = board.mover();
        let numbers = self.search(board, attacker, Thresholds { to_win: INFINITE, to_lose: INFINITE }, meter)?;
        Some((numbers.to_win == 0).then(|| self.line(board, attacker)))
    }

    /// Drops all but the attackers' proven wins, or those too if `wholly`.
    pub fn forget(&mut self, wholly: bool) {
        for table in &mut self.tables {
            table.retain(|_, numbers| !wholly && numbers.plies > 0);
        }
    }

    /// Searches until one of the position's numbers reaches its threshold.
    fn search(
        &mut self,
        board: &mut Board,
        attacker: Colour,
        thresholds: Thresholds,
        meter: &mut LimitMeter,
    ) -> Option<Numbers> {
        meter.count()?;
        if self.tables[attacker as usize].len() > MAX_ENTRIES {
            self.forget(false);
            if self.tables[attacker as usize].len() >= MAX_ENTRIES / 2 {
                return None;
            }
        }
        let numbers = match expand(board, attacker) {
            Expansion::Moves(moves) => self.descend(board, attacker, moves, thresholds, meter)?,
            Expansion::Won(line) => Numbers::settled(board.mover() == attacker, line.len() + 1),
            Expansion::Escaped => Numbers::settled(board.mover() != attacker, 0),
        };
        self.tables[attacker as usize].insert(board.key(), numbers);
        Some(numbers)
    }

    /// Searches the most-proving child again and again, until the position is settled or reaches a threshold.
    fn descend(
        &mut self,
        board: &mut Board,
        attacker: Colour,
        moves: Points,
        thresholds: Thresholds,
        meter: &mut LimitMeter,
    ) -> Option<Numbers> {
        let mut children: SmallVec<[_; 16]> =
            moves.iter().map(|point| Child { point, numbers: self.after(board, attacker, point) }).collect();
        loop {
            // To win takes one child that loses, and to lose takes every child to win.
            let mut to_win = INFINITE;
            let mut to_lose = 0;
            let mut most_proving = 0;
            let mut second_best = INFINITE;
            for (place, Child { numbers, .. }) in children.iter().enumerate() {
                second_best = second_best.min(numbers.to_lose.max(to_win));
                if numbers.to_lose < to_win {
                    to_win = numbers.to_lose;
                    most_proving = place;
                }
                to_lose = (to_lose + numbers.to_win).min(INFINITE - 1);
            }
            if to_win == 0 || to_lose == 0 {
                let wins = to_win == 0;
                let attacker_wins = wins == (board.mover() == attacker);
                return Some(Numbers::settled(wins, if attacker_wins { proof_plies(&children, wins) } else { 0 }));
            }
            if to_win >= thresholds.to_win || to_lose >= thresholds.to_lose {
                return Some(Numbers { to_win, to_lose, plies: 0 });
            }
            let child = &mut children[most_proving];
            let child_thresholds = Thresholds {
                to_win: thresholds.to_lose - to_lose + child.numbers.to_win,
                // A little slack saves going back and forth between two moves (Pawlewicz and Lew, 2006).
                to_lose: thresholds.to_win.min(second_best + second_best / 4 + 1),
            };
            board.push(child.point);
            let numbers = self.search(board, attacker, child_thresholds, meter);
            board.undo();
            child.numbers = numbers?;
        }
    }

    /// The numbers after `point`. For a new position they are a guess: a threat that builds on other lines is promising.
    fn after(&self, board: &Board, attacker: Colour, point: Point) -> Numbers {
        if let Some(&known) = self.tables[attacker as usize].get(&board.key_after(board.mover(), point)) {
            return known;
        }
        if board.mover() != attacker {
            return Numbers { to_win: 3, to_lose: 1, plies: 0 };
        }
        let shapes = board.shapes(attacker, point);
        let strength = shapes.fours() + shapes.count(Shape::Three) + shapes.threes();
        Numbers { to_win: 1, to_lose: [8, 6, 4, 2, 1][strength.min(4) as usize], plies: 0 }
    }

    /// The attacker's quickest proven moves against the defender's slowest.
    fn line(&self, board: &mut Board, attacker: Colour) -> Vec<Point> {
        let moves = match expand(board, attacker) {
            Expansion::Moves(moves) => moves,
            Expansion::Won(line) => return line,
            Expansion::Escaped => return Vec::new(),
        };
        let proven =
            moves.iter().map(|point| (self.after(board, attacker, point).plies, point)).filter(|&(plies, _)| plies > 0);
        let Some((_, point)) = (if board.mover() == attacker { proven.min() } else { proven.max() }) else {
            return Vec::new();
        };
        board.push(point);
        let rest = self.line(board, attacker);
        board.undo();
        [vec![point], rest].concat()
    }
}

/// The length of a settled position's proof: by the quickest win if its mover `wins`, or else the slowest loss.
fn proof_plies(children: &[Child], wins: bool) -> usize {
    let numbers = children.iter().map(|child| child.numbers);
    let plies = if wins {
        numbers.filter(|numbers| numbers.to_lose == 0).map(|numbers| numbers.plies).min()
    } else {
        numbers.map(|numbers| numbers.plies).max()
    };
    usize::from(plies.unwrap_or(0)) + 1
}

fn expand(board: &mut Board, attacker: Colour) -> Expansion {
    if board.empty().is_empty() {
        return Expansion::Escaped;
    }
    if board.mover() == attacker { attacks(board) } else { defences(board) }
}

fn attacks(board: &mut Board) -> Expansion {
    let forced = match demand(board) {
        Demand::Win(point) => return Expansion::Won(vec![point]),
        Demand::Lose(_) => return Expansion::Escaped,
        Demand::Block(point) => return Expansion::Moves(Points::from_iter([point])),
        Demand::Defend(moves) => Some(moves),
        Demand::Nothing => None,
    };
    if let Some(line) = quick_win(board) {
        return Expansion::Won(line);
    }
    let attacker = board.mover();
    let threats = board.threats(attacker);
    Expansion::Moves(match forced {
        Some(moves) => moves & threats,
        None => board.allowed(attacker, threats),
    })
}

fn defences(board: &mut Board) -> Expansion {
    match demand(board) {
        Demand::Win(_) | Demand::Nothing => Expansion::Escaped,
        Demand::Lose(_) => Expansion::Won(Vec::new()),
        Demand::Block(point) => Expansion::Moves(Points::from_iter([point])),
        Demand::Defend(moves) => Expansion::Moves(moves),
    }
}
