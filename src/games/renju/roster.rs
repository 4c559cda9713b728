//! Players by name, openings, and their tournaments.

use std::{sync::Arc, time::Duration};

use super::{Board, Engine, Game, Manager, Method, Network, Novice, Point, Setup, random_opening};
use crate::{
    arena::{self, fingerprint},
    play::{Entrant, RoundRobin},
    search::Budget,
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
    /// Reads `default`, `beginner`, `blank`, `alpha-beta`, a path that ends in `.json`, or a command.
    ///
    /// # Errors
    ///
    /// Fails if weights cannot be read, or if a command's program does not exist.
    pub fn entrant(self, text: &str) -> Result<Entrant<Game>, InputError> {
        match text {
            "default" => Ok(self.engine(text, Network::shipped(), Method::Mcts)),
            "alpha-beta" => Ok(self.engine(text, Network::shipped(), Method::AlphaBeta)),
            "beginner" => Ok(Entrant::new(text, || Ok(Novice::new(Network::shipped(), Novice::BEGINNER)))),
            "blank" => Ok(self.engine(text, Network::blank().into(), Method::Mcts)),
            _ if names_file(text, ".json") => Ok(self.engine(text, Network::load(text)?.into(), Method::Mcts)),
            _ => {
                let time = if let Budget::Time(time) = self.budget { time } else { USUAL_TIME };
                let other_players = "default, beginner, blank, alpha-beta, a .json file of weights";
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
