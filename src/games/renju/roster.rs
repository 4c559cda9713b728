//! Players by name, openings, and their tournaments.

use std::{sync::Arc, time::Duration};

use fastrand::Rng;

use super::{Board, Engine, Game, Manager, Method, Network, Point, Setup, position::Position};
use crate::{
    arena::{self, fingerprint},
    play::{Entrant, RoundRobin},
    search::{Budget, Mcts},
    text::{InputError, names_file},
};

/// The time for another engine's move when ours count nodes.
const USUAL_TIME: Duration = Duration::from_millis(300);

/// What both players of a game are given.
#[derive(Clone, Copy, Debug)]
pub struct Conditions {
    /// The search for one move.
    pub budget: Budget,
    /// How late another program may be.
    pub grace: Duration,
}

impl Conditions {
    /// Reads `default`, `blank`, `alpha-beta`, a path that ends in `.json`, or a command.
    ///
    /// # Errors
    ///
    /// Fails if weights cannot be read, or if a command's program does not exist.
    pub fn entrant(self, text: &str) -> Result<Entrant<Game>, InputError> {
        match text {
            "default" => Ok(self.engine(text, Network::shipped(), Method::Mcts)),
            "alpha-beta" => Ok(self.engine(text, Network::shipped(), Method::AlphaBeta)),
            "blank" => Ok(self.engine(text, Network::blank().into(), Method::Mcts)),
            _ if names_file(text, ".json") => Ok(self.engine(text, Network::load(text)?.into(), Method::Mcts)),
            _ => {
                let time = if let Budget::Time(time) = self.budget { time } else { USUAL_TIME };
                let other_players = "default, blank, alpha-beta, a .json file of weights";
                Entrant::command(text, move || Manager::new(time, self.grace), other_players)
            }
        }
    }

    /// Our engine under this name, with this network and this search.
    pub fn engine(self, name: &str, network: Arc<Network>, method: Method) -> Entrant<Game> {
        Entrant::new(name, move || {
            let mut engine = Engine::new(network.clone(), self.budget);
            engine.method = method;
            Ok(engine)
        })
    }

    /// A tournament with the rule and size of the `empty` board. The `openings` are taken in turn
    /// from number `seed` on. With none, they are random.
    ///
    /// # Errors
    ///
    /// Fails if the first opening is illegal.
    pub fn tournament(
        self,
        entrants: Vec<Entrant<Game>>,
        empty: Board,
        openings: Vec<Vec<Point>>,
        seed: u64,
    ) -> Result<RoundRobin<Game>, arena::Error> {
        let (rule, size) = (empty.rule(), empty.size());
        let starts = match openings.len() {
            0 => "random openings".into(),
            count => format!("{count} openings ({})", &fingerprint(&format!("{openings:?}"))[..8]),
        };
        let words = format!("five in a row, {rule} rule on {size}x{size}, {starts}, {} a move", self.budget);
        RoundRobin::new(words, entrants, seed, move |seed| {
            Ok(match seed.checked_rem(openings.len() as u64) {
                Some(number) => Setup { rule, size, opening: openings[number as usize].clone() },
                None => Setup::from(&random_opening(&empty, &Network::shipped(), seed)),
            })
        })
    }
}

/// A few more stones near each other on `start`: of some random tries, the one that `network` finds most even.
pub fn random_opening(start: &Board, network: &Network, seed: u64) -> Board {
    const TRIES: usize = 8;
    let mut rng = Rng::with_seed(seed);
    let tries = (0..TRIES).map(|_| scatter_stones(start, &mut rng)).map(|board| (imbalance(&board, network), board));
    tries.min_by(|(one, _), (other, _)| one.total_cmp(other)).map_or_else(|| start.clone(), |(_, board)| board)
}

/// Three to seven more stones, in a square of five that tends to lie near the middle.
fn scatter_stones(start: &Board, rng: &mut Rng) -> Board {
    const SQUARE: usize = 5;
    let places = start.size() - SQUARE + 1;
    let [column, row] = [(); 2].map(|()| (rng.usize(..places) + rng.usize(..places)) / 2);
    let mut board = start.clone();
    for _ in 0..rng.usize(3..8) {
        // A point that is taken only makes the opening shorter.
        let _ = Point::new(column + rng.usize(..SQUARE), row + rng.usize(..SQUARE)).map(|point| board.play(point));
    }
    board
}

/// From 0 for an even position to 1 for a decided one, and more for one that is over.
fn imbalance(board: &Board, network: &Network) -> f32 {
    const SIMULATIONS: u64 = 60;
    let survey = Mcts::new(usize::MAX).search(&mut Position::new(network, board.clone()), Budget::Nodes(SIMULATIONS));
    survey.moves.first().map_or(2.0, |best| best.appraisal.value().abs())
}
