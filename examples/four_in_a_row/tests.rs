//! The example as a user runs it, but with its encodings in this process.

use clap::Parser;
use ludologic::play::{Game, Match, Record, Seat};

use crate::{Board, Cli, Opening, entrant, run};

fn report(words: &[&str]) -> String {
    run(&Cli::parse_from(["four_in_a_row"].iter().chain(words)), None).unwrap().0
}

#[test]
fn the_encoding_blocks_a_three_and_says_why() {
    let mut players = ["default"; 2].map(|name| entrant(name, None).unwrap().player().unwrap());
    let seats = players.iter_mut().map(|player| Seat { name: String::new(), player: player.as_mut(), explain: true });
    let record = Match::start(Opening { opening: vec![0, 6, 0, 6, 0] }, seats.collect(), 0).unwrap().finish();
    assert_eq!(record.moves[0].step, Some(0));
    assert!(record.moves[0].explain().unwrap().contains("block their four"));

    let stored = Record::<Board>::parse(&serde_json::to_string(&record).unwrap()).unwrap();
    assert_eq!(stored.replay().last().unwrap().0.ranks(), record.ranks);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_program_plays_in_the_arena_and_forfeits_for_a_full_column() {
    assert!(report(&["sh -c 'while read board; do echo 7; done'", "default"]).contains("column 7 is full"));
    let leftmost = "sh -c 'while read board; do echo $((n / 2)); n=$((n + 1)); done'";
    assert!(report(&["default", leftmost, "--arena", "20"]).contains("default is stronger"));
}
