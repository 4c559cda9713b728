//! Ground sentences in negation normal form, with their constants folded away.

use std::ops::Not;

use super::Lit;

/// No part is a constant, no `And` holds an `And`, and no `Or` holds an `Or`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Sentence {
    Lit(Lit),
    And(Vec<Sentence>),
    Or(Vec<Sentence>),
    /// At most so many of the literals hold. That is fewer than there are.
    AtMost(usize, Vec<Lit>),
}

impl Sentence {
    pub fn truth(value: bool) -> Self {
        Self::Lit(Lit::TRUE.with_value(value))
    }

    pub fn all(parts: Vec<Self>) -> Self {
        Self::junction(parts, true)
    }

    pub fn any(parts: Vec<Self>) -> Self {
        Self::junction(parts, false)
    }

    /// `neutral` is the constant that changes nothing: true in a conjunction, and false in a disjunction.
    fn junction(parts: Vec<Self>, neutral: bool) -> Self {
        let mut flat = Vec::with_capacity(parts.len());
        for part in parts {
            match part {
                Self::And(inner) if neutral => flat.extend(inner),
                Self::Or(inner) if !neutral => flat.extend(inner),
                _ if part == Self::truth(neutral) => {}
                _ if part == Self::truth(!neutral) => return part,
                _ => flat.push(part),
            }
        }
        match flat.len() {
            0 => Self::truth(neutral),
            1 => flat.remove(0),
            _ if neutral => Self::And(flat),
            _ => Self::Or(flat),
        }
    }

    pub fn at_most(most: usize, lits: &[Lit]) -> Self {
        let open: Vec<Lit> = lits.iter().copied().filter(|&lit| lit != Lit::TRUE && lit != Lit::FALSE).collect();
        match most.checked_sub(lits.iter().filter(|&&lit| lit == Lit::TRUE).count()) {
            None => Self::truth(false),
            Some(most) if most >= open.len() => Self::truth(true),
            Some(most) => Self::AtMost(most, open),
        }
    }

    pub fn at_least(least: usize, lits: &[Lit]) -> Self {
        least.checked_sub(1).map_or(Self::truth(true), |too_few| !Self::at_most(too_few, lits))
    }

    /// Whether it is a literal, or a conjunction or disjunction of literals.
    pub fn is_flat(&self) -> bool {
        match self {
            Self::Lit(_) => true,
            Self::And(parts) | Self::Or(parts) => parts.iter().all(|part| matches!(part, Self::Lit(_))),
            Self::AtMost(..) => false,
        }
    }
}

impl Not for Sentence {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::Lit(lit) => Self::Lit(!lit),
            Self::And(parts) => Self::Or(parts.into_iter().map(Self::not).collect()),
            Self::Or(parts) => Self::And(parts.into_iter().map(Self::not).collect()),
            Self::AtMost(most, lits) => Self::AtMost(lits.len() - most - 1, lits.into_iter().map(Lit::not).collect()),
        }
    }
}
