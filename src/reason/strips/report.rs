//! An answer in words. Where there is a plan, the whole report is a plan file, with the words in comments.

use std::fmt::{self, Write};

use itertools::Itertools;

use super::{Alternative, Answer, Blocked, Cause, Check, Conflict, Failure, Link, Purpose, Unreachable};
use crate::text::counted;

/// Of a longer chain, so many links are shown at each end.
const CHAIN_ENDS: usize = 4;

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Some(cost) = self.cost else { return f.write_str(&self.remarks()) };
        if self.check.as_ref().is_none_or(|check| check.excess != Some(0)) {
            for action in &self.actions {
                writeln!(f, "{action}")?;
            }
            let is_unit = cost == self.actions.len() as u64;
            writeln!(f, "; cost = {cost} ({} cost)", if is_unit { "unit" } else { "general" })?;
        }
        self.remarks()
            .lines()
            .try_for_each(|line| if line.is_empty() { writeln!(f, ";") } else { writeln!(f, "; {line}") })
    }
}

impl Answer {
    /// All that it says but the plan itself, in lines.
    pub fn remarks(&self) -> String {
        let mut text = String::new();
        self.write_remarks(&mut text).expect("a string takes anything");
        text
    }

    fn write_remarks(&self, out: &mut String) -> fmt::Result {
        if let Some(failure) = self.check.as_ref().and_then(|check| check.failure.as_ref()) {
            return writeln!(out, "The plan is not valid: {failure}.");
        }
        let wanted = self.why_not.as_ref().map(|alternative| &alternative.action);
        let plan = wanted.map_or("plan".into(), |action| format!("plan that uses {action}"));
        match (self.solvable, self.limit) {
            (Some(false), _) => return self.write_obstacle(out, &plan),
            (None, Some(limit)) => writeln!(out, "No {plan} was found within {limit}, though there may be one.")?,
            _ => writeln!(out, "{}", self.verdict())?,
        }
        if !self.optimal && self.statistics.lower_bound > 0 {
            writeln!(out, "No {plan} costs less than {}.", self.statistics.lower_bound)?;
        }
        let expanded = counted(self.statistics.expanded, "state", "states");
        writeln!(out, "The search expanded {expanded}, and generated {}.", self.statistics.generated)?;
        self.why.iter().try_for_each(|purpose| write!(out, "\n{purpose}"))
    }

    fn verdict(&self) -> String {
        let cost = self.cost.unwrap_or_default();
        let unproven =
            self.limit.map_or("not proven optimal".into(), |limit| format!("not proven optimal within {limit}"));
        match (&self.check, &self.why_not) {
            (Some(Check { excess: Some(0), .. }), _) if self.optimal => {
                format!("The plan is valid and optimal, at cost {cost}.")
            }
            (Some(Check { excess: Some(0), .. }), _) => format!("The plan is valid, at cost {cost}, but {unproven}."),
            (Some(Check { excess: Some(excess), .. }), _) => {
                let above = if self.optimal {
                    "the optimal plan above".into()
                } else {
                    format!("the plan above, which is {unproven}")
                };
                format!("The plan is valid, at cost {}. That is {excess} more than {above}.", cost + excess)
            }
            (_, Some(Alternative { action, best_cost, best_is_optimal })) => {
                let best = if *best_is_optimal { "the optimum" } else { "the plan found without that demand" };
                let comparison = match cost.abs_diff(*best_cost) {
                    0 => format!("the same as {best}"),
                    more if cost > *best_cost => format!("{more} more than {best}, {best_cost}"),
                    less => format!("{less} less than {best}, {best_cost}"),
                };
                match self.optimal {
                    true => format!("This is the best plan that uses {action}. It costs {comparison}."),
                    false => format!("This plan uses {action}, and is {unproven}. It costs {comparison}."),
                }
            }
            _ if self.optimal => "It is optimal.".into(),
            _ => format!("It is {unproven}."),
        }
    }

    fn write_obstacle(&self, out: &mut String, plan: &str) -> fmt::Result {
        write!(out, "There is no {plan}.")?;
        if let Some(unreachable) = &self.unreachable {
            match self.why_not {
                Some(_) => writeln!(out, " It can never be applied:")?,
                None => writeln!(out, " The goal {} can never hold:", unreachable.goal)?,
            }
            write_chain(out, unreachable, self.why_not.is_some())?;
        }
        self.conflict.iter().try_for_each(|conflict| write!(out, " {conflict}"))
    }
}

fn write_chain(out: &mut String, Unreachable { goal, chain, cause }: &Unreachable, is_of_action: bool) -> fmt::Result {
    let mut lines = Vec::new();
    let mut needed = goal;
    for (place, Blocked { action, precondition }) in chain.iter().enumerate() {
        let is_named = is_of_action && place == 0;
        let subject = if is_named { action.clone() } else { format!("{action} would achieve {needed}, but") };
        lines.push(format!("{subject} needs {precondition}"));
        needed = precondition;
    }
    lines.push(if *cause == Cause::NoInstance { cause.to_string() } else { format!("{needed} {cause}") });
    write_abridged(out, &lines)
}

fn write_abridged(out: &mut impl Write, lines: &[String]) -> fmt::Result {
    let hidden = if lines.len() > 2 * CHAIN_ENDS + 1 { CHAIN_ENDS..lines.len() - CHAIN_ENDS } else { 0..0 };
    for (place, line) in lines.iter().enumerate() {
        if !hidden.contains(&place) {
            writeln!(out, "  {line}")?;
        } else if place == hidden.start {
            writeln!(out, "  ... and so on, {} more times ...", hidden.len())?;
        }
    }
    Ok(())
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::NeverAdded => "is not in :init, and no action adds it",
            Self::NeverDeleted => "is false in :init, and no action deletes that fact",
            Self::Circular => "was needed before, and :init has nothing to start this circle",
            Self::NoInstance => "a parameter's type has no objects, or the action contradicts itself",
            Self::Never => "can never hold",
        })
    }
}

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.goals.len() {
            1 => writeln!(f, "No sequence of actions achieves this, even as the only goal:")?,
            _ if !self.minimal => {
                writeln!(f, "These goals cannot hold together, and a limit came before they were made fewer:")?
            }
            count => writeln!(f, "These {count} goals cannot hold together, and none of them can be left out:")?,
        }
        for goal in &self.goals {
            writeln!(f, "  {goal}")?;
        }
        for achiever in &self.achievers {
            let never = if achiever.preconditions.len() == 1 { "never holds" } else { "never hold together" };
            writeln!(f, "{} needs {}, which {never}.", achiever.action, achiever.preconditions.iter().join(" and "))?;
        }
        Ok(())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.step.zip(self.action.as_ref()) {
            Some((step, action)) => {
                write!(f, "step {step}, {action}, needs {}, which does not hold", self.precondition)?
            }
            None => write!(f, "at its end, the goal {} does not hold", self.precondition)?,
        }
        self.undone_by.iter().try_for_each(|step| write!(f, ", since step {step} undid it"))
    }
}

/// Such as `step 4, (stack a b), needs (clear b)`.
impl fmt::Display for Link {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.step.zip(self.action.as_ref()) {
            Some((step, action)) => write!(f, "step {step}, {action}, needs {}", self.fact),
            None => write!(f, "the goal needs {}", self.fact),
        }
    }
}

impl fmt::Display for Purpose {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { step, action, needed_by, chain, without } = self;
        if needed_by.is_empty() {
            writeln!(f, "No later step and no goal needs a fact that step {step}, {action}, brings about.")?;
        } else {
            writeln!(f, "Step {step}, {action}, brings about what these need:")?;
            needed_by.iter().try_for_each(|link| writeln!(f, "  {link}"))?;
        }
        if chain.len() > 1 {
            writeln!(f, "It leads to the goal like this, each step providing what the next needs:")?;
            write_abridged(f, &chain.iter().map(Link::to_string).collect_vec())?;
        }
        match without {
            Some(failure) => writeln!(f, "Without it the plan fails: {failure}."),
            None => writeln!(f, "The plan also works without it."),
        }
    }
}
