//! Logic programming and SAT reasoning, with game agents as thin drivers around the reasoners.
//!
//! | Reasoner | What it answers | Game |
//! |---|---|---|
//! | [`sat`] | what follows from what is known | [`hitman`], phase 1 |
//! | [`strips`] | the cheapest plan | [`hitman`], phase 2 |
//! | `asp` | the best choice under weak constraints | `tron`, `bomberland` |
//! | [`search`] | the best move against an opponent | [`nim`], [`renju`], `tron`, `bomberland` |
//!
//! [`arena`] measures players against each other. `asp`, `tron` and `bomberland` need the default feature `clingo`.

pub mod arena;
#[cfg(feature = "clingo")]
pub mod asp;
#[cfg(feature = "clingo")]
pub mod bomberland;
#[doc(hidden)]
pub mod console;
pub mod grid;
pub mod hitman;
pub mod nim;
mod process;
pub mod renju;
pub mod sat;
pub mod search;
pub mod strips;
pub mod text;
#[cfg(feature = "clingo")]
pub mod tron;
pub mod viewer;
