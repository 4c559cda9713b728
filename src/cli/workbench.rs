//! `ask`, `diff`, `test` and `check`, for any game that encodings play.

use std::{
    fs,
    path::{Path, PathBuf},
    time::Duration,
};

use anyhow::{Context, Result, anyhow, ensure};
use clap::Args;
use itertools::Itertools;

use super::{BAD_INPUT, NO_SOLUTION, note, show, show_json};
use crate::{
    asp::{self, Chooser, Constant, Consultation, Mistake, Source},
    play::{
        self, Consulted, Entrant, Game, Player, Record,
        workbench::{self, Checkup, Position, Test},
    },
    text::{InputError, counted, file_name, plain, printable},
};

/// `check` stops trying positions after this long.
const TIME_TO_CHECK: Duration = Duration::from_secs(15);

/// What a game's program brings to these commands.
pub trait Bench {
    type Game: Game<Reason: Consulted>;

    /// The encoding at `path`, or the shipped one of that name.
    fn source(&self, path: &Path) -> Result<Source, InputError>;

    /// The player that is this encoding.
    fn entrant(&self, source: Source) -> Entrant<Self::Game>;

    /// The game in a file.
    fn record(&self, path: &Path) -> Result<Record<Self::Game>, InputError> {
        Record::load(path)
    }

    /// A position as text.
    fn draw(&self, game: &Self::Game) -> String;

    fn player(&self, path: &Path, constants: &[Constant]) -> Result<Box<dyn Player<Self::Game>>> {
        self.entrant(self.source(path)?.with_constants(constants)).player().map_err(with_hint)
    }
}

/// Values for an encoding's constants.
#[derive(Args)]
pub struct ConstantArgs {
    /// Give a #const of the encoding another value
    #[arg(short = 'c', long = "const", value_name = "NAME=VALUE")]
    pub constants: Vec<Constant>,
}

/// Which player of a record is meant.
#[derive(Args)]
struct SeatArgs {
    /// The player, from 1 [default: the one with the encoding's name, or that failed, or else the first]
    #[arg(long, value_name = "N", visible_alias = "player", value_parser = clap::value_parser!(u8).range(1..))]
    seat: Option<u8>,
}

impl SeatArgs {
    fn of<G: Game>(&self, record: &Record<G>, encoding: &Path) -> usize {
        let is_it =
            |name: &String| Path::new(name.split(" -c ").next().unwrap_or(name)).file_stem() == encoding.file_stem();
        let usual = || record.players.iter().position(is_it).or(record.first_forfeit().map(|entry| entry.seat()));
        self.seat.map(|seat| usize::from(seat) - 1).or_else(usual).unwrap_or(0)
    }
}

#[derive(Args)]
pub struct AskArgs {
    /// The encoding
    file: PathBuf,
    /// A game's record; for Tron, a map file serves too
    #[arg(long, value_name = "RECORD", visible_alias = "map")]
    from: PathBuf,
    /// The round [default: that player's last]
    #[arg(long, value_name = "N", visible_alias = "tick")]
    round: Option<usize>,
    #[command(flatten)]
    seat: SeatArgs,
    #[command(flatten)]
    constants: ConstantArgs,
    /// Print its facts for the stock clingo or `ludologic asp`, instead of its answer
    #[arg(long, conflicts_with = "json")]
    dump_facts: bool,
    /// Print its answer as JSON
    #[arg(long)]
    json: bool,
    /// Also save the position as a test, in this new file
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// A move that the test expects, such as `up`; repeat it to allow several
    #[arg(long, value_name = "MOVE", requires = "save")]
    expect: Vec<String>,
    /// A move that the test bans
    #[arg(long, value_name = "MOVE", requires = "save")]
    ban: Vec<String>,
}

impl AskArgs {
    pub fn run<B: Bench>(&self, bench: &B) -> Result<u8> {
        let record = bench.record(&self.from)?;
        let seat = self.seat.of(&record, &self.file);
        let last = || Position::all_in(&record).filter(|turn| turn.seat == seat).last().map_or(1, |it| it.game.round());
        let round = self.round.unwrap_or_else(last);
        let position = Position::in_record(&record, round, seat).map_err(|error| error.in_file(&self.from))?;
        let asked = position.consult(bench.player(&self.file, &self.constants.constants)?.as_mut());

        if let Some(path) = &self.save {
            let mut test = Test::new(&record, round, seat);
            (test.expect, test.ban) = (self.expect.clone(), self.ban.clone());
            asked.iter().try_for_each(|asked| test.check_names(asked))?;
            ensure!(!path.exists(), "{} exists; name a new file", file_name(path));
            path.parent().filter(|folder| *folder != Path::new("")).map(super::make_folder).transpose()?;
            super::save(path, false, |out| Ok(serde_json::to_writer(out, &test)?))?;
        }
        match &asked {
            Ok(asked) if self.dump_facts => show(Consultation::reproduce(asked))?,
            Err(error) if self.dump_facts => show(error.facts_file().unwrap_or_default())?,
            Ok(asked) if self.json => show_json(asked)?,
            Ok(asked) => {
                show(format_args!("{}{}\n{}", bench.draw(&position.game), position.name(), asked.iter().join("")))?
            }
            Err(_) if self.json => {}
            Err(_) => show(bench.draw(&position.game))?,
        }
        if self.dump_facts { Ok(0) } else { Ok(asked.map(|_| 0)?) }
    }
}

#[derive(Args)]
pub struct DiffArgs {
    /// One encoding
    old: PathBuf,
    /// The other
    new: PathBuf,
    /// A game's record, whose positions both are asked about
    record: PathBuf,
    #[command(flatten)]
    seat: SeatArgs,
    /// Give a #const of the second encoding another value
    #[arg(short = 'c', long = "const", value_name = "NAME=VALUE")]
    constants: Vec<Constant>,
    /// Print the rounds as JSON
    #[arg(long)]
    json: bool,
}

impl DiffArgs {
    pub fn run<B: Bench>(&self, bench: &B) -> Result<u8> {
        let record = bench.record(&self.record)?;
        let seat = self.seat.of(&record, &self.old);
        let positions = Position::all_in(&record).filter(|turn| turn.seat == seat).collect_vec();
        ensure!(!positions.is_empty(), "player {} has no move in {}", seat + 1, file_name(&self.record));
        let (mut old, mut new) = (bench.player(&self.old, &[])?, bench.player(&self.new, &self.constants)?);

        let count = positions.len();
        let bar = super::progress(count, "positions");
        let disagreements = workbench::diff(bar.wrap_iter(positions.into_iter()), [old.as_mut(), new.as_mut()]);
        drop(bar);
        if self.json {
            return Ok(show_json(&disagreements).map(|()| 0)?);
        }
        for it in &disagreements {
            let turn = B::Game::name_turn(it.round, seat);
            show(format_args!("{turn}: {}  ->  {}\n", plain(&it.old.join(", ")), plain(&it.new.join(", "))))?;
        }
        let all = counted(count, "position", "positions");
        Ok(show(format_args!("They disagree in {} of {all}.\n", disagreements.len())).map(|()| 0)?)
    }
}

#[derive(Args)]
pub struct TestArgs {
    /// The encoding
    file: PathBuf,
    /// A folder of the .json files that `ask --save` writes, or one of them
    folder: PathBuf,
    #[command(flatten)]
    constants: ConstantArgs,
}

impl TestArgs {
    pub fn run<B: Bench>(&self, bench: &B) -> Result<u8> {
        let paths = self.paths().with_context(|| format!("cannot read {}", file_name(&self.folder)))?;
        ensure!(!paths.is_empty(), "{} holds no .json tests; `ask --save` writes one", file_name(&self.folder));
        let tests: Vec<Test<B::Game>> = paths.iter().map(|path| Test::load(path)).try_collect()?;
        let mut player = bench.player(&self.file, &self.constants.constants)?;
        let mut failures = 0;
        for (path, test) in paths.iter().zip(tests) {
            match test.run(player.as_mut()) {
                Ok(()) => show(format_args!("ok      {}\n", file_name(path)))?,
                Err(fault) => {
                    failures += 1;
                    show(format_args!("FAILED  {}: {}\n", file_name(path), printable(&fault)))?;
                }
            }
        }
        show(format_args!("{} of {} passed.\n", paths.len() - failures, counted(paths.len(), "test", "tests")))?;
        Ok(if failures == 0 { 0 } else { NO_SOLUTION })
    }

    fn paths(&self) -> std::io::Result<Vec<PathBuf>> {
        if self.folder.is_file() {
            return Ok(vec![self.folder.clone()]);
        }
        let paths: Vec<PathBuf> = fs::read_dir(&self.folder)?.map_ok(|entry| entry.path()).try_collect()?;
        // macOS leaves files named `._*` beside the real ones on other file systems.
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        let is_test =
            |path: &PathBuf| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("json")) && !is_hidden(path);
        Ok(paths.into_iter().filter(is_test).sorted().collect())
    }
}

/// Tries the encoding of `chooser`, which `player` consults, on `positions`, and reports all that is wrong.
pub fn check<G: Game<Reason: Consulted>>(
    player: &mut dyn Player<G>,
    chooser: &mut Chooser,
    positions: impl IntoIterator<Item = Position<G>>,
) -> Result<u8> {
    let Checkup { positions, is_complete, faults, idle, collapsed, .. } =
        workbench::check(player, chooser, positions, TIME_TO_CHECK);
    let tried = counted(positions, "sample position", "sample positions");
    for rule in &idle {
        note(format_args!("warning: {rule}\n  never fired in any of {tried}"));
    }
    for (rule, variables) in &collapsed {
        let variables = variables.join(",");
        note(format_args!(
            "warning: {rule}\n  its tuple collapses: instances that differ in {variables} are paid once; add {variables} to it"
        ));
    }
    for (fault, count) in &faults {
        note(format_args!("error: {fault}\n  This happened in {count} of {tried}."));
    }

    let warnings = super::warning_count() + idle.len() + collapsed.len();
    let findings = [(faults.len(), "error", "errors"), (warnings, "warning", "warnings")];
    let findings =
        findings.into_iter().filter(|&(count, ..)| count > 0).map(|(count, one, many)| counted(count, one, many));
    let verdict = Some(findings.format(" and ").to_string()).filter(|it| !it.is_empty()).unwrap_or("fine".into());
    let answered = if faults.is_empty() { "answered legally in" } else { "was tried on" };
    let cut_short = if is_complete { "" } else { ", all that there was time for" };
    show(format_args!(
        "{}: {verdict}. It has {}, and {answered} {tried}{cut_short}.\nIt uses: {}\n",
        plain(&chooser.source().name),
        counted(chooser.weak_constraints().len(), "weak constraint", "weak constraints"),
        chooser.wanted().iter().join(", "),
    ))?;
    Ok(if faults.is_empty() { 0 } else { BAD_INPUT })
}

/// Adds where to look, if an encoding uses a predicate that the game does not have.
pub fn with_hint(error: play::Error) -> anyhow::Error {
    match &error {
        play::Error::Encoding(asp::Error::Invalid(first))
            if [first].into_iter().chain(&first.others).any(|fault| fault.kind == Mistake::UnknownPredicate) =>
        {
            anyhow!("{error}\nhint: the command `vocabulary` lists the facts that the game supplies")
        }
        _ => error.into(),
    }
}

/// Saves the game in which an encoding failed, in a new folder among the system's temporary files, and returns
/// the error with where that is.
pub fn keep_failure<G: Game>(error: play::Error, record: &Record<G>, page: &str) -> anyhow::Error {
    let keep = || -> Result<PathBuf> {
        let folder = tempfile::Builder::new().prefix("ludologic-").tempdir()?;
        fs::write(folder.path().join("game.json"), serde_json::to_string(record)?)?;
        fs::write(folder.path().join("game.html"), page)?;
        fs::write(folder.path().join("facts.lp"), error.facts_file().unwrap_or_default())?;
        Ok(folder.keep())
    };
    match keep() {
        Ok(folder) => anyhow!(
            "{error}\nThe game so far, its page and all those facts are in {}: game.json, game.html and facts.lp",
            file_name(&folder)
        ),
        Err(cause) => anyhow!("{error}\nThe game so far could not be kept: {cause}"),
    }
}
