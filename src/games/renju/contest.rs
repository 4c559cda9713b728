//! Players by name, openings, and Renju in the arena.

use std::{fmt, path::PathBuf, sync::Arc, time::Duration};

use fastrand::Rng;
use itertools::Itertools;

use super::{Board, Colour, Engine, External, Method, Network, Player, Point, play, position::Position};
use crate::{
    arena::{self, Contest, Fixture, Keep, Outcome, Setup, fingerprint},
    search::{Budget, Mcts},
    text::{InputError, names_file, parse_command, quote},
};

/// The time for another engine's move when ours count nodes.
const USUAL_TIME: Duration = Duration::from_millis(300);

/// A description of a player, from which any number of them can be made.
#[derive(Clone, Debug)]
pub enum Entrant {
    /// Our engine under this name, with this network and this search.
    Engine(String, Arc<Network>, Method),
    /// Another program, with its arguments.
    Command(Vec<String>),
}

impl Entrant {
    /// Reads `default`, `blank`, `alpha-beta`, a path that ends in `.json`, or a command.
    ///
    /// # Errors
    ///
    /// Fails if weights cannot be read, or if a command's program does not exist.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let engine = |network, method| Self::Engine(text.into(), network, method);
        Ok(match text {
            "default" => engine(Network::shipped(), Method::Mcts),
            "alpha-beta" => engine(Network::shipped(), Method::AlphaBeta),
            "blank" => engine(Network::blank().into(), Method::Mcts),
            _ if names_file(text, ".json") => engine(Network::load(text)?.into(), Method::Mcts),
            _ => Self::Command(parse_command(text).ok_or_else(|| {
                let expected = "default, blank, alpha-beta, a .json file of weights, or a command";
                InputError::new(format!("{} is no player; expected {expected}", quote(text)))
            })?),
        })
    }

    /// Makes a player. Another program forfeits if it is later than `grace`.
    pub fn player(&self, budget: Budget, grace: Duration) -> Box<dyn Player> {
        match (self, budget) {
            (Self::Engine(_, network, method), _) => {
                let mut engine = Engine::new(network.clone(), budget);
                engine.method = *method;
                Box::new(engine)
            }
            (Self::Command(words), Budget::Time(time)) => Box::new(External::new(words.clone(), time, grace)),
            (Self::Command(words), Budget::Nodes(_)) => Box::new(External::new(words.clone(), USUAL_TIME, grace)),
        }
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Engine(name, ..) => f.write_str(name),
            Self::Command(words) => f.write_str(&words.join(" ")),
        }
    }
}

/// A few more stones near each other on `start`: of some random tries, the one that `network` finds most even.
pub fn random_opening(start: &Board, network: &Network, seed: u64) -> Board {
    const TRIES: usize = 8;
    const SIMULATIONS: u64 = 60;
    let (mut rng, size) = (Rng::with_seed(seed), start.size());
    let attempt = |_| {
        let mut board = start.clone();
        let [column, row] = [(); 2].map(|()| (rng.usize(..size - 4) + rng.usize(..size - 4)) / 2);
        for _ in 0..rng.usize(3..8) {
            // A point that is taken only makes the opening shorter.
            let _ = Point::new(column + rng.usize(..5), row + rng.usize(..5)).map(|point| board.play(point));
        }
        let survey =
            Mcts::new(usize::MAX).search(&mut Position::new(network, board.clone()), Budget::Nodes(SIMULATIONS));
        (survey.moves.first().map_or(2.0, |best| best.appraisal.value().abs()), board)
    };
    (0..TRIES).map(attempt).min_by(|one, other| one.0.total_cmp(&other.0)).map_or(start.clone(), |best| best.1)
}

/// A Renju tournament's entrants and conditions.
#[derive(Clone, Debug)]
pub struct RenjuContest {
    /// Who plays.
    pub entrants: Vec<Entrant>,
    /// An empty board with the rule and the size.
    pub board: Board,
    /// The openings, which are taken in turn. With none, they are random.
    pub openings: Vec<Vec<Point>>,
    /// The number of the first opening.
    pub seed: u64,
    /// The search for one move.
    pub budget: Budget,
    /// How late another program may be.
    pub grace: Duration,
    /// Which records to keep, and the folder for them.
    pub keep: Option<(Keep, PathBuf)>,
}

impl Contest for RenjuContest {
    type Table = Vec<Box<dyn Player>>;

    fn setup(&self) -> Setup {
        let openings = match self.openings.len() {
            0 => "random openings".into(),
            count => format!("{count} openings ({})", &fingerprint(&format!("{:?}", self.openings))[..8]),
        };
        let weights = |entrant: &Entrant| {
            if let Entrant::Engine(_, network, _) = entrant { network.fingerprint() } else { fingerprint("") }
        };
        Setup {
            game: format!(
                "five in a row, {} rule on {1}x{1}, {openings}, {2} a move",
                self.board.rule(),
                self.board.size(),
                self.budget
            ),
            players: self.entrants.iter().map(Entrant::to_string).collect(),
            fingerprints: self.entrants.iter().map(weights).collect(),
            seats: 2,
            seed: self.seed,
        }
    }

    fn table(&self) -> Result<Self::Table, arena::Error> {
        Ok(self.entrants.iter().map(|entrant| entrant.player(self.budget, self.grace)).collect())
    }

    fn play(&self, table: &mut Self::Table, fixture: &Fixture) -> Result<Vec<Outcome>, arena::Error> {
        let board = match fixture.seed.checked_rem(self.openings.len() as u64) {
            Some(opening) => Board::after(self.board.rule(), self.board.size(), &self.openings[opening as usize])?,
            None => random_opening(&self.board, &Network::shipped(), fixture.seed),
        };
        let players = fixture
            .take_two(table)
            .map(|(entrant, player)| (self.entrants[entrant].to_string(), player.as_mut() as &mut dyn Player));
        let record = play(board, players, |_| {});
        let outcome = |colour: Colour| {
            let lost = record.winner == Some(colour.other());
            Outcome::new(
                1 + usize::from(lost),
                record.times[colour as usize].clone(),
                record.forfeit.clone().filter(|_| lost),
            )
        };
        let outcomes = Colour::BOTH.into_iter().map(outcome).collect_vec();
        if let Some((keep, folder)) = &self.keep {
            keep.store(folder, &self.setup(), fixture, &outcomes, &record)?;
        }
        Ok(outcomes)
    }
}
