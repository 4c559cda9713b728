//! Encodings that are easy to misread, as `tron-asp` plays and checks them.

use std::time::Duration;

use ludologic::{
    asp::{Sandbox, Source},
    tron::{Encoding, MOVE, rehearsals},
};

use crate::{
    PROGRAM,
    common::{Run, Scratch, run},
    tron,
};

fn case(name: &str) -> String {
    format!("tests/cases/asp/{name}.lp")
}

fn play(name: &str, more: &[&str]) -> Run {
    let game = ["--encoding", &case(name), "--opponent", "random", "--rules", "google", "--size", "7x7"];
    tron(&[&game, more].concat())
}

/// The choices of a game in which `up` was among the options.
fn choices_with_up_open(name: &str) -> Vec<serde_json::Value> {
    let moves = (0..4).flat_map(|seed| {
        play(name, &["--explain", "--json", "--seed", &seed.to_string()]).json()["moves"].as_array().unwrap().clone()
    });
    let choices = moves.map(|entry| entry["reason"]["consultations"][0]["choice"].clone());
    let choices: Vec<_> = choices.filter(|choice| choice["options"].to_string().contains("\"up\"")).collect();
    assert!(!choices.is_empty());
    choices
}

#[test]
fn no_answer_is_lost_and_the_optimum_is_found() {
    for name in ["lost-answer", "three-levels"] {
        for choice in choices_with_up_open(name) {
            assert_eq!(choice["ties"].to_string(), r#"[["move",[["up",[]]]]]"#, "{name}");
        }
    }
}

#[test]
fn what_clingo_accepts_is_accepted() {
    for name in ["contradiction", "defined", "counter", "show-term", "show-term-helper", "shared-tuple"] {
        let checked = tron(&["check", &case(name)]);
        let verdict = if name == "contradiction" { "1 warning" } else { "fine" };
        assert!(checked.status == 0 && checked.stdout.contains(verdict), "{checked:?}");
        assert_eq!(play(name, &["--explain"]).stderr, "");
    }
}

#[test]
fn a_warning_shows_once_wherever_the_encoding_runs() {
    let file = case("swapped-weight");
    let arena = tron(&["arena", &file, "random", "--games", "4", "--jobs", "2", "--size", "7"]);
    let checked = tron(&["check", &file]);
    assert!(checked.stdout.contains("2 warnings") && checked.stderr.contains("never fired"), "{checked:?}");
    for run in [checked, play("swapped-weight", &["--explain"]), arena] {
        assert_eq!((run.status, run.stderr.matches("tuple ignored").count()), (0, 1), "{run:?}");
        assert!(run.stderr.starts_with(&format!("warning: {file}:2:25: tuple ignored")), "{run:?}");
    }
}

#[test]
fn only_what_is_grounded_is_charged() {
    assert!(!play("program-part", &["--explain"]).succeeds().contains("@9"));
    assert!(tron(&["check", &case("negated-head")]).stdout.contains("It uses: option/1, cuts/1"));
}

#[test]
fn several_moves_and_overflow_are_errors() {
    tron(&["check", &case("several-moves")]).refuses(&["exactly one move/1", " and move("]);
    let overflow = play("overflow", &[]);
    assert!(!overflow.stderr.contains("Clasp"));
    overflow.refuses(&["weights", "2147483647"]);
}

#[test]
fn a_limit_is_laid_to_its_cause() {
    let fault = |rules: &str, sandbox: &Sandbox| {
        let source = Source::new("slow.lp", format!("{{ move(D) : option(D) }} = 1.\n{rules}"));
        let ask = |mut player: Encoding| rehearsals().try_for_each(|position| position.ask(&mut player).map(drop));
        Encoding::new(source, MOVE, Some(sandbox)).and_then(ask).unwrap_err().to_string()
    };
    let hasty = Sandbox { time_limit: Duration::from_secs(1), ..Sandbox::new(PROGRAM) };
    let cramped = Sandbox { memory_limit: 80 << 20, time_limit: Duration::from_secs(100), ..Sandbox::new(PROGRAM) };

    let endless = "n(0).\nn(X+1) :- n(X).";
    assert!(fault(endless, &hasty).starts_with("slow.lp: clingo did not finish grounding"));
    let out_of_memory = fault(endless, &cramped);
    assert!(out_of_memory.contains("80 MiB") && out_of_memory.contains("slow.lp:3:1: n(X+1)"), "{out_of_memory}");

    let large = "n(0). n(X+1) :- n(X), X < 999. p(A,B,C) :- n(A), n(B), n(C).";
    assert!(fault(large, &cramped).contains("too many instances"));
    let pigeons = "{ in(P,1..13) } = 1 :- P = 1..14. :- in(P,H), in(Q,H), P < Q.";
    assert!(fault(pigeons, &hasty).contains("did not finish the search"));
}

#[test]
#[ignore = "needs clingo"]
fn dumped_facts_break_a_tie_among_shown_terms() {
    let scratch = Scratch::new();
    for seed in ["0", "1", "2", "3", "4", "5"] {
        let play = |more: &[&str]| play("show-term", &[&["--seed", seed, "--seat", "1"], more].concat());
        let facts = scratch.file("facts.lp", play(&["--dump-facts", "1"]).succeeds());
        let played = play(&["--json"]).json()["moves"][0]["move"].take();
        let stock = run("clingo", &[&case("show-term"), &facts, "--quiet=1"], "");
        assert!(stock.stdout.contains(&format!("move({})", played.as_str().unwrap())), "{stock:?}");
    }
}
