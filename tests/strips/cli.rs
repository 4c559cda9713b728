//! `ludologic plan`, as a user runs it.

use serde_json::{Value, json};

use crate::{
    common::{Run, Scratch, run},
    reading::{DOMAIN, PROBLEM, edited},
};

pub fn plan(args: &[&str]) -> Run {
    run(env!("CARGO_BIN_EXE_ludologic"), &[&["plan"], args].concat(), "")
}

/// The JSON of a run that exits with 1.
fn negative(run: Run) -> Value {
    assert_eq!(run.status, 1, "{run:?}");
    serde_json::from_str(&run.stdout).unwrap()
}

#[test]
fn the_examples_have_their_known_costs_and_what_is_printed_is_a_plan_file() {
    let scratch = Scratch::new();
    for (example, cost) in [("river", 7), ("vault", 11), ("parcels", 22)] {
        let answer = plan(&[example, "--json"]).json();
        assert_eq!([&answer["cost"], &answer["optimal"]], [&json!(cost), &json!(true)]);
        assert_eq!(plan(&[example, "--search", "ucs", "--json"]).json()["cost"], cost);
        let printed = scratch.file("printed.plan", plan(&[example, "--why", "1"]).succeeds());
        assert_eq!(
            plan(&[example, "--check", &printed, "--json"]).json()["check"],
            json!({"valid": true, "cost": cost, "excess": 0})
        );
    }
}

#[test]
fn a_better_heuristic_expands_fewer_states() {
    let expanded =
        |heuristic| plan(&["parcels", "--heuristic", heuristic, "--json"]).json()["expanded"].as_u64().unwrap();
    assert!(expanded("blind") > expanded("hmax") && expanded("hmax") > expanded("lmcut"));
    assert_eq!(plan(&["parcels", "--fast", "--json"]).json()["optimal"], false);
    plan(&["parcels", "--search", "bfs", "--heuristic", "ff"]).refuses(&["no heuristic"]);
}

#[test]
fn no_plan_and_a_failing_plan_exit_with_1() {
    let scratch = Scratch::new();
    let [domain, problem] = edited("(at books school)", "(at books school) (at books mill)");
    let answer = negative(plan(&[&scratch.file("d.pddl", domain), &scratch.file("p.pddl", problem), "--json"]));
    assert_eq!(
        [&answer["solvable"], &answer["conflict"]],
        [&json!(false), &json!(["(at books school)", "(at books mill)"])]
    );

    let check = &negative(plan(&["river", "--check", &scratch.file("mine.plan", "(ferry goat right left)"), "--json"]))
        ["check"];
    assert_eq!([&check["step"], &check["precondition"]], [&json!(1), &json!("(farmer-at right)")]);
}

#[test]
fn a_mistake_names_its_file_line_and_column() {
    let scratch = Scratch::new();
    let saved_on_windows = format!("\u{feff}{}", DOMAIN.replace('\n', "\r\n"));
    let domain = scratch.file("d.pddl", saved_on_windows);
    plan(&[&domain, &scratch.file("p.pddl", PROBLEM)]).succeeds();
    plan(&[&domain, &scratch.file("p.pddl", PROBLEM.replace("at van", "at vna"))]).refuses(&["p.pddl:6:14:", "`van`"]);
    plan(&[&domain, &domain]).refuses(&["both files define a domain"]);
    plan(&[&domain]).refuses(&["name a problem"]);
    plan(&["river", "--check", &scratch.file("mine.plan", "\n(fery goat left right)")])
        .refuses(&["mine.plan:2:2:", "`ferry`"]);
    plan(&["river", "--why-not", "(ferry goat left)"]).refuses(&["--why-not:1:2:", "3 arguments"]);
    plan(&["river", "--why", "8"]).refuses(&["the plan has 7"]);
}

#[test]
fn with_no_time_nothing_is_claimed() {
    let answer = plan(&["river", "--time-limit", "0", "--json"]).json();
    assert_eq!(
        [&answer["solvable"], &answer["optimal"], &answer["limit"]],
        [&Value::Null, &json!(false), &json!("time")]
    );
}

#[test]
fn hitmans_exports_cost_what_its_own_planner_pays() {
    let scratch = Scratch::new();
    let hitman = |args: &[&str]| run(env!("CARGO_BIN_EXE_hitman-solve"), args, "");
    for map in ["maps/5x5.txt", "maps/6x7.txt", "maps/8x8-watched.txt", "maps/10x10-crowded.txt"] {
        hitman(&["export", map, "--pddl", &scratch.path(""), "--force"]).succeeds();
        let answer = plan(&[&scratch.path("domain.pddl"), &scratch.path("problem.pddl"), "--json"]).json();
        assert_eq!(answer["cost"], hitman(&[map, "--phase", "2", "--json"]).json()["phase2"]["penalties"], "{map}");
        assert_eq!(answer["optimal"], true);
    }
}
