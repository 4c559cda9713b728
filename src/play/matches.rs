//! The match loop: ask each player in turn, check its move, play, and record.

use std::time::Instant;

use fastrand::Rng;

use super::{Decision, Entry, Error, Game, Player, Record, Turn, referee::Referee};
use crate::text::InputError;

/// A player in a seat.
pub struct Seat<'a, G: Game> {
    /// What to call it.
    pub name: String,
    /// The player.
    pub player: &'a mut dyn Player<G>,
    /// Whether to ask for its reasons.
    pub explain: bool,
}

/// A game being played, one step at a time.
pub struct Match<'a, G: Game> {
    referee: Referee<G>,
    seats: Vec<Seat<'a, G>>,
    /// For each seat, why its player did not start, until its first turn.
    failed_starts: Vec<Option<Error>>,
    /// The seats that must decide now.
    to_move: Vec<usize>,
    record: Record<G>,
    rng: Rng,
}

impl<'a, G: Game> Match<'a, G> {
    /// Seats the players and starts them. `seed` decides their random choices.
    ///
    /// # Errors
    ///
    /// Fails if the set-up makes no game for so many seats, or none that every player can play.
    pub fn start(setup: G::Setup, mut seats: Vec<Seat<'a, G>>, seed: u64) -> Result<Self, InputError> {
        let game = G::start(&setup)?;
        let needed = game.ranks().len();
        if seats.len() != needed {
            return Err(InputError::new(format!("this game needs {needed} players, not {}", seats.len())));
        }
        for seat in &seats {
            seat.player.accept(game.view())?;
        }
        let start = |(number, seat): (usize, &mut Seat<G>)| seat.player.start(game.view(), number).err();
        let failed_starts = seats.iter_mut().enumerate().map(start).collect();

        let players = seats.iter().map(|seat| seat.name.clone()).collect();
        let record = Record { setup, seed, players, ranks: Vec::new(), moves: Vec::new() };
        let referee = Referee::begin(game);
        let mut started =
            Self { referee, seats, failed_starts, to_move: Vec::new(), record, rng: Rng::with_seed(seed) };
        started.pass_turn();
        Ok(started)
    }

    /// The game as it stands.
    pub fn game(&self) -> &G {
        &self.referee.game
    }

    /// The record so far.
    pub fn record(&self) -> &Record<G> {
        &self.record
    }

    /// Whether the game has ended, by its rules or by a forfeit.
    pub fn is_over(&self) -> bool {
        self.to_move.is_empty()
    }

    /// Asks each player who must move now, and plays their moves. A player that fails forfeits, and
    /// the first such error is returned.
    pub fn step(&mut self) -> Option<Error> {
        if self.is_over() {
            return None;
        }
        let first_entry = self.record.moves.len();
        let mut first_error = None;
        for seat in std::mem::take(&mut self.to_move) {
            let (entry, error) = self.take_turn(seat);
            first_error = first_error.or(error);
            let ends_game = Referee::ends_game(&entry);
            self.record.moves.push(entry);
            if ends_game {
                break;
            }
        }
        self.referee.apply(&self.record.moves[first_entry..]);
        self.pass_turn();
        first_error
    }

    /// Plays to the end, whoever forfeits.
    pub fn finish(mut self) -> Record<G> {
        while !self.is_over() {
            self.step();
        }
        self.record
    }

    fn take_turn(&mut self, seat: usize) -> (Entry<G>, Option<Error>) {
        let mut entry = Entry::new(self.game().round(), seat, None);
        // A seed is drawn for every turn, so that later ones do not depend on who could move.
        let seed = self.rng.u64(..);
        if !self.game().can_move(seat) {
            return (entry, None);
        }
        let asked = Instant::now();
        let decision = self.ask(seat, seed);
        entry.time = asked.elapsed();
        match decision {
            Ok(Decision { step, reason }) => (Entry { step: Some(step), reason, ..entry }, None),
            Err(error) => (Entry { forfeit: Some(error.to_string()), ..entry }, Some(error)),
        }
    }

    fn ask(&mut self, seat: usize, seed: u64) -> Result<Decision<G>, Error> {
        if let Some(error) = self.failed_starts[seat].take() {
            return Err(error);
        }
        let game = &self.referee.game;
        let Seat { player, explain, .. } = &mut self.seats[seat];
        let decision = player.decide(Turn { game: game.view(), seat, round: game.round(), seed, explain: *explain })?;
        game.check(seat, &decision.step).map_err(Error::Illegal)?;
        Ok(decision)
    }

    /// Finds who moves next. If nobody does, the players are told, so that none thinks on in the next game's time.
    fn pass_turn(&mut self) {
        self.to_move = self.referee.to_move();
        if self.is_over() {
            self.record.ranks = self.referee.ranks();
            for seat in &mut self.seats {
                seat.player.finish(self.referee.game.view(), &self.record.ranks);
            }
        }
    }
}
