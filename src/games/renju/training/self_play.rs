//! Rounds of self-play: play games, train a candidate on them, and keep it only if it wins a match.
//!
//! Each step leaves a whole file in one folder, and is skipped if that is there. So the same call
//! goes on where an interrupted one stopped.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    num::NonZeroUsize,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use itertools::Itertools;
use rayon::prelude::*;

use super::{Progress, Training};
use crate::{
    arena::{self, Shard, Standings, Tournament},
    play::{Match, Seat},
    renju::{Board, Conditions, Engine, Game, Games, Method, Network, Setup, Transcript, random_opening},
    search::{Budget, mix},
    text::{self, InputError},
};

/// Games are saved so many to a file.
const GAMES_A_FILE: usize = 100;
/// The file of the network that a run began with.
const START: &str = "start.json";
/// A candidate must score at least this share of the points.
const GATE: f64 = 0.53;

/// How to improve a network by its own games.
#[derive(Clone, Debug)]
pub struct SelfPlay {
    /// Where all is kept. Its `best.json` is the best network so far.
    pub folder: PathBuf,
    /// An empty board with the rule and the size.
    pub board: Board,
    /// The rounds in all, those of earlier calls included.
    pub rounds: usize,
    /// The games to play in each.
    pub games: usize,
    /// The simulations for each move.
    pub simulations: u64,
    /// The games of each match between the candidate and the best.
    pub match_games: u64,
    /// How each candidate is trained. Its checkpoint is not used.
    pub training: Training,
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), InputError> {
    text::save(path, true, write).map_err(|error| InputError::new(error).in_file(path))
}

/// The network at `path`, which `make` provides if it is not there yet.
fn stored(path: &Path, make: impl FnOnce() -> Result<Network, InputError>) -> Result<Arc<Network>, InputError> {
    if !path.exists() {
        let network = make()?;
        save(path, |out| network.write(out))?;
    }
    Network::load(path).map(Arc::new)
}

impl SelfPlay {
    /// Fails if the folder holds a run that began with another network, so that [`run`](Self::run) would not use `start`.
    ///
    /// # Errors
    ///
    /// Also fails if that network's file is damaged.
    pub fn check_start(&self, start: &Network) -> Result<(), InputError> {
        let path = self.folder.join(START);
        if path.exists() && Network::load(&path)?.fingerprint() != start.fingerprint() {
            let message =
                "this run began with other weights; use a new folder, or leave out --weights to go on with it";
            return Err(InputError::new(message).in_file(&self.folder));
        }
        Ok(())
    }

    /// Starts from `start`, unless the folder has a start already. Each candidate also learns from
    /// `other_games`. Returns the best network.
    ///
    /// # Errors
    ///
    /// Fails if the folder is in use, or if a file in it is damaged or cannot be written.
    pub fn run(
        &self,
        start: &Network,
        other_games: Vec<Transcript>,
        mut tell: impl FnMut(Progress),
    ) -> Result<Arc<Network>, arena::Error> {
        let in_folder = |error| InputError::new(error).in_file(&self.folder);
        let lock = fs::create_dir_all(&self.folder).and_then(|()| File::open(&self.folder)).map_err(in_folder)?;
        if let Err(TryLockError::WouldBlock) = lock.try_lock() {
            return Err(InputError::new("another run is using this folder").in_file(&self.folder).into());
        }
        let (mut best, mut games) = (stored(&self.folder.join(START), || Ok(start.clone()))?, other_games);
        let mut round = 0;
        // Rounds that are finished are always gone through, so that `best.json` never gets worse.
        let has_match = |round: usize| self.folder.join(format!("match-{round}.jsonl")).exists();
        while round < self.rounds || has_match(round + 1) {
            round += 1;
            for first in (0..self.games).step_by(GAMES_A_FILE) {
                tell(Progress::Count(first, self.games, "games"));
                games.extend(self.play(&best, round, first)?);
            }
            let checkpoint = self.folder.join(format!("candidate-{round}.checkpoint"));
            let training = Training { checkpoint: Some(checkpoint.clone()), ..self.training.clone() };
            let candidate =
                stored(&checkpoint.with_extension("json"), || Ok(training.run(&best, &games, &mut tell)?.0))?;
            // It is of no more use, and may be gone already.
            let _ = fs::remove_file(checkpoint);

            let [wins, draws, losses] = self.contest(&candidate, &best, round, &mut tell)?;
            let is_better = wins as f64 + draws as f64 / 2.0 >= GATE * (wins + draws + losses) as f64;
            if is_better {
                best = candidate;
            }
            if !has_match(round + 1) {
                save(&self.folder.join("best.json"), |out| best.write(out))?;
            }
            tell(Progress::Round(round, [wins, draws, losses], is_better));
        }
        Ok(best)
    }

    fn play(&self, network: &Arc<Network>, round: usize, first: usize) -> Result<Vec<Transcript>, InputError> {
        let path = self.folder.join(format!("games-{round}-{:04}.txt", first / GAMES_A_FILE + 1));
        if !path.exists() {
            let game = |number: usize| {
                let seed = mix(mix(self.training.seed) ^ (round << 32 | number) as u64);
                let mut engines = [(); 2].map(|()| Engine::new(network.clone(), Budget::Nodes(self.simulations)));
                let seats =
                    engines.iter_mut().map(|player| Seat::<Game> { name: String::new(), player, explain: true });
                let setup = Setup::from(&random_opening(&self.board, network, seed));
                Ok(Match::start(setup, seats.collect(), seed)?.finish().transcript())
            };
            let numbers = first..self.games.min(first + GAMES_A_FILE);
            let games = numbers.into_par_iter().map(game).collect::<Result<Vec<_>, InputError>>()?;
            save(&path, |out| write!(out, "{}", games.iter().format("")))?;
        }
        let games = Games::load(&path, self.board.rule())?;
        games.faults.into_iter().next().map_or(Ok(games.good), Err)
    }

    fn contest(
        &self,
        candidate: &Arc<Network>,
        best: &Arc<Network>,
        round: usize,
        tell: &mut impl FnMut(Progress),
    ) -> Result<[u64; 3], arena::Error> {
        let conditions = Conditions { budget: Budget::Nodes(self.simulations), grace: Duration::ZERO };
        let entrants = [("candidate", candidate), ("best", best)]
            .map(|(name, network)| conditions.engine(name, network.clone(), Method::Mcts));
        let contest = conditions.tournament(entrants.into(), self.board.clone(), Vec::new(), (round as u64) << 32)?;
        let jobs = NonZeroUsize::new(rayon::current_num_threads()).unwrap_or(NonZeroUsize::MIN);
        let log = Some(self.folder.join(format!("match-{round}.jsonl")));
        let tournament = Tournament { games: self.match_games, jobs, shard: Shard::WHOLE, log, sprt: None };
        let results = tournament.run(&contest, |done, total| tell(Progress::Count(done, total, "match games")))?;
        let row = &Standings::new(&results, None).rows[0];
        Ok([row.wins, row.draws, row.losses])
    }
}
