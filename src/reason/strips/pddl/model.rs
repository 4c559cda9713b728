//! A domain and a problem, with names resolved to numbers.

use std::path::PathBuf;

use fixedbitset::FixedBitSet;
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::AtomSet;
use crate::{
    strips::propositional::Cost,
    text::{InputError, quote},
};

/// An object, by its place among the task's objects.
pub type Object = u32;
pub type Objects = SmallVec<[Object; 4]>;

/// A variable's value before it is chosen.
pub const UNBOUND: Object = Object::MAX;

/// The type `object`, which every other is a kind of.
pub const ANY: usize = 0;

/// A task whose actions still have parameters.
#[derive(Clone, Debug, Default)]
pub struct LiftedTask {
    pub name: String,
    pub types: IndexMap<String, Type>,
    pub objects: IndexSet<String, FxBuildHasher>,
    /// The types of each predicate's arguments.
    pub predicates: IndexMap<String, Vec<usize>, FxBuildHasher>,
    /// The same for functions.
    pub functions: IndexMap<String, Vec<usize>, FxBuildHasher>,
    pub schemas: IndexMap<String, Schema, FxBuildHasher>,
    pub initial: AtomSet,
    /// The values of functions, which never change.
    pub values: FxHashMap<GroundAtom, Cost>,
    pub goal: Formula,
    /// Without a metric, every action costs 1.
    pub has_metric: bool,
    /// The domain's file and text, for warnings about its actions.
    pub domain_file: Option<PathBuf>,
    pub domain_text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Type {
    pub parents: Vec<usize>,
    /// Its objects, and those of its subtypes.
    pub members: FixedBitSet,
}

/// An action with parameters.
#[derive(Clone, Debug)]
pub struct Schema {
    pub parameters: Vec<Variable>,
    pub precondition: Formula,
    pub effects: Vec<Effect>,
    /// What it adds to the total cost.
    pub amounts: Vec<Amount>,
    /// Where its name stands in the domain's text.
    pub offset: usize,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: String,
    pub kind: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Term {
    Object(Object),
    /// A place in a *binding*: the parameters come first, and then the quantified variables from the outside in.
    Variable(usize),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Atom {
    /// The number of a predicate or of a function.
    pub symbol: usize,
    pub terms: Vec<Term>,
}

/// A condition in negation normal form: only atoms and equalities are negated.
#[derive(Clone, Debug)]
pub enum Formula {
    Literal { atom: Atom, is_positive: bool },
    Equality { terms: [Term; 2], is_positive: bool },
    And(Vec<Formula>),
    Or(Vec<Formula>),
    Forall(Variable, Box<Formula>),
    Exists(Variable, Box<Formula>),
}

/// For all values of the `variables` that meet the `condition`, the atom is added or deleted.
#[derive(Clone, Debug)]
pub struct Effect {
    pub variables: Vec<Variable>,
    pub condition: Formula,
    pub atom: Atom,
    pub adds: bool,
}

#[derive(Clone, Debug)]
pub enum Amount {
    Number(Cost),
    Function(Atom),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct GroundAtom {
    pub symbol: usize,
    pub objects: Objects,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroundAction {
    pub schema: usize,
    pub objects: Objects,
}

impl Default for Formula {
    fn default() -> Self {
        Self::And(Vec::new())
    }
}

impl Formula {
    /// The parts of a conjunction, however it is nested.
    pub fn conjuncts(&self) -> Vec<&Self> {
        match self {
            Self::And(parts) => parts.iter().flat_map(Self::conjuncts).collect(),
            other => vec![other],
        }
    }

    /// The same formula for a binding into which `count` variables were put at the place `first`.
    pub fn shifted(&self, first: usize, count: usize) -> Self {
        let term = |term: Term| match term {
            Term::Variable(place) if place >= first => Term::Variable(place + count),
            other => other,
        };
        let all = |parts: &[Self]| parts.iter().map(|part| part.shifted(first, count)).collect();
        match self {
            Self::Literal { atom, is_positive } => {
                let atom = Atom { symbol: atom.symbol, terms: atom.terms.iter().copied().map(term).collect() };
                Self::Literal { atom, is_positive: *is_positive }
            }
            Self::Equality { terms, is_positive } => {
                Self::Equality { terms: terms.map(term), is_positive: *is_positive }
            }
            Self::And(parts) => Self::And(all(parts)),
            Self::Or(parts) => Self::Or(all(parts)),
            Self::Forall(variable, body) => Self::Forall(variable.clone(), body.shifted(first, count).into()),
            Self::Exists(variable, body) => Self::Exists(variable.clone(), body.shifted(first, count).into()),
        }
    }
}

impl Term {
    pub fn ground(self, binding: &[Object]) -> Object {
        match self {
            Self::Object(object) => object,
            Self::Variable(place) => binding[place],
        }
    }
}

impl Atom {
    pub fn ground(&self, binding: &[Object]) -> GroundAtom {
        GroundAtom { symbol: self.symbol, objects: self.terms.iter().map(|term| term.ground(binding)).collect() }
    }
}

impl LiftedTask {
    pub fn members(&self, kind: usize) -> impl Iterator<Item = Object> + Clone + '_ {
        let members = &self.types[kind].members;
        members.ones().map(|object| object as Object).collect::<SmallVec<[_; 16]>>().into_iter()
    }

    pub fn is_member(&self, object: Object, kind: usize) -> bool {
        self.types[kind].members.contains(object as usize)
    }

    /// Binds the unbound `variables` of `pattern` so that it becomes `atom`, if their types allow that.
    pub fn unify(&self, pattern: &Atom, atom: &GroundAtom, variables: &[Variable], binding: &mut [Object]) -> bool {
        pattern.terms.iter().zip(&atom.objects).all(|(&term, &object)| match term {
            Term::Variable(place) if binding[place] == UNBOUND => {
                binding[place] = object;
                self.is_member(object, variables[place].kind)
            }
            _ => term.ground(binding) == object,
        })
    }

    /// A fault of the action `schema`, at its name in the domain.
    pub fn fault_of(&self, schema: usize, message: String) -> InputError {
        let name = &self.domain_text[self.schemas[schema].offset..];
        InputError { file: self.domain_file.clone(), ..InputError::at(&self.domain_text, name, message) }
    }

    /// For each predicate, whether no effect has it.
    pub fn static_predicates(&self) -> Vec<bool> {
        let mut is_static = vec![true; self.predicates.len()];
        for effect in self.schemas.values().flat_map(|schema| &schema.effects) {
            is_static[effect.atom.symbol] = false;
        }
        is_static
    }

    pub fn type_name(&self, kind: usize) -> &str {
        self.types.get_index(kind).map_or("", |(name, _)| name)
    }

    pub fn predicate_name(&self, symbol: usize) -> &str {
        self.predicates.get_index(symbol).map_or("", |(name, _)| name)
    }

    pub fn schema_name(&self, schema: usize) -> &str {
        self.schemas.get_index(schema).map_or("", |(name, _)| name)
    }

    /// The narrowest type that `object` is of.
    pub fn type_of(&self, object: Object) -> &str {
        let own = (0..self.types.len()).filter(|&kind| self.is_member(object, kind)).collect_vec();
        let is_narrowest =
            |kind: &usize| own.iter().all(|&other| other == *kind || !self.types[other].parents.contains(kind));
        self.type_name(own.iter().copied().find(is_narrowest).unwrap_or(ANY))
    }

    /// `(name a b)`
    pub fn call_text(&self, name: &str, objects: &[Object]) -> String {
        let names = objects.iter().map(|&object| self.objects[object as usize].as_str());
        format!("({})", [name].into_iter().chain(names).join(" "))
    }

    pub fn atom_text(&self, atom: &GroundAtom) -> String {
        self.call_text(self.predicate_name(atom.symbol), &atom.objects)
    }

    pub fn action_text(&self, action: &GroundAction) -> String {
        self.call_text(self.schema_name(action.schema), &action.objects)
    }

    /// `formula` in PDDL, with the objects of `binding` in the places of its free variables.
    pub fn formula_text(&self, formula: &Formula, binding: &[Object]) -> String {
        self.text_under(formula, &mut binding.iter().map(|&object| self.objects[object as usize].clone()).collect())
    }

    /// The same with `names` for its free variables.
    pub fn text_under(&self, formula: &Formula, names: &mut Vec<String>) -> String {
        let call = |head: &str, terms: &[Term], is_positive: bool| {
            let name = |term: &Term| match *term {
                Term::Object(object) => self.objects[object as usize].as_str(),
                Term::Variable(place) => names[place].as_str(),
            };
            let text = format!("({})", [head].into_iter().chain(terms.iter().map(name)).join(" "));
            if is_positive { text } else { format!("(not {text})") }
        };
        match formula {
            Formula::Literal { atom, is_positive } => call(self.predicate_name(atom.symbol), &atom.terms, *is_positive),
            Formula::Equality { terms, is_positive } => call("=", terms, *is_positive),
            Formula::And(parts) | Formula::Or(parts) => {
                let connective = if matches!(formula, Formula::And(_)) { "and" } else { "or" };
                format!("({connective} {})", parts.iter().map(|part| self.text_under(part, names)).join(" "))
            }
            Formula::Forall(variable, body) | Formula::Exists(variable, body) => {
                let quantifier = if matches!(formula, Formula::Forall(..)) { "forall" } else { "exists" };
                names.push(variable.name.clone());
                let body = self.text_under(body, names);
                names.pop();
                format!("({quantifier} ({} - {}) {body})", variable.name, self.type_name(variable.kind))
            }
        }
    }
}

/// The end of a message about the `unknown` name: the nearest of the `known` ones, if that is near enough to be meant.
pub fn nearest(unknown: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    const LONGEST_COMPARED: usize = 200;
    let comparable = known.into_iter().filter(|name| name.as_ref().len().max(unknown.len()) <= LONGEST_COMPARED);
    let distance = |name: &str| strsim::osa_distance(unknown, name);
    match comparable.min_by_key(|name| distance(name.as_ref())) {
        Some(name) if distance(name.as_ref()) <= unknown.len().div_ceil(2) => {
            format!("; the nearest is {}", quote(name.as_ref()))
        }
        _ => String::new(),
    }
}
