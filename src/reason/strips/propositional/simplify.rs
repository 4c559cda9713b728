//! Dropping what cannot happen, and what cannot matter.

use fixedbitset::FixedBitSet;
use itertools::Itertools;

use super::{Action, Bits, Condition, ConditionalEffect, Lists, Literal, PropositionalTask, state_of};

impl PropositionalTask {
    /// The literals that can become true if no effect ever undoes another.
    pub fn reachable_literals(&self) -> FixedBitSet {
        let mut reached = FixedBitSet::with_capacity(2 * self.fact_count());
        reached.extend(self.literals().filter(|&literal| self.initial.holds(literal)).map(Literal::index));
        // The grounder lists actions in about the order in which they become applicable, so few passes are needed.
        let mut pending = self.actions.iter().collect_vec();
        loop {
            let count_before = reached.count_ones(..);
            pending.retain(|action| {
                if !action.precondition.is_within(&reached) {
                    return true;
                }
                reached.extend(action.effects.iter().map(|literal| literal.index()));
                for effect in &action.conditional {
                    if effect.condition.is_within(&reached) {
                        reached.insert(effect.literal.index());
                    }
                }
                action.conditional.iter().any(|effect| !reached.contains(effect.literal.index()))
            });
            if reached.count_ones(..) == count_before {
                return reached;
            }
        }
    }

    /// A task with the same cheapest plans, and only facts that both change and matter.
    pub fn simplified(&self) -> Self {
        let reached = self.reachable_literals();
        let varies = |fact| [true, false].iter().all(|&sign| reached.contains(Literal::new(fact, sign).index()));
        let possible = self.restricted(varies, |_| true);

        let wanted = possible.wanted_literals();
        let is_wanted = |literal: Literal| wanted.contains(literal.index());
        let matters = |fact| [true, false].iter().any(|&sign| is_wanted(Literal::new(fact, sign)));
        possible.restricted(matters, |action| action.all_effects().any(is_wanted))
    }

    /// The literals that the goal asks for, or the condition of an action that achieves another such literal.
    fn wanted_literals(&self) -> FixedBitSet {
        let effects = self
            .actions
            .iter()
            .enumerate()
            .flat_map(|(number, action)| action.all_effects().map(move |literal| (literal.index(), number)));
        let achievers = Lists::grouped(2 * self.fact_count(), effects);
        let mut wanted = FixedBitSet::with_capacity(2 * self.fact_count());
        let mut is_used = vec![false; self.actions.len()];
        let mut pending = Vec::new();
        self.goal.visit(&mut |literal| pending.push(literal));
        while let Some(literal) = pending.pop() {
            if wanted.put(literal.index()) {
                continue;
            }
            for &number in &achievers[literal.index()] {
                if !std::mem::replace(&mut is_used[number], true) {
                    let action = &self.actions[number];
                    action.precondition.visit(&mut |literal| pending.push(literal));
                    // A plan may need to bring an effect about, or to prevent it.
                    for effect in &action.conditional {
                        effect.condition.visit(&mut |literal| pending.extend([literal, !literal]));
                    }
                }
            }
        }
        wanted
    }

    /// The task with only some facts and actions. Where a condition has another fact, that keeps its initial value.
    fn restricted(&self, keeps_fact: impl Fn(usize) -> bool, keeps_action: impl Fn(&Action) -> bool) -> Self {
        let kept = (0..self.fact_count()).filter(|&fact| keeps_fact(fact)).collect_vec();
        let mut numbers = vec![None; self.fact_count()];
        for (number, &fact) in kept.iter().enumerate() {
            numbers[fact] = Some(number);
        }
        let renumber = |literal: Literal| numbers[literal.fact()].map(|fact| Literal::new(fact, literal.is_positive()));
        let rewrite = |literal: Literal| renumber(literal).ok_or_else(|| self.initial.holds(literal));

        let restrict = |action: &Action| {
            let conditional = action.conditional.iter().filter_map(|effect| {
                let literal = renumber(effect.literal)?;
                Some(ConditionalEffect { condition: effect.condition.rewritten(&rewrite)?, literal })
            });
            let mut restricted = Action {
                precondition: action.precondition.rewritten(&rewrite)?,
                effects: action.effects.iter().filter_map(|&literal| renumber(literal)).collect(),
                conditional: conditional.collect(),
                ..*action
            };
            restricted.normalise();
            let has_effect = restricted.all_effects().next().is_some();
            has_effect.then_some(restricted)
        };
        Self {
            atoms: kept.iter().map(|&fact| self.atoms[fact].clone()).collect(),
            initial: state_of(kept.len(), self.initial.facts().filter_map(|fact| numbers[fact])),
            goal: self.goal.rewritten(&rewrite).unwrap_or_else(Condition::impossible),
            actions: self.actions.iter().filter(|action| keeps_action(action)).filter_map(restrict).collect(),
        }
    }
}

impl Condition {
    /// Whether it holds if all the `literals` do.
    pub fn is_within(&self, literals: &FixedBitSet) -> bool {
        self.holds_if(&|literal| literals.contains(literal.index()))
    }
}

impl Action {
    pub fn all_effects(&self) -> impl Iterator<Item = Literal> + Clone {
        self.effects.iter().copied().chain(self.conditional.iter().map(|effect| effect.literal))
    }
}
