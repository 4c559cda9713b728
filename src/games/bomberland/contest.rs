//! Agents by name, and Bomberland in the arena.

use std::{
    fmt,
    path::{Path, PathBuf},
    time::Duration,
};

use itertools::Itertools;

use super::{
    Agent, Classic, DEFAULT_NODES, Error, External, Pace, Seat, Seeds, Settings, Strategist, Team, play, shipped,
};
use crate::{
    arena::{self, Contest, Fixture, Keep, Outcome, Setup, fingerprint},
    asp::{Sandbox, Source},
    text::{InputError, names_file, parse_command, quote},
};

/// A description of an agent, from which any number of them can be made.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Entrant {
    /// [`Classic`].
    Classic,
    /// A [`Strategist`] with this encoding.
    Encoding(Source),
    /// Another program, with its arguments.
    Command(Vec<String>),
}

/// What both agents of a game are given.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// Where encodings run. Without one they run in this process.
    pub sandbox: Option<Sandbox>,
    /// The positions that an encoding's look-ahead may visit for each unit.
    pub nodes: u64,
    /// How to tell that another program has answered.
    pub pace: Pace,
    /// How long another program may be unresponsive.
    pub time_limit: Duration,
}

impl Default for Conditions {
    fn default() -> Self {
        Self { sandbox: None, nodes: DEFAULT_NODES, pace: Pace::Clock, time_limit: Duration::from_secs(5) }
    }
}

impl Entrant {
    /// Reads `default`, `classic`, a path that ends in `.lp`, or a command.
    ///
    /// # Errors
    ///
    /// Fails if an encoding cannot be read, or if a command's program does not exist.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        match text {
            "default" => Ok(Self::Encoding(shipped())),
            "classic" => Ok(Self::Classic),
            _ if names_file(text, ".lp") => Self::encoding(Path::new(text)),
            _ => parse_command(text).map(Self::Command).ok_or_else(|| {
                InputError::new(format!(
                    "{} is no agent; expected default, classic, a .lp file, or a command",
                    quote(text)
                ))
            }),
        }
    }

    /// The encoding at `path`. If `encodings/bomberland.lp` is not there, it means the built-in one.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read.
    pub fn encoding(path: &Path) -> Result<Self, InputError> {
        Source::load_or(path, |name| Some(shipped()).filter(|source| source.name == name)).map(Self::Encoding)
    }

    /// Makes an agent.
    ///
    /// # Errors
    ///
    /// Says what is wrong with an encoding, and where.
    pub fn agent(&self, conditions: &Conditions) -> Result<Box<dyn Agent>, Error> {
        let Conditions { sandbox, nodes, pace, time_limit } = conditions;
        Ok(match self {
            Self::Classic => Box::new(Classic),
            Self::Encoding(source) => Box::new(Strategist::new(source.clone(), *nodes, sandbox.as_ref())?),
            Self::Command(words) => Box::new(External::new(words.clone(), *pace, *time_limit)),
        })
    }
}

impl fmt::Display for Entrant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Classic => f.write_str("classic"),
            Self::Encoding(source) => f.write_str(&source.name),
            Self::Command(words) => f.write_str(&words.join(" ")),
        }
    }
}

/// A Bomberland tournament's entrants and conditions.
#[derive(Clone, Debug)]
pub struct BomberlandContest {
    /// Who plays.
    pub entrants: Vec<Entrant>,
    /// The numbers in the rules.
    pub settings: Settings,
    /// The seed of the first map.
    pub seed: u64,
    /// What the agents are given.
    pub conditions: Conditions,
    /// Which records to keep, with the first entrant's reasons, and the folder for them.
    pub keep: Option<(Keep, PathBuf)>,
}

impl Contest for BomberlandContest {
    type Table = Vec<Box<dyn Agent>>;

    fn setup(&self) -> Setup {
        let changes = serde_json::to_string(&self.settings).ok().filter(|changes| changes != "{}");
        let Conditions { nodes, pace, .. } = self.conditions;
        let pace = if pace == Pace::Ping { ", paced by pings" } else { "" };
        let source =
            |entrant: &Entrant| fingerprint(if let Entrant::Encoding(source) = entrant { &source.text } else { "" });
        Setup {
            game: format!(
                "Bomberland{}, look-ahead {nodes} nodes a unit{pace}",
                changes.map_or(String::new(), |changes| format!(" {changes}"))
            ),
            players: self.entrants.iter().map(Entrant::to_string).collect(),
            fingerprints: self.entrants.iter().map(source).collect(),
            seats: 2,
            seed: self.seed,
        }
    }

    fn table(&self) -> Result<Self::Table, arena::Error> {
        let agents = self.entrants.iter().map(|entrant| entrant.agent(&self.conditions));
        agents.try_collect().map_err(|error| arena::Error::Game(Box::new(error)))
    }

    fn play(&self, table: &mut Self::Table, fixture: &Fixture) -> Result<Vec<Outcome>, arena::Error> {
        let seats = fixture.take_two(table).map(|(entrant, agent)| Seat {
            name: self.entrants[entrant].to_string(),
            agent: agent.as_mut(),
            explain: entrant == 0 && self.keep.is_some(),
        });
        let (record, _) = play(&self.settings, Seeds::playable(fixture.seed, &self.settings), seats, |_| {})?;
        let outcome = |team: Team| {
            let lost = record.winner == Some(team.other());
            Outcome::new(
                1 + usize::from(lost),
                record.times[team as usize].clone(),
                record.forfeit.clone().filter(|_| lost),
            )
        };
        let outcomes = Team::BOTH.map(outcome).to_vec();
        if let Some((keep, folder)) = &self.keep {
            keep.store(folder, &self.setup(), fixture, &outcomes, &record)?;
        }
        Ok(outcomes)
    }
}
