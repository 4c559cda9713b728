//! Playing the schedule on several threads.

use std::{
    collections::BTreeMap,
    iter,
    num::NonZeroUsize,
    ops::ControlFlow,
    path::PathBuf,
    str::FromStr,
    sync::{
        Mutex,
        mpsc::{self, Sender},
    },
    thread,
};

use super::{Contest, Error, Played, Results, Setup, Sprt, log::Log, sprt::RunningTest};
use crate::text::InputError;

/// The most games for one pair of players.
const MAX_GAMES: u64 = 1_000_000;

/// One of several parts of a tournament. All the games of a start are in the same part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    part: u64,
    parts: u64,
}

impl Shard {
    /// The whole tournament.
    pub const WHOLE: Self = Self { part: 1, parts: 1 };

    /// Whether it is given the piece of work with this number. The pieces are dealt out in turn.
    pub fn holds(self, number: u64) -> bool {
        number % self.parts + 1 == self.part
    }
}

/// `K/N`, with `K` from 1 to `N`.
impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').and_then(|(part, parts)| part.parse().ok().zip(parts.parse().ok()));
        let shard = numbers.map(|(part, parts)| Self { part, parts });
        shard
            .filter(|shard| (1..=shard.parts).contains(&shard.part))
            .ok_or("expected K/N with K from 1 to N, such as 2/8")
    }
}

/// How much to play, and where to keep the results.
#[derive(Clone, Debug)]
pub struct Tournament {
    /// The games for each pair of players, rounded up to whole starts.
    pub games: u64,
    /// The games that are played at once.
    pub jobs: NonZeroUsize,
    /// The part to play.
    pub shard: Shard,
    /// A file to append results to. The games that it holds already are not played again.
    pub log: Option<PathBuf>,
    /// A test that ends a match of two players once it is decided.
    pub sprt: Option<Sprt>,
}

impl Tournament {
    /// Plays what is left to play. `progress` is told the games done and the games in all, first
    /// before any is played, so with the number that the log held.
    ///
    /// # Errors
    ///
    /// Fails if the log is of another tournament or cannot be written, or if the game cannot be
    /// set up. What was logged before stays.
    pub fn run(&self, contest: &impl Contest, mut progress: impl FnMut(usize, usize)) -> Result<Results, Error> {
        let setup = contest.setup();
        self.check(&setup)?;
        // A player that cannot play is found before the log is touched.
        drop(contest.table()?);
        let (mut log, mut results) = match &self.log {
            Some(path) => Log::resume(path, &setup).map(|(log, results)| (Some(log), results))?,
            None => (None, Results { setup: setup.clone(), games: BTreeMap::new() }),
        };
        let mut test = self.sprt.map(RunningTest::new);
        let mut has_ended = |results: &Results| {
            test.as_mut().is_some_and(|test| {
                test.advance(results);
                test.has_ended()
            })
        };

        let unplayed = if has_ended(&results) { Vec::new() } else { self.unplayed(&results) };
        let total = results.games.len() + unplayed.len();
        progress(results.games.len(), total);
        self.play(contest, &setup, unplayed, |game| {
            if let Some(log) = &mut log {
                log.append(&game)?;
            }
            results.games.insert(game.fixture.id, game);
            progress(results.games.len(), total);
            Ok(if has_ended(&results) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;

        // Which later games had finished by then depends on the threads, so they are not reported.
        if let Some(test) = test.filter(RunningTest::has_ended) {
            results.games.retain(|&id, _| id < test.next_game);
        }
        Ok(results)
    }

    fn check(&self, setup: &Setup) -> Result<(), InputError> {
        setup.check()?;
        if self.games.saturating_mul(setup.games_a_start()) / setup.seats as u64 > MAX_GAMES {
            return Err(InputError::too_large(format!("a tournament has at most {MAX_GAMES} games")));
        }
        if self.sprt.is_some() && (setup.players.len() != 2 || self.shard != Shard::WHOLE) {
            return Err(InputError::new("the sequential test needs exactly two players, and all their games"));
        }
        Ok(())
    }

    /// The numbers of this shard's games that `results` lack.
    fn unplayed(&self, results: &Results) -> Vec<u64> {
        let games_a_start = results.setup.games_a_start();
        let starts = self.games.div_ceil(results.setup.seats as u64);
        let is_ours = |id: &u64| self.shard.holds(id / games_a_start);
        (0..starts * games_a_start).filter(is_ours).filter(|id| !results.games.contains_key(id)).collect()
    }

    /// Plays the games with these numbers, and hands each to `take` as it ends, until that breaks off.
    fn play(
        &self,
        contest: &impl Contest,
        setup: &Setup,
        ids: Vec<u64>,
        mut take: impl FnMut(Played) -> Result<ControlFlow<()>, Error>,
    ) -> Result<(), Error> {
        let threads = self.jobs.get().min(ids.len());
        let queue = Mutex::new(ids.into_iter());
        let next_fixture = || queue.lock().expect("nothing panics with the queue").next().map(|id| setup.fixture(id));
        let work = |finished: Sender<Result<Played, Error>>| {
            let mut table = match contest.table() {
                Ok(table) => table,
                Err(error) => return finished.send(Err(error)).is_ok(),
            };
            iter::from_fn(next_fixture).all(|fixture| finished.send(contest.play_fixture(&mut table, fixture)).is_ok())
        };

        let (finished, games) = mpsc::channel();
        thread::scope(|scope| {
            for finished in iter::repeat_n(finished, threads) {
                scope.spawn(move || work(finished));
            }
            // Leaving this loop drops the channel, which stops each thread after its game.
            for game in games {
                if take(game?)?.is_break() {
                    break;
                }
            }
            Ok(())
        })
    }
}
