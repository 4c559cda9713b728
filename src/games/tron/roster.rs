//! Players by name: what the command line's `palkia`, `mine.lp` and `python3 bot.py` stand for.

use std::{path::Path, time::Duration};

use super::{
    Board, DEFAULT_BUDGET, Encoding, Game, MOVE, Module, Palkia, Protocol, Random, Rules, SHIPPED, Setup,
    protocol::Referee, shipped,
};
use crate::{
    arena::{self, fingerprint},
    asp::{Sandbox, Signature, Source},
    play::{Entrant, Error, RoundRobin, split_constants},
    search::Budget,
    text::{InputError, names_file},
};

/// What all the players of a game are given.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// Where users' encodings run. Without one they run in this process.
    pub sandbox: Option<Sandbox>,
    /// Whether the shipped encodings run there too, so that they can think in parallel.
    pub parallel: bool,
    /// What other programs speak. By default that is CodinGame's protocol under its rules, and otherwise the contest's.
    pub protocol: Option<Protocol>,
    /// How long another program may take for a move.
    pub time_limit: Duration,
    /// How much an encoding may search for a move.
    pub budget: Budget,
}

impl Default for Conditions {
    fn default() -> Self {
        Self {
            sandbox: None,
            parallel: false,
            protocol: None,
            budget: DEFAULT_BUDGET,
            time_limit: Duration::from_secs(1),
        }
    }
}

/// Which board each game of a tournament is played on.
#[derive(Clone, Debug)]
pub enum Boards {
    /// The rules' own, in this size if one is given.
    Standard(Option<(usize, usize)>),
    /// Always this one.
    Fixed(Box<Board>),
}

/// The file at `path`, or else the shipped encoding of that name, as in `attack` or `encodings/attack.lp`.
///
/// # Errors
///
/// Fails if it is neither.
pub fn find_encoding(path: &Path) -> Result<Source, InputError> {
    Source::load_or(path, shipped)
}

impl Conditions {
    /// Reads `random`, `palkia`, the name of a shipped encoding, a path that ends in `.lp`, or a command.
    /// An encoding may be followed by ` -c NAME=VALUE`.
    ///
    /// # Errors
    ///
    /// Fails if an encoding cannot be read, or if a command's program does not exist.
    pub fn entrant(&self, text: &str) -> Result<Entrant<Game>, InputError> {
        if let Some((name, constants)) = split_constants(text)
            && (names_file(name, ".lp") || shipped(name).is_some())
        {
            return Ok(self
                .encoding(find_encoding(Path::new(name))?.with_constants(&constants))
                .with_constants(&constants));
        }
        match (text, shipped(text)) {
            ("random", _) => Ok(Entrant::new(text, || Ok(Random))),
            ("palkia", _) => Ok(self.palkia(Vec::new())),
            _ if names_file(text, ".lp") => Ok(self.encoding(find_encoding(Path::new(text))?)),
            (_, Some(source)) => Ok(self.encoding(source)),
            (_, None) => {
                let referee = Referee::new(self.protocol, self.time_limit);
                Entrant::command(text, move || referee.clone(), "palkia, random, an encoding's .lp file")
            }
        }
    }

    /// An entrant whose every move one encoding picks.
    pub fn encoding(&self, source: Source) -> Entrant<Game> {
        let conditions = self.clone();
        Entrant::new(source.name.clone(), move || conditions.load(&source, MOVE))
    }

    /// The Palkia strategy, with these modules replaced.
    pub fn palkia(&self, swaps: Vec<(Module, Source)>) -> Entrant<Game> {
        let name = swaps.iter().fold("palkia".to_owned(), |name, (_, source)| name + "+" + &source.name);
        let conditions = self.clone();
        Entrant::new(name, move || {
            let mut palkia = Palkia::new(conditions.sandbox_for_shipped())?;
            for (module, source) in &swaps {
                palkia.swap(*module, conditions.load(source, module.output())?);
            }
            Ok(palkia)
        })
    }

    /// A tournament of games with so many `seats`, from the start that `seed` gives.
    ///
    /// # Errors
    ///
    /// Fails if the boards make no such game, or if an entrant cannot play it.
    pub fn tournament(
        &self,
        entrants: Vec<Entrant<Game>>,
        rules: Rules,
        boards: Boards,
        seats: usize,
        seed: u64,
    ) -> Result<RoundRobin<Game>, arena::Error> {
        let place = match &boards {
            Boards::Standard(None) => "their own board".into(),
            Boards::Standard(Some((width, height))) => format!("{width}x{height}"),
            Boards::Fixed(board) => format!("map {}", fingerprint(&board.to_string())),
        };
        let Self { budget, time_limit, .. } = self;
        let mut words = format!("Tron, {rules} rules on {place}, search {budget} a move, time limit {time_limit:?}");
        if let Some(protocol) = self.protocol {
            words += &format!(", {protocol:?} protocol");
        }
        RoundRobin::new(words, entrants, seed, move |seed| {
            let board = match &boards {
                Boards::Standard(size) => Board::standard(rules, seats, *size, seed)?,
                Boards::Fixed(board) => (**board).clone().for_players(seats)?,
            };
            Ok(Setup { rules, board })
        })
    }

    fn sandbox_for_shipped(&self) -> Option<&Sandbox> {
        self.sandbox.as_ref().filter(|_| self.parallel)
    }

    fn load(&self, source: &Source, output: Signature) -> Result<Encoding, Error> {
        let is_shipped = SHIPPED.iter().any(|&(_, text)| text == source.text);
        let sandbox = if is_shipped { self.sandbox_for_shipped() } else { self.sandbox.as_ref() };
        let mut encoding = Encoding::new(source.clone(), output, sandbox)?;
        encoding.set_budget(self.budget);
        Ok(encoding)
    }
}
