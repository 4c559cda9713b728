//! Sentences as people write them: one a line, with labels, counts, and quantifiers over finite sets.
//!
//! Each line is cut into tokens, parsed, and grounded into propositional sentences at once.

mod ground;
mod parser;
mod spelling;
mod statement;
mod syntax;
mod terms;
mod tokens;
mod value;

use rustc_hash::FxHashMap;

use self::{ground::Grounder, spelling::Spellings, statement::Statements, value::Value};
use super::{Lit, Theory};
use crate::text::{InputError, InputErrorKind};

/// What a theory's text has defined, beside its propositions.
#[derive(Clone, Debug, Default)]
pub(super) struct Definitions {
    /// The sets and numbers.
    values: FxHashMap<String, Value>,
    /// For each indexed name, the brackets that it was first written with.
    brackets: FxHashMap<String, [char; 2]>,
}

/// A mistake, at a slice of the text that is being read.
struct Fault<'a> {
    at: &'a str,
    kind: InputErrorKind,
    message: String,
}

impl<'a> Fault<'a> {
    fn new(at: &'a str, message: impl Into<String>) -> Self {
        Self { at, kind: InputErrorKind::Malformed, message: message.into() }
    }

    fn too_large(at: &'a str, message: impl Into<String>) -> Self {
        Self { kind: InputErrorKind::TooLarge, ..Self::new(at, message) }
    }

    fn placed_in(self, text: &str) -> InputError {
        InputError::at(text, self.at, self.message).of_kind(self.kind)
    }
}

/// Adds the sentences and definitions of `text` to `theory`, and returns the warnings.
pub(super) fn tell(theory: &mut Theory, text: &str) -> Result<Vec<InputError>, InputError> {
    let mut spellings = Spellings::default();
    let mut grounder = Grounder::new(theory);
    let mut statements = Statements::new(text);
    while let Some(statement) = statements.next().map_err(|fault| fault.placed_in(text))? {
        grounder.tell(&statement).map_err(|fault| fault.placed_in(text))?;
        spellings.count(&statement.body);
    }
    let is_defined = |name: &str| theory.definitions.values.contains_key(name);
    Ok(spellings.slips(is_defined).into_iter().map(|fault| fault.placed_in(text)).collect())
}

/// Gives `theory` a literal that holds just where the sentence `text` does, and returns it with the warnings.
pub(super) fn define(theory: &mut Theory, text: &str) -> Result<(Lit, Vec<InputError>), InputError> {
    let known = theory.names.len();
    let claim = statement::claim(text).and_then(|claim| Grounder::new(theory).define(&claim));
    let claim = claim.map_err(|fault| fault.placed_in(text))?;
    let names: Vec<&str> = theory.names.keys().map(String::as_str).collect();
    let (old, new) = names.split_at(known);
    Ok((claim, spelling::unknown(new, old)))
}

/// The slice of one text from the start of `first` to the end of `last`.
fn spanning<'a>(text: &'a str, first: &str, last: &str) -> &'a str {
    let offset = |part: &str| part.as_ptr() as usize - text.as_ptr() as usize;
    &text[offset(first)..offset(last) + last.len()]
}
