//! The values of terms, and the loops of quantifiers.

use std::sync::Arc;

use itertools::Itertools;

use super::{
    Fault,
    ground::{Grounded, Grounder},
    syntax::{Arithmetic, Binder, Comparison, Expression, Form, Item, Range},
    value::Value,
};
use crate::{
    sat::{Lit, sentence::Sentence},
    text::quote,
};

/// What a loop does for each value of its variables.
type Body<'a, 't, 'b> = &'b mut dyn FnMut(&mut Grounder<'a, 't>) -> Grounded<'a, ()>;

impl<'a, 't> Grounder<'a, 't> {
    /// What a variable or a defined name stands for.
    pub(super) fn look_up(&self, name: &str) -> Option<&Value> {
        let bound = self.bindings.iter().rev().find(|binding| binding.variable == name);
        bound.map(|binding| &binding.value).or_else(|| self.theory.definitions.values.get(name))
    }

    pub(super) fn value(&mut self, term: &Expression<'a>) -> Grounded<'a, Value> {
        self.spend(1, term.text)?;
        let overflow = || Fault::new(term.text, "this divides by zero, or is too large");
        Ok(match &term.form {
            Form::Number(number) => Value::Number(*number),
            Form::Name(name) => self.look_up(name).cloned().unwrap_or_else(|| Value::Symbol((*name).into())),
            Form::Minus(operand) => Value::Number(self.number(operand)?.checked_neg().ok_or_else(overflow)?),
            Form::Applied { name: "abs", arguments, .. }
                if arguments.len() == 1 && arguments[0].binder.ranges.is_empty() =>
            {
                Value::Number(self.number(&arguments[0].expression)?.checked_abs().ok_or_else(overflow)?)
            }
            Form::Arithmetic(operation, operands) => {
                let (left, right) = (self.number(&operands[0])?, self.number(&operands[1])?);
                Value::Number(calculate(*operation, left, right).ok_or_else(overflow)?)
            }
            Form::Range(ends) => {
                let (first, last) = (self.number(&ends[0])?, self.number(&ends[1])?);
                self.spend(last.saturating_sub(first).max(0) as usize, term.text)?;
                Value::Set((first..=last).map(Value::Number).collect())
            }
            Form::Tuple(parts) => Value::Tuple(parts.iter().map(|part| self.simple(part)).try_collect()?),
            Form::Set(items) => Value::Set(self.members(items)?.into_iter().unique().collect()),
            _ => return Err(mistaken(term, "a number or a name")),
        })
    }

    pub(super) fn number(&mut self, term: &Expression<'a>) -> Grounded<'a, i64> {
        match self.value(term)? {
            Value::Number(number) => Ok(number),
            _ => Err(mistaken(term, "a number, or a variable that ranges over numbers")),
        }
    }

    fn simple(&mut self, term: &Expression<'a>) -> Grounded<'a, Value> {
        match self.value(term)? {
            Value::Tuple(_) | Value::Set(_) => Err(mistaken(term, "a number or a name")),
            simple => Ok(simple),
        }
    }

    fn set(&mut self, term: &Expression<'a>) -> Grounded<'a, Arc<[Value]>> {
        match self.value(term)? {
            Value::Set(members) => Ok(members),
            _ => Err(mistaken(term, "a set such as 1..9 or {a, b}, or the name of one that is defined above")),
        }
    }

    /// The values of `items`, where a set stands for its members.
    fn members(&mut self, items: &[Item<'a>]) -> Grounded<'a, Vec<Value>> {
        let mut members = Vec::new();
        for Item { expression, binder } in items {
            self.for_each(binder, &mut |grounder| {
                match grounder.value(expression)? {
                    Value::Set(set) => {
                        grounder.spend(set.len(), expression.text)?;
                        members.extend(set.iter().cloned());
                    }
                    member => members.push(member),
                }
                Ok(())
            })?;
        }
        Ok(members)
    }

    /// The indices of a name. A tuple stands for its parts.
    pub(super) fn indices(&mut self, arguments: &[Item<'a>]) -> Grounded<'a, Vec<Value>> {
        let mut indices = Vec::new();
        for Item { expression, binder } in arguments {
            if let Some(range) = binder.ranges.first() {
                return Err(Fault::new(range.set.text, "`for` belongs in exactly, atleast, atmost or a set"));
            }
            match self.value(expression)? {
                Value::Set(_) => return Err(mistaken(expression, "one index; write `forall x in …:` for a whole set")),
                Value::Tuple(parts) => indices.extend(parts.iter().cloned()),
                index => indices.push(index),
            }
        }
        Ok(indices)
    }

    pub(super) fn compare(&mut self, comparison: Comparison, operands: &[Expression<'a>; 2]) -> Grounded<'a, bool> {
        let [left, right] = operands;
        let is_term = |operand: &Expression| match operand.form {
            Form::Name(name) => self.look_up(name).is_some(),
            Form::Applied { name, .. } => name == "abs",
            Form::Number(_) | Form::Minus(_) | Form::Arithmetic(..) | Form::Tuple(_) => true,
            _ => false,
        };
        // Two propositions would be compared as two different symbols, which is not what was meant.
        if comparison != Comparison::In && !is_term(left) && !is_term(right) {
            return Err(Fault::new(
                left.text,
                "only indices can be compared; between sentences, write <=>, <== or xor",
            ));
        }
        let value = self.value(left)?;
        if comparison == Comparison::In {
            let set = self.set(right)?;
            self.spend(set.len() / 16, right.text)?;
            return Ok(set.contains(&value));
        }
        let other = self.value(right)?;
        let is_ordered = !matches!(comparison, Comparison::Equal | Comparison::Unequal);
        let is_name = matches!(left.form, Form::Name(name) if self.look_up(name).is_none());
        if std::mem::discriminant(&value) != std::mem::discriminant(&other) && (is_ordered || is_name) {
            let message =
                format!("{} cannot be compared with {}", quote(&value.to_string()), quote(&other.to_string()));
            return Err(Fault::new(left.text, message));
        }
        Ok(match comparison {
            Comparison::Equal | Comparison::In => value == other,
            Comparison::Unequal => value != other,
            Comparison::Less => value < other,
            Comparison::AtMost => value <= other,
            Comparison::Greater => value > other,
            Comparison::AtLeast => value >= other,
        })
    }

    /// Calls `body` for each way to bind the variables of `binder` that meets its condition.
    pub(super) fn for_each(&mut self, binder: &Binder<'a>, body: Body<'a, 't, '_>) -> Grounded<'a, ()> {
        self.over_ranges(&binder.ranges, &mut |grounder| match &binder.condition {
            Some(condition) if !grounder.meets(condition)? => Ok(()),
            _ => body(grounder),
        })
    }

    fn meets(&mut self, condition: &Expression<'a>) -> Grounded<'a, bool> {
        match self.sentence(condition)? {
            Sentence::Lit(Lit::TRUE) => Ok(true),
            Sentence::Lit(Lit::FALSE) => Ok(false),
            _ => Err(mistaken(condition, "a condition on the variables, such as `x < y`")),
        }
    }

    fn over_ranges(&mut self, ranges: &[Range<'a>], body: Body<'a, 't, '_>) -> Grounded<'a, ()> {
        let [range, inner @ ..] = ranges else { return body(self) };
        let set = self.set(&range.set)?;
        self.over_patterns(&range.patterns, &set, &mut |grounder| grounder.over_ranges(inner, body))
    }

    fn over_patterns(&mut self, patterns: &[Vec<&'a str>], set: &[Value], body: Body<'a, 't, '_>) -> Grounded<'a, ()> {
        let [pattern, inner @ ..] = patterns else { return body(self) };
        let outer = self.bindings.len();
        for member in set {
            self.spend(1, pattern[0])?;
            let parts = match member {
                Value::Tuple(parts) if pattern.len() > 1 => &parts[..],
                _ => std::slice::from_ref(member),
            };
            if parts.len() != pattern.len() {
                let message = format!("{} does not have {} parts", quote(&member.to_string()), pattern.len());
                return Err(Fault::new(pattern[0], message));
            }
            for (variable, part) in pattern.iter().zip(parts) {
                self.bind(variable, part.clone());
            }
            self.over_patterns(inner, set, body)?;
            self.bindings.truncate(outer);
        }
        Ok(())
    }
}

/// Division rounds down, as Python's `//` does.
fn calculate(operation: Arithmetic, left: i64, right: i64) -> Option<i64> {
    let quotient = || Some(left.checked_div(right)? - i64::from(left % right != 0 && (left < 0) != (right < 0)));
    match operation {
        Arithmetic::Plus => left.checked_add(right),
        Arithmetic::Minus => left.checked_sub(right),
        Arithmetic::Times => left.checked_mul(right),
        Arithmetic::Divide => quotient(),
        Arithmetic::Remainder => left.checked_sub(quotient()?.checked_mul(right)?),
    }
}

pub fn mistaken<'a>(expression: &Expression<'a>, expected: &str) -> Fault<'a> {
    Fault::new(expression.text, format!("found {}; expected {expected}", quote(expression.text)))
}
