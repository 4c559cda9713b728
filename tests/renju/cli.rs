//! `renju-play` as a user runs it.

use std::{
    fs,
    io::{Read, Write},
    net::TcpStream,
    time::Duration,
};

use ludologic::{
    renju::{Engine, Network, Record, Rule, Site, view},
    search::Budget,
};
use serde_json::{Value, json};

use crate::{
    board,
    common::{Scratch, mutations},
    renju,
};

const STORED: &str = "tests/stored/renju-1.json";

#[test]
fn solutions() {
    insta::assert_snapshot!("by_threats", renju(&["solve", "--white", "h8 i8 h9 i7", "--to-move", "white"]).succeeds());
    let told = renju(&["solve", "h8", "g6", "f6", "g5", "f7", "g4", "h7", "a1", "g2", "--json"]).json();
    assert_eq!(
        (&told["forbidden"], &told["win"]["first_moves"]),
        (&json!([{"point": "g7", "kind": "33"}]), &json!(["g3", "g7", "g8"]))
    );
    renju(&["solve", "h8", "--size", "26"]).refuses(&["size 26", "5 to 20"]);
}

#[test]
fn a_game_depends_only_on_its_seed_and_replays_as_it_was_shown() {
    let (scratch, game) = (Scratch::new(), ["game", "--nodes", "50", "--seed", "4", "--explain"]);
    let record = scratch.file("game.json", renju(&[&game[..], &["--json"]].concat()).succeeds());
    assert_eq!(renju(&["replay", &record, "--explain"]).succeeds(), renju(&game).succeeds());
}

#[test]
fn a_record_and_weights_of_version_1_open_whole() {
    let text = fs::read_to_string(STORED).unwrap();
    assert_eq!(renju(&["replay", STORED, "--json"]).succeeds(), text);
    let (stored, mut written) = ("tests/stored/renju-weights-1.json", Vec::new());
    Network::load(stored).unwrap().write(&mut written).unwrap();
    let [old, new] = [fs::read(stored).unwrap(), written].map(|text| serde_json::from_slice::<Value>(&text).unwrap());
    assert_eq!((&old["version"], &old["parameters"]), (&json!(1), &new["parameters"]));
}

#[test]
fn whatever_record_opens_can_be_shown() {
    let text = fs::read_to_string(STORED).unwrap();
    let opened = mutations(&text, 600).filter_map(|text| Record::parse(&text).ok());
    let shown = opened
        .filter(|record| (view::page(record) + &view::frames(record).collect::<String>()).contains("</html>"))
        .count();
    assert!((1..300).contains(&shown), "{shown}");
}

#[test]
fn the_site_answers_only_its_own_page_even_with_idle_connections_open() {
    let site = Site::open(0, Engine::new(Network::shipped(), Budget::Nodes(1)), &board(Rule::Renju, "")).unwrap();
    let ask = |headers: &str, body: &str| {
        let (mut stream, mut answer) = (TcpStream::connect(site.address()).unwrap(), String::new());
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        write!(
            stream,
            "POST /ask HTTP/1.1\r\n{headers}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        answer
    };
    let question = r#"{"rule":"renju","size":15,"moves":[],"strength":1}"#;
    let _idle: Vec<_> = (0..70).map(|_| TcpStream::connect(site.address()).unwrap()).collect();
    assert!(site.address().ip().is_loopback() && ask("Host: localhost", question).contains(r#""moves":["h8"]"#));
    assert!(ask("Host: localhost", "{").contains("not a question"));
    for headers in ["Host: example.invalid", "Host: localhost\r\nOrigin: http://example.invalid"] {
        assert!(ask(headers, question).starts_with("HTTP/1.1 403"));
    }
}
