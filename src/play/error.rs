//! Why a player could not play.

use std::fmt;

#[cfg(feature = "clingo")]
use crate::asp::{self, Term};
use crate::{
    process::Silence,
    text::{InputError, quote},
};

/// Why a player could not play.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// An encoding could not be loaded, or gave no choice.
    #[cfg(feature = "clingo")]
    #[error(transparent)]
    Encoding(#[from] asp::Error),
    /// An encoding failed on one turn.
    #[cfg(feature = "clingo")]
    #[error("{cause}\n  in {turn}, with the facts:\n  {}", Term::listed(facts))]
    #[non_exhaustive]
    Turn {
        /// What went wrong.
        cause: Box<Error>,
        /// The round, from 1.
        round: usize,
        /// The seat, from 0.
        seat: usize,
        /// What the game calls that round and seat.
        turn: String,
        /// All that the encoding was told.
        facts: Vec<Term>,
    },
    /// A player chose a move that the rules forbid. The text names the move and the rule.
    #[error("{0}")]
    Illegal(String),
    /// Another program failed as a player.
    #[error("{} {violation}", quote(command))]
    #[non_exhaustive]
    Program {
        /// The program, with its arguments.
        command: String,
        /// What it did.
        violation: Violation,
    },
    /// A file, or what a referee sent, is wrong.
    #[error(transparent)]
    Input(#[from] InputError),
    /// A stream could not be read or written.
    #[error("cannot talk to the other side")]
    Io(#[from] std::io::Error),
}

impl Error {
    /// If an encoding failed on one turn, all the facts that it was given, as a file for clingo.
    #[cfg(feature = "clingo")]
    pub fn facts_file(&self) -> Option<String> {
        let Self::Turn { turn, facts, .. } = self else { return None };
        let lines: String = facts.iter().map(|fact| format!("{fact}.\n")).collect();
        Some(crate::text::printable(&format!("% The facts of {turn}, with which the encoding failed.\n{lines}")))
    }

    /// Whether an encoding is at fault. That is for its author to mend, where a program just forfeits.
    pub fn is_of_encoding(&self) -> bool {
        match self {
            #[cfg(feature = "clingo")]
            Self::Encoding(_) | Self::Turn { .. } => true,
            _ => false,
        }
    }
}

/// How another program broke its protocol.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Violation {
    /// The kind.
    pub kind: ViolationKind,
    /// What it did, to follow its name in a sentence.
    pub message: String,
}

/// The kinds of [`Violation`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ViolationKind {
    /// It could not be started.
    NotStarted,
    /// It did not answer in time.
    Late,
    /// It ended, or hung up.
    Ended,
    /// Its answer is not one that the protocol has.
    BadAnswer,
}

impl Violation {
    /// A violation of any kind.
    pub fn new(kind: ViolationKind, message: impl fmt::Display) -> Self {
        Self { kind, message: message.to_string() }
    }

    /// The program answered `line`, where the protocol has what is `expected`.
    pub fn bad_answer(line: &str, expected: impl fmt::Display) -> Self {
        Self::new(ViolationKind::BadAnswer, format_args!("answered {}; expected {expected}", quote(line)))
    }

    /// The program, or what it needs, could not be started.
    pub fn not_started(cause: impl fmt::Display) -> Self {
        Self::new(ViolationKind::NotStarted, format_args!("could not be started: {cause}"))
    }
}

impl From<Silence> for Violation {
    fn from(silence: Silence) -> Self {
        let kind = match silence {
            Silence::Late => ViolationKind::Late,
            Silence::Ended(_) => ViolationKind::Ended,
            Silence::Unreadable(_) => ViolationKind::BadAnswer,
        };
        Self::new(kind, silence)
    }
}
