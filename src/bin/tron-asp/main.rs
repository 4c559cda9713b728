//! Tron by answer set programming.

mod args;
mod human;

use std::{io, path::Path, process::ExitCode};

use anyhow::{Context, Result};
use itertools::Itertools;
use ludologic::{
    asp,
    cli::{self, ShowArgs},
    text::{counted, plain},
    tron::{self, Encoding, MOVE, Match, Module, Player, Record, Seat, VOCABULARY, view},
};

use crate::args::{Cli, Command, GameArgs, TableArgs, sandboxed};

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
            let mut player = hero.entrant()?.player(&args::conditions(&budget)?)?;
            Ok(tron::run_bot(protocol, player.as_mut(), seed, io::stdin().lock(), io::stdout().lock())?)
        }
        Some(Command::Play { table, delay }) => human::play(&table, delay),
        Some(Command::Arena { entrants, board, arena }) => arena.run(&board.contest(&entrants, arena.keep())?),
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

/// The opponents, each with its name.
fn opponents(table: &TableArgs) -> Result<Vec<(String, Box<dyn Player>)>> {
    let conditions = table.board.conditions()?;
    table.opponents()?.iter().map(|entrant| Ok((entrant.to_string(), entrant.player(&conditions)?))).collect()
}

fn start<'a>(
    table: &TableArgs,
    hero: Seat<'a>,
    seat: usize,
    opponents: &'a mut [(String, Box<dyn Player>)],
    explain: bool,
) -> Result<Match<'a>> {
    let mut seats = opponents
        .iter_mut()
        .map(|(name, player)| Seat { name: name.clone(), player: player.as_mut(), explain })
        .collect_vec();
    seats.insert(seat, hero);
    Ok(Match::new(table.board.rules(), table.board.board(seats.len())?, seats, table.board.seed))
}

/// Plays one step. Another program's fault is its forfeit, but a bad encoding is the user's to mend.
fn step(game: &mut Match) -> Result<()> {
    match game.step() {
        None | Some(tron::Error::Protocol(_)) => Ok(()),
        Some(error) => Err(error.into()),
    }
}

fn game(args: &GameArgs) -> Result<()> {
    args.show.page.check()?;
    let for_page = args.show.page.html.is_some();
    let entrant = args.hero.entrant()?;
    let mut hero = entrant.player(&args.table.board.conditions()?)?;
    let mut opponents = opponents(&args.table)?;
    let players = opponents.len() + 1;
    let seat = args.table.seat(players, fastrand::Rng::with_seed(args.table.board.seed).usize(..players))?;
    let hero = Seat {
        name: entrant.to_string(),
        player: hero.as_mut(),
        explain: args.show.explain || for_page || args.dump_facts.is_some(),
    };
    let mut game = start(&args.table, hero, seat, &mut opponents, for_page)?;
    while !game.game().to_move().is_empty() && args.dump_facts.is_none_or(|round| game.game().round() <= round) {
        step(&mut game)?;
    }

    let record = game.record();
    if let Some(round) = args.dump_facts {
        let entry = record.moves.iter().find(|entry| (entry.round, entry.player) == (round, seat + 1));
        let consulted =
            entry.and_then(|entry| Some(view::dump_facts(entry, entry.reason.as_ref()?.consultations.last()?)));
        return Ok(cli::show(consulted.with_context(|| format!("{entrant} asked no encoding in round {round}"))?)?);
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
        explained.filter_map(view::explain),
        || view::report(record),
    )
}

fn check(file: &Path, module: Option<Module>) -> Result<()> {
    let source = tron::find_encoding(file)?;
    let conditions = sandboxed()?;
    let encoding = Encoding::new(source.clone(), module.map_or(MOVE, Module::output), conditions.sandbox.as_ref())?;
    let entrant = match module {
        Some(module) => tron::Entrant::Palkia(vec![(module, source)]),
        None => tron::Entrant::Encoding(source),
    };
    let positions = tron::rehearse(entrant.player(&conditions)?.as_mut())?;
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
