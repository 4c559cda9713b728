//! The model's ticks a second, and the default agent's time for a decision.

use std::time::{Duration, Instant};

use itertools::Itertools;
use ludologic::{
    bomberland::{Conditions, Event, Game, Playback, Record, Seeds, Settings, Setup},
    play::{Match, Seat},
};

fn game(settings: &Settings, opponent: &str, seed: u64) -> Record {
    let mut players = ["default", opponent].map(|name| Conditions::default().entrant(name).unwrap().player().unwrap());
    let seats = players.each_mut().map(|player| Seat { name: String::new(), player: player.as_mut(), explain: false });
    Match::start(Setup::new(settings.clone(), seed), seats.into(), seed).unwrap().finish()
}

/// Plays the games' orders again and again, with every event recorded. Making the map is included.
fn ticks_a_second(settings: &Settings, records: &[Record]) -> f64 {
    let orders = |(record, seed): (&Record, u64)| {
        let history = Playback::new(record).unwrap().replay().history;
        let acted = |event: &Event| if let Event::Acted(order) = *event { Some(order) } else { None };
        let orders = history.iter().map(|tick| (tick.tick, tick.events.iter().filter_map(acted).collect_vec()));
        (Seeds::playable(seed, settings), orders.collect_vec())
    };
    let (games, started, mut ticks) = (records.iter().zip(0..).map(orders).collect_vec(), Instant::now(), 0);
    for (seeds, history) in games.iter().cycle().take_while(|_| started.elapsed() < Duration::from_secs(1)) {
        let mut game = Game::new(settings, *seeds).unwrap();
        for (tick, orders) in history {
            while game.world().tick() + 1 < *tick {
                game.tick();
            }
            orders.iter().for_each(|&order| game.send(order.unit.team(), order));
            game.tick();
        }
        assert!(game.world().is_over());
        ticks += game.world().tick();
    }
    f64::from(ticks) / started.elapsed().as_secs_f64()
}

fn main() {
    println!("| Board | Opponent | Model, ticks a second | Decisions | Mean | Worst |\n|---|---|---|---|---|---|");
    for (side, opponent, games) in [(15, "default", 2), (47, "classic", 1)] {
        let mut settings = Settings::default();
        (settings.map_width, settings.map_height) = (side, side);
        let records = (0..games).map(|seed| game(&settings, opponent, seed)).collect_vec();
        let turns = records.iter().flat_map(|record| &record.moves).filter(|entry| entry.seat() == 0);
        let times = turns.map(|entry| entry.time).collect_vec();
        let (mean, worst) = (times.iter().copied().sum::<Duration>() / times.len() as u32, times.iter().max().unwrap());
        let speed = ticks_a_second(&settings, &records);
        println!("| {side}x{side} | {opponent} | {speed:.0} | {} | {mean:.1?} | {worst:.1?} |", times.len());
    }
}
