//! What a chooser returns, and why it chose so.

use std::{collections::BTreeSet, fmt};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Rule, Term};

/// How much to find out beyond the choice itself. It never changes the choice.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Detail {
    /// Nothing more. This is the quickest.
    Choice,
    /// The costs of the chosen option.
    Costs,
    /// The costs of every option, each by one more solver call.
    #[default]
    Options,
}

impl Detail {
    fn is_full(&self) -> bool {
        *self == Self::Options
    }
}

/// What one weak constraint charges at one level.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Payment {
    /// The constraint's place in [`Chooser::weak_constraints`](super::Chooser::weak_constraints).
    pub constraint: usize,
    /// The priority level. Higher levels outrank all lower ones.
    pub level: i32,
    /// The sum of its weights.
    pub cost: i64,
    /// The weights that it would add, had an earlier constraint not charged the same tuples.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub shared: i64,
}

fn is_zero(weight: &i64) -> bool {
    *weight == 0
}

/// An atom of the output predicate, and the best answer that holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Candidate {
    /// The atom.
    pub atom: Term,
    /// What that answer pays, or `None` if no answer holds the atom.
    pub payments: Option<Vec<Payment>>,
    /// If no answer holds it, constraints that together forbid it, and of which none can be left out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub ruled_out_by: Vec<Rule>,
}

impl Candidate {
    pub(super) fn new(atom: Term, payments: Option<Vec<Payment>>) -> Self {
        Self { atom, payments, ruled_out_by: Vec::new() }
    }

    /// Why no answer holds it, in a few words.
    pub fn exclusion(&self) -> String {
        match self.ruled_out_by.len() {
            0 => "no answer derives it".into(),
            1 => format!("ruled out by line {}", self.ruled_out_by[0].line),
            _ => format!("ruled out by lines {}", self.ruled_out_by.iter().map(|rule| rule.line).join(", ")),
        }
    }

    /// Its cost at `level`, unless no answer holds it.
    pub fn cost_at(&self, level: i32) -> Option<i64> {
        Some(self.payments.as_ref()?.iter().filter(|payment| payment.level == level).map(|payment| payment.cost).sum())
    }
}

/// The optimal answer's output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Choice {
    /// The atom chosen.
    pub chosen: Term,
    /// The outputs of all the optimal answers, among which the seed chose.
    pub ties: Vec<Term>,
    /// The options whose costs were asked for, best first.
    pub options: Vec<Candidate>,
    /// How much was asked for.
    #[serde(default, skip_serializing_if = "Detail::is_full")]
    pub detail: Detail,
    /// Whether no answer is better. If not, the budget ran out, and this is the best that was found.
    #[serde(default = "yes", skip_serializing_if = "is_true")]
    pub proven: bool,
    /// The other atoms that the encoding shows in the chosen answer, from [`Detail::Costs`] on. Of the
    /// choices that one answer makes, the first has them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shown: Vec<Term>,
}

fn yes() -> bool {
    true
}

fn is_true(value: &bool) -> bool {
    *value
}

/// What settled a choice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// No other option is in any answer.
    Forced,
    /// This level set the chosen option apart from the next best.
    Level(i32),
    /// Several options cost the same at every level.
    Tie,
    /// No other option is as good. Whether there is another at all takes [`Detail::Options`].
    Best,
    /// The budget ran out before any answer was proven the best.
    Unproven,
}

impl Choice {
    pub(super) fn new(chosen: Term, ties: Vec<Term>, options: Vec<Candidate>, detail: Detail) -> Self {
        let mut choice = Self { chosen, ties, options, detail, proven: true, shown: Vec::new() };
        choice.rank_options();
        choice
    }

    /// The levels at which some option pays, highest first.
    pub fn levels(&self) -> Vec<i32> {
        let payments = self.options.iter().flat_map(|option| option.payments.iter().flatten());
        payments.map(|payment| payment.level).sorted().rev().dedup().collect()
    }

    /// What settled it. With less than [`Detail::Options`], that is a tie or [`Verdict::Best`].
    pub fn verdict(&self) -> Verdict {
        match &self.options[..] {
            _ if !self.proven => Verdict::Unproven,
            _ if self.ties.len() > 1 => Verdict::Tie,
            _ if !self.detail.is_full() => Verdict::Best,
            [best, next, ..] if next.payments.is_some() => {
                let differs = |&level: &i32| best.cost_at(level) != next.cost_at(level);
                self.levels().into_iter().find(differs).map_or(Verdict::Tie, Verdict::Level)
            }
            _ => Verdict::Forced,
        }
    }

    /// The constraints that rule out some option, each once.
    pub fn excluding_rules(&self) -> Vec<&Rule> {
        self.options.iter().flat_map(|option| &option.ruled_out_by).unique().sorted_by_key(|rule| rule.line).collect()
    }

    /// The weak constraints that charge the chosen option and the next best differently, at the
    /// level that decided. This needs [`Detail::Options`].
    pub fn deciding_constraints(&self) -> Vec<usize> {
        let Verdict::Level(level) = self.verdict() else { return Vec::new() };
        // What each constraint would charge on its own, so that all who share a tuple are named.
        let charges = |option: &Candidate| -> BTreeSet<(usize, i64)> {
            let payments = option.payments.iter().flatten().filter(|payment| payment.level == level);
            let charges = payments.map(|payment| (payment.constraint, payment.cost + payment.shared));
            charges.filter(|&(_, charge)| charge != 0).collect()
        };
        let (best, next) = (charges(&self.options[0]), charges(&self.options[1]));
        best.symmetric_difference(&next).map(|&(constraint, _)| constraint).dedup().collect()
    }

    fn rank_options(&mut self) {
        let levels = self.levels();
        let costs = |option: &Candidate| levels.iter().map(|&level| option.cost_at(level)).collect_vec();
        self.options.sort_by_cached_key(|option| {
            (option.atom != self.chosen, option.payments.is_none(), costs(option), option.atom.clone())
        });
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Forced => f.write_str("the only option"),
            Self::Level(level) => write!(f, "level {level} decided"),
            Self::Tie => f.write_str("a tie, broken by the seed"),
            Self::Unproven => f.write_str("the best that was found within the budget, unproven"),
            Self::Best => f.write_str("the best option"),
        }
    }
}

/// A table of the options, with a column for each level.
impl fmt::Display for Choice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let levels = self.levels();
        let width = self.options.iter().map(|option| option.atom.to_string().len()).max().unwrap_or(0);
        if !levels.is_empty() {
            writeln!(
                f,
                "    {:width$}{}",
                "",
                levels.iter().map(|level| format!(" {:>6}", format!("@{level}"))).join("")
            )?;
        }
        for option in &self.options {
            let costs =
                levels.iter().filter_map(|&level| option.cost_at(level)).map(|cost| format!(" {cost:>6}")).join("");
            let costs = if option.payments.is_some() { costs } else { format!("  {}", option.exclusion()) };
            let row = format!(
                "  {} {:width$}{costs}",
                if option.atom == self.chosen { '>' } else { ' ' },
                option.atom.to_string()
            );
            writeln!(f, "{}", row.trim_end())?;
        }
        Ok(())
    }
}
