//! The heuristic: distances in the relaxed mission, under a cost partitioning that keeps it admissible.
//!
//! A real plan either leaves someone alone and pays the full penalty each time they see him, or
//! pays 21 once to be rid of them. So each person's 21 is partitioned among the labels at which they
//! could cost a penalty, with no share above that penalty. The partitioning is optimised as a
//! Lagrangian relaxation: the subgradient method moves the shares to the labels on the shortest
//! path, until no path avoids them.

use itertools::iproduct;
use rustc_hash::FxHashMap;

use super::{
    relaxation::{CostFunction, Distances, Event, Label, RANKS, Relaxation, Stage},
    task::{Atom, atom},
};
use crate::{
    grid::{Cell, Direction, Grid},
    hitman::{
        Content, Contents,
        rules::{self, Feat, NEUTRALIZE_PENALTY, START, WATCHER_PENALTY, WITNESS_PENALTY},
    },
    strips::State,
};

/// The least that it costs to remove someone: the action and its penalty.
const REMOVAL_COST: f32 = 1.0 + NEUTRALIZE_PENALTY as f32;

/// The part of one person's removal cost that is put on one label.
struct Share {
    label: Label,
    cost: f32,
}

/// For each person and rank, the sum of their shares from that rank on.
type SharesAhead = Grid<[u8; RANKS]>;

pub struct Heuristic<'a> {
    relaxation: Relaxation<'a>,
    /// The full penalties of those who can never be neutralised.
    base_costs: CostFunction,
    /// The distances under those alone, which hold whoever is gone.
    base_distances: Distances,
    /// Everyone else's shares, by their cell.
    shares: FxHashMap<Cell, Vec<Share>>,
    rounds: usize,
    best: Option<Partitioning>,
}

/// What one choice of shares comes to.
struct Partitioning {
    distances: Distances,
    /// Someone who is gone costs nothing more, so theirs are taken off the distance.
    shares_ahead: SharesAhead,
}

impl<'a> Heuristic<'a> {
    pub fn new(relaxation: Relaxation<'a>) -> Self {
        let base_costs = unavoidable_costs(&relaxation);
        let base_distances = relaxation.distances(&base_costs);
        Self { relaxation, base_costs, base_distances, shares: FxHashMap::default(), rounds: 0, best: None }
    }

    /// Spends `rounds` more rounds of the subgradient method on the shares.
    pub fn optimise(&mut self, rounds: usize) {
        let distances = self.best.as_ref().map_or(&self.base_distances, |best| &best.distances);
        let mut bound = distances.get(Stage::default(), START);
        let mut best = None;
        for _ in 0..rounds {
            let (costs, shares_ahead) = self.rounded_costs();
            let path = self.relaxation.shortest_path(&costs);
            if path.cost >= bound {
                bound = path.cost;
                best = Some((costs, shares_ahead));
            }
            self.subgradient_step(&path.labels);
        }
        if let Some((costs, shares_ahead)) = best {
            self.best = Some(Partitioning { distances: self.relaxation.distances(&costs), shares_ahead });
        }
    }

    /// The shares, rounded down to whole penalties, summed by label and by person.
    fn rounded_costs(&self) -> (CostFunction, SharesAhead) {
        let mut costs = self.base_costs.clone();
        let mut shares_ahead = self.relaxation.map.map(|_| [0; RANKS]);
        for (&person, shares) in &self.shares {
            for share in shares {
                costs[share.label] += share.cost as u16;
                for sum in &mut shares_ahead[person][..=share.label.rank] {
                    *sum += share.cost as u8;
                }
            }
        }
        (costs, shares_ahead)
    }

    /// Raises the shares on the labels of `path`. Steps shrink, so that the shares settle.
    fn subgradient_step(&mut self, path: &[Label]) {
        let step = 1.0 + 160.0 / (20 + self.rounds) as f32;
        self.rounds += 1;
        let mut raised = Vec::new();
        for &label in path {
            for Penalty { person, amount } in penalties(self.relaxation.map, label.cell, label.event) {
                if is_removable(&self.relaxation, person) {
                    let share = share_on(self.shares.entry(person).or_default(), label);
                    share.cost = (share.cost + step).min(amount as f32);
                    raised.push(person);
                }
            }
        }
        for person in raised {
            self.shares.entry(person).and_modify(project);
        }
    }

    /// A lower bound on the cost from `state` to the goal.
    pub fn estimate(&self, state: &State) -> u32 {
        let mut stage = Stage::default();
        let mut pose = START;
        let mut shares_of_the_gone = 0;
        // Facts are sorted, so the stage is complete before the first person who is gone.
        for &fact in state.facts() {
            match atom(fact) {
                Atom::Facing(facing) => pose.facing = facing,
                Atom::Achieved(Feat::HasWeapon | Feat::TargetDown) => stage.kill += 1,
                Atom::Achieved(Feat::HasSuit | Feat::SuitOn) => stage.suit += 1,
                Atom::At(cell) => pose.cell = cell,
                Atom::Gone(cell) => {
                    if let Some(best) = &self.best {
                        shares_of_the_gone += u32::from(best.shares_ahead[cell][stage.rank()]);
                    }
                }
            }
        }
        let base = self.base_distances.get(stage, pose);
        match &self.best {
            Some(best) => base.max(best.distances.get(stage, pose).saturating_sub(shares_of_the_gone)),
            None => base,
        }
    }
}

/// The full penalties of the people who can never be neutralised.
fn unavoidable_costs(relaxation: &Relaxation) -> CostFunction {
    let map = relaxation.map;
    let mut costs = CostFunction::zero(map);
    for person in map.cells().filter(|&cell| map[cell].is(Contents::PERSON) && !is_removable(relaxation, cell)) {
        let in_range = person.square(2).filter(|&cell| map.contains(cell));
        for (cell, event) in iproduct!(in_range, Event::ALL) {
            for penalty in penalties(map, cell, event).filter(|penalty| penalty.person == person) {
                for rank in 0..RANKS {
                    costs[Label { cell, rank, event }] += penalty.amount as u16;
                }
            }
        }
    }
    costs
}

/// What one person makes an event cost, unless they are gone.
struct Penalty {
    person: Cell,
    amount: u32,
}

/// The penalties for `event` on `cell`, if nobody were gone.
fn penalties(map: &Grid<Content>, cell: Cell, event: Event) -> impl Iterator<Item = Penalty> {
    let (people, amount): (Vec<Cell>, u32) = match event {
        Event::Passing if map[cell].is(Contents::GUARD) => (vec![cell], REMOVAL_COST as u32),
        Event::Passing => (Vec::new(), 0),
        Event::Crime => (rules::witnesses(map, cell).collect(), WITNESS_PENALTY),
        _ => (rules::watching_guards(map, cell).collect(), WATCHER_PENALTY),
    };
    people.into_iter().map(move |person| Penalty { person, amount })
}

/// Whether he can get beside or behind the person on `cell`.
fn is_removable(relaxation: &Relaxation, cell: Cell) -> bool {
    let (Content::Guard(facing) | Content::Civilian(facing)) = relaxation.map[cell] else { return false };
    let approachable =
        |side: Direction| side != facing && relaxation.reachable.get(cell.towards(side, 1)) == Some(&true);
    Direction::ALL.into_iter().any(approachable)
}

/// The one of `shares` that is on `label`. It starts at 0.
fn share_on(shares: &mut Vec<Share>, label: Label) -> &mut Share {
    let index = shares.iter().position(|share| share.label == label).unwrap_or_else(|| {
        shares.push(Share { label, cost: 0.0 });
        shares.len() - 1
    });
    &mut shares[index]
}

/// Projects one person's shares onto the simplex: lowers them all alike, until they fit in the removal cost.
fn project(shares: &mut Vec<Share>) {
    loop {
        let excess = shares.iter().map(|share| share.cost).sum::<f32>() - REMOVAL_COST;
        if excess < 0.01 {
            return;
        }
        let cut = excess / shares.len() as f32;
        shares.retain_mut(|share| {
            share.cost -= cut;
            share.cost > 0.0
        });
    }
}
