//! Other people's engines, which get the Gomocup protocol to the letter.

use std::fs;

use crate::{common::Scratch, renju};

/// Plays one game with `engine` as Black, and returns why it forfeited, if it did.
fn forfeit(engine: &str) -> Option<String> {
    let record = renju(&["game", "--black", engine, "--nodes", "20", "--grace", "60000", "--json"]).json();
    record["forfeit"].as_str().map(String::from)
}

#[test]
fn an_engine_may_suggest_its_moves_and_end_its_lines_with_cr() {
    assert_eq!(forfeit("sh tests/cases/arena/suggest.sh"), None);
    assert_eq!(forfeit("sh tests/cases/arena/cr-only.sh"), None);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_error_about_a_setting_is_no_move_and_the_game_ends_with_end() {
    let scratch = Scratch::new();
    let ended = scratch.path("ended");
    let body = format!(
        "n=0; while read -r command key rest; do case $command$key in
            START*) echo OK;;
            INFOthread_num) echo 'ERROR no such setting';;
            BEGIN*|TURN*|DONE*) echo $n,0; n=$((n + 2));;
            END*) sleep 0.05; echo saved > {ended}; exit;;
        esac; done"
    );
    assert_eq!(forfeit(&scratch.script("engine", &body)), None);
    assert_eq!(fs::read_to_string(ended).unwrap(), "saved\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn an_engine_that_gives_up_is_quoted() {
    let scratch = Scratch::new();
    let engine = scratch.script("engine", "echo OK; read start; echo 'ERROR this rule is not supported'");
    assert!(forfeit(&engine).unwrap().contains("ERROR this rule is not supported"));
}
