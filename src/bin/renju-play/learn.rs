//! `train` and `selfplay`.

use anyhow::{Result, ensure};
use ludologic::{
    cli,
    renju::{Games, Network, Overrides, Progress, Rule, SelfPlay, Training, Transcript},
    text::{counted, file_name},
};

use super::args::{LessonArgs, SelfPlayArgs, TrainArgs, network};

/// Sets the threads, and reads the games.
fn prepare(args: &LessonArgs, rule: Option<Rule>) -> Result<Vec<Transcript>> {
    rayon::ThreadPoolBuilder::new().num_threads(args.jobs.map_or(0, usize::from)).build_global()?;
    let (mut all, mut skipped) = (Vec::new(), 0);
    for (path, rule) in
        args.files.iter().map(|path| (path, rule)).chain(args.standard.iter().map(|path| (path, Some(Rule::Standard))))
    {
        let games = Games::load_with(path, Overrides { rule, size: None })?;
        games.faults.iter().for_each(|fault| cli::note(format_args!("skipped: {fault}")));
        skipped += games.skipped;
        all.extend(games.good);
    }
    if !all.is_empty() || skipped > 0 {
        cli::note(format_args!("{} read, {skipped} skipped", counted(all.len(), "game", "games")));
    }
    Ok(all)
}

fn reporter() -> impl FnMut(Progress) {
    let mut bar = (cli::progress(0, ""), "");
    move |progress| match progress {
        Progress::Count(done, total, unit) => {
            if bar.1 != unit {
                bar = (cli::progress(total, unit), unit);
            }
            bar.0.set_position(done as u64);
        }
        Progress::Epoch(epoch, report) => bar.0.suspend(|| cli::note(format_args!("epoch {epoch}: {report}"))),
        Progress::Round(round, [wins, draws, losses], is_better) => bar.0.suspend(|| {
            let fate = if is_better { "replaces the old" } else { "is dropped" };
            cli::note(format_args!(
                "round {round}: the new network won {wins}, drew {draws} and lost {losses}, and {fate}"
            ));
        }),
    }
}

pub fn train(args: &TrainArgs) -> Result<()> {
    let only_measures = args.epochs == 0;
    let checkpoint = (!only_measures).then(|| args.output.with_added_extension("checkpoint"));
    if let Some(checkpoint) = &checkpoint {
        cli::check_output(&args.output, args.force)?;
        cli::check_output(checkpoint, true)?;
    }
    let games = prepare(&args.lessons, args.rule)?;
    ensure!(!games.is_empty(), "there are no games to learn from; name some files");
    let start = if args.weights.is_some() || only_measures {
        network(args.weights.as_ref())?
    } else {
        Network::random(args.lessons.seed).into()
    };
    let training = Training { epochs: args.epochs.into(), rate: args.rate, seed: args.lessons.seed, checkpoint };
    let (network, report) = training.run(&start, &games, reporter())?;
    if let Some(checkpoint) = training.checkpoint {
        cli::save(&args.output, args.force, |out| network.write(out))?;
        std::fs::remove_file(checkpoint)?;
        cli::note(format_args!("Wrote {}", file_name(&args.output)));
    }
    Ok(cli::show(format_args!("{report}\n"))?)
}

pub fn self_play(args: &SelfPlayArgs) -> Result<()> {
    let job = SelfPlay {
        folder: args.folder.clone(),
        board: args.board.board()?,
        rounds: args.rounds.into(),
        games: args.games as usize,
        simulations: args.nodes,
        match_games: args.match_games,
        training: Training { epochs: args.epochs.into(), rate: args.rate, seed: args.lessons.seed, checkpoint: None },
    };
    let start = network(args.weights.as_ref())?;
    if args.weights.is_some() {
        job.check_start(&start)?;
    }
    cli::make_folder(&args.folder)?;
    job.run(&start, prepare(&args.lessons, args.board.overrides().rule)?, reporter())?;
    Ok(cli::show(format_args!("The best network is {}\n", file_name(&args.folder.join("best.json"))))?)
}
