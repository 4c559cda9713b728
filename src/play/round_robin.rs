//! Any [`Game`] in the arena.

use std::path::PathBuf;

use itertools::Itertools;

use super::{
    Entrant, Fingerprint, Game, Match, Player, Record, Seat,
    arena::{Contest, Error, Fixture, Keep, Outcome, Played, Setup},
};
use crate::text::InputError;

type Starts<G> = dyn Fn(u64) -> Result<<G as Game>::Setup, InputError> + Sync;

/// A tournament's entrants and starts.
pub struct RoundRobin<G: Game> {
    entrants: Vec<Entrant<G>>,
    starts: Box<Starts<G>>,
    setup: Setup,
    keep: Option<(Keep, PathBuf)>,
}

impl<G: Game> RoundRobin<G> {
    /// `starts` gives the set-up for each seed from `seed` on. `conditions` names the game and all
    /// else that must be the same for two results to belong in one table.
    ///
    /// # Errors
    ///
    /// Fails if the first start makes no game, or if an entrant cannot play it.
    pub fn new(
        conditions: String,
        entrants: Vec<Entrant<G>>,
        seed: u64,
        starts: impl Fn(u64) -> Result<G::Setup, InputError> + Sync + 'static,
    ) -> Result<Self, Error> {
        let first = G::start(&starts(seed)?)?;
        let mut fingerprints = Vec::new();
        for entrant in &entrants {
            let player = entrant.player()?;
            player.accept(first.view())?;
            let mut fingerprint = Fingerprint::default();
            player.identify(&mut fingerprint)?;
            fingerprints.push(fingerprint.to_string());
        }
        let players = entrants.iter().map(|entrant| entrant.name().into()).collect();
        let setup = Setup { game: conditions, players, fingerprints, seats: first.ranks().len(), seed };
        Ok(Self { entrants, starts: Box::new(starts), setup, keep: None })
    }

    /// Saves these of the first entrant's records in that folder, with its reasons.
    #[must_use]
    pub fn keeping(self, keep: Option<(Keep, PathBuf)>) -> Self {
        Self { keep, ..self }
    }
}

impl<G: Game> Contest for RoundRobin<G> {
    /// For each entrant, as many players as it can have seats.
    type Table = Vec<Vec<Box<dyn Player<G>>>>;

    fn setup(&self) -> Setup {
        self.setup.clone()
    }

    fn table(&self) -> Result<Self::Table, Error> {
        let mut table = Vec::new();
        for (number, entrant) in self.entrants.iter().enumerate() {
            // Of each pair, the later entrant fills all seats but one.
            let copies = if number == 0 { 1 } else { self.setup.seats - 1 };
            table.push((0..copies).map(|_| entrant.player()).try_collect()?);
        }
        Ok(table)
    }

    fn play(&self, table: &mut Self::Table, fixture: &Fixture) -> Result<Vec<Outcome>, Error> {
        Ok(self.play_fixture(table, fixture.clone())?.outcomes)
    }

    fn play_fixture(&self, table: &mut Self::Table, fixture: Fixture) -> Result<Played, Error> {
        let mut unseated = table.iter_mut().map(|copies| copies.iter_mut()).collect_vec();
        let seat = |&entrant: &usize| Seat {
            name: self.entrants[entrant].name().into(),
            player: unseated[entrant].next().expect("a copy for each seat").as_mut(),
            explain: entrant == 0 && self.keep.is_some(),
        };
        let seats = fixture.seating.iter().map(seat).collect();
        let record = Match::start((self.starts)(fixture.seed)?, seats, fixture.seed)?.finish();
        let outcomes = (0..self.setup.seats).map(|seat| outcome(&record, seat)).collect_vec();
        if let Some((keep, folder)) = &self.keep {
            keep.store(folder, &self.setup, &fixture, &outcomes, &record)?;
        }
        Ok(Played { fixture, outcomes, digest: Some(record.digest() >> DIGEST_SHIFT) })
    }
}

/// A digest keeps to the 53 bits that every reader of JSON holds exactly.
const DIGEST_SHIFT: u32 = 11;

fn outcome<G: Game>(record: &Record<G>, seat: usize) -> Outcome {
    let turns = || record.moves.iter().filter(|entry| entry.seat() == seat);
    let times = turns().filter(|entry| entry.step.is_some()).map(|entry| entry.time);
    Outcome::new(record.ranks[seat], times, turns().next_back().and_then(|last| last.forfeit.clone()))
}
