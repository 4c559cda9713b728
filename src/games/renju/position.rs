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

pub fn tactics(board: &mut Board) -> Tactics {
    if let Some(ending) = board.ending() {
        let result = ending
            .winner()
            .map_or(Ordering::Equal, |winner| if winner == board.mover() { Ordering::Greater } else { Ordering::Less });
        return Tactics::Proven(result, None);
    }
    let moves = match demand(board) {
        Demand::Win(point) => return Tactics::Proven(Ordering::Greater, Some(point)),
        Demand::Lose(point) => return Tactics::Proven(Ordering::Less, Some(point)),
        Demand::Block(point) => return Tactics::Forced(point),
        Demand::Defend(moves) => moves,
        Demand::Nothing => board.allowed(board.mover(), board.arena()),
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
    /// Judging a forbidden point puts stones down for a moment, even where the trait only looks.
    state: RefCell<(Board, Pass)>,
}

impl<'a> Position<'a> {
    pub fn new(network: &'a Network, board: Board) -> Self {
        Self { network, state: RefCell::new((board, Pass::new())) }
    }

    fn judge(&self, mut priors: Option<&mut Vec<(Point, f32)>>) -> Appraisal {
        let (board, pass) = &mut *self.state.borrow_mut();
        // A forced move is played out, so that the network sees only quiet positions.
        let (us, start) = (board.mover(), board.moves().len());
        let appraisal = loop {
            match tactics(board) {
                Tactics::Forced(point) => {
                    priors.take().into_iter().for_each(|priors| priors.push((point, 1.0)));
                    board.push(point);
                }
                Tactics::Proven(result, point) => {
                    priors.into_iter().for_each(|priors| priors.extend(point.map(|point| (point, 1.0))));
                    break Appraisal::Proven(result);
                }
                Tactics::Open(moves) => {
                    pass.run(self.network, board, if priors.is_some() { moves } else { Points::default() });
                    priors.into_iter().for_each(|priors| priors.extend(&pass.policy));
                    break Appraisal::Estimate(pass.value());
                }
            }
        };
        let appraisal = if board.mover() == us { appraisal } else { appraisal.reversed() };
        (start..board.moves().len()).for_each(|_| _ = board.undo());
        appraisal
    }

    /// A quick win is better than a slow one.
    fn score(&self, result: Ordering) -> Score {
        result as Score * (WIN - self.state.borrow().0.moves().len() as Score)
    }
}

impl Game for Position<'_> {
    type Move = Point;

    fn allows_reductions(&self) -> bool {
        true
    }

    fn side(&self) -> bool {
        self.state.borrow().0.mover() == Colour::Black
    }

    fn outcome(&self) -> Option<Score> {
        let Tactics::Proven(result, _) = tactics(&mut self.state.borrow_mut().0) else { return None };
        Some(self.score(result))
    }

    fn moves(&self, moves: &mut Vec<Point>) {
        let mut priors = Vec::new();
        self.judge(Some(&mut priors));
        priors.sort_unstable_by(|one, other| other.1.total_cmp(&one.1));
        moves.extend(priors.iter().take(ALPHA_BETA_WIDTH).map(|prior| prior.0));
    }

    fn play(&mut self, point: Point) {
        self.state.get_mut().0.push(point);
    }

    fn undo(&mut self, _: Point) {
        self.state.get_mut().0.undo();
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
        self.state.borrow().0.key()
    }
}
