//! What can be wrong with an encoding, its facts or its answers.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Conflict, Signature};
use crate::text::Place;

/// Why an encoding gave no choice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Error {
    /// The encoding is wrong whatever the facts.
    #[error("{0}")]
    Invalid(Diagnostic),
    /// A term cannot be written in clingo's language.
    #[error("{term} cannot be given to clingo: {fault}")]
    BadTerm {
        /// The term or the name at fault, quoted.
        term: String,
        /// What is wrong with it, and what would be right.
        fault: String,
    },
    /// The facts and the encoding contradict each other.
    #[error("{file}: there is no answer set. {conflict}")]
    #[non_exhaustive]
    NoAnswer {
        /// The encoding's name.
        file: String,
        /// Why not.
        conflict: Conflict,
    },
    /// An optimal answer does not hold exactly one atom of the output predicate.
    #[error("{file}: every optimal answer must hold exactly one {output}, but one holds {found}")]
    NotOneOutput {
        /// The encoding's name.
        file: String,
        /// The output predicate.
        output: Signature,
        /// The atoms that it holds, or "none".
        found: String,
    },
    /// An optimal answer holds two atoms of the output predicate with the same first argument.
    #[error(
        "{file}: every optimal answer must hold one {output} at most for each first argument, but one holds {found}"
    )]
    Ambiguous {
        /// The encoding's name.
        file: String,
        /// The output predicate.
        output: Signature,
        /// The atoms that it holds.
        found: String,
    },
    /// clingo failed, crashed, or ran past a limit of its sandbox.
    #[error("{file}: {fault}")]
    Failed {
        /// The encoding's name.
        file: String,
        /// What kind of failure it was.
        kind: Failure,
        /// What happened.
        fault: String,
    },
}

/// How clingo failed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Failure {
    /// It ran past the time limit at this stage.
    OutOfTime(Stage),
    /// It ran past the memory limit at this stage.
    OutOfMemory(Stage),
    /// A sum of weights does not fit in 32 bits.
    Overflow,
    /// Its process could not be started, or ended.
    Crash,
    /// It reported some other error.
    Other,
}

/// A stage of clingo's work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// Parsing the rules and checking their variables.
    Reading,
    /// Replacing the variables by their values.
    Grounding,
    /// Searching for the optimal answer sets.
    Solving,
}

/// An error in an encoding, or a warning about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The encoding's name, or the path of a file that it includes.
    pub file: String,
    /// Where it is, unless it is about the whole encoding.
    pub place: Option<Place>,
    /// What kind of mistake it is.
    pub kind: Mistake,
    /// What was found, and what would be right.
    pub message: String,
    /// The further errors that were found with it.
    pub others: Vec<Diagnostic>,
}

/// The kinds of [`Diagnostic`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Mistake {
    /// It is not in clingo's language.
    Syntax,
    /// No positive atom binds a variable.
    UnsafeVariable,
    /// Nothing defines or supplies a predicate.
    UnknownPredicate,
    /// No rule derives the output.
    NoOutput,
    /// A warning: arithmetic or a weight is not on integers, so clingo drops that ground instance.
    UndefinedOperation,
    /// A warning: a `#program` part other than `base` is never grounded.
    UnusedPart,
    /// A warning: a constant is set that nothing uses.
    UnusedConstant,
    /// A warning of another kind.
    Other,
}

impl Diagnostic {
    /// Whether both are about the same mistake, though perhaps in different ground instances.
    pub fn is_same_mistake(&self, other: &Self) -> bool {
        self.file == other.file && self.place == other.place && self.kind == other.kind
    }
}

/// `file:line:column: message`.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.place {
            Some(Place { line, column }) => write!(f, "{}:{line}:{column}: {}", self.file, self.message)?,
            None => write!(f, "{}: {}", self.file, self.message)?,
        }
        self.others.iter().try_for_each(|other| write!(f, "\n{other}"))
    }
}
