//! A state, packed as one bit for each fact.

use super::Literal;

pub type Word = u64;

const WORD_BITS: usize = Word::BITS as usize;

/// A state has at least one word, even with no facts.
pub fn words_for(fact_count: usize) -> usize {
    fact_count.div_ceil(WORD_BITS).max(1)
}

pub trait Bits {
    fn holds(&self, literal: Literal) -> bool;
    fn make_true(&mut self, literal: Literal);
    /// The facts that hold, in order.
    fn facts(&self) -> impl Iterator<Item = usize>;
}

impl Bits for [Word] {
    #[inline]
    fn holds(&self, literal: Literal) -> bool {
        (self[literal.fact() / WORD_BITS] >> (literal.fact() % WORD_BITS) & 1 == 1) == literal.is_positive()
    }

    #[inline]
    fn make_true(&mut self, literal: Literal) {
        let (word, shift) = (&mut self[literal.fact() / WORD_BITS], literal.fact() % WORD_BITS);
        *word = *word & !(1 << shift) | Word::from(literal.is_positive()) << shift;
    }

    fn facts(&self) -> impl Iterator<Item = usize> {
        self.iter().enumerate().flat_map(|(place, &word)| {
            let mut rest = word;
            std::iter::from_fn(move || {
                let lowest = (rest != 0).then(|| place * WORD_BITS + rest.trailing_zeros() as usize);
                rest &= rest.wrapping_sub(1);
                lowest
            })
        })
    }
}

/// The state of `fact_count` facts in which these hold.
pub fn state_of(fact_count: usize, facts: impl IntoIterator<Item = usize>) -> Vec<Word> {
    let mut state = vec![0; words_for(fact_count)];
    for fact in facts {
        state.make_true(Literal::new(fact, true));
    }
    state
}
