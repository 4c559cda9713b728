//! What all matches share.

pub mod arena;
pub mod viewer;
