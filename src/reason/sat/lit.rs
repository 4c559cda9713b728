//! Literals.

use std::ops::Not;

/// A proposition or its negation, in the knowledge base that made it. `!lit` negates it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Lit(u32);

impl Lit {
    /// Holds in every world. Variable 0 of each knowledge base is kept for it.
    pub const TRUE: Self = Self(0);
    /// Holds in no world.
    pub const FALSE: Self = Self(1);

    pub(super) fn new(var: usize, positive: bool) -> Self {
        Self(2 * var as u32 + u32::from(!positive))
    }

    pub(super) fn var(self) -> usize {
        self.0 as usize / 2
    }

    /// Its place in a table that has an entry for each literal.
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }

    pub(super) fn is_positive(self) -> bool {
        self.0.is_multiple_of(2)
    }

    /// This literal if `value` is true, and its negation if not.
    pub fn with_value(self, value: bool) -> Self {
        if value { self } else { !self }
    }

    /// The literal's number in the DIMACS export.
    pub fn to_dimacs(self) -> i64 {
        (self.var() as i64 + 1) * if self.is_positive() { 1 } else { -1 }
    }
}

impl Not for Lit {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
