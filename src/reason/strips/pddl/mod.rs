//! Reading PDDL, the language of the planning competitions.

mod actions;
mod declarations;
mod expression;
mod formulas;
mod model;
mod reader;
mod semantics;

pub use self::{
    expression::{Expression, expressions},
    model::{
        Amount, Atom, Effect, Formula, GroundAction, GroundAtom, LiftedTask, Object, Schema, Term, UNBOUND, Variable,
        nearest,
    },
    reader::{Source, read},
    semantics::{AtomSet, Change, GroundLiteral},
};
