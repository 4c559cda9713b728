//! LM-cut (Helmert and Domshlak, 2009), computed incrementally (Pommerening and Helmert, 2013).
//!
//! A *landmark* is a set of actions of which every plan has one. Each round cuts one out of the relaxation, counts the
//! least cost among its actions, and takes that off them all, until the goal costs nothing. A successor keeps its
//! parent's landmarks, but for those with the action that led to it, so it needs only a round or two of its own.

use fixedbitset::FixedBitSet;

use super::relaxation::{GOAL, Proposition, Queue, Relaxation};
use crate::strips::propositional::{ActionId, Cost, Lists, MAX_COST, PropositionalTask, Word};

/// The landmarks of one state, by their place among all that were kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Evaluation(u32);

/// Only a state's new landmarks are stored. The others are found by going up through its ancestors.
struct Record {
    /// The parent's evaluation, and the action from there.
    inherited: Option<(Evaluation, ActionId)>,
    landmarks: std::ops::Range<u32>,
}

#[derive(Clone, Copy)]
struct Operator {
    unreached: u32,
    /// Its dearest precondition, once all are reached.
    supporter: Proposition,
    action: ActionId,
}

pub struct LandmarkCut {
    relaxation: Relaxation,
    operators_of: Lists<u32>,
    /// For each action, its whole cost and what the landmarks have left of that.
    full_costs: Vec<Cost>,
    costs: Vec<Cost>,
    fresh: Vec<Operator>,
    operators: Vec<Operator>,
    h_max: Vec<Cost>,
    queue: Queue,
    /// The propositions from which free operators lead to the goal.
    goal_zone: Vec<Proposition>,
    is_in_zone: Vec<bool>,
    marked: FixedBitSet,
    records: Vec<Record>,
    landmarks: Lists<ActionId>,
    landmark_costs: Vec<Cost>,
    /// About the steps taken so far.
    pub work: u64,
}

impl LandmarkCut {
    pub fn new(task: &PropositionalTask) -> Self {
        let relaxation = Relaxation::new(task);
        let full_costs: Vec<Cost> = task.actions.iter().map(|action| action.cost).chain([0]).collect();
        let owners = (0..).zip(&relaxation.action_of).map(|(operator, &action)| (action as usize, operator));
        let start = |(operator, &action): (usize, &ActionId)| Operator {
            unreached: relaxation.preconditions[operator].len() as u32,
            supporter: Proposition::MAX,
            action,
        };
        let fresh: Vec<Operator> = relaxation.action_of.iter().enumerate().map(start).collect();
        Self {
            operators_of: Lists::grouped(full_costs.len(), owners),
            costs: full_costs.clone(),
            marked: FixedBitSet::with_capacity(full_costs.len()),
            full_costs,
            operators: fresh.clone(),
            fresh,
            h_max: vec![0; relaxation.proposition_count()],
            queue: Queue::default(),
            goal_zone: Vec::new(),
            is_in_zone: vec![false; relaxation.proposition_count()],
            records: Vec::new(),
            landmarks: Lists::default(),
            landmark_costs: Vec::new(),
            work: 0,
            relaxation,
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.records[..]) + 4 * self.landmarks.size() + 8 * self.landmarks.len()
    }

    /// The textbook's estimate, which keeps nothing.
    pub fn estimate_afresh(&mut self, state: &[Word]) -> Option<Cost> {
        self.records.clear();
        self.landmarks = Lists::default();
        self.landmark_costs.clear();
        self.evaluate(state, None).map(|(estimate, _)| estimate)
    }

    /// The estimate for `state`. If it follows from an evaluated one by an action, those are `inherited`.
    pub fn evaluate(
        &mut self,
        state: &[Word],
        inherited: Option<(Evaluation, ActionId)>,
    ) -> Option<(Cost, Evaluation)> {
        let mut estimate =
            self.charge_landmarks(inherited.map(|(parent, _)| parent), inherited.map(|(_, action)| action));
        let first = self.landmarks.len() as u32;
        self.explore(state);
        if self.h_max[GOAL as usize] == Cost::MAX {
            return None;
        }
        while self.h_max[GOAL as usize] > 0 {
            let cut = self.cut();
            let cost = cut.iter().map(|&action| self.costs[action as usize]).min().expect("the goal is reached");
            for &action in &cut {
                self.costs[action as usize] -= cost;
            }
            self.explore_again(&cut);
            self.landmarks.push(cut);
            self.landmark_costs.push(cost);
            estimate = (estimate + cost).min(MAX_COST);
        }
        self.records.push(Record { inherited, landmarks: first..self.landmarks.len() as u32 });
        Some((estimate, Evaluation(self.records.len() as u32 - 1)))
    }

    /// Goes back to an earlier evaluation, and returns its estimate.
    pub fn recall(&mut self, evaluation: Evaluation) -> Cost {
        self.charge_landmarks(Some(evaluation), None)
    }

    /// What the landmarks with `action` cost in the last evaluation. Its successor's estimate is lower by no more.
    pub fn charged_to(&self, action: ActionId) -> Cost {
        self.full_costs[action as usize] - self.costs[action as usize]
    }

    /// Starts from the full costs, and takes off those of the landmarks that `evaluation` has left after `action`.
    fn charge_landmarks(&mut self, evaluation: Option<Evaluation>, action: Option<ActionId>) -> Cost {
        self.costs.copy_from_slice(&self.full_costs);
        let applied = &mut self.marked;
        applied.extend(action.map(|action| action as usize));
        let mut total = 0;
        let mut next = evaluation;
        while let Some(Evaluation(place)) = next {
            let record = &self.records[place as usize];
            for number in record.landmarks.clone().map(|number| number as usize) {
                let (landmark, cost) = (&self.landmarks[number], self.landmark_costs[number]);
                self.work += landmark.len() as u64;
                if landmark.iter().all(|&action| !applied.contains(action as usize)) {
                    for &action in landmark {
                        self.costs[action as usize] -= cost;
                    }
                    total = (total + cost).min(MAX_COST);
                }
            }
            applied.extend(record.inherited.map(|(_, action)| action as usize));
            next = record.inherited.map(|(parent, _)| parent);
        }
        applied.clear();
        total
    }

    /// Computes h-max, and each operator's supporter. It stops early if the goal is free.
    fn explore(&mut self, state: &[Word]) {
        let Self { relaxation, operators, h_max, costs, queue, .. } = self;
        self.work += relaxation.size() as u64;
        operators.copy_from_slice(&self.fresh);
        h_max.fill(Cost::MAX);
        queue.clear();
        for proposition in relaxation.true_in(state) {
            h_max[proposition as usize] = 0;
            queue.push(0, proposition);
        }
        while let Some((cost, proposition)) = queue.pop() {
            if h_max[GOAL as usize] == 0 {
                return;
            }
            if h_max[proposition as usize] < cost {
                continue;
            }
            for &number in &relaxation.consumers[proposition as usize] {
                let operator = &mut operators[number as usize];
                operator.unreached -= 1;
                if operator.unreached == 0 {
                    operator.supporter = proposition;
                    lower(&relaxation.effects[number as usize], cost + costs[operator.action as usize], h_max, queue);
                }
            }
        }
    }

    /// Brings h-max up to date after the actions of `cut` have become cheaper.
    fn explore_again(&mut self, cut: &[ActionId]) {
        let Self { relaxation, operators, h_max, costs, queue, work, .. } = self;
        let mut update = |number: usize, operator: &mut Operator, h_max: &mut [Cost], queue: &mut Queue| {
            let preconditions = &relaxation.preconditions[number];
            *work += 2 * preconditions.len() as u64 + 4;
            for &precondition in preconditions {
                if h_max[precondition as usize] > h_max[operator.supporter as usize] {
                    operator.supporter = precondition;
                }
            }
            let cost = h_max[operator.supporter as usize] + costs[operator.action as usize];
            lower(&relaxation.effects[number], cost, h_max, queue);
        };
        queue.clear();
        for &number in cut.iter().flat_map(|&action| &self.operators_of[action as usize]) {
            if operators[number as usize].unreached == 0 {
                update(number as usize, &mut operators[number as usize], h_max, queue);
            }
        }
        while let Some((cost, proposition)) = queue.pop() {
            if h_max[GOAL as usize] == 0 {
                return;
            }
            if h_max[proposition as usize] < cost {
                continue;
            }
            for &number in &relaxation.consumers[proposition as usize] {
                if operators[number as usize].supporter == proposition {
                    update(number as usize, &mut operators[number as usize], h_max, queue);
                }
            }
        }
    }

    /// The actions that enter the goal zone from outside. Every plan does, since nothing in the zone is true yet.
    fn cut(&mut self) -> Vec<ActionId> {
        let Self { relaxation, operators, goal_zone, is_in_zone, costs, marked, h_max, .. } = self;
        let mut entering = Vec::new();
        goal_zone.push(GOAL);
        is_in_zone[GOAL as usize] = true;
        let mut done = 0;
        while let Some(&proposition) = goal_zone.get(done) {
            for &number in &relaxation.achievers[proposition as usize] {
                let Operator { unreached: 0, supporter, action } = operators[number as usize] else { continue };
                let preconditions = &relaxation.preconditions[number as usize];
                if costs[action as usize] > 0 {
                    entering.push(number as usize);
                } else if preconditions.iter().all(|&it| !is_in_zone[it as usize]) {
                    // Of equally dear preconditions, one at which the zone ends keeps it small (Lauer and Fickert, 2020).
                    let ties =
                        preconditions.iter().copied().filter(|&it| h_max[it as usize] == h_max[supporter as usize]);
                    let is_border = |it: &Proposition| {
                        relaxation.achievers[*it as usize]
                            .iter()
                            .all(|&op| costs[operators[op as usize].action as usize] > 0)
                    };
                    let chosen = ties.max_by_key(is_border).unwrap_or(supporter);
                    is_in_zone[chosen as usize] = true;
                    goal_zone.push(chosen);
                }
            }
            done += 1;
        }
        self.work += 4 * entering.len() as u64;
        entering.retain(|&number| relaxation.preconditions[number].iter().all(|&it| !is_in_zone[it as usize]));
        let actions = entering.iter().map(|&number| operators[number].action);
        let cut: Vec<ActionId> = actions.filter(|&action| !marked.put(action as usize)).collect();
        for &action in &cut {
            marked.remove(action as usize);
        }
        for proposition in goal_zone.drain(..) {
            is_in_zone[proposition as usize] = false;
        }
        cut
    }
}

/// Offers each of the `effects` at `cost`.
#[inline]
fn lower(effects: &[Proposition], cost: Cost, h_max: &mut [Cost], queue: &mut Queue) {
    let cost = cost.min(MAX_COST);
    for &effect in effects {
        if cost < h_max[effect as usize] {
            h_max[effect as usize] = cost;
            queue.push(cost, effect);
        }
    }
}
