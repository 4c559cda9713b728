//! Minimax as in the textbook: every move, to the full depth.

use super::{Budget, Game, Meter, Score, Solution};

/// Scores `game` by looking `depth` moves ahead, or returns `None` if `budget` runs out.
pub fn minimax<G: Game>(game: &mut G, depth: u16, budget: Budget) -> Option<Solution<G::Move>> {
    let mut meter = Meter::new(budget);
    let (score, best) = visit(game, depth, &mut Vec::new(), &mut meter)?;
    Some(Solution { score, best, nodes: meter.nodes() })
}

fn visit<G: Game>(
    game: &mut G,
    depth: u16,
    stack: &mut Vec<G::Move>,
    meter: &mut Meter,
) -> Option<(Score, Option<G::Move>)> {
    meter.spend(1)?;
    if let Some(score) = game.outcome().or_else(|| (depth == 0).then(|| game.evaluate().score)) {
        return Some((score, None));
    }
    let (side, first) = (game.side(), stack.len());
    game.moves(stack);
    let mut best = (Score::MIN, None);
    for index in first..stack.len() {
        let step = stack[index];
        game.play(step);
        let sign = if game.side() == side { 1 } else { -1 };
        let reply = visit(game, depth - 1, stack, meter);
        game.undo(step);
        if sign * reply?.0 > best.0 {
            best = (sign * reply?.0, Some(step));
        }
    }
    stack.truncate(first);
    Some(best)
}
