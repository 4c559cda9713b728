//! One game of self-play, in which the search's visits are kept as the policy to learn.

use std::cmp::Ordering;

use fastrand::Rng;

use crate::{
    renju::{
        Board, Colour, Network, Point, Transcript,
        games::result_for_black,
        limits::Limits,
        position::{Position, Tactics, tactics},
        threats::Prover,
    },
    search::{Appraisal, Budget, Mcts, MoveStatistics, Survey},
};

/// The priors are flatter than in a match, so that the search can find what the network overlooks.
const PRIOR_TEMPERATURE: f32 = 1.25;
/// The solver may visit so many positions for each simulation.
const SOLVER_NODES: u64 = 2;
/// The most moves that are chosen and then refuted by the solver, before the game is given up.
const REFUTATIONS: usize = 4;
/// A move is drawn by its visits to this power. It starts low, for variety, and grows with each move.
const FIRST_POWER: f32 = 1.2;
const POWER_GROWTH: f32 = 0.15;
/// A move whose value is so much below the best one's is not drawn.
const WORST_SACRIFICE: f32 = 0.15;
/// A game that lasts so long is mostly a dead draw, and is left without a result.
const MAX_MOVES: usize = 130;

struct Player<'a> {
    network: &'a Network,
    simulations: u64,
    board: Board,
    tree: Mcts<Point>,
    prover: Prover,
    game: Transcript,
}

/// Plays on from `opening` until one side has a proven win.
pub fn play(network: &Network, opening: &Board, simulations: u64, rng: &mut Rng) -> Transcript {
    let mut tree = Mcts::new(usize::MAX);
    tree.puct = network.search().puct();
    let game = Transcript::new(opening.rule(), opening.size());
    let mut player = Player { network, simulations, board: opening.clone(), tree, prover: Prover::default(), game };
    for &point in opening.moves() {
        player.game.push(point, None, Vec::new());
    }
    while player.game.result.is_none() && player.board.moves().len() < MAX_MOVES {
        let power = FIRST_POWER + POWER_GROWTH * (player.board.moves().len() - opening.moves().len()) as f32;
        player.take_turn(power, rng);
    }
    player.game
}

impl Player<'_> {
    fn take_turn(&mut self, power: f32, rng: &mut Rng) {
        let mover = self.board.mover();
        match tactics(&mut self.board, self.network) {
            Tactics::Proven(result, _) => self.end(mover, result),
            Tactics::Forced(point) => self.play(point, None, Vec::new()),
            Tactics::Open(_) => match self.forced_win() {
                Some(line) => self.play_out(&line),
                None => self.play_searched_move(power, rng),
            },
        }
    }

    fn forced_win(&mut self) -> Option<Vec<Point>> {
        let mut meter = Limits::new(Budget::Nodes(SOLVER_NODES * self.simulations)).meter();
        self.prover.prove(&mut self.board, &mut meter)?
    }

    /// Plays the mover's winning `line`, whose positions are lessons too.
    fn play_out(&mut self, line: &[Point]) {
        let attacker = self.board.mover();
        for &point in line {
            if self.board.mover() == attacker {
                self.play(point, Some(1.0), vec![(point, 1.0)]);
            } else {
                self.play(point, Some(0.0), Vec::new());
            }
        }
        self.end(attacker, Ordering::Greater);
    }

    fn play_searched_move(&mut self, power: f32, rng: &mut Rng) {
        let mut position = Position::new(self.network, self.board.clone());
        position.temperature = PRIOR_TEMPERATURE;
        let mut budget = Budget::Nodes(self.simulations);
        for refutations in 0..=REFUTATIONS {
            let survey = self.tree.search(&mut position, budget);
            let policy = visit_shares(&survey);
            let point = draw(&survey, power, rng);
            let appraisal = survey.moves[0].appraisal;
            if appraisal.proven().is_some() || !self.loses_by_threats(point) {
                return self.play(point, Some((appraisal.value() + 1.0) / 2.0), policy);
            } else if refutations == REFUTATIONS {
                return self.play(point, None, Vec::new());
            }
            self.tree.refute(point);
            budget = Budget::Nodes(self.simulations / 2);
        }
    }

    fn loses_by_threats(&mut self, point: Point) -> bool {
        self.board.push(point);
        let loses = self.forced_win().is_some();
        self.board.undo();
        loses
    }

    fn play(&mut self, point: Point, chance: Option<f32>, policy: Vec<(Point, f32)>) {
        self.board.push(point);
        self.game.push(point, chance, policy);
    }

    fn end(&mut self, colour: Colour, result: Ordering) {
        let winner = match result {
            Ordering::Greater => Some(colour),
            Ordering::Equal => None,
            Ordering::Less => Some(colour.other()),
        };
        self.game.result = Some(result_for_black(winner));
    }
}

fn is_lost(candidate: &MoveStatistics<Point>) -> bool {
    candidate.appraisal == Appraisal::Proven(Ordering::Less)
}

/// The policy that the search found. There is none if all moves lose.
fn visit_shares(survey: &Survey<Point>) -> Vec<(Point, f32)> {
    let best = survey.moves[0];
    if best.appraisal == Appraisal::Proven(Ordering::Greater) {
        return vec![(best.step, 1.0)];
    }
    // A move's first visit is granted before anything is known of it, so half of that is taken off.
    let tried = survey.moves.iter().filter(|candidate| candidate.visits > 0 && !is_lost(candidate));
    let weights = tried.map(|candidate| (candidate.step, candidate.visits as f32 - 0.5));
    let total: f32 = weights.clone().map(|(_, weight)| weight).sum();
    weights.map(|(point, weight)| (point, weight / total)).collect()
}

/// A move that is about as good as the best, by chance.
fn draw(survey: &Survey<Point>, power: f32, rng: &mut Rng) -> Point {
    let best = survey.moves[0];
    if best.appraisal.proven().is_some() || best.visits == 0 {
        return best.step;
    }
    let weight = |candidate: &MoveStatistics<Point>| {
        let is_sound = !is_lost(candidate) && candidate.appraisal.value() > best.appraisal.value() - WORST_SACRIFICE;
        if is_sound { (candidate.visits as f32 / best.visits as f32).powf(power) } else { 0.0 }
    };
    let mut left = rng.f32() * survey.moves.iter().map(weight).sum::<f32>();
    for candidate in &survey.moves {
        left -= weight(candidate);
        if left < 0.0 {
            return candidate.step;
        }
    }
    best.step
}
