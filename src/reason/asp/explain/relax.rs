//! A program whose constraints can be switched off.
//!
//! `:- body.` becomes `BROKEN(Number, Variables) :- body.`, and is enforced by assuming that atom false.
//! The bounds of a choice rule are such a constraint too. A constraint only removes answers, so what
//! clashes goes on clashing when more are enforced.

use std::{collections::BTreeMap, ops::ControlFlow, time::Instant};

use itertools::Itertools;

use super::{
    odd_loops,
    rewrite::{body, conjunction, number_of, tuple, variables_of},
};
use crate::asp::{
    Error, Signature, Term,
    clingo::{Attribute, Control, Ending, Kind, Limit, Literal, Model, Node, Sign},
    errata,
    program::{NO_UNDEFINED_ATOMS, Program},
    recursion::predicates,
    syntax::{derived_atoms, positive_atom},
};

const BROKEN: &str = "_ludologic_broken";
/// Has the arguments of the only `BROKEN` atoms that are wanted.
const WANTED: &str = "_ludologic_wanted";
/// `SKIPPED(Number)` may be chosen freely, and switches off a rule that can destroy answers without being a constraint.
const SKIPPED: &str = "_ludologic_skipped";

/// A search of so few conflicts needs no deadline.
const BRIEF_CONFLICTS: u64 = 200;

/// clingo's signs and functions, in the order of their numbers.
const RELATIONS: [&str; 6] = [">", "<", "<=", ">=", "!=", "="];
const FUNCTIONS: [&str; 5] = ["#count", "#sum", "#sum+", "#min", "#max"];

pub struct Relaxed<'a> {
    pub program: &'a Program,
    pub control: Control,
    pub deadline: Option<Instant>,
    facts: Vec<Term>,
    /// For each constraint that has instances, the assumption that enforces them all.
    pub constraints: BTreeMap<usize, Literal>,
    /// For each rule that can be skipped, the assumption that keeps it.
    pub skippable: BTreeMap<usize, Literal>,
}

/// Whether some answer holds some assumptions.
pub enum Test<T> {
    Satisfiable(T),
    /// With the assumptions that the solver blames.
    Unsatisfiable(Vec<Literal>),
    Unknown,
}

impl Program {
    /// Grounds the program with no constraint enforced, and with the `added` statements.
    pub fn relax(&self, facts: &[Term], added: &[Node], deadline: Option<Instant>) -> Result<Relaxed<'_>, Error> {
        self.relax_instances(facts, added, deadline, None)
    }

    /// The same with no instances of constraints but the `wanted` ones, if those are given.
    fn relax_instances(
        &self,
        facts: &[Term],
        added: &[Node],
        deadline: Option<Instant>,
        wanted: Option<&[Term]>,
    ) -> Result<Relaxed<'_>, Error> {
        let loops = odd_loops::Candidates::new(self);
        let mut kept = Vec::new();
        // Nothing is printed, and clingo would make a string of every atom that is shown.
        let mut ours = format!("#show. {BROKEN}(N) :- {BROKEN}(N,_).\n{}", loops.edge_rules());
        for (number, statement) in self.statements.iter().enumerate() {
            if !statement.is(Kind::Rule) {
                let only_prefers = [Kind::Minimize, Kind::ShowTerm].into_iter().any(|kind| statement.is(kind));
                kept.extend((!only_prefers).then(|| statement.clone()));
                continue;
            }
            let Split { head, violation } = split(&statement.child(Attribute::Head));
            let is_skippable = loops.negates_own_loop(number) || derives_negation(statement);
            if violation.is_none() && !is_skippable {
                kept.push(statement.clone());
                continue;
            }
            let body = body(statement);
            if let Some(violation) = violation {
                let instance = format!("{number},{}", tuple(variables_of(statement)));
                let guard = if wanted.is_some() { format!("{WANTED}({instance}); ") } else { String::new() };
                ours += &format!("{BROKEN}({instance}) :- {guard}{body}; {violation}.\n");
            }
            match head {
                Some(head) if is_skippable => {
                    ours += &format!("{{ {SKIPPED}({number}) }}. {head} :- {body}; not {SKIPPED}({number}).\n");
                }
                Some(head) => ours += &format!("{head} :- {body}.\n"),
                None => {}
            }
        }

        let ours = self.parse_ours(&ours)?;
        let options = [NO_UNDEFINED_ATOMS, errata::NO_GAMMA_RULES, errata::NO_EQUIVALENCES];
        let as_fact = |instance: &Term| Term::Function(WANTED.into(), instance.arguments().into());
        let all_facts = facts.iter().cloned().chain(wanted.into_iter().flatten().map(as_fact)).collect_vec();
        let mut relaxed = Relaxed {
            program: self,
            control: self.ground(&options, &all_facts, kept.iter().chain(&ours).chain(added))?,
            deadline,
            facts: facts.to_vec(),
            constraints: BTreeMap::new(),
            skippable: BTreeMap::new(),
        };
        let denied = |(atom, literal): (Term, Literal)| (number_of(&atom), -literal);
        relaxed.constraints = relaxed.atoms(BROKEN, 1)?.into_iter().map(denied).collect();
        relaxed.skippable = relaxed.atoms(SKIPPED, 1)?.into_iter().map(denied).collect();
        Ok(relaxed)
    }
}

impl Relaxed<'_> {
    /// The same program with only these instances of its constraints. Every search of clingo's starts with a pass over
    /// the whole ground program, so many searches are quicker on this one.
    pub fn narrowed(&self, instances: &[Term]) -> Result<Self, Error> {
        self.program.relax_instances(&self.facts, &[], self.deadline, Some(instances))
    }

    /// The ground atoms of one of our predicates that some answer might hold, in order.
    pub fn atoms(&mut self, name: &'static str, arity: usize) -> Result<Vec<(Term, Literal)>, Error> {
        let atoms = self.control.atoms(&Signature::new(name, arity)).map_err(self.program.solver_failure())?;
        Ok(atoms.into_iter().sorted().collect())
    }

    /// The instances of all constraints, as `BROKEN` atoms, each with the assumption that enforces it.
    pub fn instances(&mut self) -> Result<Vec<(Term, Literal)>, Error> {
        Ok(self.atoms(BROKEN, 2)?.into_iter().map(|(atom, literal)| (atom, -literal)).collect())
    }

    /// Looks for an answer, within so many `conflicts`, and returns what `read` makes of it.
    pub fn test<T>(
        &mut self,
        assumptions: &[Literal],
        conflicts: Option<u64>,
        read: impl Fn(&Model) -> T,
    ) -> Result<Test<T>, Error> {
        if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            return Ok(Test::Unknown);
        }
        // Waiting for a deadline takes a thread, and starting that costs more than most of these searches.
        let brief = Limit { conflicts: Some(conflicts.unwrap_or(u64::MAX).min(BRIEF_CONFLICTS)), deadline: None };
        for limit in [brief, Limit { conflicts, deadline: self.deadline }] {
            let mut found = None;
            let ending = self.control.solve(assumptions, limit, |model| {
                found = Some(read(model));
                ControlFlow::Break(())
            });
            match (found, ending.map_err(self.program.solver_failure())?) {
                (Some(found), _) => return Ok(Test::Satisfiable(found)),
                (None, Ending::Exhausted(core)) => return Ok(Test::Unsatisfiable(core)),
                (None, _) => {}
            }
        }
        Ok(Test::Unknown)
    }
}

/// Whether a rule derives a classical negation, `-p`, which clingo forbids beside `p`.
pub fn derives_negation(rule: &Node) -> bool {
    predicates(&derived_atoms(rule)).iter().any(|predicate| predicate.name.starts_with('-'))
}

/// A rule's head as what it derives, and a literal that holds where it is violated.
struct Split {
    head: Option<String>,
    violation: Option<String>,
}

fn split(head: &Node) -> Split {
    if head.is(Kind::Literal) && positive_atom(head).is_none() {
        let negation = if head.number(Attribute::Sign) == Sign::Not as i32 { "" } else { "not " };
        return Split { head: None, violation: Some(format!("{negation}{}", head.child(Attribute::Atom))) };
    }
    let guard = |side| head.children(side).pop().map(|it| (RELATIONS[it.number(Attribute::Comparison) as usize], it));
    let left = guard(Attribute::LeftGuard).map(|(sign, guard)| format!("{} {sign}", guard.child(Attribute::Term)));
    let right = guard(Attribute::RightGuard).map(|(sign, guard)| format!("{sign} {}", guard.child(Attribute::Term)));
    let elements = head.children(Attribute::Elements);
    if left.is_none() && right.is_none() {
        return Split { head: Some(head.to_string()), violation: None };
    }
    if head.is(Kind::Aggregate) {
        return Split {
            head: Some(format!("{{ {} }}", elements.iter().join("; "))),
            violation: Some(format!("not {head}")),
        };
    }

    let counted = |element: &Node| {
        let chosen = element.child(Attribute::Condition);
        let literals = [chosen.children(Attribute::Literal), chosen.children(Attribute::Condition)].concat();
        format!("{} : {}", element.children(Attribute::Terms).iter().join(","), literals.iter().join(", "))
    };
    let choices = conjunction(elements.iter().map(|element| element.child(Attribute::Condition)));
    let function = FUNCTIONS[head.number(Attribute::Function) as usize];
    let (left, right) = (left.unwrap_or_default(), right.unwrap_or_default());
    let violation = format!("not {left} {function} {{ {} }} {right}", elements.iter().map(counted).join("; "));
    Split { head: Some(format!("{{ {choices} }}")), violation: Some(violation) }
}

/// Whether `rule` is a constraint, or has bounds.
pub fn constrains(rule: &Node) -> bool {
    split(&rule.child(Attribute::Head)).violation.is_some()
}
