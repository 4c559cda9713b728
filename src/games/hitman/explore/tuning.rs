//! The planner's constants, fitted by simultaneous perturbation on generated maps.
//!
//! A plan ignores that he will adapt as he learns. These make up for that, so several of them are
//! far from what the odds alone would suggest.

/// A value that goes from `near` on his own cell towards `far`.
pub struct ByDistance {
    near: f32,
    far: f32,
}

impl ByDistance {
    /// The weight of `near` falls by this factor with each step away.
    const DECAY: f32 = 0.27;

    pub fn at(&self, steps: usize) -> f32 {
        self.far + (self.near - self.far) * Self::DECAY.powi(steps as i32)
    }
}

/// Features of a cell that its neighbours decide, or a weight for each. A usual cell has 0 in all.
pub struct LocalFeatures {
    /// How near it is to him.
    pub nearness: f32,
    /// How few unseen neighbours it has.
    pub isolation: f32,
    /// How many obstacles are beside it.
    pub obstacles: f32,
}

impl LocalFeatures {
    pub fn dot(&self, weights: &Self) -> f32 {
        self.nearness * weights.nearness + self.isolation * weights.isolation + self.obstacles * weights.obstacles
    }
}

// The cost of an action.

/// How much the mere chance of a watching guard counts.
pub const RISK_WEIGHT: ByDistance = ByDistance { near: 1.17, far: 0.42 };
/// The same for turning, as a share of that: by then he knows, and can go on instead.
pub const TURN_RISK_SHARE: f32 = 0.41;
/// A turn is taken to cost this much less than it does, since it may show something of use.
pub const TURN_BONUS: f32 = 0.054;
/// Each unseen neighbour of a cell makes a turn there this much cheaper, and a move there dearer.
pub const EXPLORATION_BONUS: f32 = 0.026;
/// The cost of having to go round a cell that turns out to be blocked.
pub const DETOUR_COST: ByDistance = ByDistance { near: 0.83, far: 3.85 };

// The chance of seeing a cell.

/// The odds of a wall are multiplied by this.
pub const WALL_ODDS_FACTOR: f32 = 0.33;
/// The chance that he can stand on a viewpoint is raised to this power.
pub const FREE_CELL_EXPONENT: f32 = 0.33;
/// The chance that he can see through a cell is raised to this power.
pub const LINE_OF_SIGHT_EXPONENT: f32 = 2.77;

// The cost of missing a cell.

/// A usual cell that the walk misses with chance `m` costs `MISS_COST * m * (1 + MISS_QUADRATIC * m)`.
pub const MISS_COST: f32 = 1.66;
pub const MISS_QUADRATIC: f32 = 1.01;
/// The logarithm of that cost is linear in the cell's features, with these weights.
pub const MISS_COST_WEIGHTS: LocalFeatures = LocalFeatures { nearness: 0.09, isolation: 0.65, obstacles: -0.31 };

// The reward for seeing a cell early.

/// The reward for seeing a usual cell at once.
pub const REWARD: f32 = 0.47;
/// Its logarithm is linear in the cell's features, with these weights and the next two.
pub const REWARD_WEIGHTS: LocalFeatures = LocalFeatures { nearness: 0.72, isolation: 0.34, obstacles: 0.035 };
/// The weight of lying far from the centroid of the unseen cells.
pub const REWARD_OUTLYING_WEIGHT: f32 = 2.53;
/// The weight of having few unseen cells within two steps.
pub const REWARD_SPARSENESS_WEIGHT: f32 = -0.1;
/// The reward falls by this factor with each action.
pub const DISCOUNT: f32 = 0.84;

// The annealing's temperature, in penalties.

pub const START_TEMPERATURE: f32 = 1.65;
pub const END_TEMPERATURE: f32 = 0.34;
