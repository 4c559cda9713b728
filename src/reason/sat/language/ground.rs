//! Grounding: a statement with variables becomes one propositional sentence for each of their values.

use itertools::Itertools;

use super::{
    Fault,
    statement::Statement,
    syntax::{Binder, Comparison, Connective, Count, Expression, Form, Item, Quantifier},
    terms::mistaken,
    tokens::is_of_word,
    value::Value,
};
use crate::{
    sat::{
        Lit, Theory,
        groups::{BACKGROUND, Group},
        sentence::Sentence,
        theory::{MAX_LITERALS, MAX_SENTENCES},
        tseitin::Tseitin,
    },
    text::quote,
};

/// The most steps that grounding one text may take. A Sudoku takes about 100,000.
const MAX_STEPS: usize = 20_000_000;
/// A label or a sentence is shown up to so many bytes.
const MAX_SHOWN: usize = 2000;

pub type Grounded<'a, T> = Result<T, Fault<'a>>;

pub struct Binding<'a> {
    pub variable: &'a str,
    pub value: Value,
}

pub struct Grounder<'a, 't> {
    pub theory: &'t mut Theory,
    /// The variables in scope, the innermost last.
    pub bindings: Vec<Binding<'a>>,
    /// The group that owns the auxiliary clauses of the sentence being grounded.
    group: Group,
    steps: usize,
    /// How many propositions and truth values have been met. A condition on indices has neither.
    mentions: usize,
}

impl<'a, 't> Grounder<'a, 't> {
    pub fn new(theory: &'t mut Theory) -> Self {
        Self { theory, bindings: Vec::new(), group: BACKGROUND, steps: 0, mentions: 0 }
    }

    pub fn tell(&mut self, statement: &Statement<'a>) -> Grounded<'a, ()> {
        if let Form::Comparison(Comparison::Equal, sides) = &statement.body.form
            && let [Expression { form: Form::Name(name), .. }, term] = &**sides
        {
            return self.assign(name, term);
        }
        self.instances(statement, &statement.body)
    }

    /// A literal that holds just where `claim` does, by background clauses.
    pub fn define(&mut self, claim: &Expression<'a>) -> Grounded<'a, Lit> {
        let sentence = self.sentence(claim)?;
        self.encode(claim.text, |tseitin| tseitin.literal(sentence))
    }

    fn assign(&mut self, name: &'a str, term: &Expression<'a>) -> Grounded<'a, ()> {
        if self.look_up(name).is_some() || self.theory.names.contains_key(name) {
            return Err(Fault::new(name, format!("{} has a meaning already", quote(name))));
        }
        let is_sentence = matches!(term.form, Form::Truth(_) | Form::Not(_) | Form::Connected(..));
        let value = if is_sentence { None } else { Some(self.value(term)?) };
        let Some(value @ (Value::Number(_) | Value::Set(_))) = value else {
            return Err(mistaken(term, "a set or a number; between sentences, write <=>"));
        };
        self.theory.definitions.values.insert(name.into(), value);
        Ok(())
    }

    /// Each instance of the outermost `forall`s is a sentence of its own, so that a proof can name it.
    fn instances(&mut self, statement: &Statement<'a>, body: &Expression<'a>) -> Grounded<'a, ()> {
        if let Form::Quantified(Quantifier::Forall, binder, inner) = &body.form {
            return self.for_each(binder, &mut |grounder| grounder.instances(statement, inner));
        }
        if self.theory.sentences.len() >= MAX_SENTENCES {
            return Err(Fault::too_large(
                body.text,
                format!("there are more sentences than the limit of {MAX_SENTENCES}"),
            ));
        }
        let (label, text) = (self.label(statement), self.instantiate(shorten(body.text)));
        self.spend((label.len() + text.len()) / 32, body.text)?;
        self.group = self.theory.add_sentence(label, Some(text), statement.line);
        let sentence = self.sentence(body)?;
        self.encode(body.text, |tseitin| tseitin.state(sentence))
    }

    /// The statement's label with each `{variable}` filled in, and the other variables after it.
    fn label(&self, statement: &Statement) -> String {
        let mut label =
            statement.label.map_or_else(|| format!("line {}", statement.line), |label| shorten(label).into());
        let mut others = Vec::new();
        for Binding { variable, value } in &self.bindings {
            let placeholder = format!("{{{variable}}}");
            if label.contains(&placeholder) {
                label = label.replace(&placeholder, &value.to_string());
            } else {
                others.push(format!("{variable}={value}"));
            }
        }
        if others.is_empty() { label } else { format!("{label} ({})", others.join(", ")) }
    }

    /// `text` on one line, with the values of the variables in their places.
    fn instantiate(&self, text: &str) -> String {
        let mut instance = String::with_capacity(text.len());
        for piece in text.split_inclusive(|c| !is_of_word(c)) {
            let word = piece.trim_end_matches(|c| !is_of_word(c));
            let after = &piece[word.len()..];
            let binding = self.bindings.iter().rev().find(|binding| binding.variable == word);
            match binding.filter(|_| after != "(" && after != "[") {
                Some(binding) => instance += &binding.value.to_string(),
                None => instance += word,
            }
            instance += after;
        }
        instance.split_whitespace().filter(|&word| word != "\\").join(" ")
    }

    pub(super) fn sentence(&mut self, expression: &Expression<'a>) -> Grounded<'a, Sentence> {
        self.spend(1, expression.text)?;
        match &expression.form {
            Form::Truth(value) => {
                self.mentions += 1;
                Ok(Sentence::truth(*value))
            }
            Form::Name(name) => match self.look_up(name).cloned() {
                None => Ok(self.proposition(name)),
                Some(Value::Symbol(symbol)) => Ok(self.proposition(&symbol)),
                Some(_) => Err(mistaken(expression, "a sentence, but that stands for a number or a set")),
            },
            // The variables of a DIMACS file are named by their numbers.
            Form::Number(number) if self.theory.names.contains_key(&number.to_string()) => {
                Ok(self.proposition(&number.to_string()))
            }
            Form::Applied { name, brackets, arguments } => match Count::named(name) {
                Some(count) => self.count(count, arguments, expression),
                None => self.indexed(name, *brackets, arguments),
            },
            Form::Not(operand) | Form::Minus(operand) => Ok(!self.sentence(operand)?),
            Form::Connected(connective, operands) => self.connect(*connective, operands),
            Form::Quantified(Quantifier::Forall, binder, body) => Ok(Sentence::all(self.each(binder, body)?)),
            Form::Quantified(Quantifier::Exists, binder, body) => Ok(Sentence::any(self.each(binder, body)?)),
            Form::Comparison(comparison, operands) => Ok(Sentence::truth(self.compare(*comparison, operands)?)),
            Form::Arithmetic(..) => Err(mistaken(expression, "a sentence; join names with & or |, and words with _")),
            _ => Err(mistaken(expression, "a sentence")),
        }
    }

    fn proposition(&mut self, name: &str) -> Sentence {
        self.mentions += 1;
        Sentence::Lit(self.theory.proposition(name))
    }

    fn indexed(&mut self, name: &'a str, brackets: [char; 2], arguments: &[Item<'a>]) -> Grounded<'a, Sentence> {
        let indices = self.indices(arguments)?;
        let known = &mut self.theory.definitions.brackets;
        if !known.contains_key(name) {
            known.insert(name.into(), brackets);
        }
        let [open, close] = known[name];
        let whole = format!("{name}{open}{}{close}", indices.iter().format(","));
        self.spend(whole.len() / 4, name)?;
        Ok(self.proposition(&whole))
    }

    fn each(&mut self, binder: &Binder<'a>, body: &Expression<'a>) -> Grounded<'a, Vec<Sentence>> {
        let mut instances = Vec::new();
        self.for_each(binder, &mut |grounder| grounder.sentence(body).map(|instance| instances.push(instance)))?;
        Ok(instances)
    }

    fn connect(&mut self, connective: Connective, operands: &[Expression<'a>]) -> Grounded<'a, Sentence> {
        if matches!(connective, Connective::Iff | Connective::Xor) {
            let (left, right) = (self.sentence(&operands[0])?, self.sentence(&operands[1])?);
            let right = if connective == Connective::Xor { !right } else { right };
            return self.encode(operands[0].text, |tseitin| tseitin.equivalence(left, right));
        }
        // The others are a conjunction or a disjunction, of which one operand may be negated.
        let deciding = Sentence::truth(connective != Connective::And);
        let mut parts = Vec::new();
        for (place, operand) in operands.iter().enumerate() {
            let mentions = self.mentions;
            let is_antecedent = matches!((connective, place), (Connective::Implies, 0) | (Connective::ImpliedBy, 1));
            let part = self.sentence(operand)?;
            let part = if is_antecedent { !part } else { part };
            // In `x < 9 => p(x + 1)`, the condition keeps `p(10)` from becoming a proposition.
            if part == deciding && self.mentions == mentions {
                return Ok(deciding);
            }
            parts.push(part);
        }
        Ok(if connective == Connective::And { Sentence::all(parts) } else { Sentence::any(parts) })
    }

    fn count(&mut self, count: Count, arguments: &[Item<'a>], whole: &Expression<'a>) -> Grounded<'a, Sentence> {
        let Some((bound, items)) = arguments.split_first().filter(|(bound, _)| bound.binder.ranges.is_empty()) else {
            return Err(mistaken(whole, "a number first, as in `exactly(1, a, b)`"));
        };
        let bound = match self.value(&bound.expression) {
            Ok(Value::Number(bound)) if bound >= 0 => bound as usize,
            _ => return Err(mistaken(&bound.expression, "a number from 0 up, as in `exactly(1, a, b)`")),
        };
        let mut counted = Vec::new();
        for Item { expression, binder } in items {
            counted.extend(self.each(binder, expression)?);
        }
        // A totalizer has about this many clauses.
        self.spend(2 * counted.len() * bound.min(counted.len().saturating_sub(bound)), whole.text)?;
        let lits =
            self.encode(whole.text, |tseitin| counted.into_iter().map(|part| tseitin.literal(part)).collect_vec())?;
        Ok(match count {
            Count::AtMost => Sentence::at_most(bound, &lits),
            Count::AtLeast => Sentence::at_least(bound, &lits),
            Count::Exactly => Sentence::all(vec![Sentence::at_least(bound, &lits), Sentence::at_most(bound, &lits)]),
        })
    }

    fn encode<T>(&mut self, at: &'a str, encode: impl FnOnce(&mut Tseitin) -> T) -> Grounded<'a, T> {
        let encoded = encode(&mut Tseitin::new(&mut self.theory.cnf, self.group));
        if self.theory.cnf.is_full() {
            return Err(Fault::too_large(
                at,
                format!("the clauses have more literals than the limit of {MAX_LITERALS}"),
            ));
        }
        Ok(encoded)
    }

    pub(super) fn bind(&mut self, variable: &'a str, value: Value) {
        self.bindings.push(Binding { variable, value });
    }

    pub(super) fn spend(&mut self, steps: usize, at: &'a str) -> Grounded<'a, ()> {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            let message = format!("writing this out takes more steps than the limit of {MAX_STEPS}; use smaller sets");
            return Err(Fault::too_large(at, message));
        }
        Ok(())
    }
}

fn shorten(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_SHOWN)]
}
