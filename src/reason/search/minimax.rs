//! Minimax as in the textbook: every move, to the full depth.

use super::{Budget, Game, Meter, Score, Solution};

/// Scores `game` by looking `depth` moves ahead, or returns `None` if `budget` runs out.
pub fn minimax<G: Game>(game: &mut G, depth: u16, budget: Budget) -> Option<Solution<G::Move>> {
    let mut meter = Meter::new(budget);
    let (score, best) = visit(game, depth, &mut Vec::new(), &mut meter)?;
    Some(Solution { score, best, nodes: meter.nodes() })
}

/// The position's score and a move that gets it. `stack` holds the moves of every position on the line.
fn visit<G: Game>(
    game: &mut G,
    depth: u16,
    stack: &mut Vec<G::Move>,
    meter: &mut Meter,
) -> Option<(Score, Option<G::Move>)> {
    meter.spend(1)?;
    if let Some(score) = game.outcome() {
        return Some((score, None));
    }
    if depth == 0 {
        return Some((game.evaluate().score, None));
    }
    let side = game.side();
    let first = stack.len();
    game.moves(stack);
    let mut best_score = Score::MIN;
    let mut best_move = None;
    for index in first..stack.len() {
        let step = stack[index];
        game.play(step);
        let sign = if game.side() == side { 1 } else { -1 };
        let reply = visit(game, depth - 1, stack, meter);
        game.undo(step);
        let (reply_score, _) = reply?;
        let score = sign * reply_score;
        if score > best_score {
            best_score = score;
            best_move = Some(step);
        }
    }
    stack.truncate(first);
    Some((best_score, best_move))
}
