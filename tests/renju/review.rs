//! `renju-play analyse`.

use serde_json::{Value, json};

use crate::{common::Scratch, renju};

/// White's a1 leaves Black's three open. Black then lets the win go with o15, and White lets it in again with a3.
const BLUNDERS: &str = "h8 h9 i8 g9 j8 a1 o15 a3 k8 l8 g8";

fn analyse(game: &str, options: &[&str]) -> crate::common::Run {
    let scratch = Scratch::new();
    renju(&[&["analyse", &scratch.file("game.txt", game), "--nodes", "150"], options].concat())
}

#[test]
fn the_moves_that_let_in_and_miss_a_win_are_named_with_that_win() {
    let review = analyse(BLUNDERS, &["--json"]).json();
    let moves = review["moves"].as_array().unwrap();
    let numbers =
        |key: &str| moves.iter().filter(|it| !it[key].is_null()).map(|it| it["number"].clone()).collect::<Value>();
    assert_eq!((&review["losing_move"], numbers("misses")), (&json!(8), json!([7])));
    assert!(numbers("lets_in").as_array().unwrap().contains(&json!(6)));
    let losing = &moves[7];
    assert!(["g8", "k8", "f8", "l8"].contains(&losing["better"]["move"].as_str().unwrap()), "{losing}");
    assert!(["g8", "k8"].contains(&losing["lets_in"][0].as_str().unwrap()), "{losing}");
    // The chances are Black's, whoever has moved.
    assert!(moves[7..].iter().all(|it| it["chance"] == 1.0 && it["proven"] == true));
    assert!(moves[8..].iter().all(|it| it["better"].is_null()));

    let told = analyse(BLUNDERS, &[]).succeeds();
    assert!(told.contains("Move 8, White's a3, let in a forced win for Black"), "{told}");
}

#[test]
fn a_win_for_white_is_a_chance_of_nothing_for_black() {
    let review = analyse("h8 a1 o15 b1 o1 c1 m13 d1 m3 e1", &["--json"]).json();
    assert_eq!((&review["moves"][9]["chance"], &review["moves"][9]["colour"]), (&json!(0.0), &json!("white")));
}

#[test]
fn it_takes_set_up_stones_and_stops_before_an_illegal_move() {
    let review = analyse("(;AB[hh][ih]AW[hg];W[];B[jh];W[aa])", &["--json"]).json();
    assert_eq!((&review["moves"][0]["move"], &review["moves"][2]["chance"]), (&json!("pass"), &json!(1.0)));
    for game in ["h8 i9 h8", "Piskvorky 15x15, 0:0, 0\n8,8,0\n9,7,0\n0,16,0\n"] {
        let told = analyse(game, &["--json"]);
        assert!(told.stderr.contains("game.txt") && told.stderr.contains("ends before that move"), "{told:?}");
        assert_eq!(told.json()["game"]["moves"], json!(["h8", "i9"]));
    }
    analyse("h8\nh7", &[]).refuses(&["2 games"]);
    assert_eq!(analyse("h8\nh7", &["--game", "2", "--json"]).json()["moves"][0]["move"], "h7");
}
