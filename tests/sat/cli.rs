//! `ludologic sat` as a user runs it.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{
    common::{Run, Scratch, run, run_command},
    pigeons,
};

const PROGRAM: &str = env!("CARGO_BIN_EXE_ludologic");
const RULES: &str = "R1: ~P11\nR2: B11 <=> (P12 | P21)\nR3: ~B11\none thief: exactly(1, ann, bob, cy)\n";

fn sat(text: impl AsRef<[u8]>, options: &[&str]) -> Run {
    let scratch = Scratch::new();
    run(PROGRAM, &[&["sat", &scratch.file("rules.txt", text)], options].concat(), "")
}

#[test]
fn the_json_has_what_was_asked_for() {
    let forced = json!({"P11": false, "B11": false, "P12": false, "P21": false});
    assert_eq!(
        sat(RULES, &["--json"]).json(),
        json!({"consistent": true, "complete": true, "forced": forced, "conflict": []})
    );
    let proof = sat(RULES, &["--why", "-P12", "--json"]).json();
    assert_eq!((&proof["follows"], &proof["premises"]), (&json!(true), &json!(["R2", "R3"])));
    let refuted = sat(RULES, &["--why", "ann | bob", "--json"]).json();
    assert_eq!((&refuted["follows"], &refuted["counterexample"]["cy"]), (&json!(false), &json!(true)));
    let step = json!({"premises": ["R2"], "facts": {"B11": false}, "conclusions": {"P12": false, "P21": false}});
    assert_eq!(sat(RULES, &["--steps", "--json"]).json()["steps"][2], step);
    assert!(sat(RULES, &["--models", "2"]).succeeds().ends_with("There are more worlds.\n"));
    assert!(sat(RULES, &["--models", "3"]).succeeds().ends_with("Those are all 3 worlds.\n"));
}

#[test]
fn a_clash_exits_with_1_whatever_the_question() {
    for options in [&[][..], &["--steps"], &["--why", "ann"], &["--models", "3"]] {
        let told = sat(format!("{RULES}oops: P21"), &[options, &["--json"]].concat());
        let conflict = serde_json::from_str::<Value>(&told.stdout).unwrap()["conflict"].take();
        assert_eq!((told.status, conflict), (1, json!(["R2", "R3", "oops"])));
    }
    insta::assert_snapshot!(sat(format!("{RULES}oops: P21"), &[]).stdout);
}

#[test]
fn a_file_from_windows_reads_the_same() {
    let text = format!("\u{feff}{}", RULES.replace('~', "¬").replace('\n', "\r\n"));
    let utf16: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let clean = sat(RULES, &[]).succeeds();
    assert_eq!([sat(text, &[]).succeeds(), sat(utf16, &[]).succeeds()], [clean.clone(), clean]);
}

#[test]
fn bad_input_exits_with_2_and_its_place() {
    sat("a\nb | (c", &[]).refuses(&["rules.txt:2:5", "never closed"]);
    sat("# nothing yet\n", &[]).refuses(&["rules.txt", "no sentences"]);
    sat(RULES, &["--why", "ann &"]).refuses(&["--why:1:6"]);
    sat(RULES, &["--solver", "no-such-solver -q"]).refuses(&["no such program"]);
    sat(RULES, &["--time-limit", "soon"]).refuses(&["seconds"]);
    sat(RULES, &["--html", "no/such/folder/page.html"]).refuses(&["cannot write"]);
    assert!(sat("raining => wet\nrainng", &[]).stderr.contains("warning: "));
}

#[test]
fn the_cnf_is_the_textbooks_and_replaces_no_file() {
    let cnf = "c 1 true\nc 2 B\nc 3 P\nc 4 Q\np cnf 4 4\n1 0\nc sentence R\n-2 3 4 0\n2 -3 0\n2 -4 0\n";
    assert_eq!(sat("R: B <=> (P | Q)", &["--dimacs"]).succeeds(), cnf);
    let scratch = Scratch::new();
    let path = scratch.path("rules.cnf");
    sat("R: B <=> (P | Q)", &["--dimacs", &path]).succeeds();
    sat(RULES, &["--dimacs", &path]).refuses(&["exists"]);
    assert_eq!(fs::read_to_string(path).unwrap(), cnf);
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_time_limit_stops_any_solver() {
    for solver in [&[][..], &["--solver", "sh -c 'sleep 600' sh"]] {
        let told = sat(pigeons(16), &[&["--time-limit", "0.2", "--json"], solver].concat()).json();
        assert_eq!((&told["consistent"], &told["complete"]), (&Value::Null, &json!(false)));
    }
}

#[test]
fn a_label_stays_text_in_the_terminal_and_on_the_page() {
    let scratch = Scratch::new();
    let page = scratch.path("page.html");
    let told = sat("</script><b>\x1b[31m: a", &["--steps", "--html", &page]).succeeds();
    assert!(told.contains("</script><b>") && !told.contains('\x1b'));
    assert!(!fs::read_to_string(page).unwrap().contains("<b>"));
}

#[test]
fn the_examples_are_built_in() {
    let elsewhere = |words: &[&str]| run_command(Command::new(PROGRAM).args(words).current_dir("/"), "").succeeds();
    assert!(elsewhere(&[]).contains("Step 1: "));
    assert!(elsewhere(&["sat", "zebra", "--why", "at(japanese,5) & at(zebra,5)"]).contains("follows from"));
}
