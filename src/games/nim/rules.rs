//! What may be taken, and who wins.

use std::fmt;

use itertools::{Either, Itertools};
use serde::Serialize;

use super::Error;

/// In a subtraction game, the most sticks that one move may take.
pub const MAX_TAKE: u64 = 1000;

/// Who wins when no move is left.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Convention {
    /// Whoever made the last move loses.
    Misere,
    /// Whoever made the last move wins.
    Normal,
}

/// A move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Take {
    /// The pile, counted from 1.
    pub pile: usize,
    /// The number of sticks.
    pub take: u64,
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "take {} from pile {}", self.take, self.pile)
    }
}

/// Nim, or a subtraction game: Nim in which only some numbers may be taken.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rules {
    pub(super) convention: Convention,
    /// In rising order.
    pub(super) takes: Option<Vec<u64>>,
}

impl Rules {
    /// Plain Nim.
    pub fn new(convention: Convention) -> Self {
        Self { convention, takes: None }
    }

    /// A subtraction game.
    ///
    /// # Errors
    ///
    /// Fails unless there are `takes`, each from 1 to [`MAX_TAKE`].
    pub fn subtraction(convention: Convention, takes: &[u64]) -> Result<Self, Error> {
        let valid = !takes.is_empty() && takes.iter().all(|take| (1..=MAX_TAKE).contains(take));
        valid
            .then(|| Self { convention, takes: Some(takes.iter().copied().sorted().dedup().collect()) })
            .ok_or(Error::BadTakes)
    }

    /// The numbers that may be taken from a pile of `sticks`, the largest first.
    pub fn takes(&self, sticks: u64) -> impl DoubleEndedIterator<Item = u64> {
        match &self.takes {
            Some(takes) => Either::Left(takes.iter().copied().filter(move |&take| take <= sticks).rev()),
            None => Either::Right((0..sticks).map(move |left| sticks - left)),
        }
    }

    /// Every move.
    pub fn moves(&self, piles: &[u64]) -> impl Iterator<Item = Take> {
        piles.iter().zip(1..).flat_map(|(&sticks, pile)| self.takes(sticks).map(move |take| Take { pile, take }))
    }

    /// Whether `step` is a move.
    pub fn allows(&self, piles: &[u64], Take { pile, take }: Take) -> bool {
        let fits = piles.get(pile.wrapping_sub(1)).is_some_and(|sticks| (1..=*sticks).contains(&take));
        fits && self.takes.as_ref().is_none_or(|takes| takes.contains(&take))
    }

    /// Whether the player to move has won, if there is no move left.
    pub fn result(&self, piles: &[u64]) -> Option<bool> {
        let least = self.takes.as_ref().map_or(1, |takes| takes[0]);
        piles.iter().all(|&sticks| sticks < least).then_some(self.convention == Convention::Misere)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self.convention {
            Convention::Misere => "misère Nim (the last move loses)",
            Convention::Normal => "normal Nim (the last move wins)",
        })?;
        self.takes.iter().try_for_each(|takes| write!(f, ", taking only {}", takes.iter().join(" or ")))
    }
}
