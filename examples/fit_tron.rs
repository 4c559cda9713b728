//! Fits the weights of Tron's evaluation to self-play, by logistic regression.
//!
//! `cargo run --release --example fit_tron [GAMES]` prints them, for `src/tron/lookahead/voronoi.rs`.

use itertools::Itertools;
use ludologic::{
    search::Budget,
    tron::{Board, FEATURES, Game, Lookahead, Rules, Situation},
};
use rayon::prelude::*;

/// The scaled leads of a position, and the score that its player went on to make.
type Sample = ([f64; FEATURES.len()], f64);

fn self_play(seed: u64) -> Vec<Sample> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let size = (rng.usize(15..30), rng.usize(15..23));
    let mut game = Game::new(Rules::Google, Board::standard(Rules::Google, 2, Some(size), seed).unwrap());
    let mut searcher = Lookahead::new(Budget::Nodes(2000));
    let (mut leads, blunder_round) = (Vec::new(), rng.usize(1..25));
    while !game.to_move().is_empty() {
        let split = searcher.split(&Situation::new(&game, 0));
        if split.apart {
            break;
        }
        // One random round varies the games. Only what follows it says who should win.
        let blunders = game.round() == blunder_round;
        leads.push(split.lead.map(|lead| f64::from(lead) * f64::from(split.scale())));
        if blunders {
            leads.clear();
        }
        let choose = |seat| match blunders {
            true => rng.choice(game.safe_moves(seat).collect_vec()),
            false => searcher.prospects(&Situation::new(&game, seat)).first().map(|best| best.step),
        };
        game.play(&[0, 1].map(choose));
    }
    let lasts = [0, 1].map(|seat| match game.to_move().is_empty() {
        true => Some(2 - game.ranks()[seat]),
        false => searcher.prospects(&Situation::new(&game, seat)).first().and_then(|best| best.fill),
    });
    let score = f64::from(lasts[0].cmp(&lasts[1]) as i8 + 1) / 2.0;
    leads.into_iter().map(|lead| (lead, score)).collect()
}

fn main() {
    let games = std::env::args().nth(1).map_or(4000, |games| games.parse().expect("a number of games"));
    let samples: Vec<Sample> = (1 << 32..(1 << 32) + games).into_par_iter().flat_map(self_play).collect();

    // Newton's method, with each step's equations solved by Gauss-Seidel sweeps.
    const COUNT: usize = FEATURES.len();
    let dot = |a: &[f64; COUNT], b: &[f64; COUNT]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let mut weights = [0.0; COUNT];
    for _ in 0..10 {
        let (mut slope, mut curvature, mut step) = ([0.0; COUNT], [[0.0; COUNT]; COUNT], [0.0; COUNT]);
        for (lead, score) in &samples {
            let chance = 1.0 / (1.0 + (-dot(&weights, lead)).exp());
            for i in 0..COUNT {
                slope[i] += (score - chance) * lead[i];
                (0..COUNT).for_each(|j| curvature[i][j] += chance * (1.0 - chance) * lead[i] * lead[j]);
            }
        }
        (0..COUNT)
            .cycle()
            .take(1_000_000)
            .for_each(|i| step[i] += (slope[i] - dot(&curvature[i], &step)) / curvature[i][i]);
        weights.iter_mut().zip(step).for_each(|(weight, step)| *weight += step);
    }
    println!("{} positions from {games} games", samples.len());
    FEATURES.iter().zip(weights).for_each(|(name, weight)| println!("{:6.0}  {name}", 1000.0 * weight));
}
