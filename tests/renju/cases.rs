//! Files and commands as people write them, each with its right result.

use std::fs;

use serde_json::{Value, json};

use crate::{
    PROGRAM,
    common::{Scratch, run},
    renju,
};

fn case(name: &str) -> String {
    format!("tests/renju/cases/{name}")
}

fn replay(name: &str) -> Value {
    renju(&["replay", &case(name), "--json"]).json()
}

fn bot(name: &str) -> String {
    run(PROGRAM, &["bot"], &fs::read_to_string(case(name)).unwrap()).succeeds()
}

#[test]
fn a_comment_changes_neither_rule_nor_size() {
    let solve = ["solve", "--file", &case("comment-standard.txt"), "--nodes", "100", "--json", "--rule", "renju"];
    for words in [&solve[..], &solve[..6]] {
        assert_eq!(renju(words).json()["forbidden"], json!([{"point": "g8", "kind": "33"}]));
    }
    assert_eq!(replay("comment-3x3.txt")["winner"], "white");
}

#[test]
fn the_command_line_outranks_the_file() {
    let scratch = Scratch::new();
    for text in ["# standard 15x15\nh8", "(;RU[1];B[hh])", "Piskvorky 15x15, 0:0, 0\n8,8,0\n-1\n1,Standard1\n"] {
        let file = scratch.file("game", text);
        assert_eq!(renju(&["replay", &file, "--json"]).json()["rule"], "standard");
        assert_eq!(renju(&["replay", &file, "--json", "--rule", "renju"]).json()["rule"], "renju");
    }
    let solve = |text| renju(&["solve", "--file", &scratch.file("game", text), "--size", "19", "--nodes", "9"]);
    assert!(solve("# 9x9\ns19").succeeds().contains("\n19 "));
    solve("(;SZ[9];B[aa])").refuses(&["9x9", "19x19"]);
}

#[test]
fn sgf_is_read_by_its_character_set_and_its_numbered_rule() {
    for name in ["shift-jis.sgf", "gbk.sgf"] {
        assert_eq!(replay(name)["moves"], json!(["h8", "i7", "j6", "k5"]));
    }
    assert_eq!(replay("numeric-rule.sgf")["winner"], "black");
    renju(&["replay", &case("numeric-rule.sgf"), "--rule", "renju"]).refuses(&["a win for Black", "overline"]);
}

#[test]
fn a_recorded_result_is_told_and_a_contradicted_one_spoils_only_its_game() {
    let scratch = Scratch::new();
    let file = scratch.file("games", "W a1 b1 a2 b2 a3 b3 a4 b4 a5\nB h8 i9\n");
    renju(&["replay", &file, "--game", "1"]).refuses(&["game 1", "contradicts"]);
    let second = renju(&["replay", &file, "--game", "2"]);
    assert!(second.stderr.contains("records a win for Black") && second.succeeds().contains("h8 i9"));
}

#[test]
fn a_file_that_is_cut_short_or_of_go_is_refused() {
    renju(&["replay", &case("ends-inside-a-move.psq")]).refuses(&["psq:5:1", "cut short"]);
    renju(&["replay", &case("go.sgf")]).refuses(&["Go", "RU[Japanese]", "RE[W+3.5]"]);
}

#[test]
fn a_node_limit_does_not_lift_the_time_limit() {
    // Only a full tree would end this search if the clock did not, after over 100,000 simulations.
    let told = bot("node-and-time.txt");
    let simulations: u64 = told.split_once(" simulations").unwrap().0.rsplit(' ').next().unwrap().parse().unwrap();
    assert!(simulations < 100_000, "{told}");
}

#[test]
fn rule_2_is_renju() {
    assert_eq!(bot("yixin-rule-2.txt"), "OK\nFORBID 0608.\n");
}
