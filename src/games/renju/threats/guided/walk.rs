//! The position that is being searched, and the way to it.

use crate::renju::{Board, Ply, Point, limits::LimitMeter};

/// What a killer is filed under: the last attack, and the reply to it or any reply.
pub type KillerKey = (Point, Option<Point>);

pub struct Walk<'a, 'b> {
    pub board: &'a mut Board,
    pub meter: &'a mut LimitMeter<'b>,
    /// The attacker has the first turn.
    path: Vec<Ply>,
    /// The most plies that the whole win may have.
    limit: usize,
}

impl<'a, 'b> Walk<'a, 'b> {
    pub fn new(board: &'a mut Board, meter: &'a mut LimitMeter<'b>, limit: usize) -> Self {
        Self { board, meter, path: Vec::new(), limit }
    }

    /// Whether the attacker is to move.
    pub fn attacks(&self) -> bool {
        self.path.len().is_multiple_of(2)
    }

    /// The plies that are left, counted from the attacker's last move if the defender is to move.
    pub fn plies(&self) -> usize {
        self.limit.saturating_sub(self.path.len() / 2 * 2)
    }

    pub fn has_pass(&self) -> bool {
        self.path.contains(&Ply::Pass)
    }

    pub fn last_attack(&self) -> Point {
        self.path.last().and_then(|ply| ply.point()).expect("the attacker has just moved")
    }

    pub fn killer_keys(&self) -> impl Iterator<Item = KillerKey> {
        let last = self.path.last_chunk().and_then(|&[attack, reply]| Some((attack.point()?, reply.point())));
        last.into_iter().flat_map(|(attack, reply)| [(attack, reply), (attack, None)])
    }

    pub fn enter(&mut self, ply: Ply) {
        self.path.push(ply);
        match ply {
            Ply::Stone(point) => self.board.push(point),
            Ply::Pass => self.board.pass(),
        }
    }

    pub fn leave(&mut self) {
        if self.path.pop() == Some(Ply::Pass) {
            self.board.pass();
        } else {
            self.board.undo();
        }
    }
}
