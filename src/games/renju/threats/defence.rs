//! Which moves defend against a threatened win.

use std::cmp::Reverse;

use serde::Serialize;

use super::guided::Guided;
use crate::{
    renju::{
        Board, Network, Point,
        limits::{LimitMeter, Limits},
    },
    search::Budget,
};

/// Each move gets so many nodes in the first round, and several times as many in each later one.
const FIRST_ROUND: u64 = 500;
const GROWTH: u64 = 4;
/// The most of the budget for finding the threat, for the wins against each move, and for those that need calm moves.
const THREAT_SHARE: f64 = 0.3;
const MOVES_SHARE: f64 = 0.7;
const CALM_SHARE: f64 = 0.3;

/// What becomes of each legal move of the side to move, if the other side threatens to win.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Defences {
    /// How the other side would win after a pass. If no such win was found, this and the other lists are empty.
    pub threat: Vec<Point>,
    /// The moves after which its fours, threes and quiet threats were all tried, and no win was found.
    pub hold: Vec<Point>,
    /// The moves after which no win was found before the budget ended.
    pub open: Vec<Point>,
    /// The moves that lose, each with the other side's win. The longest comes first.
    pub lose: Vec<(Point, Vec<Point>)>,
}

impl Defences {
    /// Tries every legal move on `board`, within `budget` for them all.
    pub fn find(board: &Board, budget: Budget) -> Self {
        let mut board = board.clone();
        if board.ending().is_some() {
            return Self::default();
        }
        let network = Network::shipped();
        let mut meter = Limits::new(budget).meter();
        let mut part = meter.part(THREAT_SHARE);
        board.pass();
        let threat = Guided::new(&network).line(&mut board, &mut part).flatten();
        board.pass();
        meter.charge(&part);
        let Some(threat) = threat else { return Self::default() };

        let legal = board.allowed(board.mover(), board.empty()).iter().collect();
        let mut part = meter.part(MOVES_SHARE);
        let mut defences = Self::try_moves(legal, Guided::without_calm_moves(&network), &mut board, &mut part);
        meter.charge(&part);
        // Calm moves are seldom ruled out, so this search can only find more losses.
        let lose =
            Self::try_moves(defences.moves().collect(), Guided::new(&network), &mut board, &mut meter.part(CALM_SHARE))
                .lose;
        for moves in [&mut defences.hold, &mut defences.open] {
            moves.retain(|point| lose.iter().all(|(losing, _)| losing != point));
            moves.sort();
        }
        defences.lose.extend(lose);
        defences.lose.sort_by_key(|(point, line)| (Reverse(line.len()), *point));
        Self { threat, ..defences }
    }

    /// Sorts `moves` into the lists. A hard one must not starve the others, so they are searched in rounds.
    fn try_moves(moves: Vec<Point>, mut guided: Guided, board: &mut Board, meter: &mut LimitMeter) -> Self {
        let mut defences = Self { open: moves, ..Self::default() };
        let mut nodes = FIRST_ROUND;
        while !defences.open.is_empty() && meter.count().is_some() && !guided.is_full() {
            for point in std::mem::take(&mut defences.open) {
                let mut part = meter.up_to(nodes);
                board.push(point);
                let win = if board.ending().is_some() { Some(None) } else { guided.line(board, &mut part) };
                board.undo();
                meter.charge(&part);
                match win {
                    Some(Some(line)) => defences.lose.push((point, line)),
                    Some(None) => defences.hold.push(point),
                    None => defences.open.push(point),
                }
            }
            nodes = nodes.saturating_mul(GROWTH);
        }
        defences
    }

    /// The moves against which no win was found.
    pub fn moves(&self) -> impl Iterator<Item = Point> {
        self.hold.iter().chain(&self.open).copied()
    }
}
