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
        let beside = Direction::ALL.iter().filter(|&&direction| self.beliefs.wants(cell.towards(direction, 1))).count();
        let around = cell.square(2).filter(|&near| self.beliefs.wants(near)).count();
        let outlying = (self.remoteness(cell) - self.usual_remoteness) / (self.usual_remoteness.min(3.0) + 0.5);
        let traits = [
            3.0 - cell.distance(self.here).min(8) as f32,
            outlying.clamp(-1.5, 1.5),
            2.0 - beside as f32,
            8.0 - around as f32,
        ];
        tuning::URGENCY
            * traits.iter().zip(tuning::URGENCY_TRAITS).map(|(value, weight)| value * weight).sum::<f32>().exp()
    }
}
