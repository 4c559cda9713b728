//! An encoding, checked against what its caller supplies and expects.

use std::{collections::BTreeSet, path::Path};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Error, Signature, diagnose,
    syntax::{self, Kind, MAIN_FILE, Statement},
};
use crate::text::{self, InputError};

/// The text of an encoding, and the name that messages call it by.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Its path, or another name.
    pub name: String,
    /// The program.
    pub text: String,
}

impl Source {
    /// An encoding held in memory.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self { name: name.into(), text: text.into() }
    }

    /// Reads an encoding from a file.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read or is too large.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        // Text copied from slides and web pages has no-break spaces, which clingo refuses.
        text::load(path.as_ref(), |text| {
            Ok(Self::new(path.as_ref().display().to_string(), text.replace('\u{a0}', " ")))
        })
    }

    /// The file at `path`, or else the `shipped` encoding of that name, with or without `encodings/`.
    pub(crate) fn load_or(path: &Path, shipped: impl Fn(&str) -> Option<Self>) -> Result<Self, InputError> {
        let name = path.strip_prefix("encodings").unwrap_or(path).to_string_lossy();
        shipped(&name).filter(|_| !path.exists()).map_or_else(|| Self::load(path), Ok)
    }
}

/// The contract between an encoding and its caller.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    /// The predicates that the caller can supply as facts.
    pub inputs: Vec<Signature>,
    /// The predicate of which an answer must hold exactly one atom.
    pub output: Signature,
}

/// A weak constraint, as its author wrote it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeakConstraint {
    /// The line that it starts on.
    pub line: usize,
    /// That line.
    pub text: String,
}

/// An atom `PAID(Constraint, Weight, Level, Terms)` shows each weak constraint that is violated.
/// clingo's own costs leave out levels without saying which, and name no constraint.
pub const PAID: &str = "_ludologic_paid";

/// What a caller needs to know of a program.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    pub wanted: Vec<Signature>,
    pub weak_constraints: Vec<WeakConstraint>,
}

#[derive(Debug)]
pub struct Program {
    pub name: String,
    pub output: Signature,
    pub summary: Summary,
    /// The rules without comments, showing only the output.
    pub rules: String,
    /// The statements that show [`PAID`].
    pub accounting: String,
}

impl Program {
    pub fn compile(source: &Source, interface: &Interface) -> Result<Self, Error> {
        let statements =
            syntax::check(&source.text).map_err(|report| Error::Invalid(diagnose::reword(source, &report)))?;
        let output = &interface.output;
        let wanted = wanted_inputs(source, interface, &statements)?;

        let (mut rules, mut accounting, mut weak_constraints) = (String::new(), String::new(), Vec::new());
        let lines = source.text.lines().collect_vec();
        let condition = |body: &str| if body.is_empty() { "#true".into() } else { body.to_owned() };
        for Statement { kind, text, location, .. } in &statements {
            match kind {
                Kind::Other | Kind::Weak { .. } => rules += &format!("{text}\n"),
                Kind::ShowTerm { term, signature, body } if signature.as_ref() == Some(output) => {
                    rules += &format!("{term} :- {}.\n", condition(body));
                }
                Kind::ShowTerm { .. } | Kind::Display => {}
            }
            if let Kind::Weak { weight, level, terms, body } = kind {
                let (number, terms) = (weak_constraints.len(), terms.iter().map(|term| format!("{term},")).join(""));
                accounting += &format!("#show {PAID}({number},{weight},{level},({terms})) : {}.\n", condition(body));
                let written = lines.get(location.line.wrapping_sub(1)).filter(|_| location.file == MAIN_FILE);
                weak_constraints.push(WeakConstraint {
                    line: location.line,
                    text: written.unwrap_or(&text.as_str()).trim().into(),
                });
            }
        }
        rules += &format!("#program base.\n#show {output}.\n#project {output}.\n");
        Ok(Self {
            name: source.name.clone(),
            output: output.clone(),
            summary: Summary { wanted, weak_constraints },
            rules,
            accounting,
        })
    }
}

/// The inputs that the encoding mentions and does not define itself. Any other predicate that it
/// leaves undefined is a mistake, which clingo would silently take to be false.
fn wanted_inputs(source: &Source, interface: &Interface, statements: &[Statement]) -> Result<Vec<Signature>, Error> {
    let mentions = statements.iter().flat_map(|statement| &statement.mentions);
    let defined: BTreeSet<_> =
        mentions.clone().filter(|mention| mention.defines).map(|mention| &mention.signature).collect();
    let known = || interface.inputs.iter().chain(defined.iter().copied());
    if let Some(unknown) = mentions.clone().find(|mention| !known().contains(&mention.signature)) {
        let advice = diagnose::nearest(&unknown.signature, known()).map(|name| format!("; the nearest is {name}"));
        let place = diagnose::place(source, &unknown.location);
        return Err(Error::Invalid(format!(
            "{place}: nothing defines or supplies {}{}",
            unknown.signature,
            advice.unwrap_or_default()
        )));
    }

    let output = &interface.output;
    let shows_output = |statement: &Statement| matches!(&statement.kind, Kind::ShowTerm { signature, .. } if signature.as_ref() == Some(output));
    if !defined.contains(output) && !statements.iter().any(shows_output) {
        let advice = diagnose::nearest(output, defined.iter().copied()).map(|name| format!("; the nearest is {name}"));
        return Err(Error::Invalid(format!(
            "{}: no rule derives {output}, which is the answer{}",
            source.name,
            advice.unwrap_or_default()
        )));
    }
    let is_wanted =
        |input: &&Signature| !defined.contains(input) && mentions.clone().any(|mention| mention.signature == **input);
    Ok(interface.inputs.iter().filter(is_wanted).cloned().collect())
}
