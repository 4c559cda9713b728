//! Actions and their effects.

use indexmap::map::Entry;

use super::{Amount, Effect, Expression, Formula, Schema, nearest, reader::Reader};
use crate::text::{InputError, quote};

const KEYWORDS: [&str; 3] = [":parameters", ":precondition", ":effect"];

impl Reader<'_> {
    pub fn action(&mut self, section: &Expression) -> Result<(), InputError> {
        let (title, parts) =
            section.rest().split_first().ok_or_else(|| self.fault(section, "this action has no name"))?;
        let name = self.new_name(title, "an action")?;
        let [parameters, precondition, effect] = self.parts_by_keyword(parts)?;

        // The parameters are bound by reachability, so they do not count as quantified.
        self.parameter_count = usize::MAX;
        parameters.map(|list| self.enter(list)).transpose()?;
        self.parameter_count = self.scope.len();
        let mut schema = Schema {
            parameters: self.scope.clone(),
            precondition: precondition.map(|it| self.formula(it, true)).transpose()?.unwrap_or_default(),
            effects: Vec::new(),
            amounts: Vec::new(),
            offset: title.text.as_ptr() as usize - self.source.text.as_ptr() as usize,
        };
        if let Some(effect) = effect {
            self.effect(effect, &[], &mut schema)?;
        }
        self.scope.clear();
        self.parameter_count = 0;

        if let Entry::Vacant(place) = self.task.schemas.entry(name.clone()) {
            place.insert(schema);
            return Ok(());
        }
        Err(self
            .fault(title, format!("there are two actions called {}; a plan could not tell them apart", quote(&name))))
    }

    fn parts_by_keyword<'e>(&self, parts: &'e [Expression<'e>]) -> Result<[Option<&'e Expression<'e>>; 3], InputError> {
        let mut found = [None; 3];
        for pair in parts.chunks(2) {
            let keyword = pair[0].text.to_lowercase();
            let fault = match KEYWORDS.iter().position(|known| *known == keyword) {
                Some(place) if found[place].is_some() => format!("this action has {} twice", quote(&keyword)),
                Some(_) if pair.len() == 1 => format!("nothing follows {}", quote(&keyword)),
                Some(place) => {
                    found[place] = pair.get(1);
                    continue;
                }
                None if pair[0].items.is_some() => {
                    "expected `:parameters`, `:precondition` or `:effect`; join several parts with `(and ...)`".into()
                }
                None => format!("{} is no part of an action{}", quote(&keyword), nearest(&keyword, KEYWORDS)),
            };
            return Err(self.fault(&pair[0], fault));
        }
        Ok(found)
    }

    /// Adds what is `written` to `schema`, under the `conditions` of the `when`s around it.
    fn effect(&mut self, written: &Expression, conditions: &[Formula], schema: &mut Schema) -> Result<(), InputError> {
        if written.items.as_ref().is_some_and(Vec::is_empty) {
            return Ok(());
        }
        match (written.head().as_str(), written.rest()) {
            ("and", parts) => parts.iter().try_for_each(|part| self.effect(part, conditions, schema))?,
            ("forall", _) => {
                let [variables, body] = self.operands(written)?;
                let outer = self.enter(variables)?;
                // An outer condition is judged under the longer binding, so its own variables move up.
                let shifted = |condition: &Formula| condition.shifted(outer, self.scope.len() - outer);
                self.effect(body, &conditions.iter().map(shifted).collect::<Vec<_>>(), schema)?;
                self.scope.truncate(outer);
            }
            ("when", _) => {
                let [condition, body] = self.operands(written)?;
                let conditions = [conditions, &[self.formula(condition, true)?]].concat();
                self.effect(body, &conditions, schema)?;
            }
            ("increase", [total, amount]) if total.word().unwrap_or(total.head()) == "total-cost" => {
                if !conditions.is_empty() || self.scope.len() > self.parameter_count {
                    return Err(self.fault(written, "a cost under `when` or `forall` is not supported"));
                }
                schema.amounts.push(match amount.items {
                    Some(_) => Amount::Function(self.function(amount)?),
                    None => Amount::Number(self.number(amount)?),
                });
            }
            (head, _) => {
                let adds = head != "not";
                let atom = self.atom(if adds { written } else { &self.operands::<1>(written)?[0] })?;
                let variables = self.scope[self.parameter_count..].to_vec();
                schema.effects.push(Effect { variables, condition: Formula::And(conditions.to_vec()), atom, adds });
            }
        }
        Ok(())
    }
}
