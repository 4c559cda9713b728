//! `tune`: the values of an encoding's constants that win most, confirmed on fresh games.

use std::{num::NonZeroUsize, ops::Range, path::PathBuf, thread};

use anyhow::{Result, anyhow, ensure};
use itertools::Itertools;

use super::{show, show_json, workbench::Bench};
use crate::{
    arena::{Contest, Results, Shard, Standings, Tournament},
    asp::Constant,
    play::{Entrant, Parameter, RoundRobin, Tuner},
    text::counted,
};

#[derive(clap::Args)]
pub struct TuneArgs {
    /// The encoding
    file: PathBuf,
    /// A #const, and the integers to try for it
    #[arg(short = 'c', long = "const", value_name = "NAME=LOW..HIGH", required = true)]
    parameters: Vec<Parameter>,
    /// Who each setting plays against [default: the encoding as it is]
    #[arg(long, value_name = "PLAYER")]
    pub opponent: Option<String>,
    /// About how many games to search with
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    games: u64,
    /// The fresh games that the winner plays afterwards
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..=100_000))]
    confirm: u64,
    /// Games to play at once [default: one for each core]
    #[arg(long, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print the winner and its confirmation as JSON
    #[arg(long)]
    json: bool,
}

impl TuneArgs {
    /// `contest` makes a tournament of some entrants, from the start with some seed.
    pub fn run<B: Bench>(
        &self,
        bench: &B,
        opponent: Option<Entrant<B::Game>>,
        seed: u64,
        contest: impl Fn(Vec<Entrant<B::Game>>, u64) -> Result<RoundRobin<B::Game>>,
    ) -> Result<u8> {
        ensure!(self.parameters.iter().all(|it| it.is_integer), "clingo's constants are integers");
        ensure!(self.parameters.iter().map(|it| &it.name).all_unique(), "a constant has two ranges");
        let source = bench.source(&self.file)?;
        let setting = |values: &[f64]| -> Result<(Entrant<B::Game>, Vec<Constant>)> {
            let written = self.parameters.iter().zip(values).map(|(it, value)| format!("{}={value}", it.name).parse());
            let constants: Vec<Constant> = written.try_collect().map_err(|fault| anyhow!("{fault}"))?;
            Ok((bench.entrant(source.clone().with_constants(&constants)).with_constants(&constants), constants))
        };
        let original = bench.entrant(source.clone());
        let rival = opponent.clone().unwrap_or(original.clone());
        let jobs = self.jobs.map_or_else(thread::available_parallelism, Ok)?;
        let bar = super::progress((self.games + self.confirm) as usize, "games");
        let play = |entrants: Vec<Entrant<B::Game>>, seed: u64, games: u64| -> Result<Results> {
            let tournament = Tournament { games, jobs, shard: Shard::WHOLE, log: None, sprt: None };
            Ok(tournament.run(&contest(entrants, seed)?, |done, _| bar.inc(u64::from(done > 0)))?)
        };

        let lowest = self.parameters.iter().map(|it| it.low).collect_vec();
        let seats = contest(vec![setting(&lowest)?.0, rival.clone()], seed)?.setup().seats as u64;
        ensure!(!super::has_unused_constant(), "a constant that nothing uses cannot be tuned");
        let tuner = Tuner { parameters: self.parameters.clone(), trials: self.games / seats, seed };
        let tuned = tuner.run(|values, seeds: Range<u64>| -> Result<f64> {
            let results =
                play(vec![setting(values)?.0, rival.clone()], seeds.start, (seeds.end - seeds.start) * seats)?;
            Ok(results.games.values().map(|game| game.points()).sum())
        })?;

        let (winner, constants) = setting(&tuned.values)?;
        let entrants = [winner].into_iter().chain(opponent).chain([original]).collect();
        let standings = Standings::new(&play(entrants, tuned.fresh_seed, self.confirm)?, None);
        bar.finish_and_clear();
        if self.json {
            let best: serde_json::Map<_, _> = self
                .parameters
                .iter()
                .zip(&tuned.values)
                .map(|(it, &value)| (it.name.clone(), (value as i64).into()))
                .collect();
            show_json(&serde_json::json!({"best": best, "settings": tuned.settings, "confirmation": standings}))?;
        } else {
            let settings = counted(tuned.settings, "setting", "settings");
            show(format_args!(
                "The best of {settings} was -c {}. On fresh starts:\n\n{standings}",
                constants.iter().join(" -c ")
            ))?;
        }
        Ok(0)
    }
}
