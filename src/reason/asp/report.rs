//! A solution in words.

use std::fmt;

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Charge, Inference, InferenceKind, Listing, Missing, Solution};
use crate::text::{counted, plain};

/// A tree is indented this deep at most, so that a long chain stays on the screen.
const MAX_INDENT: usize = 20;

/// What `ludologic asp` prints.
impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(last) = self.last_step {
            writeln!(f, "The last step is {last}.")?;
        }
        match (self.satisfiable, &self.atom, &self.conflict) {
            (None, ..) => return writeln!(f, "The time ran out before any answer set was found."),
            (Some(false), _, Some(conflict)) => return writeln!(f, "There is no answer set. {conflict}"),
            (_, Some(atom), _) if self.optimal => self.write_about(f, &plain(atom))?,
            _ => self.write_answers(f)?,
        }
        if !self.complete && self.optimal {
            writeln!(f, "The time ran out, so this is incomplete.")?;
        }
        Ok(())
    }
}

impl Solution {
    fn write_answers(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if let Some(atoms) = &self.consequences {
            let list = if atoms.is_empty() { "nothing".into() } else { plain(&atoms.join(" ")) };
            let which = if self.listing == Listing::Cautious { "Every" } else { "Some" };
            let optimal = if self.levels.is_empty() { "" } else { "optimal " };
            return writeln!(f, "{which} {optimal}answer shows:\n  {list}");
        }
        for (number, answer) in (1..).zip(&self.answers) {
            self.write_answer(f, &format!("Answer {number}"), answer)?;
        }
        let are_optimal = !self.levels.is_empty() && self.answers.iter().map(|answer| &answer.costs).all_equal();
        let kind = if are_optimal { "optimal answer" } else { "answer" };
        match self.answers.len() {
            _ if !self.optimal => writeln!(f, "The time ran out. This is the best answer so far, and is unproven."),
            1 if self.all_listed => writeln!(f, "That is the only {kind}."),
            count if self.all_listed => writeln!(f, "Those are all {count} {kind}s."),
            count => writeln!(f, "That is {}. There may be more.", counted(count, kind, &format!("{kind}s"))),
        }
    }

    fn write_answer(&self, f: &mut fmt::Formatter, heading: &str, answer: &Answer) -> fmt::Result {
        let costs = answer.costs.iter().zip(&self.levels).map(|(cost, level)| format!("{cost}@{level}")).join(" ");
        let costs = if costs.is_empty() { costs } else { format!(", cost {costs}") };
        let atoms = if answer.atoms.is_empty() { "(nothing is shown)".into() } else { plain(&answer.atoms.join(" ")) };
        writeln!(f, "{heading}{costs}:\n  {atoms}")?;
        write_charges(f, &answer.charges, "")
    }

    fn write_about(&self, f: &mut fmt::Formatter, atom: &str) -> fmt::Result {
        let best = &self.answers[0];
        match (&self.answer, &self.conflict, &self.missing) {
            (Some(answer), ..) if answer.costs == best.costs => {
                let kind = if self.levels.is_empty() { "answer" } else { "optimal answer" };
                self.write_answer(f, &format!("{atom} is in this {kind}"), answer)?;
            }
            (Some(answer), ..) => {
                self.write_answer(f, "An optimal answer", best)?;
                self.write_answer(f, &format!("The best answer with {atom}"), answer)?;
                writeln!(f, "It costs more, by:")?;
                write_charges(f, self.difference.as_deref().unwrap_or_default(), "+")?;
            }
            (_, Some(conflict), _) => writeln!(f, "No answer holds {atom}. {conflict}")?,
            (_, _, Some(missing)) => {
                writeln!(f, "No rule can derive {atom}, even without the constraints.")?;
                for Missing { rule, literal } in missing {
                    writeln!(f, "  {rule}\n      lacks {}", plain(literal))?;
                }
            }
            _ => {}
        }
        self.derivation.iter().try_for_each(|inferences| write_tree(f, inferences))
    }
}

fn write_charges(f: &mut fmt::Formatter, charges: &[Charge], plus: &str) -> fmt::Result {
    for Charge { rule, level, cost } in charges {
        writeln!(f, "  {:>8}  {rule}", format!("{}{cost}@{level}", if *cost > 0 { plus } else { "" }))?;
    }
    Ok(())
}

/// Each atom under the one that rests on it. An atom is derived only where it first appears.
fn write_tree(f: &mut fmt::Formatter, inferences: &[Inference]) -> fmt::Result {
    let by_atom: FxHashMap<&str, &Inference> = inferences.iter().map(|it| (it.atom.as_str(), it)).collect();
    let mut shown = FxHashSet::default();
    let mut pending = Vec::from_iter(inferences.last().map(|goal| (goal, 0)));
    writeln!(f, "It is derived so:")?;
    while let Some((inference, depth)) = pending.pop() {
        let Inference { atom, rule, kind, instance, from, .. } = inference;
        let place = format!("{}:{}", rule.file, rule.line);
        let is_new = shown.insert(atom);
        let reason = match kind {
            InferenceKind::Fact => format!("is a fact, {place}"),
            _ if !is_new => "as above".into(),
            InferenceKind::Rule => format!("by {place}  {instance}"),
            InferenceKind::Choice | InferenceKind::Disjunction => format!("is chosen, by {place}  {instance}"),
        };
        writeln!(f, "{}{}", "  ".repeat(1 + depth.min(MAX_INDENT)), plain(&format!("{atom}  {reason}")))?;
        if is_new {
            pending.extend(from.iter().rev().filter_map(|atom| by_atom.get(atom.as_str())).map(|&it| (it, depth + 1)));
        }
    }
    Ok(())
}
