//! An agent's scores beside ours, as a table, CSV or JSON.

use std::time::Duration;

use anyhow::{Context, Result};
use itertools::Itertools;
use ludologic::{
    cli,
    hitman::{self, DEFAULT_MAX_STATES, Map, Options},
    text::{parse_command, plain, quote},
};
use rayon::prelude::*;
use serde::Serialize;

use crate::args::Grade;

#[derive(Serialize)]
struct Row {
    map: String,
    cells: usize,
    right: Option<usize>,
    false_certainties: Option<usize>,
    phase1_penalties: Option<u32>,
    phase1_score: Option<i64>,
    phase2_penalties: Option<u32>,
    our_phase1_penalties: u32,
    our_phase1_score: i64,
    phase2_optimum: Option<u32>,
    optimum_proven: bool,
    failure: Option<String>,
}

pub fn run(args: &Grade) -> Result<()> {
    let command =
        parse_command(&args.agent).with_context(|| format!("cannot find the program in {}", quote(&args.agent)))?;
    let maps: Vec<_> = args.maps.iter().map(|path| args.reader.load(path).map(|map| (path, map))).try_collect()?;
    let bar = cli::progress(maps.len(), "maps");
    let row = |(path, map): &(&std::path::PathBuf, Map)| -> Result<Row> {
        let theirs = hitman::grade(&command, map, Duration::from_secs(args.timeout.into()));
        let ours = hitman::explore(map, Options::default())?;
        let plan = hitman::plan_mission(map, DEFAULT_MAX_STATES).ok();
        let gave_up = (plan.is_some() && theirs.phase2_penalties.is_none())
            .then(|| "ended phase 2 with the mission not done".into());
        bar.inc(1);
        Ok(Row {
            map: path.display().to_string(),
            cells: map.grid().area(),
            right: theirs.right,
            false_certainties: theirs.false_certainties,
            phase1_penalties: theirs.phase1_penalties,
            phase1_score: theirs.phase1_score,
            phase2_penalties: theirs.phase2_penalties,
            our_phase1_penalties: ours.penalties,
            our_phase1_score: ours.score,
            phase2_optimum: plan.as_ref().map(|plan| plan.penalties),
            optimum_proven: plan.is_none_or(|plan| plan.optimal),
            failure: theirs.failure.or(gave_up),
        })
    };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(args.jobs.get()).build()?;
    let rows: Vec<Row> = pool.install(|| maps.par_iter().map(row).collect::<Result<_>>())?;
    bar.finish_and_clear();

    if args.json {
        cli::show_json(&rows)?;
    } else if args.csv {
        let mut sheet = csv::Writer::from_writer(Vec::new());
        for mut row in rows {
            // A spreadsheet would run a name that starts like a formula.
            if row.map.starts_with(['=', '+', '-', '@']) {
                row.map.insert_str(0, "./");
            }
            sheet.serialize(row)?;
        }
        cli::show(String::from_utf8(sheet.into_inner()?)?)?;
    } else {
        cli::show(table(&rows))?;
    }
    Ok(())
}

fn table(rows: &[Row]) -> String {
    let numbers = |row: &Row| {
        let counts = [Some(row.cells), row.right, row.false_certainties].map(|count| count.map(|count| count as i64));
        let penalties =
            [row.phase1_penalties, Some(row.our_phase1_penalties), row.phase2_penalties, row.phase2_optimum];
        let [theirs, ours, mission, optimum] = penalties.map(|penalties| penalties.map(i64::from));
        [counts[0], counts[1], counts[2], theirs, ours, row.phase1_score, Some(row.our_phase1_score), mission, optimum]
    };
    let line = |name: &str, numbers: [Option<i64>; 9], note: String| {
        let numbers = numbers.map(|number| number.map_or("-".into(), |number| number.to_string()));
        [plain(name)].into_iter().chain(numbers).chain([note]).collect_vec()
    };
    let note = |row: &Row| match (&row.failure, row.phase2_optimum) {
        (Some(failure), _) => format!("failed: {}", plain(failure)),
        (None, None) => "the mission is impossible".into(),
        _ if !row.optimum_proven => "the optimum is unproven".into(),
        _ => String::new(),
    };
    let mut lines = rows.iter().map(|row| line(&row.map, numbers(row), note(row))).collect_vec();
    let finished = rows.iter().filter(|row| row.failure.is_none()).map(numbers).collect_vec();
    let totals = std::array::from_fn(|column| Some(finished.iter().filter_map(|numbers| numbers[column]).sum()));
    lines.push(line("total", totals, format!("over the {} of {} maps finished", finished.len(), rows.len())));
    cli::table(
        &["map", "cells", "right", "false", "phase 1", "ours", "score", "ours", "phase 2", "optimum", ""],
        &lines,
    )
}
