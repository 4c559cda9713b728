//! PDDL as people write it, and their mistakes.

use itertools::Itertools;
use ludologic::{
    strips::{Error, Options, Problem, Question},
    text::InputErrorKind,
};

use crate::common::mutations;

pub const DOMAIN: &str = include_str!("../../examples/plan/parcels/domain.pddl");
pub const PROBLEM: &str = include_str!("../../examples/plan/parcels/problem.pddl");

/// The example with the first `old` in its two files replaced.
pub fn edited(old: &str, new: &str) -> [String; 2] {
    assert!(DOMAIN.contains(old) || PROBLEM.contains(old), "{old}");
    match DOMAIN.contains(old) {
        true => [DOMAIN.replacen(old, new, 1), PROBLEM.into()],
        false => [DOMAIN.into(), PROBLEM.replacen(old, new, 1)],
    }
}

/// The error or the warnings after each edit.
fn messages(edits: &[(&str, &str)]) -> String {
    let message = |&(old, new): &(&str, &str)| {
        let [domain, problem] = edited(old, new);
        let said = Problem::parse(&domain, &problem).map_err(Error::Task).and_then(|problem| {
            let answer = problem.answer(&Question::default())?;
            Ok(problem.warnings().iter().chain(&answer.warnings).map(|it| format!("warning: {it}")).join("\n  "))
        });
        format!("{new}\n  {}\n", said.unwrap_or_else(|error| error.to_string()))
    };
    edits.iter().map(message).collect()
}

#[test]
fn a_missing_or_spare_bracket_is_placed_where_it_happened() {
    insta::assert_snapshot!(messages(&[
        ("(road ?from ?to))\n    :effect", "(road ?from ?to) :effect"),
        ("(and (at ?van ?from) (road", "(and (at ?van ?from (road"),
        ("(not (at ?van ?from)) (at", "(not (at ?van ?from) (at"),
        ("(distance ?from ?to))))", "(distance ?from ?to)))"),
        ("(road ?from ?to - place))", "(road ?from ?to - place)"),
        ("(at books depot)", "(at books depot"),
        ("15))))", "15)))"),
        ("(road ?from ?to))\n    :effect", "(road ?from ?to))) :effect"),
        ("(distance ?from ?to))))", "(distance ?from ?to)))))"),
        ("15))))", "15)))))"),
    ]));
}

#[test]
fn a_wrong_name_arity_or_type_is_named_with_its_place() {
    insta::assert_snapshot!(messages(&[
        ("(road ?from ?to))\n", "(raod ?from ?to))"),
        ("(road ?from ?to))\n", "(road ?from ?too))"),
        ("(road ?from ?to))\n", "(road ?from to))"),
        ("(road ?from ?to))\n", "(road ?from))"),
        ("(road ?from ?to))\n", "(road ?from ?van))"),
        ("(at books depot)", "(at boks depot)"),
        ("(at books depot)", "(at depot books)"),
        ("(at books depot)", "(at books depot) (not (at books depot))"),
        ("rope - parcel", "rope - parcels"),
        ("books flour", "books, flour"),
        ("(?van - van ?from", "(van - van ?from"),
        (":precondition", ":preconditions"),
        (":precondition (at ?parcel ?from)", ":precondition (at ?parcel ?from) (road ?from ?to)"),
        ("(:predicates", "(:predicate"),
        ("(:action load", "(:action drive"),
        ("(:goal (and (at books school)", "(:goal (at books school) (and"),
        ("(= (distance depot mill) 4)", "(= (distance depot mill) 4.5)"),
        ("(road depot mill)     (= (distance depot mill) 4)", "(road depot mill)"),
        ("; A van drives", "A van drives"),
    ]));
}

#[test]
fn features_beyond_classical_planning_are_refused_by_name() {
    insta::assert_snapshot!(messages(&[
        ("(:action fly", "(:durative-action fly"),
        ("(:action fly", "(:derived (road ?a ?b) (road ?b ?a)) (:action fly"),
        ("(road ?from ?to))\n", "(> (distance ?from ?to) 3))"),
        ("(road ?from ?to))\n", "(= (distance ?from ?to) 3))"),
        ("(increase (total-cost) 15)", "(decrease (distance ?from ?to) 1)"),
        ("(increase (total-cost) 15)", "(increase (distance ?from ?to) 1)"),
        ("(increase (total-cost) 15)", "(increase (total-cost) (* 2 (distance ?from ?to)))"),
        ("(increase (total-cost) 15)", "(when (road ?from ?to) (increase (total-cost) 1))"),
        ("(at books depot)", "(at 10 (at books depot))"),
        ("minimize (total-cost)", "minimize (total-time)"),
    ]));
}

#[test]
fn what_is_probably_not_meant_gets_a_warning() {
    insta::assert_snapshot!(messages(&[
        ("(:domain parcels)", "(:domain parcel)"),
        ("(:metric minimize (total-cost))", "; no metric\n"),
        (":typing", ":typeing"),
        ("(:init (at van depot)", "(:init"),
        (":precondition (at ?parcel ?from)", ":precondition (and (at ?parcel ?from) (road ?to ?to))"),
        (":precondition (at ?parcel ?from)", ":precondition (and (at ?parcel ?from) (not (at ?parcel ?from)))"),
    ]));
}

#[test]
fn other_spellings_give_the_same_plan() {
    let plan = |[domain, problem]: [String; 2]| {
        Problem::parse(&domain, &problem).unwrap().answer(&Question::default()).unwrap().actions
    };
    let expected = plan([DOMAIN.into(), PROBLEM.into()]);
    assert_eq!(expected.len(), 9);
    for files in [
        [DOMAIN.to_uppercase(), PROBLEM.into()],
        [PROBLEM.into(), DOMAIN.into()],
        [DOMAIN.replace(" - ", " -").replace(" ?", "?"), PROBLEM.replace(' ', "\u{a0}")],
        edited("(:requirements :strips :typing :action-costs)", ""),
        edited("(at ?thing - thing", "(at ?thing - (either parcel van)"),
        edited("(define (domain", "(in-package \"PDDL\") (define (domain"),
        edited("(= (distance depot mill) 4)", "(= (distance depot mill) 4.0) (not (at van mill))"),
    ] {
        assert_eq!(plan(files.clone()), expected, "{files:?}");
    }
}

#[test]
fn no_edit_makes_it_panic() {
    let river = include_str!("../../examples/plan/river/domain.pddl");
    let crossing = include_str!("../../examples/plan/river/problem.pddl");
    let domains = mutations(river, 1500).map(|domain| [domain, crossing.into()]);
    let problems = mutations(PROBLEM, 1500).map(|problem| [DOMAIN.into(), problem]);
    let read = domains.chain(problems).filter_map(|[domain, problem]| Problem::parse(&domain, &problem).ok());
    assert!(read.filter(|problem| problem.answer(&Question::default()).is_ok()).count() > 100);

    let problem = Problem::parse(DOMAIN, PROBLEM).unwrap();
    let check = |plan| problem.answer(&Question { check: Some(plan), ..Question::default() });
    assert!(mutations("1: (load books van depot) [1]\ndrive van depot mill (4)\n", 500).flat_map(check).count() > 20);
}

#[test]
fn a_task_past_a_limit_of_size_is_refused() {
    let objects = (0..200).map(|number| format!("o{number}")).join(" ");
    let problem = format!("(define (problem wide) (:objects {objects}) (:goal (done)))");
    let domain =
        |action: &str| format!("(define (domain wide) (:predicates (done)) (:action go {action} :effect (done)))");

    let quantified = Problem::parse(&domain(":precondition (forall (?a ?b ?c) (done))"), &problem);
    assert_eq!(quantified.unwrap_err().kind, InputErrorKind::TooLarge);
    let nested = Problem::parse(&domain(&format!(":precondition {}", "(not ".repeat(100_000))), &problem);
    assert!(nested.unwrap_err().message.contains("nested"));

    let wide = Problem::parse(&domain(":parameters (?a ?b ?c ?d)"), &problem).unwrap();
    let refusal = wide.answer(&Question::default()).unwrap_err().to_string();
    assert!(refusal.contains("limit of 1000000") && refusal.contains("`go`"), "{refusal}");
    let options = Options { memory_limit: 1 << 20, ..Options::default() };
    assert_eq!(wide.answer(&Question { options, ..Question::default() }).unwrap().solvable, None);
}

#[test]
fn only_reachable_actions_are_ground() {
    // All combinations would be 1,000 to the fourth power.
    let domain = "(define (domain chain) (:predicates (at ?x) (next ?x ?y))
        (:action leap :parameters (?a ?b ?c ?d) :precondition (and (next ?c ?d) (next ?a ?b) (at ?a) (next ?b ?c))
          :effect (and (not (at ?a)) (at ?d))))";
    let objects = (0..1000).map(|number| format!("n{number}")).join(" ");
    let links = (1..1000).map(|number| format!("(next n{} n{number})", number - 1)).join(" ");
    let problem = format!("(define (problem far) (:objects {objects}) (:init (at n0) {links}) (:goal (at n999)))");
    let answer = Problem::parse(domain, &problem).unwrap().answer(&Question::default()).unwrap();
    assert_eq!((answer.cost, answer.statistics.ground_actions), (Some(333), 333));
}
