//! A minimal set of constraints that clash, by deletion: first among the statements, and then among their instances.

use std::fmt;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    relax::{Relaxed, Test, derives_negation},
    rewrite::{instantiate, number_of, variables_of},
};
use crate::{
    asp::{
        Error, Rule, Term,
        clingo::{Attribute, Kind, Literal},
    },
    text::plain,
};

/// The instances are made fewer by at most so many searches, of so many conflicts each.
const INSTANCE_EFFORT: Effort = Effort { searches: 400, conflicts: Some(2000) };
const ALL_EFFORT: Effort = Effort { searches: usize::MAX, conflicts: None };
/// With more instances than this, it pays to ground again with those of a first core.
const MANY_INSTANCES: usize = 300;
/// So many instances of one statement are listed.
const MAX_LISTED: usize = 1000;
/// So many of those are printed.
const MAX_PRINTED: usize = 8;

#[derive(Clone, Copy)]
struct Effort {
    searches: usize,
    conflicts: Option<u64>,
}

/// Why no answer exists, or none with some atom.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Conflict {
    /// Statements that clash even when every other constraint and bound is left out.
    #[serde(rename = "conflict")]
    pub clashes: Vec<Clash>,
    /// Whether none of them can be left out. Only a time limit makes this false.
    pub minimal: bool,
    /// Whether none of their instances can be left out either.
    pub minimal_instances: bool,
}

/// One statement of a [`Conflict`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Clash {
    /// The statement.
    #[serde(flatten)]
    pub rule: Rule,
    /// What about it takes part.
    pub kind: ClashKind,
    /// The ground instances that matter, up to 1,000. For an odd loop, the loop.
    pub instances: Vec<String>,
}

/// The ways in which a statement can destroy answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ClashKind {
    /// It is a constraint.
    Constraint,
    /// It is a choice rule with bounds.
    Bounds,
    /// It makes an atom depend on its own negation.
    OddLoop,
    /// It derives `-p` where `p` holds.
    Contradiction,
}

impl Relaxed<'_> {
    /// Why no answer of the whole program holds the `given` literals. No instances are listed.
    pub fn conflict(&mut self, given: &[Literal]) -> Result<Conflict, Error> {
        self.clashing_statements(given, |_, _| Ok((Vec::new(), true)))
    }

    /// Why there is no answer, or none with `atom`, down to the instances that matter.
    pub fn conflict_with_instances(&mut self, atom: Option<&Term>) -> Result<Conflict, Error> {
        let given = self.literal_of(atom)?;
        self.clashing_statements(&given, |relaxed, blamed| relaxed.clashing_instances(atom, blamed))
    }

    fn literal_of(&mut self, atom: Option<&Term>) -> Result<Vec<Literal>, Error> {
        let literal = atom.map(|atom| self.control.literal(atom)).transpose().map_err(self.program.solver_failure())?;
        Ok(Vec::from_iter(literal.flatten()))
    }

    /// The `given` assumptions, and those that keep every rule.
    fn with_all_rules(&self, given: &[Literal]) -> Vec<Literal> {
        given.iter().chain(self.skippable.values()).copied().collect()
    }

    /// Some instances of the `blamed` statements that leave no answer with `atom`, and whether they are minimal.
    fn clashing_instances(&mut self, atom: Option<&Term>, blamed: &[usize]) -> Result<(Vec<Term>, bool), Error> {
        let mut instances = self.instances()?;
        let is_large = instances.len() > MANY_INSTANCES;
        instances.retain(|(instance, _)| blamed.contains(&number_of(instance)));
        if !is_large {
            return self.fewer_instances(atom, instances, INSTANCE_EFFORT);
        }
        let (core, _) = self.fewer_instances(atom, instances, Effort { searches: 1, ..INSTANCE_EFFORT })?;
        let mut narrowed = self.narrowed(&core)?;
        let instances = narrowed.instances()?;
        narrowed.fewer_instances(atom, instances, INSTANCE_EFFORT)
    }

    fn fewer_instances(
        &mut self,
        atom: Option<&Term>,
        mut instances: Vec<(Term, Literal)>,
        effort: Effort,
    ) -> Result<(Vec<Term>, bool), Error> {
        let given = self.literal_of(atom)?;
        let assumptions = instances.iter().map(|&(_, literal)| literal).collect();
        let (needed, is_minimal) = self.minimise(&self.with_all_rules(&given), assumptions, effort)?;
        instances.retain(|(_, literal)| needed.contains(literal));
        Ok((instances.into_iter().map(|(instance, _)| instance).collect(), is_minimal))
    }

    /// `instances_of` is given the numbers of the statements that clash.
    fn clashing_statements(
        &mut self,
        given: &[Literal],
        instances_of: impl FnOnce(&mut Self, &[usize]) -> Result<(Vec<Term>, bool), Error>,
    ) -> Result<Conflict, Error> {
        let constraints = self.constraints.values().copied().collect();
        let (enforced, minimal) = self.minimise(&self.with_all_rules(given), constraints, ALL_EFFORT)?;
        let blamed = self.constraints.iter().filter(|(_, literal)| enforced.contains(literal));
        let blamed = blamed.map(|(&number, _)| number).collect_vec();
        let (instances, minimal_instances) = instances_of(self, &blamed)?;

        let mut clashes = Vec::new();
        for number in blamed {
            let statement = &self.program.statements[number];
            let (rule, variables) = (self.program.sources.rule(statement), variables_of(statement));
            let own = instances.iter().filter(|atom| number_of(atom) == number).take(MAX_LISTED);
            let instances = own.map(|atom| instantiate(&rule.text, &variables, atom.arguments()[1].arguments()));
            let is_plain = statement.child(Attribute::Head).is(Kind::Literal);
            let kind = if is_plain { ClashKind::Constraint } else { ClashKind::Bounds };
            clashes.push(Clash { instances: instances.collect(), rule, kind });
        }
        let given = [given, &enforced.into_iter().sorted().collect_vec()].concat();
        clashes.extend(self.destructive_rules(given, clashes.is_empty())?);
        Ok(Conflict { clashes, minimal, minimal_instances })
    }

    /// The rules on odd loops without which the `given` assumptions would have an answer. If nothing
    /// else is to blame, those that derive classical negations are tried too.
    fn destructive_rules(&mut self, mut given: Vec<Literal>, is_unexplained: bool) -> Result<Vec<Clash>, Error> {
        let loops = self.odd_loops()?;
        let mut suspects = Vec::new();
        for (&number, &kept) in &self.skippable {
            let negates = is_unexplained && derives_negation(&self.program.statements[number]);
            if loops.contains_key(&number) || negates { suspects.push((number, kept)) } else { given.push(kept) }
        }
        let (needed, _) = self.minimise(&given, suspects.iter().map(|&(_, kept)| kept).collect(), ALL_EFFORT)?;
        let clash = |(number, _): (usize, Literal)| Clash {
            rule: self.program.sources.rule(&self.program.statements[number]),
            kind: if loops.contains_key(&number) { ClashKind::OddLoop } else { ClashKind::Contradiction },
            instances: loops.get(&number).cloned().into_iter().collect(),
        };
        Ok(suspects.into_iter().filter(|(_, kept)| needed.contains(kept)).map(clash).collect())
    }

    /// A subset of the `open` assumptions that has no answer beside the `given` ones, as the whole has
    /// none, and whether it is minimal.
    fn minimise(
        &mut self,
        given: &[Literal],
        mut open: Vec<Literal>,
        effort: Effort,
    ) -> Result<(FxHashSet<Literal>, bool), Error> {
        let mut needed = Vec::new();
        let mut is_minimal = true;
        // The first search leaves out nothing, to get the solver's core. Later ones leave out more while that works.
        let mut at_once = 0;
        for _ in 0..effort.searches {
            if open.is_empty() {
                break;
            }
            let kept = &open[..open.len().saturating_sub(at_once)];
            match self.test(&[given, &needed, kept].concat(), effort.conflicts, |_| ())? {
                Test::Unsatisfiable(core) => {
                    let core: FxHashSet<Literal> = core.into_iter().collect();
                    let blamed = kept.iter().copied().filter(|literal| core.contains(literal)).collect_vec();
                    // clingo leaves an assumption out of its core if that is false from the start.
                    let is_core = blamed.len() < kept.len()
                        && matches!(
                            self.test(&[given, &needed, &blamed].concat(), effort.conflicts, |_| ())?,
                            Test::Unsatisfiable(_)
                        );
                    open = if is_core { blamed } else { kept.to_vec() };
                    at_once = if is_core { 1 } else { (2 * at_once).max(1) };
                }
                Test::Satisfiable(()) if at_once > 1 => at_once /= 2,
                Test::Satisfiable(()) => needed.extend(open.pop()),
                Test::Unknown => {
                    is_minimal = false;
                    break;
                }
            }
        }
        let is_minimal = is_minimal && open.is_empty();
        Ok((needed.into_iter().chain(open).collect(), is_minimal))
    }
}

/// A sentence, and then each statement with its instances.
impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.clashes.len() {
            0 => return f.write_str("No constraint is to blame: the other statements clash by themselves."),
            _ if !self.minimal => {
                f.write_str("These statements clash, and the time ran out before they were made fewer:")?
            }
            1 => f.write_str("This statement alone is the cause:")?,
            count => write!(f, "These {count} statements clash, and none of them can be left out:")?,
        }
        for Clash { rule, kind, instances } in &self.clashes {
            write!(f, "\n  {rule}")?;
            match kind {
                ClashKind::OddLoop => {
                    write!(f, "\n      is on an odd loop through negation: {}", plain(&instances.join("")))?
                }
                ClashKind::Contradiction => write!(f, "\n      derives the classical negation of an atom that holds")?,
                _ if *instances == [rule.text.as_str()] => {}
                _ => {
                    for instance in instances.iter().take(MAX_PRINTED) {
                        write!(f, "\n      {}", plain(instance))?;
                    }
                    if instances.len() > MAX_PRINTED {
                        write!(f, "\n      and {} more", instances.len() - MAX_PRINTED)?;
                    }
                }
            }
        }
        if self.minimal && !self.minimal_instances {
            write!(f, "\nSome of these instances may not be needed.")?;
        }
        Ok(())
    }
}
