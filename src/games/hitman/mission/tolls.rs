//! The heuristic: the relaxed mission's costs, under tolls that keep it admissible.
//!
//! A real plan either leaves someone alone and pays the full penalty each time they see him, or
//! pays 21 once to be rid of them. So tolls are safe if none exceeds the penalty that it stands
//! for, and each person's add up to 21 at most. This is a Lagrangian relaxation: the subgradient
//! method moves each person's 21 to the booths on the cheapest route, until no route avoids them.

use rustc_hash::FxHashMap;

use super::{
    relaxation::{Booth, Distances, Event, RANKS, Relaxation, Stage, Tariff},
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
const BUDGET: f32 = 1.0 + NEUTRALIZE_PENALTY as f32;

pub struct Heuristic<'a> {
    relaxation: Relaxation<'a>,
    /// The full penalties of those who can never be neutralised.
    fixed: Tariff,
    /// The costs under those alone, which hold whoever is gone.
    floor: Distances,
    /// Everyone else's tolls, by their cell.
    tolls: FxHashMap<Cell, Vec<(Booth, f32)>>,
    rounds: usize,
    best: Option<Priced>,
}

/// The costs under one choice of tolls.
struct Priced {
    distances: Distances,
    /// What each person charges from each rank on. Someone who is gone charges nothing.
    refunds: Grid<[u8; RANKS]>,
}

impl<'a> Heuristic<'a> {
    pub fn new(relaxation: Relaxation<'a>) -> Self {
        let mut fixed = Tariff(relaxation.map.map(|_| Default::default()));
        let stuck = relaxation
            .map
            .cells()
            .filter(|&cell| relaxation.map[cell].is(Contents::PERSON) && !removable(&relaxation, cell));
        for person in stuck {
            for (cell, event) in
                itertools::iproduct!(person.square(2).filter(|&cell| relaxation.map.contains(cell)), Event::ALL)
            {
                let penalty: u32 =
                    claims(relaxation.map, cell, event).filter(|claim| claim.0 == person).map(|claim| claim.1).sum();
                (0..RANKS).for_each(|rank| *fixed.at(Booth { cell, rank, event }) += penalty as u16);
            }
        }
        let floor = relaxation.solve(&fixed, false).0;
        Self { relaxation, fixed, floor, tolls: FxHashMap::default(), rounds: 0, best: None }
    }

    /// Spends `rounds` more rounds of the subgradient method on the tolls.
    pub fn sharpen(&mut self, rounds: usize) {
        let at_start = |distances: &Distances| distances.get(Stage::default(), START);
        let mut bound = at_start(self.best.as_ref().map_or(&self.floor, |best| &best.distances));
        let mut best = None;
        for _ in 0..rounds {
            let (tariff, refunds) = self.tariff();
            let (distances, route) = self.relaxation.solve(&tariff, true);
            if at_start(&distances) >= bound {
                (bound, best) = (at_start(&distances), Some((tariff, refunds)));
            }
            self.raise(&route);
        }
        if let Some((tariff, refunds)) = best {
            self.best = Some(Priced { distances: self.relaxation.solve(&tariff, false).0, refunds });
        }
    }

    /// The tolls in whole penalties, summed by booth, and their refunds.
    fn tariff(&self) -> (Tariff, Grid<[u8; RANKS]>) {
        let mut tariff = self.fixed.clone();
        let mut refunds = self.relaxation.map.map(|_| [0; RANKS]);
        for (&person, tolls) in &self.tolls {
            for &(booth, toll) in tolls {
                *tariff.at(booth) += toll as u16;
                refunds[person][..=booth.rank].iter_mut().for_each(|refund| *refund += toll as u8);
            }
        }
        (tariff, refunds)
    }

    /// One subgradient step. Steps shrink, so that the tolls settle.
    fn raise(&mut self, route: &[Booth]) {
        let step = 1.0 + 160.0 / (20 + self.rounds) as f32;
        self.rounds += 1;
        let mut raised = Vec::new();
        for &booth in route {
            for (person, penalty) in claims(self.relaxation.map, booth.cell, booth.event) {
                if !removable(&self.relaxation, person) {
                    continue;
                }
                let tolls = self.tolls.entry(person).or_default();
                let index = tolls.iter().position(|toll| toll.0 == booth).unwrap_or_else(|| {
                    tolls.push((booth, 0.0));
                    tolls.len() - 1
                });
                tolls[index].1 = (tolls[index].1 + step).min(penalty as f32);
                raised.push(person);
            }
        }
        for person in raised {
            self.tolls.entry(person).and_modify(fit_budget);
        }
    }

    /// A lower bound on the cost from `state` to the goal.
    pub fn estimate(&self, state: &State) -> u32 {
        let (mut stage, mut pose, mut refund) = (Stage::default(), START, 0);
        // Facts are sorted, so the stage is complete before the first person who is gone.
        for &fact in state.facts() {
            match atom(fact) {
                Atom::Facing(facing) => pose.facing = facing,
                Atom::Achieved(Feat::HasWeapon | Feat::TargetDown) => stage.job += 1,
                Atom::Achieved(Feat::HasSuit | Feat::SuitOn) => stage.suit += 1,
                Atom::At(cell) => pose.cell = cell,
                Atom::Gone(cell) => {
                    refund += self.best.as_ref().map_or(0, |best| u32::from(best.refunds[cell][stage.rank()]))
                }
            }
        }
        let priced = self.best.as_ref().map_or(0, |best| best.distances.get(stage, pose).saturating_sub(refund));
        priced.max(self.floor.get(stage, pose))
    }
}

/// Who would charge for `event` on `cell` if nobody were gone, and the most that each may charge.
fn claims(map: &Grid<Content>, cell: Cell, event: Event) -> impl Iterator<Item = (Cell, u32)> {
    let (people, penalty): (Vec<Cell>, u32) = match event {
        Event::Passing => (map[cell].is(Contents::GUARD).then_some(cell).into_iter().collect(), BUDGET as u32),
        Event::Crime => (rules::witnesses(map, cell).collect(), WITNESS_PENALTY),
        _ => (rules::watching_guards(map, cell).collect(), WATCHER_PENALTY),
    };
    people.into_iter().map(move |person| (person, penalty))
}

/// Whether he can get beside or behind the person on `cell`.
fn removable(relaxation: &Relaxation, cell: Cell) -> bool {
    let (Content::Guard(facing) | Content::Civilian(facing)) = relaxation.map[cell] else { return false };
    let approachable =
        |side: Direction| side != facing && relaxation.reachable.get(cell.towards(side, 1)) == Some(&true);
    Direction::ALL.into_iter().any(approachable)
}

/// Lowers all of one person's tolls by the same amount, until they fit the budget.
fn fit_budget(tolls: &mut Vec<(Booth, f32)>) {
    loop {
        let excess = tolls.iter().map(|toll| toll.1).sum::<f32>() - BUDGET;
        if excess < 0.01 {
            return;
        }
        let cut = excess / tolls.len() as f32;
        tolls.retain_mut(|(_, toll)| {
            *toll -= cut;
            *toll > 0.0
        });
    }
}
