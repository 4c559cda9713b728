//! Whether a status of phase 1 can follow the one before, by the rules.

use super::Step;
use crate::{
    grid::{Grid, Pose},
    hitman::{
        Action, Contents, Status, Violation, map,
        rules::{HEARING_CAP, START, WATCHER_PENALTY},
    },
};

/// Checks the size and the numbers of people that the first status gives.
pub fn totals(first: &Status) -> Result<(), Violation> {
    map::check_size(first.n, first.m).map_err(Violation::bad_map)?;
    if first.guard_count.saturating_add(first.civil_count) > first.n * first.m {
        return Err(Violation::TooManyPeople);
    }
    Ok(())
}

/// Checks that `status` is where the `last` step and action lead, with what can be seen and heard there.
pub fn pose_and_percepts(
    possible: &Grid<Contents>,
    last: Option<(&Step, Action)>,
    status: &Status,
) -> Result<(), Violation> {
    let expected = last.map_or(START, |(step, action)| pose_after(possible, step.pose, action));
    if status.phase != 1 || status.pose() != expected {
        return Err(Violation::WrongPose { expected });
    }
    let mut seen = status.vision.iter().zip(1..);
    let sees_in_line = seen.all(|(&(cell, _), steps)| cell == expected.ahead(steps) && possible.contains(cell));
    let faces_the_edge = !possible.contains(expected.ahead(1));
    if !sees_in_line || status.vision.is_empty() != faces_the_edge || status.hear > HEARING_CAP {
        return Err(Violation::WrongPercepts { cell: expected.cell });
    }
    Ok(())
}

fn pose_after(possible: &Grid<Contents>, pose: Pose, action: Action) -> Pose {
    let next = action.steer(pose);
    let is_free = possible.get(next.cell).is_some_and(|may| may.allows(!Contents::OBSTACLE));
    if is_free { next } else { pose }
}

/// The number of guards who watch him, by the rise in penalties since `last`. There is at most one on each side.
pub fn watchers(last: &Step, status: &Status) -> Result<usize, Violation> {
    let rise = i64::from(status.penalties) - i64::from(last.penalties);
    match (0..=4).find(|&guards| rise == i64::from(1 + WATCHER_PENALTY * guards)) {
        Some(guards) => Ok(guards as usize),
        None => Err(Violation::WrongPenalties { rise }),
    }
}
