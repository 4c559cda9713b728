//! The command line.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{ArgGroup, Args, Parser, Subcommand};
use ludologic::{
    cli::{self, PageArgs},
    grid::Cell,
    hitman::{DEFAULT_MAX_STATES, Demand, Evidence, Goal, Layout, Map, Options, Origin, Recipe, Strategy},
    sat::ExternalSolver,
    text::{InputError, plain, two_sizes},
};

const EXAMPLES: &str = "\
Examples:
  hitman-solve maps/6x7.txt                    explore, deduce and win
  hitman-solve maps/6x7.txt --trace            with each observation and what follows
  hitman-solve maps/12x12.txt --watch          animated
  hitman-solve maps/6x7.txt --html game.html   as a page, with the reason for each deduction
  hitman-solve maps/*.txt --phase 2 --json     only the plans
  hitman-solve maps/6x7.txt --solver cadical   on another SAT solver
  hitman-solve hitman.py --variable map2       a map from a student's Python file
  hitman-solve explain maps/6x7.txt 3,2 --step 8
  hitman-solve grade --agent 'python3 examples/starter_agent.py' maps/*.txt
  hitman-solve grade --class projects exam/*.txt --out marks
  hitman-solve generate --count 10 --needs suit --out exam
  hitman-solve generate --size 12x20 --layout rooms > mine.txt
  hitman-solve export maps/6x7.txt --cnf kb.cnf --pddl task";

/// Explores a Hitman map by SAT deduction, then plans the cheapest mission on it
#[derive(Parser)]
#[command(name = "hitman-solve", version, after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub solve: Solve,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play over the line protocol on standard input and output, never seeing the map
    Agent {
        #[command(flatten)]
        explorer: ExplorerArgs,
        #[command(flatten)]
        planner: PlannerArgs,
    },
    /// Write the knowledge base as DIMACS CNF, or the mission as PDDL
    Export(Export),
    /// Say why a cell is known, or show two maps that both fit
    Explain(Explain),
    /// Referee another agent or a whole class, and set the marks beside ours
    Grade(GradeArgs),
    /// Stand in for the SAT solver of a project that is being graded
    #[command(hide = true)]
    Gophersat { file: PathBuf },
    /// Play yourself, with the deductions shown
    Play {
        /// The map file [default: the course's map]
        map: Option<PathBuf>,
        #[command(flatten)]
        reader: MapArgs,
        #[command(flatten)]
        explorer: ExplorerArgs,
    },
    /// Show a game again from the record that --json printed
    Replay {
        /// The record
        file: PathBuf,
        #[command(flatten)]
        show: Show,
    },
    /// Make random maps
    Generate(Generate),
    /// Print a script that makes a shell complete these commands
    Completions(ludologic::cli::CompletionArgs),
}

#[derive(Args)]
pub struct Solve {
    /// Map files [default: the course's map]
    #[arg(value_name = "MAP")]
    pub maps: Vec<PathBuf>,
    #[command(flatten)]
    pub reader: MapArgs,
    /// Play only this phase
    #[arg(long, value_name = "1|2", value_parser = clap::value_parser!(u8).range(1..=2))]
    pub phase: Option<u8>,
    #[command(flatten)]
    pub show: Show,
    #[command(flatten)]
    pub explorer: ExplorerArgs,
    #[command(flatten)]
    pub planner: PlannerArgs,
}

/// How to read a map file.
#[derive(Args)]
pub struct MapArgs {
    /// The variable to take from a Python file, or an item such as maps[2] [default: world_example]
    #[arg(long, value_name = "NAME")]
    variable: Option<String>,
}

impl MapArgs {
    /// Reads a map, and says which variable of a Python file it took.
    pub fn load(&self, path: &Path) -> Result<Map, InputError> {
        let (map, origin) = Map::load_variable(path, self.variable.as_deref())?;
        if let Some(Origin { variable, line, others }) = origin {
            let mut note = format!("{}:{line}: took the map in `{variable}`", path.display());
            if !others.is_empty() {
                note += &format!("; --variable takes another, such as {}", others.join(", "));
            }
            cli::note(plain(&note));
        }
        Ok(map)
    }
}

/// How to show a game.
#[derive(Args)]
pub struct Show {
    /// Tell phase 1 step by step: each observation, then what newly follows
    #[arg(long, conflicts_with = "json")]
    pub trace: bool,
    /// Animate the game in the terminal
    #[arg(long, conflicts_with = "json")]
    pub watch: bool,
    /// The pause between two frames of --watch
    #[arg(long, value_name = "MS", default_value_t = 150)]
    pub delay: u64,
    /// Print the record as JSON: an object for one map, a list for several
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub page: PageArgs,
}

#[derive(Args)]
#[command(group = ArgGroup::new("format").required(true).multiple(true))]
pub struct Export {
    /// The map file
    pub map: PathBuf,
    #[command(flatten)]
    pub reader: MapArgs,
    /// Write the formula of phase 1, with its variables' names, to FILE or standard output
    #[arg(long, group = "format", value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    pub cnf: Option<PathBuf>,
    /// Stop the formula after this step [default: the last]
    #[arg(long, value_name = "N", requires = "cnf")]
    pub step: Option<usize>,
    /// Write the task of phase 2 as domain.pddl and problem.pddl in FOLDER [default: .]
    #[arg(long, group = "format", value_name = "FOLDER", num_args = 0..=1, default_missing_value = ".")]
    pub pddl: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub explorer: ExplorerArgs,
}

#[derive(Args)]
pub struct Explain {
    /// The map file
    pub map: PathBuf,
    #[command(flatten)]
    pub reader: MapArgs,
    /// The cell, with 0,0 at the bottom left
    #[arg(value_name = "X,Y", value_parser = cell)]
    pub cell: Cell,
    /// Ask after this step of --trace [default: the last]
    #[arg(long, value_name = "N")]
    pub step: Option<usize>,
    /// Also show the proof as a chain of small deductions
    #[arg(long)]
    pub steps: bool,
    /// Print it as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub explorer: ExplorerArgs,
}

fn cell(text: &str) -> Result<Cell, &'static str> {
    let (x, y) = text.trim_matches(['(', ')']).split_once(',').unwrap_or_default();
    x.trim().parse().ok().zip(y.trim().parse().ok()).map(|(x, y)| Cell::new(x, y)).ok_or("expected a cell such as 3,2")
}

#[derive(Args)]
#[command(group = ArgGroup::new("who").required(true))]
pub struct GradeArgs {
    /// The command that starts one agent of the line protocol, in quotes
    #[arg(long, value_name = "COMMAND", group = "who")]
    pub agent: Option<String>,
    /// A folder with a project for each student, and perhaps class.csv: student,command,answers
    #[arg(long, value_name = "FOLDER", group = "who")]
    pub class: Option<PathBuf>,
    /// The command that starts a project, unless class.csv has one [default: Python on its main script]
    #[arg(long, value_name = "COMMAND", conflicts_with = "agent")]
    pub command: Option<String>,
    /// An answer to input(), unless class.csv has some; repeat it for more
    #[arg(long, value_name = "LINE", conflicts_with = "agent", allow_hyphen_values = true)]
    pub input: Vec<String>,
    /// Map files
    #[arg(value_name = "MAP", required = true)]
    pub maps: Vec<PathBuf>,
    #[command(flatten)]
    pub reader: MapArgs,
    /// The CPU time that an agent may use on one map
    #[arg(long, value_name = "SECONDS", default_value_t = 20, value_parser = clap::value_parser!(u32).range(1..))]
    pub timeout: u32,
    /// Games to play at once [default: one for each core with --class, and else 1]
    #[arg(long, value_name = "N")]
    pub jobs: Option<NonZeroUsize>,
    /// Keep each game's output and replay in this folder, with an index page
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Replace the files in that folder
    #[arg(long, requires = "out")]
    pub force: bool,
    /// Print CSV
    #[arg(long, conflicts_with = "json")]
    pub csv: bool,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Generate {
    /// Rows and columns
    #[arg(long, value_name = "ROWSxCOLUMNS", default_value = "6x7", value_parser = two_sizes)]
    size: (usize, usize),
    /// The share of cells that are walls
    #[arg(long, value_name = "SHARE", default_value_t = Recipe::default().walls)]
    walls: f64,
    /// The share of cells that hold guards
    #[arg(long, value_name = "SHARE", default_value_t = Recipe::default().guards)]
    guards: f64,
    /// The share of cells that hold civilians
    #[arg(long, value_name = "SHARE", default_value_t = Recipe::default().civilians)]
    civilians: f64,
    /// How walls are placed
    #[arg(long, value_enum, default_value_t)]
    layout: Layout,
    /// Allow cells that cannot be seen, and impossible missions
    #[arg(long)]
    unchecked: bool,
    /// The same seed gives the same map
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
    /// How many different maps
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub count: u16,
    /// What every optimal plan must do; it may be given twice
    #[arg(long, value_enum, value_delimiter = ',')]
    pub needs: Vec<Demand>,
    /// Write the course's Python literal
    #[arg(long)]
    pub python: bool,
    /// Write a file for each map in this folder
    #[arg(long, value_name = "FOLDER")]
    pub out: Option<PathBuf>,
    /// Replace files that exist
    #[arg(long, requires = "out")]
    pub force: bool,
}

impl Generate {
    pub fn recipe(&self) -> Recipe {
        let Self { size: (rows, columns), walls, guards, civilians, layout, .. } = *self;
        Recipe { rows, columns, walls, guards, civilians, layout, fair: !self.unchecked }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Phase 1")]
pub struct ExplorerArgs {
    /// How to choose where to go
    #[arg(long, value_enum, default_value_t)]
    strategy: Strategy,
    /// What to aim for
    #[arg(long, value_enum, default_value_t)]
    goal: Goal,
    /// Think this many times as long as usual, for fewer penalties
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = effort)]
    effort: f32,
    /// The seed of the planner's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Do not rely on the referee's promise of one target, one suit and one wire
    #[arg(long)]
    no_promise: bool,
    /// What to reason from
    #[arg(long, value_enum, default_value_t)]
    evidence: Evidence,
    /// Explore without deduction: the same as --evidence sight
    #[arg(long, conflicts_with_all = ["evidence", "solver"])]
    no_sat: bool,
    /// A command to use in place of varisat, such as gophersat, cadical, minisat or z3
    #[arg(long, value_name = "COMMAND", value_parser = ludologic::cli::solver)]
    solver: Option<ExternalSolver>,
    /// How long one call of that solver may take
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "solver")]
    solver_timeout: u32,
}

fn effort(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|effort| (0.0..=1000.0).contains(effort)).ok_or("expected a number from 0 to 1000")
}

impl ExplorerArgs {
    pub fn options(&self) -> Options {
        let time_limit = Duration::from_secs(self.solver_timeout.into());
        Options {
            strategy: self.strategy,
            goal: self.goal,
            trust_promise: !self.no_promise,
            effort: self.effort,
            seed: self.seed,
            evidence: if self.no_sat { Evidence::Sight } else { self.evidence },
            solver: self.solver.clone().map(|solver| ExternalSolver { time_limit, ..solver }),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Phase 2")]
pub struct PlannerArgs {
    /// Past this many states, settle for a plan that is not proven optimal
    #[arg(long, value_name = "N", default_value_t = DEFAULT_MAX_STATES)]
    pub max_states: usize,
}
