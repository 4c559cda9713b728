//! The chooser against clingo 5.8, on the random programs of `oracle.py`.
//!
//! `ASP_PROGRAMS=100000` runs that many in place of the quick sample.

use std::{
    collections::BTreeMap,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

use itertools::Itertools;
use ludologic::asp::{Candidate, Detail, Error};
use serde::Deserialize;

use crate::chooser;

/// For each pick that some answer holds, its least costs at levels 3 down to -1.
type Costs = BTreeMap<String, Vec<i64>>;

#[derive(Deserialize)]
struct Case {
    seed: u64,
    program: String,
    best: Costs,
}

/// The optimal picks, and the costs of every pick.
fn solve(program: &str) -> Result<(Vec<String>, Costs), Error> {
    let mut chooser = chooser(program)?;
    let (quick, full) = match chooser.choose(&[], 0, Detail::Choice) {
        Err(Error::NoAnswer { .. }) => return Ok(Default::default()),
        quick => (quick?, chooser.choose(&[], 0, Detail::Options)?),
    };
    assert_eq!(quick.ties, full.ties, "{program}");
    let costs = |option: &Candidate| {
        let costs = (-1..=3).rev().map(|level| option.cost_at(level)).collect::<Option<_>>()?;
        Some((option.atom.to_string(), costs))
    };
    Ok((full.ties.iter().map(ToString::to_string).collect(), full.options.iter().filter_map(costs).collect()))
}

#[test]
#[ignore = "needs Python with clingo 5.8"]
fn choices_and_costs_are_those_of_a_current_clingo() {
    let count = std::env::var("ASP_PROGRAMS").unwrap_or("2000".into());
    let mut oracle =
        Command::new("python3").args(["tests/asp/oracle.py", "0", &count]).stdout(Stdio::piped()).spawn().unwrap();
    let (mut compared, mut differing) = (0, Vec::new());
    for line in BufReader::new(oracle.stdout.take().unwrap()).lines() {
        let Case { seed, program, best } = serde_json::from_str(&line.unwrap()).unwrap();
        let optimal = best.keys().filter(|&pick| best.get(pick) == best.values().min()).cloned().collect_vec();
        let (found, expected) = (solve(&program), Ok((optimal, best)));
        if found != expected {
            eprintln!("seed {seed}\n{program}\nfound    {found:?}\nexpected {expected:?}\n");
            differing.push(seed);
        }
        compared += 1;
    }
    assert!(oracle.wait().unwrap().success());
    assert_eq!((compared.to_string(), differing), (count, Vec::new()));
}
