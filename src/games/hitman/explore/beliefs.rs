//! What the planner takes a map to be, and what it is worth to see each cell.

use itertools::Itertools;

use super::tuning::{self, LocalFeatures};
use crate::{
    grid::{Cell, Direction, Grid},
    hitman::{Chances, Contents, knowledge::Centroid},
};

pub struct Beliefs<'a> {
    pub possible: &'a Grid<Contents>,
    pub chances: &'a dyn Fn(Cell) -> Chances,
    /// Whether a cell of the map is still to be seen.
    pub wanted: &'a dyn Fn(Cell) -> bool,
    /// The mean of the cells that are still to be seen.
    pub centroid: Centroid,
}

impl Beliefs<'_> {
    pub fn wants(&self, cell: Cell) -> bool {
        self.possible.contains(cell) && (self.wanted)(cell)
    }

    /// Whether `cell` is on the map and may hold one of `contents`.
    pub fn allows(&self, cell: Cell, contents: Contents) -> bool {
        self.possible.get(cell).is_some_and(|may| may.allows(contents))
    }

    /// The chance that `cell` is on the map and holds one of `contents`.
    pub fn chance(&self, cell: Cell, contents: Contents) -> f32 {
        if self.allows(cell, contents) { (self.chances)(cell).of(contents) } else { 0.0 }
    }

    /// How many neighbours of `cell` are undetermined and still to be seen.
    pub fn wanted_beside(&self, cell: Cell) -> f32 {
        neighbours(cell).filter(|&near| self.wants(near) && self.possible[near].single().is_none()).count() as f32
    }

    fn distance_from_centroid(&self, cell: Cell) -> f32 {
        (cell.x as f32 - self.centroid.x).hypot(cell.y as f32 - self.centroid.y)
    }
}

pub fn neighbours(cell: Cell) -> impl Iterator<Item = Cell> {
    Direction::ALL.map(|direction| cell.towards(direction, 1)).into_iter()
}

/// The cost of missing each cell and the reward for seeing it early, as log-linear models.
///
/// A plan counts on passing a cell later at little cost, but surprises change the plan. So the
/// reward is highest for the cells that would be left behind: the near, the outlying and the isolated.
pub struct CellValues<'a> {
    beliefs: &'a Beliefs<'a>,
    here: Cell,
    /// The mean distance of the wanted cells from their centroid.
    spread: f32,
}

impl<'a> CellValues<'a> {
    /// For the cells in and around `floor`, whose first is where he stands.
    pub fn new(beliefs: &'a Beliefs, floor: impl Iterator<Item = Cell>) -> Self {
        let floor = floor.collect_vec();
        let here = floor[0];
        let wanted = floor.into_iter().filter(|&cell| beliefs.wants(cell));
        let distances = wanted.map(|cell| beliefs.distance_from_centroid(cell)).collect_vec();
        let spread = distances.iter().sum::<f32>() / distances.len().max(1) as f32;
        Self { beliefs, here, spread }
    }

    /// The reward for seeing `cell` at once.
    pub fn reward(&self, cell: Cell) -> f32 {
        let outlying = (self.beliefs.distance_from_centroid(cell) - self.spread) / (self.spread.min(3.0) + 0.5);
        let sparseness = 8.0 - cell.square(2).filter(|&near| self.beliefs.wants(near)).count() as f32;
        let logarithm = self.features(cell).dot(&tuning::REWARD_WEIGHTS)
            + outlying.clamp(-1.5, 1.5) * tuning::REWARD_OUTLYING_WEIGHT
            + sparseness * tuning::REWARD_SPARSENESS_WEIGHT;
        tuning::REWARD * logarithm.exp()
    }

    /// What it costs to miss `cell`.
    pub fn miss_cost(&self, cell: Cell) -> f32 {
        tuning::MISS_COST * self.features(cell).dot(&tuning::MISS_COST_WEIGHTS).exp()
    }

    fn features(&self, cell: Cell) -> LocalFeatures {
        let on_the_map = neighbours(cell).filter(|&near| self.beliefs.possible.contains(near));
        let expected_obstacles: f32 = on_the_map.map(|near| (self.beliefs.chances)(near).of(Contents::OBSTACLE)).sum();
        LocalFeatures {
            nearness: 3.0 - cell.distance(self.here).min(8) as f32,
            isolation: 2.0 - self.beliefs.wanted_beside(cell),
            obstacles: expected_obstacles - 0.6,
        }
    }
}
