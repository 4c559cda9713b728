//! The command line.

use std::{
    collections::BTreeMap,
    net::{IpAddr, Ipv4Addr},
    path::PathBuf,
    time::Duration,
};

use anyhow::Result;
use clap::{Args, Parser, Subcommand, ValueEnum, builder::BoolishValueParser};
use ludologic::{
    asp::Constant,
    bomberland::{Client, Conditions, DEFAULT_NODES, Game, Pace, Seeds, ServerOptions, Settings, Team, find_encoding},
    cli::{
        self, ShowArgs,
        arena::{ArenaArgs, MergeArgs},
        tune::TuneArgs,
        workbench::{AskArgs, ConstantArgs, DiffArgs, TestArgs},
    },
    play::Entrant,
};

const EXAMPLES: &str = "\
Examples:
  bomberland-bot                                   the default agent against the classic one
  bomberland-bot --watch --opponent default        animated, against itself
  bomberland-bot --encoding mine.lp --explain      with the costs behind each order
  bomberland-bot check mine.lp                     find its mistakes
  bomberland-bot serve                             host games on 127.0.0.1:3000
  bomberland-bot bot --url 'ws://127.0.0.1:3000/?role=agent&agentId=agentA'
  bomberland-bot arena default 'python3 agent.py'  measure another agent
  bomberland-bot replay replay.json --html game.html

An AGENT is default, classic, a .lp file, or a command that connects to GAME_CONNECTION_STRING.";

/// Plays, hosts and replays Bomberland, with goals assigned by weak constraints
#[derive(Parser)]
#[command(name = "bomberland-bot", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub game: GameArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play on a server, such as the official engine
    Bot(BotArgs),
    /// Host games over the official protocol
    Serve(ServeArgs),
    /// Play a game from its seeds and actions, and print it as an official replay
    Simulate {
        /// JSON with world_seed, prng_seed, env and actions, as --json writes it
        file: PathBuf,
    },
    /// Show a game again from its record, its inputs or an official replay
    Replay {
        /// The JSON file
        file: PathBuf,
        #[command(flatten)]
        show: ShowArgs,
    },
    /// Play a tournament, and say who is stronger
    Arena {
        /// Two or more
        #[arg(value_name = "AGENT", num_args = 2.., required = true)]
        entrants: Vec<String>,
        #[command(flatten)]
        table: TableArgs,
        #[command(flatten)]
        arena: ArenaArgs,
    },
    /// Join the results files of a tournament's shards, and show their table
    Merge(MergeArgs),
    /// Check an encoding without a match
    Check {
        /// The encoding
        file: PathBuf,
        #[command(flatten)]
        constants: ConstantArgs,
    },
    /// Ask an encoding about a position of a recorded game
    Ask {
        #[command(flatten)]
        ask: AskArgs,
        #[command(flatten)]
        effort: EffortArgs,
    },
    /// List the rounds of a recorded game in which two encodings disagree
    Diff {
        #[command(flatten)]
        diff: DiffArgs,
        #[command(flatten)]
        effort: EffortArgs,
    },
    /// Check an encoding against saved positions with expected or banned moves
    Test {
        #[command(flatten)]
        test: TestArgs,
        #[command(flatten)]
        effort: EffortArgs,
    },
    /// Search for the best values of an encoding's constants by matches, and confirm them on fresh games
    Tune {
        #[command(flatten)]
        tune: TuneArgs,
        #[command(flatten)]
        table: TableArgs,
    },
    /// List the facts that encodings can use
    Vocabulary,
    /// List the settings of the rules, with their defaults
    Settings,
    /// Print a script that makes a shell complete these commands
    Completions(ludologic::cli::CompletionArgs),
}

#[derive(Args)]
pub struct GameArgs {
    #[command(flatten)]
    pub hero: HeroArgs,
    /// Who plays against it
    #[arg(long, value_name = "AGENT", default_value = "classic")]
    pub opponent: String,
    /// Its team
    #[arg(long, value_enum, default_value = "a")]
    pub team: Team,
    /// Print its facts for this tick for the stock clingo, instead of the game
    #[arg(long, value_name = "TICK", conflicts_with_all = ["json", "watch", "explain", "html"])]
    pub dump_facts: Option<usize>,
    #[command(flatten)]
    pub show: ShowArgs,
    #[command(flatten)]
    pub table: TableArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Strategy {
    /// Look-ahead and routes, with goals assigned by encodings/bomberland.lp
    Default,
    /// The original's state machine with A*
    Classic,
}

/// The agent that the command is about.
#[derive(Args)]
pub struct HeroArgs {
    /// Let this encoding assign the goals
    #[arg(long, value_name = "FILE", conflicts_with = "strategy")]
    encoding: Option<PathBuf>,
    /// Give a #const of that encoding another value
    #[arg(short = 'c', long = "const", value_name = "NAME=VALUE", requires = "encoding")]
    constants: Vec<Constant>,
    /// Play a built-in agent
    #[arg(long, visible_alias = "agent", value_enum, default_value = "default")]
    strategy: Strategy,
}

impl HeroArgs {
    pub fn entrant(&self, conditions: &Conditions) -> Result<Entrant<Game>> {
        Ok(match (&self.encoding, self.strategy) {
            (Some(path), _) => conditions
                .encoding(find_encoding(path)?.with_constants(&self.constants))
                .with_constants(&self.constants),
            (None, Strategy::Default) => conditions.entrant("default")?,
            (None, Strategy::Classic) => conditions.entrant("classic")?,
        })
    }
}

#[derive(Args)]
pub struct SettingArgs {
    /// Change a setting of the rules, such as INITIAL_HP=5; `settings` lists them
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = assignment)]
    changes: Vec<(String, String)>,
}

fn assignment(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.into(), value.into())).ok_or("expected NAME=VALUE")
}

impl SettingArgs {
    pub fn over(&self, mut settings: Settings) -> Result<Settings> {
        self.changes.iter().try_for_each(|(name, value)| settings.set(name, value))?;
        Ok(settings)
    }
}

/// The rules of local games, and what their agents are given.
#[derive(Args)]
#[command(next_help_heading = "The game")]
pub struct TableArgs {
    /// Decides the map, the drops and ties
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub settings: SettingArgs,
    #[command(flatten)]
    effort: EffortArgs,
    /// Go on as soon as another program answers pings, instead of giving it each tick's whole time.
    /// Right for those that think in their event loop, as the Python kits do
    #[arg(long)]
    quick: bool,
    /// How long another program may be unresponsive
    #[arg(long, value_name = "MS", default_value_t = 5000)]
    time_limit: u32,
}

#[derive(Args)]
pub struct EffortArgs {
    /// The positions that the look-ahead may visit for each unit in each tick
    #[arg(long, value_name = "N", default_value_t = DEFAULT_NODES)]
    nodes: u64,
}

impl EffortArgs {
    /// Encodings run in copies of this program.
    pub fn conditions(&self) -> Result<Conditions> {
        Ok(Conditions { sandbox: Some(cli::sandbox()?), nodes: self.nodes, ..Conditions::default() })
    }
}

impl TableArgs {
    pub fn conditions(&self) -> Result<Conditions> {
        let (pace, time_limit) = (if self.quick { Pace::Ping } else { Pace::Clock }, millis(self.time_limit));
        Ok(Conditions { pace, time_limit, ..self.effort.conditions()? })
    }
}

fn millis(ms: u32) -> Duration {
    Duration::from_millis(ms.into())
}

#[derive(Args)]
pub struct BotArgs {
    /// The server, with this team's secret
    #[arg(
        long,
        env = "GAME_CONNECTION_STRING",
        default_value = "ws://127.0.0.1:3000/?role=agent&agentId=agentA&name=ludologic"
    )]
    url: String,
    #[command(flatten)]
    pub hero: HeroArgs,
    #[command(flatten)]
    pub effort: EffortArgs,
    /// How long to keep trying to connect, at the start and after a drop
    #[arg(long, value_name = "SECONDS", default_value_t = 30)]
    wait: u32,
    /// How long the server may be silent
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
    /// After a game, wait for an admin's reset and play on
    #[arg(long)]
    stay: bool,
    /// Print the costs behind each order
    #[arg(long)]
    explain: bool,
    /// Breaks ties
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    settings: SettingArgs,
}

impl BotArgs {
    pub fn client(&self) -> Result<Client> {
        let Self { stay, explain, seed, .. } = *self;
        let [wait, silence] = [self.wait, self.timeout].map(|seconds| Duration::from_secs(seconds.into()));
        let assumed = self.settings.over(Settings::default())?;
        Ok(Client { url: self.url.clone(), assumed, wait, silence, stay, explain, seed })
    }
}

/// The official engine's environment variables work here too, those of the rules included.
#[derive(Args)]
pub struct ServeArgs {
    /// The address to listen on; anyone who can reach it can be an admin
    #[arg(long, default_value_t = Ipv4Addr::LOCALHOST.into())]
    host: IpAddr,
    /// The port; 0 picks a free one
    #[arg(long, env = "PORT", default_value_t = 3000)]
    port: u16,
    /// Let web pages from this origin connect, such as http://localhost:3001
    #[arg(long = "allow-origin", value_name = "ORIGIN")]
    origins: Vec<String>,
    /// Both seeds
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The seed of the map
    #[arg(long, value_name = "N", env = "WORLD_SEED")]
    world_seed: Option<u64>,
    /// The seed of the drops
    #[arg(long, value_name = "N", env = "PRNG_SEED")]
    prng_seed: Option<u64>,
    /// Tick only when an admin asks
    #[arg(long, env = "TRAINING_MODE_ENABLED", value_parser = BoolishValueParser::new())]
    training: bool,
    /// Exit after the first game
    #[arg(long, env = "SHUTDOWN_ON_GAME_END_ENABLED", value_parser = BoolishValueParser::new())]
    once: bool,
    /// Whether admins may connect
    #[arg(long, value_name = "0|1", env = "ADMIN_ROLE_ENABLED", default_value = "1", value_parser = BoolishValueParser::new(), action = clap::ArgAction::Set)]
    admin: bool,
    /// The team for each agentId [default: {"agentA":"a","agentB":"b"}]
    #[arg(long, value_name = "JSON", env = "AGENT_SECRET_ID_MAP", hide_env_values = true, value_parser = secrets)]
    secrets: Option<BTreeMap<String, Team>>,
    /// The wait between the second team's arrival and the first tick
    #[arg(long, value_name = "MS", env = "GAME_START_DELAY_MS", default_value_t = 2000)]
    start_delay: u32,
    /// Give up if a team is still missing after this long
    #[arg(long, value_name = "MS", env = "TOURNAMENT_AGENT_CONNECTION_GRACE_PERIOD_MS")]
    grace: Option<u32>,
    /// Save each game in this folder, as an official replay
    #[arg(long, value_name = "FOLDER")]
    pub records: Option<PathBuf>,
    #[command(flatten)]
    settings: SettingArgs,
}

fn secrets(text: &str) -> serde_json::Result<BTreeMap<String, Team>> {
    serde_json::from_str(text)
}

impl ServeArgs {
    pub fn options(&self) -> Result<ServerOptions> {
        let settings = self.settings.over(Settings::from_environment()?)?;
        let usual = Seeds::playable(self.seed, &settings);
        Ok(ServerOptions {
            address: (self.host, self.port).into(),
            seeds: Seeds {
                world_seed: self.world_seed.unwrap_or(usual.world_seed),
                prng_seed: self.prng_seed.unwrap_or(usual.prng_seed),
            },
            origins: self.origins.clone(),
            settings,
            secrets: self.secrets.clone().unwrap_or(ServerOptions::default().secrets),
            training: self.training,
            admin: self.admin,
            start_delay: millis(self.start_delay),
            grace: self.grace.map(millis),
            once: self.once,
        })
    }
}
