//! `hitman-solve` as a user runs it.

use ludologic::hitman::{Action, Map, Options, Phase, Referee, Status, run_agent};

use crate::{
    common::{Scratch, mutations, run},
    solve,
};

#[test]
fn the_course_map_is_explored_and_won() {
    insta::assert_snapshot!(solve(&["maps/6x7.txt", "--strategy", "nearest"]).succeeds());
}

#[test]
fn the_actions_in_the_json_earn_its_penalties() {
    let record = solve(&["maps/6x7.txt", "--json"]).json();
    for (name, phase) in [("phase1", Phase::Exploration), ("phase2", Phase::Mission)] {
        let mut referee = Referee::new(&Map::load("maps/6x7.txt").unwrap(), phase);
        let actions: Vec<Action> = serde_json::from_value(record[name]["actions"].clone()).unwrap();
        assert_eq!(
            record[name]["penalties"],
            actions.into_iter().map(|action| referee.act(action).unwrap()).sum::<u32>()
        );
    }
    assert_eq!(record["phase1"]["score"], 84 - record["phase1"]["penalties"].as_i64().unwrap());
    assert_eq!((&record["phase2"]["penalties"], &record["phase2"]["optimal"]), (&46.into(), &true.into()));

    let both = solve(&["maps/5x5.txt", "maps/6x7.txt", "--json", "--phase", "2"]).json();
    assert_eq!((&both[1]["phase2"], both[1].get("phase1")), (&record["phase2"], None));
}

#[test]
fn exit_statuses_tell_bad_input_from_an_impossible_mission() {
    let scratch = Scratch::new();
    solve(&[&scratch.file("bad.txt", ". T\n. X")]).refuses(&["bad.txt:2:3", "`X`"]);
    solve(&[&scratch.path("none.txt")]).refuses(&["none.txt"]);
    solve(&["--solver", "no-such-solver"]).refuses(&["no-such-solver", "there is no such program"]);
    let run = solve(&[&scratch.file("shut.txt", ". W # T")]);
    assert!(run.status == 1 && run.stderr.contains("the target at (3,0) is shut off"), "{run:?}");
}

#[test]
fn exports_replace_no_file_unasked() {
    let scratch = Scratch::new();
    let (cnf, folder) = (scratch.file("kb.cnf", "mine"), scratch.path("task"));
    solve(&["export", "maps/6x7.txt", "--cnf", &cnf]).refuses(&["--force"]);
    assert_eq!(std::fs::read_to_string(&cnf).unwrap(), "mine");
    solve(&["export", "maps/6x7.txt", "--cnf", &cnf, "--pddl", &folder, "--force"]).succeeds();
    assert_eq!(std::fs::read_to_string(&cnf).unwrap(), solve(&["export", "maps/6x7.txt", "--cnf"]).succeeds());
    assert!(
        std::fs::read_to_string(folder + "/problem.pddl").unwrap().contains("(:goal (and (at x0y0) (target-down)))")
    );
}

#[test]
fn the_exported_formula_entails_what_was_deduced() {
    let cnf = solve(&["export", "maps/6x7.txt", "--cnf", "--step", "6", "--strategy", "nearest"]).succeeds();
    let person = |cell: &str| {
        let line = cnf.lines().find(|line| line.ends_with(&format!(" person{cell}"))).unwrap();
        varisat::Lit::from_dimacs(line.split(' ').nth(1).unwrap().parse().unwrap())
    };
    let mut solver = varisat::Solver::new();
    solver.add_dimacs_cnf(cnf.as_bytes()).unwrap();
    for (cell, possible) in [("(3,3)", false), ("(3,2)", true)] {
        solver.assume(&[person(cell)]);
        assert_eq!(solver.solve().unwrap(), possible);
    }
}

const FIRST_STATUS: &str = r#"{"status":"OK","phase":1,"guard_count":0,"civil_count":0,"m":1,"n":2,"position":[0,0],"orientation":"N","vision":[],"hear":0,"penalties":0,"is_in_guard_range":false}"#;

#[test]
fn the_agent_ends_with_its_input_and_refuses_a_referee_that_cheats() {
    let agent = |input: &str| run(env!("CARGO_BIN_EXE_hitman-solve"), &["agent"], input);
    assert_eq!(agent(FIRST_STATUS).succeeds(), "{\"action\":\"turn_clockwise\"}\n");
    agent("hello").refuses(&["line 1", "not a status"]);
    agent(&format!("{FIRST_STATUS}\n{FIRST_STATUS}")).refuses(&["line 2", "facing east"]);
    agent(&FIRST_STATUS.replace("\"hear\":0", "\"hear\":1")).refuses(&["no map fits"]);
    agent(&FIRST_STATUS.replace("\"m\":1", "\"m\":4000000000")).refuses(&["250"]);
}

#[test]
fn the_agent_relies_on_one_of_each_only_when_told() {
    let map: Map = ". W T # S".parse().unwrap();
    let guessed = |one_of_each| {
        let options = Options { trust_promise: one_of_each == Some(true), ..Options::default() };
        let actions = ludologic::hitman::explore(&map, options).unwrap().actions;
        let line = |status| serde_json::to_string(&Status { one_of_each, ..status }).unwrap() + "\n";
        let input: String = crate::statuses(&map, &actions).map(line).collect();
        let replies = run(env!("CARGO_BIN_EXE_hitman-solve"), &["agent"], &input).succeeds();
        serde_json::from_str::<serde_json::Value>(replies.lines().last().unwrap()).unwrap()["guessed"].to_string()
    };
    assert_eq!([Some(true), Some(false), None].map(guessed), ["[]", "[[4,0]]", "[[4,0]]"]);
}

#[test]
fn damaged_statuses_never_panic_the_agent() {
    let map = Map::load("maps/5x5.txt").unwrap();
    let mut referee = Referee::new(&map, Phase::Exploration);
    let mut input = serde_json::to_string(&referee.status()).unwrap();
    for action in ludologic::hitman::explore(&map, Options::default()).unwrap().actions.into_iter().take(4) {
        referee.act(action).unwrap();
        input += &format!("\n{}", serde_json::to_string(&referee.status()).unwrap());
    }
    let refused = mutations(&input, 500)
        .filter(|input| run_agent(input.as_bytes(), Vec::new(), Options::default(), 1000).is_err());
    assert!((250..500).contains(&refused.count()));
}
