//! What to ask of a program, and what it answers. The answer's JSON is what `ludologic asp --json` prints.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Conflict, Diagnostic, Inference, Missing, Rule};

/// What to ask. The default asks for the optimal answers.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    /// Which answers are wanted.
    pub listing: Listing,
    /// How many of them at most, with 0 for all. Without a number, the first is searched for in full, and
    /// up to 100 are listed if they come at little cost.
    pub models: Option<usize>,
    /// A ground atom whose best answer is wanted, or else the reason why there is none.
    pub atom: Option<String>,
    /// Whether that atom's derivation is wanted too.
    pub derivation: bool,
    /// When to stop searching, and answer with what is known. Only a sandbox can stop the grounder.
    pub time_limit: Option<Duration>,
}

impl Query {
    /// Asks how `atom` is derived.
    pub fn why(atom: impl Into<String>) -> Self {
        Self { derivation: true, ..Self::why_not(atom) }
    }

    /// Asks what `atom` would cost, or what forbids it.
    pub fn why_not(atom: impl Into<String>) -> Self {
        Self { atom: Some(atom.into()), ..Self::default() }
    }
}

/// Which answers a [`Query`] is about.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Listing {
    /// The optimal ones, which are all if there is no weak constraint.
    #[default]
    Optimal,
    /// All, whatever they cost, the best first.
    All,
    /// The optimal ones, and the atoms that every one of them shows.
    Cautious,
    /// The optimal ones, and the atoms that some one of them shows.
    Brave,
}

/// The answer to a [`Query`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Solution {
    /// Whether there is any answer set, unless the time ran out first.
    pub satisfiable: Option<bool>,
    /// The answers that were asked for, the best first.
    pub answers: Vec<Answer>,
    /// Whether no answer is better than the first.
    pub optimal: bool,
    /// Whether `answers` has all of its kind.
    pub all_listed: bool,
    /// False if the time limit came first.
    pub complete: bool,
    /// The priority levels, from the highest down, as in each answer's `costs`.
    pub levels: Vec<i32>,
    /// The last step that was grounded, if the program includes `<incmode>`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub last_step: Option<i32>,
    /// What every optimal answer shows, or some does, if that was asked for and found in time.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub consequences: Option<Vec<String>>,
    /// The atom that was asked about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub atom: Option<String>,
    /// The best answer that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub answer: Option<Answer>,
    /// What each weak constraint charges that answer more than the first of `answers`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub difference: Option<Vec<Charge>>,
    /// How that answer derives it. Each inference rests on earlier ones, and the last is the atom's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub derivation: Option<Vec<Inference>>,
    /// If no rule can derive it even without constraints, where each rule with that head fails.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub missing: Option<Vec<Missing>>,
    /// What forbids every answer or, if there are some, those with the atom.
    #[serde(flatten)]
    pub conflict: Option<Conflict>,
    /// Which answers were asked for.
    #[serde(skip)]
    pub listing: Listing,
    /// What clingo warned of.
    #[serde(skip)]
    pub warnings: Vec<Diagnostic>,
}

/// One answer set.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Answer {
    /// What it shows, in order.
    pub atoms: Vec<String>,
    /// What it pays at each level, as clingo prints it.
    pub costs: Vec<i64>,
    /// The same by weak constraint.
    pub charges: Vec<Charge>,
}

/// What one weak constraint charges at one level. A tuple that several charge counts for the first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Charge {
    /// The weak constraint.
    #[serde(flatten)]
    pub rule: Rule,
    /// The priority level.
    pub level: i32,
    /// The sum of its weights.
    pub cost: i64,
}
