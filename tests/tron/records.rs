//! Saved games.

use std::fs;

use ludologic::tron::{Entry, Record, view};

use crate::{
    common::{Scratch, files, mutations},
    tron,
};

const STORED: &str = "tests/stored/tron-1.json";

#[test]
fn a_record_of_version_1_opens_whole() {
    let stored: serde_json::Value = serde_json::from_str(&fs::read_to_string(STORED).unwrap()).unwrap();
    assert_eq!(tron(&["replay", STORED, "--json"]).json(), stored);
}

#[test]
fn a_replay_shows_what_the_game_showed() {
    let scratch = Scratch::new();
    let game = ["--encoding", "attack", "--rules", "codingame", "--players", "3", "--size", "9", "--explain"];
    let record = scratch.file("game.json", tron(&[&game[..], &["--json"]].concat()).succeeds());
    assert_eq!(tron(&["replay", &record, "--explain"]).succeeds(), tron(&game).succeeds());
}

#[test]
fn the_arena_keeps_the_games_asked_for() {
    let scratch = Scratch::new();
    let folder = scratch.path("losses");
    let arena = ["arena", "starter", "survive", "--size", "9", "--games", "20", "--records", &folder, "--json"];
    let losses = tron(&arena).json()["rows"][0]["losses"].clone();
    let records = files(&folder, "json");
    assert_eq!(records.len(), losses);
    for record in records.iter().map(|path| Record::load(path).unwrap()) {
        let seat = record.players.iter().position(|name| name == "starter.lp").unwrap();
        assert_eq!(record.ranks[seat], 2);
        assert!(record.moves.iter().any(|entry| entry.player == seat + 1 && entry.reason.is_some()));
    }
}

#[test]
fn a_damaged_record_is_refused_with_the_cause() {
    let (scratch, text) = (Scratch::new(), fs::read_to_string(STORED).unwrap());
    let cases = [
        (text[..text.len() / 2].to_owned(), "not the whole record"),
        (text.replacen("\"version\":1", "\"version\":2", 1), "version 2"),
        (text.replacen("\"round\":2", "\"round\":3", 1), "round 2"),
        (text.replacen("\"ranks\":[", "\"ranks\":[3", 1), "do not lead to its result"),
    ];
    for (damaged, cause) in cases {
        tron(&["replay", &scratch.file("game.json", damaged)]).refuses(&["game.json", cause]);
    }
}

#[test]
fn whatever_record_opens_can_be_shown() {
    let scratch = Scratch::new();
    let text = fs::read_to_string(STORED).unwrap();
    let opened = mutations(&text, 1500).filter_map(|text| Record::load(scratch.file("game.json", text)).ok());
    let show = |record: &Record| {
        view::page(record) + &view::report(record) + &record.moves.iter().filter_map(Entry::explain).collect::<String>()
    };
    let shown = opened.filter(|record| show(record).contains("</html>")).count();
    assert!((1..750).contains(&shown), "{shown}");
}

#[test]
#[ignore = "needs GNU parallel"]
fn shards_run_by_gnu_parallel_merge_into_the_whole_tournament() {
    let scratch = Scratch::new();
    let arena = ["arena", "attack", "starter", "--size", "11", "--games", "16"];
    let part = scratch.path("part{}.jsonl");
    let shard = ["--jobs", "1", "--shard", "{}/4", "--results", &part, ":::", "1", "2", "3", "4"];
    crate::common::run("parallel", &[&["--will-cite", crate::PROGRAM], &arena[..], &shard].concat(), "").succeeds();
    let parts: Vec<_> = (1..=4).map(|part| scratch.path(&format!("part{part}.jsonl"))).collect();
    let merged = tron(&["merge", "--json", &parts[0], &parts[1], &parts[2], &parts[3]]).json();
    let whole = tron(&[&arena[..], &["--json"]].concat()).json();
    assert_eq!((&merged["games"], &merged["rows"][0]["against"]), (&16.into(), &whole["rows"][0]["against"]));
}
