//! The chooser: against sorting, against a current clingo, and on the mistakes that learners make.

#[path = "../common/mod.rs"]
mod common;

mod chooser;
mod differential;
mod language;
mod solve;

use ludologic::asp::{Chooser, Error, Interface, Signature, Source, Term};

fn chooser(text: &str) -> Result<Chooser, Error> {
    let inputs = vec![Signature::new("item", 1), Signature::new("price", 3), Signature::new("label", 2)];
    Chooser::new(Source::new("test.lp", text), &Interface { inputs, output: Signature::new("pick", 1) })
}

fn items(count: i32) -> Vec<Term> {
    (0..count).map(|item| Term::atom("item", [item.into()])).collect()
}
