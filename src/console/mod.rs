//! What the programs share: exit statuses, output, progress bars and animation.
//!
//! This is the only part of the crate that prints, and it is not part of the library's interface.

pub mod arena;

use std::{
    fmt::Display,
    io::{self, IsTerminal, Write},
    path::{Path, PathBuf},
    process::ExitCode,
    thread,
    time::{Duration, Instant},
};

use anyhow::Context;
use crossterm::{
    cursor,
    event::{self, Event, KeyCode, KeyEventKind, KeyModifiers},
    execute, queue, terminal,
};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use itertools::Itertools;
use serde::Serialize;

use crate::search::Budget;

/// The exit status for a question that has no solution.
pub const NO_SOLUTION: u8 = 1;
/// The exit status for bad input or usage.
pub const BAD_INPUT: u8 = 2;

/// Turns a program's result into its exit status. A closed pipe ends it quietly.
pub fn finish(result: anyhow::Result<u8>) -> ExitCode {
    ExitCode::from(result.unwrap_or_else(|error| {
        let closed_pipe = |cause: &(dyn std::error::Error + 'static)| {
            cause.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
        };
        if error.chain().any(closed_pipe) { 0 } else { complain(&error) }
    }))
}

/// Reports `error` on standard error, and returns [`BAD_INPUT`].
pub fn complain(error: &dyn Display) -> u8 {
    note(format_args!("error: {error:#}"));
    BAD_INPUT
}

/// Writes a line on standard error. There is nowhere to report a failure of that.
pub fn note(message: impl Display) {
    let _ = writeln!(anstream::stderr(), "{message}");
}

/// Writes `text` on standard output, with its colours only where they are wanted.
pub fn show(text: impl Display) -> io::Result<()> {
    let mut out = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
    write!(out, "{text}")?;
    io::stdout().write_all(&out.into_inner())?;
    io::stdout().flush()
}

/// Writes `value` on standard output as one line of JSON.
pub fn show_json(value: &impl Serialize) -> io::Result<()> {
    io::stdout().write_all((serde_json::to_string(value)? + "\n").as_bytes())
}

/// Writes a result file whole or not at all, replacing one only if `force` is set.
pub fn save(path: &Path, force: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    check_free(path, force)?;
    crate::text::save(path, force, write).with_context(|| format!("cannot write {}", path.display()))
}

/// Fails early if [`save`] would refuse `path`.
pub fn check_free(path: &Path, force: bool) -> anyhow::Result<()> {
    anyhow::ensure!(force || !path.exists(), "{} exists; pass --force to replace it", path.display());
    Ok(())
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
        self.html.iter().try_for_each(|path| check_free(path, self.force))
    }

    pub fn write(&self, page: impl FnOnce() -> anyhow::Result<String>) -> anyhow::Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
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
    pub fn or(&self, usual: Budget) -> Budget {
        let time = self.move_ms.map(|ms| Budget::Time(Duration::from_millis(ms.into())));
        time.or(self.nodes.map(Budget::Nodes)).unwrap_or(usual)
    }
}

/// Lines up `rows` under `headings`: the first and last columns to the left, the rest to the right.
pub fn table(headings: &[&str], rows: &[Vec<String>]) -> String {
    let headings: Vec<String> = headings.iter().map(ToString::to_string).collect();
    let lines = || [&headings].into_iter().chain(rows);
    let widths: Vec<usize> =
        (0..headings.len()).map(|i| lines().map(|line| line[i].chars().count()).max().unwrap_or(0)).collect();
    let cell = |(i, (text, &width)): (usize, (&String, &usize))| {
        if i == 0 || i == widths.len() - 1 { format!("{text:width$}") } else { format!("{text:>width$}") }
    };
    lines().map(|line| line.iter().zip(&widths).enumerate().map(cell).join("  ").trim_end().to_owned() + "\n").collect()
}

/// A bar on standard error that is drawn only on a terminal, and clears itself.
pub fn progress(length: usize, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:30}} {{pos}}/{{len}} {unit}, {{eta}} left {{msg}}"));
    ProgressBar::new(length as u64).with_style(style.expect("a valid template")).with_finish(ProgressFinish::AndClear)
}

/// Draws `frame` from the top of the terminal, over what was there, cut to fit.
pub fn redraw(frame: &str) -> io::Result<()> {
    let mut screen = Vec::new();
    queue!(screen, terminal::DisableLineWrap, cursor::MoveTo(0, 0))?;
    for line in frame.lines().take(rows() - 1) {
        let mut coloured = anstream::AutoStream::new(Vec::new(), anstream::AutoStream::choice(&io::stdout()));
        coloured.write_all(line.as_bytes())?;
        screen.extend(coloured.into_inner());
        queue!(screen, terminal::Clear(terminal::ClearType::UntilNewLine), cursor::MoveToNextLine(1))?;
    }
    queue!(screen, terminal::Clear(terminal::ClearType::FromCursorDown), terminal::EnableLineWrap)?;
    io::stdout().write_all(&screen)?;
    io::stdout().flush()
}

/// Shows `frames` one after another on a terminal. Anywhere else it shows nothing.
pub fn animate(frames: impl Iterator<Item = String>, delay_ms: u64) -> io::Result<()> {
    if io::stdout().is_terminal() {
        for frame in frames {
            redraw(&frame)?;
            thread::sleep(Duration::from_millis(delay_ms));
        }
        redraw("")?;
    }
    Ok(())
}

/// The whole terminal, with keys read as they are pressed. Dropping it puts the terminal back.
pub struct Screen(());

/// What a person pressed.
pub enum Key {
    /// `q`, Escape, Ctrl-C or Ctrl-D.
    Quit,
    Pressed(KeyCode),
}

impl Screen {
    pub fn open() -> anyhow::Result<Self> {
        anyhow::ensure!(io::stdin().is_terminal() && io::stdout().is_terminal(), "playing needs a terminal");
        terminal::enable_raw_mode()?;
        let screen = Self(());
        execute!(io::stdout(), terminal::EnterAlternateScreen, cursor::Hide)?;
        Ok(screen)
    }

    pub fn rows(&self) -> usize {
        rows()
    }

    /// The next key, or `None` once `deadline` has passed.
    pub fn key(&self, deadline: Option<Instant>) -> io::Result<Option<Key>> {
        while deadline.map_or(Ok(true), |deadline| event::poll(deadline.saturating_duration_since(Instant::now())))? {
            if let Event::Key(key) = event::read()?
                && key.kind == KeyEventKind::Press
            {
                let interrupts = key.modifiers == KeyModifiers::CONTROL && matches!(key.code, KeyCode::Char('c' | 'd'));
                let quits = interrupts || matches!(key.code, KeyCode::Esc | KeyCode::Char('q'));
                return Ok(Some(if quits { Key::Quit } else { Key::Pressed(key.code) }));
            }
        }
        Ok(None)
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // If the terminal has gone, there is nothing to put back.
        let _ = execute!(io::stdout(), cursor::Show, terminal::LeaveAlternateScreen);
        let _ = terminal::disable_raw_mode();
    }
}

fn rows() -> usize {
    terminal::size().ok().filter(|size| size.1 > 0).map_or(usize::MAX, |size| size.1.into())
}
