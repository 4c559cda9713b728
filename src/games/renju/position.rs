//! Renju as a game to search. Forced play is settled by the threats, and the rest by the network.

use std::{cell::RefCell, cmp::Ordering};

use super::{
    Board, Colour, Network, Point,
    network::Pass,
    point::Points,
    threats::{Demand, demand, last_resort, quick_win},
};
use crate::search::{Appraisal, Estimate, Game, Score, WIN};

/// Alpha-beta tries this many of the policy's best moves.
const ALPHA_BETA_WIDTH: usize = 10;

/// What can be said of a position without the network.
pub enum Tactics {
    /// The result for the side to move, and a move that gets it unless the game is over.
    Proven(Ordering, Option<Point>),
    /// Any other move loses.
    Forced(Point),
    /// The moves that are worth a thought.
    Open(Points),
}

pub fn tactics(board: &mut Board, network: &Network) -> Tactics {
    if let Some(ending) = board.ending() {
        return Tactics::Proven(ending.result_for(board.mover()), None);
    }
    let moves = match demand(board) {
        Demand::Win(point) => return Tactics::Proven(Ordering::Greater, Some(point)),
        Demand::Lose(point) => return Tactics::Proven(Ordering::Less, Some(point)),
        Demand::Block(point) => return Tactics::Forced(point),
        Demand::Defend(moves) => moves,
        Demand::Nothing => board.allowed(board.mover(), board.arena(network.reach())),
    };
    match quick_win(board) {
        Some(line) => Tactics::Proven(Ordering::Greater, Some(line[0])),
        None if moves.is_empty() => Tactics::Forced(last_resort(board)),
        None => Tactics::Open(moves),
    }
}

#[derive(Clone)]
pub struct Position<'a> {
    network: &'a Network,
    /// The policy's logits are divided by this.
    pub temperature: f32,
    /// Judging a forbidden point puts stones down for a moment, even where the trait only looks.
    board: RefCell<Board>,
    pass: RefCell<Pass>,
}

impl<'a> Position<'a> {
    pub fn new(network: &'a Network, board: Board) -> Self {
        Self {
            network,
            temperature: network.search().temperature,
            board: RefCell::new(board),
            pass: RefCell::new(Pass::new()),
        }
    }

    /// Appraises the position, and lists its moves in `priors` if those are wanted.
    fn judge(&self, mut priors: Option<&mut Vec<(Point, f32)>>) -> Appraisal {
        let board = &mut *self.board.borrow_mut();
        let us = board.mover();
        let start = board.moves().len();
        // A forced move is played out, so that the network sees only quiet positions.
        let appraisal = loop {
            match tactics(board, self.network) {
                Tactics::Forced(point) => {
                    if let Some(priors) = priors.take() {
                        priors.push((point, 1.0));
                    }
                    board.push(point);
                }
                Tactics::Proven(result, point) => {
                    if let Some(priors) = priors {
                        priors.extend(point.map(|point| (point, 1.0)));
                    }
                    break Appraisal::Proven(result);
                }
                Tactics::Open(moves) => {
                    let mut pass = self.pass.borrow_mut();
                    pass.temperature = self.temperature;
                    pass.run(self.network, board, if priors.is_some() { moves } else { Points::default() });
                    if let Some(priors) = priors {
                        priors.extend(&pass.policy);
                    }
                    break Appraisal::Estimate(pass.value());
                }
            }
        };
        let appraisal = if board.mover() == us { appraisal } else { appraisal.reversed() };
        for _ in start..board.moves().len() {
            board.undo();
        }
        appraisal
    }

    /// A quick win is better than a slow one.
    fn score(&self, result: Ordering) -> Score {
        result as Score * (WIN - self.board.borrow().moves().len() as Score)
    }
}

impl Game for Position<'_> {
    type Move = Point;

    fn allows_reductions(&self) -> bool {
        true
    }

    fn side(&self) -> bool {
        self.board.borrow().mover() == Colour::Black
    }

    fn outcome(&self) -> Option<Score> {
        let Tactics::Proven(result, _) = tactics(&mut self.board.borrow_mut(), self.network) else { return None };
        Some(self.score(result))
    }

    fn moves(&self, moves: &mut Vec<Point>) {
        let mut priors = Vec::new();
        self.judge(Some(&mut priors));
        priors.sort_unstable_by(|(_, one), (_, other)| other.total_cmp(one));
        moves.extend(priors.iter().take(ALPHA_BETA_WIDTH).map(|&(point, _)| point));
    }

    fn play(&mut self, point: Point) {
        self.board.get_mut().push(point);
    }

    fn undo(&mut self, _: Point) {
        self.board.get_mut().undo();
    }

    fn evaluate(&mut self) -> Estimate {
        match self.judge(None) {
            Appraisal::Proven(result) => Estimate { score: self.score(result), settled: true },
            Appraisal::Estimate(value) => {
                Estimate { score: (2000.0 * value.clamp(-0.9999, 0.9999).atanh()) as Score, settled: false }
            }
        }
    }

    fn appraise(&mut self, priors: &mut Vec<(Point, f32)>) -> Appraisal {
        self.judge(Some(priors))
    }

    fn key(&self) -> u64 {
        self.board.borrow().key()
    }
}
