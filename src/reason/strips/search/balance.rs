//! Sharing the effort between the two heuristics of the optimal search.
//!
//! Which is the better depends on the task, so they are compared on the states that the search meets. Effort is counted
//! in steps and not in seconds, so that the plan is the same on every machine.

use crate::strips::propositional::Cost;

/// So many comparisons are judged together.
const WINDOW: u32 = 300;
/// LM-cut must win this often if it takes all the work, and in proportion if it takes less.
const WINS_FOR_ALL_WORK: f64 = 0.55;
/// If LM-cut wins this often, the cost partitionings have little promise.
const DOMINANT: f64 = 0.9;
/// For each step of the search, the steps that they may take to improve: as a rule, and with little promise.
const USUAL_SHARE: f64 = 0.5;
const SMALL_SHARE: f64 = 0.2;
/// A task that takes fewer steps is not worth any projections.
const WORK_BEFORE_PROJECTIONS: u64 = 3_000_000;

/// The steps that a search has taken.
#[derive(Clone, Copy, Default)]
pub struct Work {
    pub landmark_cut: u64,
    /// With those for generating states and for looking them up in the partitionings.
    pub all: u64,
}

#[derive(Default)]
pub struct Balance {
    window_start: Work,
    comparisons: u32,
    landmark_wins: u32,
    is_landmark_cut_dominant: bool,
    pub is_landmark_cut_dropped: bool,
}

impl Balance {
    pub fn compare(&mut self, by_landmarks: Cost, by_partitionings: Cost, work: Work) {
        self.comparisons += 1;
        self.landmark_wins += u32::from(by_landmarks > by_partitionings);
        if self.comparisons == WINDOW {
            let wins = f64::from(self.landmark_wins) / f64::from(WINDOW);
            let start = self.window_start;
            let share = (work.landmark_cut - start.landmark_cut) as f64 / (work.all - start.all) as f64;
            *self = Self {
                window_start: work,
                is_landmark_cut_dominant: wins > DOMINANT,
                is_landmark_cut_dropped: wins < WINS_FOR_ALL_WORK * share,
                ..Self::default()
            };
        }
    }

    /// Whether the partitionings may improve, after they have `spent` so many steps on that.
    pub fn allows_improving(&self, spent: u64, work: Work) -> bool {
        let share = if self.is_landmark_cut_dominant { SMALL_SHARE } else { USUAL_SHARE };
        work.all > WORK_BEFORE_PROJECTIONS && (spent as f64) < share * work.all as f64
    }
}
