//! One game's marks beside ours, as JSON and CSV have them.

use std::path::Path;

use anyhow::Result;
use itertools::Itertools;
use ludologic::hitman::{self, DEFAULT_MAX_STATES, Exploration, Goal, Grade, Map, MissionPlan, Options};
use serde::Serialize;

/// What our own agent does on one map.
pub struct Yardstick {
    cells: usize,
    for_map: Exploration,
    for_score: Exploration,
    plan: Option<MissionPlan>,
}

impl Yardstick {
    pub fn new(map: &Map) -> Result<Self, hitman::Error> {
        Ok(Self {
            cells: map.grid().area(),
            for_map: hitman::explore(map, Options::default())?,
            for_score: hitman::explore(map, Options { goal: Goal::Score, ..Options::default() })?,
            plan: hitman::plan_mission(map, DEFAULT_MAX_STATES).ok(),
        })
    }
}

#[derive(Clone, Serialize)]
pub struct Row {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub student: Option<String>,
    pub map: String,
    pub cells: usize,
    pub right: Option<usize>,
    pub false_certainties: Option<usize>,
    pub phase1_penalties: Option<u32>,
    pub phase1_score: Option<i64>,
    pub phase2_penalties: Option<u32>,
    pub our_phase1_penalties: u32,
    pub our_phase1_score: i64,
    pub phase2_optimum: Option<u32>,
    pub optimum_proven: bool,
    pub failure: Option<String>,
    pub unfounded: Option<usize>,
    pub our_guessing_penalties: u32,
    pub our_guessing_score: i64,
    pub failure_phase: Option<u8>,
    pub failure_place: Option<String>,
    pub last_actions: Option<String>,
    pub traceback: Option<String>,
    /// Its replay, from the folder of `--out`.
    pub page: Option<String>,
    /// The phase, the place and the last actions in one line.
    #[serde(skip)]
    pub circumstances: Option<String>,
}

impl Row {
    pub fn new(student: Option<&str>, map: &Path, grade: &Grade, ours: &Yardstick) -> Self {
        let crash = grade.crash.as_ref();
        Self {
            student: student.map(String::from),
            map: map.display().to_string(),
            cells: ours.cells,
            right: grade.right,
            false_certainties: grade.false_certainties,
            phase1_penalties: grade.phase1_penalties,
            phase1_score: grade.phase1_score,
            phase2_penalties: grade.phase2_penalties,
            our_phase1_penalties: ours.for_map.penalties,
            our_phase1_score: ours.for_map.score,
            phase2_optimum: ours.plan.as_ref().map(|plan| plan.penalties),
            optimum_proven: ours.plan.as_ref().is_none_or(|plan| plan.optimal),
            failure: grade.failure.clone(),
            unfounded: grade.unfounded,
            our_guessing_penalties: ours.for_score.penalties,
            our_guessing_score: ours.for_score.score,
            failure_phase: crash.map(|crash| crash.phase),
            failure_place: crash.map(|crash| format!("{} facing {}", crash.pose.cell, crash.pose.facing)),
            last_actions: crash.map(|crash| crash.last_actions.iter().join(" ")),
            traceback: crash.map(|crash| crash.traceback.clone()),
            page: None,
            circumstances: crash.map(ToString::to_string),
        }
    }
}

pub fn sheet(rows: &[Row]) -> Result<String> {
    let mut sheet = csv::Writer::from_writer(Vec::new());
    for mut row in rows.iter().cloned() {
        // A spreadsheet would run a text that starts like a formula.
        let is_formula = |text: &&mut String| text.trim_start().starts_with(['=', '+', '-', '@']);
        for path in [&mut row.map].into_iter().chain(&mut row.page).filter(is_formula) {
            path.insert_str(0, "./");
        }
        for text in row.student.iter_mut().chain(&mut row.traceback).filter(is_formula) {
            text.insert(0, '\'');
        }
        sheet.serialize(row)?;
    }
    Ok(String::from_utf8(sheet.into_inner()?)?)
}
