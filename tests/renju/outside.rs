//! Checks against outside data. `.ci/run` runs them.

use std::fs;

use itertools::Itertools;
use ludologic::{
    renju::{Board, Diagram, Engine, ForcedWin, Games, Network, Rule, SOLVE_EFFORT, Solution, parse_moves},
    search::Budget,
};

use crate::{
    board,
    common::{files, shared},
    point, proofs,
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

/// The solver's answer, if it has a proof, which must hold on the naive rules.
fn checked_win(board: &Board) -> Option<Solution> {
    let solution = Solution::find(board, SOLVE_EFFORT);
    assert_eq!(proofs::check(board, solution.proof.as_ref()?), Ok(()), "{board:?}");
    Some(solution)
}

#[test]
#[ignore = "needs ../shared"]
fn nineteen_in_twenty_wins_by_threats_are_found_and_each_proof_holds() {
    let rows = rows("vct-games.tsv");
    let wins = rows.iter().filter(|row| checked_win(&board(Rule::Renju, &row[2])).is_some()).count();
    assert!(rows.len() > 60 && 20 * wins >= 19 * rows.len(), "{wins}");
}

#[test]
#[ignore = "needs ../shared"]
fn nineteen_in_twenty_puzzles_are_solved_and_each_proof_holds() {
    let rows = rows("puzzles.tsv");
    let mut solved = 0;
    for row in &rows[1..] {
        let [black, white] = [2, 3].map(|field| parse_moves(&row[field]).unwrap());
        let first = serde_json::from_value(row[1].as_str().into()).unwrap();
        let solution = checked_win(&Diagram { black, white, first, ..Diagram::new(Rule::Renju, 15) }.board().unwrap());
        // The table counts up to the five, which comes two plies after a line's last four.
        let plies = row[4].parse::<usize>().unwrap() - 2;
        assert!(solution.as_ref().is_none_or(|solution| solution.at_least <= plies), "{row:?}");
        if row[0] == "three" {
            assert!(solution.as_ref().is_some_and(|it| it.is_shortest() && it.win.line().len() <= plies), "{row:?}");
        }
        solved += usize::from(solution.is_some());
    }
    assert!(rows.len() > 160 && solved >= 152, "{solved}");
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
