//! The shipped examples, and their deductions.

use itertools::Itertools;
use ludologic::sat::{Answer, Question, Theory};

fn solve(name: &str) -> (Theory, Answer) {
    let theory = Theory::load(format!("examples/sat/{name}.txt")).unwrap();
    assert_eq!(theory.warnings(), []);
    let answer = theory.answer(&Question::steps()).unwrap();
    let concluded = answer.steps.iter().flatten().flat_map(|step| step.conclusions.iter());
    assert!(concluded.sorted().eq(answer.forced.as_ref().unwrap().iter().sorted()));
    assert_eq!(answer.forced.as_ref().unwrap().len(), theory.propositions().len());
    (theory, answer)
}

/// A line for each step that places a digit or takes several sentences.
fn main_steps(answer: &Answer) -> String {
    let steps = answer.steps.iter().flatten().filter(|step| !step.facts.is_empty());
    let main = steps.filter(|step| step.premises.len() > 1 || step.conclusions.iter().any(|(_, value)| value));
    main.map(|step| format!("{} by {}", step.conclusions, step.premises.join("; "))).join("\n")
}

#[test]
fn the_small_puzzles() {
    for name in ["wumpus", "knights", "zebra"] {
        let (theory, answer) = solve(name);
        insta::assert_snapshot!(name, answer.report(&theory));
    }
}

#[test]
fn an_easy_sudoku_takes_one_sentence_a_step() {
    let (_, answer) = solve("sudoku-easy");
    assert!(answer.steps.iter().flatten().all(|step| step.premises.len() == 1));
    insta::assert_snapshot!("sudoku-easy", main_steps(&answer));
}

#[test]
fn a_hard_sudoku_is_explained_completely() {
    let (_, answer) = solve("sudoku-hard");
    let digit = |row: usize, column| {
        (1..=9).find(|d| answer.forced.as_ref().unwrap().get(&format!("at({row},{column},{d})")).unwrap())
    };
    for line in 1..=9 {
        let in_box = |place: usize| digit((line - 1) / 3 * 3 + place / 3 + 1, (line - 1) % 3 * 3 + place % 3 + 1);
        assert!((1..=9).map(|column| digit(line, column)).all_unique());
        assert!((1..=9).map(|row| digit(row, line)).all_unique() && (0..9).map(in_box).all_unique());
    }
    insta::assert_snapshot!("sudoku-hard", main_steps(&answer));
}

#[test]
fn a_whole_puzzle_in_one_sentence_is_one_step() {
    let text = "all: (forall r, c in 1..7: exactly(1, at(r,c,d) for d in 1..7) & exactly(1, at(r,d,c) for d in 1..7) \\
        & exactly(1, at(d,r,c) for d in 1..7)) & forall r, c in 1..7 where r < 7: at(r, c, (r + c) % 7 + 1)";
    let steps = crate::answer(text, &Question::steps()).steps.unwrap();
    assert_eq!(steps.iter().map(|step| step.conclusions.len()).collect_vec(), [343]);
}
