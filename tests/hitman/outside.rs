//! Checks against outside data and programs. `.ci/run` runs them.

use std::fs;

use ludologic::hitman::{DEFAULT_MAX_STATES, Map, Phase, Referee, Status, known_map_tour, plan_mission};
use serde_json::Value;

use crate::{
    common::{Scratch, files, run, shared},
    solve,
};

/// Each map of `reference.tsv` with its optimum for phase 2.
fn optima() -> Vec<(String, String)> {
    let table = fs::read_to_string(shared("hitman/reference.tsv")).unwrap();
    let row = |line: &str| line.split('\t').map(String::from).take(2).collect::<Vec<_>>();
    table.lines().skip(1).map(row).map(|row| (row[0].clone(), row[1].clone())).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn the_referee_reproduces_the_course_transcripts() {
    let mut statuses = 0;
    for line in fs::read_to_string(shared("hitman/transcripts.jsonl")).unwrap().lines() {
        let game: Value = serde_json::from_str(line).unwrap();
        let map: Map = serde_json::from_value(game["map"].clone()).unwrap();
        let mut referee = Referee::new(&map, Phase::Exploration);
        for step in game["steps"].as_array().unwrap() {
            match step[0].as_str().unwrap() {
                "start_phase1" => {}
                "start_phase2" => referee = Referee::new(&map, Phase::Mission),
                _ => drop(referee.act(serde_json::from_value(step[0].clone()).unwrap()).unwrap()),
            }
            // The course's referee does not say whether the map has one of each item.
            let status = Status { one_of_each: None, ..referee.status() };
            assert_eq!(serde_json::to_value(status).unwrap(), step[1], "after {}:\n{map}", step[0]);
            statuses += 1;
        }
    }
    assert!(statuses > 5000);
}

#[test]
#[ignore = "needs ../shared"]
fn maps_as_typed_are_all_one_map() {
    let clean = Map::load(shared("hitman/as-typed/clean.txt")).unwrap();
    for path in ["txt", "py", "csv"].into_iter().flat_map(|extension| files(shared("hitman/as-typed"), extension)) {
        assert_eq!(Map::load(&path).unwrap(), clean, "{path:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn plans_reach_the_reference_optima() {
    for (name, optimum) in optima().into_iter().filter(|row| row.1 != "unknown") {
        let plan = plan_mission(&Map::load(shared("hitman").join(&name)).unwrap(), DEFAULT_MAX_STATES).ok();
        assert!(plan.as_ref().is_none_or(|plan| plan.optimal), "{name}");
        assert_eq!(plan.map_or("impossible".into(), |plan| plan.penalties.to_string()), optimum, "{name}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_independent_judge_finds_no_fault() {
    let agent = format!("'{}' agent", env!("CARGO_BIN_EXE_hitman-solve"));
    for (name, optimum) in
        optima().into_iter().filter(|row| ["practice", "real", "small"].iter().any(|set| row.0.starts_with(set)))
    {
        let [judge, map] = ["judge.py", &name].map(|path| shared("hitman").join(path).display().to_string());
        let report = run("python3", &[&judge, &agent, &map], "").stdout;
        let row: Vec<_> = report.lines().nth(1).unwrap().split('\t').collect();
        let hidden = if name.starts_with("real/08") || name.starts_with("real/11") { 3 } else { 0 };
        assert!(row[2].parse::<usize>().unwrap() + hidden >= row[1].parse().unwrap(), "{report}");
        assert_eq!((row[3], row[5], row[7]), ("0", optimum.replace("impossible", "None").as_str(), ""), "{report}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn our_known_map_tours_are_as_short_as_the_reference_ones() {
    let table = fs::read_to_string(shared("hitman/reference.tsv")).unwrap();
    let rows =
        table.lines().filter(|line| line.starts_with("practice")).map(|line| line.split('\t').collect::<Vec<_>>());
    let (ours, theirs) = rows.fold((0, 0), |(ours, theirs), row| {
        let tour = known_map_tour(&Map::load(shared("hitman").join(row[0])).unwrap(), 0.5);
        (ours + tour, theirs + row[2].parse::<u32>().unwrap())
    });
    println!("{ours} against {theirs}");
    assert!(ours.abs_diff(theirs) * 50 < theirs, "{ours} against {theirs}");
}

#[test]
#[ignore = "needs the Python package up-fast-downward"]
fn fast_downward_finds_the_same_costs() {
    let scratch = Scratch::new();
    let find = "import importlib.util as u; print(u.find_spec('up_fast_downward').submodule_search_locations[0])";
    let planner = run("python3", &["-c", find], "").succeeds().trim().to_owned() + "/downward/fast-downward.py";
    for map in ["maps/5x5.txt", "maps/6x7.txt", "maps/8x8-watched.txt", "maps/10x10-crowded.txt"] {
        solve(&["export", map, "--pddl", &scratch.path(""), "--force"]).succeeds();
        let [sas, plan, domain, problem] =
            ["sas", "plan", "domain.pddl", "problem.pddl"].map(|name| scratch.path(name));
        let args =
            [&planner, "--sas-file", &sas, "--plan-file", &plan, &domain, &problem, "--search", "astar(blind())"];
        let ours = &solve(&[map, "--phase", "2", "--json"]).json()["phase2"]["penalties"];
        assert!(run("python3", &args, "").succeeds().contains(&format!("Plan cost: {ours}\n")), "{map}");
    }
}
