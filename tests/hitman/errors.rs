//! Errors say what went wrong, and where, in fields.

use ludologic::{
    grid::Cell,
    hitman::{Action, Error, Explorer, Map, Options, Phase, Referee, Violation, run_agent},
};

fn referee() -> Referee {
    let map: Map = "W . GS\n. . .\n. S T".parse().unwrap();
    Referee::new(&map, Phase::Exploration)
}

#[test]
fn an_illegal_action_is_named() {
    let error = referee().act(Action::KillTarget).unwrap_err();
    assert_eq!(error.to_string(), "kill_target is not an action of phase 1");
    let Error::Protocol { kind, line: None, .. } = error else { panic!("{error:?}") };
    assert!(matches!(kind, Violation::IllegalAction { action: Action::KillTarget }));
}

#[test]
fn a_cell_off_the_map_comes_with_the_corner() {
    let mut explorer = Explorer::new(&referee().status(), Options::default()).unwrap();
    let error = explorer.explain(Cell::new(3, 0)).unwrap_err();
    let Error::Protocol { kind: Violation::OffMap { cell, corner }, .. } = error else { panic!("{error:?}") };
    assert_eq!([cell, corner], [Cell::new(3, 0), Cell::new(2, 2)]);
}

#[test]
fn a_contradiction_over_the_protocol_has_its_line() {
    let mut status = referee().status();
    status.hear = 4;
    let input = format!("\n{}\n", serde_json::to_string(&status).unwrap());
    let error = run_agent(input.as_bytes(), Vec::new(), Options::default(), 1000).unwrap_err();
    assert_eq!(error.to_string(), "line 2 of the input: no map fits all the statuses so far");
    assert!(matches!(error, Error::Protocol { kind: Violation::Contradiction, line: Some(2), .. }));
}
