//! The delete relaxation: what has been true once stays true.
//!
//! Its *propositions* are the literals that some condition has, so a deletion achieves a negative one. A disjunction is
//! a further proposition, which each of its parts achieves for free.

use crate::strips::propositional::{ActionId, Bits, Condition, Lists, Literal, PropositionalTask, Word};

pub type Proposition = u32;

/// Always true, so that every operator has a precondition.
const TRUE: Proposition = 0;
pub const GOAL: Proposition = 1;

pub struct Relaxation {
    /// For each operator. An action has one for its plain effects, and one for each conditional effect.
    pub preconditions: Lists<Proposition>,
    pub effects: Lists<Proposition>,
    /// The free operators belong to a sham action after the last.
    pub action_of: Vec<ActionId>,
    /// For each proposition, the operators that need it, and those that achieve it.
    pub consumers: Lists<u32>,
    pub achievers: Lists<u32>,
    /// The literals of the propositions from the third on.
    literals: Vec<Literal>,
}

struct Builder {
    proposition_of: Vec<Option<Proposition>>,
    proposition_count: u32,
    free_action: ActionId,
    preconditions: Lists<Proposition>,
    effects: Lists<Proposition>,
    action_of: Vec<ActionId>,
}

impl Relaxation {
    pub fn new(task: &PropositionalTask) -> Self {
        let mut is_used = vec![false; 2 * task.fact_count()];
        let conditions = task
            .actions
            .iter()
            .flat_map(|action| action.conditional.iter().map(|effect| &effect.condition).chain([&action.precondition]));
        for condition in conditions.chain([&task.goal]) {
            condition.visit(&mut |literal| is_used[literal.index()] = true);
        }
        let literals: Vec<Literal> = task.literals().filter(|literal| is_used[literal.index()]).collect();

        let mut builder = Builder {
            proposition_of: vec![None; is_used.len()],
            proposition_count: GOAL + 1,
            free_action: task.actions.len() as ActionId,
            preconditions: Lists::default(),
            effects: Lists::default(),
            action_of: Vec::new(),
        };
        for literal in &literals {
            builder.proposition_of[literal.index()] = Some(builder.new_proposition());
        }
        for (number, action) in (0..).zip(&task.actions) {
            let needs = builder.propositions(&action.precondition);
            builder.add_effects(number, &needs, &action.effects);
            for effect in &action.conditional {
                let needs = [&needs[..], &builder.propositions(&effect.condition)].concat();
                builder.add_effects(number, &needs, &[effect.literal]);
            }
        }
        builder.derive(GOAL, &task.goal);

        let Builder { preconditions, effects, action_of, proposition_count, .. } = builder;
        let consumers = preconditions.inverted(proposition_count as usize);
        let achievers = effects.inverted(proposition_count as usize);
        Self { preconditions, effects, action_of, consumers, achievers, literals }
    }

    pub fn proposition_count(&self) -> usize {
        self.consumers.len()
    }

    pub fn operator_count(&self) -> usize {
        self.action_of.len()
    }

    /// About the work of one exploration.
    pub fn size(&self) -> usize {
        self.proposition_count() + self.preconditions.size() + self.effects.size()
    }

    pub fn true_in(&self, state: &[Word]) -> impl Iterator<Item = Proposition> {
        let holding = (GOAL + 1..).zip(&self.literals).filter(|&(_, &literal)| state.holds(literal));
        [TRUE].into_iter().chain(holding.map(|(proposition, _)| proposition))
    }
}

impl Builder {
    fn new_proposition(&mut self) -> Proposition {
        self.proposition_count += 1;
        self.proposition_count - 1
    }

    fn propositions(&mut self, condition: &Condition) -> Vec<Proposition> {
        let mut needs: Vec<_> = condition.literals.iter().filter_map(|it| self.proposition_of[it.index()]).collect();
        for parts in &condition.disjunctions {
            let disjunction = self.new_proposition();
            for part in parts {
                self.derive(disjunction, part);
            }
            needs.push(disjunction);
        }
        needs
    }

    fn derive(&mut self, proposition: Proposition, condition: &Condition) {
        let needs = self.propositions(condition);
        self.add_operator(self.free_action, &needs, &[proposition]);
    }

    fn add_effects(&mut self, action: ActionId, needs: &[Proposition], effects: &[Literal]) {
        let achieves: Vec<_> = effects.iter().filter_map(|literal| self.proposition_of[literal.index()]).collect();
        if !achieves.is_empty() {
            self.add_operator(action, needs, &achieves);
        }
    }

    fn add_operator(&mut self, action: ActionId, needs: &[Proposition], achieves: &[Proposition]) {
        self.preconditions.push(if needs.is_empty() { &[TRUE] } else { needs }.iter().copied());
        self.effects.push(achieves.iter().copied());
        self.action_of.push(action);
    }
}

/// Propositions, the cheapest first. No cost may be pushed that is below the last one popped.
#[derive(Default)]
pub struct Queue(radix_heap::RadixHeapMap<std::cmp::Reverse<u32>, u32>);

impl Queue {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub fn push(&mut self, cost: u32, item: u32) {
        self.0.push(std::cmp::Reverse(cost), item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<(u32, u32)> {
        self.0.pop().map(|(cost, item)| (cost.0, item))
    }
}
