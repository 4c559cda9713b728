//! Players by name: what the command line's `palkia`, `mine.lp` and `python3 bot.py` stand for.

use std::{fmt, path::Path, time::Duration};

use super::{DEFAULT_BUDGET, Encoding, Error, External, MOVE, Module, Palkia, Player, Random, SHIPPED, shipped};
use crate::{
    asp::{Sandbox, Source},
    search::Budget,
    text::{InputError, names_file, parse_command, quote},
};

/// A description of a player, from which any number of them can be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entrant {
    /// Any safe move.
    Random,
    /// The Palkia strategy, with these modules replaced.
    Palkia(Vec<(Module, Source)>),
    /// One encoding picks every move.
    Encoding(Source),
    /// Another program, with its arguments.
    Command(Vec<String>),
}

/// What all the players of a game are given.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// Where users' encodings run. Without one they run in this process.
    pub sandbox: Option<Sandbox>,
    /// Whether the shipped encodings run there too, so that they can think in parallel.
    pub parallel: bool,
    /// How long another program may take for a move.
    pub time_limit: Duration,
    /// How much an encoding may search for a move.
    pub budget: Budget,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { sandbox: None, parallel: false, budget: DEFAULT_BUDGET, time_limit: Duration::from_secs(1) }
    }
}

/// The file at `path`, or else the shipped encoding of that name, as in `attack` or `encodings/attack.lp`.
///
/// # Errors
///
/// Fails if it is neither.
pub fn find_encoding(path: &Path) -> Result<Source, InputError> {
    Source::load_or(path, shipped)
}

impl Entrant {
    /// Reads `random`, `palkia`, the name of a shipped encoding, a path that ends in `.lp`, or a command.
    ///
    /// # Errors
    ///
    /// Fails if an encoding cannot be read, or if a command's program does not exist.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        match text {
            "random" => Ok(Self::Random),
            "palkia" => Ok(Self::Palkia(Vec::new())),
            _ if names_file(text, ".lp") => find_encoding(Path::new(text)).map(Self::Encoding),
            _ => {
                shipped(text).map(Self::Encoding).or_else(|| parse_command(text).map(Self::Command)).ok_or_else(|| {
                    InputError::new(format!(
                        "{} is no player; expected palkia, random, an encoding's .lp file, or a command",
                        quote(text)
                    ))
                })
            }
        }
    }

    /// Makes a player.
    ///
    /// # Errors
    ///
    /// Says what is wrong with an encoding, and where.
    pub fn player(&self, conditions: &Conditions) -> Result<Box<dyn Player>, Error> {
        let for_shipped = conditions.sandbox.as_ref().filter(|_| conditions.parallel);
        let encoding = |source: &Source, output| {
            let is_shipped = SHIPPED.iter().any(|shipped| shipped.1 == source.text);
            let mut encoding = Encoding::new(
                source.clone(),
                output,
                if is_shipped { for_shipped } else { conditions.sandbox.as_ref() },
            )?;
            encoding.set_budget(conditions.budget);
            Ok::<_, Error>(encoding)
        };
        Ok(match self {
            Self::Random => Box::new(Random),
            Self::Palkia(swaps) => {
                let mut palkia = Palkia::new(for_shipped)?;
                for (module, source) in swaps {
                    palkia.swap(*module, encoding(source, module.output())?);
                }
                Box::new(palkia)
            }
            Self::Encoding(source) => Box::new(encoding(source, MOVE)?),
            Self::Command(words) => Box::new(External::new(words.clone(), conditions.time_limit)),
        })
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Palkia(swaps) => {
                f.write_str("palkia")?;
                swaps.iter().try_for_each(|(_, source)| write!(f, "+{}", source.name))
            }
            Self::Encoding(source) => f.write_str(&source.name),
            Self::Command(words) => f.write_str(&words.join(" ")),
        }
    }
}
