//! What formulas and actions mean, straight from the definitions. Plans are replayed by this, which shares nothing with
//! the grounder or the search.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Amount, Formula, GroundAction, GroundAtom, LiftedTask, Object, Variable};
use crate::strips::propositional::Cost;

/// A state: the atoms that hold.
pub type AtomSet = IndexSet<GroundAtom, FxBuildHasher>;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct GroundLiteral {
    pub atom: GroundAtom,
    pub is_positive: bool,
}

impl GroundLiteral {
    pub fn holds_in(&self, state: &AtomSet) -> bool {
        state.contains(&self.atom) == self.is_positive
    }
}

impl Formula {
    /// The literal that it is under `binding`, unless it is compound or an equality.
    pub fn ground_literal(&self, binding: &[Object]) -> Option<GroundLiteral> {
        let &Self::Literal { ref atom, is_positive } = self else { return None };
        Some(GroundLiteral { atom: atom.ground(binding), is_positive })
    }
}

/// A formula with values for its free variables.
pub type Instance<'a> = (&'a Formula, Vec<Object>);

/// An effect that takes place.
pub struct Change {
    pub literal: GroundLiteral,
    /// The literals by which its condition holds.
    pub support: Vec<GroundLiteral>,
}

impl LiftedTask {
    /// Literals that are `true` and make `formula` true, or `None` if it is false.
    pub fn support(
        &self,
        formula: &Formula,
        binding: &[Object],
        is_true: &impl Fn(&GroundLiteral) -> bool,
    ) -> Option<Vec<GroundLiteral>> {
        let mut support = Vec::new();
        match formula {
            Formula::Literal { .. } => support.push(formula.ground_literal(binding).filter(is_true)?),
            Formula::Equality { terms: [left, right], is_positive } => {
                ((left.ground(binding) == right.ground(binding)) == *is_positive).then_some(())?;
            }
            Formula::And(_) | Formula::Forall(..) => {
                for (part, binding) in self.parts(formula, binding) {
                    support.extend(self.support(part, &binding, is_true)?);
                }
            }
            Formula::Or(_) | Formula::Exists(..) => {
                let parts = self.parts(formula, binding);
                support = parts.iter().find_map(|(part, binding)| self.support(part, binding, is_true))?;
            }
        }
        Some(support)
    }

    /// The operands of a connective, or the instances of a quantifier.
    pub fn parts<'a>(&self, formula: &'a Formula, binding: &[Object]) -> Vec<Instance<'a>> {
        match formula {
            Formula::Literal { .. } | Formula::Equality { .. } => Vec::new(),
            Formula::And(parts) | Formula::Or(parts) => parts.iter().map(|part| (part, binding.to_vec())).collect(),
            Formula::Forall(variable, body) | Formula::Exists(variable, body) => {
                self.members(variable.kind).map(|object| (&**body, [binding, &[object]].concat())).collect()
            }
        }
    }

    /// The formulas that must each hold for `formula` to hold, with every `and` and `forall` around them opened.
    pub fn requirements<'a>(&self, formula: &'a Formula, binding: &[Object]) -> Vec<Instance<'a>> {
        if !matches!(formula, Formula::And(_) | Formula::Forall(..)) {
            return vec![(formula, binding.to_vec())];
        }
        self.parts(formula, binding).iter().flat_map(|(part, binding)| self.requirements(part, binding)).collect()
    }

    /// Every way to extend `binding` by values for `variables`.
    pub fn extensions(&self, binding: &[Object], variables: &[Variable]) -> impl Iterator<Item = Vec<Object>> {
        let values = variables.iter().map(|variable| self.members(variable.kind)).multi_cartesian_product();
        values.map(move |values| [binding, &values].concat())
    }

    /// The effects of `action` whose conditions hold in `state`. An atom that is both added and deleted is added.
    pub fn changes(&self, action: &GroundAction, state: &AtomSet) -> Vec<Change> {
        let mut changes = Vec::new();
        for effect in &self.schemas[action.schema].effects {
            for binding in self.extensions(&action.objects, &effect.variables) {
                if let Some(support) = self.support(&effect.condition, &binding, &|literal| literal.holds_in(state)) {
                    let literal = GroundLiteral { atom: effect.atom.ground(&binding), is_positive: effect.adds };
                    changes.push(Change { literal, support });
                }
            }
        }
        let literals = changes.iter().map(|change| &change.literal);
        let added: AtomSet = literals.filter(|it| it.is_positive).map(|it| it.atom.clone()).collect();
        changes.retain(|change| change.literal.is_positive || !added.contains(&change.literal.atom));
        changes
    }

    /// What `action` costs, or else the function that has no value for it.
    pub fn cost(&self, action: &GroundAction) -> Result<Cost, String> {
        if !self.has_metric {
            return Ok(1);
        }
        let mut total: Cost = 0;
        for amount in &self.schemas[action.schema].amounts {
            total = total.saturating_add(match amount {
                Amount::Number(number) => *number,
                Amount::Function(function) => {
                    let call = function.ground(&action.objects);
                    let name = self.functions.get_index(call.symbol).map_or("", |(name, _)| name);
                    *self.values.get(&call).ok_or_else(|| self.call_text(name, &call.objects))?
                }
            });
        }
        Ok(total)
    }

    pub fn literal_text(&self, literal: &GroundLiteral) -> String {
        let atom = self.atom_text(&literal.atom);
        if literal.is_positive { atom } else { format!("(not {atom})") }
    }
}
