//! Players by name.

use std::{fmt, sync::Arc};

use super::{Error, External, Game, Player, Protocol};
#[cfg(feature = "clingo")]
use crate::asp::Constant;
use crate::text::{InputError, parse_command, quote};

type Maker<G> = dyn Fn() -> Result<Box<dyn Player<G>>, Error> + Send + Sync;

/// A name, and a way to make any number of that player.
#[derive(Clone)]
pub struct Entrant<G: Game> {
    name: String,
    make: Arc<Maker<G>>,
}

impl<G: Game> Entrant<G> {
    /// An entrant whose players come from `make`.
    pub fn new<P: Player<G> + 'static>(
        name: impl Into<String>,
        make: impl Fn() -> Result<P, Error> + Send + Sync + 'static,
    ) -> Self {
        Self { name: name.into(), make: Arc::new(move || Ok(Box::new(make()?))) }
    }

    /// Another program. `command` is split into words as a shell would, with nothing expanded.
    ///
    /// # Errors
    ///
    /// Fails if there is no such program. The message offers the `other_players` that the user may have meant.
    pub fn command<P: Protocol<G> + 'static>(
        command: &str,
        protocol: impl Fn() -> P + Send + Sync + 'static,
        other_players: &str,
    ) -> Result<Self, InputError> {
        let words = parse_command(command).ok_or_else(|| {
            InputError::new(format!("{} is no player; expected {other_players}, or a command", quote(command)))
        })?;
        Ok(Self::new(words.join(" "), move || Ok(External::new(words.clone(), protocol()))))
    }

    /// The same, with `-c NAME=VALUE` after its name for each of the `constants` that its encoding was given.
    #[cfg(feature = "clingo")]
    #[must_use]
    pub fn with_constants(mut self, constants: &[Constant]) -> Self {
        self.name.extend(constants.iter().map(|constant| format!(" -c {constant}")));
        self
    }

    /// What tables and records call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Makes a player.
    ///
    /// # Errors
    ///
    /// Fails if it cannot play at all, as an encoding with a mistake cannot.
    pub fn player(&self) -> Result<Box<dyn Player<G>>, Error> {
        (self.make)()
    }
}

impl<G: Game> fmt::Debug for Entrant<G> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_tuple("Entrant").field(&self.name).finish()
    }
}

/// Splits a player such as `mine.lp -c k=4` into its encoding and its constants, if it has that form.
#[cfg(feature = "clingo")]
pub fn split_constants(player: &str) -> Option<(&str, Vec<Constant>)> {
    let mut parts = player.split(" -c ");
    let encoding = parts.next()?.trim();
    let constants: Vec<Constant> = parts.map(|part| part.parse().ok()).collect::<Option<_>>()?;
    (!constants.is_empty()).then_some((encoding, constants))
}
