//! `ludologic asp`.

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use itertools::Itertools;
use ludologic::{
    asp::{self, Listing, Query, Sandbox, Source},
    cli::{self, NO_SOLUTION, workbench::ConstantArgs},
};

pub const EXAMPLES: &str = "\
Examples:
  ludologic asp timetable.lp                          the optimal answers, and what each pays
  ludologic asp encoding.lp instance.lp -c n=8        several files, with another value for a #const
  ludologic asp timetable.lp --why-not 'at(logic,1)'  what that would cost, or what forbids it
  ludologic asp timetable.lp --why 'at(sat,3)'        how it is derived
  ludologic asp timetable.lp --cautious               what holds in every optimal answer

With no answer set, it names a minimal set of constraints that clash, and exits with 1.";

/// The search stops itself at the time limit. The sandbox waits this much longer for it, or for the grounder.
const GRACE: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("question").args(["all", "cautious", "brave", "why", "why_not"]))]
pub struct AspArgs {
    /// The files of the program, in clingo's language
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    constants: ConstantArgs,
    /// List up to so many answers, or all for 0 [default: up to 100, if they come at little cost]
    #[arg(short = 'n', long, value_name = "N")]
    models: Option<usize>,
    /// List all answers, and not just the optimal ones
    #[arg(long)]
    all: bool,
    /// Print what every optimal answer shows
    #[arg(long)]
    cautious: bool,
    /// Print what some optimal answer shows
    #[arg(long)]
    brave: bool,
    /// Show how the best answer with this atom derives it
    #[arg(long, value_name = "ATOM", allow_hyphen_values = true)]
    why: Option<String>,
    /// Show the best answer with this atom and what it costs more, or else why there is none
    #[arg(long, value_name = "ATOM", allow_hyphen_values = true)]
    why_not: Option<String>,
    /// Stop after this long, and answer with the best so far
    #[arg(long, value_name = "SECONDS", default_value = "60", value_parser = cli::seconds)]
    time_limit: Duration,
    /// The most memory for clingo
    #[arg(long, value_name = "MIB", default_value_t = 4096, value_parser = clap::value_parser!(u32).range(256..))]
    memory_limit: u32,
    /// Print the answer as JSON
    #[arg(long)]
    json: bool,
}

impl AspArgs {
    pub fn run(&self) -> Result<u8> {
        let mut sources: Vec<Source> = self.files.iter().unique().map(Source::load).try_collect()?;
        if !self.constants.constants.is_empty() {
            sources.push(Source::new("-c", "").with_constants(&self.constants.constants));
        }
        let listings = [(self.all, Listing::All), (self.cautious, Listing::Cautious), (self.brave, Listing::Brave)];
        let time_limit = self.time_limit.min(Duration::from_secs(1 << 30));
        let query = Query {
            listing: listings
                .into_iter()
                .find_map(|(is_asked, listing)| is_asked.then_some(listing))
                .unwrap_or_default(),
            models: self.models,
            atom: self.why.clone().or(self.why_not.clone()),
            derivation: self.why.is_some(),
            time_limit: Some(time_limit),
        };
        let memory_limit = u64::from(self.memory_limit) << 20;
        let sandbox = Sandbox { time_limit: time_limit + GRACE, memory_limit, ..cli::sandbox()? };

        let waiting = cli::spinner("--time-limit gives the best so far");
        let solution = asp::solve(&sources, &query, Some(&sandbox))?;
        drop(waiting);
        if self.json { cli::show_json(&solution) } else { cli::show(&solution) }?;
        Ok(if solution.satisfiable == Some(false) { NO_SOLUTION } else { 0 })
    }
}
