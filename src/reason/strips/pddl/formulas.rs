//! Conditions and atoms, checked against the declarations.

use itertools::Itertools;

use super::{
    Atom, Expression, Formula, Object, Term, Variable, nearest,
    reader::{Reader, unsupported},
};
use crate::text::{InputError, InputErrorKind, counted, quote};

const CONNECTIVES: [&str; 7] = ["and", "or", "not", "imply", "forall", "exists", "when"];

/// The most instances of nested quantifiers.
const MAX_INSTANCES: usize = 1_000_000;
/// The most variables in scope. Each is a level of recursion.
const MAX_VARIABLES: usize = 100;

impl Reader<'_> {
    /// A condition, or its negation unless `is_positive`. Negations are pushed inwards by De Morgan's laws.
    pub fn formula(&mut self, written: &Expression, is_positive: bool) -> Result<Formula, InputError> {
        let head = if written.items.as_ref().is_some_and(Vec::is_empty) { "and".into() } else { written.head() };
        match head.as_str() {
            "and" | "or" => {
                let parts = written.rest().iter().map(|part| self.formula(part, is_positive)).try_collect()?;
                Ok(join((head == "and") == is_positive, parts))
            }
            "not" => {
                let [negated] = self.operands(written)?;
                self.formula(negated, !is_positive)
            }
            "imply" => {
                let [premise, conclusion] = self.operands(written)?;
                Ok(join(
                    !is_positive,
                    vec![self.formula(premise, !is_positive)?, self.formula(conclusion, is_positive)?],
                ))
            }
            "forall" | "exists" => {
                let [variables, body] = self.operands(written)?;
                let outer = self.enter(variables)?;
                let body = self.formula(body, is_positive)?;
                let quantify = if (head == "forall") == is_positive { Formula::Forall } else { Formula::Exists };
                Ok(self.scope.drain(outer..).rfold(body, |body, variable| quantify(variable, Box::new(body))))
            }
            "=" => {
                let [left, right] = self.operands(written)?;
                if left.items.is_some() || right.items.is_some() {
                    return Err(
                        self.fault(written, "numeric fluents are not supported, and this comparison needs them")
                    );
                }
                Ok(Formula::Equality { terms: [self.term(left)?, self.term(right)?], is_positive })
            }
            _ => Ok(Formula::Literal { atom: self.atom(written)?, is_positive }),
        }
    }

    /// Brings a list of variables into scope, and returns how many were in scope before.
    pub fn enter(&mut self, list: &Expression) -> Result<usize, InputError> {
        let expected = || self.fault(list, "expected variables in brackets, such as `(?x - block)`");
        let items = list.items.as_ref().ok_or_else(expected)?;
        let variables = self.variables(items)?;
        if let Some(name) = variables.iter().map(|variable| &variable.name).duplicates().next() {
            return Err(self.fault(list, format!("the variable {} stands twice in this list", quote(name))));
        }
        let outer = self.scope.len();
        self.scope.extend(variables);

        let size = |variable: &Variable| self.task.types[variable.kind].members.count_ones(..).max(1);
        let quantified = self.scope.iter().skip(self.parameter_count);
        let excess = if self.scope.len() > MAX_VARIABLES {
            format!("more variables are in scope here than the limit of {MAX_VARIABLES}")
        } else if quantified.map(size).fold(1, usize::saturating_mul) > MAX_INSTANCES {
            format!("these quantifiers have more instances than the limit of {MAX_INSTANCES}")
        } else {
            return Ok(outer);
        };
        Err(self.fault(list, excess).of_kind(InputErrorKind::TooLarge))
    }

    pub fn atom(&self, written: &Expression) -> Result<Atom, InputError> {
        let name = written.head();
        if let Some((symbol, _, kinds)) = self.task.predicates.get_full(&name) {
            return Ok(Atom { symbol, terms: self.arguments(written, kinds)? });
        }
        if name.is_empty() {
            let found = quote(written.text);
            return Err(
                self.fault(written, format!("expected a predicate in brackets, such as `(on a b)`, and found {found}"))
            );
        }
        let message = if let Some(message) = unsupported(&name) {
            message
        } else if CONNECTIVES.contains(&name.as_str()) || name == "=" {
            format!("{} cannot stand here; expected a predicate", quote(&name))
        } else {
            let known = self.task.predicates.keys().map(String::as_str).chain(CONNECTIVES);
            format!("the predicate {} is not declared{}", quote(&name), nearest(&name, known))
        };
        Err(self.fault(&written.items.as_ref().expect("it has a head")[0], message))
    }

    pub fn function(&self, written: &Expression) -> Result<Atom, InputError> {
        let name = written.head();
        let Some((symbol, _, kinds)) = self.task.functions.get_full(&name) else {
            let hint = nearest(&name, self.task.functions.keys());
            let undeclared = || format!("the function {} is not declared{hint}", quote(written.text));
            return Err(self.fault(written, unsupported(&name).unwrap_or_else(undeclared)));
        };
        Ok(Atom { symbol, terms: self.arguments(written, kinds)? })
    }

    fn arguments(&self, call: &Expression, kinds: &[usize]) -> Result<Vec<Term>, InputError> {
        if call.rest().len() != kinds.len() {
            let expected = counted(kinds.len(), "argument", "arguments");
            return Err(
                self.fault(call, format!("{} takes {expected}, and has {}", quote(&call.head()), call.rest().len()))
            );
        }
        let mut terms = Vec::new();
        for (written, &kind) in call.rest().iter().zip(kinds) {
            let term = self.term(written)?;
            // A variable of a wider type is common, and simply matches fewer atoms.
            let fits = match term {
                Term::Object(object) => self.task.is_member(object, kind),
                Term::Variable(place) => self.overlap(self.scope[place].kind, kind),
            };
            if !fits {
                let (name, expected, actual) = (quote(&call.head()), self.task.type_name(kind), self.type_of(term));
                let message = format!(
                    "{name} takes the type `{expected}` here, and {} is of type `{actual}`",
                    quote(written.text)
                );
                return Err(self.fault(written, message));
            }
            terms.push(term);
        }
        Ok(terms)
    }

    fn type_of(&self, term: Term) -> &str {
        match term {
            Term::Variable(place) => self.task.type_name(self.scope[place].kind),
            Term::Object(object) => self.task.type_of(object),
        }
    }

    fn term(&self, written: &Expression) -> Result<Term, InputError> {
        let name = written.word().ok_or_else(|| self.fault(written, "expected an object or a variable"))?;
        if let Some(place) = self.scope.iter().rposition(|variable| variable.name == name) {
            return Ok(Term::Variable(place));
        }
        if let Some(object) = self.task.objects.get_index_of(&name) {
            return Ok(Term::Object(object as Object));
        }
        let what = if name.starts_with('?') { "variable" } else { "object" };
        let known = self.scope.iter().map(|variable| &variable.name).chain(&self.task.objects);
        Err(self.fault(written, format!("the {what} {} is not declared{}", quote(&name), nearest(&name, known))))
    }
}

/// A conjunction or a disjunction. One of the same kind among the `parts` is opened, so that it reads more easily.
fn join(is_conjunction: bool, parts: Vec<Formula>) -> Formula {
    let opened = parts.into_iter().flat_map(|part| match (part, is_conjunction) {
        (Formula::And(inner), true) | (Formula::Or(inner), false) => inner,
        (other, _) => vec![other],
    });
    if is_conjunction { Formula::And(opened.collect()) } else { Formula::Or(opened.collect()) }
}
