//! Any program, and the reasons for its answers.

use std::time::Duration;

use itertools::Itertools;
use ludologic::asp::{self, ClashKind, Error, Listing, Query, Solution, Source};

use crate::common::files;

fn solve(text: &str, query: &Query) -> Solution {
    asp::solve(&[Source::new("test.lp", text)], query, None).unwrap_or_else(|error| panic!("{error}"))
}

fn timetable(query: &Query) -> String {
    asp::solve(&[Source::load("examples/asp/timetable.lp").unwrap()], query, None).unwrap().to_string()
}

fn answers(text: &str, query: &Query) -> Vec<String> {
    solve(text, query).answers.iter().map(|answer| answer.atoms.join(" ")).collect()
}

#[test]
fn the_timetable_and_its_reasons() {
    let queries =
        [Query::default(), Query::why_not("at(logic,1)"), Query::why("at(sat,3)"), Query::why_not("at(sat,4)")];
    insta::assert_snapshot!(queries.iter().map(timetable).join("\n"));
}

#[test]
fn answers_are_listed_as_asked() {
    let text = "{ a; b; c }. :- not a, not b. :~ a. [1@2,a] :~ b. [1@2,b] #show a/0. #show b/0. #show x : c.";
    let listing = |listing| Query { listing, ..Query::default() };
    assert_eq!(answers(text, &Query::default()), ["a", "a x", "b", "b x"]);
    assert_eq!(answers(text, &listing(Listing::All)), ["a", "a x", "b", "b x", "a b", "a b x"]);
    let some = solve(text, &Query { models: Some(3), ..Query::default() });
    assert_eq!((some.answers.len(), some.all_listed, some.optimal), (3, false, true));

    let text = "{ a; b; c; d }. :- not a. :~ b. [1@1,b] :~ not c. [-1@1]";
    assert_eq!(solve(text, &listing(Listing::Cautious)).consequences.unwrap(), ["a"]);
    assert_eq!(solve(text, &listing(Listing::Brave)).consequences.unwrap(), ["a", "d"]);
}

#[test]
fn an_incremental_program_grows_until_it_has_an_answer() {
    let text = "#include <incmode>.
        at(0,0). #show jump/2.
        #program step(t).
        1 { jump(1..3,t) } 1.
        at(X+D,t) :- at(X,t-1), jump(D,t).
        :- at(6,t).
        :~ jump(D,t). [D*t,t]
        #program check(k).
        :- query(k), not at(7,k).";
    let solution = solve(text, &Query::default());
    assert_eq!((solution.last_step, &solution.warnings[..]), (Some(3), &[][..]));
    assert_eq!(answers(text, &Query::default()), ["jump(2,2) jump(2,3) jump(3,1)"]);
    assert_eq!(solution.answers[0].charges.iter().map(|it| (it.rule.line, it.cost)).collect_vec(), [(7, 13)]);

    let lines = |solution: Solution| solution.conflict.unwrap().clashes.iter().map(|it| it.rule.line).collect_vec();
    let forbidden = solve(text, &Query::why_not("at(6,2)"));
    assert_eq!(forbidden.conflict.as_ref().unwrap().clashes[0].instances, [":- at(6,2)."]);
    assert_eq!(lines(forbidden), [6]);
    let derivation = solve(text, &Query::why("at(7,3)")).derivation.unwrap();
    assert_eq!(derivation.last().unwrap().from.iter().sorted().join(" "), "at(5,2) jump(2,3)");
    assert_eq!(lines(solve(&format!("{text} #const imax=3."), &Query::default())), [9]);
    assert_eq!(solve(&format!("{text} #const imin=5."), &Query::default()).last_step, Some(4));
    assert_eq!(solve(&format!("% {text}"), &Query::default()).last_step, None);

    let hopeless = Query { time_limit: Some(Duration::from_millis(50)), ..Query::default() };
    assert_eq!(solve("#include <incmode>. #program check(t). :- query(t).", &hopeless).satisfiable, None);
}

#[test]
fn several_files_keep_their_own_lines_and_constants_are_set() {
    let first = Source::new("first.lp", "#const n=2.\n{ p(1..n) }.\n#program other.\nq.\n");
    let second = Source::new("second.lp", "\n:- not p(3).");
    let conflict = asp::solve(&[first.clone(), second.clone()], &Query::default(), None).unwrap().conflict.unwrap();
    assert_eq!(
        conflict.clashes.iter().map(|clash| clash.rule.to_string()).collect_vec(),
        ["second.lp:2  :- not p(3)."]
    );

    let set = |constant: &str| [first.clone().with_constants(&[constant.parse().unwrap()]), second.clone()];
    assert_eq!(asp::solve(&set("n=3"), &Query::default(), None).unwrap().answers.len(), 4);
    let misspelt = asp::solve(&set("m=3"), &Query::default(), None).unwrap();
    assert!(misspelt.warnings.iter().any(|warning| warning.message.contains("constant m is set")));
    assert!(["n", "N=1", "n=", "n=1. a", "n=\"x"].iter().all(|text| text.parse::<asp::Constant>().is_err()));
}

#[test]
fn every_mistake_is_reported_at_once() {
    let sources = [Source::new("a.lp", "p(X).\nq :- ."), Source::new("b.lp", "r :- s t.\nu(Y) :- not v(Y).")];
    let Err(Error::Invalid(first)) = asp::solve(&sources, &Query::default(), None) else { panic!() };
    let places = [&first].into_iter().chain(&first.others).map(|it| format!("{}:{}", it.file, it.place.unwrap().line));
    assert_eq!(places.sorted().collect_vec(), ["a.lp:1", "b.lp:1", "b.lp:2"]);
    assert!(matches!(asp::solve(&[Source::new("", "a.")], &Query::why("p(X)"), None), Err(Error::BadTerm { .. })));
}

#[test]
fn conflicts_of_small_puzzles() {
    let mut report = String::new();
    for path in files("tests/cases/unsat", "lp") {
        let source =
            Source { name: path.file_name().unwrap().to_string_lossy().into(), ..Source::load(&path).unwrap() };
        let solution = asp::solve(std::slice::from_ref(&source), &Query::default(), None).unwrap();
        let clashes = &solution.conflict.as_ref().unwrap().clashes;
        report += &format!("{}\n", clashes.iter().map(|clash| format!("{:?} {}", clash.kind, clash.rule)).join("\n"));

        // The instances that are named must clash without the rest of their constraints.
        let constraints = clashes.iter().filter(|clash| clash.kind == ClashKind::Constraint);
        let instances = constraints.flat_map(|clash| clash.instances.iter().map(String::as_str));
        let program = source.text.lines().filter(|line| !line.starts_with(":-")).chain(instances).join("\n");
        assert_eq!(solve(&program, &Query::default()).satisfiable, Some(false), "{program}");
    }
    insta::assert_snapshot!(report);
}

#[test]
fn odd_loops_and_classical_negation_are_named() {
    let told = solve("a :- not b.\nb :- not c.\nc :- not a.\nx :- not y. y :- not x.", &Query::default()).to_string();
    assert!(
        told.contains("odd loop")
            && told.contains("a depends on not b, b depends on not c, c depends on not a")
            && !told.contains("x :-"),
        "{told}"
    );
    let told = solve("bird. penguin.\nflies :- bird.\n-flies :- penguin.", &Query::default()).to_string();
    assert!(told.contains("test.lp:3  -flies :- penguin.") && told.contains("classical negation"), "{told}");

    // This recursion through negation has no loop among its ground atoms.
    let toggling = solve("t(1..3). on(T) :- t(T), not on(T-1).\n:- on(3).", &Query::default()).conflict.unwrap();
    assert_eq!(toggling.clashes.iter().map(|clash| clash.kind).collect_vec(), [ClashKind::Constraint]);
}

#[test]
fn the_missing_literal_is_named() {
    let text = "n(1..3). { a }. p(X) :- X < 3, X > 0, n(X). p(X+1) :- n(X), q(X). p(0). q(1). r :- a, not a.";
    let missing =
        |atom| solve(text, &Query::why_not(atom)).missing.unwrap().into_iter().map(|it| it.literal).collect_vec();
    assert_eq!(missing("p(3)"), ["3 < 3", "q(2)"]);
    assert_eq!(missing("r"), ["not a"]);
    assert_eq!(missing("s(1)"), [""; 0]);
}

#[test]
fn a_derivation_does_not_go_round_a_loop() {
    let steps = |text, atom| {
        let derivation = solve(text, &Query::why(atom)).derivation.unwrap();
        derivation.iter().map(|step| format!("{}<{}", step.atom, step.from.join(","))).join(" ")
    };
    assert_eq!(steps("a :- b. b :- a. b :- c(_), not d. c(1;2).", "a"), "c(1)< b<c(1) a<b");
    assert_eq!(steps("p(1). p(2) :- #count { X : p(X) } >= 1. p(3) :- p(2).", "p(3)"), "p(1)< p(2)<p(1) p(3)<p(2)");
    assert_eq!(steps("q(2). r :- q(1..3). -s :- r.", "-s"), "q(2)< r<q(2) -s<r");
    assert_eq!(steps("#external e. [true] a | b :- e. a :- b. b :- a.", "a"), "e< a<e");
}

#[test]
fn a_time_limit_gives_the_best_so_far() {
    let pigeons =
        "{ sits(P,1..19) } <= 1 :- P = 1..20. :- sits(P,H), sits(Q,H), P < Q. :~ not sits(P,_), P = 1..20. [1,P]";
    let solution = solve(pigeons, &Query { time_limit: Some(Duration::from_secs(2)), ..Query::default() });
    assert_eq!((solution.satisfiable, solution.optimal, solution.complete), (Some(true), false, false));
    assert!(solution.to_string().contains("unproven"));
}

#[cfg(feature = "cli")]
mod cli {
    use crate::common::{Run, Scratch, run};

    const PROGRAM: &str = env!("CARGO_BIN_EXE_ludologic");

    fn asp(text: &str, options: &[&str]) -> Run {
        let scratch = Scratch::new();
        scratch.file("facts.lp", "n(1..k).");
        run(PROGRAM, &[&["asp", &scratch.file("main.lp", text)], options].concat(), "")
    }

    #[test]
    fn the_json_and_the_exit_status() {
        let text = "\u{feff}#include \"facts.lp\".\r\n{ p(X) : n(X) } = 2.\r\n:~ p(X). [X@3]\r\n#show p/1.";
        let told = asp(text, &["-c", "k=4", "--json"]).json();
        let best = &told["answers"][0];
        assert_eq!((&best["atoms"], &best["costs"]), (&serde_json::json!(["p(1)", "p(2)"]), &serde_json::json!([3])));
        assert_eq!((&told["optimal"], &best["charges"][0]["line"]), (&true.into(), &3.into()));

        let clash = asp(text, &["-c", "k=1", "--json"]);
        let conflict = serde_json::from_str::<serde_json::Value>(&clash.stdout).unwrap()["conflict"].take();
        assert_eq!((clash.status, &conflict[0]["line"], &conflict[0]["kind"]), (1, &2.into(), &"bounds".into()));
        assert!(asp("a :- typo.", &[]).stderr.contains("main.lp:1:6: atom does not occur"));
    }

    #[test]
    fn the_sandbox_contains_a_bad_program() {
        asp("n(0). n(X+1) :- n(X).", &["--time-limit", "0.1"]).refuses(&["grounding", "n(X+1) :- n(X)."]);
        asp("f(1). #external e(X) : f(X). [X\\2]", &[]).refuses(&["crashed clingo"]);
        asp("#script (python)\n#end.", &[]).refuses(&["python"]);
    }

    #[test]
    #[ignore = "needs Python with clingo 5.8"]
    fn conflicts_best_answers_and_derivations_hold_for_the_stock_clingo() {
        let count = std::env::var("ASP_PROGRAMS").unwrap_or("250".into());
        let checked = run("python3", &["tests/asp/reasons.py", PROGRAM, "0", &count], "").json();
        for kind in ["constraint", "bounds", "odd_loop", "derivation", "missing"] {
            assert!(checked[kind].as_u64() >= Some(3), "{checked}");
        }
    }
}
