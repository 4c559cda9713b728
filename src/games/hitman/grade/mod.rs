//! Refereeing anyone's agent, marking each phase, and auditing what it claims to know.

mod audit;
mod class;
mod game;
mod line_protocol;
mod project;
mod session;
mod stand_in;

use std::{fmt, process::Command, time::Duration};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

pub(super) use self::audit::Audit;
pub use self::{
    class::{Submission, read_class},
    project::{Conditions, grade_project},
};
use self::{game::Game, session::Session};
use super::{Action, Content, Map};
use crate::grid::{Cell, Pose};

/// How one agent did on one map. Each phase has its marks if it was finished, whatever became of the other.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Grade {
    /// The cells that it got right.
    pub right: Option<usize>,
    /// The cells that it got wrong without marking them as guesses.
    pub false_certainties: Option<usize>,
    /// The cells, right or wrong, that it handed in as known, though they do not follow from what it was told.
    pub unfounded: Option<usize>,
    /// Its penalties in phase 1.
    pub phase1_penalties: Option<u32>,
    /// Its score in phase 1.
    pub phase1_score: Option<i64>,
    /// Its penalties in phase 2, if it killed the target and came back.
    pub phase2_penalties: Option<u32>,
    /// Why its game was cut short.
    pub failure: Option<String>,
    /// Where that happened.
    pub crash: Option<Crash>,
    /// What it did in phase 1.
    pub phase1_actions: Vec<Action>,
    /// The cells that it handed in as known.
    pub claims: Vec<(Cell, Content)>,
    /// What it did in phase 2.
    pub phase2_actions: Vec<Action>,
    /// What it printed on standard output, beside the protocol. Of much, only the start and the end are kept.
    pub output: String,
    /// The same for standard error.
    pub errors: String,
}

/// Where a game was cut short.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Crash {
    /// 1 or 2.
    pub phase: u8,
    /// Where Hitman was.
    pub pose: Pose,
    /// His last actions in that phase.
    pub last_actions: Vec<Action>,
    /// Python's traceback, or else the last lines on standard error.
    pub traceback: String,
}

/// One line, without the traceback.
impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "in phase {}, at {} facing {}", self.phase, self.pose.cell, self.pose.facing)?;
        match self.last_actions.is_empty() {
            true => f.write_str(", before any action"),
            false => write!(f, ", after {}", self.last_actions.iter().join(", ")),
        }
    }
}

/// Starts `command` and referees one game on `map` over the line protocol. It may use `time_limit` of CPU time.
pub fn grade(command: &[String], map: &Map, time_limit: Duration) -> Grade {
    let Some((program, arguments)) = command.split_first() else { return Grade::failed("there is no command") };
    match Session::start(Command::new(program).args(arguments), time_limit) {
        Ok(session) => line_protocol::referee(session, map),
        Err(fault) => Grade::failed(fault),
    }
}

impl Grade {
    /// The grade of an agent that never came to play.
    fn failed(reason: impl Into<String>) -> Self {
        Self { failure: Some(reason.into()), ..Self::default() }
    }

    /// Marks phase 1 of one game and phase 2 of another, which may be the same.
    fn new(exploration: &Game, mission: &Game, failure: Option<String>, errors: String) -> Self {
        const LAST_ACTIONS: usize = 8;
        let crash = failure.as_ref().map(|_| {
            let is_in_mission = mission.has_started_mission || exploration.marks().is_some();
            let play = if is_in_mission { &mission.mission } else { &exploration.exploration };
            Crash {
                phase: 1 + u8::from(is_in_mission),
                pose: play.referee.pose(),
                last_actions: play.actions[play.actions.len().saturating_sub(LAST_ACTIONS)..].to_vec(),
                traceback: session::traceback(&errors),
            }
        });
        let mut grade = Self {
            phase2_penalties: mission.is_accomplished.then(|| mission.mission.referee.penalties()),
            failure,
            crash,
            phase1_actions: exploration.exploration.actions.clone(),
            phase2_actions: mission.mission.actions.clone(),
            errors,
            ..Self::default()
        };
        if let Some(marks) = exploration.marks() {
            grade.right = Some(marks.right);
            grade.false_certainties = Some(marks.false_certainties);
            grade.phase1_penalties = Some(exploration.exploration.referee.penalties());
            grade.phase1_score = Some(marks.score);
            grade.claims = marks.claims;
            grade.unfounded = Audit::new(exploration.map, &grade).ok().map(|audit| audit.unfounded.len());
        }
        grade
    }
}
