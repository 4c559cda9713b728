//! h-max and h-add (Bonet and Geffner, 2001), and FF (Hoffmann and Nebel, 2001).
//!
//! All three find the cost of each proposition in the relaxation, cheapest first, as Dijkstra's algorithm does.

use fixedbitset::FixedBitSet;

use super::{
    Estimator,
    relaxation::{GOAL, Proposition, Queue, Relaxation},
};
use crate::strips::propositional::{ActionId, Cost, MAX_COST, PropositionalTask, Word};

/// What a set of propositions is taken to cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Combination {
    /// As much as the dearest, which is admissible.
    Max,
    /// The sum, which counts shared actions more than once.
    Sum,
    /// The actions of the relaxed plan that the sums choose, each once.
    RelaxedPlan,
}

pub struct Exploration {
    relaxation: Relaxation,
    combination: Combination,
    /// For each action, and 0 for the sham one.
    action_costs: Vec<Cost>,
    /// For each operator, before an exploration and during one.
    fresh: Vec<Progress>,
    progress: Vec<Progress>,
    /// For each proposition.
    costs: Vec<Cost>,
    best_achievers: Vec<Option<u32>>,
    queue: Queue,
    relaxed_plan: FixedBitSet,
}

#[derive(Clone, Copy)]
struct Progress {
    unreached: u32,
    /// Its own cost, and for a sum that of its preconditions so far.
    cost: Cost,
}

impl Exploration {
    pub fn new(task: &PropositionalTask, mut action_costs: Vec<Cost>, combination: Combination) -> Self {
        let relaxation = Relaxation::new(task);
        action_costs.push(0);
        let start = |operator: usize| Progress {
            unreached: relaxation.preconditions[operator].len() as u32,
            cost: action_costs[relaxation.action_of[operator] as usize],
        };
        let fresh: Vec<Progress> = (0..relaxation.operator_count()).map(start).collect();
        Self {
            combination,
            progress: fresh.clone(),
            fresh,
            costs: vec![0; relaxation.proposition_count()],
            best_achievers: vec![None; relaxation.proposition_count()],
            queue: Queue::default(),
            relaxed_plan: FixedBitSet::with_capacity(action_costs.len()),
            action_costs,
            relaxation,
        }
    }

    pub fn size(&self) -> usize {
        self.relaxation.size()
    }

    /// The cost of the goal.
    fn explore(&mut self, state: &[Word]) -> Option<Cost> {
        let Self { relaxation, progress, costs, best_achievers, queue, .. } = self;
        progress.copy_from_slice(&self.fresh);
        costs.fill(Cost::MAX);
        best_achievers.fill(None);
        queue.clear();
        for proposition in relaxation.true_in(state) {
            costs[proposition as usize] = 0;
            queue.push(0, proposition);
        }
        let is_sum = self.combination != Combination::Max;
        while let Some((cost, proposition)) = queue.pop() {
            if proposition == GOAL {
                return Some(cost);
            }
            if costs[proposition as usize] < cost {
                continue;
            }
            for &operator in &relaxation.consumers[proposition as usize] {
                let progress = &mut progress[operator as usize];
                progress.unreached -= 1;
                // The last precondition to be reached is the dearest.
                if is_sum || progress.unreached == 0 {
                    progress.cost = (progress.cost + cost).min(MAX_COST);
                }
                if progress.unreached > 0 {
                    continue;
                }
                for &effect in &relaxation.effects[operator as usize] {
                    if progress.cost < costs[effect as usize] {
                        costs[effect as usize] = progress.cost;
                        best_achievers[effect as usize] = Some(operator);
                        queue.push(progress.cost, effect);
                    }
                }
            }
        }
        None
    }

    /// Follows the best achievers back from the goal, and sums the costs of their actions.
    fn extract_relaxed_plan(&mut self) -> Cost {
        self.relaxed_plan.clear();
        let mut total: Cost = 0;
        let mut pending: Vec<Proposition> = vec![GOAL];
        while let Some(proposition) = pending.pop() {
            let Some(operator) = self.best_achievers[proposition as usize].take() else { continue };
            pending.extend(&self.relaxation.preconditions[operator as usize]);
            let action = self.relaxation.action_of[operator as usize] as usize;
            if !self.relaxed_plan.put(action) {
                total = (total + self.action_costs[action]).min(MAX_COST);
            }
        }
        total
    }
}

impl Estimator for Exploration {
    fn estimate(&mut self, state: &[Word]) -> Option<Cost> {
        let cost = self.explore(state)?;
        Some(if self.combination == Combination::RelaxedPlan { self.extract_relaxed_plan() } else { cost })
    }

    fn prefers(&self, action: ActionId) -> bool {
        self.relaxed_plan.contains(action as usize)
    }
}
