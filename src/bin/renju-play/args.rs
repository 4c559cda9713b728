//! The command line.

use std::{num::NonZeroUsize, path::PathBuf, sync::Arc, time::Duration};

use anyhow::Result;
use clap::{Args, Parser, Subcommand};
use ludologic::{
    arena::Shard,
    cli::{
        BudgetArgs, PageArgs, ShowArgs,
        arena::{ArenaArgs, MergeArgs},
    },
    renju::{
        Board, Colour, Conditions, DEFAULT_BUDGET, DEFAULT_SIZE, Engine, MAX_BLOCKS, Method, Network, Overrides, Point,
        Rule,
    },
    search::Budget,
};

const EXAMPLES: &str = "\
Examples:
  renju-play                                     play in the browser
  renju-play solve h8 i9 j6 g9 j9 j8             forbidden points and forced wins
  renju-play solve --black \"h8 i8 h9\" --white \"a1\" --to-move white --defend
  renju-play analyse game.psq --html review.html
  renju-play game --explain --html game.html     the engine against itself
  renju-play arena default ./pbrain-other --move-ms 300
  renju-play train games.txt --output mine.json
  renju-play selfplay run --weights mine.json
  renju-play bot                                 for a Gomocup manager

A PLAYER is default, beginner, blank (no network), alpha-beta, a .json file of weights, or a command.";

/// Plays Renju and gomoku by a convolutional network, tree search and a threat solver
#[derive(Parser)]
#[command(name = "renju-play", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub site: SiteArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Serve the board on 127.0.0.1, as with no command
    Play(SiteArgs),
    /// Speak the Gomocup protocol on standard input and output
    Bot {
        /// The rule until the manager names one; the protocol's default is freestyle
        #[arg(long, value_enum, default_value = "freestyle")]
        rule: Rule,
        #[command(flatten)]
        engine: EngineArgs,
        #[command(flatten)]
        budget: BudgetArgs,
    },
    /// Give a position's forbidden points and its forced win or its defences
    Solve(SolveArgs),
    /// Review a game: the chances after each move, the better moves, and the one that lost
    #[command(alias = "analyze")]
    Analyse(AnalyseArgs),
    /// Let two players play one game, and show it
    Game {
        /// Who plays Black
        #[arg(long, value_name = "PLAYER", default_value = "default")]
        black: String,
        /// Who plays White
        #[arg(long, value_name = "PLAYER", default_value = "default")]
        white: String,
        /// The first moves [default: random ones, by the seed]
        #[arg(long, value_name = "MOVES")]
        opening: Option<String>,
        #[command(flatten)]
        show: ShowArgs,
        #[command(flatten)]
        table: TableArgs,
    },
    /// Show a game from a record, a move list, or a .psq, .sgf or .rif file
    Replay {
        /// The file
        file: PathBuf,
        /// Which of its games, from 1
        #[arg(long, value_name = "N")]
        game: Option<usize>,
        /// The rule, whatever the file says [default: the file's, or renju]
        #[arg(long, value_enum)]
        rule: Option<Rule>,
        #[command(flatten)]
        show: ShowArgs,
    },
    /// Play a tournament, and say who is stronger
    Arena {
        /// Two or more
        #[arg(value_name = "PLAYER", num_args = 2.., required = true)]
        entrants: Vec<String>,
        /// A file of openings, one a line [default: random ones]
        #[arg(long, value_name = "FILE")]
        openings: Option<PathBuf>,
        #[command(flatten)]
        table: TableArgs,
        #[command(flatten)]
        arena: ArenaArgs,
    },
    /// Join the results files of a tournament's shards, and show their table
    Merge(MergeArgs),
    /// Train a network on files of games
    Train(TrainArgs),
    /// Improve a network by its own games
    Selfplay(SelfPlayArgs),
    /// Fit the constants of the search to a network, by games between settings of them
    Tune(TuneArgs),
    /// Print a script that makes a shell complete these commands
    Completions(ludologic::cli::CompletionArgs),
}

#[derive(Args)]
pub struct BoardArgs {
    /// What wins, and what is forbidden; it outranks a file's [default: renju]
    #[arg(long, value_enum)]
    rule: Option<Rule>,
    /// The columns and rows, from 5 to 20 [default: 15]
    #[arg(long, value_name = "N")]
    size: Option<usize>,
}

impl BoardArgs {
    pub fn board(&self) -> Result<Board> {
        self.after(&[])
    }

    pub fn after(&self, moves: &[Point]) -> Result<Board> {
        Ok(Board::after(self.rule.unwrap_or_default(), self.size.unwrap_or(DEFAULT_SIZE), moves)?)
    }

    pub fn overrides(&self) -> Overrides {
        Overrides { rule: self.rule, size: self.size }
    }
}

#[derive(Args)]
pub struct EngineArgs {
    /// A network that `train` or `selfplay` wrote, in place of the built-in one
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The threads that search; 0 means one for each core
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(..=256))]
    jobs: u16,
    /// How to search
    #[arg(long, value_enum, default_value = "mcts")]
    search: Method,
}

pub fn network(weights: Option<&PathBuf>) -> Result<Arc<Network>> {
    Ok(weights.map(Network::load).transpose()?.map_or_else(Network::shipped, Arc::new))
}

impl EngineArgs {
    pub fn engine(&self, budget: Budget) -> Result<Engine> {
        let mut engine = Engine::new(network(self.weights.as_ref())?, budget);
        engine.threads = NonZeroUsize::new(self.jobs.into()).map_or_else(std::thread::available_parallelism, Ok)?;
        engine.method = self.search;
        Ok(engine)
    }
}

#[derive(Args)]
pub struct SiteArgs {
    /// The port; 0 picks a free one
    #[arg(long, default_value_t = 8015)]
    pub port: u16,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Args)]
pub struct SolveArgs {
    /// The moves, such as h8 i9 pass j6, from the start or from the stones that are set up
    #[arg(value_name = "MOVE", required_unless_present_any = ["file", "black", "white"])]
    pub moves: Vec<String>,
    /// Set up these black stones, as in "h8 i9"
    #[arg(long, value_name = "POINTS", num_args = 1.., conflicts_with = "file")]
    pub black: Vec<String>,
    /// Set up these white stones
    #[arg(long, value_name = "POINTS", num_args = 1.., conflicts_with = "file")]
    pub white: Vec<String>,
    /// Whose turn it is [default: as the moves or the numbers of stones tell]
    #[arg(long, value_enum, value_name = "COLOUR", ignore_case = true)]
    pub to_move: Option<Colour>,
    /// Take the position from a file
    #[arg(long, value_name = "FILE", conflicts_with = "moves")]
    pub file: Option<PathBuf>,
    /// Which of its games, from 1
    #[arg(long, value_name = "N", requires = "file")]
    pub game: Option<usize>,
    /// Stop after so many moves; 0 leaves the stones that are set up [default: all]
    #[arg(long, value_name = "N")]
    pub after: Option<usize>,
    /// Say which moves defend against the other side's forced win
    #[arg(long)]
    pub defend: bool,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub budget: BudgetArgs,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Add the answer to every defence to the JSON
    #[arg(long, requires = "json", conflicts_with = "defend")]
    pub proof: bool,
}

#[derive(Args)]
pub struct AnalyseArgs {
    /// A record, a move list, or a .psq, .sgf or .rif file
    pub file: PathBuf,
    /// Which of its games, from 1
    #[arg(long, value_name = "N")]
    pub game: Option<usize>,
    #[command(flatten)]
    pub board: BoardArgs,
    #[command(flatten)]
    pub engine: EngineArgs,
    #[command(flatten)]
    pub budget: BudgetArgs,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub page: PageArgs,
}

#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct TableArgs {
    #[command(flatten)]
    pub board: BoardArgs,
    /// Decides the openings
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub budget: BudgetArgs,
    /// How much longer than its time another program may take for a move
    #[arg(long, value_name = "MS", default_value_t = 1000)]
    grace: u32,
}

impl TableArgs {
    pub fn conditions(&self) -> Conditions {
        Conditions { budget: self.budget.or(DEFAULT_BUDGET), grace: Duration::from_millis(self.grace.into()) }
    }
}

/// Move lists, .psq, .sgf or .rif, plain or as .gz. A file that names its rule keeps it, unless --rule is given.
#[derive(Args)]
pub struct LessonArgs {
    /// Files of games under --rule
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// A file of standard gomoku games to learn from as well
    #[arg(long, value_name = "FILE")]
    pub standard: Vec<PathBuf>,
    /// The seed of all random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
}

#[derive(Args)]
pub struct TrainArgs {
    #[command(flatten)]
    pub lessons: LessonArgs,
    /// The rule, whatever the files say [default: each file's, or renju]
    #[arg(long, value_enum)]
    pub rule: Option<Rule>,
    /// Where to write the network; its checkpoint lies beside it until the end
    #[arg(long, short, value_name = "FILE", default_value = "network.json")]
    pub output: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
    /// Start from this network [default: a random one]
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Add blocks to that network until it has so many [default: as it is, or as many as the built-in one has]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(..=MAX_BLOCKS as i64))]
    pub blocks: Option<u8>,
    /// The passes over the games; 0 only measures the network
    #[arg(long, value_name = "N", default_value_t = 10)]
    pub epochs: u16,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.006, value_parser = rate)]
    pub rate: f32,
}

#[derive(Args)]
pub struct SelfPlayArgs {
    /// Where to keep the games, the networks and the matches; the best network is its best.json
    pub folder: PathBuf,
    #[command(flatten)]
    pub lessons: LessonArgs,
    #[command(flatten)]
    pub board: BoardArgs,
    /// Start a new folder from this network [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// The rounds in all, those of earlier runs included
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..))]
    pub rounds: u16,
    /// The games to play in each round
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    pub games: u32,
    /// The simulations for each move
    #[arg(long, value_name = "N", default_value_t = 300)]
    pub nodes: u64,
    /// The games in which a new network must score 53% against the old; with 0 it is always kept
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub match_games: u64,
    /// Learn from the games of the last N rounds
    #[arg(long, value_name = "N", default_value = "8")]
    pub window: NonZeroUsize,
    /// Play one game in four under the other rules, and half of those on other sizes
    #[arg(long)]
    pub mixed: bool,
    /// Play only part K of N of a round's games; copy the others' games-*.txt here and run again to go on
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// The passes over those games in each round
    #[arg(long, value_name = "N", default_value_t = 3)]
    pub epochs: u16,
    /// The highest learning rate
    #[arg(long, default_value_t = 0.003, value_parser = rate)]
    pub rate: f32,
}

#[derive(Args)]
pub struct TuneArgs {
    /// The network to fit them to [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    pub weights: Option<PathBuf>,
    /// Where to write that network with its new constants
    #[arg(long, short, value_name = "FILE", default_value = "tuned.json")]
    pub output: PathBuf,
    /// Replace that file if it exists
    #[arg(long)]
    pub force: bool,
    /// The games to play
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(2..=10_000_000))]
    pub games: u64,
    /// The simulations for each move
    #[arg(long, value_name = "N", default_value_t = 500)]
    pub nodes: u64,
    /// The seed of the openings and of the settings
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// The threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    pub jobs: Option<u16>,
    #[command(flatten)]
    pub board: BoardArgs,
}

fn rate(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|rate| (1e-6..=0.5).contains(rate)).ok_or("expected a number from 0.000001 to 0.5")
}
