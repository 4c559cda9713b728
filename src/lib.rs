//! Logic programming and SAT reasoning, with game agents as thin drivers around the reasoners.
//!
//! | Reasoner | What it answers | Game |
//! |---|---|---|
//! | [`sat`] | what follows from what is known | `hitman`, phase 1 |
//! | [`strips`] | the cheapest plan | `hitman`, phase 2 |
//! | `asp` | the best choice under weak constraints | `tron`, `bomberland` |
//! | [`search`] | the best move against an opponent | `nim`, `renju`, `tron`, `bomberland` |
//!
//! `play` has what all matches share, and `arena` measures players against each other.
//!
//! | Feature | Adds |
//! |---|---|
//! | none | `sat`, `strips` and `search` |
//! | `clingo` (default) | `asp` |
//! | `play` | `play`, `arena` and `viewer` |
//! | `games` | those, and the games; `tron` and `bomberland` need `clingo` too |
//! | `cli` (default) | those, and the programs |

#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod games;
pub mod interrupt;
#[cfg(feature = "play")]
pub mod play;
#[cfg_attr(not(feature = "play"), allow(dead_code, reason = "the reasoners use only a part of it"))]
mod process;
mod reason;
pub mod text;

#[cfg(all(feature = "games", feature = "clingo"))]
pub use self::games::{bomberland, tron};
#[cfg(feature = "games")]
pub use self::games::{hitman, nim, renju};
#[cfg(feature = "play")]
pub use self::play::{arena, viewer};
#[cfg(feature = "clingo")]
pub use self::reason::asp;
pub use self::{
    games::grid,
    reason::{sat, search, strips},
};
