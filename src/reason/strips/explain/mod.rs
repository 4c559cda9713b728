//! The reasons behind a plan, or behind the lack of one.

mod blockers;
mod conflict;
mod plan_file;
mod replay;

pub use self::{
    blockers::{Blocked, Blockers, Cause, Unreachable},
    conflict::{Achiever, Conflict, find_conflict},
    plan_file::{ActionPattern, read_plan},
    replay::{Failure, Link, Purpose, Step, Trace},
};
