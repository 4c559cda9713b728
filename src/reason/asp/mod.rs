//! Answer set programming: the best answers of a program, and the reasons for them.
//!
//! This is the only module that touches clingo. [`solve`] takes any program.
//!
//! ```
//! use ludologic::asp::{self, Query, Source};
//!
//! let program = Source::new("lunch.lp", "{ soup; steak } = 1.  :~ steak. [19@1]  :~ soup. [4@1]");
//! let solution = asp::solve(&[program], &Query::why_not("steak"), None)?;
//! assert_eq!((&solution.answers[0].costs[..], &solution.answer.unwrap().costs[..]), (&[4][..], &[19][..]));
//! # Ok::<(), ludologic::asp::Error>(())
//! ```
//!
//! A [`Chooser`] asks one program for a choice again and again, with other facts each time.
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
mod choose;
mod chooser;
mod clingo;
mod consultation;
mod costs;
mod diagnose;
mod errata;
mod error;
mod explain;
mod incremental;
mod interface;
mod output;
mod prepared;
mod program;
mod recursion;
mod report;
mod solution;
mod solve;
mod source;
mod syntax;
mod term;
mod worker;

pub use self::{
    choice::{Candidate, Choice, Detail, Payment, Verdict},
    chooser::Chooser,
    consultation::Consultation,
    error::{Diagnostic, Error, Failure, Mistake, Stage},
    explain::{Clash, ClashKind, Conflict, Inference, InferenceKind, Missing, Survey},
    interface::Interface,
    prepared::WeakConstraint,
    solution::{Answer, Charge, Listing, Query, Solution},
    solve::{Solver, solve},
    source::{Constant, Rule, Source},
    term::{Signature, Term},
    worker::{Sandbox, serve_if_worker},
};
