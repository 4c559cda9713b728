//! One game, as the programs play it.

use anyhow::Result;

#[cfg(feature = "clingo")]
use super::workbench::with_hint;
use crate::play::{Entrant, Error, Game, Match, Player, Seat};

#[cfg(not(feature = "clingo"))]
fn with_hint(error: Error) -> anyhow::Error {
    error.into()
}

/// Some entrants, each with its player.
pub struct Players<G: Game>(Vec<(String, Box<dyn Player<G>>)>);

impl<G: Game> Players<G> {
    pub fn new(entrants: &[Entrant<G>]) -> Result<Self> {
        let made = entrants.iter().map(|entrant| Ok((entrant.name().to_owned(), entrant.player().map_err(with_hint)?)));
        Ok(Self(made.collect::<Result<_>>()?))
    }

    /// Their seats in order. Those whose numbers `explain` accepts are asked for their reasons.
    pub fn seats(&mut self, explain: impl Fn(usize) -> bool) -> Vec<Seat<'_, G>> {
        let numbered = self.0.iter_mut().enumerate();
        numbered
            .map(|(seat, (name, player))| Seat { name: name.clone(), player: player.as_mut(), explain: explain(seat) })
            .collect()
    }
}

/// Plays one step. Another program's fault is its forfeit, but a bad encoding is the user's to mend.
pub fn step<G: Game>(game: &mut Match<G>) -> Result<(), Error> {
    match game.step() {
        Some(error) if error.is_of_encoding() => Err(error),
        _ => Ok(()),
    }
}

/// Plays to the end, or until `last_round` has been played. `observe` sees the game after each step.
pub fn play_to<G: Game>(
    game: &mut Match<G>,
    last_round: Option<usize>,
    mut observe: impl FnMut(&G),
) -> Result<(), Error> {
    while !game.is_over() && last_round.is_none_or(|last| game.game().round() <= last) {
        step(game)?;
        observe(game.game());
    }
    Ok(())
}
