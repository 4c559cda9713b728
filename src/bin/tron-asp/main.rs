//! Tron by answer set programming.

mod args;
mod human;

use std::{io, path::Path, process::ExitCode};

use anyhow::{Context, Result};
use itertools::Itertools;
use ludologic::{
    asp,
    cli::{self, Players, ShowArgs},
    text::{counted, plain},
    tron::{self, Encoding, Entry, MOVE, Match, Module, Record, VOCABULARY, view},
};

use crate::args::{Cli, Command, GameArgs, sandboxed};

fn main() -> ExitCode {
    if asp::serve_if_worker() {
        return ExitCode::SUCCESS;
    }
    cli::finish(run(cli::parse()).map(|()| 0))
}

fn run(cli: Cli) -> Result<()> {
    match cli.command {
        None => game(&cli.game),
        Some(Command::Bot { protocol, hero, budget, seed }) => {
            let mut player = hero.entrant(&args::conditions(&budget)?)?.player()?;
            Ok(tron::run_bot(protocol, player.as_mut(), seed, io::stdin().lock(), io::stdout().lock())?)
        }
        Some(Command::Play { table, delay }) => human::play(&table, delay),
        Some(Command::Arena { entrants, board, arena }) => arena.run(board.tournament(&entrants)?),
        Some(Command::Replay { file, show: args }) => show(&Record::load(file)?, &args, None),
        Some(Command::Completions(args)) => Ok(args.show::<Cli>()?),
        Some(Command::Merge(args)) => args.run(),
        Some(Command::Check { file, module }) => check(&file, module),
        Some(Command::Vocabulary) => {
            let lines = VOCABULARY.iter().map(|predicate| format!("{:26}{}\n", predicate.pattern, predicate.meaning));
            Ok(cli::show(lines.format(""))?)
        }
    }
}

fn game(args: &GameArgs) -> Result<()> {
    args.show.page.check()?;
    let table = &args.table;
    let hero = args.hero.entrant(&table.board.conditions()?)?;
    let mut entrants = table.opponents()?;
    let count = entrants.len() + 1;
    let seat = table.seat(count, fastrand::Rng::with_seed(table.board.seed).usize(..count))?;
    entrants.insert(seat, hero.clone());

    let mut players = Players::new(&entrants)?;
    let wants_reasons = args.show.explain || args.dump_facts.is_some();
    let seats = players.seats(|other| args.show.page.html.is_some() || (other == seat && wants_reasons));
    let mut game = Match::start(table.board.setup(count)?, seats, table.board.seed)?;
    cli::play_to(&mut game, args.dump_facts, |_| {})?;

    let record = game.record();
    if let Some(round) = args.dump_facts {
        let entry = record.moves.iter().find(|entry| (entry.round, entry.player) == (round, seat + 1));
        let consulted =
            entry.and_then(|entry| Some(view::dump_facts(entry, entry.reason.as_ref()?.consultations.last()?)));
        return Ok(cli::show(
            consulted.with_context(|| format!("{} asked no encoding in round {round}", hero.name()))?,
        )?);
    }
    show(record, &args.show, Some(seat))
}

/// `--explain` is about the player in `seat`, or about all whose reasons are in the record.
fn show(record: &Record, args: &ShowArgs, seat: Option<usize>) -> Result<()> {
    let explained = record.moves.iter().filter(|entry| seat.is_none_or(|seat| entry.player == seat + 1));
    args.show(
        record,
        || view::page(record),
        view::frames(record),
        explained.filter_map(Entry::explain),
        || view::report(record),
    )
}

fn check(file: &Path, module: Option<Module>) -> Result<()> {
    let source = tron::find_encoding(file)?;
    let conditions = sandboxed()?;
    let encoding = Encoding::new(source.clone(), module.map_or(MOVE, Module::output), conditions.sandbox.as_ref())?;
    let entrant = match module {
        Some(module) => conditions.palkia(vec![(module, source)]),
        None => conditions.encoding(source),
    };
    let positions = tron::rehearse(entrant.player()?.as_mut())?;
    let chooser = encoding.chooser();
    let verdict = match cli::warning_count() {
        0 => "fine".into(),
        count => counted(count, "warning", "warnings"),
    };
    Ok(cli::show(format_args!(
        "{}: {verdict}. It has {}, and answered legally in {positions} sample positions.\nIt uses: {}\n",
        plain(&chooser.source().name),
        counted(chooser.weak_constraints().len(), "weak constraint", "weak constraints"),
        chooser.wanted().iter().join(", "),
    ))?)
}
