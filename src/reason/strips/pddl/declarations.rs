//! Types, objects, predicates, functions and the initial state.

use indexmap::IndexSet;
use itertools::Itertools;

use super::{
    Expression, Variable,
    model::{ANY, Type},
    nearest,
    reader::Reader,
};
use crate::{
    strips::propositional::{Cost, MAX_ACTION_COST},
    text::{InputError, quote},
};

const MAX_TYPES: usize = 1000;

/// No requirement has to be declared, and a feature is refused only where it is used.
const REQUIREMENTS: &str = ":strips :typing :negative-preconditions :disjunctive-preconditions :equality \
    :existential-preconditions :universal-preconditions :quantified-preconditions :conditional-effects :adl \
    :action-costs :fluents :numeric-fluents :object-fluents :durative-actions :duration-inequalities \
    :continuous-effects :derived-predicates :domain-axioms :timed-initial-literals :preferences :constraints";

/// A name in a list such as `a b - block c`, with the type that follows it.
struct Typed<'e> {
    name: &'e Expression<'e>,
    kind: Option<&'e Expression<'e>>,
}

/// The name of a type, which may be written without a space after its dash.
fn type_word(word: &Expression) -> String {
    word.text.trim_start_matches('-').to_lowercase()
}

impl Reader<'_> {
    pub fn requirements(&mut self, section: &Expression) -> Result<(), InputError> {
        for requirement in section.rest() {
            let name = requirement.text.to_lowercase();
            if !REQUIREMENTS.split(' ').contains(&name.as_str()) {
                let hint = nearest(&name, REQUIREMENTS.split(' '));
                self.warn(requirement, format!("the requirement {} is unknown{hint}", quote(&name)));
            }
        }
        Ok(())
    }

    pub fn declare_type(&mut self, name: &str) -> usize {
        let entry = self.task.types.entry(name.into());
        let kind = entry.index();
        entry.or_insert_with(|| Type { parents: vec![ANY], ..Type::default() });
        kind
    }

    pub fn types(&mut self, section: &Expression) -> Result<(), InputError> {
        for Typed { name, kind } in self.typed_list(section.rest())? {
            let child = self.declare_type(&self.new_name(name, "a type")?);
            let parents = kind.map(|kind| if kind.items.is_some() { kind.rest() } else { std::slice::from_ref(kind) });
            for parent in parents.unwrap_or_default() {
                let parent = self.declare_type(&type_word(parent));
                self.task.types[child].parents.push(parent);
            }
            if self.task.types.len() > MAX_TYPES {
                return Err(self.fault(name, format!("there are more types than the limit of {MAX_TYPES}")));
            }
        }
        Ok(())
    }

    /// `kind` and all the types above it.
    fn ancestors(&self, kind: usize) -> IndexSet<usize> {
        let mut found = IndexSet::from([kind]);
        let mut done = 0;
        while let Some(&next) = found.get_index(done) {
            found.extend(&self.task.types[next].parents);
            done += 1;
        }
        found
    }

    /// Whether an object could be of both types.
    pub fn overlap(&self, one: usize, other: usize) -> bool {
        let is_under_both = |kind| {
            let above = self.ancestors(kind);
            above.contains(&one) && above.contains(&other)
        };
        one == other
            || !self.task.types[one].members.is_disjoint(&self.task.types[other].members)
            || (0..self.task.types.len()).any(is_under_both)
    }

    /// `(either a b)` is a type of its own, above both.
    fn kind(&mut self, written: Option<&Expression>) -> Result<usize, InputError> {
        let Some(written) = written else { return Ok(ANY) };
        if written.items.is_none() {
            let name = type_word(written);
            let message =
                || format!("the type {} is not declared{}", quote(&name), nearest(&name, self.task.types.keys()));
            return self.task.types.get_index_of(&name).ok_or_else(|| self.fault(written, message()));
        }
        if written.head() != "either" {
            return Err(self.fault(written, "expected a type, or `(either ...)` with several"));
        }
        let parts: Vec<usize> = written.rest().iter().map(|part| self.kind(Some(part))).try_collect()?;
        let name = format!("(either {})", parts.iter().map(|&part| self.task.type_name(part)).join(" "));
        let union = self.declare_type(&name);
        for part in parts {
            self.task.types[part].parents.push(union);
            let members = self.task.types[part].members.clone();
            self.task.types[union].members.union_with(&members);
        }
        Ok(union)
    }

    /// An object that is declared twice has both types.
    pub fn objects(&mut self, section: &Expression) -> Result<(), InputError> {
        for Typed { name, kind } in self.typed_list(section.rest())? {
            let (object, _) = self.task.objects.insert_full(self.new_name(name, "an object")?);
            let kind = self.kind(kind)?;
            for kind in self.ancestors(kind) {
                self.task.types[kind].members.grow_and_insert(object);
            }
        }
        Ok(())
    }

    pub fn predicates(&mut self, section: &Expression) -> Result<(), InputError> {
        for declaration in section.rest() {
            let (name, kinds) = self.signature(declaration, "a predicate")?;
            if self.task.predicates.insert(name.clone(), kinds.clone()).is_some_and(|earlier| earlier != kinds) {
                let message = format!("the predicate {} is declared twice; give each its own name", quote(&name));
                return Err(self.fault(declaration, message));
            }
        }
        Ok(())
    }

    pub fn functions(&mut self, section: &Expression) -> Result<(), InputError> {
        for Typed { name: declaration, kind } in self.typed_list(section.rest())? {
            if let Some(kind) = kind.filter(|kind| type_word(kind) != "number") {
                return Err(self.fault(kind, "object fluents are not supported; a function's type must be `number`"));
            }
            let (name, kinds) = self.signature(declaration, "a function")?;
            self.task.functions.insert(name, kinds);
        }
        Ok(())
    }

    fn signature(&mut self, declaration: &Expression, what: &str) -> Result<(String, Vec<usize>), InputError> {
        let expected = || self.fault(declaration, format!("expected {what} in brackets, such as `(on ?x ?y)`"));
        let name = self.new_name(declaration.items.iter().flatten().next().ok_or_else(expected)?, what)?;
        Ok((name, self.variables(declaration.rest())?.iter().map(|variable| variable.kind).collect()))
    }

    pub fn variables(&mut self, items: &[Expression]) -> Result<Vec<Variable>, InputError> {
        let mut variables = Vec::new();
        for Typed { name, kind } in self.typed_list(items)? {
            match name.word() {
                Some(word) if word.strip_prefix('?').is_some_and(is_name) => {
                    variables.push(Variable { name: word, kind: self.kind(kind)? });
                }
                _ => {
                    let message =
                        format!("expected a variable, such as `?x` or `?x - block`, and found {}", quote(name.text));
                    return Err(self.fault(name, message));
                }
            }
        }
        Ok(variables)
    }

    pub fn initial_state(&mut self, section: &Expression) -> Result<(), InputError> {
        let mut denied = Vec::new();
        for fact in section.rest() {
            match (fact.head().as_str(), fact.rest()) {
                ("and", _) => self.initial_state(fact)?,
                ("not", [atom]) => denied.push((fact, self.atom(atom)?.ground(&[]))),
                ("=", [function, _]) if function.head() == "total-cost" => {}
                ("=", [function, value]) => {
                    let (call, value) = (self.function(function)?.ground(&[]), self.number(value)?);
                    if self.task.values.insert(call, value).is_some_and(|earlier| earlier != value) {
                        return Err(self.fault(fact, format!("{} has two values", quote(function.text))));
                    }
                }
                ("at", [_, later]) if later.items.is_some() => {
                    return Err(self.fault(fact, "timed initial literals (temporal planning) are not supported"));
                }
                _ => drop(self.task.initial.insert(self.atom(fact)?.ground(&[]))),
            }
        }
        match denied.iter().find(|(_, atom)| self.task.initial.contains(atom)) {
            Some((fact, _)) => Err(self.fault(fact, "`:init` also says that this holds")),
            None => Ok(()),
        }
    }

    pub fn number(&self, written: &Expression) -> Result<Cost, InputError> {
        let is_cost = |number: &f64| number.fract() == 0.0 && (0.0..=MAX_ACTION_COST.into()).contains(number);
        written.text.parse().ok().filter(is_cost).map(|number| number as Cost).ok_or_else(|| {
            let found = quote(written.text);
            let rule = format!("a cost is a whole number from 0 to {MAX_ACTION_COST}, and this is {found}");
            self.fault(
                written,
                format!("{rule}; scale all costs to fit, since other numeric fluents are not supported"),
            )
        })
    }

    pub fn new_name(&self, written: &Expression, what: &str) -> Result<String, InputError> {
        written.word().filter(|word| is_name(word)).ok_or_else(|| {
            let found = quote(written.text);
            self.fault(
                written,
                format!("expected the name of {what}, of letters, digits, `-` and `_`, and found {found}"),
            )
        })
    }

    fn typed_list<'e>(&self, items: &'e [Expression<'e>]) -> Result<Vec<Typed<'e>>, InputError> {
        let mut list: Vec<Typed> = Vec::new();
        let mut first_untyped = 0;
        let mut items = items.iter();
        while let Some(item) = items.next() {
            if !item.text.starts_with('-') {
                list.push(Typed { name: item, kind: None });
                continue;
            }
            let kind = if item.text == "-" { items.next() } else { Some(item) };
            let kind = kind.ok_or_else(|| self.fault(item, "a type must follow this dash"))?;
            for typed in &mut list[first_untyped..] {
                typed.kind = Some(kind);
            }
            first_untyped = list.len();
        }
        Ok(list)
    }
}

fn is_name(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_.'".contains(c))
}
