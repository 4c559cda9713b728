//! A variable with several possible values, encoded only as finely as the clauses need.

use smallvec::{SmallVec, smallvec};

use super::{KnowledgeBase, Lit};

/// An unknown that takes one of up to 32 values. A set of values is a bit mask.
///
/// It starts with no proposition at all. Each set that is asked about gets one, and splits the
/// values into *blocks* that no clause tells apart. Exactly one block's literal holds in any
/// world, so a value is possible just when its block is.
///
/// ```
/// use ludologic::sat::{FiniteVar, KnowledgeBase};
///
/// let mut kb = KnowledgeBase::new();
/// let mut die = FiniteVar::new(0b111111);
/// let even = die.within(&mut kb, 0b101010, || "even".into());
/// let low = die.within(&mut kb, 0b000111, || "low".into());
/// kb.exactly(2, [even, low]);
/// assert_eq!(die.narrow(&mut kb), 0b000010);
/// ```
#[derive(Clone, Debug)]
pub struct FiniteVar {
    domain: u32,
    blocks: SmallVec<[(u32, Lit); 2]>,
    /// Every open proposition about this variable, with the values that make it true.
    propositions: Vec<(u32, Lit)>,
}

impl FiniteVar {
    /// An unknown that takes one of the values in `domain`.
    pub fn new(domain: u32) -> Self {
        Self { domain, blocks: smallvec![(domain, Lit::TRUE)], propositions: Vec::new() }
    }

    /// The blocks that are not ruled out, each as its values and its literal.
    pub fn blocks(&self) -> &[(u32, Lit)] {
        &self.blocks
    }

    /// The literal for "the value is in `set`". `name` is called if that takes a new proposition.
    ///
    /// The name is only a label: the proposition is this variable's own, even if the name is taken.
    pub fn within(&mut self, kb: &mut KnowledgeBase, set: u32, name: impl FnOnce() -> String) -> Lit {
        let inside = self.domain & set;
        let outside = self.domain & !set;
        if inside == 0 || outside == 0 {
            return Lit::TRUE.with_value(inside != 0);
        }
        for &(values, lit) in &self.propositions {
            if values == inside || values == outside {
                return lit.with_value(values == inside);
            }
        }

        let lit = kb.fresh_named(name());
        self.propositions.push((inside, lit));
        for (block, in_block) in std::mem::take(&mut self.blocks) {
            for (side, on_side) in [(inside, lit), (outside, !lit)] {
                let part = block & side;
                if part == block {
                    kb.add_clause([!in_block, on_side]);
                    self.blocks.push((block, in_block));
                } else if part == side {
                    self.blocks.push((part, on_side));
                } else if part != 0 {
                    let in_part = kb.and(in_block, on_side);
                    self.blocks.push((part, in_part));
                    self.propositions.push((part, in_part));
                }
            }
        }
        lit
    }

    /// Drops the values that unit clauses rule out, and returns those that remain.
    pub fn narrow(&mut self, kb: &mut KnowledgeBase) -> u32 {
        let domain = self.propositions.iter().fold(self.domain, |domain, &(values, lit)| match kb.value(lit) {
            Some(true) => domain & values,
            Some(false) => domain & !values,
            None => domain,
        });
        self.restrict(kb, domain)
    }

    /// States that the value is in `set`, with no new proposition, and returns the values that remain.
    pub fn restrict(&mut self, kb: &mut KnowledgeBase, set: u32) -> u32 {
        let domain = self.domain & set;
        if domain == self.domain {
            return domain;
        }
        if domain == 0 {
            kb.add_clause([]);
        }
        self.domain = domain;
        self.propositions.retain_mut(|(values, lit)| {
            *values &= domain;
            let decided = *values == 0 || *values == domain;
            if decided {
                kb.add_clause([lit.with_value(*values != 0)]);
            }
            !decided
        });
        self.blocks.retain(|(block, _)| {
            *block &= domain;
            *block != 0
        });
        domain
    }
}
