//! Why there is no answer, why an atom is in one, and why it is in none.
//!
//! Each works by rewriting: rules of ours copy the bodies of the program's own, and their ground atoms
//! tell of its instances. All our predicates start with `_ludologic`.

mod conflict;
mod derivation;
mod missing;
mod odd_loops;
mod relax;
mod rewrite;
mod survey;

pub(super) use self::relax::Relaxed;
pub use self::{
    conflict::{Clash, ClashKind, Conflict},
    derivation::{Inference, InferenceKind},
    missing::Missing,
    survey::Survey,
};
