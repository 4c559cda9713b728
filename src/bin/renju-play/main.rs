//! Renju and gomoku.

mod args;
mod learn;
mod study;

use std::{ffi::OsString, io, path::Path, process::ExitCode};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use ludologic::{
    cli::{self, Players, ShowArgs},
    play::Match,
    renju::{self, Board, DEFAULT_BUDGET, Games, Network, Overrides, Point, Record, Setup, Site, parse_moves, view},
    search::Budget,
    text::file_name,
};

use self::args::{BoardArgs, Cli, Command, SiteArgs, TableArgs};

pub(crate) fn main() -> ExitCode {
    let mut words: Vec<OsString> = cli::words();
    // Managers start an engine by this name, and with no arguments.
    let name = words.first().and_then(|program| Path::new(program).file_name()).unwrap_or_default();
    if name.to_string_lossy().to_lowercase().starts_with("pbrain-") && words.len() == 1 {
        words.push("bot".into());
    }
    cli::finish(run(cli::parse_from(&words)).map(|()| 0))
}

fn run(cli: Cli) -> Result<()> {
    match cli.command.unwrap_or(Command::Play(cli.site)) {
        Command::Play(args) => serve(&args),
        Command::Bot { rule, engine, budget } => {
            let engine = engine.engine(budget.or(Budget::UNLIMITED))?;
            Ok(renju::run_bot(engine, rule, io::stdin().lock(), io::stdout())?)
        }
        Command::Solve(args) => study::solve(&args),
        Command::Analyse(args) => study::analyse(&args),
        Command::Game { black, white, opening, show: args, table } => {
            args.page.check()?;
            show(&game([&black, &white], opening.as_deref(), &table)?, &args)
        }
        Command::Replay { file, game, rule, show: args } => replay(&file, game, Overrides { rule, size: None }, &args),
        Command::Arena { entrants, openings: file, table, arena } => {
            let (board, openings) = match file {
                Some(file) => openings(&file, &table.board)?,
                None => (table.board.board()?, Vec::new()),
            };
            let conditions = table.conditions();
            let entrants = entrants.iter().map(|name| conditions.entrant(name)).try_collect()?;
            arena.run(conditions.tournament(entrants, board, openings, table.seed)?)
        }
        Command::Completions(args) => Ok(args.show::<Cli>()?),
        Command::Merge(args) => args.run(),
        Command::Train(args) => learn::train(&args),
        Command::Selfplay(args) => learn::self_play(&args),
        Command::Tune(args) => learn::tune(&args),
    }
}

fn serve(args: &SiteArgs) -> Result<()> {
    let board = args.board.board()?;
    let site = Site::open(args.port, args.engine.engine(DEFAULT_BUDGET)?, &board)
        .with_context(|| format!("cannot serve on port {}; try another --port", args.port))?;
    cli::show(format_args!(
        "Open http://{}/ to play under the {} rule. Ctrl-C stops.\n",
        site.address(),
        board.rule()
    ))?;
    Ok(site.wait()?)
}

fn game(names: [&str; 2], opening: Option<&str>, table: &TableArgs) -> Result<Record> {
    let board = match opening {
        Some(moves) => table.board.after(&parse_moves(moves)?)?,
        None => renju::random_opening(&table.board.board()?, &Network::shipped(), table.seed),
    };
    let conditions = table.conditions();
    let mut players = Players::new(&[conditions.entrant(names[0])?, conditions.entrant(names[1])?])?;
    let mut game = Match::start(Setup::from(&board), players.seats(|_| true), table.seed)?;
    let bar = cli::progress(board.size().pow(2), "moves at most");
    cli::play_to(&mut game, None, |_| bar.inc(1))?;
    Ok(game.finish())
}

fn replay(file: &Path, number: Option<usize>, overrides: Overrides, args: &ShowArgs) -> Result<()> {
    args.page.check()?;
    let (game, record) = Games::load_one(file, number, overrides)?;
    show(&record, args)?;
    if let Some(result) = game.result_in_words().filter(|_| record.transcript().result.is_none()) {
        cli::note(format_args!("The file records {result}, which was not decided on the board."));
    }
    Ok(())
}

/// The empty board that a file's openings are for, and their moves.
fn openings(file: &Path, args: &BoardArgs) -> Result<(Board, Vec<Vec<Point>>)> {
    let games = Games::load_with(file, args.overrides())?;
    games.faults.into_iter().next().map_or(Ok(()), Err)?;
    let first = games.good.first().with_context(|| format!("{}: it holds no opening", file_name(file)))?;
    ensure!(
        games.good.iter().all(|game| game.rule == first.rule && game.size == first.size),
        "{}: its openings differ in their rule or size; choose with --rule and --size",
        file_name(file)
    );
    Ok((Board::new(first.rule, first.size)?, games.good.into_iter().map(|game| game.moves).collect()))
}

fn show(record: &Record, args: &ShowArgs) -> Result<()> {
    let explanations = (0..record.plies().count()).filter_map(|ply| view::explain(record, ply));
    args.show(record, || view::page(record), view::frames(record), explanations, || view::report(record))
}
