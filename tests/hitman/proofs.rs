//! Proofs entail their claims, need every premise, and read well.

use itertools::Itertools;
use ludologic::{
    grid::{Cell, Grid},
    hitman::{self, Action, Content, Contents, Map, Options, Premise, Recipe, Strategy},
};

use crate::{eager::Eager, solve};

fn entails(premises: &[&Premise], seen: &Grid<bool>, cell: Cell, claim: Contents) -> bool {
    entails_with(&[], premises, seen, (cell, claim))
}

fn entails_with(
    facts: &[(Cell, Contents)],
    premises: &[&Premise],
    seen: &Grid<bool>,
    (cell, claim): (Cell, Contents),
) -> bool {
    let mut eager = Eager::new(seen.width(), seen.height());
    for &(cell, contents) in facts {
        eager.count(1, contents, [cell]);
    }
    for premise in premises {
        match **premise {
            Premise::Observed { observation, .. } => eager.observe(observation),
            Premise::Total { kind, total, seen: found } => {
                eager.count(total - found, kind, seen.cells().filter(|&cell| !seen[cell]))
            }
        }
    }
    eager.count(0, claim, [cell]);
    eager.kb.solve(&[]).unwrap().is_none()
}

#[test]
fn a_chain_of_small_steps_reaches_the_same_claim() {
    let mut longest = 0;
    for seed in 0..4 {
        let map =
            Recipe { rows: 5, columns: 6, guards: 0.12, civilians: 0.08, ..Recipe::default() }.generate(seed).unwrap();
        let explorer = hitman::walk(&map, Options::default(), |_| true).unwrap();
        let mut seen = map.grid().map(|_| false);
        for (number, step) in explorer.steps().iter().enumerate() {
            for &(cell, _) in &step.saw {
                seen[cell] = true;
            }
            for news in &step.deduced {
                let proof = explorer.knowledge().prove(news.cell, news.after, number).unwrap().unwrap();
                let chain = explorer.knowledge().in_steps(&proof, number).unwrap();
                let mut known = seen.map(|_| Contents::ANY);
                for link in &chain {
                    assert!(link.facts.iter().all(|&(cell, contents)| known[cell].implies(contents)), "{chain:?}");
                    for &(cell, contents) in &link.conclusions {
                        assert!(entails_with(
                            &link.facts,
                            &link.premises.iter().collect_vec(),
                            &seen,
                            (cell, contents)
                        ));
                        known[cell] = known[cell] & contents;
                    }
                }
                assert!(known[news.cell].implies(news.after), "{chain:?}");
                longest = longest.max(chain.len());
            }
        }
    }
    assert!(longest > 5, "{longest}");
}

#[test]
fn each_proof_entails_its_claim_and_no_premise_can_be_dropped() {
    let (mut longest, mut with_totals) = (0, 0);
    for seed in 0..8 {
        let map =
            Recipe { rows: 5, columns: 6, guards: 0.12, civilians: 0.08, ..Recipe::default() }.generate(seed).unwrap();
        let explorer = hitman::walk(&map, Options::default(), |_| true).unwrap();
        let mut seen = map.grid().map(|_| false);
        for (number, step) in explorer.steps().iter().enumerate() {
            step.saw.iter().for_each(|saw| seen[saw.0] = true);
            for news in &step.deduced {
                let premises = explorer.knowledge().prove(news.cell, news.after, number).unwrap().unwrap().premises;
                assert!(entails(&premises.iter().collect_vec(), &seen, news.cell, news.after), "{premises:?}");
                assert!(
                    premises
                        .iter()
                        .combinations(premises.len() - 1)
                        .all(|fewer| !entails(&fewer, &seen, news.cell, news.after)),
                    "{premises:?}"
                );
                assert!(
                    number == 0 || explorer.knowledge().prove(news.cell, news.after, number - 1).unwrap().is_none()
                );
                longest = longest.max(premises.len());
                with_totals += premises.iter().filter(|premise| matches!(premise, Premise::Total { .. })).count();
            }
        }
    }
    assert!(longest > 6 && with_totals > 5, "{longest} {with_totals}");
}

#[test]
fn the_two_worlds_of_an_undetermined_cell_fit_every_status_and_the_odds_fit_the_deductions() {
    for seed in 0..30 {
        let map =
            Recipe { guards: 0.1, civilians: 0.05 * (seed % 3) as f64, ..Recipe::default() }.generate(seed).unwrap();
        let options = Options { strategy: Strategy::Nearest, ..Options::default() };
        let mut explorer = hitman::walk(&map, options, |explorer| explorer.steps().len() <= 2 * seed as usize).unwrap();
        let actions: Vec<Action> = explorer.steps().iter().filter_map(|step| step.action).collect();
        let statuses = |map: &Map| crate::statuses(map, &actions).collect_vec();
        for (cell, possible) in
            explorer.knowledge().possible().clone().iter().filter(|(_, possible)| possible.single().is_none())
        {
            let chances = explorer.knowledge().odds().at(cell);
            assert!((chances.of(*possible) - 1.0).abs() < 1e-4 && chances.of(!*possible) == 0.0);
            let worlds = explorer.explain(cell).unwrap().worlds;
            assert_ne!(worlds[0].grid()[cell], worlds[1].grid()[cell]);
            worlds
                .iter()
                .for_each(|world| assert_eq!(statuses(world), statuses(&map), "seed {seed}, {cell}:\n{world}"));
        }
    }
}

#[test]
fn the_odds_of_a_person_are_calibrated() {
    let mut bins = [(0.0, 0.0, 0.0); 4];
    for map in (0..60).map(|seed| Recipe::default().generate(seed).unwrap()) {
        let tally = |explorer: &hitman::Explorer| {
            let odds = explorer.knowledge().odds();
            for (cell, _) in
                explorer.knowledge().possible().iter().filter(|(_, possible)| possible.leaves_open(Contents::PERSON))
            {
                let (chance, truth): (f32, Content) = (odds.at(cell).of(Contents::PERSON), map.grid()[cell]);
                let bin = &mut bins[(chance * 3.99) as usize];
                *bin = (bin.0 + 1.0, bin.1 + chance, bin.2 + f32::from(truth.is(Contents::PERSON)));
            }
            true
        };
        hitman::walk(&map, Options { strategy: Strategy::Nearest, ..Options::default() }, tally).unwrap();
    }
    assert!(bins.iter().all(|(count, said, found)| (said - found).abs() / count < 0.1), "{bins:?}");
}

#[test]
fn explanations() {
    let explain = |map: &str, cell, step| {
        solve(&["explain", &format!("maps/{map}.txt"), cell, "--step", step, "--strategy", "nearest"])
    };
    insta::assert_snapshot!("undetermined", explain("6x7", "3,2", "8").succeeds());
    insta::assert_snapshot!("by_gaze", explain("8x8-watched", "2,1", "6").succeeds());
    explain("6x7", "9,9", "8").refuses(&["off the map"]);
    explain("6x7", "1,1", "999").refuses(&["ends at step"]);
}
