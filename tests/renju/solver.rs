//! Forced wins, their lengths and their defences, against plain searches on the naive rules.

use fastrand::Rng;
use itertools::Itertools;
use ludologic::{
    renju::{Board, Colour, Defences, Diagram, ForcedWin, Rule, SOLVE_EFFORT, Solution, parse_moves},
    search::Budget,
};
use serde_json::json;

use crate::{RULES, board, common::Scratch, naive::Naive, point, proofs, random_board, renju};

fn diagram([black, white]: [&str; 2], first: Colour) -> Board {
    let [black, white] = [black, white].map(|stones| parse_moves(stones).unwrap());
    Diagram { black, white, first: Some(first), ..Diagram::new(Rule::Renju, 15) }.board().unwrap()
}

#[test]
fn the_fewest_fours_are_those_of_a_brute_force_search() {
    let mut lengths = Vec::new();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let board = random_board(RULES[seed as usize % 3], 8, rng.usize(14..26), &mut rng);
        let fours = match ForcedWin::find(&board, Budget::Nodes(5000)) {
            ForcedWin::Five { .. } | ForcedWin::Unknown => continue,
            ForcedWin::Vcf { fours, line, first_moves } => Some(fours).filter(|_| first_moves.contains(&line[0])),
            _ => None,
        };
        let mut naive = Naive::new(&board);
        assert_eq!(
            (1..=3).find(|&most| naive.wins_by_fours(board.mover(), most)),
            fours.filter(|&fours| fours <= 3),
            "{board:?}"
        );
        lengths.extend(fours);
    }
    assert!((1..=3).all(|fours| lengths.iter().filter(|&&length| length == fours).count() > 2), "{lengths:?}");
}

#[test]
fn every_proof_holds_against_every_reply() {
    let (mut by_threats, mut quiet) = (0, 0);
    for seed in 0..600 {
        let mut rng = Rng::with_seed(seed);
        let board = random_board(RULES[seed as usize % 3], 9, rng.usize(9..22), &mut rng);
        let solution = Solution::find(&board, Budget::Nodes(4000).into());
        let Some(proof) = solution.proof else { continue };
        assert_eq!(proofs::check(&board, &proof), Ok(()), "{board:?}");
        by_threats += usize::from(matches!(solution.win, ForcedWin::Vct { .. }));
        quiet += usize::from(proof.steps.iter().any(|step| !step.threat.is_empty()));
    }
    assert!(by_threats > 50 && quiet > 3, "{by_threats} {quiet}");
}

#[test]
fn the_check_of_proofs_finds_a_missing_defence_a_wrong_move_and_a_wrong_length() {
    let board = board(Rule::Renju, "h8 a1 i8 o1 h9 o15");
    let proof = Solution::find(&board, SOLVE_EFFORT).proof.unwrap();
    assert_eq!(proofs::check(&board, &proof), Ok(()));
    let mut damaged = [proof.clone(), proof.clone(), proof];
    damaged[0].steps[0].replies.remove(0);
    damaged[1].steps.last_mut().unwrap().attack = point("b14");
    damaged[2].steps[0].plies -= 2;
    assert!(damaged.iter().all(|proof| proofs::check(&board, proof).is_err()));
}

#[test]
fn a_win_that_is_proven_shortest_is_as_long_as_minimax_finds() {
    let mut lengths = Vec::new();
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let board = random_board(RULES[seed as usize % 3], 7, rng.usize(10..18), &mut rng);
        let solution = Solution::find(&board, Budget::Nodes(10_000).into());
        let moves = solution.at_least.div_ceil(2);
        if solution.is_shortest() && (2..=3).contains(&moves) {
            assert!(!Naive::new(&board).wins_within(board.mover(), moves - 1), "{board:?}");
            assert!(moves > 2 || Naive::new(&board).wins_within(board.mover(), moves), "{board:?}");
            lengths.push(moves);
        }
    }
    assert!([2, 3].iter().all(|moves| lengths.iter().filter(|&length| length == moves).count() > 3), "{lengths:?}");
}

#[test]
fn a_quiet_move_that_threatens_two_fours_leaves_no_defence() {
    let mut board = board(Rule::Renju, "e8 f9 f7 g6 e9 e7 d8 f10 c8 f8 d6 f11 f12 e11 d7 d5 c7");
    assert_eq!([1, 2].map(|fours| Naive::new(&board).wins_by_fours(Colour::Black, fours)), [false, true]);
    let defences = Defences::find(&board, Budget::Nodes(300_000));
    assert_eq!((defences.threat.len(), defences.moves().count()), (3, 0));

    board.undo();
    let solution = Solution::find(&board, SOLVE_EFFORT);
    assert!(solution.is_shortest() && solution.win.line().len() == 7, "{solution:?}");
    assert_eq!(proofs::check(&board, &solution.proof.unwrap()), Ok(()));
}

#[test]
fn the_defences_of_a_three_are_its_blocks_and_every_other_move_loses() {
    let board = diagram(["b1 d1 e1", "h8 o15"], Colour::White);
    let defences = Defences::find(&board, Budget::Nodes(30_000));
    assert_eq!(defences.threat, [point("c1")]);
    assert_eq!(defences.moves().sorted().collect_vec(), ["a1", "c1", "f1"].map(point));
    assert_eq!(defences.lose.len(), 225 - 5 - 3);
    assert_eq!(Defences::find(&diagram(["h8", "h9"], Colour::Black), Budget::Nodes(3000)), Defences::default());
}

#[test]
fn a_move_said_to_lose_does_and_none_said_to_hold_loses_quickly() {
    let mut counts = [0, 0];
    for seed in 0..80 {
        let mut rng = Rng::with_seed(seed);
        let mut board = random_board(RULES[seed as usize % 3], 7, rng.usize(11..18), &mut rng);
        let attacker = board.mover().other();
        let defences = Defences::find(&board, Budget::Nodes(5000));
        let quick_losses = defences.lose.iter().filter(|(_, line)| line.len() <= 3).map(|&(point, _)| (point, true));
        for (point, loses) in quick_losses.take(3).chain(defences.hold.iter().take(2).map(|&point| (point, false))) {
            board.play(point).unwrap();
            let is_won = board.ending().is_none() && Naive::new(&board).wins_within(attacker, 2);
            assert_eq!(is_won, loses, "{board:?}");
            board.undo();
            counts[usize::from(loses)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 10), "{counts:?}");
}

#[test]
fn a_position_is_the_same_as_stones_as_moves_with_passes_and_in_files() {
    let scratch = Scratch::new();
    let solve = |args: &[&str]| renju(&[&["solve", "--json", "--nodes", "20000"], args].concat()).json();
    let expected = solve(&["--black", "h8 i8 h9", "--white", "a1", "--to-move", "black"]);
    assert_eq!((&expected["to_move"], &expected["win"]["method"]), (&json!("black"), &json!("vct")));
    assert_eq!(solve(&["h8 a1 i8 PASS h9 pass"]), expected);
    assert_eq!(solve(&["h8 a1 i8 pass h9", "--to-move", "Black"]), expected);
    for text in [
        "h8 a1 i8 pass h9 pass",
        "(;GM[4]AB[hh][ih][hg]AW[ao]PL[B])",
        "(;GM[4];AB[hg:ih]AE[ig]\nAW[ao];W[])",
        "(;B[hh];W[ao];B[ih];W[tt];B[hg];W[])",
    ] {
        assert_eq!(solve(&["--file", &scratch.file("position", text)]), expected, "{text}");
        renju(&["replay", &scratch.path("position")]).refuses(&["position", "`solve`"]);
    }
    let puzzle = scratch.file("puzzle.sgf", "(;AB[hh][ih][hg]AW[ao];B[jj];W[kk])");
    assert_eq!(solve(&["--file", &puzzle, "--after", "0"]), expected);
    assert_eq!(
        solve(&["--file", &scratch.file("open.sgf", "(;AB[hh][ih][hg]AW[ao])"), "--to-move", "black"]),
        expected
    );
}

#[test]
fn a_stone_that_is_set_up_is_no_foul_but_a_five_ends_the_game() {
    let mut crossed = diagram(["g8 i8 h7 h9 h8", "a1"], Colour::White);
    assert_eq!((crossed.ending(), crossed.undo()), (None, None));
    let told = renju(&["solve", "--black", "a1 b1 c1 d1 e1 o15", "--to-move", "white"]).succeeds();
    assert!(told.contains("The game is over. Black wins"), "{told}");
}

#[test]
fn a_bad_diagram_is_refused_with_its_cause() {
    let scratch = Scratch::new();
    renju(&["solve", "--black", "h8 i8 h9", "--white", "a1"]).refuses(&["3 black and 1 white", "--to-move"]);
    renju(&["solve", "--black", "h8", "--white", "h8"]).refuses(&["White's stone", "h8 is taken"]);
    renju(&["solve", "--black", "q3"]).refuses(&["q3 is off the 15x15 board"]);
    renju(&["solve", "h8", "--after", "2"]).refuses(&["past the end"]);
    for (text, cause) in [("(;AB[hh][zz])", "`AB[zz]`"), ("(;B[hh];AW[aa])", "after its first move")] {
        renju(&["solve", "--file", &scratch.file("bad.sgf", text)]).refuses(&["bad.sgf", cause]);
    }
}
