//! What a theory answers, by names and labels. Its JSON is what `ludologic sat --json` prints.

use std::fmt;

use itertools::Itertools;
use serde::{Serialize, Serializer};

use crate::text::InputError;

/// The answer to a [`Question`](super::Question). A part is `None` if it was not asked for, does not
/// apply, or was not reached in time.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// Whether some world fits all the sentences.
    pub consistent: Option<bool>,
    /// False if the time limit came first. What the answer holds is then true, but `forced`, `steps`
    /// and `models` may lack some, and `conflict` and `premises` may not be minimal.
    pub complete: bool,
    /// The propositions that have one value in every world. A claim or a list of worlds is answered without them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forced: Option<Values>,
    /// The labels of sentences that clash, and of which none can be left out.
    pub conflict: Vec<String>,
    /// The sentence whose proof was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claim: Option<String>,
    /// Whether the claim holds in every world.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub follows: Option<bool>,
    /// The labels of sentences that entail the claim, and of which none can be left out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub premises: Option<Vec<String>>,
    /// A world in which the sentences hold and the claim fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<Values>,
    /// Whether the claim fails in every world, if it fails in one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opposite_follows: Option<bool>,
    /// Deductions that conclude each forced literal once or, with a claim, those that lead to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub steps: Option<Vec<Step>>,
    /// Worlds that fit the sentences, all different.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub models: Option<Vec<Values>>,
    /// Whether there are no others.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub all_models: Option<bool>,
    /// What looks like a mistake in the question.
    #[serde(skip)]
    pub warnings: Vec<InputError>,
}

/// One deduction. The premises and facts entail the conclusions, and none of them can be left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The labels of the sentences that it uses.
    pub premises: Vec<String>,
    /// The earlier conclusions that it uses.
    pub facts: Values,
    /// What is new.
    pub conclusions: Values,
}

/// Names with truth values. As JSON it is an object, and as text a list such as `a, ~b`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Values(Vec<(String, bool)>);

impl Values {
    /// The value of `name`, if it has one here.
    pub fn get(&self, name: &str) -> Option<bool> {
        self.iter().find(|&(other, _)| other == name).map(|(_, value)| value)
    }

    /// Each name with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, bool)> {
        self.0.iter().map(|(name, value)| (name.as_str(), *value))
    }

    /// The number of names.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<Name: Into<String>> FromIterator<(Name, bool)> for Values {
    fn from_iter<I: IntoIterator<Item = (Name, bool)>>(values: I) -> Self {
        Self(values.into_iter().map(|(name, value)| (name.into(), value)).collect())
    }
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.collect_map(self.iter())
    }
}

impl fmt::Display for Values {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let literals = self.iter().format_with(", ", |(name, value), write| {
            write(&if value { "" } else { "~" })?;
            write(&name)
        });
        write!(f, "{literals}")
    }
}
