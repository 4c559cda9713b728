//! Literals, and conditions made of them.

use std::ops::Not;

use super::{Bits, Word};

/// A fact or its negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Literal(u32);

impl Literal {
    pub fn new(fact: usize, is_positive: bool) -> Self {
        Self(2 * fact as u32 + u32::from(is_positive))
    }

    pub fn from_index(index: usize) -> Self {
        Self(index as u32)
    }

    /// Its place in a table that has both literals of each fact.
    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn fact(self) -> usize {
        self.index() / 2
    }

    pub fn is_positive(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Not for Literal {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// All the `literals` hold, and one part of each of the `disjunctions`.
///
/// Disjunctions stay nested, since multiplying them out can take exponential space.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Condition {
    pub literals: Vec<Literal>,
    pub disjunctions: Vec<Vec<Condition>>,
}

impl Condition {
    pub fn of(literals: impl IntoIterator<Item = Literal>) -> Self {
        Self { literals: literals.into_iter().collect(), disjunctions: Vec::new() }
    }

    /// The condition that never holds.
    pub fn impossible() -> Self {
        Self { literals: Vec::new(), disjunctions: vec![Vec::new()] }
    }

    pub fn is_empty(&self) -> bool {
        self.literals.is_empty() && self.disjunctions.is_empty()
    }

    #[inline]
    pub fn holds_in(&self, state: &[Word]) -> bool {
        self.holds_if(&|literal| state.holds(literal))
    }

    pub fn holds_if(&self, is_true: &impl Fn(Literal) -> bool) -> bool {
        self.literals.iter().all(|&literal| is_true(literal))
            && self.disjunctions.iter().all(|parts| parts.iter().any(|part| part.holds_if(is_true)))
    }

    pub fn visit(&self, visitor: &mut impl FnMut(Literal)) {
        for &literal in &self.literals {
            visitor(literal);
        }
        for part in self.disjunctions.iter().flatten() {
            part.visit(visitor);
        }
    }

    pub fn require(&mut self, other: Self) {
        self.literals.extend(other.literals);
        self.disjunctions.extend(other.disjunctions);
    }

    /// Requires one of `parts`. Returns `None` if there is none.
    pub fn require_any(&mut self, mut parts: Vec<Self>) -> Option<()> {
        if parts.len() <= 1 {
            self.require(parts.pop()?);
        } else if !parts.iter().any(Self::is_empty) {
            self.disjunctions.push(parts);
        }
        Some(())
    }

    /// The same with its literals in order and each once, or `None` if two contradict each other.
    pub fn sorted(mut self) -> Option<Self> {
        self.literals.sort_unstable();
        self.literals.dedup();
        self.literals.array_windows().all(|&[one, other]| one != !other).then_some(self)
    }

    /// The same with each literal replaced by another or by its truth value, or `None` if that makes it false.
    pub fn rewritten(&self, rewrite: &impl Fn(Literal) -> Result<Literal, bool>) -> Option<Self> {
        let mut result = Self { literals: Vec::with_capacity(self.literals.len()), disjunctions: Vec::new() };
        for &literal in &self.literals {
            match rewrite(literal) {
                Ok(literal) => result.literals.push(literal),
                Err(is_true) => is_true.then_some(())?,
            }
        }
        for parts in &self.disjunctions {
            result.require_any(parts.iter().filter_map(|part| part.rewritten(rewrite)).collect())?;
        }
        result.sorted()
    }
}
