//! Playing the schedule on several threads.

use std::{
    collections::BTreeMap,
    num::NonZeroUsize,
    path::PathBuf,
    str::FromStr,
    sync::{Mutex, mpsc},
    thread,
};

use super::{Contest, Error, Played, Results, Sprt, log::Log};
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
    /// Plays what is left to play. `progress` is told the games done and the games in all.
    ///
    /// # Errors
    ///
    /// Fails if the log is of another tournament or cannot be written, or if the game cannot be
    /// set up. What was logged before stays.
    pub fn run(&self, contest: &impl Contest, mut progress: impl FnMut(usize, usize)) -> Result<Results, Error> {
        let setup = contest.setup();
        setup.check()?;
        if self.games.saturating_mul(setup.games_a_start()) / setup.seats as u64 > MAX_GAMES {
            return Err(InputError::new(format!("a tournament has at most {MAX_GAMES} games")).into());
        }
        if self.sprt.is_some() && setup.players.len() != 2 {
            return Err(InputError::new("the sequential test needs exactly two players").into());
        }
        // A player that cannot play is found before the log is touched.
        drop(contest.table()?);
        let (mut log, mut results) = match &self.log {
            Some(path) => Log::resume(path, &setup).map(|(log, results)| (Some(log), results))?,
            None => (None, Results { setup: setup.clone(), games: BTreeMap::new() }),
        };

        let ids = 0..self.games.div_ceil(setup.seats as u64) * setup.games_a_start();
        let ours = |id: &u64| id / setup.games_a_start() % self.shard.parts + 1 == self.shard.part;
        let decided = |results: &Results| self.sprt.is_some_and(|sprt| sprt.test(results).accepted.is_some());
        let wanted = !decided(&results);
        let left: Vec<u64> = ids.filter(ours).filter(|id| wanted && !results.games.contains_key(id)).collect();
        let (total, threads) = (results.games.len() + left.len(), self.jobs.get().min(left.len()));
        let queue = Mutex::new(left.into_iter());
        let next = || queue.lock().expect("nothing panics with the queue").next();

        let (finished, games) = mpsc::channel();
        thread::scope(|scope| {
            for finished in std::iter::repeat_n(finished, threads) {
                let (setup, next) = (&setup, &next);
                scope.spawn(move || {
                    let mut table = contest.table().map_err(|error| finished.send(Err(error))).ok()?;
                    while let Some(fixture) = next().map(|id| setup.fixture(id)) {
                        finished
                            .send(contest.play(&mut table, &fixture).map(|outcomes| Played { fixture, outcomes }))
                            .ok()?;
                    }
                    Some(())
                });
            }
            progress(results.games.len(), total);
            // Leaving this loop drops the channel, which stops each thread after its game.
            for game in games {
                let game = game?;
                log.iter_mut().try_for_each(|log| log.append(&game))?;
                results.games.insert(game.fixture.id, game);
                progress(results.games.len(), total);
                if decided(&results) {
                    break;
                }
            }
            Ok(results)
        })
    }
}
