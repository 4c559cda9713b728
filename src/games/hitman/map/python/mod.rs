//! Maps in Python: a pasted literal, or a student's whole `hitman.py`. The file is never run.

mod effects;
mod evaluate;
mod execute;
mod syntax;
mod tokens;
mod value;

use itertools::Itertools;

use self::{
    execute::{Binding, Interpreter},
    tokens::Line,
    value::{Diagnostic, Value, word},
};
use super::{Map, Origin, assemble};
use crate::{
    hitman::Content,
    text::{InputError, quote},
};

/// The variable that the course's referee plays on.
const COURSE_VARIABLE: &str = "world_example";
/// So many variables are named in one message.
const NAMED_VARIABLES: usize = 12;

/// A map, and the variable that it was taken from if it had one.
pub type Found = (Map, Option<Origin>);

/// The map in `variable`, or else in `world_example`, or else the only one. `None` if `text` is no Python.
pub(super) fn read(text: &str, variable: Option<&str>) -> Result<Option<Found>, InputError> {
    if variable.is_none() && !text.contains(['[', '(', '{']) && !text.contains(COURSE_VARIABLE) {
        return Ok(None);
    }
    let lines = tokens::lines(text)?;
    let mut interpreter = Interpreter::default();
    interpreter.run(&lines, 0);
    let mut module = Module { text, interpreter };
    if let Some(diagnostic) = module.interpreter.exhausted.clone() {
        return Err(module.fault(&diagnostic));
    }

    let maps = module.maps();
    let chosen = match variable {
        Some(variable) => module.choose(variable, &maps)?,
        None if let Some(binding) = module.interpreter.variables.get(COURSE_VARIABLE) => binding.clone(),
        None if let Some(first) = maps.first() => {
            module.only_map(maps.iter().map(|binding| (binding.at, binding.value.clone())), &maps)?;
            first.clone()
        }
        None => {
            let literals = module.literals(&lines)?;
            let is_code =
                |line: &Line| matches!(line.tokens[..], ["def" | "class", .., ":"] | ["from", _, "import", ..]);
            if literals.is_empty() && lines.iter().any(is_code) {
                return Err(InputError::new(format!("this Python file has no `{COURSE_VARIABLE}`, and no other map")));
            }
            return Ok(module.only_map(literals.into_iter(), &[])?.map(|map| (map, None)));
        }
    };
    let name = variable.unwrap_or(chosen.at);
    let rows = module.interpreter.heap.rows(&chosen.value, chosen.at).map_err(|diagnostic| {
        InputError::at(text, diagnostic.at, format!("cannot take {}: {}", quote(name), diagnostic.why))
    })?;
    let line = InputError::at(text, chosen.at, "").place.map_or(1, |place| place.line);
    let others = maps.iter().map(|binding| binding.at).filter(|&other| other != name).take(NAMED_VARIABLES);
    let origin = Origin { variable: name.into(), line, others: others.map(String::from).collect() };
    Ok(Some((assemble(text, &rows)?, Some(origin))))
}

/// A file, with what it has come to by its end.
struct Module<'t, 'a> {
    text: &'a str,
    interpreter: Interpreter<'t, 'a>,
}

impl<'a> Module<'_, 'a> {
    fn fault(&self, diagnostic: &Diagnostic) -> InputError {
        InputError::at(self.text, diagnostic.at, &diagnostic.why)
    }

    /// The variables that are meant as maps.
    fn maps(&self) -> Vec<Binding<'a>> {
        let Interpreter { variables, heap, .. } = &self.interpreter;
        variables.values().filter(|binding| heap.is_like_a_map(&binding.value)).cloned().collect()
    }

    /// The variable that the user asks for, or an item of it such as `maps[2]`.
    fn choose(&self, wanted: &str, maps: &[Binding<'a>]) -> Result<Binding<'a>, InputError> {
        let mut parts = wanted.split('[').map(|part| part.trim_matches([']', ' ', '"', '\'']));
        let mut binding = self.interpreter.variables.get(parts.next().unwrap_or(wanted)).cloned().ok_or_else(|| {
            InputError::new(format!("no variable is called {} at the top level{}", quote(wanted), choices(maps)))
        })?;
        for index in parts {
            let object = self
                .interpreter
                .heap
                .object(&binding.value, binding.at)
                .map_err(|diagnostic| self.fault(&diagnostic))?;
            let place = match &object.keys {
                Some(keys) => keys.keys().position(|key| key[..] == [index.parse().map_err(|_| index)]),
                None => index.parse().ok(),
            };
            let item = place.and_then(|place| object.items.get(place)).cloned();
            binding.value = item.ok_or_else(|| InputError::new(format!("there is no item {}", quote(wanted))))?;
        }
        Ok(binding)
    }

    /// The map that all `candidates` are, if there are any.
    fn only_map(
        &self,
        candidates: impl Iterator<Item = (&'a str, Value<'a>)>,
        maps: &[Binding],
    ) -> Result<Option<Map>, InputError> {
        let mut only = None;
        let identity = |(_, value): &(_, Value)| if let Value::Object(number) = *value { Some(number) } else { None };
        for (at, value) in candidates.unique_by(identity) {
            let rows = self.interpreter.heap.rows(&value, at).map_err(|diagnostic| self.fault(&diagnostic))?;
            let map = assemble(self.text, &rows)?;
            if *only.get_or_insert_with(|| map.clone()) != map {
                let message = format!(
                    "a second map starts here, and none is `{COURSE_VARIABLE}`; name a variable or an item, as in \
                     `--variable maps[1]`{}",
                    choices(maps)
                );
                return Err(InputError::at(self.text, at, message));
            }
        }
        Ok(only)
    }

    /// The map literals anywhere in `lines`, for a text in which no variable holds one.
    fn literals(&mut self, lines: &[Line<'a>]) -> Result<Vec<(&'a str, Value<'a>)>, InputError> {
        let mut literals = Vec::new();
        for line in lines {
            let mut rest = &line.tokens[..];
            while let Some(start) = (0..rest.len()).find(|&start| starts_literal(&rest[start..])) {
                let (literal, length) =
                    syntax::parse_operand(&rest[start..]).map_err(|diagnostic| self.fault(&diagnostic))?;
                // A literal that is only a part of the map would be a wrong map.
                if let Some(operator) = rest.get(start + length).filter(|token| matches!(**token, "+" | "*" | "[")) {
                    return Err(InputError::at(
                        self.text,
                        operator,
                        format!("put this map in `{COURSE_VARIABLE}`, at the top level"),
                    ));
                }
                literals.push((literal.at, self.interpreter.evaluate(&literal)));
                rest = &rest[start + length..];
            }
        }
        Ok(literals)
    }
}

fn choices(maps: &[Binding]) -> String {
    let names = maps.iter().take(NAMED_VARIABLES).map(|binding| quote(binding.at)).join(", ");
    if maps.is_empty() { String::new() } else { format!("; the maps are {names}") }
}

/// Whether `tokens` start with two brackets, and a cell soon after them.
fn starts_literal(tokens: &[&str]) -> bool {
    let is_cell = |token: &&str| Content::from_word(word(token.trim_matches(['"', '\'']))).is_some();
    let is_row = |token: &str| matches!(token, "[" | "(");
    matches!(*tokens, [outer, row, first, ..] if tokens::opens(outer) && is_row(row) && !tokens::opens(first))
        && tokens.iter().take(10).any(is_cell)
}
