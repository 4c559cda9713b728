//! A game's rules together with the rule for forfeits. Matches and replays both go through this.

use super::{Entry, Game};

#[derive(Clone)]
pub(super) struct Referee<G> {
    pub game: G,
    /// The seat whose forfeit ended the game.
    forfeiter: Option<usize>,
}

impl<G: Game> Referee<G> {
    pub fn begin(mut game: G) -> Self {
        game.begin();
        Self { game, forfeiter: None }
    }

    pub fn to_move(&self) -> Vec<usize> {
        if self.forfeiter.is_some() { Vec::new() } else { self.game.to_move() }
    }

    pub fn ends_game(entry: &Entry<G>) -> bool {
        entry.forfeit.is_some() && !G::PLAYS_ON_AFTER_FORFEIT
    }

    /// Plays the entries of one step: one for each seat to move, or up to one that ends the game.
    pub fn apply(&mut self, entries: &[Entry<G>]) {
        match entries.iter().find(|entry| Self::ends_game(entry)) {
            Some(entry) => self.forfeiter = Some(entry.seat()),
            None => self.game.play(&entries.iter().map(|entry| entry.step.clone()).collect::<Vec<_>>()),
        }
    }

    /// Each seat's place, or nothing until the game is over.
    pub fn ranks(&self) -> Vec<usize> {
        if !self.to_move().is_empty() {
            return Vec::new();
        }
        let mut ranks = self.game.ranks();
        if let Some(forfeiter) = self.forfeiter {
            ranks.fill(1);
            ranks[forfeiter] = ranks.len();
        }
        ranks
    }
}
