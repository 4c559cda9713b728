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
mod clingo;
mod consultation;
mod diagnose;
mod errata;
mod error;
mod interface;
mod output;
mod program;
mod recursion;
mod solve;
mod source;
mod syntax;
mod term;
mod worker;

pub use choice::{Candidate, Choice, Detail, Payment, Verdict};
pub use chooser::Chooser;
pub use consultation::Consultation;
pub use error::{Diagnostic, Error, Failure, Mistake, Stage};
pub use interface::Interface;
pub use program::WeakConstraint;
pub use source::Source;
pub use term::{Signature, Term};
pub use worker::{Sandbox, serve_if_worker};
