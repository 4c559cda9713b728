//! `grade --class` on projects in the course's style, and `generate` for its exams.

use std::fs;

use ludologic::hitman::{self, Action, DEFAULT_MAX_STATES, Demand, Map, Recipe, read_class};
use serde_json::{Value, json};

use crate::{
    common::{Scratch, files},
    solve,
};

const PROJECT: &str = include_str!("../../examples/course_project.py");
const IMPORT: &str = "from hitman import HC, HitmanReferee, complete_map_example";
/// A student's copy of the course's module, which must never run.
const OWN_COPY: &str = "raise SystemExit('the copy ran')\nclass HitmanReferee: pass\n";

fn class(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    for (name, text) in files {
        let path = scratch.path(&format!("class/{name}"));
        fs::create_dir_all(std::path::Path::new(&path).parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    scratch
}

fn grade(scratch: &Scratch, options: &[&str]) -> Vec<Value> {
    let rows =
        solve(&[&["grade", "--class", &scratch.path("class"), "maps/6x7.txt", "--json"], options].concat()).json();
    serde_json::from_value(rows).unwrap()
}

#[test]
#[ignore = "needs python3"]
fn every_way_to_import_the_referee_gets_the_stand_in() {
    let importing = |module: &str| PROJECT.replace("from hitman import", &format!("from {module} import"));
    let by_attribute = "from hitman import hitman\nfrom hitman.hitman import *\nassert hitman.HC is HC and List";
    let scratch = class(&[
        ("ann/main.py", PROJECT),
        ("ann/hitman.py", OWN_COPY),
        ("bob/project/main.py", &importing("hitman.hitman")),
        ("bob/project/hitman/__init__.py", "from .hitman import *"),
        ("bob/project/hitman/hitman.py", OWN_COPY),
        ("cy/run.py", &importing("utils.hitman")),
        ("cy/utils/hitman.py", OWN_COPY),
        ("dee/main.py", &importing("missing.submodule.hitman.hitman")),
        ("eve/main.py", &importing("arbitre")),
        ("eve/arbitre.py", OWN_COPY),
        ("fay.py", &PROJECT.replace(IMPORT, by_attribute)),
    ]);
    let rows = grade(&scratch, &[]);
    assert_eq!(
        rows.iter().map(|row| row["student"].as_str().unwrap()).collect::<Vec<_>>(),
        ["ann", "bob", "cy", "dee", "eve", "fay"]
    );
    for row in &rows {
        assert_eq!(
            [&row["failure"], &row["phase1_score"], &row["unfounded"]],
            [&Value::Null, &json!(84), &json!(40)],
            "{row}"
        );
        assert!(row["phase2_penalties"].as_u64() > row["phase2_optimum"].as_u64(), "{row}");
    }
}

#[test]
#[ignore = "needs python3"]
fn a_project_may_ask_sleep_write_call_gophersat_and_make_two_referees() {
    let habits = r#"
import subprocess, time
assert input("SAT? ") == "y" and input("Speed? ") == "fast, please" and input("Press Enter") == ""
time.sleep(600)
open("kb.cnf", "w").write("p cnf 2 2\n1 0\n-1 -2 0\n")
assert subprocess.check_output(["./gophersat", "kb.cnf"], text=True).splitlines()[1:] == ["s SATISFIABLE", "v 1 -2 0"]
"#;
    let two_referees =
        PROJECT.replace("status = referee.start", "referee = HitmanReferee()\n    status = referee.start");
    let scratch = class(&[
        ("Ann/agent.py", &two_referees.replace(IMPORT, &format!("{IMPORT}{habits}"))),
        ("Ann/main.py", "raise SystemExit('not this one')"),
        (
            "class.csv",
            "\u{feff}Autumn term\r\nStudent;Command;Answers\r\n;;\r\nann;python3 agent.py;y;fast, please\r\n",
        ),
    ]);
    let row = &grade(&scratch, &["--out", &scratch.path("out")])[0];
    assert_eq!([&row["failure"], &row["page"]], [&Value::Null, &json!("Ann/6x7.html")], "{row}");
    assert!(!fs::exists(scratch.path("class/Ann/kb.cnf")).unwrap());
    let printed = fs::read_to_string(scratch.path("out/Ann/6x7.stdout.txt")).unwrap();
    assert!(printed.ends_with(&format!("Your score is 84\nYour score is -{}\n", row["phase2_penalties"])), "{printed}");
    let again = ["grade", "--class", &scratch.path("class"), "maps/6x7.txt", "--out", &scratch.path("out")];
    solve(&again).refuses(&["--force"]);
}

#[test]
#[ignore = "needs python3"]
fn a_failure_keeps_the_finished_phase_and_says_where_it_happened() {
    let failing = |how: &str| PROJECT.replace("outcome = errand()", how);
    let scratch = class(&[
        ("crashes.py", &failing("{}['key']")),
        ("gives-up.py", &failing("referee.end_phase2()\n        return")),
        ("loops.py", &failing("while True: pass")),
        ("misspelt.py", &PROJECT.replace("def main() -> None:", "def main(:")),
        ("undecided/one.py", PROJECT),
        ("undecided/other.py", PROJECT),
    ]);
    let rows = grade(&scratch, &["--timeout", "1"]);
    let expected = ["KeyError", "mission not done", "1 s of CPU time", "SyntaxError", "one.py, other.py"];
    for (row, words) in rows.iter().zip(expected) {
        assert!(row["failure"].as_str().unwrap().contains(words) && row["phase2_penalties"].is_null(), "{row}");
    }
    for row in &rows[..3] {
        assert_eq!(
            [&row["phase1_score"], &row["failure_phase"], &row["failure_place"]],
            [&json!(84), &json!(2), &json!("(5,0) facing south")]
        );
        assert!(row["last_actions"].as_str().unwrap().ends_with("move"));
    }
    for row in [&rows[0], &rows[2]] {
        assert!(row["traceback"].as_str().unwrap().contains(".py\", line 45, in main"), "{row}");
    }
}

#[test]
#[ignore = "needs python3"]
fn an_agent_that_only_looks_claims_nothing_unfounded() {
    let scratch = class(&[("ann/starter_agent.py", include_str!("../../examples/starter_agent.py"))]);
    let row = &grade(&scratch, &[])[0];
    assert_eq!([&row["right"], &row["unfounded"], &row["failure"]], [&json!(42), &json!(0), &Value::Null]);
}

#[test]
fn a_mistake_in_the_sheet_or_the_folder_is_named() {
    let fault = |more: (&str, &str)| {
        read_class(class(&[("ann/main.py", ""), more]).path("class").as_ref()).unwrap_err().to_string()
    };
    assert!(fault(("class.csv", "student,command\n\nanne,python3 main.py")).contains("there is no project of `anne`"));
    assert!(fault(("class.csv", "student,command\nann,a\nAnn,b")).contains("class.csv:3:1: `Ann` has a row already"));
    assert!(fault(("class.csv", "ann,python3 main.py")).contains("headings"));
    assert!(fault(("bob.zip", "")).contains("unpack"));
    assert!(fault(("ann.py", "")).contains("two projects"));
}

#[test]
fn an_exam_has_different_maps_whose_plans_do_what_was_demanded() {
    let recipe = Recipe { guards: 0.15, ..Recipe::default() };
    let neutralising = [Action::NeutralizeGuard, Action::NeutralizeCivil];
    for (demand, actions) in [(Demand::Suit, &[Action::PutOnSuit][..]), (Demand::Neutralisation, &neutralising)] {
        let maps = recipe.generate_set(3, &[demand], 1).unwrap();
        assert!(maps.len() == 3 && maps[0] != maps[1]);
        for map in maps {
            let plan = hitman::plan_mission(&map, DEFAULT_MAX_STATES).unwrap();
            assert!(plan.steps.iter().any(|step| actions.contains(&step.action)), "{map}");
        }
    }
    let peaceful = Recipe { guards: 0.0, civilians: 0.0, rows: 40, columns: 40, ..recipe };
    assert!(peaceful.generate_set(1, &[Demand::Suit], 0).is_err());
}

#[test]
fn an_exam_in_python_reads_back_as_the_same_maps() {
    let scratch = Scratch::new();
    solve(&["generate", "--count", "3", "--out", &scratch.path("")]).succeeds();
    solve(&["generate", "--count", "3", "--out", &scratch.path(""), "--python"]).succeeds();
    let load =
        |extension| files(scratch.path(""), extension).iter().map(|path| Map::load(path).unwrap()).collect::<Vec<_>>();
    assert_eq!(load("txt"), load("py"));
    assert_eq!(load("txt")[0].to_string(), solve(&["generate"]).succeeds());
    let listed = scratch.file("all.python", solve(&["generate", "--count", "3", "--python"]).succeeds());
    assert_eq!(Map::load_variable(listed, Some("maps[2]")).unwrap().0, load("txt")[2]);
    solve(&["generate", "--count", "3", "--out", &scratch.path("")]).refuses(&["map-1.txt", "--force"]);
}
