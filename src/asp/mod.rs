//! Choosing by answer set programming: facts in, the optimal answer and its costs out.
//!
//! This is the only module that touches clingo.
//!
//! ```
//! use ludologic::asp::{Chooser, Detail, Interface, Signature, Source, Term};
//!
//! let encoding = Source::new("lunch.lp", "
//!     { eat(D) : dish(D,_) } = 1.
//!     :~ eat(D), dish(D,Price). [Price@1]");
//! let interface = Interface { inputs: vec![Signature::new("dish", 2)], output: Signature::new("eat", 1) };
//! let mut chooser = Chooser::new(encoding, &interface)?;
//!
//! let facts = [("soup", 4), ("steak", 19)].map(|(dish, price)| Term::atom("dish", [dish.into(), price.into()]));
//! let choice = chooser.choose(&facts, 0, Detail::Costs)?;
//! assert_eq!(choice.chosen.to_string(), "eat(soup)");
//! assert_eq!(choice.options[0].cost_at(1), Some(4));
//! # Ok::<(), ludologic::asp::Error>(())
//! ```

mod choice;
mod chooser;
mod consultation;
mod diagnose;
mod program;
mod solve;
mod syntax;
mod term;
mod worker;

pub use choice::{Candidate, Choice, Detail, Payment, Verdict};
pub use chooser::Chooser;
pub use consultation::Consultation;
pub(crate) use consultation::CostTable;
pub use program::{Interface, Source, WeakConstraint};
pub use term::{Signature, Term};
pub use worker::{Sandbox, serve_if_worker};

/// Why an encoding gave no choice.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, serde::Serialize, serde::Deserialize)]
pub enum Error {
    /// The encoding is wrong whatever the facts. The message starts with `file:line:column`.
    #[error("{0}")]
    Invalid(String),
    /// The facts and the encoding contradict each other.
    #[error("{file}: there is no answer set")]
    NoAnswer {
        /// The encoding's name.
        file: String,
    },
    /// The optimal answer does not hold exactly one atom of the output predicate.
    #[error("{file}: the optimal answer must hold exactly one {output}, but holds {found}")]
    NotOneOutput {
        /// The encoding's name.
        file: String,
        /// The output predicate.
        output: Signature,
        /// The atoms that it holds, or "none".
        found: String,
    },
    /// The optimal answer holds two atoms of the output predicate with the same first argument.
    #[error("{file}: the optimal answer must hold one {output} at most for each first argument, but holds {found}")]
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
        /// What happened.
        fault: String,
    },
}
