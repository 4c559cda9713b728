//! Saved games.

use std::fs;

use ludologic::hitman::{Record, view};

use crate::{
    common::{Scratch, mutations},
    solve,
};

const STORED: &str = "tests/stored/hitman-1.json";

#[test]
fn a_record_of_version_1_opens_whole() {
    let stored: serde_json::Value = serde_json::from_str(&fs::read_to_string(STORED).unwrap()).unwrap();
    assert_eq!(solve(&["replay", STORED, "--json"]).json(), stored);
}

#[test]
fn a_replay_shows_what_the_game_showed() {
    let scratch = Scratch::new();
    let record = scratch.file("game.json", solve(&["maps/6x7.txt", "--json"]).succeeds());
    let pages = ["played.html", "replayed.html"].map(|name| scratch.path(name));
    assert_eq!(
        solve(&["maps/6x7.txt", "--trace", "--html", &pages[0]]).succeeds(),
        solve(&["replay", &record, "--trace", "--html", &pages[1]]).succeeds()
    );
    assert_eq!(fs::read(&pages[0]).unwrap(), fs::read(&pages[1]).unwrap());
    solve(&["replay", &record, "--html", &pages[0]]).refuses(&["exists", "--force"]);
}

#[test]
fn a_damaged_record_is_refused_with_the_cause() {
    let (scratch, text) = (Scratch::new(), fs::read_to_string(STORED).unwrap());
    let cases = [
        (text[..text.len() / 2].to_owned(), "not the whole record"),
        (text.replacen("\"version\":1", "\"version\":2", 1), "version 2"),
        (text.replacen("\"move\"", "\"turn_clockwise\"", 1), "phase 1 does not follow"),
        (fs::read_to_string("tests/stored/tron-1.json").unwrap(), "one Hitman game"),
    ];
    for (damaged, cause) in cases {
        solve(&["replay", &scratch.file("game.json", damaged)]).refuses(&["game.json", cause]);
    }
}

#[test]
fn whatever_record_opens_can_be_shown() {
    let scratch = Scratch::new();
    let text = fs::read_to_string(STORED).unwrap();
    let opened = mutations(&text, 600).filter_map(|text| Record::load(scratch.file("game.json", text)).ok());
    let shown = opened.filter(|record| view::page(record).unwrap().contains("</html>")).count();
    assert!((1..300).contains(&shown), "{shown}");
}
