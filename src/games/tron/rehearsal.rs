//! Sample positions, to try a player on without a match.

use fastrand::Rng;

use super::{Board, Game, Rules, Turn};
use crate::play::{Error, Player};

/// Positions from one game of random safe moves, which mostly keep straight on.
pub fn sample_positions(rules: Rules, players: usize, size: (usize, usize), seed: u64) -> impl Iterator<Item = Game> {
    let mut rng = Rng::with_seed(seed);
    let start = Board::standard(rules, players, Some(size), seed).ok().map(|board| Game::new(rules, board));
    std::iter::successors(start, move |game| {
        let mut wander = |seat| {
            let straight =
                game.heading(seat).filter(|&step| rng.u8(..4) > 0 && game.safe_moves(seat).any(|safe| safe == step));
            straight.or_else(|| rng.choice(game.safe_moves(seat).collect::<Vec<_>>()))
        };
        let mut next = game.clone();
        next.play(&game.to_move().into_iter().map(&mut wander).collect::<Vec<_>>());
        Some(next).filter(|next| !next.to_move().is_empty())
    })
}

/// Asks `player` for its move in sample positions under all the rules, and returns their number.
///
/// # Errors
///
/// Fails where the player does.
pub fn rehearse(player: &mut dyn Player<Game>) -> Result<usize, Error> {
    let tables = [(Rules::Google, 2, (9, 9)), (Rules::Codingame, 3, (12, 8)), (Rules::Course, 4, (30, 20))];
    let mut asked = 0;
    for (seed, (rules, players, size)) in (0..).zip(tables) {
        for (steps, game) in sample_positions(rules, players, size, seed).enumerate() {
            if steps == 0 {
                player.start(&game, 0)?;
            }
            if game.to_move().contains(&0) && game.safe_moves(0).next().is_some() {
                player.decide(Turn { game: &game, seat: 0, round: game.round(), seed, explain: false })?;
                asked += 1;
            }
        }
    }
    Ok(asked)
}
