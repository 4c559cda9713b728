//! `train`, `selfplay` and `tune`.

use anyhow::{Result, ensure};
use ludologic::{
    arena::Shard,
    cli,
    renju::{Games, Network, Overrides, Progress, Rule, SelfPlay, Training, Transcript, Tuning},
    search::Budget,
    text::{counted, file_name},
};

use super::args::{LessonArgs, SelfPlayArgs, TrainArgs, TuneArgs, network};

fn use_threads(jobs: Option<u16>) -> Result<()> {
    Ok(rayon::ThreadPoolBuilder::new().num_threads(jobs.map_or(0, usize::from)).build_global()?)
}

/// Sets the threads, and reads the games.
fn prepare(args: &LessonArgs, rule: Option<Rule>) -> Result<Vec<Transcript>> {
    use_threads(args.jobs)?;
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
    move |progress| {
        match progress {
        Progress::Count(done, total, unit) => {
            if bar.1 != unit {
                bar = (cli::progress(total, unit), unit);
            }
            bar.0.set_position(done as u64);
        }
        Progress::Epoch(epoch, report) => bar.0.suspend(|| cli::note(format_args!("epoch {epoch}: {report}"))),
        Progress::Waiting(round, files) => bar.0.suspend(|| {
            let files = counted(files, "file", "files");
            cli::note(format_args!(
                "round {round} lacks {files} of the other shards; copy their games-{round}-*.txt here, and run this again"
            ));
        }),
        Progress::Round(round, [0, 0, 0], _) => {
            bar.0.suspend(|| cli::note(format_args!("round {round}: the new network replaces the old without a match")));
        }
        Progress::Round(round, [wins, draws, losses], is_better) => bar.0.suspend(|| {
            let fate = if is_better { "replaces the old" } else { "is dropped" };
            cli::note(format_args!(
                "round {round}: the new network won {wins}, drew {draws} and lost {losses}, and {fate}"
            ));
        }),
    }
    }
}

/// The network that `train` starts from.
fn first_network(args: &TrainArgs, training: &Training) -> Result<Network> {
    let blocks = args.blocks.map(usize::from);
    if args.weights.is_some() || args.epochs == 0 {
        let given = network(args.weights.as_ref())?;
        let has = given.blocks();
        ensure!(
            blocks.is_none_or(|blocks| blocks >= has),
            "the network has {has} blocks already, and none can be taken away"
        );
        return Ok(given.grown(blocks.unwrap_or(has), training.seed));
    }
    let blocks = blocks.or_else(|| training.blocks_in_checkpoint()).unwrap_or_else(|| Network::shipped().blocks());
    Ok(Network::random(training.seed).grown(blocks, training.seed))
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
    let training = Training { epochs: args.epochs.into(), rate: args.rate, seed: args.lessons.seed, checkpoint };
    let start = first_network(args, &training)?;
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
        window: args.window,
        is_mixed: args.mixed,
        shard: args.shard.unwrap_or(Shard::WHOLE),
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

pub fn tune(args: &TuneArgs) -> Result<()> {
    cli::check_output(&args.output, args.force)?;
    use_threads(args.jobs)?;
    let tuning =
        Tuning { board: args.board.board()?, games: args.games, budget: Budget::Nodes(args.nodes), seed: args.seed };
    let tuned = tuning.run(&*network(args.weights.as_ref())?, reporter())?;
    cli::save(&args.output, args.force, |out| tuned.write(out))?;
    cli::note(format_args!(
        "Wrote {}; an arena against the old network tells whether it is better",
        file_name(&args.output)
    ));
    Ok(cli::show_json(tuned.search())?)
}
