//! Matching the positive preconditions of an action against the atoms reached so far.

use fixedbitset::FixedBitSet;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Grounder, Stop};
use crate::strips::pddl::{Atom, GroundAtom, Object, UNBOUND};

/// Atoms by their numbers.
pub struct Index {
    all: FixedBitSet,
    by_predicate: Vec<Vec<usize>>,
    by_argument: FxHashMap<Argument, Vec<usize>>,
}

#[derive(PartialEq, Eq, Hash)]
struct Argument {
    predicate: usize,
    place: usize,
    object: Object,
}

impl Index {
    pub fn new(predicate_count: usize) -> Self {
        Self {
            all: FixedBitSet::new(),
            by_predicate: vec![Vec::new(); predicate_count],
            by_argument: FxHashMap::default(),
        }
    }

    pub fn insert(&mut self, number: usize, atom: &GroundAtom) {
        self.all.grow_and_insert(number);
        self.by_predicate[atom.symbol].push(number);
        for (place, &object) in atom.objects.iter().enumerate() {
            self.by_argument.entry(Argument { predicate: atom.symbol, place, object }).or_default().push(number);
        }
    }

    /// A short list that has every atom which fits the bound arguments of `partial`.
    fn candidates(&self, partial: &GroundAtom) -> &[usize] {
        let mut shortest = &self.by_predicate[partial.symbol][..];
        for (place, &object) in partial.objects.iter().enumerate().filter(|&(_, &object)| object != UNBOUND) {
            let fitting = self.by_argument.get(&Argument { predicate: partial.symbol, place, object });
            shortest = std::cmp::min_by_key(shortest, fitting.map_or(&[], Vec::as_slice), |list| list.len());
        }
        shortest
    }
}

pub(super) struct Join<'j, 'a, 'm> {
    pub grounder: &'j mut Grounder<'a, 'm>,
    pub index: &'j Index,
    pub schema: usize,
    pub body: &'j [&'j Atom],
    /// A place in the body, and the newest atom, which must match there and at no earlier place. That way each
    /// instance is found once.
    pub newest: Option<(usize, usize)>,
}

type Places = SmallVec<[usize; 8]>;

impl Join<'_, '_, '_> {
    pub fn run(&mut self, binding: &mut Vec<Object>) -> Result<(), Stop> {
        let all: Places = (0..self.body.len()).collect();
        match self.newest {
            Some((place, atom)) => self.try_each(place, &[atom], &all, binding),
            None => self.extend(&all, binding),
        }
    }

    /// Matches the `open` places of the body, always going on with the one that has the fewest candidates.
    fn extend(&mut self, open: &[usize], binding: &mut Vec<Object>) -> Result<(), Stop> {
        let index = self.index;
        let mut unmatched = Places::new();
        let mut narrowest: Option<(usize, &[usize])> = None;
        for &place in open {
            let partial = self.body[place].ground(binding);
            if partial.objects.contains(&UNBOUND) {
                let candidates = index.candidates(&partial);
                if narrowest.is_none_or(|(_, fewest)| candidates.len() < fewest.len()) {
                    narrowest = Some((place, candidates));
                }
                unmatched.push(place);
            } else if !self.grounder.atoms.get_index_of(&partial).is_some_and(|atom| self.may_match(place, atom)) {
                return Ok(());
            }
        }
        match narrowest {
            Some((place, candidates)) => self.try_each(place, candidates, &unmatched, binding),
            None => self.grounder.complete(self.schema, binding),
        }
    }

    fn may_match(&self, place: usize, atom: usize) -> bool {
        self.index.all.contains(atom) && self.newest.is_none_or(|(first, newest)| atom != newest || place >= first)
    }

    fn try_each(
        &mut self,
        place: usize,
        atoms: &[usize],
        open: &[usize],
        binding: &mut Vec<Object>,
    ) -> Result<(), Stop> {
        let rest: Places = open.iter().copied().filter(|&other| other != place).collect();
        let before: SmallVec<[Object; 8]> = binding[..].into();
        for &atom in atoms {
            self.grounder.step(self.schema)?;
            if self.may_match(place, atom) && self.unify(place, atom, binding) {
                self.extend(&rest, binding)?;
            }
            binding.copy_from_slice(&before);
        }
        Ok(())
    }

    fn unify(&self, place: usize, atom: usize, binding: &mut [Object]) -> bool {
        let parameters = &self.grounder.lifted.schemas[self.schema].parameters;
        self.grounder.lifted.unify(self.body[place], &self.grounder.atoms[atom], parameters, binding)
    }
}
