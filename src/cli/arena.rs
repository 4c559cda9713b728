//! The options and the output that every game's `arena` and `merge` share.

use std::{
    num::NonZeroUsize,
    path::{self, Path, PathBuf},
    thread,
};

use anyhow::{Result, ensure};
use clap::Args;

use super::PageArgs;
use crate::{
    arena::{Keep, Results, Shard, Sprt, Standings, Tournament},
    play::{Game, RoundRobin},
    text::{counted, file_name},
};

#[derive(Args)]
#[command(next_help_heading = "The tournament")]
pub struct ArenaArgs {
    /// Games for each pair of players; each start is played from every seat [default: 100, or 20000 with --sprt]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    games: Option<u64>,
    /// Games to play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Append each result to this JSON Lines file, and resume from what it holds
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Play only part K of N; join the parts' files with `merge`
    #[arg(long, value_name = "K/N", requires = "results", conflicts_with = "sprt")]
    shard: Option<Shard>,
    /// Stop once it is clear whether the first player is this many Elo stronger [default: 30]
    #[arg(long, value_name = "ELO", num_args = 0..=1, default_missing_value = "30", require_equals = true, value_parser = clap::value_parser!(u16).range(1..))]
    sprt: Option<u16>,
    /// Save the records of the first player's lost games here, for `replay`
    #[arg(long, value_name = "FOLDER")]
    records: Option<PathBuf>,
    /// Save the records of these games instead
    #[arg(long, value_enum, requires = "records")]
    keep: Option<Keep>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
pub struct MergeArgs {
    /// Results files of one tournament
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// Also write them as one results file
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args)]
struct Output {
    /// Print the table as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    page: PageArgs,
}

impl ArenaArgs {
    pub fn run<G: Game>(&self, contest: RoundRobin<G>) -> Result<()> {
        let contest = contest.keeping(self.records.clone().map(|folder| (self.keep.unwrap_or(Keep::Losses), folder)));
        let sprt = self.sprt.map(|elo| Sprt { elo: elo.into() });
        let tournament = Tournament {
            games: self.games.unwrap_or(if sprt.is_some() { 20_000 } else { 100 }),
            jobs: self.jobs.map_or_else(thread::available_parallelism, Ok)?,
            shard: self.shard.unwrap_or(Shard::WHOLE),
            log: self.results.clone(),
            sprt,
        };
        if let Some(folder) = &self.records {
            super::make_folder(folder)?;
        }
        self.output.check(self.results.as_deref())?;
        let bar = super::progress(0, "games");
        let mut resumed = self.results.as_deref();
        let results = tournament.run(&contest, |done, total| {
            if let Some(path) = resumed.take().filter(|_| done > 0) {
                super::note(format_args!("Reused {} from {}.", counted(done, "game", "games"), file_name(path)));
            }
            bar.set_length(total as u64);
            bar.set_position(done as u64);
        })?;
        bar.finish_and_clear();
        self.output.show(&Standings::new(&results, sprt))
    }
}

impl MergeArgs {
    pub fn run(&self) -> Result<()> {
        if let Some(path) = &self.results {
            super::check_output(path, false)?;
        }
        self.output.check(self.results.as_deref())?;
        let results = Results::merge(&self.files)?;
        self.results.iter().try_for_each(|path| super::save(path, false, |out| results.write(out)))?;
        self.output.show(&Standings::new(&results, None))
    }
}

impl Output {
    /// Fails if the page could not be written, or would take the place of the file of `results`.
    fn check(&self, results: Option<&Path>) -> Result<()> {
        let place = |path: &Path| path.canonicalize().or_else(|_| path::absolute(path));
        if let Some((page, results)) = self.page.html.as_deref().zip(results) {
            ensure!(place(page)? != place(results)?, "--html and --results name the same file");
        }
        self.page.check()
    }

    fn show(&self, standings: &Standings) -> Result<()> {
        self.page.write(|| Ok(standings.page()))?;
        Ok(if self.json { super::show_json(standings) } else { super::show(standings) }?)
    }
}
