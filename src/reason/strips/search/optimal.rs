//! A* with all that pays: two admissible heuristics, symmetries and stubborn sets.
//!
//! A new state gets only cheap lower bounds: the cost partitionings, and what is left of its parent's landmarks. LM-cut
//! waits until the state comes first in the open list, which most states never do (Tolpin and others, 2013).

use std::ops::ControlFlow;

use super::{
    Ending, Monitor,
    balance::{Balance, Work},
    space::{Node, OpenList, START, Space, StateId},
    stubborn::StubbornSets,
    symmetry::Symmetries,
};
use crate::strips::{
    Limit,
    heuristics::{Evaluation, LandmarkCut, Partitionings},
    propositional::{ActionId, Cost, Mutexes, PropositionalTask, Successors, Word},
};

/// The estimate of a state with no way to the goal. No sum with a cost overflows.
const DEAD_END: Cost = Cost::MAX / 2;
/// The steps that generating a state is counted as.
const GENERATION_WORK: u64 = 60;
/// The steps of one turn, where two searches take turns. The one with the higher lower bound gets more.
const TURN: u64 = 500_000;

#[derive(Clone, Copy)]
struct Knowledge {
    /// The best lower bound so far on the cost from here, which textbooks call h.
    estimate: Cost,
    landmarks: Option<Evaluation>,
    is_closed: bool,
}

struct AStar<'a> {
    task: &'a PropositionalTask,
    mutexes: Option<&'a Mutexes>,
    /// Only plans that cost less are wanted.
    bound: u64,
    /// No plan costs less.
    lower_bound: Cost,
    space: Space,
    known: Vec<Knowledge>,
    open: OpenList<(Cost, Cost), StateId>,
    successors: &'a Successors<'a>,
    symmetries: &'a Symmetries,
    stubborn_sets: Option<StubbornSets<'a>>,
    landmark_cut: LandmarkCut,
    partitionings: Option<Partitionings<'a>>,
    partitioning_bytes: usize,
    balance: Balance,
    expansion_work: u64,
    state: Vec<Word>,
    next: Vec<Word>,
    applicable: Vec<ActionId>,
}

/// A cheapest plan, or `None` if no plan costs less than `bound`.
pub fn search(
    task: &PropositionalTask,
    mutexes: Option<&Mutexes>,
    bound: Option<u64>,
    monitor: &mut Monitor,
) -> Ending {
    let symmetries = Symmetries::new(task, mutexes);
    let successors = Successors::new(task);
    let start = || AStar::new(task, mutexes, &symmetries, &successors, bound);
    let mut informed = start();
    // Without mutexes there are no projections to take over from a weak LM-cut. A blind search then runs beside it.
    let mut blind = mutexes.is_none().then(start);
    if let Some(blind) = &mut blind {
        blind.balance.is_landmark_cut_dropped = true;
    }
    loop {
        let beside = blind.as_ref().map_or(0, AStar::bytes);
        let is_informed_ahead = blind.as_ref().is_none_or(|blind| blind.lower_bound <= informed.lower_bound);
        let [own, others] = if is_informed_ahead { [2 * TURN, TURN] } else { [TURN / 2, 2 * TURN] };
        let turns = informed.run(own, beside, monitor).and_then(|progress| match (progress, &mut blind) {
            (ControlFlow::Continue(()), Some(blind)) => blind.run(others, informed.bytes(), monitor),
            (progress, _) => Ok(progress),
        });
        match turns {
            Ok(ControlFlow::Break(plan)) => return Ok(plan),
            Ok(ControlFlow::Continue(())) => {}
            Err(Limit::Memory) if blind.is_some() => blind = None,
            Err(limit) => return Err(limit),
        }
    }
}

impl<'a> AStar<'a> {
    fn new(
        task: &'a PropositionalTask,
        mutexes: Option<&'a Mutexes>,
        symmetries: &'a Symmetries,
        successors: &'a Successors,
        bound: Option<u64>,
    ) -> Self {
        let mut search = Self {
            task,
            mutexes,
            symmetries,
            successors,
            bound: bound.unwrap_or(u64::MAX).min(DEAD_END.into()),
            lower_bound: 0,
            space: Space::new(task),
            known: vec![Knowledge { estimate: 0, landmarks: None, is_closed: false }],
            open: OpenList::new(),
            stubborn_sets: StubbornSets::new(task),
            landmark_cut: LandmarkCut::new(task),
            partitionings: None,
            partitioning_bytes: 0,
            balance: Balance::default(),
            expansion_work: 0,
            state: task.initial.clone(),
            next: task.initial.clone(),
            applicable: Vec::new(),
        };
        search.enqueue(START);
        search
    }

    /// Goes on for so much `work`, while another search holds the bytes `beside` its own.
    fn run(
        &mut self,
        work: u64,
        beside: usize,
        monitor: &mut Monitor,
    ) -> Result<ControlFlow<Option<Vec<ActionId>>>, Limit> {
        let end = self.work().all + work;
        while self.work().all < end {
            monitor.check(self.bytes() + beside)?;
            let Some((priority @ (total, _), id)) = self.open.pop() else { return Ok(ControlFlow::Break(None)) };
            // An entry is out of date once its state has another cost or estimate, and with that another entry.
            if self.known[id as usize].is_closed || priority != self.priority(id) {
                continue;
            }
            self.lower_bound = self.lower_bound.max(total);
            monitor.statistics.lower_bound = monitor.statistics.lower_bound.max(total.into());
            self.state.copy_from_slice(self.space.state(id));
            if self.task.goal.holds_in(&self.state) {
                let plan = self.symmetries.unswap(self.task, &self.space, &self.space.path_to(id));
                return Ok(ControlFlow::Break(Some(plan)));
            }
            self.improve_partitionings(monitor)?;
            let by_landmarks = self.evaluate(id);
            if self.priority(id) > priority {
                self.enqueue(id);
            } else {
                self.expand(id, by_landmarks)?;
                monitor.statistics.expanded += 1;
                monitor.statistics.generated += self.applicable.len() as u64;
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn priority(&self, id: StateId) -> (Cost, Cost) {
        let estimate = self.known[id as usize].estimate;
        (self.space.nodes[id as usize].cost + estimate, estimate)
    }

    fn enqueue(&mut self, id: StateId) {
        let priority @ (total, _) = self.priority(id);
        if u64::from(total) < self.bound {
            self.open.push(priority, id);
        }
    }

    fn bytes(&self) -> usize {
        let heuristics = self.landmark_cut.bytes() + self.partitioning_bytes;
        self.space.bytes() + self.open.bytes() + size_of_val(&self.known[..]) + heuristics
    }

    /// Raises the estimate of the current state. If LM-cut was used, it is left on this state, and its estimate is returned.
    fn evaluate(&mut self, id: StateId) -> Option<Cost> {
        let by_partitionings = self.partitionings.as_mut().map(|it| it.estimate(&self.state).unwrap_or(DEAD_END));
        let Knowledge { estimate, landmarks, .. } = self.known[id as usize];
        if let Some(higher) = by_partitionings.filter(|&it| it > estimate) {
            self.known[id as usize].estimate = higher;
            return None;
        }
        if self.balance.is_landmark_cut_dropped {
            return None;
        }
        if let Some(evaluation) = landmarks {
            return Some(self.landmark_cut.recall(evaluation));
        }

        let inherited = self.inheritance(id);
        let evaluation = self.landmark_cut.evaluate(&self.state, inherited);
        let by_landmarks = evaluation.map_or(DEAD_END, |(estimate, _)| estimate);
        self.known[id as usize].landmarks = evaluation.map(|(_, landmarks)| landmarks);
        self.known[id as usize].estimate = estimate.max(by_landmarks);
        if let Some(by_partitionings) = by_partitionings {
            self.balance.compare(by_landmarks, by_partitionings, self.work());
        }
        Some(by_landmarks)
    }

    /// The parent's landmarks and the action from there, unless the current state is only a mirror image of the result.
    fn inheritance(&mut self, id: StateId) -> Option<(Evaluation, ActionId)> {
        let Node { parent, action, .. } = self.space.nodes[id as usize];
        let landmarks = self.known[parent as usize].landmarks.filter(|_| id != START)?;
        self.task.actions[action as usize].apply(self.space.state(parent), &mut self.next);
        (self.next == self.state).then_some((landmarks, action))
    }

    fn work(&self) -> Work {
        let lookups = self.partitionings.as_ref().map_or(0, |it| it.lookup_work);
        let landmark_cut = self.landmark_cut.work;
        Work { landmark_cut, all: landmark_cut + lookups + self.expansion_work }
    }

    fn improve_partitionings(&mut self, monitor: &mut Monitor) -> Result<(), Limit> {
        let spent = self.partitionings.as_ref().map_or(0, Partitionings::work);
        if let Some(mutexes) = self.mutexes.filter(|_| self.balance.allows_improving(spent, self.work())) {
            let partitionings = self.partitionings.get_or_insert_with(|| Partitionings::new(self.task, mutexes));
            partitionings.improve(&self.state, monitor)?;
            self.partitioning_bytes = partitionings.bytes();
        }
        Ok(())
    }

    fn expand(&mut self, id: StateId, by_landmarks: Option<Cost>) -> Result<(), Limit> {
        self.known[id as usize].is_closed = true;
        self.successors.applicable(&self.state, &mut self.applicable);
        if let Some(stubborn_sets) = &mut self.stubborn_sets {
            stubborn_sets.prune(&self.state, &mut self.applicable);
        }
        self.expansion_work += self.applicable.len() as u64 * GENERATION_WORK + self.task.fact_count() as u64 / 2 + 1;
        for place in 0..self.applicable.len() {
            let action = self.applicable[place];
            let node = self.space.step(self.task, id, action)?;
            let by_parent = self.known[id as usize].estimate.saturating_sub(self.task.actions[action as usize].cost);
            let by_landmarks = by_landmarks.map_or(0, |it| it.saturating_sub(self.landmark_cut.charged_to(action)));
            let estimate = by_parent.max(by_landmarks);
            if u64::from(node.cost + estimate) < self.bound {
                self.task.actions[action as usize].apply(&self.state, &mut self.next);
                self.symmetries.canonicalise(&mut self.next, |_| {});
                self.reach_next(node, estimate);
            }
        }
        Ok(())
    }

    /// Notes that `node` leads to the state `next`, which is at least `estimate` from the goal.
    fn reach_next(&mut self, node: Node, estimate: Cost) {
        let (id, is_new) = self.space.reach(&self.next, node);
        if is_new {
            let by_partitionings =
                self.partitionings.as_mut().map_or(0, |it| it.estimate(&self.next).unwrap_or(DEAD_END));
            self.known.push(Knowledge { estimate: estimate.max(by_partitionings), landmarks: None, is_closed: false });
            return self.enqueue(id);
        }
        let known = &mut self.known[id as usize];
        let is_cheaper = node.cost < self.space.nodes[id as usize].cost;
        if is_cheaper || (estimate > known.estimate && !known.is_closed) {
            known.estimate = known.estimate.max(estimate);
            known.is_closed = false;
            if is_cheaper {
                self.space.nodes[id as usize] = node;
            }
            self.enqueue(id);
        }
    }
}
