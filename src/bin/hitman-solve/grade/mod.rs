//! `grade`: one agent or a whole class on some maps, beside our own results.

mod folder;
mod row;
mod table;

use std::{path::Path, time::Duration};

use anyhow::{Context, Result};
use itertools::{Itertools, iproduct};
use ludologic::{
    cli,
    hitman::{self, Conditions, Grade, Map, Submission},
    sat::{Question, Theory},
    text::{parse_command, quote, split_command},
};
use rayon::prelude::*;

use self::{
    folder::Folder,
    row::{Row, Yardstick},
};
use super::args::GradeArgs;

enum Entrant {
    Agent(Vec<String>),
    Project(Submission),
}

impl Entrant {
    fn student(&self) -> Option<&str> {
        if let Self::Project(submission) = self { Some(&submission.student) } else { None }
    }

    fn grade(&self, map: &Map, conditions: &Conditions) -> Grade {
        match self {
            Self::Agent(command) => hitman::grade(command, map, conditions.time_limit),
            Self::Project(submission) => hitman::grade_project(submission, map, conditions),
        }
    }
}

pub fn run(args: &GradeArgs) -> Result<()> {
    let entrants = entrants(args)?;
    let maps: Vec<Map> = args.maps.iter().map(|path| args.reader.load(path)).try_collect()?;
    let folder = args.out.as_deref().map(|path| Folder::open(path, args.force, &args.maps)).transpose()?;
    let own_solver = cli::own_command()?.into_iter().map(|word| word.to_string_lossy().into_owned());
    let conditions = Conditions {
        time_limit: Duration::from_secs(args.timeout.into()),
        solver: own_solver.chain(["gophersat".into()]).collect(),
    };

    // Only projects run in copies of their own. Two games of one agent might write the same file.
    let jobs = args.jobs.map_or(usize::from(args.class.is_none()), usize::from);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs).build()?;
    let runs = iproduct!(&entrants, 0..maps.len()).collect_vec();
    let bar = cli::progress(runs.len(), "games");
    let yardsticks: Vec<Yardstick> = pool.install(|| maps.par_iter().map(Yardstick::new).collect::<Result<_, _>>())?;
    let play = |&(entrant, place): &(&Entrant, usize)| {
        let grade = entrant.grade(&maps[place], &conditions);
        let mut row = Row::new(entrant.student(), &args.maps[place], &grade, &yardsticks[place]);
        // A page that cannot be written must not cost the marks of a long run.
        match folder.as_ref().map(|folder| folder.keep(&row, place, &maps[place], &grade)).transpose() {
            Ok(page) => row.page = page,
            Err(error) => bar.suspend(|| cli::note(format_args!("warning: {error:#}"))),
        }
        bar.inc(1);
        row
    };
    let rows: Vec<Row> = pool.install(|| runs.par_iter().with_max_len(1).map(play).collect());
    bar.finish_and_clear();

    let kept = folder.map_or(Ok(()), |folder| folder.finish(&rows));
    match (args.json, args.csv) {
        (true, _) => cli::show_json(&rows),
        (_, true) => cli::show(row::sheet(&rows)?),
        _ => cli::show(table::report(&rows)),
    }?;
    kept
}

fn entrants(args: &GradeArgs) -> Result<Vec<Entrant>> {
    let Some(folder) = &args.class else {
        let agent = args.agent.as_deref().unwrap_or_default();
        let command = parse_command(agent).with_context(|| format!("cannot find the program in {}", quote(agent)))?;
        return Ok(vec![Entrant::Agent(command)]);
    };
    let command = split_command(args.command.as_deref().unwrap_or_default()).context("--command has an open quote")?;
    let mut class = hitman::read_class(folder)?;
    for submission in &mut class {
        if submission.command.is_empty() {
            submission.command.clone_from(&command);
        }
        if submission.answers.is_empty() {
            submission.answers.clone_from(&args.input);
        }
    }
    Ok(class.into_iter().map(Entrant::Project).collect())
}

/// Answers as gophersat does: a comment, the verdict, and then a model on one line.
pub fn act_as_gophersat(file: &Path) -> Result<()> {
    let answer = Theory::load(file)?.answer(&Question { models: Some(1), ..Question::default() })?;
    let Some(model) = answer.models.unwrap_or_default().pop() else {
        return Ok(cli::show("c solving\ns UNSATISFIABLE\n")?);
    };
    let literals = model.iter().map(|(name, value)| format!("{}{name} ", if value { "" } else { "-" })).join("");
    Ok(cli::show(format_args!("c solving\ns SATISFIABLE\nv {literals}0\n"))?)
}
