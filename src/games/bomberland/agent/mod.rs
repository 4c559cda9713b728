//! The built-in agents.

mod classic;
mod danger;
mod goals;
mod outlook;
mod routes;
mod skirmish;
mod standoffs;
mod strategist;
mod vocabulary;
mod window;

pub use self::{
    classic::Classic,
    strategist::{DEFAULT_NODES, Options, Strategist, shipped},
    vocabulary::VOCABULARY,
};
