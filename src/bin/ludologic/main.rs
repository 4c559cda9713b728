//! The reasoners, for a user's own problems.

#[cfg(feature = "clingo")]
mod asp;
mod plan;
mod sat;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};
use ludologic::cli;

const EXAMPLES: &str = "\
Examples:
  ludologic                        a demonstration: the Wumpus world, step by step
  ludologic sat rules.txt          whether your sentences are consistent, and all that they force
  ludologic asp program.lp         the optimal answer sets, or why there is none
  ludologic plan river             an optimal plan for a task in PDDL, or why there is none
  ludologic sat --help             the other questions, and how to write sentences";

/// Reasons about a problem of your own, and gives the reason for each answer
#[derive(Parser)]
#[command(name = "ludologic", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Say what follows from sentences of propositional logic, and why
    #[command(after_help = sat::EXAMPLES)]
    Sat(sat::SatArgs),
    /// Solve an answer set program, and say why an atom holds, why not, or what clashes
    #[cfg(feature = "clingo")]
    #[command(after_help = asp::EXAMPLES)]
    Asp(asp::AspArgs),
    /// Find an optimal plan for a task in PDDL, check a plan, or say why there is none
    #[command(after_help = plan::EXAMPLES)]
    Plan(plan::PlanArgs),
    /// Print a script that makes a shell complete these commands
    Completions(cli::CompletionArgs),
}

pub(crate) fn main() -> ExitCode {
    #[cfg(feature = "clingo")]
    if ludologic::asp::serve_if_worker() {
        return ExitCode::SUCCESS;
    }
    cli::finish(run(cli::parse()))
}

fn run(cli: Cli) -> Result<u8> {
    match cli.command {
        None => sat::demonstrate(),
        Some(Command::Sat(args)) => args.run(),
        #[cfg(feature = "clingo")]
        Some(Command::Asp(args)) => args.run(),
        Some(Command::Plan(args)) => args.run(),
        Some(Command::Completions(args)) => Ok(args.show::<Cli>().map(|()| 0)?),
    }
}
