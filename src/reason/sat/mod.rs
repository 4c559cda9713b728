//! Propositional logic: state what is known, and ask what follows and why.
//!
//! A [`Theory`] holds labelled sentences, and explains its answers by their labels.
//!
//! ```
//! use ludologic::sat::{Question, Theory};
//!
//! let theory: Theory = "R1: ~B11 \n R2: B11 <=> (P12 | P21) \n R3: ~P11".parse()?;
//! let answer = theory.answer(&Question::why("~P12"))?;
//! assert_eq!(answer.follows, Some(true));
//! assert_eq!(answer.premises.unwrap(), ["R1", "R2"]);
//! # Ok::<(), ludologic::sat::Error>(())
//! ```
//!
//! A [`KnowledgeBase`] holds bare clauses on one incremental solver, for an agent that asks as it learns.
//!
//! ```
//! use ludologic::sat::KnowledgeBase;
//!
//! let mut kb = KnowledgeBase::new();
//! let [a, b, c] = ["mine a", "mine b", "mine c"].map(|name| kb.proposition(name));
//! kb.exactly(1, [a, b]);
//! kb.exactly(2, [a, b, c]);
//!
//! assert!(kb.entails(&[], c)?);
//! assert!(!kb.entails(&[], a)?);
//! assert_eq!(kb.forced(&[!b], &[a, c])?, [a, c]);
//! # Ok::<(), ludologic::sat::Error>(())
//! ```

mod answer;
mod assignment;
mod backbone;
mod cardinality;
mod conflict;
mod consequences;
mod core;
mod dimacs;
mod embedded;
mod external;
mod finite;
mod formula;
mod groups;
mod knowledge_base;
mod language;
mod lit;
mod oracle;
mod question;
mod repair;
mod report;
mod sentence;
mod steps;
mod table;
mod theory;
mod tseitin;

use std::time::Instant;

pub use self::{
    answer::{Answer, Step, Values},
    external::{ExternalSolver, SolverFault},
    finite::FiniteVar,
    knowledge_base::{KnowledgeBase, Model, Statistics},
    lit::Lit,
    question::Question,
    steps::Deduction,
    table::Table,
    theory::Theory,
};
use crate::{interrupt, text::InputError};

/// Why a question has no answer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No world fits the clauses and the assumptions, so anything would follow.
    #[error("the statements contradict each other")]
    Contradiction,
    /// An external solver did not do its job.
    #[error("the SAT solver {solver} {fault}")]
    Solver {
        /// The solver's path, quoted.
        solver: String,
        /// What it did instead.
        fault: SolverFault,
    },
    /// A knowledge base's deadline passed.
    #[error("the time limit was reached")]
    OutOfTime,
    /// A theory or a question has a mistake.
    #[error(transparent)]
    Input(#[from] InputError),
}

fn check_time(deadline: Option<Instant>) -> Result<(), Error> {
    if deadline.map_or_else(interrupt::is_requested, interrupt::is_past) { Err(Error::OutOfTime) } else { Ok(()) }
}
