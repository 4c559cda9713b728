//! What all matches share: players, the match loop, records, other programs as players, the arena
//! and the replay page.
//!
//! A game brings four things, and gets the rest from here.
//!
//! | A game's | as | gives it |
//! |---|---|---|
//! | rules | [`Game`] | [`Match`], [`Record`], and the arena through [`RoundRobin`] |
//! | vocabulary | `Vocabulary` | an `Encoding` as a player, with the reason for each move |
//! | protocol | [`Protocol`] | another program as a player, through [`External`] |
//! | drawing | a script | a replay page, through `Record::page` or [`viewer::page`] |
//!
//! `examples/four_in_a_row/` is a whole game that is built so.

pub mod arena;
#[cfg(feature = "clingo")]
mod encoding;
mod entrant;
mod error;
#[cfg(feature = "clingo")]
pub(crate) mod explain;
mod external;
mod fingerprint;
mod game;
mod matches;
mod player;
mod record;
mod referee;
mod round_robin;
mod spsa;
mod tuner;
pub mod viewer;
#[cfg(feature = "clingo")]
pub mod workbench;

#[cfg(feature = "clingo")]
pub use self::{
    encoding::{Encoding, Vocabulary},
    entrant::split_constants,
    explain::Consulted,
};
pub use self::{
    entrant::Entrant,
    error::{Error, Violation, ViolationKind},
    external::{External, Protocol},
    fingerprint::Fingerprint,
    game::Game,
    matches::{Match, Seat},
    player::{Decision, Player, Turn},
    record::{Entry, Record},
    round_robin::RoundRobin,
    spsa::Duel,
    tuner::{Parameter, Tuned, Tuner},
};
pub use crate::process::{Child, Silence};
