//! A propositional knowledge base: state what is known, and ask what follows.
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

mod backbone;
mod cardinality;
mod core;
mod embedded;
mod external;
mod finite;
mod formula;
mod knowledge_base;
mod lit;

pub use external::{ExternalSolver, SolverFault};
pub use finite::FiniteVar;
pub use knowledge_base::{KnowledgeBase, Model, Statistics};
pub use lit::Lit;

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
}
