//! The planner's constants, fitted by simultaneous perturbation on generated maps.
//!
//! A plan ignores that he will adapt as he learns. These make up for that, so several of them are
//! far from what the odds alone would suggest. A pair is for cells next to him and far from him.

/// The weight of the near value of a pair falls by this factor with each step away.
pub const NEARNESS: f32 = 0.27;
/// How much the mere chance of a watching guard counts.
pub const HEED: [f32; 2] = [1.17, 0.42];
/// The same for turning, as a share of that: by then he knows, and can go on instead.
pub const TURNING_HEED: f32 = 0.41;
/// A turn is taken to cost this much less than it does, since it may show something of use.
pub const LOOKING_BONUS: f32 = 0.054;
/// Each unseen neighbour of a cell makes a turn there this much cheaper, and a move there dearer.
pub const CURIOSITY: f32 = 0.026;
/// The cost of having to go round a cell that turns out to be blocked.
pub const DETOUR: [f32; 2] = [0.83, 3.85];
/// The odds of a wall are multiplied by this.
pub const WALL_OPTIMISM: f32 = 0.33;
/// The chance that he can stand on a viewpoint is raised to this power.
pub const FOOTING: f32 = 0.33;
/// The chance that he can see through a cell is raised to this power.
pub const HAZE: f32 = 2.77;
/// A cell that the walk misses with chance `m` costs `STAKE * m * (1 + DOUBT * m)`.
pub const STAKE: f32 = 1.66;
pub const DOUBT: f32 = 1.01;
/// The logarithm of the stake rises by these for a cell that is near, has few unseen neighbours,
/// and has obstacles beside it.
pub const STAKE_TRAITS: [f32; 3] = [0.09, 0.65, -0.31];
/// The reward for seeing an ordinary cell at once.
pub const URGENCY: f32 = 0.47;
/// The logarithm of that rises by these for the same three traits, for a cell that is outlying,
/// and for one that has few unseen cells within two steps.
pub const URGENCY_TRAITS: [f32; 5] = [0.72, 0.34, 0.035, 2.53, -0.1];
/// The reward falls by this factor with each action.
pub const PATIENCE: f32 = 0.84;
/// The annealing's temperature at its start and its end, in penalties.
pub const TEMPERATURE: [f32; 2] = [1.65, 0.34];
