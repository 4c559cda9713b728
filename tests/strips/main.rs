//! Planning: operators stated in Rust, and tasks in PDDL.

#[cfg(feature = "cli")]
mod cli;
#[path = "../common/mod.rs"]
mod common;
mod exhaustive;
mod operators;
#[cfg(feature = "cli")]
mod outside;
mod random_task;
mod reading;
mod reasons;
