//! What the games of two players say about their strengths.
//!
//! The games of one start share its luck, so they are one sample. A game that repeats an earlier
//! one move for move says nothing new, and a start on which someone forfeited says nothing at all.

use std::collections::{BTreeMap, HashSet};

use itertools::Itertools;

use super::{Played, Results};

/// Two entrants, in the order in which they were named.
pub(super) type Pair = [usize; 2];

impl Played {
    pub(super) fn pair(&self) -> Pair {
        self.fixture.seating.iter().copied().minmax().into_option().expect("a game has seats").into()
    }

    /// The share of the other entrant's seats that the pair's first entrant beat, with draws as half.
    pub fn points(&self) -> f64 {
        let [first, _] = self.pair();
        let seat = self.fixture.seating.iter().position(|&entrant| entrant == first).expect("one of the pair");
        let own_rank = self.outcomes[seat].rank;
        let beaten = self.outcomes.iter().filter(|other| other.rank > own_rank).count();
        let drawn = self.outcomes.iter().filter(|other| other.rank == own_rank).count() - 1;
        (beaten as f64 + drawn as f64 / 2.0) / (self.outcomes.len() - 1) as f64
    }

    pub(super) fn has_forfeit(&self) -> bool {
        self.outcomes.iter().any(|outcome| outcome.forfeit.is_some())
    }
}

/// The first entrant's points, out of so many games.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Score {
    pub points: f64,
    pub games: f64,
}

impl Score {
    pub fn share(self) -> f64 {
        self.points / self.games
    }
}

/// The starts that one pair has played from every seat.
#[derive(Clone, Debug, Default)]
pub(super) struct Evidence {
    /// For each start, the games that count.
    pub samples: Vec<Score>,
    /// The games that repeated an earlier one.
    pub repeats: u64,
    /// The games that were forfeited.
    pub forfeited: u64,
    /// Those, and the other games of their starts.
    pub set_aside: u64,
    /// The seating and the digest of each game that counts.
    seen: HashSet<(Vec<usize>, u64)>,
}

impl Evidence {
    /// The evidence about each pair that has played.
    pub fn by_pair(results: &Results) -> BTreeMap<Pair, Self> {
        let seats = results.setup.seats;
        let mut all = BTreeMap::<Pair, Self>::new();
        for (_, games) in &results.games.values().chunk_by(|game| game.fixture.id / seats as u64) {
            let games = games.collect_vec();
            if games.len() == seats {
                all.entry(games[0].pair()).or_default().add_start(&games);
            }
        }
        all
    }

    /// Takes in the games of one start, and returns those that count, if any do.
    pub fn add_start(&mut self, games: &[&Played]) -> Option<Score> {
        let forfeited = games.iter().filter(|game| game.has_forfeit()).count();
        if forfeited > 0 {
            self.forfeited += forfeited as u64;
            self.set_aside += games.len() as u64;
            return None;
        }
        let mut sample = Score::default();
        for game in games {
            if game.digest.is_none_or(|digest| self.seen.insert((game.fixture.seating.clone(), digest))) {
                sample.points += game.points();
                sample.games += 1.0;
            } else {
                self.repeats += 1;
            }
        }
        let sample = Some(sample).filter(|sample| sample.games > 0.0);
        self.samples.extend(sample);
        sample
    }

    /// All the games that count.
    pub fn total(&self) -> Score {
        Score {
            points: self.samples.iter().map(|sample| sample.points).sum(),
            games: self.samples.iter().map(|sample| sample.games).sum(),
        }
    }

    /// The score in so many independent wins and losses as would say as much, with one imagined
    /// draw so that a perfect score has a finite rating.
    pub fn effective(&self) -> Score {
        let (total, design_effect) = (self.total(), self.design_effect());
        Score { points: total.points / design_effect + 0.5, games: total.games / design_effect + 1.0 }
    }

    /// The variance between starts, over what it would be for independent wins and losses (Kish, 1965).
    /// Draws and starts that favour one seat lower it. Starts that favour one player raise it.
    fn design_effect(&self) -> f64 {
        /// The variance of eight even games. Adding it to both keeps the ratio near 1 for few games.
        const PRIOR: f64 = 2.0;
        let total = self.total();
        let share = total.points / total.games.max(1.0);
        let observed: f64 = self.samples.iter().map(|sample| (sample.points - share * sample.games).powi(2)).sum();
        (observed + PRIOR) / (total.games * share * (1.0 - share) + PRIOR)
    }
}
