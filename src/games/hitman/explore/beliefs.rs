//! What the planner takes a map to be, and which cells it should see soon.

use itertools::Itertools;

use super::tuning;
use crate::{
    grid::{Cell, Direction, Grid},
    hitman::{Chances, Contents},
};

pub struct Beliefs<'a> {
    pub possible: &'a Grid<Contents>,
    pub chances: &'a dyn Fn(Cell) -> Chances,
    /// Whether a cell of the map is still to be seen.
    pub wanted: &'a dyn Fn(Cell) -> bool,
    /// The mean of the cells that are still to be seen.
    pub middle: (f32, f32),
}

impl Beliefs<'_> {
    pub fn wants(&self, cell: Cell) -> bool {
        self.possible.contains(cell) && (self.wanted)(cell)
    }

    /// How many neighbours of `cell` are undetermined and still to be seen.
    pub fn wanted_beside(&self, cell: Cell) -> f32 {
        let neighbours = Direction::ALL.map(|direction| cell.towards(direction, 1));
        neighbours.into_iter().filter(|&near| self.wants(near) && self.possible[near].single().is_none()).count() as f32
    }
}

/// A plan counts on passing a cell later at little cost, but surprises change the plan. So there
/// is a reward for seeing early the cells that would be left behind: the near, the outlying and
/// the isolated.
pub struct Urgency<'a> {
    beliefs: &'a Beliefs<'a>,
    here: Cell,
    usual_remoteness: f32,
}

impl<'a> Urgency<'a> {
    /// For the cells in and around `floor`, whose first is where he stands.
    pub fn new(beliefs: &'a Beliefs, floor: impl Iterator<Item = Cell>) -> Self {
        let floor = floor.collect_vec();
        let mut urgency = Self { beliefs, here: floor[0], usual_remoteness: 0.0 };
        let wanted =
            floor.into_iter().filter(|&cell| beliefs.wants(cell)).map(|cell| urgency.remoteness(cell)).collect_vec();
        urgency.usual_remoteness = wanted.iter().sum::<f32>() / wanted.len().max(1) as f32;
        urgency
    }

    fn remoteness(&self, cell: Cell) -> f32 {
        (cell.x as f32 - self.beliefs.middle.0).hypot(cell.y as f32 - self.beliefs.middle.1)
    }

    pub fn of(&self, cell: Cell) -> f32 {
        let around = cell.square(2).filter(|&near| self.beliefs.wants(near)).count();
        let outlying = (self.remoteness(cell) - self.usual_remoteness) / (self.usual_remoteness.min(3.0) + 0.5);
        let [near, alone, walled] = self.traits(cell);
        tuning::URGENCY
            * factor([near, alone, walled, outlying.clamp(-1.5, 1.5), 8.0 - around as f32], tuning::URGENCY_TRAITS)
    }

    /// What it costs to miss `cell`.
    pub fn stake(&self, cell: Cell) -> f32 {
        tuning::STAKE * factor(self.traits(cell), tuning::STAKE_TRAITS)
    }

    /// How near `cell` is, how few unseen neighbours it has, and how many obstacles; 0 is usual.
    fn traits(&self, cell: Cell) -> [f32; 3] {
        let obstacle = |near| (self.beliefs.chances)(near).of(Contents::OBSTACLE);
        let neighbours = Direction::ALL.map(|direction| cell.towards(direction, 1));
        [
            3.0 - cell.distance(self.here).min(8) as f32,
            2.0 - self.beliefs.wanted_beside(cell),
            neighbours.into_iter().filter(|&near| self.beliefs.possible.contains(near)).map(obstacle).sum::<f32>()
                - 0.6,
        ]
    }
}

fn factor<const N: usize>(traits: [f32; N], weights: [f32; N]) -> f32 {
    traits.iter().zip(weights).map(|(value, weight)| value * weight).sum::<f32>().exp()
}
