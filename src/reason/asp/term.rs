//! Ground terms, and the signatures of predicates.

use std::{borrow::Cow, fmt};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Error;
use crate::text::quote;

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
    /// `name(arguments…)`, for a name in your program's text. A chooser refuses a fact with a bad name.
    pub fn atom(name: &'static str, arguments: impl IntoIterator<Item = Self>) -> Self {
        Self::Function(name.into(), arguments.into_iter().collect())
    }

    /// `name(arguments…)`, for a name that is known only at run time.
    ///
    /// # Errors
    ///
    /// Fails unless the name starts with a lower-case letter, and has only letters, digits, `_` and `'`.
    pub fn function(name: impl Into<String>, arguments: impl IntoIterator<Item = Self>) -> Result<Self, Error> {
        let name = name.into();
        check_name(&name)?;
        Ok(Self::Function(name.into(), arguments.into_iter().collect()))
    }

    /// A constant whose name is known only at run time.
    ///
    /// # Errors
    ///
    /// As [`function`](Self::function). Text that is no name needs [`text`](Self::text).
    pub fn constant(name: impl Into<String>) -> Result<Self, Error> {
        Self::function(name, [])
    }

    /// A quoted string, which may hold any text, such as `"Fish pie"`.
    pub fn text(text: impl Into<String>) -> Self {
        Self::Text(text.into())
    }

    /// Whether it is an atom of `predicate`.
    pub fn is_of(&self, predicate: &Signature) -> bool {
        matches!(self, Self::Function(name, arguments) if *name == predicate.name && arguments.len() == predicate.arity)
    }

    /// Whether it is one of the atoms that we add to a program.
    pub(super) fn is_ours(&self) -> bool {
        matches!(self, Self::Function(name, _) if name.starts_with("_ludologic"))
    }

    /// Checks that clingo would read this term as a fact, and as the same one.
    pub(super) fn check_fact(&self) -> Result<(), Error> {
        match self {
            Self::Function(name, _) if !name.is_empty() && !name.starts_with('#') => self.check(),
            _ => Err(bad_term(&self.to_string(), "a fact needs a name, as in `price(soup,4)`")),
        }
    }

    fn check(&self) -> Result<(), Error> {
        match self {
            Self::Text(text) if text.contains('\0') => Err(bad_term(text, "a string cannot hold a NUL")),
            Self::Number(_) | Self::Text(_) => Ok(()),
            Self::Function(name, arguments) => {
                let is_extreme = arguments.is_empty() && matches!(&**name, "#inf" | "#sup");
                if !name.is_empty() && !is_extreme {
                    check_name(name)?;
                }
                arguments.iter().try_for_each(Self::check)
            }
        }
    }

    /// The arguments of a function. Other terms have none.
    pub fn arguments(&self) -> &[Self] {
        match self {
            Self::Function(_, arguments) => arguments,
            Self::Number(_) | Self::Text(_) => &[],
        }
    }

    /// The first of `facts` on one line, for a message.
    #[cfg(feature = "play")]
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

/// clingo would take `fish-pie` for a subtraction and `Soup` for a variable. A leading `-` is classical negation.
fn check_name(name: &str) -> Result<(), Error> {
    let name_part = name.strip_prefix('-').unwrap_or(name);
    let starts_well = name_part.trim_start_matches(['_', '\'']).starts_with(|first: char| first.is_ascii_lowercase());
    let goes_on_well = name_part.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '\''));
    if starts_well && goes_on_well && name_part != "not" {
        return Ok(());
    }
    let rule = "a name starts with a lower-case letter, has only letters, digits and `_`, and is not `not`";
    Err(bad_term(name, &format!("{rule}; `Term::text` takes any other text")))
}

fn bad_term(term: &str, fault: &str) -> Error {
    Error::BadTerm { term: quote(term), fault: fault.into() }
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

/// A constant. A chooser refuses a fact with a bad name.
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

    /// The predicate of the classical negation, `-name/arity`.
    pub(super) fn negated(&self) -> Self {
        let name = self.name.strip_prefix('-').map_or_else(|| format!("-{}", self.name), String::from);
        Self { name: name.into(), arity: self.arity }
    }
}

impl fmt::Display for Signature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.name, self.arity)
    }
}
