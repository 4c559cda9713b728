//! The pieces of a statement as text, for writing rules about it.

use std::fmt::Display;

use itertools::Itertools;

use crate::asp::{
    Term,
    clingo::{Attribute, Kind, Node},
    incremental::STEP_VARIABLE,
    syntax::{is_simple, variables},
};

/// Literals as the body of a rule.
pub fn conjunction(literals: impl IntoIterator<Item = impl Display>) -> String {
    Some(literals.into_iter().join("; ")).filter(|text| !text.is_empty()).unwrap_or("#true".into())
}

pub fn body(statement: &Node) -> String {
    conjunction(statement.children(Attribute::Body))
}

pub fn tuple(parts: impl IntoIterator<Item = impl Display>) -> String {
    format!("({})", parts.into_iter().map(|part| format!("{part},")).join(""))
}

/// The term of an atom.
pub fn term(atom: &Node) -> Node {
    atom.child(Attribute::Symbol)
}

/// The variables that tell the instances of these body literals apart: all but those that are local to
/// an aggregate. One that stands only in a pool may be missing from an instance, and is left out.
pub fn global_variables(literals: &[Node]) -> Vec<String> {
    let mut globals = Vec::new();
    for literal in literals.iter().filter(|literal| literal.descendants(Kind::Pool).is_empty()) {
        let guards =
            |atom: Node| [Attribute::LeftGuard, Attribute::RightGuard].map(|side| atom.children(side)).concat();
        let parts = match is_simple(literal) {
            true => vec![literal.clone()],
            false => literal.children(Attribute::Atom).into_iter().flat_map(guards).collect(),
        };
        globals.extend(parts.iter().flat_map(variables));
    }
    globals.into_iter().filter(|name| name != "_").unique().collect()
}

pub fn variables_of(statement: &Node) -> Vec<String> {
    global_variables(&statement.children(Attribute::Body))
}

/// `text` with `values` in the places of `variables`.
pub fn instantiate(text: &str, variables: &[String], values: &[Term]) -> String {
    let is_of_word = |c: char| c.is_alphanumeric() || c == '_' || c == '\'';
    let mut instance = String::new();
    let mut is_quoted = false;
    for piece in text.split_inclusive(|c| !is_of_word(c)) {
        let word = piece.trim_end_matches(|c| !is_of_word(c));
        let is_meant = |variable: &str| variable == word || variable.strip_prefix(STEP_VARIABLE) == Some(word);
        match variables.iter().zip(values).find(|(variable, _)| is_meant(variable) && !is_quoted) {
            Some((_, value)) => instance += &format!("{value}{}", &piece[word.len()..]),
            None => instance += piece,
        }
        is_quoted ^= piece.ends_with('"') && !instance.ends_with("\\\"");
    }
    instance
}

/// The number of the statement that one of our atoms is about, which is its first argument.
pub fn number_of(atom: &Term) -> usize {
    atom.arguments().first().and_then(Term::number).unwrap_or_default() as usize
}
