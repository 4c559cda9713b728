//! `grade`, on good agents and bad ones.
#![cfg(unix)]

use crate::{common::Scratch, solve};

#[test]
fn our_own_agent_gets_our_own_scores() {
    let agent = format!("'{}' agent", env!("CARGO_BIN_EXE_hitman-solve"));
    for row in solve(&["grade", "--agent", &agent, "maps/5x5.txt", "maps/6x7.txt", "--json", "--jobs", "2"])
        .json()
        .as_array()
        .unwrap()
    {
        assert_eq!(
            (&row["phase1_score"], &row["phase2_penalties"]),
            (&row["our_phase1_score"], &row["phase2_optimum"])
        );
        assert!(row["right"] == row["cells"] && row["failure"].is_null(), "{row}");
    }
}

#[test]
fn the_agent_is_told_whether_the_map_has_one_of_each() {
    let scratch = Scratch::new();
    let heard = scratch.path("heard");
    let agent = scratch.script("agent", &format!("head -n 1 > '{heard}'"));
    for (map, promised) in [("maps/6x7.txt", true), ("tests/hitman/cases/second-wire.txt", false)] {
        solve(&["grade", "--agent", &agent, map]).succeeds();
        let status: serde_json::Value = serde_json::from_slice(&std::fs::read(&heard).unwrap()).unwrap();
        assert_eq!(status["one_of_each"], promised);
    }
}

#[test]
#[ignore = "needs python3"]
fn the_starter_agent_finishes_the_course_map() {
    let sheet = solve(&["grade", "--agent", "python3 examples/starter_agent.py", "maps/6x7.txt", "--csv"]).succeeds();
    assert!(
        sheet.starts_with("map,cells,right,")
            && sheet.contains("maps/6x7.txt,42,42,0,")
            && sheet.contains(",46,true,,"),
        "{sheet}"
    );
}

#[test]
fn a_bad_agent_fails_each_map_with_the_reason_and_the_run_goes_on() {
    let scratch = Scratch::new();
    let faults = [
        ("echo oops >&2; exit 3", "it said `oops`"),
        ("sleep 60", "did not finish"),
        ("echo hello", "`hello`, which is no reply"),
        (r#"yes '{"action":"move"}'"#, "seems to loop"),
        (r#"echo '{"action":"kill_target"}'"#, "not an action of phase 1"),
        (r#"echo '{"action":"end_phase2"}'"#, "` in phase 1"),
        (
            r#"echo '{"action":"send_content","map":[[[0,0],"WALL"]]}'; echo '{"action":"end_phase2"}'"#,
            "mission not done",
        ),
    ];
    for (number, (script, reason)) in faults.into_iter().enumerate() {
        let timeout = if script.starts_with("sleep") { "1" } else { "60" };
        let table = solve(&[
            "grade",
            "--agent",
            &scratch.script(&number.to_string(), script),
            "--timeout",
            timeout,
            "maps/5x5.txt",
            "maps/6x7.txt",
        ])
        .succeeds();
        assert_eq!(table.matches(reason).count(), 2, "{table}");
    }
}
