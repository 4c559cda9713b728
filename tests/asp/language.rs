//! Encodings mean what they mean to clingo, and facts what they say.

use itertools::Itertools;
use ludologic::asp::{Detail, Error, Failure, Mistake, Signature, Term, Verdict};

use crate::{chooser, common::Scratch, items};

const GUESS: &str = "{ pick(I) : item(I) } = 1.\n";

/// The items that optimal answers pick, of 0 to 3.
fn picks(text: &str) -> Vec<i32> {
    let choice = chooser(text).unwrap().choose(&items(4), 0, Detail::Options).unwrap();
    choice.ties.iter().map(|pick| pick.arguments()[0].number().unwrap()).collect()
}

#[test]
fn comparisons_keep_their_negations_and_may_contradict_each_other() {
    let cases: [(&str, &[i32]); 8] = [
        (":- pick(I), not I < 2.", &[0, 1]),
        (":- pick(I), not not I < 2.", &[2, 3]),
        (":- pick(I), not % not\n (I+0) < 1.", &[0]),
        (":- pick(I), not 0 < I < 3.", &[1, 2]),
        (":- pick(A), item(B), 1 < B, A <= B, A > B.", &[0, 1, 2, 3]),
        (":- pick(A), item(B), B > 0, A = B+1, B = A+1.", &[0, 1, 2, 3]),
        ("odd(X) :- 0 < X < Y < 3. :- pick(I), odd(I).", &[0, 2, 3]),
        (":- pick(I), I != 0xF - 0xC.", &[3]),
    ];
    for (rules, expected) in cases {
        assert_eq!(picks(&format!("{GUESS}{rules}")), expected, "{rules}");
    }
}

#[test]
fn an_included_file_is_read_as_carefully() {
    let scratch = Scratch::new();
    let included = scratch.file("part.lp", "% é\r\n:- pick(I), not I = 0xB - 10.\r\n");
    let text = format!("{GUESS}#include {included:?}.");
    assert_eq!(picks(&text), [1]);
    assert_eq!(chooser(&text).unwrap().includes(), [included]);
}

#[test]
fn the_output_is_what_clingo_would_show() {
    let guess = "{ go(I) : item(I) } = 1. :~ go(I). [I@1]";
    assert_eq!(picks(&format!("{guess} pick(I) :- item(I). #show. #show pick(I+1) : go(I).")), [1]);
    assert_eq!(picks(&format!("{guess} best(pick(I)) :- go(I). #show X : best(X).")), [0]);
    assert_eq!(picks(&format!("{guess} pick(I) :- go(I). #show. #show I : go(I).")), [0]);
    let both =
        chooser(&format!("{guess} pick(3). #show pick(I) : go(I).")).unwrap().choose(&items(2), 0, Detail::Choice);
    assert!(matches!(both, Err(Error::NotOneOutput { found, .. }) if found == "pick(0) and pick(3)"));
}

#[test]
fn an_input_is_supplied_unless_a_rule_of_the_base_derives_it() {
    let wants_labels =
        |rules: &str| chooser(&format!("{GUESS}{rules}")).unwrap().wanted().contains(&Signature::new("label", 2));
    assert!(wants_labels("not label(I,1) :- pick(I)."));
    assert!(wants_labels("{ seen(I) : label(I,1) }."));
    assert!(wants_labels("#external label(0,1). :- label(0,1)."));
    assert!(wants_labels(":- label(0,1). #program later. label(0,2). x :- unknown."));
    assert!(!wants_labels("1 = #count { I : label(I,1) : item(I) }."));
    assert!(!wants_labels("#program later. :- label(0,1)."));
}

#[test]
fn warnings_come_once_each_with_their_places() {
    let rules = ":~ pick(I). [a@1]\nbig(I/0) :- item(I).\n:- item(I), #count { I : pick(I) } > 1.\n:- label(_,_).\n#program step(t).";
    let mut chooser = chooser(&format!("{GUESS}{rules}")).unwrap();
    for detail in [Detail::Choice, Detail::Options] {
        chooser.choose(&items(3), 0, detail).unwrap();
    }
    insta::assert_snapshot!(chooser.warnings().iter().join("\n"));
    assert_eq!(chooser.warnings()[0].kind, Mistake::UndefinedOperation);
}

#[test]
fn weights_that_overflow_are_named() {
    for rules in [":~ pick(0). [2147483647@1,a] :~ pick(0). [1@1,b]", ":- #sum { 2147483647,I : pick(I) } > 5."] {
        let error = chooser(&format!("{GUESS}{rules}")).unwrap().choose(&items(3), 0, Detail::Choice).unwrap_err();
        assert!(matches!(error, Error::Failed { kind: Failure::Overflow, .. }), "{error}");
    }
}

#[test]
fn a_fact_with_a_bad_name_is_refused() {
    let mut chooser = chooser(GUESS).unwrap();
    for name in ["fish-pie", "Soup", "two words", "not", "_", "crêpe", "a). b(c", "7up"] {
        let refused = chooser.choose(&[Term::atom("item", [name.into()])], 0, Detail::Choice);
        assert!(matches!(refused, Err(Error::BadTerm { term, .. }) if term.contains(name)), "{name}");
        assert!(Term::constant(name).is_err());
        let text = [Term::text(name)];
        let chosen = chooser.choose(&[Term::atom("item", text.clone())], 0, Detail::Choice).unwrap().chosen;
        assert_eq!(chosen.arguments(), text);
    }
    assert!(matches!(chooser.choose(&[7.into()], 0, Detail::Choice), Err(Error::BadTerm { .. })));

    let negated = Term::function(format!("-{}", "fish_pie'"), [i32::MIN.into()]).unwrap();
    let chosen = chooser.choose(&[Term::atom("item", [negated.clone()])], 0, Detail::Choice).unwrap().chosen;
    assert_eq!(chosen.arguments(), [negated]);
}

#[test]
fn a_verdict_claims_no_more_than_was_found_out() {
    let verdict = |rules: &str, detail| {
        chooser(&format!("{GUESS}{rules}")).unwrap().choose(&items(2), 0, detail).unwrap().verdict()
    };
    for detail in [Detail::Choice, Detail::Costs] {
        assert_eq!(verdict(":~ pick(I). [I@1]", detail), Verdict::Best);
        assert_eq!(verdict("", detail), Verdict::Tie);
    }
    assert_eq!(verdict(":- pick(1).", Detail::Options), Verdict::Forced);
}

#[test]
fn all_who_charge_a_shared_tuple_are_named() {
    let mut chooser = chooser(&format!("{GUESS}:~ pick(1). [1@1]\n:~ pick(I), I > 0. [1@1]")).unwrap();
    let choice = chooser.choose(&items(2), 0, Detail::Options).unwrap();
    assert_eq!((choice.options[1].cost_at(1), choice.deciding_constraints()), (Some(1), vec![0, 1]));
}
