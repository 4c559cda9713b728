//! Warnings about names that look like slips of the finger. Any name is a proposition, so nothing else would catch one.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{
    Fault,
    syntax::{Binder, Count, Expression, Form, Item},
};
use crate::text::{InputError, quote};

const MAX_WARNINGS: usize = 20;
/// Longer names are not compared.
const MAX_NAME_BYTES: usize = 64;

/// How often each name is written, apart from variables.
#[derive(Default)]
pub struct Spellings<'a> {
    /// Each key is the first place where that name stands.
    counts: IndexMap<&'a str, usize, FxBuildHasher>,
    variables: Vec<&'a str>,
}

impl<'a> Spellings<'a> {
    pub fn count(&mut self, expression: &Expression<'a>) {
        match &expression.form {
            Form::Truth(_) | Form::Number(_) => {}
            Form::Name(name) if self.variables.contains(name) => {}
            Form::Name(name) => *self.counts.entry(name).or_default() += 1,
            Form::Applied { name, arguments, .. } => {
                if *name != "abs" && Count::named(name).is_none() {
                    *self.counts.entry(name).or_default() += 1;
                }
                self.count_items(arguments);
            }
            Form::Set(items) => self.count_items(items),
            Form::Not(operand) | Form::Minus(operand) => self.count(operand),
            Form::Quantified(_, binder, body) => self.count_under(binder, body),
            Form::Connected(_, operands) | Form::Tuple(operands) => self.count_all(operands),
            Form::Comparison(_, operands) | Form::Arithmetic(_, operands) | Form::Range(operands) => {
                self.count_all(&**operands);
            }
        }
    }

    fn count_all(&mut self, expressions: &[Expression<'a>]) {
        for expression in expressions {
            self.count(expression);
        }
    }

    fn count_items(&mut self, items: &[Item<'a>]) {
        for item in items {
            self.count_under(&item.binder, &item.expression);
        }
    }

    fn count_under(&mut self, binder: &Binder<'a>, body: &Expression<'a>) {
        let outer = self.variables.len();
        self.variables.extend(binder.variables());
        for expression in binder.ranges.iter().map(|range| &range.set).chain(binder.condition.as_deref()) {
            self.count(expression);
        }
        self.count(body);
        self.variables.truncate(outer);
    }

    /// The names that occur once, and are one letter from another.
    pub fn slips(&self, is_defined: impl Fn(&str) -> bool) -> Vec<Fault<'a>> {
        let names = || self.counts.keys().copied().filter(|name| name.len() <= MAX_NAME_BYTES && !is_defined(name));
        // Two names that are one letter apart become the same when each loses at most one.
        let mut by_shortening = FxHashMap::<String, Vec<&str>>::default();
        for name in names() {
            for shortened in shortenings(name) {
                by_shortening.entry(shortened).or_default().push(name);
            }
        }
        let families = names().map(stem).counts();

        let mut warned = Vec::new();
        let mut slips = Vec::new();
        // Of two names that each occur once, the later is more likely the slip.
        for name in names().rev().filter(|name| self.counts[name] == 1 && families[&stem(name)] == 1) {
            let near = shortenings(name).flat_map(|shortened| by_shortening[&shortened].iter().copied().take(100));
            let meant = near.filter(|other| !warned.contains(other) && self.may_be_slip_for(name, other));
            if let Some(meant) = meant.max_by_key(|other| self.counts[other]) {
                slips.push(Fault::new(name, format!("{} occurs only once; is it {}?", quote(name), quote(meant))));
                warned.push(name);
            }
            if slips.len() == MAX_WARNINGS {
                break;
            }
        }
        slips.reverse();
        slips
    }

    /// Short names such as `p` and `q`, or `B11` and `P11`, are one letter apart on purpose.
    fn may_be_slip_for(&self, name: &str, other: &str) -> bool {
        let letters = |name: &str| name.chars().filter(|c| c.is_alphabetic()).count();
        let is_word = letters(name).max(letters(other)) >= 3;
        let is_established = self.counts[other] > 1 && other.chars().count() >= 3;
        let is_same_but_for_case = name != other && name.to_lowercase() == other.to_lowercase();
        is_same_but_for_case || (strsim::osa_distance(name, other) == 1 && (is_word || is_established))
    }
}

/// A name without its digits. `P12` and `P21` are of one family, and no slips for each other.
fn stem(name: &str) -> String {
    name.chars().filter(|c| !c.is_ascii_digit()).collect()
}

/// The name in lower case, and that without each of its characters.
fn shortenings(name: &str) -> impl Iterator<Item = String> {
    let lower = name.to_lowercase();
    let without = |(at, c): (usize, char)| [&lower[..at], &lower[at + c.len_utf8()..]].concat();
    lower.char_indices().map(without).collect_vec().into_iter().chain([lower])
}

/// Warnings that the `new` names of a question are in no sentence, each with the nearest of the `old`.
pub fn unknown(new: &[&str], old: &[&str]) -> Vec<InputError> {
    let warning = |name: &&str| {
        let distance = |other: &&&str| strsim::osa_distance(&name.to_lowercase(), &other.to_lowercase());
        let comparable = old.iter().filter(|other| other.len().max(name.len()) <= MAX_NAME_BYTES);
        let nearest = comparable.min_by_key(distance).filter(|other| distance(other) <= name.len().div_ceil(4));
        let hint = nearest.map_or(String::new(), |other| format!("; is it {}?", quote(other)));
        InputError::new(format!("{} is in no sentence{hint}", quote(name)))
    };
    new.iter().take(MAX_WARNINGS).map(warning).collect()
}
