//! The whole remaining walk, improved by simulated annealing.
//!
//! A tour is a list of poses to stop at, joined by the terrain's cheapest ways. It costs its
//! actions, plus each undetermined cell's stake times the chance that no pose of the walk shows
//! it, less a reward for seeing urgent cells early. Each round ruins a part of the tour and repairs it greedily (Schrimpf and others, 2000).

use fastrand::Rng;

use super::{
    Goal,
    terrain::{Node, Terrain, UNIT, about_turn},
    tuning,
};

pub struct Annealer<'a> {
    terrain: &'a Terrain,
    goal: Goal,
    rng: &'a mut Rng,
    /// For each sight and direction, the chance that the tour last measured misses it.
    misses: Vec<[f32; 4]>,
    /// The sights that it has no chance of seeing.
    unseen: Vec<usize>,
}

impl<'a> Annealer<'a> {
    pub fn new(terrain: &'a Terrain, goal: Goal, rng: &'a mut Rng) -> Self {
        Self { terrain, goal, rng, misses: vec![[1.0; 4]; terrain.sights.len()], unseen: Vec::new() }
    }

    /// The best tour found in `rounds` rounds from `tour`, whose first stop is where he is.
    pub fn improve(&mut self, mut tour: Vec<Node>, rounds: usize) -> Vec<Node> {
        let mut cost = self.repair(&mut tour);
        let (mut best, mut best_cost) = (tour.clone(), cost);
        let mut trial = Vec::new();
        let [hot, cold] = tuning::TEMPERATURE;
        for round in 0..rounds {
            trial.clone_from(&tour);
            self.ruin(&mut trial);
            let trial_cost = self.repair(&mut trial);
            let temperature = hot + (cold - hot) * round as f32 / rounds as f32;
            if trial_cost < cost - temperature * self.rng.f32().ln() {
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

    fn ruin(&mut self, tour: &mut Vec<Node>) {
        // What comes soon is changed most often, since the rest will be planned again.
        let soon = 1 + self.rng.usize(..tour.len()).min(self.rng.usize(..tour.len()));
        let other = self.rng.usize(1..=tour.len());
        let (first, last) = (soon.min(other), soon.max(other));
        match self.rng.u8(..8) {
            0..4 => {
                self.drop_stops(tour, last, 3);
                self.drop_stops(tour, first, 3);
            }
            4 => {
                self.drop_stops(tour, soon, 2);
                let views = &self.terrain.sights[self.rng.usize(..self.terrain.sights.len())].views;
                let view = views[self.rng.usize(..views.len())];
                self.insert_cheapest(tour, &[view]);
            }
            5 => {
                self.drop_stops(tour, soon, 2);
                // Half of these actions are moves.
                let wander = |node, _| self.terrain.step(node, self.rng.usize(..4).saturating_sub(1));
                let actions = 1 + other % 4;
                tour.insert(soon, (0..actions).fold(tour[soon - 1], wander));
            }
            _ if first == last => {}
            6 => {
                tour[first..last].rotate_left(self.rng.usize(..last - first));
                tour.remove(first);
            }
            _ => {
                tour[first..last].reverse();
                if self.rng.bool() {
                    tour[first..last].iter_mut().for_each(|node| *node = about_turn(*node));
                }
                tour.remove(first);
            }
        }
    }

    fn drop_stops(&mut self, tour: &mut Vec<Node>, first: usize, most: usize) {
        tour.drain(first..tour.len().min(first + self.rng.usize(0..=most)));
    }

    /// Adds stops until every sight has a chance, if that is the goal, and returns the tour's cost.
    fn repair(&mut self, tour: &mut Vec<Node>) -> f32 {
        loop {
            let cost = self.measure(tour);
            if self.unseen.is_empty() || self.goal == Goal::Score {
                return cost;
            }
            while !self.unseen.is_empty() {
                let sight = self.unseen.swap_remove(self.rng.usize(..self.unseen.len()));
                if self.misses[sight] == [1.0; 4] {
                    let at = self.insert_cheapest(tour, &self.terrain.sights[sight].views);
                    for node in tour[at - 1..].windows(2).take(2).flat_map(|leg| self.terrain.way(leg[0], leg[1])) {
                        self.look(node);
                    }
                }
            }
        }
    }

    /// Inserts the one of `views` that adds least, where it adds least, and returns that place.
    fn insert_cheapest(&mut self, tour: &mut Vec<Node>, views: &[(Node, f32)]) -> usize {
        let cost = |from, to| i32::from(self.terrain.cost(from, to));
        let mut best = (i32::MAX, 0, 0);
        for &(view, miss) in views {
            // The noise lets each repair of the same ruin differ.
            let extra = ((2.0 * miss + self.rng.f32()) * UNIT) as i32;
            best = best.min((extra + cost(tour[tour.len() - 1], view), tour.len(), view));
            for (i, leg) in tour.windows(2).enumerate() {
                let detour = extra + cost(leg[0], view) + cost(view, leg[1]) - cost(leg[0], leg[1]);
                if detour < best.0 {
                    best = (detour, i + 1, view);
                }
            }
        }
        tour.insert(best.1, best.2);
        best.1
    }

    /// Notes what `node` shows, and returns the urgency of what is new.
    fn look(&mut self, node: Node) -> f32 {
        let misses = self.misses.as_flattened_mut();
        let mut news = 0.0;
        for glimpse in self.terrain.glimpses[usize::from(node)] {
            let miss = &mut misses[usize::from(glimpse.slot)];
            let lower = miss.min(glimpse.miss);
            news += (*miss - lower) * glimpse.urgency;
            *miss = lower;
        }
        news
    }

    fn measure(&mut self, tour: &[Node]) -> f32 {
        self.misses.fill([1.0; 4]);
        let (mut actions, mut early, mut weight) = (0, 0.0, 1.0);
        for leg in tour.windows(2) {
            actions += i32::from(self.terrain.cost(leg[0], leg[1]));
            for node in self.terrain.way(leg[0], leg[1]) {
                early += weight * self.look(node);
                weight *= tuning::PATIENCE;
            }
        }
        self.unseen.clear();
        let doubt = if self.goal == Goal::Map { tuning::DOUBT } else { 0.0 };
        let mut cost = actions as f32 / UNIT - early;
        for (number, (sight, misses)) in self.terrain.sights.iter().zip(&self.misses).enumerate() {
            let miss = misses[0] * misses[1] * misses[2] * misses[3];
            cost += sight.stake * miss * (1.0 + doubt * miss);
            if miss == 1.0 {
                self.unseen.push(number);
            }
        }
        cost
    }
}
