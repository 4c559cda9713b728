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
type Sample = ([f32; FEATURES.len()], f32);

fn self_play(seed: u64) -> Vec<Sample> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let size = (rng.usize(12..26), rng.usize(12..22));
    let mut game = Game::new(Rules::Google, Board::standard(Rules::Google, 2, Some(size), seed).unwrap());
    let mut searcher = Lookahead::new(Budget::Nodes(3000));
    let (mut leads, blunder_round) = (Vec::new(), rng.usize(1..25));
    loop {
        let split = searcher.split(&Situation::new(&game, 0));
        if split.apart || game.to_move().is_empty() {
            break;
        }
        // One random round varies the games. Only what follows it says who should win.
        let blunders = game.round() == blunder_round;
        leads.push(split.lead.map(|lead| lead as f32 * split.scale()));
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
    let score = f32::from(lasts[0].cmp(&lasts[1]) as i8 + 1) / 2.0;
    leads.into_iter().map(|lead| (lead, score)).collect()
}

fn main() {
    let games = std::env::args().nth(1).map_or(4000, |games| games.parse().expect("a number of games"));
    let samples: Vec<Sample> = (1 << 32..(1 << 32) + games).into_par_iter().flat_map(self_play).collect();

    // Newton's method, one weight at a time. The counts are much alike, so it takes many sweeps.
    let mut weights = [0.0; FEATURES.len()];
    let mut log_odds = vec![0.0_f32; samples.len()];
    for feature in (0..FEATURES.len()).cycle().take(3000 * FEATURES.len()) {
        let (mut slope, mut curvature) = (0.0, 0.0);
        for ((lead, score), log_odds) in samples.iter().zip(&log_odds) {
            let chance = 1.0 / (1.0 + (-log_odds).exp());
            slope += (score - chance) * lead[feature];
            curvature += chance * (1.0 - chance) * lead[feature].powi(2);
        }
        let change = 1.8 * slope / curvature;
        weights[feature] += change;
        log_odds.iter_mut().zip(&samples).for_each(|(log_odds, sample)| *log_odds += change * sample.0[feature]);
    }
    println!("{} positions from {games} games", samples.len());
    FEATURES.iter().zip(weights).for_each(|(name, weight)| println!("{:6.0}  {name}", 1000.0 * weight));
}
