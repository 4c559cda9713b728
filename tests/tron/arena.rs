//! Tournaments that can be trusted, and other people's bots in them.

use std::fs;

use serde_json::Value;

use crate::{
    PROGRAM,
    common::{Run, Scratch, run},
    tron,
};

const CASES: &str = "tests/cases/arena";

fn case(name: &str) -> String {
    format!("{CASES}/{name}")
}

fn arena(players: [&str; 2], options: &[&str]) -> Run {
    tron(&[&["arena"], &players[..], &["--size", "9"], options].concat())
}

#[test]
fn a_resumed_run_says_what_it_reused_and_refuses_a_changed_include() {
    let scratch = Scratch::new();
    let copy = |from: &str, to: &str| scratch.file(to, fs::read(case(from)).unwrap());
    let (main, results) = (copy("main.lp", "main.lp"), scratch.path("results.jsonl"));
    copy("prefs.lp", "prefs.lp");
    let play = |games| arena([&main, "starter"], &["--games", games, "--results", &results]);
    assert_eq!(play("4").stderr, "");
    assert!(play("6").stderr.starts_with("Reused 4 games"));

    copy("prefs-fixed.lp", "prefs.lp");
    play("8").refuses(&["main.lp whose files have changed"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_changed_executable_or_script_is_another_player() {
    for prefix in ["", "sh "] {
        let scratch = Scratch::new();
        let play = |answer: u8| {
            let bot = scratch.script("bot", &format!("yes {answer}"));
            arena([&format!("{prefix}{bot}"), "random"], &["--games", "2", "--results", &scratch.path("results")])
        };
        play(1).succeeds();
        play(1).succeeds();
        play(2).refuses(&["whose files have changed"]);
    }
}

#[test]
fn results_of_version_1_are_resumed() {
    let scratch = Scratch::new();
    let stored = fs::read_to_string("tests/stored/arena-1.jsonl").unwrap();
    let results = scratch.file("results.jsonl", &stored);
    let told = tron(&["arena", "survive", "random", "--games", "6", "--results", &results]);
    assert!(told.stderr.starts_with("Reused 4 games") && told.stdout.starts_with("6 games"), "{told:?}");
    assert!(fs::read_to_string(results).unwrap().starts_with(&stored));
}

#[test]
fn repeats_of_one_game_give_no_verdict() {
    let (first, second) = (case("fixed-a.lp"), case("fixed-b.lp"));
    let told = tron(&["arena", &first, &second, "--rules", "course", "--size", "12x10", "--sprt"]).succeeds();
    assert!(told.contains("No verdict") && told.contains("only 2 of their") && !told.contains("stronger"), "{told}");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn forfeits_give_no_verdict_and_their_whole_reason() {
    let scratch = Scratch::new();
    let reason = "the weights were not found in any of the folders that this program looks in, which are three";
    let bot = scratch.script("bot", &format!("echo '{reason}' >&2; exit 1"));
    for options in [&["--games", "20"][..], &["--sprt"]] {
        let told = arena(["random", &bot], options).succeeds();
        assert!(told.contains("no evidence of strength") && told.contains(reason), "{told}");
        assert!(!told.contains("stronger"), "{told}");
    }
}

#[test]
fn the_sequential_test_is_the_same_for_any_number_of_jobs() {
    let table = |jobs| {
        let mut table = arena(["survive", "starter"], &["--sprt=80", "--jobs", jobs, "--json"]).json();
        for row in table["rows"].as_array_mut().unwrap() {
            row["ms_a_move"] = Value::Null;
            row["slowest_ms"] = Value::Null;
        }
        table
    };
    let alone = table("1");
    assert!(alone["sprt"]["accepted"].is_boolean());
    assert_eq!([table("3"), table("8")], [alone.clone(), alone]);
}

#[test]
#[cfg(target_os = "linux")]
fn no_child_survives_in_a_group_or_a_session_of_its_own() {
    for wrapper in ["timeout 300", "setsid", "setsid -f"] {
        let scratch = Scratch::new();
        let ids = scratch.path("ids");
        let sleeper = format!("sh -c 'echo $$ >> {ids}; echo nonsense; exec sleep 300'");
        let bot = scratch.script("bot", &format!("{wrapper} {sleeper}; sleep 300"));
        arena(["random", &bot], &["--games", "4", "--time-limit", "60000"]).succeeds();
        let ids = fs::read_to_string(ids).unwrap();
        assert_eq!(ids.lines().count(), 4);
        assert!(ids.lines().all(|id| !fs::exists(format!("/proc/{id}")).unwrap()), "{wrapper}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_kill_leaves_only_whole_records() {
    let scratch = Scratch::new();
    let folder = scratch.path("records");
    let arena = format!("'{PROGRAM}' arena random random --games 100000 --keep all --records {folder}");
    for count in 1..=10 {
        let has_more = format!("[ $(ls {folder} | wc -l) -gt {} ]", 10 * count);
        let script = format!("{arena} --seed {count} & until {has_more}; do :; done; kill -KILL $!; wait");
        run("sh", &["-c", &script], "").succeeds();
    }
    for entry in fs::read_dir(folder).unwrap() {
        ludologic::tron::Record::load(entry.unwrap().path()).unwrap();
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_bot_of_2010_is_shown_a_wall_around_the_board() {
    let scratch = Scratch::new();
    let seen = scratch.path("seen");
    let bot = scratch.script("bot", &format!("head -n 6 > {seen}"));
    let map = scratch.file("map.txt", "4 3\n1   \n #  \n   2\n");
    tron(&["--rules", "google", "--map", &map, "--seat", "1", "--opponent", &bot]).succeeds();
    assert_eq!(fs::read_to_string(seen).unwrap(), "6 5\n######\n#2   #\n# #  #\n#   1#\n######\n");
}

#[test]
fn a_board_that_the_protocol_cannot_express_is_refused_at_the_start() {
    let bot = format!("'{PROGRAM}' bot --protocol map");
    tron(&["--rules", "codingame", "--size", "12", "--opponent", &bot]).refuses(&["30x20", "--protocol map"]);
    let three = ["--rules", "google", "--size", "9", "--players", "3"];
    tron(&[&["arena", "random", &bot], &three[..]].concat()).refuses(&["only two players"]);
    let told = tron(&[&three[..], &["--opponent", &bot, "--protocol", "map"]].concat()).succeeds();
    assert!(!told.contains("forfeit"), "{told}");
}
