//! Why no rule can derive an atom: for each rule with that head, the first literal of its body that cannot hold.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    relax::{Relaxed, Test},
    rewrite::{conjunction, global_variables, instantiate, number_of, term, tuple},
};
use crate::asp::{
    Error, Rule, Term,
    clingo::{Attribute, Kind, Literal, Node},
    errata::{as_written, is_safe},
    program::Program,
    syntax::{heads, is_simple, signatures},
};

/// `REACHES(Attempt, Length, Variables)` holds where so many of an attempt's literals do, and
/// `REACHES(Attempt, Length)` where they do for any values.
const REACHES: &str = "_ludologic_reaches";

/// A rule that has the atom in its head, and cannot derive it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Missing {
    /// The rule.
    #[serde(flatten)]
    pub rule: Rule,
    /// The literal of its body that never holds together with those before it.
    pub literal: String,
}

/// One way to derive the atom: a head, and the literals that it takes, each safe after those before it.
pub struct Attempt {
    number: usize,
    literals: Vec<Node>,
    /// The place of the literal that says that the head is the atom.
    matching: usize,
}

impl Program {
    /// The ways to derive `atom`, and our rules about them.
    pub fn attempts(&self, atom: &Term) -> Result<(Vec<Attempt>, Vec<Node>), Error> {
        let mut attempts = Vec::new();
        let mut rules = format!("{REACHES}(A,L) :- {REACHES}(A,L,_).\n");
        for (number, rule) in self.numbered(Kind::Rule) {
            for head in heads(rule) {
                let body = [rule.children(Attribute::Body), head.condition].concat();
                if body.is_empty() || !signatures(&term(&head.atom)).iter().any(|predicate| atom.is_of(predicate)) {
                    continue;
                }
                let matching = self.constraint(&format!("{} = {atom}", term(&head.atom)))?.child(Attribute::Body);
                let (simple, compound): (Vec<Node>, Vec<Node>) = body.into_iter().partition(is_simple);
                let literals = self.in_safe_order([vec![matching.clone()], simple, compound].concat())?;
                for length in 1..=literals.len() {
                    let (attempt, reached) = (attempts.len(), &literals[..length]);
                    let variables = tuple(global_variables(reached));
                    rules += &format!("{REACHES}({attempt},{length},{variables}) :- {}.\n", conjunction(reached));
                }
                let matching = literals.iter().position(|literal| *literal == matching).unwrap_or_default();
                attempts.push(Attempt { number, literals, matching });
            }
        }
        Ok((attempts, self.parse_ours(&rules)?))
    }

    fn constraint(&self, body: &str) -> Result<Node, Error> {
        Ok(self.parse_ours(&format!(":- {body}."))?.pop().expect("it was parsed"))
    }

    /// The literals in their order, but with each put off until its variables are bound.
    fn in_safe_order(&self, mut waiting: Vec<Node>) -> Result<Vec<Node>, Error> {
        let mut ordered = Vec::new();
        let mut next = 0;
        while next < waiting.len() {
            if is_safe(&self.constraint(&conjunction(ordered.iter().chain([&waiting[next]])))?) {
                ordered.push(waiting.remove(next));
                next = 0;
            } else {
                next += 1;
            }
        }
        Ok(ordered)
    }
}

impl Relaxed<'_> {
    /// Where each of the `attempts` fails, even with no constraint enforced.
    pub fn missing(&mut self, attempts: &[Attempt]) -> Result<Vec<Missing>, Error> {
        let (prefixes, instances) = (self.atoms(REACHES, 2)?, self.atoms(REACHES, 3)?);
        let rules_kept = self.skippable.values().copied().collect_vec();
        let mut missing = Vec::new();
        for (place, Attempt { number, literals, matching }) in attempts.iter().enumerate() {
            let mut values = Vec::new();
            for length in 1..=literals.len() {
                let is_this =
                    |(atom, _): &&(Term, Literal)| number_of(atom) == place && atom.arguments()[1] == length.into();
                let found = match prefixes.iter().find(is_this) {
                    Some(&(_, reaches)) => self.test(&[&rules_kept[..], &[reaches]].concat(), None, |model| {
                        instances.iter().filter(is_this).find(|&&(_, literal)| model.holds(literal))
                    })?,
                    None => Test::Unsatisfiable(Vec::new()),
                };
                match found {
                    Test::Satisfiable(Some((instance, _))) => values = instance.arguments()[2].arguments().to_vec(),
                    Test::Unsatisfiable(_) if length > matching + 1 => {
                        let (bound, failing) = (global_variables(&literals[..length - 1]), &literals[length - 1]);
                        let rule = self.program.sources.rule(&self.program.statements[*number]);
                        let written = as_written(failing);
                        missing.push(Missing { rule, literal: instantiate(&written, &bound, &values) });
                        break;
                    }
                    _ => break,
                }
            }
        }
        Ok(missing)
    }
}
