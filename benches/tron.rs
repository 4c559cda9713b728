//! Palkia's time for a decision, its record against random moves, memory over many games, and the speed of search.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ludologic::{
    play::Player,
    search::Budget,
    tron::{Board, Conditions, Game, Lookahead, Match, Record, Rules, Seat, Situation},
};

fn play(rules: Rules, players: &mut [Box<dyn Player<Game>>], seed: u64) -> Record {
    let board = Board::standard(rules, players.len(), None, seed).unwrap();
    let mut seats = players
        .iter_mut()
        .map(|player| Seat { name: String::new(), player: player.as_mut(), explain: false })
        .collect_vec();
    seats.rotate_left(seed as usize % 2);
    Match::new(rules, board, seats, seed).finish()
}

fn players(names: &[&str]) -> Vec<Box<dyn Player<Game>>> {
    names.iter().map(|name| Conditions::default().entrant(name).unwrap().player().unwrap()).collect()
}

fn resident_memory() -> String {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap_or("unknown").trim().into()
}

/// Searches every tenth position of some games in which the players can still meet.
fn evaluations_a_second(size: (usize, usize)) -> f64 {
    let (mut lookahead, mut time) = (Lookahead::new(Budget::Nodes(50_000)), Duration::ZERO);
    for seed in 0..6 {
        let mut game = Game::new(Rules::Google, Board::standard(Rules::Google, 2, Some(size), seed).unwrap());
        let mut driver = Lookahead::new(Budget::Nodes(1000));
        while !game.to_move().is_empty() && !driver.split(&Situation::new(&game, 0)).apart {
            if game.round() % 10 == 1 {
                let started = Instant::now();
                lookahead.prospects(&Situation::new(&game, 0));
                time += started.elapsed();
            }
            game.play(&[0, 1].map(|seat| driver.prospects(&Situation::new(&game, seat)).first().map(|best| best.step)));
        }
    }
    lookahead.evaluations as f64 / time.as_secs_f64()
}

fn main() {
    for (width, height) in [(13, 13), (30, 20), (64, 40)] {
        println!("Search on {width}x{height}: {:.0} evaluations a second", evaluations_a_second((width, height)));
    }
    println!("| Players on 64x40 | Decisions | Mean | 99th percentile |\n|---|---|---|---|");
    for names in [&["palkia"; 2][..], &["palkia"; 4], &["attack"; 2], &["starter"; 2]] {
        let mut players = players(names);
        let moves = (0..10).flat_map(|seed| play(Rules::Course, &mut players, seed).moves);
        let times = moves.map(|entry| entry.time).sorted().collect_vec();
        let mean = times.iter().sum::<Duration>() / times.len() as u32;
        println!(
            "| {} {} | {} | {mean:.0?} | {:.0?} |",
            names.len(),
            names[0],
            times.len(),
            times[times.len() * 99 / 100]
        );
    }

    let mut players = players(&["palkia", "random"]);
    let mut wins = 0;
    for seed in 0..1000 {
        wins += usize::from(play(Rules::Course, &mut players, seed).ranks[seed as usize % 2] == 1);
        if [9, 99, 999].contains(&seed) {
            println!("Palkia against random: {wins} wins in {} games, {} resident", seed + 1, resident_memory());
        }
    }
}
