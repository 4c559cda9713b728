//! Alpha-beta against minimax, on random games with transpositions and extra turns, and
//! Monte Carlo tree search against alpha-beta.

use ludologic::{
    nim::{Convention, Position, Rules},
    search::{AlphaBeta, Appraisal, Budget, Estimate, Game, Mcts, Score, WIN, minimax, mix},
};

/// A position is the sum of the moves so far, so many orders lead to it. All else is its hash.
struct Noise {
    seed: u64,
    sum: u64,
    plies: u64,
}

impl Game for Noise {
    type Move = u64;

    fn side(&self) -> bool {
        self.key() % 5 < 2
    }

    fn outcome(&self) -> Option<Score> {
        (self.plies == 7 || (self.plies > 1 && self.key().is_multiple_of(13)))
            .then(|| [-WIN, -7, 0, 3, 20, WIN][(self.key() >> 8) as usize % 6])
    }

    fn moves(&self, moves: &mut Vec<u64>) {
        moves.extend(0..=(self.key() >> 16) % 4);
    }

    fn play(&mut self, step: u64) {
        (self.sum, self.plies) = (self.sum + (1 << (4 * step)), self.plies + 1);
    }

    fn undo(&mut self, step: u64) {
        (self.sum, self.plies) = (self.sum - (1 << (4 * step)), self.plies - 1);
    }

    fn evaluate(&mut self) -> Estimate {
        Estimate { score: (self.key() >> 24) as Score % 30, settled: false }
    }

    fn key(&self) -> u64 {
        mix(self.seed << 32 | self.sum)
    }
}

#[test]
fn every_depth_and_table_size_gives_the_minimax_score() {
    for (seed, entries) in itertools::iproduct!(0..400, [0, 7, 4096]) {
        let (mut game, mut searcher) = (Noise { seed, sum: 0, plies: 0 }, AlphaBeta::new(entries));
        for depth in 1..=7 {
            let expected = minimax(&mut game, depth, Budget::UNLIMITED).unwrap().score;
            assert_eq!(
                searcher.search(&mut game, depth, Budget::UNLIMITED).unwrap().score,
                expected,
                "seed {seed}, depth {depth}"
            );
        }
    }
}

#[test]
fn deepening_scores_every_move_as_minimax_does_and_stops_at_its_budget() {
    for seed in 0..400 {
        let mut game = Noise { seed, sum: 0, plies: 0 };
        for (step, score) in AlphaBeta::new(4096).analyse(&mut game, Budget::UNLIMITED).moves {
            let side = game.side();
            game.play(step);
            let reply = minimax(&mut game, 7, Budget::UNLIMITED).unwrap().score;
            assert_eq!(score, if game.side() == side { reply } else { -reply }, "seed {seed}");
            game.undo(step);
        }
        let hurried = AlphaBeta::new(4096).analyse(&mut game, Budget::Nodes(20));
        assert!(hurried.nodes < 30 && !hurried.moves.is_empty() && game.plies == 0, "{hurried:?}");
    }
}

#[test]
fn tree_search_proves_what_alpha_beta_does_on_any_number_of_threads() {
    let mut rng = fastrand::Rng::with_seed(0);
    for round in 0..120 {
        let rules = Rules::new([Convention::Normal, Convention::Misere][round % 2]);
        let mut game = Position::new(&rules, &[rng.u64(1..6), rng.u64(..6), rng.u64(..6)]);
        let (key, threads) = (game.key(), (1 + round % 3).try_into().unwrap());
        let best = Mcts::new(1 << 20).search_on(threads, &mut game, Budget::Nodes(1_000_000)).moves[0];
        assert_eq!(game.key(), key);
        let solve = |game: &mut Position| AlphaBeta::new(1 << 10).solve(game, Budget::UNLIMITED).unwrap().score.cmp(&0);
        assert_eq!(best.appraisal, Appraisal::Proven(solve(&mut game)));
        game.play(best.step);
        assert_eq!(best.appraisal, Appraisal::Proven(solve(&mut game).reverse()));
    }
}
