//! The reasoners. Each answers one kind of question, and knows no game, grid or terminal.

#[cfg(feature = "clingo")]
pub mod asp;
pub mod sat;
pub mod search;
pub mod strips;
