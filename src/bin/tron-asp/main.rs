//! Tron by answer set programming.

mod args;
mod human;
mod workbench;

use std::{io, process::ExitCode};

use anyhow::{Context, Result};
use itertools::Itertools;
use ludologic::{
    asp,
    cli::{self, Players, ShowArgs, workbench::keep_failure},
    tron::{self, Entry, Match, Record, VOCABULARY, view},
};

use self::{
    args::{Cli, Command, GameArgs},
    workbench::Tron,
};

pub(crate) fn main() -> ExitCode {
    if asp::serve_if_worker() {
        return ExitCode::SUCCESS;
    }
    cli::finish(run(cli::parse()))
}

fn run(cli: Cli) -> Result<u8> {
    match cli.command {
        None => game(&cli.game),
        Some(Command::Bot { protocol, hero, budget, seed }) => {
            let mut player = hero.entrant(&args::conditions(&budget)?)?.player()?;
            Ok(tron::run_bot(protocol, player.as_mut(), seed, io::stdin().lock(), io::stdout().lock())?)
        }
        Some(Command::Play { table, delay }) => human::play(&table, delay),
        Some(Command::Arena { entrants, board, arena }) => {
            let conditions = board.arena_conditions()?;
            let entrants = entrants.iter().map(|name| conditions.entrant(name)).try_collect()?;
            arena.run(board.tournament(entrants, board.seed)?)
        }
        Some(Command::Replay { file, show: args }) => show(&Record::load(file)?, &args, None),
        Some(Command::Completions(args)) => Ok(args.show::<Cli>()?),
        Some(Command::Merge(args)) => args.run(),
        Some(Command::Check { file, module, constants }) => {
            return workbench::check(&file, module, &constants.constants);
        }
        Some(Command::Ask { ask, budget }) => return ask.run(&Tron(args::conditions(&budget)?)),
        Some(Command::Diff { diff, budget }) => return diff.run(&Tron(args::conditions(&budget)?)),
        Some(Command::Test { test, budget }) => return test.run(&Tron(args::conditions(&budget)?)),
        Some(Command::Tune { tune, board }) => {
            let conditions = board.arena_conditions()?;
            let opponent = tune.opponent.as_ref().map(|name| conditions.entrant(name)).transpose()?;
            return tune
                .run(&Tron(conditions), opponent, board.seed, |entrants, seed| board.tournament(entrants, seed));
        }
        Some(Command::Vocabulary) => {
            let lines = VOCABULARY.iter().map(|predicate| format!("{:26}{}\n", predicate.pattern, predicate.meaning));
            Ok(cli::show(lines.format(""))?)
        }
    }
    .map(|()| 0)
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
    let outcome = cli::play_to(&mut game, args.dump_facts, |_| {});

    let record = game.record();
    if let Err(error) = outcome {
        match error.facts_file() {
            Some(facts) if args.dump_facts == record.moves.last().map(|last| last.round) => {
                return Ok(cli::show(facts)?);
            }
            _ if args.dump_facts.is_none() => show(record, &args.show, Some(seat))?,
            _ => {}
        }
        return Err(keep_failure(error, record, &view::page(record)));
    }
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
