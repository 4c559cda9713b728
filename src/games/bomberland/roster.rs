//! Agents by name, and their tournaments.

use std::{path::Path, time::Duration};

use super::{Classic, DEFAULT_NODES, Game, Host, Pace, Settings, Setup, Strategist, shipped};
use crate::{
    arena,
    asp::{Sandbox, Source},
    play::{Entrant, Match, RoundRobin, Seat, split_constants, workbench::Position},
    text::{InputError, names_file},
};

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

/// The encoding at `path`. If `encodings/bomberland.lp` is not there, it means the built-in one.
///
/// # Errors
///
/// Fails if the file cannot be read.
pub fn find_encoding(path: &Path) -> Result<Source, InputError> {
    Source::load_or(path, |name| Some(shipped()).filter(|source| source.name == name))
}

/// Positions to check an encoding on, from games between classic agents. The small boards soon get cramped by fire.
pub fn rehearsals() -> impl Iterator<Item = Position<Game>> {
    let positions = |(seed, (side, ticks)): (u64, (u8, u32))| {
        let mut settings = Settings::default();
        (settings.map_width, settings.map_height, settings.game_duration_ticks) = (side, side, ticks);
        let mut players = [Classic, Classic];
        let seats = players.iter_mut().map(|player| Seat { name: String::new(), player, explain: false });
        let record = Match::start(Setup::new(settings, seed), seats.collect(), seed).map(Match::finish);
        record.iter().flat_map(Position::all_in).step_by(9).collect::<Vec<_>>()
    };
    (0..).zip([(7, 30), (7, 30), (9, 60), (9, 60), (15, 200)]).flat_map(positions)
}

impl Conditions {
    /// Reads `default`, `classic`, a path that ends in `.lp`, or a command. A path may be followed by ` -c NAME=VALUE`.
    ///
    /// # Errors
    ///
    /// Fails if an encoding cannot be read, or if a command's program does not exist.
    pub fn entrant(&self, text: &str) -> Result<Entrant<Game>, InputError> {
        let Self { pace, time_limit, .. } = *self;
        if let Some((name, constants)) = split_constants(text).filter(|(name, _)| names_file(name, ".lp")) {
            return Ok(self
                .encoding(find_encoding(Path::new(name))?.with_constants(&constants))
                .with_constants(&constants));
        }
        match text {
            "default" => Ok(self.encoding(shipped())),
            "classic" => Ok(Entrant::new(text, || Ok(Classic))),
            _ if names_file(text, ".lp") => Ok(self.encoding(find_encoding(Path::new(text))?)),
            _ => Entrant::command(text, move || Host::new(pace, time_limit), "default, classic, a .lp file"),
        }
    }

    /// A [`Strategist`] with this encoding.
    pub fn encoding(&self, source: Source) -> Entrant<Game> {
        let Self { sandbox, nodes, .. } = self.clone();
        Entrant::new(source.name.clone(), move || Strategist::new(source.clone(), nodes, sandbox.as_ref()))
    }

    /// A tournament under these `settings`, from the map that `seed` gives.
    ///
    /// # Errors
    ///
    /// Fails if the settings make no game, or if an entrant cannot play.
    pub fn tournament(
        &self,
        entrants: Vec<Entrant<Game>>,
        settings: Settings,
        seed: u64,
    ) -> Result<RoundRobin<Game>, arena::Error> {
        let changes = serde_json::to_string(&settings).ok().filter(|changes| changes != "{}");
        let changes = changes.map_or(String::new(), |changes| format!(" {changes}"));
        let pace = if self.pace == Pace::Ping { ", paced by pings" } else { "" };
        let words = format!("Bomberland{changes}, look-ahead {} nodes a unit{pace}", self.nodes);
        RoundRobin::new(words, entrants, seed, move |seed| Ok(Setup::new(settings.clone(), seed)))
    }
}
