//! Options that mean the same in every program.

use std::{
    ffi::OsString,
    io,
    path::{Path, PathBuf},
    process,
    time::Duration,
};

use serde::Serialize;

use super::{BAD_INPUT, animate, check_output, note, save, show, show_json};
use crate::{sat::ExternalSolver, search::Budget, text::parse_command};

/// Parses the command line, or ends the program with its help or with what is wrong.
pub fn parse<Cli: clap::Parser>() -> Cli {
    parse_from(&super::words())
}

/// The same for these words, of which the first names the program.
pub fn parse_from<Cli: clap::Parser>(words: &[OsString]) -> Cli {
    Cli::try_parse_from(words).unwrap_or_else(|error| {
        // clap would repeat a bad word as it is.
        if error.use_stderr() && words.iter().any(|word| word.to_string_lossy().contains(char::is_control)) {
            note(error.render().to_string().trim_end());
            process::exit(BAD_INPUT.into());
        }
        error.exit()
    })
}

/// Reads a time such as `10` or `0.5`.
pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.ok_or("expected a number of seconds, such as 10 or 0.5")
}

/// Reads a SAT solver's path, or its command with arguments.
pub fn solver(text: &str) -> Result<ExternalSolver, &'static str> {
    if Path::new(text).is_file() && text.contains(['/', '\\']) {
        return Ok(ExternalSolver::new(text));
    }
    let mut words = parse_command(text).ok_or("there is no such program")?.into_iter();
    let program = words.next().unwrap_or_default();
    Ok(ExternalSolver { arguments: words.collect(), ..ExternalSolver::new(program) })
}

/// Where to write a page, if anywhere.
#[derive(clap::Args)]
pub struct PageArgs {
    /// Also write it as a page that opens offline
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "html")]
    force: bool,
}

impl PageArgs {
    /// Fails before the work is done if the page could not be written afterwards.
    pub fn check(&self) -> anyhow::Result<()> {
        self.html.iter().try_for_each(|path| check_output(path, self.force))
    }

    pub fn write(&self, page: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        self.check()?;
        let page = page()?;
        save(path, self.force, |out| out.write_all(page.as_bytes()))
    }
}

/// How to show a game.
#[derive(clap::Args)]
pub struct ShowArgs {
    /// For each move, show the options and what decided between them
    #[arg(long)]
    pub explain: bool,
    /// Animate the game in the terminal
    #[arg(long, conflicts_with = "json")]
    pub watch: bool,
    /// The pause between two frames of --watch
    #[arg(long, value_name = "MS", default_value_t = 30)]
    pub delay: u64,
    /// Print the record as JSON
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub page: PageArgs,
}

impl ShowArgs {
    /// Shows a game in the ways that were asked for. Each view is made only if it is.
    pub fn show(
        &self,
        record: &impl Serialize,
        page: impl FnOnce() -> String,
        frames: impl Iterator<Item = String>,
        explanations: impl Iterator<Item = String>,
        report: impl FnOnce() -> String,
    ) -> anyhow::Result<()> {
        self.page.write(|| Ok(page()))?;
        if self.watch {
            animate(frames, self.delay)?;
        }
        let explained = explanations.take_while(|_| self.explain);
        Ok(if self.json { show_json(record) } else { show(explained.collect::<String>() + &report()) }?)
    }
}

/// How much to search for one move.
#[derive(clap::Args)]
pub struct BudgetArgs {
    /// Search for this long on each move
    #[arg(long, value_name = "MS", conflicts_with = "nodes")]
    move_ms: Option<u32>,
    /// Search this many positions instead, which plays the same on every machine
    #[arg(long, value_name = "N")]
    nodes: Option<u64>,
}

impl BudgetArgs {
    pub fn given(&self) -> Option<Budget> {
        let time = self.move_ms.map(|ms| Budget::Time(Duration::from_millis(ms.into())));
        time.or(self.nodes.map(Budget::Nodes))
    }

    pub fn or(&self, usual: Budget) -> Budget {
        self.given().unwrap_or(usual)
    }
}

#[derive(clap::Args)]
pub struct CompletionArgs {
    /// The shell that is to complete this program's words
    shell: clap_complete::Shell,
}

impl CompletionArgs {
    pub fn show<Cli: clap::CommandFactory>(&self) -> io::Result<()> {
        let (mut command, mut script) = (Cli::command(), Vec::new());
        let name = command.get_name().to_owned();
        clap_complete::generate(self.shell, &mut command, name, &mut script);
        show(String::from_utf8_lossy(&script))
    }
}
