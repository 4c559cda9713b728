//! Hitman: explore a map by SAT deduction, then plan the cheapest mission on it.

mod args;
mod generate;
mod grade;
mod human;

use std::{io, path::Path, process::ExitCode};

use anyhow::{Result, ensure};
use ludologic::{
    cli::{self, NO_SOLUTION},
    hitman::{self, Exploration, Explorer, Map, MissionTask, Options, Record, view},
    strips::Pddl,
};

use self::args::{Cli, Command, Export, Show, Solve};

const COURSE_MAP: &str = include_str!("../../../maps/6x7.txt");

pub(crate) fn main() -> ExitCode {
    cli::finish(run(cli::parse()))
}

fn run(cli: Cli) -> Result<u8> {
    match cli.command {
        None => return solve(&cli.solve),
        Some(Command::Agent { explorer, planner }) => {
            hitman::run_agent(io::stdin().lock(), io::stdout().lock(), explorer.options(), planner.max_states)?;
        }
        Some(Command::Export(args)) => export(&args)?,
        Some(Command::Explain(args)) => {
            let mut explorer = walk(&args.reader.load(&args.map)?, args.explorer.options(), args.step)?;
            let explanation =
                if args.steps { explorer.explain_in_steps(args.cell) } else { explorer.explain(args.cell) }?;
            if args.json { cli::show_json(&explanation) } else { cli::show(view::explanation(&explanation)) }?;
        }
        Some(Command::Grade(args)) => grade::run(&args)?,
        Some(Command::Play { map, reader, explorer }) => {
            human::play(&map.map_or_else(|| COURSE_MAP.parse(), |path| reader.load(&path))?, explorer.options())?
        }
        Some(Command::Replay { file, show: args }) => show(&Record::load(file)?, &args, true)?,
        Some(Command::Completions(args)) => args.show::<Cli>()?,
        Some(Command::Generate(args)) => generate::run(&args)?,
        Some(Command::Gophersat { file }) => grade::act_as_gophersat(&file)?,
    }
    Ok(0)
}

fn solve(args: &Solve) -> Result<u8> {
    ensure!(args.maps.len() <= 1 || args.show.page.html.is_none(), "--html takes one map");
    args.show.page.check()?;
    // All maps are read first, so that a mistake in the last does not waste a long run.
    let mut records = Vec::new();
    for path in &args.maps {
        records.push(Record::new(path.display().to_string(), args.reader.load(path)?));
    }
    if records.is_empty() {
        records.push(Record::new("the course's map", COURSE_MAP.parse()?));
    }

    for (number, record) in records.iter_mut().enumerate() {
        if args.phase != Some(2) {
            let mut explorer = walk(&record.map, args.explorer.options(), None)?;
            record.phase1 = Some(Exploration::conclude(&record.map, &mut explorer)?);
        }
        if args.phase != Some(1) {
            record.phase2 = Some(hitman::plan_mission(&record.map, args.planner.max_states).into());
        }
        if !args.show.json && number > 0 {
            cli::show("\n")?;
        }
        show(record, &args.show, args.maps.len() <= 1)?;
    }
    if args.show.json && records.len() > 1 {
        cli::show_json(&records)?;
    }

    let mut status = 0;
    for record in &records {
        if let Some(why) = record.phase2.as_ref().and_then(|mission| mission.impossible) {
            cli::note(format_args!("{}: the mission is impossible: {why}", record.name));
            status = NO_SOLUTION;
        }
    }
    Ok(status)
}

/// The JSON of a game that is not `alone` is left for the caller to put in a list.
fn show(record: &Record, args: &Show, alone: bool) -> Result<()> {
    args.page.write(|| Ok(view::page(record)?))?;
    if args.watch {
        cli::animate(view::frames(record), args.delay)?;
    }
    if !args.json {
        let trace = record.phase1.as_ref().filter(|_| args.trace).map(|phase| view::trace(&phase.steps) + "\n");
        cli::show(trace.unwrap_or_default() + &view::report(record))?;
    } else if alone {
        cli::show_json(record)?;
    }
    Ok(())
}

/// Explores with a progress bar, to the end or to `last_step`.
fn walk(map: &Map, options: Options, last_step: Option<usize>) -> Result<Explorer> {
    let cells = map.grid().area();
    let bar = cli::progress(cells, "cells");
    let explorer = hitman::walk(map, options, |explorer| {
        bar.set_position((cells - explorer.knowledge().undetermined()) as u64);
        last_step.is_none_or(|last| explorer.steps().len() <= last)
    })?;
    let last = explorer.steps().len() - 1;
    ensure!(last_step.is_none_or(|step| step <= last), "there is no such step: phase 1 ends at step {last}");
    Ok(explorer)
}

fn export(args: &Export) -> Result<()> {
    let map = args.reader.load(&args.map)?;
    let pddl_files = args.pddl.as_ref().map(|folder| ["domain.pddl", "problem.pddl"].map(|name| folder.join(name)));
    if let Some(path) = args.cnf.as_ref().filter(|&path| path != Path::new("-")) {
        cli::check_output(path, args.force)?;
    }
    if let Some(folder) = &args.pddl {
        cli::make_folder(folder)?;
    }
    for path in pddl_files.iter().flatten() {
        cli::check_output(path, args.force)?;
    }

    if let Some(path) = &args.cnf {
        let explorer = walk(&map, args.explorer.options(), args.step)?;
        let write = |out: &mut dyn io::Write| explorer.knowledge().write_dimacs(out).and_then(|()| out.flush());
        if path == Path::new("-") {
            write(&mut io::BufWriter::new(io::stdout().lock()))?;
        } else {
            cli::save(path, args.force, write)?;
        }
    }
    if let Some(paths) = &pddl_files {
        let Pddl { domain, problem } = Pddl::new("hitman", &MissionTask::new(&map));
        for (path, text) in paths.iter().zip([domain, problem]) {
            cli::save(path, args.force, |out| out.write_all(text.as_bytes()))?;
            cli::note(format_args!("wrote {}", path.display()));
        }
    }
    Ok(())
}
