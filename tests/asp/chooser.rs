//! The chooser against sorting.

use fastrand::Rng;
use itertools::Itertools;
use ludologic::asp::{Detail, Signature, Term, Verdict};

use crate::{chooser, items};

#[test]
fn choices_and_costs_equal_a_lexicographic_sort() {
    let mut chooser = chooser("{ pick(I) : item(I) } = 1. :~ pick(I), price(I,L,W). [W@L]").unwrap();
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        // Levels with gaps, a negative one, and some that ground to nothing.
        let levels = [7, 2, 0, -3].into_iter().filter(|_| rng.bool()).collect_vec();
        let prices = (0..rng.i32(1..6)).map(|_| levels.iter().map(|_| rng.i32(-1..2)).collect_vec()).collect_vec();
        let mut facts = items(prices.len() as i32);
        for (item, prices) in prices.iter().enumerate() {
            facts.extend(
                levels
                    .iter()
                    .zip(prices)
                    .map(|(&level, &price)| Term::atom("price", [item.into(), level.into(), price.into()])),
            );
        }

        let choice = chooser.choose(&facts, seed, Detail::Options).unwrap();
        let best = prices
            .iter()
            .positions(|price| Some(price) == prices.iter().min())
            .map(|item| Term::atom("pick", [item.into()]));
        assert_eq!(choice.ties, best.collect_vec());
        assert_eq!(choice.options.len(), prices.len());
        for option in &choice.options {
            let costs = levels.iter().map(|&level| option.cost_at(level).unwrap() as i32).collect_vec();
            assert_eq!(costs, prices[option.atom.arguments()[0].number().unwrap() as usize]);
        }
        let verdict = prices.iter().sorted().next_tuple().map_or(Verdict::Forced, |(best, next)| {
            (0..levels.len()).find(|&i| best[i] != next[i]).map_or(Verdict::Tie, |i| Verdict::Level(levels[i]))
        });
        assert_eq!(choice.verdict(), verdict);
        assert_eq!(chooser.choose(&facts, seed, Detail::Choice).unwrap().chosen, choice.chosen);
        assert_eq!(chooser.choose(&facts, seed, Detail::Costs).unwrap().options, choice.options[..1]);
    }
}

#[test]
fn seeds_reach_every_tie_even_among_very_many_answers() {
    let mut chooser = chooser("{ pick(I) : item(I) } = 1. { noise(1..40) }.").unwrap();
    assert_eq!((0..30).map(|seed| chooser.choose(&items(3), seed, Detail::Choice).unwrap().chosen).unique().count(), 3);
}

#[test]
fn equal_tuples_are_paid_once() {
    let mut chooser = chooser("pick(0). :~ item(I). [5@1] :~ item(0). [5@1] #maximize { 2@3,I : item(I) }.").unwrap();
    let paid = chooser.choose(&items(4), 0, Detail::Costs).unwrap().options.remove(0);
    assert_eq!((paid.cost_at(1), paid.cost_at(3)), (Some(5), Some(-8)));
}

#[test]
fn every_way_to_write_a_guess_works() {
    let styles = [
        "pick(I) | skip(I) :- item(I). :- #count{ I : pick(I) } != 1. :~ pick(I). [I@1, I]",
        "#const top = 2. { go(I) : item(I) } = 1. :~ go(I). [I@top] #show pick(I) : go(I). #show go/1.",
        "pick(M) :- M = #min { I : item(I) }, not -pick(M). -pick(1;2). #show. #program unused. pick(9).",
    ];
    for text in styles {
        assert_eq!(
            chooser(text).unwrap().choose(&items(3), 0, Detail::Options).unwrap().chosen.to_string(),
            "pick(0)",
            "{text}"
        );
    }
}

#[test]
fn only_what_is_mentioned_and_not_defined_is_wanted() {
    let chooser = chooser("% label(I,L)\nprice(1,1,1). { pick(I) : item(I), price(I,_,_) } = 1.").unwrap();
    assert_eq!(chooser.wanted(), [Signature::new("item", 1)]);
}

#[test]
fn text_stays_text() {
    let odd = Term::Text("\"). pick(1). % \\ \n é".into());
    let choice = chooser("pick(L) :- label(_,L).").unwrap().choose(
        &[Term::atom("label", [0.into(), odd.clone()])],
        0,
        Detail::Choice,
    );
    assert_eq!(choice.unwrap().chosen, Term::atom("pick", [odd]));
}

#[test]
fn mistakes_are_named_and_placed() {
    let mistakes = [
        "pick(I) :- item(I)\n:- pick(0).",
        "pick(I) :- not item(I).",
        "pick(I) :- itme(I).",
        "pick(I) :- item(I,_).",
        "pikc(I) :- item(I).",
        "pick(0). #show pic/1.",
        "pick(0). :- item(0).",
        "pick(I) :- item(I).",
        "pick(I) :- item(I), I > 9.",
        "pick(Y) :- item(X), &abs(X;Y).",
        "pick([1,2]).",
        "pick(0) v pick(1).",
        "pick(0).\n:~ pick(0). [1:2]",
        "pick(0).\n:~ pick(0).\n#show pick/1.",
        "pick(0).\n#show pick/1, item/1.",
        "pick(0).\npick(X)?\n",
        "%* a DLV2 comment\npick(0).",
        "pick(0).\0",
    ];
    let error = |text| chooser(text).and_then(|mut chooser| chooser.choose(&items(2), 0, Detail::Choice)).unwrap_err();
    insta::assert_snapshot!(mistakes.map(|text| format!("{text:?}\n{}\n", error(text))).join("\n"));
}
