//! The whole remaining walk, as a covering tour that is improved by simulated annealing.
//!
//! A tour is a list of poses to stop at, joined by the terrain's shortest paths. It costs its
//! actions, plus each wanted cell's miss cost times the chance that no pose of the walk shows it,
//! less a discounted reward for each cell that it sees. Each round ruins a part of the tour and
//! repairs it greedily ("ruin and recreate", Schrimpf and others, 2000).

use std::ops::Range;

use fastrand::Rng;

use super::{
    Goal,
    costs::UNIT,
    paths::Node,
    terrain::{Terrain, Viewpoint, about_turn},
    tuning::{self, END_TEMPERATURE, START_TEMPERATURE},
};

/// The chances of missing a cell, from each direction, when no pose looks at it.
const NEVER_SEEN: [f32; 4] = [1.0; 4];

/// A way to ruin a tour.
#[derive(Clone, Copy)]
enum Move {
    RemoveStops,
    InsertViewpoint,
    InsertRandomWalk,
    SwapSegments,
    ReverseSegment,
}

impl Move {
    fn random(rng: &mut Rng) -> Self {
        match rng.u8(..8) {
            0..4 => Self::RemoveStops,
            4 => Self::InsertViewpoint,
            5 => Self::InsertRandomWalk,
            6 => Self::SwapSegments,
            _ => Self::ReverseSegment,
        }
    }
}

/// A stop that could be added to a tour. The least is the cheapest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Insertion {
    cost: i32,
    place: usize,
    node: Node,
}

pub struct Annealer<'a> {
    terrain: &'a Terrain,
    goal: Goal,
    rng: &'a mut Rng,
    /// For each wanted cell and direction, the chance that the tour last evaluated misses it.
    misses: Vec<[f32; 4]>,
    /// The wanted cells that it has no chance of seeing.
    unseen: Vec<usize>,
}

impl<'a> Annealer<'a> {
    pub fn new(terrain: &'a Terrain, goal: Goal, rng: &'a mut Rng) -> Self {
        Self { terrain, goal, rng, misses: vec![NEVER_SEEN; terrain.wanted.len()], unseen: Vec::new() }
    }

    /// The best tour found in `rounds` rounds from `tour`, whose first stop is where he is.
    pub fn improve(&mut self, mut tour: Vec<Node>, rounds: usize) -> Vec<Node> {
        let mut cost = self.repair(&mut tour);
        let mut best = tour.clone();
        let mut best_cost = cost;
        let mut trial = Vec::new();
        for round in 0..rounds {
            trial.clone_from(&tour);
            self.ruin(&mut trial);
            let trial_cost = self.repair(&mut trial);
            let temperature = START_TEMPERATURE + (END_TEMPERATURE - START_TEMPERATURE) * round as f32 / rounds as f32;
            if self.accepts(trial_cost, cost, temperature) {
                std::mem::swap(&mut tour, &mut trial);
                cost = trial_cost;
                if cost < best_cost {
                    best.clone_from(&tour);
                    best_cost = cost;
                }
            }
        }
        best
    }

    /// The Metropolis rule: a trial that is worse by `d` passes with chance `exp(-d / temperature)`.
    fn accepts(&mut self, trial_cost: f32, cost: f32, temperature: f32) -> bool {
        trial_cost < cost - temperature * self.rng.f32().ln()
    }

    /// Makes one random move. The first stop is where he is, so it always stays.
    fn ruin(&mut self, tour: &mut Vec<Node>) {
        // What comes soon is changed most often, since the rest will be planned again.
        let soon = 1 + self.rng.usize(..tour.len()).min(self.rng.usize(..tour.len()));
        let anywhere = self.rng.usize(1..=tour.len());
        let segment = soon.min(anywhere)..soon.max(anywhere);
        match Move::random(self.rng) {
            Move::RemoveStops => self.remove_at_both_ends(tour, segment),
            Move::InsertViewpoint => self.insert_viewpoint(tour, soon),
            Move::InsertRandomWalk => self.insert_random_walk(tour, soon, 1 + anywhere % 4),
            Move::SwapSegments | Move::ReverseSegment if segment.is_empty() => {}
            Move::SwapSegments => self.swap_segments(tour, segment),
            Move::ReverseSegment => self.reverse_segment(tour, segment),
        }
    }

    fn remove_at_both_ends(&mut self, tour: &mut Vec<Node>, segment: Range<usize>) {
        self.remove_stops(tour, segment.end, 3);
        self.remove_stops(tour, segment.start, 3);
    }

    /// Trades a few stops at `place` for a random viewpoint of a random cell, wherever that fits best.
    fn insert_viewpoint(&mut self, tour: &mut Vec<Node>, place: usize) {
        self.remove_stops(tour, place, 2);
        let wanted = &self.terrain.wanted;
        let viewpoints = &wanted[self.rng.usize(..wanted.len())].viewpoints;
        let viewpoint = viewpoints[self.rng.usize(..viewpoints.len())];
        self.insert_cheapest(tour, &[viewpoint]);
    }

    /// Trades a few stops at `place` for the end of a random walk from the stop before.
    fn insert_random_walk(&mut self, tour: &mut Vec<Node>, place: usize, actions: usize) {
        self.remove_stops(tour, place, 2);
        let mut node = tour[place - 1];
        for _ in 0..actions {
            // Action 0, the move, is as likely as both turns together.
            let action = self.rng.usize(..4).saturating_sub(1);
            node = self.terrain.step(node, action);
        }
        tour.insert(place, node);
    }

    /// Cuts `segment` in two and swaps the parts (a 3-opt move), then removes its first stop.
    fn swap_segments(&mut self, tour: &mut Vec<Node>, segment: Range<usize>) {
        let cut = self.rng.usize(..segment.len());
        tour[segment.clone()].rotate_left(cut);
        tour.remove(segment.start);
    }

    /// Walks `segment` backwards (a 2-opt move), half the time facing the other way, then removes its first stop.
    fn reverse_segment(&mut self, tour: &mut Vec<Node>, segment: Range<usize>) {
        let stops = &mut tour[segment.clone()];
        stops.reverse();
        if self.rng.bool() {
            for stop in stops {
                *stop = about_turn(*stop);
            }
        }
        tour.remove(segment.start);
    }

    /// Removes up to `most` stops, from `first` on.
    fn remove_stops(&mut self, tour: &mut Vec<Node>, first: usize, most: usize) {
        let end = tour.len().min(first + self.rng.usize(0..=most));
        tour.drain(first..end);
    }

    /// Adds stops until every wanted cell has a chance, if that is the goal, and returns the tour's cost.
    fn repair(&mut self, tour: &mut Vec<Node>) -> f32 {
        loop {
            let cost = self.evaluate(tour);
            if self.unseen.is_empty() || self.goal == Goal::Score {
                return cost;
            }
            while !self.unseen.is_empty() {
                let cell = self.unseen.swap_remove(self.rng.usize(..self.unseen.len()));
                if self.misses[cell] == NEVER_SEEN {
                    self.cover(tour, cell);
                }
            }
        }
    }

    /// Adds a stop that may show the wanted `cell`, and notes what the legs to and from it show.
    fn cover(&mut self, tour: &mut Vec<Node>, cell: usize) {
        let terrain = self.terrain;
        let place = self.insert_cheapest(tour, &terrain.wanted[cell].viewpoints);
        for leg in tour[place - 1..].windows(2).take(2) {
            for node in terrain.paths.path(leg[0], leg[1]) {
                self.look(node);
            }
        }
    }

    /// Inserts the one of `viewpoints` that adds least, where it adds least, and returns that place.
    fn insert_cheapest(&mut self, tour: &mut Vec<Node>, viewpoints: &[Viewpoint]) -> usize {
        let cost = |from, to| i32::from(self.terrain.paths.cost(from, to));
        let mut best = Insertion { cost: i32::MAX, place: 0, node: 0 };
        for &Viewpoint { node, miss } in viewpoints {
            // The noise lets each repair of the same ruin differ.
            let extra = ((2.0 * miss + self.rng.f32()) * UNIT) as i32;
            let at_the_end = Insertion { cost: extra + cost(tour[tour.len() - 1], node), place: tour.len(), node };
            best = best.min(at_the_end);
            for (number, leg) in tour.windows(2).enumerate() {
                let detour = extra + cost(leg[0], node) + cost(node, leg[1]) - cost(leg[0], leg[1]);
                if detour < best.cost {
                    best = Insertion { cost: detour, place: number + 1, node };
                }
            }
        }
        tour.insert(best.place, best.node);
        best.place
    }

    /// Notes what `node` shows, and returns the reward for what is new.
    fn look(&mut self, node: Node) -> f32 {
        let misses = self.misses.as_flattened_mut();
        let mut reward = 0.0;
        for view in self.terrain.views[usize::from(node)] {
            let miss = &mut misses[usize::from(view.slot)];
            let lower = miss.min(view.miss);
            reward += (*miss - lower) * view.reward;
            *miss = lower;
        }
        reward
    }

    /// The cost of `tour`. It also brings `misses` and `unseen` up to date.
    fn evaluate(&mut self, tour: &[Node]) -> f32 {
        self.misses.fill(NEVER_SEEN);
        let mut action_costs = 0;
        let mut rewards = 0.0;
        let mut discount = 1.0;
        for leg in tour.windows(2) {
            action_costs += i32::from(self.terrain.paths.cost(leg[0], leg[1]));
            for node in self.terrain.paths.path(leg[0], leg[1]) {
                rewards += discount * self.look(node);
                discount *= tuning::DISCOUNT;
            }
        }

        self.unseen.clear();
        let quadratic = if self.goal == Goal::Map { tuning::MISS_QUADRATIC } else { 0.0 };
        let mut cost = action_costs as f32 / UNIT - rewards;
        for (number, (cell, misses)) in self.terrain.wanted.iter().zip(&self.misses).enumerate() {
            let miss = misses[0] * misses[1] * misses[2] * misses[3];
            cost += cell.miss_cost * miss * (1.0 + quadratic * miss);
            if miss == 1.0 {
                self.unseen.push(number);
            }
        }
        cost
    }
}
