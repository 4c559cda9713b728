//! The replay page of someone else's game, with its penalties, its failure and the audit of its claims.

use serde::Serialize;

use super::page::{Data, tokens};
use crate::{
    grid::Cell,
    hitman::{Error, Exploration, Grade, Map, grade::Audit, mission::first_detour},
    text::counted,
};

/// The most cells in all the other worlds of one page.
const MAX_WORLD_CELLS: usize = 5000;

/// What the page adds for a graded game.
#[derive(Default, Serialize)]
pub(super) struct Review {
    /// Frames that are worth a look, each with why.
    moments: Vec<(usize, String)>,
    /// The unfounded claims, with their tokens.
    unfounded: Vec<(Cell, &'static str)>,
    worlds: Vec<Vec<Vec<&'static str>>>,
    traceback: String,
}

/// The page of the game that `grade` is for, as one self-contained HTML file.
///
/// # Errors
///
/// Fails if the game was not played on `map`.
pub fn attempt_page(title: &str, map: &Map, grade: &Grade) -> Result<String, Error> {
    let mut audit = Audit::new(map, grade)?;
    let mut data = Data::new(map);
    data.add_exploration(map, &Exploration::conclude(map, &mut audit.explorer)?)?;
    if grade.phase1_score.is_some() || !grade.phase2_actions.is_empty() {
        data.add_mission(map, &grade.phase2_actions)?;
    }

    let worlds = audit.other_worlds((MAX_WORLD_CELLS / map.grid().area()).clamp(1, 40))?;
    let mut review = Review {
        moments: penalties(&data),
        unfounded: audit.unfounded.iter().map(|&(cell, content)| (cell, content.token())).collect(),
        worlds: worlds.iter().map(tokens).collect(),
        ..Review::default()
    };
    if let Some(detour) = first_detour(map, &grade.phase2_actions) {
        let (taken, better) = (grade.phase2_actions[detour.place], detour.better);
        let instead = better.map_or("the mission was done".into(), |action| format!("{action} was best"));
        let text = format!("{taken} is the first action on no optimal plan; {instead}");
        review.moments.push((data.mission_from + 1 + detour.place, text));
    }
    if let Some((failure, crash)) = grade.failure.as_ref().zip(grade.crash.as_ref()) {
        let end = if crash.phase == 1 { data.mission_from } else { data.frames.len() };
        review.moments.push((end - 1, format!("it fails: it {failure}")));
        review.traceback = crash.traceback.clone();
    }
    review.moments.sort_by_key(|&(frame, _)| frame);
    data.results = results(map, grade);
    data.review = Some(review);
    Ok(data.page(title))
}

/// Each action that cost more than the 1 that all cost.
fn penalties(data: &Data) -> Vec<(usize, String)> {
    let costs = data.frames.array_windows().map(|[before, after]| after.penalties.saturating_sub(before.penalties));
    let dear = (1..).zip(costs).filter(|&(frame, cost)| cost > 1 && frame != data.mission_from);
    dear.map(|(frame, cost)| (frame, format!("a penalty of {}, at {}", cost - 1, data.frames[frame].at))).collect()
}

fn results(map: &Map, grade: &Grade) -> Vec<String> {
    let exploration = match (grade.phase1_score, grade.right, grade.phase1_penalties) {
        (Some(score), Some(right), Some(penalties)) => format!(
            "Phase 1: score {score}, with {right} of {} cells right, {penalties} penalties and {}.",
            map.grid().area(),
            counted(grade.unfounded.unwrap_or_default(), "unfounded claim", "unfounded claims"),
        ),
        _ => "Phase 1: no map was handed in.".into(),
    };
    let mission = grade.phase2_penalties.map_or("the mission was not done".into(), |it| format!("score -{it}"));
    let failure = grade.failure.iter().map(|failure| format!("The agent {failure}."));
    [exploration, format!("Phase 2: {mission}.")].into_iter().chain(failure).collect()
}
