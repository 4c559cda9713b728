//! Checks against outside data. `.ci/run` runs them.

use std::fs;

use itertools::Itertools;
use ludologic::{
    renju::{Engine, ForcedWin, Games, Network, Rule, parse_moves},
    search::Budget,
};

use crate::{
    board,
    common::{files, shared},
    point,
};

fn rows(name: &str) -> Vec<Vec<String>> {
    let table = fs::read_to_string(shared("renju/positions").join(name)).unwrap();
    let fields =
        |line: &str| line.split('\t').map(|field| if field == "-" { String::new() } else { field.into() }).collect();
    table.lines().filter(|line| !line.starts_with('#')).map(fields).collect()
}

#[test]
#[ignore = "needs ../shared"]
fn every_labelled_forbidden_point_is_found() {
    let rows = rows("forbidden-labelled.tsv");
    for row in &rows {
        let forbidden = board(Rule::Renju, &row[2]).forbidden();
        let ours =
            forbidden.iter().map(|(point, foul)| format!("{point}:{}", serde_json::json!(foul).as_str().unwrap()));
        assert_eq!(ours.sorted().collect_vec(), row[3].split_whitespace().sorted().collect_vec(), "{}", row[2]);
    }
    assert!(rows.len() > 3000);
}

#[test]
#[ignore = "needs ../shared"]
fn every_win_by_fours_has_its_length_and_first_moves() {
    let rows = rows("vcf-games.tsv");
    for row in &rows {
        let found = match ForcedWin::find(
            &board(Rule::Renju, &row[2]),
            Budget::Nodes(if row[1] == "0" { 20_000 } else { 1_000_000 }),
        ) {
            ForcedWin::Vcf { fours, first_moves, .. } => (fours, first_moves),
            ForcedWin::Five { .. } | ForcedWin::Unknown => panic!("{row:?}"),
            _ => (0, Vec::new()),
        };
        assert_eq!(
            found,
            (row[1].parse().unwrap(), parse_moves(&row[3]).unwrap().into_iter().sorted().collect()),
            "{}",
            row[2]
        );
    }
    assert!(rows.len() > 800);
}

#[test]
#[ignore = "needs ../shared"]
fn nine_in_ten_wins_by_threats_are_found() {
    let rows = rows("vct-games.tsv");
    let found = rows.iter().map(|row| ForcedWin::find(&board(Rule::Renju, &row[2]), Budget::Nodes(200_000)));
    let wins = found.filter(|win| matches!(win, ForcedWin::Vct { .. })).count();
    assert!(rows.len() > 60 && 10 * wins >= 9 * rows.len(), "{wins}");
}

#[test]
#[ignore = "needs ../shared"]
fn the_positions_that_broke_other_engines_are_answered() {
    let rows = rows("reported.tsv");
    let answer = |rule, row: usize| {
        Engine::new(Network::shipped(), Budget::Nodes(100)).think(&board(rule, &rows[row][1])).unwrap().line[0]
    };
    assert!(board(Rule::Renju, &format!("{} {}", rows[0][1], answer(Rule::Renju, 0))).ending().is_none());
    assert_eq!((rows.len(), answer(Rule::Freestyle, 1)), (2, point("e7")));
}

#[test]
#[ignore = "needs ../shared"]
fn every_file_is_read_or_its_fault_named() {
    let samples = ["psq", "sgf"].into_iter().flat_map(|kind| files(shared("renju/formats").join(kind), kind));
    let summary = |path: std::path::PathBuf| {
        let game = Games::load(&path, Rule::Renju).and_then(|games| games.pick(None));
        let told = game.map_or_else(
            |fault| fault.message,
            |game| format!("{} {}, {} moves, {:?}", game.rule, game.size, game.moves.len(), game.result),
        );
        format!("{}: {told}\n", path.file_name().unwrap().display())
    };
    insta::assert_snapshot!(samples.map(summary).join(""));
    for (name, rule, count) in [("renju", Rule::Renju, 3854), ("standard", Rule::Standard, 2450)] {
        let games = Games::load(shared(&format!("renju/games/{name}-engines.txt.gz")), rule).unwrap();
        assert_eq!((games.good.len(), games.skipped), (count, 0));
    }
}
