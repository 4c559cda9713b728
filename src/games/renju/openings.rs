//! Random openings that are about even.

use fastrand::Rng;

use super::{Board, Network, Point, position::Position};
use crate::search::{Budget, Mcts};

/// A few more stones near each other on `start`: of some random tries, the one that `network` finds most even.
pub fn random_opening(start: &Board, network: &Network, seed: u64) -> Board {
    const TRIES: usize = 8;
    const SIMULATIONS: u64 = 60;
    let mut rng = Rng::with_seed(seed);
    let tries = (0..TRIES).map(|_| scatter_stones(start, 5, 3..8, &mut rng));
    most_even(tries, network, SIMULATIONS).unwrap_or_else(|| start.clone())
}

/// The same for self-play, which needs more variety: some are longer, wider or less even.
pub(super) fn varied_opening(start: &Board, network: &Network, rng: &mut Rng) -> Board {
    const SIMULATIONS: u64 = 8;
    let tries = rng.usize(3..16);
    let square = rng.usize(4..9).min(start.size());
    let stones = if rng.usize(..4) == 0 { 1..14 } else { 2..8 };
    let tries = (0..tries).map(|_| scatter_stones(start, square, stones.clone(), rng));
    most_even(tries, network, SIMULATIONS).unwrap_or_else(|| start.clone())
}

/// So many openings of three stones on the `empty` board, each the most even of some random tries.
pub(super) fn three_stone_openings(empty: &Board, network: &Network, count: usize, rng: &mut Rng) -> Vec<Board> {
    const TRIES: usize = 12;
    const SIMULATIONS: u64 = 2;
    let square = empty.size().min(8);
    let mut tries =
        std::iter::repeat_with(|| scatter_stones(empty, square, 3..4, rng)).filter(|board| board.moves().len() == 3);
    (0..count).filter_map(|_| most_even(tries.by_ref().take(TRIES), network, SIMULATIONS)).collect()
}

/// Some more `stones`, in a `square` that tends to lie near the middle.
fn scatter_stones(start: &Board, square: usize, stones: std::ops::Range<usize>, rng: &mut Rng) -> Board {
    let places = start.size() - square + 1;
    let [column, row] = [(); 2].map(|()| (rng.usize(..places) + rng.usize(..places)) / 2);
    let mut board = start.clone();
    for _ in 0..rng.usize(stones) {
        // A point that is taken only makes the opening shorter.
        let _ = Point::new(column + rng.usize(..square), row + rng.usize(..square)).map(|point| board.play(point));
    }
    board
}

fn most_even(boards: impl Iterator<Item = Board>, network: &Network, simulations: u64) -> Option<Board> {
    let judged = boards.map(|board| (imbalance(&board, network, simulations), board));
    judged.min_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, board)| board)
}

/// From 0 for an even position to 1 for a decided one, and more for one that is over.
pub(super) fn imbalance(board: &Board, network: &Network, simulations: u64) -> f32 {
    let survey = Mcts::new(usize::MAX).search(&mut Position::new(network, board.clone()), Budget::Nodes(simulations));
    survey.moves.first().map_or(2.0, |best| best.appraisal.value().abs())
}
