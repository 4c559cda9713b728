//! The games, and the grid that they stand on. No game knows another.

#[cfg(all(feature = "games", feature = "clingo"))]
pub mod bomberland;
pub mod grid;
#[cfg(feature = "games")]
pub mod hitman;
#[cfg(feature = "games")]
pub mod nim;
#[cfg(feature = "games")]
pub mod renju;
#[cfg(all(feature = "games", feature = "clingo"))]
pub mod tron;
