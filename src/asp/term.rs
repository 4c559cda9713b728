//! Ground terms, and the signatures of predicates.

use std::{borrow::Cow, fmt};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

/// A ground term. A fact is a term too: the function whose name is the predicate.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Term {
    /// An integer.
    Number(i32),
    /// A name with arguments. A constant has no arguments, and a tuple has no name.
    Function(Cow<'static, str>, Vec<Term>),
    /// A quoted string. Use this for text that comes from users.
    Text(String),
}

impl Term {
    /// `name(arguments…)`. The name must start with a lower-case letter.
    pub fn atom(name: &'static str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Function(name.into(), arguments.into_iter().collect())
    }

    /// The arguments of a function. Other terms have none.
    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Function(_, arguments) => arguments,
            Self::Number(_) | Self::Text(_) => &[],
        }
    }

    /// The first of `facts` on one line, for a message.
    pub(crate) fn listed(facts: &[Self]) -> String {
        const SHOWN: usize = 60;
        let rest = (facts.len() > SHOWN).then(|| format!("… and {} more", facts.len() - SHOWN));
        facts.iter().take(SHOWN).map(|fact| format!("{fact}.")).chain(rest).join(" ")
    }

    /// The value of an integer.
    pub fn number(&self) -> Option<i32> {
        match self {
            Self::Number(number) => Some(*number),
            Self::Function(..) | Self::Text(_) => None,
        }
    }
}

impl From<i32> for Term {
    fn from(number: i32) -> Self {
        Self::Number(number)
    }
}

/// clingo's integers have 32 bits, so larger counts become the largest of those.
impl From<usize> for Term {
    fn from(count: usize) -> Self {
        Self::Number(count.try_into().unwrap_or(i32::MAX))
    }
}

/// A constant.
impl From<&'static str> for Term {
    fn from(name: &'static str) -> Self {
        Self::atom(name, [])
    }
}

/// clingo's syntax.
impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => {
                write!(f, "\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
            }
            Self::Function(name, arguments) => match (name.is_empty(), &arguments[..]) {
                (false, []) => f.write_str(name),
                (true, [only]) => write!(f, "({only},)"),
                _ => write!(f, "{name}({})", arguments.iter().format(",")),
            },
        }
    }
}

/// A predicate's name and its number of arguments, as in `room/2`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Signature {
    /// The name.
    pub name: Cow<'static, str>,
    /// The number of arguments.
    pub arity: usize,
}

impl Signature {
    /// `name/arity`.
    pub const fn new(name: &'static str, arity: usize) -> Self {
        Self { name: Cow::Borrowed(name), arity }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.name, self.arity)
    }
}
