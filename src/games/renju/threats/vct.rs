//! Victory by continuous threats, by depth-first proof-number search (Nagai, 2002).
//!
//! The attacker plays only fours and threes. The defender tries every move that stops the threat,
//! and every four of its own, so a proof holds against any defence.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Demand, demand, quick_win};
use crate::renju::{Board, Colour, Point, board::Makes, limits::LimitMeter, point::Points, shape::Shape};

const INFINITE: u32 = 1 << 30;
/// Past this many positions for one attacker, about 25 MB, those that are still open are forgotten.
const MAX_ENTRIES: usize = 900_000;

/// How many more positions must be settled, at least, to show a result for the side to move.
#[derive(Clone, Copy)]
struct Numbers {
    to_win: u32,
    to_lose: u32,
    /// Once it is settled, the plies of the proof.
    plies: u16,
}

impl Numbers {
    fn settled(wins: bool, plies: usize) -> Self {
        let (to_win, to_lose) = if wins { (0, INFINITE) } else { (INFINITE, 0) };
        Self { to_win, to_lose, plies: plies as u16 }
    }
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
        let numbers = self.search(board, attacker, (INFINITE, INFINITE), meter)?;
        Some((numbers.to_win == 0).then(|| self.line(board, attacker)))
    }

    /// Drops all but the attackers' proven wins, or those too if `wholly`.
    pub fn forget(&mut self, wholly: bool) {
        for table in &mut self.tables {
            table.retain(|_, numbers| !wholly && numbers.plies > 0);
        }
    }

    /// Searches until one of the position's numbers reaches its limit.
    fn search(
        &mut self,
        board: &mut Board,
        attacker: Colour,
        limits: (u32, u32),
        meter: &mut LimitMeter,
    ) -> Option<Numbers> {
        meter.count()?;
        if self.tables[attacker as usize].len() > MAX_ENTRIES {
            self.forget(false);
            (self.tables[attacker as usize].len() < MAX_ENTRIES / 2).then_some(())?;
        }
        let numbers = match options(board, attacker) {
            Ok(moves) => self.descend(board, attacker, moves, limits, meter)?,
            Err(Some(line)) => Numbers::settled(board.mover() == attacker, line.len() + 1),
            Err(None) => Numbers::settled(board.mover() != attacker, 0),
        };
        self.tables[attacker as usize].insert(board.key(), numbers);
        Some(numbers)
    }

    fn descend(
        &mut self,
        board: &mut Board,
        attacker: Colour,
        moves: Points,
        limits: (u32, u32),
        meter: &mut LimitMeter,
    ) -> Option<Numbers> {
        let mut children: SmallVec<[_; 16]> =
            moves.iter().map(|point| (point, self.after(board, attacker, point))).collect();
        loop {
            let (mut best, mut second, mut sum) = ((INFINITE, 0), INFINITE, 0);
            for (place, (_, child)) in children.iter().enumerate() {
                (best, second) = (best.min((child.to_lose, place)), second.min(child.to_lose.max(best.0)));
                sum = (sum + child.to_win).min(INFINITE - 1);
            }
            if best.0 == 0 || sum == 0 {
                let (wins, plies) = (
                    best.0 == 0,
                    children.iter().filter(|child| best.0 > 0 || child.1.to_lose == 0).map(|child| child.1.plies),
                );
                let plies = if wins { plies.min() } else { plies.max() }.unwrap_or(0);
                return Some(Numbers::settled(
                    wins,
                    if wins == (board.mover() == attacker) { usize::from(plies) + 1 } else { 0 },
                ));
            } else if best.0 >= limits.0 || sum >= limits.1 {
                return Some(Numbers { to_win: best.0, to_lose: sum, plies: 0 });
            }
            // A little slack saves going back and forth between two moves (Pawlewicz and Lew, 2006).
            let (point, child) = children[best.1];
            let child_limits = (limits.1 - sum + child.to_win, limits.0.min(second + second / 4 + 1));
            board.push(point);
            let numbers = self.search(board, attacker, child_limits, meter);
            board.undo();
            children[best.1].1 = numbers?;
        }
    }

    /// The numbers after `point`. For a new position they are a guess: a threat that builds on other lines is promising.
    fn after(&self, board: &Board, attacker: Colour, point: Point) -> Numbers {
        self.tables[attacker as usize].get(&board.key_after(board.mover(), point)).copied().unwrap_or_else(|| {
            let shapes = board.shapes(attacker, point);
            let strength = shapes.fours() + shapes.count(Shape::Three) + shapes.threes();
            let to_lose = if board.mover() == attacker { [8, 6, 4, 2, 1][strength.min(4) as usize] } else { 1 };
            Numbers { to_win: if board.mover() == attacker { 1 } else { 3 }, to_lose, plies: 0 }
        })
    }

    /// The attacker's quickest proven moves against the defender's slowest.
    fn line(&self, board: &mut Board, attacker: Colour) -> Vec<Point> {
        let moves = match options(board, attacker) {
            Ok(moves) => moves
                .iter()
                .map(|point| (self.after(board, attacker, point).plies, point))
                .filter(|proven| proven.0 > 0),
            Err(line) => return line.unwrap_or_default(),
        };
        let Some((_, point)) = (if board.mover() == attacker { moves.min() } else { moves.max() }) else {
            return Vec::new();
        };
        board.push(point);
        let rest = self.line(board, attacker);
        board.undo();
        [vec![point], rest].concat()
    }
}

/// The moves to search. If there are none, the attacker's winning line, or `None` if the attack is over.
fn options(board: &mut Board, attacker: Colour) -> Result<Points, Option<Vec<Point>>> {
    if board.empty().is_empty() {
        return Err(None);
    }
    match (demand(board), board.mover() == attacker) {
        (Demand::Win(point), true) => Err(Some(vec![point])),
        (Demand::Lose(_), false) => Err(Some(Vec::new())),
        (Demand::Win(_) | Demand::Nothing, false) | (Demand::Lose(_), true) => Err(None),
        (Demand::Block(point), _) => Ok(Points::from_iter([point])),
        (Demand::Defend(moves), false) => Ok(moves),
        (demand, true) => {
            quick_win(board).map_or(Ok(()), |line| Err(Some(line)))?;
            let threats = board.points_that(attacker, Makes::Four) | board.points_that(attacker, Makes::Three);
            Ok(if let Demand::Defend(moves) = demand { moves & threats } else { board.allowed(attacker, threats) })
        }
    }
}
