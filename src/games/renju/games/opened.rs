//! One game or diagram of a file, as far as its moves are legal.

use std::path::Path;

use serde::Serialize;

use super::{Diagram, Found, Overrides, Transcript, choose, decode, load};
use crate::{
    renju::{DEFAULT_SIZE, Rule},
    text::{self, InputError, MAX_FILE_BYTES},
};

/// A game or a diagram, up to its first illegal move.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Opened {
    /// Its stones and moves.
    pub diagram: Diagram,
    /// For each move, the chance of winning that its player had, if the file tells.
    pub chances: Vec<Option<f32>>,
    /// How many games the file has.
    pub games: usize,
    /// What is wrong with the move at which it was cut off.
    #[serde(skip)]
    pub fault: Option<InputError>,
}

impl Opened {
    /// Reads game `number` of a file, counted from 1, or its only one. Unlike [`Games`](super::Games), this takes
    /// stones that are set up, and passes.
    ///
    /// # Errors
    ///
    /// Fails if there is no such game, or if it cannot be read.
    pub fn load(path: impl AsRef<Path>, number: Option<usize>, overrides: Overrides) -> Result<Self, InputError> {
        let path = path.as_ref();
        let opened = load(path, |text| Self::parse(text, &overrides.blank(), overrides, number))?;
        Ok(Self { fault: opened.fault.map(|fault| fault.in_file(path)), ..opened })
    }

    /// The same for the `bytes` of a file with this `name`. A game has `rule` unless it names one.
    pub(in crate::games::renju) fn sent(
        bytes: &[u8],
        name: &str,
        rule: Rule,
        number: usize,
    ) -> Result<Self, InputError> {
        let text = decode(text::unpack(bytes, Path::new(name), MAX_FILE_BYTES)?);
        Self::parse(&text, &Transcript::new(rule, DEFAULT_SIZE), Overrides::default(), Some(number))
    }

    fn parse(text: &str, blank: &Transcript, overrides: Overrides, number: Option<usize>) -> Result<Self, InputError> {
        let (found, games) = choose(text, blank, overrides, number)?;
        let (mut diagram, mut chances, unreadable) = match &found {
            Found::Game(game) => (game.into(), game.chances.clone(), None),
            Found::Broken(game, fault) => (game.into(), Vec::new(), Some(fault.clone())),
            Found::Diagram(diagram) => (diagram.clone(), Vec::new(), None),
        };
        diagram.rule = overrides.rule.unwrap_or(diagram.rule);
        overrides.check_size(diagram.size).map_err(InputError::new)?;
        let fault = diagram.keep_legal_moves().or(unreadable);
        if let (Found::Game(game), None) = (found, &fault) {
            // A result that the board contradicts is the sign of another rule.
            game.checked(number.unwrap_or(1), overrides)?;
        }
        chances.resize(diagram.moves.len(), None);
        Ok(Self { diagram, chances, games, fault })
    }
}
