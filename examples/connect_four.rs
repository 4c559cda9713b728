//! Connect Four on `search`: one `Game`, played by alpha-beta against Monte Carlo tree search.

use ludologic::search::{AlphaBeta, Budget, Estimate, Game, Mcts, Score, WIN, mix};

/// The discs of the side to move and of the other, as bits. A column has seven, and its top one stays empty.
#[derive(Default)]
struct ConnectFour {
    discs: [u64; 2],
    heights: [u8; 7],
}

/// The rows of so many discs, in all four directions.
fn rows(discs: u64, length: u32) -> Score {
    [1, 6, 7, 8]
        .iter()
        .map(|step| (1..length).fold(discs, |row, k| row & discs >> (k * step)).count_ones() as Score)
        .sum()
}

impl Game for ConnectFour {
    type Move = usize;

    fn side(&self) -> bool {
        self.heights.iter().sum::<u8>() % 2 == 0
    }

    fn outcome(&self) -> Option<Score> {
        let played = Score::from(self.heights.iter().sum::<u8>());
        if rows(self.discs[1], 4) > 0 { Some(played - WIN) } else { (played == 42).then_some(0) }
    }

    fn moves(&self, moves: &mut Vec<usize>) {
        moves.extend([3, 2, 4, 1, 5, 0, 6].into_iter().filter(|&column| self.heights[column] < 6));
    }

    fn play(&mut self, column: usize) {
        self.discs = [self.discs[1], self.discs[0] | 1 << (7 * column + usize::from(self.heights[column]))];
        self.heights[column] += 1;
    }

    fn undo(&mut self, column: usize) {
        self.heights[column] -= 1;
        self.discs = [self.discs[1] ^ 1 << (7 * column + usize::from(self.heights[column])), self.discs[0]];
    }

    fn evaluate(&mut self) -> Estimate {
        let [ours, theirs] = self.discs.map(|discs| 40 * rows(discs, 2) + 200 * rows(discs, 3));
        Estimate { score: ours - theirs, settled: false }
    }

    fn key(&self) -> u64 {
        mix(mix(self.discs[0]) ^ self.discs[1])
    }
}

const BUDGET: Budget = Budget::Nodes(50_000);

fn main() {
    let (mut game, mut alpha_beta, mut tree) = (ConnectFour::default(), AlphaBeta::new(1 << 16), Mcts::new(1 << 26));
    while game.outcome().is_none() {
        let column = if game.side() {
            alpha_beta.analyse(&mut game, BUDGET).moves[0].0
        } else {
            tree.search(&mut game, BUDGET).moves[0].step
        };
        print!("{} ", column + 1);
        game.play(column);
    }
    let last = if game.side() { "Tree search" } else { "Alpha-beta" };
    println!("\n{}", if game.outcome() == Some(0) { "A draw.".into() } else { format!("{last} wins.") });
}

#[test]
fn both_searches_make_a_three_that_is_open_at_both_ends() {
    let mut game = ConnectFour::default();
    [1, 1, 2, 2].into_iter().for_each(|column| game.play(column));
    assert_eq!(AlphaBeta::new(1 << 10).analyse(&mut game, BUDGET).moves[0].0, 3);
    assert_eq!(Mcts::new(1 << 26).search(&mut game, BUDGET).moves[0].step, 3);
}
