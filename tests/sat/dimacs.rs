//! DIMACS as it is found in the wild, and formulas too large for a truth table.

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use ludologic::sat::{KnowledgeBase, Question, Theory};
use varisat::{ExtendFormula, Lit, Solver};

use crate::{answer, common::mutations, forced, pigeons, refusal, theory};

#[test]
fn files_as_they_are_found_read_the_same() {
    let files = [
        ("c 2 clauses\np cnf 3 2\n1 0\n-1 -2 0\n", ""),
        ("p  cnf 3  2 \n 1 0\n-1 -2 0\n%\n0\n\n", ""),
        ("p cnf 3 2\n1\n0 -1\nc between\n\t-2", ""),
        ("P CNF 3 2\n+1 0\n-1,-2,0 c why\n0\n", ""),
        ("1 0\n-1 -2 0\n", ""),
        ("p cnf 3 9\n1 0\n-1 -2 0\n", "has 2 clauses, and its header says 9"),
        ("p cnf 1 2\n1 0\n-1 -2 0\n", "has 2 variables, and its header says 1"),
        ("p cnf 99999999999 2\n1 0\n-1 -2 0\n", "has 2 variables"),
        ("p cnf 3 2\n1\n-1 -2 0\n", "each line is taken as a clause"),
    ];
    for (text, warning) in files {
        let warnings = theory(text).warnings().iter().join("");
        assert!(warnings.contains(warning) && warnings.is_empty() == warning.is_empty(), "{text}: {warnings}");
        assert_eq!(forced(text), "1, ~2", "{text}");
    }
    assert_eq!(answer("p cnf 1 2\n1 0\n0\n", &Question::default()).conflict, ["clause 2"]);
    assert_eq!(answer(files[0].0, &Question::why("-2 | 3")).premises.unwrap(), ["clause 1", "clause 2"]);
    assert_eq!(forced("c => p\nc"), "c, p");
}

#[test]
fn a_group_is_one_sentence_and_group_0_is_never_blamed() {
    let text = "p gcnf 3 5 3\n{0} -1 -2 0\n{2} 1 3 0\n{1} 2 0\n{3} 1 2 3 0\n{2} 1 -3 0\n";
    assert_eq!(answer(text, &Question::default()).conflict, ["group 2", "group 1"]);
    assert_eq!(theory(text).sentence("group 2").unwrap(), "(1 | 3) & (1 | ~3)");
    let clash = answer("p gcnf 1 3 1\n{0} 1 0\n{0} -1 0\n{1} 1 0\n", &Question::default());
    assert_eq!((clash.consistent, clash.conflict.len()), (Some(false), 0));
}

#[test]
fn a_knowledge_bases_export_keeps_its_names() {
    let mut kb = KnowledgeBase::new();
    let mines = (0..12).map(|number| kb.proposition(format!("mine({number})"))).collect_vec();
    kb.at_most(3, mines.clone());
    kb.at_least(3, mines[..3].to_vec());
    let mut text = Vec::new();
    kb.write_dimacs(&mut text).unwrap();
    let forced = answer(&String::from_utf8(text).unwrap(), &Question::default()).forced.unwrap();
    assert_eq!((forced.len(), forced.get("mine(2)"), forced.get("mine(11)")), (12, Some(true), Some(false)));
}

#[test]
fn a_mistake_is_placed() {
    assert!(refusal("p cnf 2 1\n1 x 0").starts_with("line 2, column 3: found `x`"));
    assert!(refusal("p wcnf 2 1\n1 1 0").contains("`p wcnf` is not read"));
    assert!(refusal("p cnf 2\n").contains("numbers of variables and of clauses"));
    assert!(refusal("p cnf 1 1\n2000000000 0").contains("limit"));
    for text in ["p gcnf 3 2 1\n{0} 1 -2 0\n{1} 3 0\n%\n0", "c 1 true\nc 2 a\np cnf 3 2\n1 0\nc sentence s\n-2 3 0\n"] {
        let theories = mutations(text, 2000).filter_map(|text| text.parse::<Theory>().ok());
        let report = |theory: &Theory| theory.answer(&Question::steps()).unwrap().report(theory);
        assert!((100..1900).contains(&theories.filter(|theory| report(theory).contains("consistent")).count()));
    }
}

/// By a fresh solver each time, with none of our code.
fn is_satisfiable<'a>(clauses: impl IntoIterator<Item = &'a Vec<isize>>) -> bool {
    let mut solver = Solver::new();
    for clause in clauses {
        solver.add_clause(&clause.iter().map(|&lit| Lit::from_dimacs(lit)).collect_vec());
    }
    solver.solve().unwrap()
}

#[test]
fn answers_on_random_3_sat_hold_for_a_plain_solver() {
    const VARS: isize = 45;
    let mut largest_step = 0;
    for seed in 0..24 {
        let mut rng = Rng::with_seed(seed);
        let mut literal = || rng.isize(1..=VARS) * if rng.bool() { 1 } else { -1 };
        let clauses = (0..190).map(|_| vec![literal(), literal(), literal()]).collect_vec();
        let text = clauses.iter().map(|clause| format!("{} 0\n", clause.iter().join(" "))).join("");
        let answer = answer(&text, &Question { steps: seed < 8, ..Question::default() });
        let labelled = |label: &String| clauses[label["clause ".len()..].parse::<usize>().unwrap() - 1].clone();
        let signed = |(name, value): (&str, bool)| name.parse::<isize>().unwrap() * if value { 1 } else { -1 };
        let assert_minimal = |parts: Vec<Vec<isize>>, denied: Option<Vec<isize>>| {
            assert!(!is_satisfiable(parts.iter().chain(&denied)), "seed {seed}");
            let mut fewer = parts.iter().combinations(parts.len() - 1);
            assert!(fewer.all(|fewer| is_satisfiable(fewer.into_iter().chain(&denied))), "seed {seed}");
        };

        assert_eq!(answer.consistent, Some(is_satisfiable(&clauses)));
        if !answer.conflict.is_empty() {
            assert_minimal(answer.conflict.iter().map(labelled).collect(), None);
            continue;
        }
        let forced = (-VARS..=VARS).filter(|&lit| lit != 0 && !is_satisfiable(clauses.iter().chain([&vec![-lit]])));
        assert_eq!(answer.forced.as_ref().unwrap().iter().map(signed).sorted().collect_vec(), forced.collect_vec());
        for step in answer.steps.iter().flatten() {
            let parts = step.premises.iter().map(labelled).chain(step.facts.iter().map(|fact| vec![signed(fact)]));
            assert_minimal(parts.collect(), Some(step.conclusions.iter().map(|lit| -signed(lit)).collect()));
            largest_step = largest_step.max(step.premises.len());
        }
    }
    assert!(largest_step > 20, "no step was too large for the exact search");
}

#[test]
fn a_time_limit_stops_the_solver_and_keeps_what_is_known() {
    let question = Question { time_limit: Some(Duration::from_millis(300)), ..Question::default() };
    let unknown = answer(&pigeons(16), &question);
    assert_eq!((unknown.consistent, unknown.complete), (None, false));

    // With `roomy` there is a world at once, and that it is forced would take for ever.
    let text = format!("first: easy\n{}", pigeons(16).replace(": exists", ": roomy | exists"));
    let partial = answer(&text, &Question { time_limit: Some(Duration::from_secs(2)), ..question });
    assert!(!partial.complete && partial.forced.as_ref().unwrap().get("roomy").is_none());
    assert!(partial.consistent.is_none() || partial.forced.as_ref().unwrap().get("easy") == Some(true));
}
