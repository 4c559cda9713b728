//! One turn of a recorded game, to be put to any player.

use fastrand::Rng;
use itertools::Itertools;

use crate::{
    asp::Consultation,
    play::{Consulted, Decision, Error, Game, Player, Record, Turn},
    text::InputError,
};

/// A game in which one seat must decide.
#[derive(Clone)]
pub struct Position<G> {
    /// The game as it stood.
    pub game: G,
    /// The seat, from 0.
    pub seat: usize,
    /// The seed that breaks its ties.
    pub seed: u64,
}

impl<G: Game> Position<G> {
    /// Every turn of `record` in which a player had a move to make, with the seed that it was given. An
    /// unfinished record ends with the turns that are due.
    pub fn all_in(record: &Record<G>) -> impl Iterator<Item = Self> {
        let mut seeds = Rng::with_seed(record.seed);
        let steps = record.replay().map(|(game, _)| game).collect_vec();
        let asked = steps.len() - usize::from(!record.ranks.is_empty() && !steps.is_empty());
        let turns = steps
            .into_iter()
            .take(asked)
            .flat_map(|game| game.to_move().into_iter().map(move |seat| Self { game: game.clone(), seat, seed: 0 }));
        turns.map(move |turn| Self { seed: seeds.u64(..), ..turn }).filter(|turn| turn.game.can_move(turn.seat))
    }

    /// The turn of `seat` in one `round` of `record`.
    ///
    /// # Errors
    ///
    /// Says in which rounds that seat did have a move.
    pub fn in_record(record: &Record<G>, round: usize, seat: usize) -> Result<Self, InputError> {
        let mut rounds = Vec::new();
        for position in Self::all_in(record).filter(|position| position.seat == seat) {
            if position.game.round() == round {
                return Ok(position);
            }
            rounds.push(position.game.round());
        }
        let others = match rounds.first().zip(rounds.last()) {
            Some((first, last)) => format!("that player moved from {first} to {last}"),
            None => "that player never moved".into(),
        };
        Err(InputError::new(format!("it has no move to make in {}; {others}", G::name_turn(round, seat))))
    }

    /// What the game calls this turn.
    pub fn name(&self) -> String {
        G::name_turn(self.game.round(), self.seat)
    }

    /// Asks `player` for its move and its reasons, as if it had just joined the game.
    ///
    /// # Errors
    ///
    /// Fails where the player does.
    pub fn ask(&self, player: &mut dyn Player<G>) -> Result<Decision<G>, Error> {
        let Self { ref game, seat, seed } = *self;
        player.start(game.view(), seat)?;
        player.decide(Turn { game: game.view(), seat, round: game.round(), seed, explain: true })
    }

    /// The same, for just the encodings that the player consulted.
    ///
    /// # Errors
    ///
    /// As [`ask`](Self::ask).
    pub fn consult(&self, player: &mut dyn Player<G>) -> Result<Vec<Consultation>, Error>
    where
        G::Reason: Consulted,
    {
        Ok(self.ask(player)?.reason.map_or(Vec::new(), |reason| reason.consultations().to_vec()))
    }
}
