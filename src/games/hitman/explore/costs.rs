//! The expected cost of each action, by the odds.

use super::{beliefs::Beliefs, tuning};
use crate::{
    grid::{Cell, Direction},
    hitman::{Action, Content, Contents, rules::WATCHER_PENALTY},
};

/// Costs are whole numbers, this many to a penalty.
pub const UNIT: f32 = 16.0;

/// The costs of the actions that end on one cell.
pub struct ActionCosts {
    entering: i16,
    turning: i16,
}

impl ActionCosts {
    /// For `cell`, which is `distance` steps from him.
    pub fn new(beliefs: &Beliefs, cell: Cell, distance: usize) -> Self {
        let risks = Direction::ALL.map(|direction| chance_of_a_watcher(beliefs, cell, direction));
        let penalty = WATCHER_PENALTY as f32 * (1.0 - beliefs.chance(cell, Contents::CIVILIAN));
        // A certain watcher counts in full, and an unlikely one by `weight`.
        let action_cost = |weight: f32| {
            let watchers: f32 = risks.iter().map(|risk| risk * (risk + (1.0 - risk) * weight)).sum();
            1.0 + penalty * watchers
        };
        let risk_weight = tuning::RISK_WEIGHT.at(distance);
        let blocked = beliefs.chance(cell, Contents::OBSTACLE).min(0.95);
        let detour = tuning::DETOUR_COST.at(distance) * blocked / (1.0 - blocked).sqrt();
        let exploration_bonus = tuning::EXPLORATION_BONUS * beliefs.wanted_beside(cell);

        let entering = action_cost(risk_weight) + detour + exploration_bonus;
        let turning = action_cost(risk_weight * tuning::TURN_RISK_SHARE) - tuning::TURN_BONUS - exploration_bonus;
        Self { entering: in_units(entering), turning: in_units(turning) }
    }

    pub fn of(&self, action: Action) -> i16 {
        if action == Action::Move { self.entering } else { self.turning }
    }
}

/// The chance that a guard looks at `cell` from the side that is towards `direction`.
fn chance_of_a_watcher(beliefs: &Beliefs, cell: Cell, direction: Direction) -> f32 {
    let guard = Content::Guard(direction.opposite()).alone();
    let near = cell.towards(direction, 1);
    let far = cell.towards(direction, 2);
    beliefs.chance(near, guard) + beliefs.chance(near, Contents::EMPTY) * beliefs.chance(far, guard)
}

fn in_units(penalties: f32) -> i16 {
    (penalties * UNIT).round() as i16
}
