//! The planning explorer: keep a whole walk in mind, and plan it again whenever something new is learnt.

use std::collections::VecDeque;

use fastrand::Rng;
use itertools::Itertools;

use super::{Goal, Options, beliefs::Beliefs, nearest, terrain::Terrain, tour::Annealer, tuning};
use crate::{
    grid::{Cell, Pose},
    hitman::{Action, Chances, Content, Contents, Knowledge, Map, Phase, Referee, knowledge::Centroid, rules::START},
};

/// On a map with up to this many cells the walk is planned whole.
const WHOLE_MAP_CELLS: usize = 170;
/// On a larger one it is planned on this many cells of floor around him.
const LOCAL_CELLS: usize = 105;
/// The rounds of annealing after each piece of news, for each cell to be seen. More gain nothing,
/// since the plan's error is then in its costs and not in its search.
const ROUNDS_A_CELL: f32 = 8.0;

/// A pose of the planned walk.
struct Waypoint {
    pose: Pose,
    /// Whether it is one of the tour's stops, and not just on the path to one.
    is_stop: bool,
}

pub struct Walk {
    rng: Rng,
    /// The poses still to come.
    ahead: VecDeque<Waypoint>,
    /// The revision of the knowledge that it was planned on.
    revision: usize,
}

impl Walk {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), ahead: VecDeque::new(), revision: 0 }
    }

    /// A walk changes only with news, of which there is only so much, so phase 1 always ends.
    pub fn next_action(&mut self, knowledge: &Knowledge, pose: Pose, options: &Options) -> Option<Action> {
        self.ahead.pop_front_if(|next| next.pose == pose);
        let has_strayed = self.ahead.front().is_some_and(|next| Action::between(pose, next.pose).is_none());
        if self.revision != knowledge.revision() || has_strayed {
            self.revision = knowledge.revision();
            let terrain = believed_terrain(knowledge, pose.cell, options.goal);
            self.plan(&terrain, pose, options.goal, ROUNDS_A_CELL * options.effort);
        }
        match self.ahead.front() {
            Some(next) => Action::between(pose, next.pose),
            None if options.goal == Goal::Score => None,
            // What is left lies beyond the terrain, or is the start cell.
            None => nearest::next_action(knowledge.possible(), pose, |cell| cell != START.cell)
                .or_else(|| nearest::next_action(knowledge.possible(), pose, |_| true)),
        }
    }

    /// Plans a walk from `pose`, starting from the stops that are left of the last one.
    fn plan(&mut self, terrain: &Terrain, pose: Pose, goal: Goal, rounds_a_cell: f32) {
        let last_walk = std::mem::take(&mut self.ahead);
        if terrain.wanted.is_empty() {
            return;
        }
        let stops = last_walk.into_iter().filter(|waypoint| waypoint.is_stop).map(|stop| stop.pose);
        let tour = [pose].into_iter().chain(stops).filter_map(|stop| terrain.floor.node(stop)).collect();
        let rounds = rounds_a_cell * terrain.wanted.len() as f32;
        let tour = Annealer::new(terrain, goal, &mut self.rng).improve(tour, rounds as usize);
        for (from, to) in tour.into_iter().tuple_windows() {
            for node in terrain.paths.path(from, to) {
                self.ahead.push_back(Waypoint { pose: terrain.floor.pose(node), is_stop: node == to });
            }
        }
    }

    /// What the referee of `map` charges for the walk, from the start.
    fn penalties(&self, map: &Map) -> u32 {
        let mut referee = Referee::new(map, Phase::Exploration);
        let poses = [START].into_iter().chain(self.ahead.iter().map(|waypoint| waypoint.pose));
        poses.tuple_windows().filter_map(|(from, to)| referee.act(Action::between(from, to)?).ok()).sum()
    }
}

/// The terrain around `here`, by the present odds.
fn believed_terrain(knowledge: &Knowledge, here: Cell, goal: Goal) -> Terrain {
    let possible = knowledge.possible();
    let odds = knowledge.odds();
    // Once all three items are found elsewhere, a start without a person must be empty.
    let start_may_follow = knowledge.one_of_each() && odds.at(START.cell).of(Contents::PERSON) < 0.2;
    let wall_factor = if goal == Goal::Map { tuning::WALL_ODDS_FACTOR } else { 1.0 };
    let beliefs = Beliefs {
        possible,
        chances: &|cell| odds.at(cell).reweighed(Content::Wall.alone(), wall_factor),
        wanted: &|cell| possible[cell].single().is_none() && !(cell == START.cell && start_may_follow),
        centroid: knowledge.centroid_of_undetermined(),
    };
    let max_cells = if possible.area() <= WHOLE_MAP_CELLS { WHOLE_MAP_CELLS } else { LOCAL_CELLS };
    Terrain::new(&beliefs, here, max_cells, goal)
}

/// The penalties of the cheapest walk found that looks at every visible cell but the start, when
/// `map` is known beforehand. It is a yardstick for explorers, on maps of up to 30 by 30.
#[doc(hidden)]
pub fn known_map_tour(map: &Map, effort: f32) -> u32 {
    const MAX_CELLS: usize = 30 * 30;
    const RESTARTS: usize = 8;
    const THOROUGH_ROUNDS_A_CELL: f32 = 90.0;

    let grid = map.grid();
    let in_view = Referee::new(map, Phase::Exploration).status().vision;
    let beliefs = Beliefs {
        possible: &grid.map(|content| content.alone()),
        chances: &|cell| Chances::certain(grid[cell]),
        wanted: &|cell| cell != START.cell && !in_view.iter().any(|&(seen, _)| seen == cell),
        centroid: Centroid { x: 0.0, y: 0.0 },
    };
    let mut terrain = Terrain::new(&beliefs, START.cell, MAX_CELLS, Goal::Map);
    terrain.drop_rewards();
    let mut walk = Walk::new(0);
    let mut least = u32::MAX;
    for _ in 0..RESTARTS {
        walk.plan(&terrain, START, Goal::Map, THOROUGH_ROUNDS_A_CELL * effort);
        least = least.min(walk.penalties(map));
    }
    least
}
