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

use super::{Progress, Training, game};
use crate::{
    arena::{self, Shard, Standings, Tournament},
    renju::{Board, Conditions, Games, Method, Network, Rule, Transcript, openings::varied_opening},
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
    /// The games of each match between the candidate and the best. With none, each candidate is kept.
    pub match_games: u64,
    /// A candidate learns from the games of so many rounds, the latest ones.
    pub window: NonZeroUsize,
    /// Whether one game in four has another rule than the board's, and half of those any size.
    pub is_mixed: bool,
    /// Which of each round's files of games to play. A part stops where it needs the others' files.
    pub shard: Shard,
    /// How each candidate is trained. Its checkpoint is not used.
    pub training: Training,
}

fn save(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), InputError> {
    text::save(path, true, write).map_err(|error| InputError::new(error).in_file(path))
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
    /// `other_games`. Returns the best network so far.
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
        let _lock = self.lock()?;
        let start_path = self.folder.join(START);
        if !start_path.exists() {
            save(&start_path, |out| start.write(out))?;
        }
        let mut best = Arc::new(Network::load(start_path)?);
        let mut round = 0;
        // Rounds that are finished are always gone through, so that `best.json` never gets worse.
        while round < self.rounds || self.is_judged(round + 1) {
            round += 1;
            if !self.candidate_path(round).exists() {
                let missing = self.play_round(&best, round, &mut tell)?;
                if missing > 0 {
                    tell(Progress::Waiting(round, missing));
                    break;
                }
                self.train(&best, round, &other_games, &mut tell)?;
            }
            let candidate = Arc::new(Network::load(self.candidate_path(round))?);
            let score = self.judge(&candidate, &best, round, &mut tell)?;
            let is_better = score.is_none_or(|[wins, draws, losses]| {
                wins as f64 + draws as f64 / 2.0 >= GATE * (wins + draws + losses) as f64
            });
            if is_better {
                best = candidate;
            }
            if !self.is_judged(round + 1) {
                save(&self.folder.join("best.json"), |out| best.write(out))?;
            }
            tell(Progress::Round(round, score.unwrap_or_default(), is_better));
        }
        Ok(best)
    }

    fn lock(&self) -> Result<File, InputError> {
        let in_folder = |error| InputError::new(error).in_file(&self.folder);
        let lock = fs::create_dir_all(&self.folder).and_then(|()| File::open(&self.folder)).map_err(in_folder)?;
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) => {
                Err(InputError::new("another run is using this folder").in_file(&self.folder))
            }
            _ => Ok(lock),
        }
    }

    /// The file of games with this `number`, counted from 0.
    fn games_path(&self, round: usize, number: usize) -> PathBuf {
        self.folder.join(format!("games-{round}-{:04}.txt", number + 1))
    }

    fn candidate_path(&self, round: usize) -> PathBuf {
        self.folder.join(format!("candidate-{round}.json"))
    }

    fn match_path(&self, round: usize) -> PathBuf {
        self.folder.join(format!("match-{round}.jsonl"))
    }

    /// An empty file here says that the round's candidate was kept without a match.
    fn waiver_path(&self, round: usize) -> PathBuf {
        self.folder.join(format!("match-{round}.none"))
    }

    fn is_judged(&self, round: usize) -> bool {
        self.match_path(round).exists() || self.waiver_path(round).exists()
    }

    /// Plays this shard's files that are not there yet. Returns how many of the others' are missing.
    fn play_round(
        &self,
        network: &Network,
        round: usize,
        tell: &mut impl FnMut(Progress),
    ) -> Result<usize, InputError> {
        let mut missing = 0;
        for (file, first) in (0..self.games).step_by(GAMES_A_FILE).enumerate() {
            tell(Progress::Count(first, self.games, "games"));
            let path = self.games_path(round, file);
            if path.exists() {
                continue;
            } else if !self.shard.holds(file as u64) {
                missing += 1;
                continue;
            }
            let numbers = first..self.games.min(first + GAMES_A_FILE);
            let games: Vec<_> =
                numbers.into_par_iter().map(|number| self.play(network, round, number)).collect::<Result<_, _>>()?;
            save(&path, |out| write!(out, "{}", games.iter().format("")))?;
        }
        Ok(missing)
    }

    /// A game depends on nothing but the seed, the network and these numbers, so any machine may play it.
    fn play(&self, network: &Network, round: usize, number: usize) -> Result<Transcript, InputError> {
        let mut rng = fastrand::Rng::with_seed(mix(mix(self.training.seed) ^ ((round as u64) << 32 | number as u64)));
        let mut empty = self.board.clone();
        if self.is_mixed && rng.usize(..4) == 0 {
            let others = Rule::ALL.into_iter().filter(|&rule| rule != empty.rule()).collect_vec();
            let size = if rng.bool() { empty.size() } else { rng.usize(9..=20) };
            empty = Board::new(others[rng.usize(..others.len())], size)?;
        }
        let opening = varied_opening(&empty, network, &mut rng);
        Ok(game::play(network, &opening, self.simulations, &mut rng))
    }

    fn train(
        &self,
        best: &Network,
        round: usize,
        other_games: &[Transcript],
        tell: &mut impl FnMut(Progress),
    ) -> Result<(), InputError> {
        let rounds = round.saturating_sub(self.window.get()) + 1..=round;
        let files = |round| (0..).map(move |file| self.games_path(round, file)).take_while(|path| path.exists());
        let paths = rounds.flat_map(files).collect_vec();
        let mut games = other_games.to_vec();
        for file in paths.par_iter().map(|path| Games::load(path, self.board.rule())).collect::<Vec<_>>() {
            let file = file?;
            file.faults.into_iter().next().map_or(Ok(()), Err)?;
            games.extend(file.good);
        }
        let checkpoint = self.candidate_path(round).with_extension("checkpoint");
        let training = Training { checkpoint: Some(checkpoint.clone()), ..self.training.clone() };
        let (candidate, _) = training.run(best, &games, tell)?;
        save(&self.candidate_path(round), |out| candidate.write(out))?;
        // It is of no more use, and is not there if there were no epochs.
        let _ = fs::remove_file(checkpoint);
        Ok(())
    }

    /// The candidate's wins, draws and losses, if the round has a match. A round stays as it was first judged.
    fn judge(
        &self,
        candidate: &Arc<Network>,
        best: &Arc<Network>,
        round: usize,
        tell: &mut impl FnMut(Progress),
    ) -> Result<Option<[u64; 3]>, arena::Error> {
        let has_match = self.match_path(round).exists() || (self.match_games > 0 && !self.is_judged(round));
        if has_match {
            return self.contest(candidate, best, round, tell).map(Some);
        }
        save(&self.waiver_path(round), |_| Ok(()))?;
        Ok(None)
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
        let log = Some(self.match_path(round));
        let tournament = Tournament { games: self.match_games, jobs, shard: Shard::WHOLE, log, sprt: None };
        let results = tournament.run(&contest, |done, total| tell(Progress::Count(done, total, "match games")))?;
        let row = &Standings::new(&results, None).rows[0];
        Ok([row.wins, row.draws, row.losses])
    }
}
