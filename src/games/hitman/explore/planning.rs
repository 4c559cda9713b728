//! The planning explorer: keep a whole walk in mind, and mend it whenever something new is learnt.

use std::collections::VecDeque;

use fastrand::Rng;
use itertools::Itertools;

use super::{Goal, Options, beliefs::Beliefs, nearest, terrain::Terrain, tour::Annealer, tuning};
use crate::{
    grid::{Cell, Pose},
    hitman::{Action, Chances, Content, Contents, Knowledge, Map, Phase, Referee, rules::START},
};

/// On a map with up to this many cells the walk is planned whole.
const WHOLE: usize = 170;
/// On a larger one it is planned on this many cells of floor around him.
const LOCAL: usize = 105;
/// The rounds of annealing after each piece of news, for each cell to be seen. More gain nothing,
/// since the plan's error is then in its costs and not in its search.
const ROUNDS: f32 = 8.0;

pub struct Walk {
    rng: Rng,
    /// The poses still to come, each with whether it is one of the tour's stops.
    ahead: VecDeque<(Pose, bool)>,
    /// The revision of the knowledge that it was planned on.
    revision: usize,
}

impl Walk {
    pub fn new(seed: u64) -> Self {
        Self { rng: Rng::with_seed(seed), ahead: VecDeque::new(), revision: 0 }
    }

    /// A walk changes only with news, of which there is only so much, so phase 1 always ends.
    pub fn next_action(&mut self, knowledge: &Knowledge, pose: Pose, options: &Options) -> Option<Action> {
        self.ahead.pop_front_if(|next| next.0 == pose);
        let strayed = self.ahead.front().is_some_and(|next| Action::between(pose, next.0).is_none());
        if self.revision != knowledge.revision() || strayed {
            self.revision = knowledge.revision();
            let (possible, odds) = (knowledge.possible(), knowledge.odds());
            // Once all three items are found elsewhere, a start without a person must be empty.
            let start_may_follow = knowledge.one_of_each() && odds.at(START.cell).of(Contents::PERSON) < 0.2;
            let wanted = |cell| possible[cell].single().is_none() && !(cell == START.cell && start_may_follow);
            let chances = |cell| {
                odds.at(cell).reweighed(
                    Content::Wall.alone(),
                    if options.goal == Goal::Map { tuning::WALL_OPTIMISM } else { 1.0 },
                )
            };
            let beliefs =
                Beliefs { possible, chances: &chances, wanted: &wanted, middle: knowledge.middle_of_the_unknown() };
            let cells = if possible.area() <= WHOLE { WHOLE } else { LOCAL };
            let terrain = Terrain::survey(&beliefs, pose.cell, cells, options.goal);
            self.plan(&terrain, pose, options.goal, ROUNDS * options.effort);
        }
        if !self.ahead.is_empty() || options.goal == Goal::Score {
            return self.ahead.front().and_then(|next| Action::between(pose, next.0));
        }

        // What is left lies beyond the terrain, or is the start cell.
        nearest::next_action(knowledge.possible(), pose, |cell| cell != START.cell)
            .or_else(|| nearest::next_action(knowledge.possible(), pose, |_| true))
    }

    fn plan(&mut self, terrain: &Terrain, pose: Pose, goal: Goal, rounds_a_sight: f32) {
        let stops = std::mem::take(&mut self.ahead).into_iter().filter(|next| next.1).map(|next| next.0);
        if !terrain.sights.is_empty() {
            let tour = [pose].into_iter().chain(stops).filter_map(|stop| terrain.node(stop)).collect();
            let rounds = rounds_a_sight * terrain.sights.len() as f32;
            let tour = Annealer::new(terrain, goal, &mut self.rng).improve(tour, rounds as usize);
            for (from, to) in tour.into_iter().tuple_windows() {
                self.ahead.extend(terrain.way(from, to).map(|node| (terrain.pose(node), node == to)));
            }
        }
    }
}

/// The penalties of the cheapest walk found that looks at every visible cell but the start, when
/// `map` is known beforehand. It is a yardstick for explorers, on maps of up to 30 by 30.
pub fn known_map_tour(map: &Map, effort: f32) -> u32 {
    let (grid, mut walk) = (map.grid(), Walk::new(0));
    let in_view = Referee::new(map, Phase::Exploration).status().vision;
    let wanted = |cell: Cell| cell != START.cell && !in_view.iter().any(|seen| seen.0 == cell);
    let beliefs = Beliefs {
        possible: &grid.map(|content| content.alone()),
        chances: &|cell| Chances::certain(grid[cell]),
        wanted: &wanted,
        middle: (0.0, 0.0),
    };
    let mut terrain = Terrain::survey(&beliefs, START.cell, 900, Goal::Map);
    terrain.glimpses.as_flattened_mut().iter_mut().for_each(|glimpse| glimpse.urgency = 0.0);
    let attempt = |_| {
        walk.plan(&terrain, START, Goal::Map, 90.0 * effort);
        let mut referee = Referee::new(map, Phase::Exploration);
        let poses = [START].into_iter().chain(walk.ahead.iter().map(|next| next.0));
        poses.tuple_windows().filter_map(|(from, to)| referee.act(Action::between(from, to)?).ok()).sum()
    };
    (0..8).map(attempt).min().unwrap_or(0)
}
