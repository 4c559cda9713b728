//! What the programs share: exit statuses, output, progress bars and animation.
//!
//! This is the only part of the crate that prints, and it is not part of the library's interface.

pub mod arena;
mod args;
mod files;
mod game;
mod invocation;
mod printing;
#[cfg(feature = "clingo")]
mod sandbox;
mod terminal;
#[cfg(feature = "clingo")]
pub mod tune;
#[cfg(feature = "clingo")]
pub mod workbench;

use std::{fmt::Display, io, process::ExitCode, time::Duration};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

#[cfg(feature = "clingo")]
pub use self::sandbox::{has_unused_constant, sandbox, warning_count};
pub use self::{
    args::{BudgetArgs, CompletionArgs, PageArgs, ShowArgs, parse, parse_from, seconds, solver},
    files::{check_free, check_output, make_folder, save},
    game::{Players, play_to, step},
    invocation::{host, own_command, words},
    printing::{note, show, show_json, warn},
    terminal::{Key, Screen, animate, redraw},
};

pub use crate::text::table;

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

/// A bar on standard error that is drawn only on a terminal, and clears itself.
pub fn progress(length: usize, unit: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(&format!("{{bar:30}} {{pos}}/{{len}} {unit}, {{eta}} left {{msg}}"));
    ProgressBar::new(length as u64).with_style(style.expect("a valid template")).with_finish(ProgressFinish::AndClear)
}

/// The same for work of unknown length. It shows the time so far, and `hint`.
pub fn spinner(hint: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {elapsed}  {msg}").expect("a valid template");
    let spinner = ProgressBar::new_spinner().with_style(style).with_message(hint).with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(200));
    spinner
}
