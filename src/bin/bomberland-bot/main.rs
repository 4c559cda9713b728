//! Bomberland: local games, a client and a server.

mod args;
mod workbench;

use std::{path::Path, process::ExitCode, time::Duration};

use anyhow::{Context, Result};
use itertools::Itertools;
use ludologic::{
    asp::{self, Consultation},
    bomberland::{Inputs, Notice, Packet, Playback, Reason, Replay, Seeds, Server, Settings, Setup, VOCABULARY, view},
    cli::{self, Players, ShowArgs, workbench::keep_failure},
    play::Match,
    text::plain,
};
use serde::Serialize;

use self::{
    args::{BotArgs, Cli, Command, GameArgs, ServeArgs},
    workbench::Bomberland,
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
        Some(Command::Bot(args)) => bot(&args),
        Some(Command::Serve(args)) => serve(&args),
        Some(Command::Simulate { file }) => {
            let replay = Inputs::load(&file)?.replay().map_err(|error| error.in_file(&file))?;
            Ok(cli::show_json(&Packet::EndgameState(replay))?)
        }
        Some(Command::Replay { file, show: args }) => match Playback::load(file)? {
            (game, Some(record)) => show(&game, &record, &args),
            (game, None) => show(&game, &Packet::EndgameState(game.replay()), &args),
        },
        Some(Command::Arena { entrants, table, arena }) => {
            let conditions = table.conditions()?;
            let entrants = entrants.iter().map(|name| conditions.entrant(name)).try_collect()?;
            arena.run(conditions.tournament(entrants, table.settings.over(Settings::default())?, table.seed)?)
        }
        Some(Command::Check { file, constants }) => return workbench::check(&file, &constants.constants),
        Some(Command::Ask { ask, effort }) => return ask.run(&Bomberland(effort.conditions()?)),
        Some(Command::Diff { diff, effort }) => return diff.run(&Bomberland(effort.conditions()?)),
        Some(Command::Test { test, effort }) => return test.run(&Bomberland(effort.conditions()?)),
        Some(Command::Tune { tune, table }) => {
            let (conditions, settings) = (table.conditions()?, table.settings.over(Settings::default())?);
            let opponent = tune.opponent.as_ref().map(|name| conditions.entrant(name)).transpose()?;
            let contest = |entrants, seed| Ok(conditions.tournament(entrants, settings.clone(), seed)?);
            return tune.run(&Bomberland(conditions.clone()), opponent, table.seed, contest);
        }
        Some(Command::Completions(args)) => Ok(args.show::<Cli>()?),
        Some(Command::Merge(args)) => args.run(),
        Some(Command::Vocabulary) => {
            Ok(cli::show(VOCABULARY.map(|(pattern, meaning)| format!("{pattern:21}{meaning}\n")).concat())?)
        }
        Some(Command::Settings) => {
            Ok(cli::show(Settings::default().list().iter().map(|(name, value)| format!("{name}={value}\n")).join(""))?)
        }
    }
    .map(|()| 0)
}

fn game(args: &GameArgs) -> Result<()> {
    args.show.page.check()?;
    let setup = Setup::new(args.table.settings.over(Settings::default())?, args.table.seed);
    let conditions = args.table.conditions()?;
    let hero = args.hero.entrant(&conditions)?;
    let hero_seat = args.team as usize;
    let mut entrants = vec![conditions.entrant(&args.opponent)?];
    entrants.insert(hero_seat, hero.clone());

    let mut players = Players::new(&entrants)?;
    let wants_reasons = args.show.explain || args.show.page.html.is_some() || args.dump_facts.is_some();
    let mut game = Match::start(setup, players.seats(|seat| seat == hero_seat && wants_reasons), args.table.seed)?;
    let world = game.game().world();
    let most_ticks = world.fire_order().last().map_or(0, |&cell| world.fire_tick(cell));
    let bar = cli::progress(most_ticks as usize, "ticks at most");
    let outcome = cli::play_to(&mut game, args.dump_facts, |game| bar.set_position(game.world().tick().into()));
    bar.finish_and_clear();

    let record = game.record();
    if let Err(error) = outcome {
        let playback = Playback::new(record)?;
        match error.facts_file() {
            Some(facts) if args.dump_facts == record.moves.last().map(|last| last.round) => {
                return Ok(cli::show(facts)?);
            }
            _ if args.dump_facts.is_none() => show(&playback, record, &args.show)?,
            _ => {}
        }
        return Err(keep_failure(error, record, &view::page(&playback)));
    }
    if let Some(tick) = args.dump_facts {
        let asked = record.moves.iter().filter(|entry| entry.round == tick).find_map(|entry| entry.reason.as_ref());
        let asked = asked.with_context(|| format!("{} asked no encoding for tick {tick}", hero.name()))?;
        let answer = asked.iter().map(|asked| &asked.choice.chosen).join(" ");
        let answer = plain(&answer);
        let facts = Consultation::reproduce(asked);
        return Ok(cli::show(format_args!("% Tick {tick}. An optimal answer is {answer}\n{facts}"))?);
    }
    show(&Playback::new(record)?, record, &args.show)
}

fn show(game: &Playback, json: &impl Serialize, args: &ShowArgs) -> Result<()> {
    args.show(json, || view::page(game), view::frames(game), view::explanations(game), || view::report(game))
}

fn bot(args: &BotArgs) -> Result<()> {
    let (mut agent, mut times) = (args.hero.entrant(&args.effort.conditions()?)?.player()?, Vec::new());
    let (team, replay) = args.client()?.play(agent.as_mut(), |follower, decision, time| {
        times.push(time);
        if let Some((team, consultations)) = follower.team.zip(decision.reason.clone()) {
            let reason = Reason { tick: follower.world.tick() + 1, team, consultations };
            // A closed pipe is no reason to leave the game.
            let _ = cli::show(view::explain(&reason));
        }
    })?;
    let mean = times.iter().sum::<Duration>() / times.len().max(1) as u32;
    let (outcome, worst) = (outcome(&replay), times.iter().max().copied().unwrap_or_default());
    let side = team.map_or(String::new(), |team| format!(" We were team {team}."));
    Ok(cli::show(format_args!("{outcome}{side} {} decisions: mean {mean:.1?}, worst {worst:.1?}.\n", times.len()))?)
}

fn outcome(replay: &Replay) -> String {
    let ticks = replay.history.last().map_or(0, |last| last.tick);
    replay
        .winning_agent_id
        .map_or(format!("A draw after {ticks} ticks."), |team| format!("Team {team} won after {ticks} ticks."))
}

fn serve(args: &ServeArgs) -> Result<()> {
    let options = args.options()?;
    let Seeds { world_seed, prng_seed } = options.seeds;
    if let Some(folder) = &args.records {
        cli::make_folder(folder)?;
    }
    let server = Server::bind(options)?;
    cli::note(format_args!(
        "Listening on ws://{}/ with world seed {world_seed} and PRNG seed {prng_seed}",
        server.address()
    ));
    Ok(server.run(|notice| match notice {
        Notice::Joined(team, name) => cli::note(format_args!("Team {team} connected: {}", plain(name))),
        Notice::Left(team) => cli::note(format_args!("Team {team} left")),
        Notice::Refused(reason) => cli::note(format_args!("Refused: {}", plain(reason))),
        Notice::Ended(replay) => {
            // The games go on, whatever happens to the output.
            let _ = cli::show(outcome(replay) + "\n");
            if let Some(Err(error)) = args.records.as_ref().map(|folder| keep(folder, replay)) {
                cli::complain(&error);
            }
        }
    })?)
}

fn keep(folder: &Path, replay: &Replay) -> Result<()> {
    let path = (1..).map(|number| folder.join(format!("replay-{number}.json"))).find(|path| !path.exists());
    let packet = Packet::EndgameState(replay.clone());
    cli::save(&path.context("the folder is full")?, false, |out| Ok(serde_json::to_writer(out, &packet)?))
}
