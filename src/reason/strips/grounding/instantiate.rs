//! One ground action from a schema and a binding. Equalities and unchanging atoms are judged here, once.

use super::{Grounder, Stop};
use crate::{
    strips::{
        pddl::{Effect, Formula, GroundAction, GroundAtom, Object},
        propositional::{Action, Condition, ConditionalEffect, Literal, MAX_ACTION_COST},
    },
    text::quote,
};

impl Grounder<'_, '_> {
    pub(super) fn instantiate(&mut self, number: usize, binding: &mut Vec<Object>) -> Result<(), Stop> {
        let lifted = self.lifted;
        let schema = &lifted.schemas[number];
        let Some(precondition) = self.condition(&schema.precondition, binding) else { return Ok(()) };
        let name = GroundAction { schema: number, objects: binding[..].into() };
        let refuse = |fault: String| {
            Stop::Refused(lifted.fault_of(number, format!("the cost of {} {fault}", quote(&lifted.action_text(&name)))))
        };
        let cost =
            lifted.cost(&name).map_err(|call| refuse(format!("needs a value for {} in `:init`", quote(&call))))?;
        if cost > MAX_ACTION_COST {
            return Err(refuse(format!("is past the limit of {MAX_ACTION_COST}")));
        }

        let mut action = Action { origin: self.actions.len(), cost, precondition, ..Action::default() };
        for effect in &schema.effects {
            self.add_effects(effect, 0, binding, &mut action);
            self.step(number)?;
        }
        action.normalise();
        self.actions.push(action);
        self.names.push(name);
        Ok(())
    }

    /// Adds the instances of `effect` to `action`. The first `bound` of its variables have their values.
    fn add_effects(&mut self, effect: &Effect, bound: usize, binding: &mut Vec<Object>, action: &mut Action) {
        if let Some(variable) = effect.variables.get(bound) {
            for object in self.lifted.members(variable.kind) {
                binding.push(object);
                self.add_effects(effect, bound + 1, binding, action);
                binding.pop();
            }
        } else if let Some(condition) = self.condition(&effect.condition, binding) {
            let literal = self.literal(effect.atom.ground(binding), effect.adds);
            if effect.adds && !std::mem::replace(&mut self.is_reached[literal.fact()], true) {
                self.queue.push(literal.fact());
            }
            if condition.is_empty() {
                action.effects.push(literal);
            } else {
                action.conditional.push(ConditionalEffect { condition, literal });
            }
        }
    }

    /// `None` if `formula` is false in every state.
    pub(super) fn condition(&mut self, formula: &Formula, binding: &mut Vec<Object>) -> Option<Condition> {
        let mut condition = Condition::default();
        self.require(formula, binding, &mut condition)?;
        condition.sorted()
    }

    fn require(&mut self, formula: &Formula, binding: &mut Vec<Object>, condition: &mut Condition) -> Option<()> {
        self.steps += 1;
        match formula {
            Formula::Literal { atom, is_positive } if self.is_static[atom.symbol] => {
                (self.lifted.initial.contains(&atom.ground(binding)) == *is_positive).then_some(())
            }
            Formula::Literal { atom, is_positive } => {
                condition.literals.push(self.literal(atom.ground(binding), *is_positive));
                Some(())
            }
            Formula::Equality { terms: [left, right], is_positive } => {
                ((left.ground(binding) == right.ground(binding)) == *is_positive).then_some(())
            }
            Formula::And(parts) => parts.iter().try_for_each(|part| self.require(part, binding, condition)),
            Formula::Or(parts) => {
                condition.require_any(parts.iter().filter_map(|part| self.condition(part, binding)).collect())
            }
            Formula::Forall(variable, body) => self.lifted.members(variable.kind).try_for_each(|object| {
                condition.require(self.instance(body, object, binding)?);
                Some(())
            }),
            Formula::Exists(variable, body) => {
                let objects = self.lifted.members(variable.kind);
                condition.require_any(objects.filter_map(|object| self.instance(body, object, binding)).collect())
            }
        }
    }

    fn instance(&mut self, body: &Formula, object: Object, binding: &mut Vec<Object>) -> Option<Condition> {
        binding.push(object);
        let condition = self.condition(body, binding);
        binding.pop();
        condition
    }

    fn literal(&mut self, atom: GroundAtom, is_positive: bool) -> Literal {
        let (fact, _) = self.atoms.insert_full(atom);
        self.is_reached.resize(self.atoms.len(), false);
        self.literal_count += 1;
        Literal::new(fact, is_positive)
    }
}
