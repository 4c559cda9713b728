//! From a lost game to the constraint at fault, the fix and a test.

use std::{fs, process::Command};

use crate::{
    PROGRAM,
    common::{Run, Scratch, run_command},
    tron,
};

const GUESS: &str = "{ move(D) : option(D) } = 1.\n";
const DEAD_END: [&str; 6] = ["--encoding", "tests/cases/workbench/plan.lp", "--rules", "google", "--seed", "1"];
/// Player 1 can go up into a dead end, or down.
const FORK: &str = "3 6\n# #\n#1#\n# #\n# #\n###\n2  \n";

fn case(name: &str) -> String {
    format!("tests/cases/workbench/{name}")
}

/// Runs the program with `scratch` as the folder for temporary files.
fn keeping(scratch: &Scratch, args: &[&str]) -> Run {
    run_command(Command::new(PROGRAM).args(args).envs(["TMPDIR", "TMP"].map(|name| (name, scratch.path("")))), "")
}

#[test]
fn a_failing_encoding_names_its_constraints_and_keeps_its_game() {
    let scratch = Scratch::new();
    let page = scratch.path("game.html");
    let told = keeping(&scratch, &[&DEAD_END[..], &["--json", "--html", &page]].concat());
    assert!(told.status == 2 && told.stderr.contains("plan.lp:8  :- at(T,X,Y), T>0, not free(X,Y)."), "{told:?}");
    assert!(told.stderr.contains("round 119") && fs::exists(page).unwrap());

    let folder = told.stderr.split(" are in ").nth(1).unwrap().split(": game.json").next().unwrap();
    let facts = fs::read_to_string(format!("{folder}/facts.lp")).unwrap();
    assert_eq!(tron(&[&DEAD_END[..], &["--dump-facts", "119"]].concat()).succeeds(), facts);
    assert!(facts.matches("free(").count() > 100);
    for record in [scratch.file("game.json", told.stdout), format!("{folder}/game.json")] {
        tron(&["ask", DEAD_END[1], "--from", &record]).refuses(&["no answer set", "round 119"]);
        assert!(tron(&["ask", "starter", "--from", &record, "--round", "119"]).succeeds().contains("> move("));
    }
}

#[test]
fn an_explanation_names_what_rules_an_option_out_and_what_else_is_shown() {
    let scratch = Scratch::new();
    let rules = ":- move(D), room(D,0).\nnext(X,Y) :- move(D), leads_to(D,X,Y).\n#show next/2.";
    let (file, map) = (scratch.file("mine.lp", format!("{GUESS}{rules}")), scratch.file("fork.txt", FORK));
    let told = tron(&["ask", &file, "--from", &map]).succeeds();
    for part in ["move(up)    ruled out by line 2", "line 2  :- move(D), room(D,0).", "it shows next(1,2)"] {
        assert!(told.contains(part), "{told}");
    }
}

#[test]
fn asking_about_a_recorded_round_gives_the_move_that_was_played() {
    let scratch = Scratch::new();
    let game = tron(&["--encoding", "starter", "--size", "9", "--seat", "2", "--json"]).json();
    let record = scratch.file("game.json", game.to_string());
    for round in 1..6 {
        let asked = tron(&["ask", "starter", "--from", &record, "--round", &round.to_string(), "--json"]).json();
        assert_eq!(asked[0]["choice"]["chosen"][1][0][0], game["moves"][2 * round - 1]["move"]);
    }
    tron(&["ask", "starter", "--from", &record, "--round", "900"]).refuses(&["round 900", "moved from 1 to"]);

    assert!(tron(&["diff", "starter", "starter", &record]).succeeds().starts_with("They disagree in 0 of"));
    let rounds = tron(&["diff", "starter", "survive", &record, "--json"]).json();
    assert!(rounds[0]["old"][0].as_str().unwrap().contains(" or ") && rounds[0]["player"] == 2, "{rounds}");
}

#[test]
fn a_saved_position_fails_until_no_best_move_is_wrong() {
    let scratch = Scratch::new();
    let (file, map, folder) = (scratch.file("mine.lp", GUESS), scratch.file("fork.txt", FORK), scratch.path("tests"));
    let save = |name: &str, option: &str, step: &str| {
        tron(&["ask", &file, "--from", &map, "--save", &format!("{folder}/{name}.json"), option, step])
    };
    save("banned", "--ban", "up").succeeds();
    save("expected", "--expect", "move(down)").succeeds();
    save("banned", "--ban", "up").refuses(&["exists"]);
    save("misspelt", "--ban", "upp").refuses(&["`upp` is not among the options"]);

    let failed = tron(&["test", &file, &folder]);
    assert!(failed.status == 1 && failed.stdout.matches("it may play move(up)").count() == 2, "{failed:?}");
    assert!(tron(&["test", "starter", &folder]).succeeds().ends_with("2 of 2 tests passed.\n"));
    assert!(tron(&["test", "starter", "tests/stored/tron-test-1.json"]).succeeds().contains("1 of 1"));
}

#[test]
fn the_check_finds_every_fault_in_one_run() {
    tron(&["check", &case("plan.lp")]).refuses(&["no answer set", "plan.lp:8"]);
    let idle = tron(&["check", &case("never-fires.lp")]);
    assert!(idle.status == 0 && idle.stderr.matches("never fired").count() == 3, "{idle:?}");
    assert!(tron(&["check", &case("forgotten-terms.lp")]).stderr.contains("add X,Y to it"));

    let scratch = Scratch::new();
    let faults =
        scratch.file("mine.lp", format!("{GUESS}:~ rom(D,N). [N]\n:- zzzzzz(D).\n:- move(D), not exits(D,N)."));
    let told = tron(&["check", &faults]);
    assert_eq!(told.stderr.matches("the nearest is").count(), 1);
    told.refuses(&["room/2", "zzzzzz/1", "unsafe", "`vocabulary`"]);
}

#[test]
fn a_hard_search_plays_the_best_answer_within_its_budget() {
    let ask = |budget: &[&str]| {
        tron(&[&["ask", &case("longest.lp"), "--from", &case("room.txt"), "--json"], budget].concat()).json()
    };
    assert_eq!(ask(&["--move-ms", "200"])[0]["choice"]["proven"], false);
    let counted = ask(&["--nodes", "500"]);
    assert_eq!((&counted[0]["choice"]["proven"], &counted), (&false.into(), &ask(&["--nodes", "500"])));
}

#[test]
fn constants_meet_in_the_arena_and_are_tuned() {
    let scratch = Scratch::new();
    let rules = "#const k=-1. #const idle=0.\n:~ move(D), territory(D,N). [-k*N@1] :~ move(D), exits(D,N). [idle*N@0]";
    let file = scratch.file("mine.lp", format!("{GUESS}{rules}"));
    let table = tron(&["arena", &format!("{file} -c k=1"), &file, "--size", "9", "--games", "30", "--json"]).json();
    assert_eq!(table["pairs"][0]["verdict"], "stronger");
    let played = tron(&["--encoding", &file, "-c", "k=1", "--size", "9"]).succeeds();
    assert!(played.contains("mine.lp -c k=1"), "{played}");

    let tune = ["tune", &file, "--size", "9", "--games", "160", "--confirm", "40", "--json"];
    let tuned = tron(&[&tune[..], &["-c", "k=-3..1"]].concat()).json();
    assert_eq!((&tuned["best"]["k"], &tuned["confirmation"]["pairs"][0]["verdict"]), (&1.into(), &"stronger".into()));
    tron(&[&tune[..], &["-c", "kk=0..1"]].concat()).refuses(&["nothing uses"]);
}
