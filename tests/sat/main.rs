//! Propositional logic, from bare clauses to `ludologic sat`.

#[path = "../common/mod.rs"]
mod common;

#[cfg(feature = "cli")]
mod cli;
mod dimacs;
mod examples;
mod knowledge_base;
mod language;
mod truth_table;

use ludologic::sat::{Answer, Question, Theory};

fn theory(text: &str) -> Theory {
    text.parse().unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn answer(text: &str, question: &Question) -> Answer {
    theory(text).answer(question).unwrap()
}

/// What `text` forces, as `a, ~b`.
fn forced(text: &str) -> String {
    answer(text, &Question::default()).forced.as_ref().unwrap().to_string()
}

/// The message for a text that must be refused.
fn refusal(text: &str) -> String {
    text.parse::<Theory>().map(drop).expect_err(text).to_string()
}

/// One more pigeon than holes, which takes any solver that learns clauses exponential time.
fn pigeons(holes: usize) -> String {
    format!(
        "pigeon {{p}}: forall p in 0..{holes}: exists h in 1..{holes}: sits(p,h)
         hole {{h}}: forall h in 1..{holes}: atmost(1, sits(p,h) for p in 0..{holes})"
    )
}
