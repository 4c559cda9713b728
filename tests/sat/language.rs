//! Sentences as people write them.

use itertools::Itertools;
use ludologic::{
    sat::{Question, Theory},
    text::InputErrorKind,
};

use crate::{answer, common::mutations, forced, refusal, theory};

fn are_equivalent(one: &str, other: &str) -> bool {
    answer(&format!("~(({one}) <=> ({other}))"), &Question::default()).consistent == Some(false)
}

#[test]
fn every_spelling_means_the_same() {
    let spellings: [(&str, &[&str]); 6] = [
        ("~p", &["¬p", "!p", "not p", "NOT p", "-p", "~~~p", "p => False", "p -> ⊥"]),
        ("p & q", &["p ∧ q", "p && q", "p /\\ q", "p and q", "p AND q", "exactly(2, p, q)", "[p & q & ⊤]"]),
        ("p | q", &["p ∨ q", "p || q", "p \\/ q", "p or q", "p v q", "AtLeast(1, p, q)", "at_most(1, ~p, ~q)"]),
        ("~p | q", &["p => q", "p ==> q", "p -> q", "p ⇒ q", "p→q", "p ⊃ q", "p implies q", "q <== p", "q <- p"]),
        ("(p & q) | (~p & ~q)", &["p <=> q", "p <-> q", "p <==> q", "p ⇔ q", "p ↔ q", "p ≡ q", "p iff q"]),
        ("~(p <=> q)", &["p xor q", "p ⊕ q", "exactly(1, p, q)"]),
    ];
    for (plain, others) in spellings {
        assert!(others.iter().all(|other| are_equivalent(plain, other)), "{plain}");
        assert!(!are_equivalent(plain, "p"));
    }
}

#[test]
fn precedence_is_the_textbooks() {
    assert!(are_equivalent("~a & b | c => d <=> e", "((((~a) & b) | c) => d) <=> e"));
    assert!(are_equivalent("a => b => c", "a => (b => c)"));
    assert!(are_equivalent("a | forall x in 1..2: p(x) & b", "a | (p(1) & p(2) & b)"));
}

#[test]
fn quantifiers_range_over_numbers_names_and_tuples() {
    let cases = [
        ("forall x in 1..3 where x != 2: p(x)", "p(1), p(3)"),
        ("n = 2\nfor all x in 1..n: ~p[x * n - 1]", "~p[1], ~p[3]"),
        ("∀ x ∈ {ann, bob}: x", "ann, bob"),
        ("E = {(a, b),\n  (b, c)}  # edges\nforall (x, y) in E: joined(x, y)", "joined(a,b), joined(b,c)"),
        ("forall x in 1..3: x < 3 => (p(x) => p(x + 1))\np(1)", "p(1), p(2), p(3)"),
        ("exists x in 1..3, y in x..3 if x + y = 6: q(x, y)", "q(3,3)"),
        ("exactly(0, p(x) for x in {-7 / 2, -7 % 2, abs(-5)})", "~p(-4), ~p(1), ~p(5)"),
        ("S = {x * x for x in 1..4}\nforall x in 3..5: p(x) <=> x in S", "~p(3), p(4), ~p(5)"),
        ("p(1, 2)\np[1,2] => \\\n  In(v)", "p(1,2), In(v)"),
    ];
    for (text, expected) in cases {
        assert_eq!(forced(text), expected, "{text}");
    }
    let queens = "forall r in 1..6: exactly(1, q(r,c) for c in 1..6)
        forall r, c, s, d in 1..6 where r < s and (c = d or abs(c - d) = s - r): ~q(r,c) | ~q(s,d)";
    assert_eq!(answer(queens, &Question { models: Some(9), ..Question::default() }).models.unwrap().len(), 4);
}

#[test]
fn each_instance_has_a_label_of_its_own() {
    let theory = theory(
        "row {r}: forall r in 1..2, d in {x}: p(r, d)\nforall r in 7..7: q(r)\nclue #1: a\nclue #1: b\nthere exists a thief: c",
    );
    let labels = ["row 1 (d=x)", "row 2 (d=x)", "line 2 (r=7)", "clue #1", "clue #1 (line 4)", "there exists a thief"];
    assert_eq!(theory.labels().collect_vec(), labels);
    assert_eq!(theory.sentence("row 2 (d=x)").unwrap(), "p(2, x)");
}

#[test]
fn comments_and_what_editors_leave_change_nothing() {
    let untidy = "# a title\n\n% a remark: x\n// another\n\t R1 :\u{a0}a.  # why\n;;\nR2: a => b;\n,,\nb => c,,";
    assert_eq!(forced(untidy), "a, b, c");
}

#[test]
fn a_mistake_has_its_line_and_column() {
    let cases = [
        ("a\nR2: b & (c | d", "line 2, column 9: this `(` is never closed"),
        ("a &\nb", "line 1, column 4: found the end of the line"),
        ("é & & b", "line 1, column 5: found `&`"),
        ("a | b)", "column 6: this `)` closes nothing"),
        ("My first rules", "column 4: found `first`; expected a connective such as & or =>; a title"),
        ("a ^ b", "column 3: `^` is `and` in some books"),
        ("a = b", "write <=>"),
        ("(a & c) = b", "write <=>"),
        ("a <= b", "<=="),
        ("wet :- rain", "Prolog"),
        ("forall x: p(x)", "expected `in`"),
        ("forall x in Digits: p(x)", "column 13: found `Digits`; expected a set"),
        ("forall x in 1..3: p(y + 1)", "column 21: found `y`; expected a number"),
        ("forall x in 1..3 where y = 1: p(x)", "column 24: `y` cannot be compared"),
        ("forall x in 1..3 where p: q(x)", "a condition on the variables"),
        ("forall (x, y) in 1..3: p(x)", "does not have 2 parts"),
        ("exactly(a, b)", "column 9: found `a`; expected a number"),
        ("p(1 / 0)", "divides by zero"),
        ("wumpus-alive", "words with _"),
        ("S = {1, 2\na", "line 1, column 5: this `{` is never closed"),
        ("n = 1\nn = 2", "line 2, column 1: `n` has a meaning already"),
        ("R1:", "column 4: found the end of the line"),
    ];
    for (text, expected) in cases {
        assert!(refusal(text).contains(expected), "{text}: {}", refusal(text));
    }
}

#[test]
fn what_is_too_large_is_refused() {
    let texts = [
        "(".repeat(100_000),
        "a => ".repeat(100_000) + "a",
        "a <=> ".repeat(100_000) + "a",
        "forall x in 1..999999999999: p(x)".into(),
        "exactly(20000, p(x) for x in 1..40000)".into(),
        "p(99999999999999999999)".into(),
    ];
    for text in texts {
        assert_eq!(text.parse::<Theory>().unwrap_err().kind, InputErrorKind::TooLarge);
    }
    let long = (0..20_000).map(|number| format!("x{number}")).join(" & ");
    assert_eq!(answer(&long, &Question::default()).forced.as_ref().unwrap().len(), 20_000);
    let nested = (0..90).map(|number| format!("(x{number} <=> ")).join("") + "y" + &")".repeat(90);
    assert!(forced(&nested).is_empty());
}

#[test]
fn a_name_that_looks_like_a_slip_gets_a_warning() {
    let warnings = |text: &str| theory(text).warnings().iter().join("; ");
    assert_eq!(warnings("raining => wet\nrainng"), "line 2, column 1: `rainng` occurs only once; is it `raining`?");
    assert!(warnings("ann | bob\n~ann | cy\n~Ann").contains("`Ann` occurs only once; is it `ann`?"));
    assert!(warnings("P11 | P12\n~P11\nQ11").contains("`Q11`"));
    assert!(warnings("likes(ann, tea)\nlikes(ann, jam) | liks(ann, jam)").contains("`liks`"));
    for fine in ["p & q => r", "R1: ~P11\nR2: B11 <=> (P12 | P21)", "door1 | door2", "cat | bat\n~cat | ~bat"] {
        assert_eq!(warnings(fine), "");
    }
    let asked = answer("raining", &Question::why("rainng"));
    assert_eq!(asked.warnings[0].message, "`rainng` is in no sentence; is it `raining`?");
}

#[test]
fn a_theory_can_be_told_more() {
    let theory = theory("S = 1..2\nrule: forall x in S: p(x) => q(x)").tell("fact: forall x in S: p(x)").unwrap();
    assert_eq!(theory.answer(&Question::why("forall x in S: q(x)")).unwrap().premises.unwrap().len(), 4);
}

#[test]
fn no_garbled_text_breaks_it() {
    let text = "S = {a, (1, 2), 1..2}\nl {x}: forall x in S where x != a: p[x] <=> exactly(1, q(y % 2) for y in 1..3) # c\n¬r \\\n ∨ s";
    let theories = mutations(text, 4000).filter_map(|text| text.parse::<Theory>().ok());
    let report = |theory: &Theory| theory.answer(&Question::steps()).unwrap().report(theory);
    assert!((200..3500).contains(&theories.filter(|theory| report(theory).contains("consistent")).count()));

    let plain = theory("a");
    let claims = mutations("~a => exists x in {1, 2}: p(x)", 1000);
    assert!((50..900).contains(&claims.filter(|claim| plain.answer(&Question::why(claim)).is_ok()).count()));
}
