//! The knowledge base against truth tables.

use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;
use ludologic::sat::{Error, ExternalSolver, FiniteVar, KnowledgeBase, Lit, SolverFault};

use crate::common::Scratch;

const VARS: usize = 9;

/// A literal as the truth table knows it: a variable's number and the value that makes it true.
type Plain = (usize, bool);

fn holds(world: u32, (var, value): Plain) -> bool {
    (world >> var & 1 == 1) == value
}

/// Tells a knowledge base and a truth table the same random things, and compares their answers.
fn random_session(mut kb: KnowledgeBase, seed: u64) {
    let mut rng = Rng::with_seed(seed);
    let vars = (0..VARS).map(|var| kb.proposition(format!("p{var}"))).collect_vec();
    let lits = |plain: &[Plain]| plain.iter().map(|&(var, value)| vars[var].with_value(value)).collect_vec();
    let some = |rng: &mut Rng, most: usize| {
        let count = rng.usize(1..=most);
        rng.choose_multiple(0..VARS, count).into_iter().map(|var| (var, rng.bool())).collect_vec()
    };
    let mut worlds = (0..1 << VARS).collect_vec();
    while !worlds.is_empty() {
        let (plain, count) =
            (some(&mut rng, VARS), |world, plain: &[Plain]| plain.iter().filter(|&&lit| holds(world, lit)).count());
        let k = count(worlds[rng.usize(..worlds.len())], &plain) + usize::from(rng.u8(..10) == 0);
        let range = match rng.u8(..5) {
            0 => (kb.at_least(k, lits(&plain)), k..=VARS).1,
            1 => (kb.at_most(k, lits(&plain)), 0..=k).1,
            2 => (kb.exactly(k, lits(&plain)), k..=k).1,
            3 => (kb.add_clause(lits(&plain)), 1..=VARS).1,
            _ => {
                let switch = kb.fresh();
                kb.count_if(switch, k..=k, lits(&plain));
                assert_eq!(
                    kb.solve(&[switch]).unwrap().is_some(),
                    worlds.iter().any(|&world| count(world, &plain) == k)
                );
                kb.add_clause([!switch]);
                0..=VARS
            }
        };
        worlds.retain(|&world| range.contains(&count(world, &plain)));

        let assumed = &some(&mut rng, 3)[1..];
        let fitting = |assumed: &[Plain]| {
            worlds.iter().copied().filter(|&world| count(world, assumed) == assumed.len()).collect_vec()
        };
        let is_forced = |assumed: &[Plain], lit: Plain| fitting(assumed).iter().all(|&world| holds(world, lit));
        let forced = (0..VARS).cartesian_product([true, false]).filter(|&lit| is_forced(assumed, lit)).collect_vec();
        match kb.forced(&lits(assumed), &vars) {
            Err(Error::Contradiction) => assert!(fitting(assumed).is_empty(), "seed {seed}"),
            found => assert_eq!(found.unwrap(), lits(&forced), "seed {seed}"),
        }

        let (premises, claim) = (some(&mut rng, VARS), some(&mut rng, 1));
        let core = kb.explain(&lits(&premises), lits(&claim)[0]).unwrap();
        assert_eq!(core.is_some(), is_forced(&premises, claim[0]), "seed {seed}");
        if let Some(core) = core {
            let core = premises.into_iter().filter(|&premise| core.contains(&lits(&[premise])[0])).collect_vec();
            assert!(is_forced(&core, claim[0]), "seed {seed}");
            assert!(
                (0..core.len()).all(|i| !is_forced(&[&core[..i], &core[i + 1..]].concat(), claim[0])),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn random_sessions_agree_with_a_truth_table() {
    (0..600).for_each(|seed| random_session(KnowledgeBase::new(), seed));
}

#[test]
#[ignore = "needs cadical"]
fn an_external_solver_agrees_with_a_truth_table() {
    (0..3).for_each(|seed| random_session(KnowledgeBase::with_solver(ExternalSolver::new("cadical")), seed));
}

#[test]
fn a_finite_variable_keeps_exactly_the_values_that_fit() {
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let mut kb = KnowledgeBase::new();
        let mut vars = [0, 1].map(|_| FiniteVar::new(0xff));
        let truth = [rng.u32(..8), rng.u32(..8)];
        let mut worlds = (0..8).cartesian_product(0..8).map(<[u32; 2]>::from).collect_vec();
        for round in 0..8 {
            let sets = [rng.u32(..256), rng.u32(..256)];
            let count = |world: [u32; 2]| (sets[0] >> world[0] & 1) + (sets[1] >> world[1] & 1);
            let lits = [0, 1].map(|i| vars[i].within(&mut kb, sets[i], || format!("{i} in set {round}")));
            kb.exactly(count(truth) as usize, lits);
            worlds.retain(|&world| count(world) == count(truth));
            for (i, var) in vars.iter_mut().enumerate() {
                let blocks = var.blocks().iter().map(|block| block.1).collect_vec();
                kb.forced(&[], &blocks).unwrap().into_iter().for_each(|lit| kb.add_clause([lit]));
                assert_eq!(var.narrow(&mut kb), worlds.iter().fold(0, |set, world| set | 1 << world[i]), "seed {seed}");
            }
        }
    }
}

#[test]
fn finite_variables_share_no_proposition_whatever_its_name() {
    let mut kb = KnowledgeBase::new();
    let taken = kb.proposition("even");
    let mut dice = [0, 1].map(|_| FiniteVar::new(0b111111));
    let [first, second] = dice.each_mut().map(|die| die.within(&mut kb, 0b101010, || "even".into()));
    let low = dice[0].within(&mut kb, 0b000111, || "even".into());
    kb.exactly(4, [taken, !first, second, low]);
    assert_eq!(dice.each_mut().map(|die| die.narrow(&mut kb)), [0b000101, 0b101010]);
    assert!([taken, first, second, low].map(|lit| kb.name(lit).unwrap()).iter().all_unique());
}

#[test]
fn a_thousand_forced_literals_take_two_solver_calls() {
    let mut kb = KnowledgeBase::new();
    let chain = (0..1000).map(|_| kb.fresh()).collect_vec();
    chain.iter().tuple_windows().for_each(|(&a, &b)| kb.add_clause([!a, b]));
    assert_eq!(kb.forced(&chain[..1], &chain).unwrap(), chain);
    assert_eq!(kb.statistics().solver_calls, 2);
}

#[test]
fn counts_stay_compact_at_either_end() {
    for count in [10, 390] {
        let mut kb = KnowledgeBase::new();
        let lits = (0..400).map(|_| kb.fresh()).collect_vec();
        kb.exactly(count, lits.clone());
        assert!(kb.statistics().clauses < 400 * 10 * 3, "{:?}", kb.statistics());
        let model = kb.solve(&[]).unwrap().unwrap();
        assert_eq!(lits.iter().filter(|&&lit| model.holds(lit)).count(), count);
    }
}

#[test]
fn the_export_names_its_variables() {
    let mut kb = KnowledgeBase::new();
    let [rain, wet] = ["it rains", "wet\ngrass"].map(|name| kb.proposition(name));
    kb.add_clause([!rain, wet]);
    assert_eq!((kb.proposition("it rains"), kb.name(!rain), kb.name(Lit::TRUE)), (rain, Some("it rains"), None));
    let mut text = Vec::new();
    kb.write_dimacs(&mut text).unwrap();
    assert_eq!(String::from_utf8(text).unwrap(), "c 1 true\nc 2 it rains\nc 3 wet grass\np cnf 3 2\n1 0\n-2 3 0\n");
}

#[test]
#[cfg_attr(windows, ignore = "needs a Unix shell")]
fn a_faulty_solver_is_a_clear_error() {
    let scratch = Scratch::new();
    let faults = [
        ("kill -SEGV $$", "SIGSEGV"),
        ("echo cannot parse >&2; exit 1", "cannot parse"),
        ("true", "without an answer"),
        ("sleep 60", "no answer within"),
        ("yes c thinking", "no answer within"),
        ("echo s UNKNOWN", "UNKNOWN"),
        ("echo s SATISFIABLE", "no `v … 0` model"),
        ("echo s SATISFIABLE; echo v -1 -2 3 0", "does not satisfy"),
        ("echo s SATISFIABLE; echo v 99 0", "`99`"),
    ];
    let scripts = faults.iter().enumerate().map(|(i, (body, words))| (scratch.script(&i.to_string(), body), *words));
    for (program, words) in scripts.chain([(scratch.path("missing"), "could not be started")]) {
        let mut kb = KnowledgeBase::with_solver(ExternalSolver {
            time_limit: Duration::from_secs(1),
            ..ExternalSolver::new(program)
        });
        let either = [kb.fresh(), kb.fresh()];
        kb.add_clause(either);
        let message = kb.entails(&[], either[0]).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}

#[test]
fn the_kind_of_a_solvers_fault_is_a_field() {
    let mut kb = KnowledgeBase::with_solver(ExternalSolver::new("no/such/solver"));
    let lit = kb.fresh();
    let error = kb.entails(&[], lit).unwrap_err();
    let Error::Solver { fault: SolverFault::Start(cause), .. } = &error else { panic!("{error}") };
    assert_eq!(cause.kind(), std::io::ErrorKind::NotFound);
}
