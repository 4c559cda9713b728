//! The words of each kind of answer, and what happens at a limit.

use itertools::Itertools;
use ludologic::strips::{Answer, Limit, Options, Problem, Question};

const VAULT: &str = include_str!("../../examples/plan/vault/domain.pddl");
const GOLD: &str = include_str!("../../examples/plan/vault/problem.pddl");

const BLOCKS: &str = "(define (domain blocks) (:predicates (on ?x ?y) (down ?x) (clear ?x) (free) (held ?x))
    (:action lift :parameters (?x) :precondition (and (clear ?x) (down ?x) (free))
      :effect (and (held ?x) (not (down ?x)) (not (clear ?x)) (not (free))))
    (:action drop :parameters (?x) :precondition (held ?x) :effect (and (not (held ?x)) (clear ?x) (free) (down ?x)))
    (:action stack :parameters (?x ?y) :precondition (and (held ?x) (clear ?y))
      :effect (and (not (held ?x)) (not (clear ?y)) (clear ?x) (free) (on ?x ?y)))
    (:action unstack :parameters (?x ?y) :precondition (and (on ?x ?y) (clear ?x) (free))
      :effect (and (held ?x) (clear ?y) (not (clear ?x)) (not (free)) (not (on ?x ?y)))))";

fn ask(domain: &str, problem: &str, question: Question) -> Answer {
    Problem::parse(domain, problem).unwrap().answer(&question).unwrap()
}

/// Four blocks on the table.
fn blocks(hand: &str, goal: &str) -> String {
    let table = ["a", "b", "c", "d"].map(|block| format!("(down {block}) (clear {block})")).join(" ");
    format!("(define (problem p) (:objects a b c d) (:init {hand} {table}) (:goal (and {goal})))")
}

/// An answer without its count of states, which any change to the search would alter.
fn words(answer: Answer) -> String {
    answer.to_string().lines().filter(|line| !line.contains("The search expanded")).join("\n") + "\n\n"
}

#[test]
fn a_task_with_no_plan_gets_its_reason() {
    let drop = "(:action drop :parameters (?item - item ?room - room) :precondition (and (in ?room) (has ?item))
        :effect (and (not (has ?item)) (lies ?item ?room)))";
    let can_drop = VAULT.replace("(:action take", &format!("{drop} (:action take"));
    let answers = [
        (VAULT, GOLD.replace("(fits key steel)", "")),
        (VAULT, GOLD.replace("(lies key study)", "(lies key vault)")),
        (VAULT, GOLD.replace("(lies gold vault)", "")),
        (&can_drop, GOLD.replace("(fits key steel)", "")),
        (VAULT, GOLD.replace("(joins steel vault cellar)", "")),
        (BLOCKS, blocks("", "(on a b)")),
        (BLOCKS, blocks("(free)", "(on a b) (down d) (on b c) (on c a)")),
        (BLOCKS, blocks("(free)", "(on a b) (on c c)")),
    ];
    insta::assert_snapshot!(
        answers.map(|(domain, problem)| words(ask(domain, &problem, Question::default()))).concat()
    );
}

#[test]
fn a_checked_plan_gets_its_first_fault_or_its_distance_from_the_optimum() {
    let plans = [
        "(lift a) (lift b)",
        "(stack a b)",
        "(lift b) (stack b c)",
        "(lift b) (stack b c) (lift a) (stack a b)",
        "(lift d) (drop d) (lift b) (stack b c) (lift a) (stack a b)",
    ];
    let check = |plan: &str| Question { check: Some(plan.into()), ..Question::default() };
    insta::assert_snapshot!(
        plans.map(|plan| words(ask(BLOCKS, &blocks("(free)", "(on a b) (on b c)"), check(plan)))).concat()
    );
}

#[test]
fn plans_are_read_in_the_forms_that_planners_and_people_write() {
    let problem = Problem::parse(BLOCKS, &blocks("(free)", "(on a b)")).unwrap();
    let check = |plan: &str| problem.answer(&Question { check: Some(plan.into()), ..Question::default() });
    for plan in [
        "(lift a)\n\n(stack a b)\n; cost = 2 (unit cost)\n",
        "0.000: (LIFT A) [1.000]\n1.000: (STACK A B) [1.000]",
        "step    0: LIFT A\n        1: STACK A B",
        "lift a (1)\nstack a b (1)",
        "My plan:\n1. lift(a)\n2) stack(a, b)",
    ] {
        assert_eq!(check(plan).unwrap().check.unwrap().excess, Some(0), "{plan}");
    }
    let faults =
        ["(lift a)\n(stak a b)", "(lift e)", "(stack a)", "(lift a"].map(|plan| check(plan).unwrap_err().to_string());
    insta::assert_snapshot!(faults.join("\n"));
}

#[test]
fn why_and_why_not_are_answered() {
    let why = words(ask(VAULT, GOLD, Question { why: Some(3), ..Question::default() }));
    let why_not = |action: &str| Question { why_not: Some(action.into()), ..Question::default() };
    let tower = blocks("(free)", "(on a b)");
    let others = ["(stack a c)", "lift", "stack a a"].map(|action| words(ask(BLOCKS, &tower, why_not(action))));
    insta::assert_snapshot!(why + &others.concat() + &words(ask(VAULT, GOLD, why_not("(walk oak hall vault)"))));
}

#[test]
fn at_the_memory_limit_the_best_plan_so_far_is_marked_unproven() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut names = (0..18).map(|block| format!("b{block}")).collect_vec();
    let mut towers = || {
        rng.shuffle(&mut names);
        let tower = |own: &[String]| {
            let stacked = own.iter().tuple_windows().map(|(upper, lower)| format!("(on {upper} {lower})")).join(" ");
            format!("(clear {}) {stacked} (down {})", own[0], own[own.len() - 1])
        };
        names.chunks(6).map(tower).join(" ")
    };
    let (initial, goal) = (towers(), towers());
    let problem =
        format!("(define (problem p) (:objects {}) (:init (free) {initial}) (:goal (and {goal})))", names.join(" "));
    let options = Options { memory_limit: 2 << 20, time_limit: None, ..Options::default() };
    let answer = ask(BLOCKS, &problem, Question { options, ..Question::default() });
    assert_eq!((answer.solvable, answer.optimal, answer.limit), (Some(true), false, Some(Limit::Memory)));
    assert!((1..answer.cost.unwrap()).contains(&answer.statistics.lower_bound));
    assert!(answer.to_string().contains("; It is not proven optimal within the memory limit."));
}
