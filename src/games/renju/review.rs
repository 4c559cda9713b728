//! The review of a game: the chances after each move, the better moves, and the move that let in a forced win.

use itertools::Itertools;
use serde::Serialize;

use super::{
    Board, Colour, Diagram, Effort, Engine, Ply, Point, Solution, Thought,
    engine::reversed,
    limits::Limits,
    threats::{Demand, Guided, demand},
};
use crate::{search::Budget, text::InputError};

/// The search for each position, unless another budget is given.
pub const REVIEW_BUDGET: Budget = Budget::Nodes(2500);

const VERSION: u32 = 1;
/// A move is called worse than the engine's if it gives away so much of its player's chance.
const NOTABLE_LOSS: f32 = 0.05;
/// The solver looks for a win where the search gives the mover at least this chance.
const WORTH_SOLVING: f32 = 0.75;
/// A player who had a forced win has missed it if the chance falls below this.
const STILL_WINNING: f32 = 0.9;
/// The solver visits about this many positions in the time of one simulation.
const SOLVER_SPEED: f64 = 15.0;
/// The search for a move that would have held may take so many times a position's budget.
const DEFENCE_BUDGETS: f64 = 8.0;

/// A move that was not played.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Alternative {
    /// The move.
    #[serde(rename = "move")]
    pub point: Point,
    /// Black's chance of winning after it.
    pub chance: f32,
    /// The play that is expected, from that move on.
    pub line: Vec<Point>,
}

/// What is to be said of one move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Verdict {
    /// Its number, from 1.
    pub number: usize,
    /// Who played it.
    pub colour: Colour,
    /// The move.
    #[serde(rename = "move")]
    pub ply: Ply,
    /// Black's chance of winning after it, with a draw as half.
    pub chance: f32,
    /// Whether that is certain: the game is over, or the solver has a proof.
    pub proven: bool,
    /// A move that was clearly better.
    pub better: Option<Alternative>,
    /// The forced win that it gave the opponent, where another move would have held.
    pub lets_in: Option<Vec<Point>>,
    /// The forced win that its player had, and let go.
    pub misses: Option<Vec<Point>>,
}

/// A game, move by move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Review {
    /// The version of its JSON.
    pub version: u32,
    /// The game.
    pub game: Diagram,
    /// Black's chance before the first move.
    pub chance: f32,
    /// The number of the last move that let in a forced win.
    pub losing_move: Option<usize>,
    /// One for each move.
    pub moves: Vec<Verdict>,
}

/// What is known of one position of the game, for the side to move.
struct Finding {
    board: Board,
    chance: f32,
    is_proven: bool,
    /// The best move. There is none if the game is over.
    best: Option<Thought>,
    win: Option<Vec<Point>>,
    /// Whether the move that was played lost by force, though the best one does not.
    was_spoilt: bool,
}

impl Finding {
    fn for_black(&self, chance: f32) -> f32 {
        if self.board.mover() == Colour::Black { chance } else { reversed(chance) }
    }

    fn best_move(&self) -> Option<Ply> {
        self.best.as_ref().map(|thought| Ply::Stone(thought.line[0]))
    }

    fn set_win(&mut self, line: Vec<Point>) {
        (self.chance, self.is_proven) = (1.0, true);
        self.best = self.best.take().map(|thought| Thought { line: line.clone(), chance: 1.0, ..thought });
        self.win = Some(line);
    }
}

impl Review {
    /// Has `engine` search each position of `game` with its budget. `tell` is given the number that are done.
    ///
    /// # Errors
    ///
    /// Fails if a move is illegal.
    pub fn new(game: &Diagram, engine: &mut Engine, mut tell: impl FnMut(usize)) -> Result<Self, InputError> {
        engine.new_game();
        let mut findings = Vec::new();
        for board in game.boards()? {
            findings.push(search(engine, board));
            tell(findings.len());
        }
        // From the end, since a position is often understood only by what came of it.
        for number in (0..game.moves.len()).rev() {
            look_back(engine, &mut findings, &game.moves, number);
        }
        let turns = findings.iter().tuple_windows().zip(&game.moves).zip(1..);
        let moves = turns.map(|(((before, after), &ply), number)| verdict(number, ply, before, after)).collect_vec();
        let losing_move = moves.iter().rfind(|verdict| verdict.lets_in.is_some()).map(|verdict| verdict.number);
        let chance = findings[0].for_black(findings[0].chance);
        Ok(Self { version: VERSION, game: game.clone(), chance, losing_move, moves })
    }
}

/// What the solver may search in the time of `times` the engine's budget.
fn solver_budget(engine: &Engine, times: f64) -> Budget {
    engine.budget.times(if let Budget::Nodes(_) = engine.budget { SOLVER_SPEED * times } else { times })
}

fn search(engine: &mut Engine, mut board: Board) -> Finding {
    if let Some(ending) = board.ending() {
        let chance = (f32::from(ending.result_for(board.mover()) as i8) + 1.0) / 2.0;
        return Finding { board, chance, is_proven: true, best: None, win: None, was_spoilt: false };
    }
    let best = engine.think(&board);
    let chance = best.as_ref().map_or(0.5, |thought| thought.chance);
    let mut finding = Finding { board, chance, is_proven: false, best, win: None, was_spoilt: false };
    if chance >= WORTH_SOLVING {
        let effort = Effort { finding: solver_budget(engine, 1.5), shortening: solver_budget(engine, 0.5) };
        if let Some(proof) = Solution::find(&finding.board, effort).proof {
            finding.set_win(proof.line());
        }
    }
    finding
}

/// Corrects the finding before the move at `index` by the one after it.
fn look_back(engine: &mut Engine, findings: &mut [Finding], moves: &[Ply], index: usize) {
    let (earlier, [before, after, ..]) = findings.split_at_mut(index) else { unreachable!("a move has two positions") };
    if after.win.is_none() {
        let was_forced = before.best.as_ref().is_some_and(|thought| thought.simulations == 0);
        if was_forced && !before.is_proven && before.best_move() == Some(moves[index]) {
            before.chance = reversed(after.chance);
        }
        return;
    } else if before.win.is_some() {
        before.was_spoilt = true;
        return;
    }
    let mut previous = earlier.last_mut().zip(index.checked_sub(1).and_then(|last| moves[last].point()));
    let is_lost_already =
        previous.as_ref().is_some_and(|(finding, played)| finding.win.as_ref().is_some_and(|line| line[0] == *played));
    if !is_lost_already {
        match defence(engine, before, moves[index]) {
            Ok(point) => {
                let thought = engine.think_of(&before.board, point, Limits::new(engine.budget));
                (before.chance, before.best, before.was_spoilt) = (thought.chance, Some(thought), true);
                return;
            }
            // Nothing held, so the opponent's last move began a forced win.
            Err(resistance) => {
                if let Some((finding, played)) = previous.take_if(|(finding, _)| finding.win.is_none()) {
                    let as_played =
                        moves[index].point().into_iter().chain(after.win.iter().flatten().copied()).collect_vec();
                    let longest = if moves[index] == Ply::Pass || resistance.len() > as_played.len() {
                        resistance
                    } else {
                        as_played
                    };
                    finding.set_win([vec![played], longest].concat());
                }
            }
        }
    }
    (before.chance, before.is_proven, before.best) = (0.0, true, None);
}

/// The best move other than the one `played` against which no forced win is found, or else the longest resistance.
fn defence(engine: &Engine, finding: &Finding, played: Ply) -> Result<Point, Vec<Point>> {
    let mut board = finding.board.clone();
    let possible = match demand(&mut board) {
        Demand::Win(point) => return Ok(point),
        Demand::Lose(_) => Default::default(),
        Demand::Block(point) => std::iter::once(point).collect(),
        Demand::Defend(moves) => moves,
        Demand::Nothing => board.allowed(board.mover(), board.empty()),
    };
    let ranked = finding.best.iter().flat_map(|thought| engine.ranked_moves(&finding.board, thought));
    let moves =
        ranked.chain(possible.iter()).unique().filter(|&point| possible.contains(point) && Ply::Stone(point) != played);
    let mut guided = Guided::new(engine.network());
    let mut meter = Limits::new(solver_budget(engine, DEFENCE_BUDGETS)).meter();
    let mut resistance = Vec::new();
    for point in moves {
        let mut part = meter.part(0.5);
        board.push(point);
        let win = guided.line(&mut board, &mut part).flatten();
        board.undo();
        meter.charge(&part);
        let Some(win) = win else { return Ok(point) };
        if win.len() >= resistance.len() {
            resistance = [vec![point], win].concat();
        }
    }
    Err(resistance)
}

fn verdict(number: usize, ply: Ply, before: &Finding, after: &Finding) -> Verdict {
    let kept = reversed(after.chance);
    let other = before.best.as_ref().filter(|_| before.best_move() != Some(ply));
    let better = other.filter(|_| before.was_spoilt || before.chance - kept >= NOTABLE_LOSS);
    Verdict {
        number,
        colour: before.board.mover(),
        ply,
        chance: after.for_black(after.chance),
        proven: after.is_proven,
        better: better.map(|thought| Alternative {
            point: thought.line[0],
            chance: before.for_black(before.chance),
            line: thought.line.clone(),
        }),
        lets_in: after.win.clone().filter(|_| before.was_spoilt),
        misses: before.win.clone().filter(|_| other.is_some() && kept < STILL_WINNING),
    }
}
