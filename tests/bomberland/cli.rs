//! `bomberland-bot` as a user runs it.

use std::fs;

use ludologic::bomberland::{Playback, VOCABULARY, view};

use crate::{
    PROGRAM, SMALL, bomberland,
    common::{Run, Scratch, mutations, run},
};

const STORED: &str = "tests/stored/bomberland-1.json";

fn small(args: &[&str]) -> Run {
    bomberland(&[args, &SMALL].concat())
}

#[test]
fn explanations() {
    let told = small(&["--explain", "--seed", "1"]).succeeds();
    insta::assert_snapshot!(told.split("tick 4,").next().unwrap());
}

#[test]
fn a_record_simulates_to_its_result_and_replays_as_the_game_did() {
    let scratch = Scratch::new();
    let json = small(&["--json", "--team", "b"]).succeeds();
    assert_eq!(json, small(&["--json", "--team", "b"]).succeeds());
    let (file, record) = (scratch.file("game.json", &json), serde_json::from_str::<serde_json::Value>(&json).unwrap());
    assert_eq!(bomberland(&["replay", &file]).succeeds(), small(&["--team", "b"]).succeeds());

    let official = bomberland(&["simulate", &file]).json();
    assert_eq!(official["payload"]["winning_agent_id"], record["winner"]);
    let page = scratch.path("game.html");
    let shown = bomberland(&["replay", &scratch.file("replay.json", official.to_string()), "--html", &page]).succeeds();
    assert!(shown.contains(&format!("after {} ticks", record["ticks"])) && fs::metadata(page).is_ok(), "{shown}");
}

#[test]
fn a_record_of_version_1_opens_whole() {
    let stored: serde_json::Value = serde_json::from_str(&fs::read_to_string(STORED).unwrap()).unwrap();
    assert_eq!(bomberland(&["replay", STORED, "--json"]).json(), stored);
}

#[test]
fn bad_input_is_refused_with_the_cause() {
    let (scratch, text) = (Scratch::new(), fs::read_to_string(STORED).unwrap());
    let inputs = |rest: &str| format!(r#"{{"world_seed":1,"prng_seed":1,{rest}}}"#);
    let cases = [
        (text[..text.len() / 2].to_owned(), "not the whole record"),
        (text.replacen("\"version\":1", "\"version\":7", 1), "version 7"),
        (text.replacen("\"ticks\":", "\"ticks\":1", 1), "do not lead to its result"),
        (inputs(r#""actions":[],"env":{"MAP_WIDTH":5000}"#), "expected 2 to 64"),
        (inputs(r#""actions":[],"env":{"MAP_WITDH":9}"#), "`MAP_WITDH` is no setting"),
        (inputs(r#""actions":[{"tick":5,"sent":[]},{"tick":2,"sent":[]}]"#), "tick 2 come after"),
    ];
    for (text, cause) in cases {
        bomberland(&["replay", &scratch.file("game.json", text)]).refuses(&["game.json", cause]);
    }
    bomberland(&["--set", "AMMO_SPAWN_WEIGHTING=0.3"]).refuses(&["add up to 1.3"]);
    bomberland(&["--opponent", "no-such-agent"]).refuses(&["no-such-agent", "classic"]);
    bomberland(&["bot", "--url", "http://127.0.0.1"]).refuses(&["is no URL"]);
}

#[test]
fn whatever_file_opens_can_be_shown() {
    let scratch = Scratch::new();
    for text in [fs::read_to_string(STORED).unwrap(), bomberland(&["simulate", STORED]).succeeds()] {
        let opened = mutations(&text, 400).filter_map(|text| Playback::load(scratch.file("game.json", text)).ok());
        let shown = opened.filter(|(game, _)| (view::page(game) + &view::report(game)).contains("</html>")).count();
        assert!((1..300).contains(&shown), "{shown}");
    }
}

#[test]
fn mistakes_in_an_encoding_are_named() {
    let scratch = Scratch::new();
    let cases = [
        ("does(U,flee,up) :- unti(U).", "the nearest is unit/1"),
        ("does(U,dance,up) :- unit(U).", "does(c,dance,up) is illegal"),
        ("does(U,G,A) :- option(U,G,A).", "one does/3 at most"),
        ("{ does(U,G,A) } :- option(U,G,A). :- unit(U).", "no answer set"),
    ];
    for (encoding, cause) in cases {
        small(&["--encoding", &scratch.file("mine.lp", encoding)]).refuses(&["mine.lp", cause]);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_program_plays_as_it_would_in_process_and_a_bad_one_forfeits() {
    let (scratch, bot) = (Scratch::new(), format!("'{PROGRAM}' bot --strategy classic"));
    for pace in [&["--quick"][..], &["--set", "TICK_RATE_HZ=200"]] {
        let record = small(&[&["--opponent", &bot, "--json"], pace].concat()).json();
        assert!(record.get("forfeit").is_none() && record.to_string().contains(r#""agent_id":"b""#), "{record}");
    }
    let crash = scratch.script("crash", "echo oops >&2; exit 3");
    let table = small(&["arena", "classic", &crash, "--games", "2", "--json"]).json();
    assert_eq!((&table["rows"][0]["wins"], &table["rows"][1]["forfeits"]), (&2.into(), &2.into()));
    assert!(table.to_string().contains("oops"));

    let stalls = scratch.script("stalls", &format!("(sleep 0.3; kill -STOP $$) & exec {bot}"));
    let args = ["--opponent", &stalls, "--strategy", "classic", "--time-limit", "200", "--json"];
    assert!(bomberland(&args).json()["forfeit"].as_str().unwrap().contains("answered no ping"));
}

#[test]
#[ignore = "needs Python's websockets"]
fn a_program_gets_the_last_tick_and_the_endgame_state() {
    let scratch = Scratch::new();
    let heard = scratch.path("packets");
    let listener = format!("python3 tests/bomberland/listener.py {heard}");
    let record = small(&["--strategy", "classic", "--opponent", &listener, "--quick", "--json"]).json();
    let packets = fs::read_to_string(heard).unwrap();
    let mut newest_first = packets.lines().rev().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    let (end, last_tick) = (newest_first.next().unwrap(), newest_first.next().unwrap());
    assert_eq!((&end["type"], &end["payload"]["winning_agent_id"]), (&"endgame_state".into(), &record["winner"]));
    assert_eq!(last_tick["payload"]["tick"], record["ticks"]);
}

#[test]
fn the_workbench_asks_compares_tests_and_checks() {
    let scratch = Scratch::new();
    let record = scratch.file("game.json", small(&["--json"]).succeeds());
    let shipped = "encodings/bomberland.lp";
    let waits = "#const k=1. { does(U,G,A) : option(U,G,A) } = 1 :- unit(U). :~ does(U,_,wait). [-k@1,U]";
    let (waits, test) = (scratch.file("waits.lp", waits), scratch.path("tests/moves.json"));

    let asked = bomberland(&["ask", &waits, "--from", &record, "--tick", "2", "--save", &test, "--ban", "c,_,wait"]);
    assert!(asked.succeeds().contains("tick 2, team a"));
    assert_eq!(bomberland(&["test", &waits, &test]).status, 1);
    bomberland(&["test", &waits, &test, "-c", "k=-1"]).succeeds();
    assert_eq!(bomberland(&["diff", shipped, &waits, &record, "--nodes", "50", "--json"]).json()[0]["round"], 2);

    assert!(bomberland(&["check", shipped]).succeeds().contains("answered legally"));
    let stubborn = scratch.file("stubborn.lp", "{ does(U,G,A) : option(U,G,A) } = 1 :- unit(U).\n:- in_flames(U).");
    bomberland(&["check", &stubborn]).refuses(&["no answer set", "stubborn.lp:2"]);
}

#[test]
fn the_manual_has_the_whole_vocabulary() {
    let manual = fs::read_to_string("docs/bomberland.md").unwrap();
    for (pattern, meaning) in VOCABULARY {
        assert!(manual.contains(&format!("| `{pattern}` | {meaning} |")), "{pattern}");
    }
}

#[test]
#[ignore = "needs the stock clingo"]
fn the_stock_clingo_finds_the_same_optimum() {
    let scratch = Scratch::new();
    for tick in ["2", "15", "30"] {
        let facts = small(&["--dump-facts", tick]).succeeds();
        let told = run(
            "clingo",
            &["encodings/bomberland.lp", &scratch.file("facts.lp", &facts), "--opt-mode=optN", "--quiet=1"],
            "",
        );
        let ours: Vec<_> = facts.lines().next().unwrap().split(' ').filter(|word| word.starts_with("does(")).collect();
        assert!(
            !ours.is_empty() && told.stdout.lines().any(|answer| ours.iter().all(|atom| answer.contains(atom))),
            "{told:?}"
        );
    }
}
