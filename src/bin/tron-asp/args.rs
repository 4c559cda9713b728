//! The command line.

use std::{path::PathBuf, time::Duration};

use anyhow::{Result, ensure};
use clap::{Args, Parser, Subcommand, ValueEnum};
use ludologic::{
    asp::Constant,
    cli::{
        self, BudgetArgs, ShowArgs,
        arena::{ArenaArgs, MergeArgs},
        tune::TuneArgs,
        workbench::{AskArgs, ConstantArgs, DiffArgs, TestArgs},
    },
    play::{Entrant, RoundRobin},
    text::two_sizes,
    tron::{Board, Boards, Conditions, DEFAULT_BUDGET, Game, Module, Protocol, Rules, Setup, find_encoding},
};

const EXAMPLES: &str = "\
Examples:
  tron-asp                                              a demonstration
  tron-asp --encoding encodings/attack.lp               that file against Palkia
  tron-asp --encoding mine.lp --explain --rules google  with the reason for each move
  tron-asp --strategy palkia --module attack=mine.lp --players 4 --watch
  tron-asp arena mine.lp encodings/attack.lp            is mine better?
  tron-asp check mine.lp                                find its mistakes
  tron-asp ask mine.lp --from game.json --round 23      what it thinks of one position
  tron-asp tune mine.lp -c k=1..8                       the best value of a #const
  tron-asp bot --protocol codingame --encoding mine.lp  enter it elsewhere

A PLAYER is palkia, random, a shipped encoding such as starter, a .lp file, or a command.
An encoding may have its own constants, as in 'mine.lp -c k=4'.";

/// Plays Tron by answer set programming: write weak constraints, and watch them drive
#[derive(Parser)]
#[command(name = "tron-asp", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Answer another referee on standard input and output
    Bot {
        /// The referee's protocol
        #[arg(long, value_enum)]
        protocol: Protocol,
        #[command(flatten)]
        hero: HeroArgs,
        #[command(flatten)]
        budget: BudgetArgs,
        /// Breaks ties
        #[arg(long, value_name = "N", default_value_t = 0)]
        seed: u64,
    },
    /// Play against the bots with the arrow keys
    Play {
        #[command(flatten)]
        table: TableArgs,
        /// The time between two moves
        #[arg(long, value_name = "MS", default_value_t = 120)]
        delay: u64,
    },
    /// Play a tournament, and say who is stronger
    Arena {
        /// Two or more; with more than two seats, each meets copies of those named after it
        #[arg(value_name = "PLAYER", num_args = 2.., required = true)]
        entrants: Vec<String>,
        #[command(flatten)]
        board: BoardArgs,
        #[command(flatten)]
        arena: ArenaArgs,
    },
    /// Join the results files of a tournament's shards, and show their table
    Merge(MergeArgs),
    /// Show a game again from its record, as --json and the arena write it
    Replay {
        /// The record
        file: PathBuf,
        #[command(flatten)]
        show: ShowArgs,
    },
    /// Check an encoding without a match
    Check {
        /// The encoding
        file: PathBuf,
        /// Check it as this module of Palkia
        #[arg(long, value_enum)]
        module: Option<Module>,
        #[command(flatten)]
        constants: ConstantArgs,
    },
    /// Ask an encoding about a position of a recorded game
    Ask {
        #[command(flatten)]
        ask: AskArgs,
        #[command(flatten)]
        budget: BudgetArgs,
    },
    /// List the rounds of a recorded game in which two encodings disagree
    Diff {
        #[command(flatten)]
        diff: DiffArgs,
        #[command(flatten)]
        budget: BudgetArgs,
    },
    /// Check an encoding against saved positions with expected or banned moves
    Test {
        #[command(flatten)]
        test: TestArgs,
        #[command(flatten)]
        budget: BudgetArgs,
    },
    /// Search for the best values of an encoding's constants by matches, and confirm them on fresh games
    Tune {
        #[command(flatten)]
        tune: TuneArgs,
        #[command(flatten)]
        board: BoardArgs,
    },
    /// List the facts that encodings can use
    Vocabulary,
    /// Print a script that makes a shell complete these commands
    Completions(ludologic::cli::CompletionArgs),
}

#[derive(Args)]
pub struct GameArgs {
    #[command(flatten)]
    pub hero: HeroArgs,
    /// Print its facts in this round for the stock clingo, instead of the game [default: 1]
    #[arg(long, value_name = "ROUND", num_args = 0..=1, default_missing_value = "1", conflicts_with_all = ["json", "watch", "explain", "html"])]
    pub dump_facts: Option<usize>,
    #[command(flatten)]
    pub show: ShowArgs,
    #[command(flatten)]
    pub table: TableArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Strategy {
    /// Choose an enemy, approach, cut it off or attack, and otherwise fill
    Palkia,
    /// Any safe move
    Random,
}

/// The player that the command is about.
#[derive(Args)]
pub struct HeroArgs {
    /// Let this encoding pick every move
    #[arg(long, value_name = "FILE", conflicts_with_all = ["strategy", "modules"])]
    encoding: Option<PathBuf>,
    /// Give a #const of that encoding another value
    #[arg(short = 'c', long = "const", value_name = "NAME=VALUE", requires = "encoding")]
    constants: Vec<Constant>,
    /// Play a built-in strategy [default: palkia]
    #[arg(long, value_enum)]
    strategy: Option<Strategy>,
    /// Replace Palkia's attack, survive, approach or target by an encoding
    #[arg(long = "module", value_name = "NAME=FILE", value_parser = module)]
    modules: Vec<(Module, PathBuf)>,
}

fn module(text: &str) -> Result<(Module, PathBuf), String> {
    let parsed = text.split_once('=').and_then(|(name, file)| Some((Module::from_str(name, true).ok()?, file.into())));
    parsed.ok_or("expected attack, survive, approach or target, then `=` and a file".into())
}

impl HeroArgs {
    pub fn entrant(&self, conditions: &Conditions) -> Result<Entrant<Game>> {
        if let Some(path) = &self.encoding {
            let source = find_encoding(path)?.with_constants(&self.constants);
            return Ok(conditions.encoding(source).with_constants(&self.constants));
        }
        if let Some(Strategy::Random) = self.strategy {
            ensure!(self.modules.is_empty(), "only Palkia has modules");
            return Ok(conditions.entrant("random")?);
        }
        let swaps = self.modules.iter().map(|(module, path)| Ok((*module, find_encoding(path)?)));
        Ok(conditions.palkia(swaps.collect::<Result<_>>()?))
    }
}

/// The rules and the board.
#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct BoardArgs {
    /// Whose rules to play by [default: course; google with --map and in the arena]
    #[arg(long, value_enum)]
    rules: Option<Rules>,
    /// A map file of the 2010 contest, in place of the rules' own board
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    /// Another size for the rules' own board
    #[arg(long, value_name = "WIDTHxHEIGHT", value_parser = two_sizes, conflicts_with = "map")]
    size: Option<(usize, usize)>,
    /// The number of players [default: 2]
    #[arg(long, value_name = "2..4", value_parser = clap::value_parser!(u8).range(2..=4))]
    pub players: Option<u8>,
    /// Decides starts, seats and ties
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// What other programs speak [default: codingame under those rules, and otherwise google]
    #[arg(long, value_enum)]
    protocol: Option<Protocol>,
    /// How long another program may take for a move
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    time_limit: u32,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// The budget is for clingo's search, and for the look-ahead of an encoding that uses value, wins, loses or fill.
pub fn conditions(budget: &BudgetArgs) -> Result<Conditions> {
    Ok(Conditions { budget: budget.or(DEFAULT_BUDGET), ..sandboxed()? })
}

impl BoardArgs {
    fn rules(&self) -> Rules {
        self.rules.unwrap_or(if self.map.is_some() { Rules::Google } else { Rules::Course })
    }

    pub fn setup(&self, players: usize) -> Result<Setup> {
        Ok(Setup { rules: self.rules(), board: self.board(players)? })
    }

    fn board(&self, players: usize) -> Result<Board> {
        Ok(match &self.map {
            Some(path) => Board::load(path)?.for_players(players).map_err(|error| error.in_file(path))?,
            None => Board::standard(self.rules(), players, self.size, self.seed)?,
        })
    }

    pub fn conditions(&self) -> Result<Conditions> {
        let time_limit = Duration::from_millis(self.time_limit.into());
        Ok(Conditions { time_limit, protocol: self.protocol, ..conditions(&self.budget)? })
    }

    /// In a tournament the shipped encodings think in parallel too.
    pub fn arena_conditions(&self) -> Result<Conditions> {
        Ok(Conditions { parallel: true, ..self.conditions()? })
    }

    /// The course's starts never change, so a tournament is by default on the contest's random maps.
    pub fn tournament(&self, entrants: Vec<Entrant<Game>>, seed: u64) -> Result<RoundRobin<Game>> {
        let seats = self.players.map_or(2, usize::from);
        let boards =
            if self.map.is_some() { Boards::Fixed(Box::new(self.board(seats)?)) } else { Boards::Standard(self.size) };
        Ok(self.conditions()?.tournament(entrants, self.rules.unwrap_or(Rules::Google), boards, seats, seed)?)
    }
}

/// Users' encodings run in copies of this program.
pub fn sandboxed() -> Result<Conditions> {
    Ok(Conditions { sandbox: Some(cli::sandbox()?), ..Conditions::default() })
}

/// One game's board and opponents.
#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct TableArgs {
    /// Who plays against it; repeat it for each seat, or the last fills the rest
    #[arg(long = "opponent", value_name = "PLAYER", default_value = "palkia")]
    opponents: Vec<String>,
    /// Its seat, from 1 [default: by the seed]
    #[arg(long, value_name = "N")]
    seat: Option<usize>,
    #[command(flatten)]
    pub board: BoardArgs,
}

impl TableArgs {
    pub fn opponents(&self) -> Result<Vec<Entrant<Game>>> {
        let conditions = self.board.conditions()?;
        let count = self.board.players.map_or(self.opponents.len(), |players| usize::from(players) - 1);
        ensure!((self.opponents.len()..4).contains(&count), "there are more opponents than seats for them");
        (0..count).map(|i| Ok(conditions.entrant(&self.opponents[i.min(self.opponents.len() - 1)])?)).collect()
    }

    /// The hero's seat from 0: the one asked for, or else `usual`.
    pub fn seat(&self, players: usize, usual: usize) -> Result<usize> {
        ensure!(self.seat.is_none_or(|seat| (1..=players).contains(&seat)), "--seat must be from 1 to {players}");
        Ok(self.seat.map_or(usual, |seat| seat - 1))
    }
}
