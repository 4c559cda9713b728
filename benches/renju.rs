//! Simulations a second, the solver's time, and the speed of training. The positions are from fresh games.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ludologic::{
    play::{Match, Seat},
    renju::{Board, Engine, ForcedWin, Games, Network, Record, Rule, Training, random_opening, run_bot},
    search::Budget,
};

fn games(size: usize, count: u64) -> Vec<Record> {
    let game = |seed: u64| {
        let mut engines = [(); 2].map(|()| Engine::new(Network::shipped(), Budget::Nodes(100)));
        let start = random_opening(&Board::new(Rule::Renju, size).unwrap(), &Network::shipped(), (1 << 50) + seed);
        let seats = engines.each_mut().map(|engine| Seat { name: String::new(), player: engine, explain: true });
        Match::start((&start).into(), seats.into(), seed).unwrap().finish()
    };
    (0..count).map(game).collect()
}

/// Over about 10 s of whole moves, so that the solver's share of the time counts against it.
fn simulations_a_second(games: &[Record], threads: usize, time: Duration) -> f64 {
    let (mut simulations, mut spent) = (0, Duration::ZERO);
    let positions = (10.0 / time.as_secs_f64()) as usize;
    let is_open = |board: &Board| {
        Engine::new(Network::shipped(), Budget::Nodes(500)).think(board).is_some_and(|it| it.simulations > 400)
    };
    for board in games.iter().flat_map(|game| game.boards().skip(10).step_by(10)).filter(is_open).take(positions) {
        let (mut engine, started) = (Engine::new(Network::shipped(), Budget::Time(time)), Instant::now());
        engine.threads = threads.try_into().unwrap();
        simulations += engine.think(&board).map_or(0, |thought| thought.simulations);
        spent += started.elapsed();
    }
    simulations as f64 / spent.as_secs_f64()
}

fn main() {
    let (usual, large) = (games(15, 150), games(20, 10));
    for (games, threads, ms) in [(&usual, 1, 300), (&usual, 2, 300), (&usual, 1, 3000), (&large, 1, 300)] {
        let speed = simulations_a_second(games, threads, Duration::from_millis(ms));
        println!("{0}x{0}, {threads} threads, {ms} ms a move: {speed:.0} simulations a second", games[0].setup.size);
    }

    let (boards, started) = (usual[..3].iter().flat_map(Record::boards).collect_vec(), Instant::now());
    let wins = boards.iter().filter(|board| !ForcedWin::find(board, Budget::Nodes(100_000)).line().is_empty()).count();
    println!("Solver: {:.1?} a position, {wins} wins in {}", started.elapsed() / boards.len() as u32, boards.len());

    let (commands, started) =
        ("START 15\nINFO rule 4\nBOARD\n7,7,2\n8,8,1\n9,7,2\nDONE\n".repeat(2000), Instant::now());
    run_bot(Engine::new(Network::shipped(), Budget::Nodes(1)), Rule::Renju, commands.as_bytes(), std::io::sink())
        .unwrap();
    println!("Protocol: {:.1?} for a new game and a move of one simulation", started.elapsed() / 2000);

    let text: String = usual.iter().map(|game| game.transcript().to_string()).collect();
    for copies in [10, 100] {
        let (text, started) = (text.repeat(copies), Instant::now());
        let count = Games::parse(&text, Rule::Renju).unwrap().good.len();
        println!("Reading {count} games: {:.1?}", started.elapsed());
    }
    for count in [15, 150] {
        let (transcripts, started) = (usual[..count].iter().map(Record::transcript).collect_vec(), Instant::now());
        Training { epochs: 4, rate: 0.01, seed: 0, checkpoint: None }
            .run(&Network::random(0).grown(Network::shipped().blocks(), 0), &transcripts, |_| {})
            .unwrap();
        println!("Training on {count} games: {:.1?} an epoch", started.elapsed() / 4);
    }
}
