//! Sample positions, to try a player on without a match.

use fastrand::Rng;

use super::{Board, Game, Rules};
use crate::play::{Game as _, workbench::Position};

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

/// Positions to check an encoding on, under all the rules. The small boards come first, and soon get cramped.
pub fn rehearsals() -> impl Iterator<Item = Position<Game>> {
    let cramped = (0..24).map(|seed| ([Rules::Google, Rules::Codingame][seed % 2], 2, (5 + seed % 3, 5)));
    let roomy = [(Rules::Google, 2, (9, 9)), (Rules::Codingame, 3, (12, 8)), (Rules::Course, 4, (30, 20))];
    (0..).zip(cramped.chain(roomy)).flat_map(|(seed, (rules, players, size))| {
        let games = sample_positions(rules, players, size, seed);
        games.filter(|game| game.to_move().contains(&0) && game.can_move(0)).map(move |game| Position {
            game,
            seat: 0,
            seed,
        })
    })
}
