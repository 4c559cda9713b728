//! Phase 1: an agent that finds out the map from the referee's statuses alone.

mod beliefs;
mod nearest;
mod planning;
mod terrain;
mod tour;
mod tuning;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::planning::Walk;
pub use self::planning::known_map_tour;
use super::{
    Action, Content, Contents, Deduction, Error, Knowledge, Observation, Status, Totals, map,
    rules::{HEARING_CAP, WATCHER_PENALTY},
};
use crate::{
    grid::{Cell, Grid, Pose},
    sat::{ExternalSolver, KnowledgeBase},
};

/// How the explorer chooses where to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Strategy {
    /// Plan the whole remaining walk on the odds of each cell
    #[default]
    Plan,
    /// Walk to the cheapest view of any undetermined cell
    Nearest,
}

/// What the explorer is after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Goal {
    /// The whole map, as far as it can be known, for the fewest penalties
    #[default]
    Map,
    /// The referee's score: stop and guess once a look costs more than it earns
    Score,
}

/// What the explorer reasons from. Each level adds to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Evidence {
    /// Only what he sees, with no deduction
    Sight,
    /// Also the numbers of guards and civilians, and what he hears
    Hearing,
    /// Also the number of watching guards, which each rise in penalties gives away
    #[default]
    Gaze,
}

/// How to explore.
#[derive(Clone, Debug)]
pub struct Options {
    /// What to aim for. [`Strategy::Nearest`] always aims for the whole map.
    pub goal: Goal,
    /// How long [`Strategy::Plan`] thinks, as a multiple of the usual number of rounds.
    pub effort: f32,
    /// Whether [`Strategy::Plan`] may skip the look at the start cell, when that must be empty if
    /// the map has one target, one suit and one wire.
    pub trust_promise: bool,
    /// The seed of its random choices.
    pub seed: u64,
    /// How to choose where to go.
    pub strategy: Strategy,
    /// What to reason from.
    pub evidence: Evidence,
    /// A program to use in place of varisat.
    pub solver: Option<ExternalSolver>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            goal: Goal::Map,
            effort: 1.0,
            trust_promise: true,
            seed: 0,
            strategy: Strategy::Plan,
            evidence: Evidence::Gaze,
            solver: None,
        }
    }
}

/// One status of phase 1, and what was learnt from it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Step {
    /// The action that led to it; none for the first.
    pub action: Option<Action>,
    /// Where Hitman then was.
    pub pose: Pose,
    /// His penalties so far.
    pub penalties: u32,
    /// What he saw.
    pub saw: Vec<(Cell, Content)>,
    /// The people whom he heard; 5 means five or more.
    pub heard: usize,
    /// The guards who watched him. The first status does not tell.
    pub watchers: Option<usize>,
    /// What newly followed.
    pub deduced: Vec<Deduction>,
}

/// The map that the explorer hands in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// A content for every cell.
    pub map: Grid<Content>,
    /// The cells that are not certain.
    pub guessed: Vec<Cell>,
    /// Those of them that must be right if the map has one target, one suit and one wire.
    pub presumed: Vec<Cell>,
}

/// The agent of phase 1. It is given statuses and nothing else, so it has no way to the true map.
pub struct Explorer {
    options: Options,
    knowledge: Knowledge,
    steps: Vec<Step>,
    walk: Walk,
}

impl Explorer {
    /// Starts from the referee's first status.
    ///
    /// # Errors
    ///
    /// Fails if the status breaks the rules, or if an external solver fails.
    pub fn new(first: &Status, options: Options) -> Result<Self, Error> {
        map::check_size(first.n, first.m).map_err(|error| Error::Protocol(error.message))?;
        if first.guard_count.saturating_add(first.civil_count) > first.n * first.m {
            return Err(Error::Protocol("the status counts more people than cells".into()));
        }
        let kb = options.solver.clone().map_or_else(KnowledgeBase::new, KnowledgeBase::with_solver);
        let totals = Totals { guards: first.guard_count, civilians: first.civil_count };
        let knowledge = Knowledge::new(kb, first.n, first.m, (options.evidence > Evidence::Sight).then_some(totals));
        let mut explorer = Self { walk: Walk::new(options.seed), options, knowledge, steps: Vec::new() };
        explorer.take_in(None, first)?;
        Ok(explorer)
    }

    /// Takes in the status that followed `action`. The action need not be the one that was advised.
    ///
    /// # Errors
    ///
    /// Fails if the status breaks the rules or contradicts earlier ones, or if an external solver fails.
    pub fn observe(&mut self, action: Action, status: &Status) -> Result<(), Error> {
        self.take_in(Some(action), status)
    }

    fn take_in(&mut self, action: Option<Action>, status: &Status) -> Result<(), Error> {
        let watchers = self.check(action, status).map_err(Error::Protocol)?;
        let here = status.position;
        let uses = |evidence| self.options.evidence >= evidence;
        let observations = (action.is_none().then_some(Observation::Started).into_iter())
            .chain(status.vision.iter().map(|&(cell, content)| Observation::Saw(cell, content)))
            .chain(uses(Evidence::Hearing).then_some(Observation::Heard(here, status.hear)))
            .chain(watchers.filter(|_| uses(Evidence::Gaze)).map(|guards| Observation::Watched(here, guards)));
        let deduced = self.knowledge.learn(observations)?;
        let (pose, penalties, saw, heard) = (status.pose(), status.penalties, status.vision.clone(), status.hear);
        self.steps.push(Step { action, pose, penalties, saw, heard, watchers, deduced });
        Ok(())
    }

    /// Checks that `status` can follow `action`, and returns the number of watching guards.
    fn check(&self, action: Option<Action>, status: &Status) -> Result<Option<usize>, String> {
        let possible = self.knowledge.possible();
        let last = self.steps.last().zip(action);
        let expected = last.map_or(super::rules::START, |(last, action)| {
            let blocked =
                !possible.get(action.steer(last.pose).cell).is_some_and(|may| may.allows(!Contents::OBSTACLE));
            if blocked { last.pose } else { action.steer(last.pose) }
        });
        if status.phase != 1 || status.pose() != expected {
            return Err(format!("expected a status of phase 1 at {}, facing {}", expected.cell, expected.facing));
        }
        let in_line = status
            .vision
            .iter()
            .zip(1..)
            .all(|(&(cell, _), steps)| cell == expected.ahead(steps) && possible.contains(cell));
        if !in_line || status.vision.is_empty() == possible.contains(expected.ahead(1)) || status.hear > HEARING_CAP {
            return Err(format!("the status's vision or hearing does not fit the position {}", expected.cell));
        }
        let Some((last, _)) = last else { return Ok(None) };
        let rise = i64::from(status.penalties) - i64::from(last.penalties);
        let watchers = (0..=4).find(|&guards| rise == i64::from(1 + WATCHER_PENALTY * guards));
        watchers
            .map(|guards| Some(guards as usize))
            .ok_or(format!("the penalties rose by {rise}; expected 1, and 5 for each guard"))
    }

    /// What to do next, or `None` once there is nothing more to find out.
    ///
    /// # Errors
    ///
    /// Fails if an external solver does.
    pub fn next_action(&mut self) -> Result<Option<Action>, Error> {
        let pose = self.steps[self.steps.len() - 1].pose;
        match self.options.strategy {
            Strategy::Plan => self.walk.next_action(&mut self.knowledge, pose, &self.options),
            Strategy::Nearest => Ok(nearest::next_action(self.knowledge.possible(), pose, |_| true)),
        }
    }

    /// The map as far as it is known, with a guess in every other cell.
    ///
    /// # Errors
    ///
    /// Fails if an external solver does.
    pub fn answer(&mut self) -> Result<Answer, Error> {
        let presumed = self.knowledge.presume()?;
        let possible = self.knowledge.possible();
        let guessed = possible.cells().filter(|&cell| possible[cell].single().is_none()).collect_vec();
        let odds = self.knowledge.odds();
        let guess = |cell| odds.at(cell).likeliest(presumed[cell]).unwrap_or(Content::Empty);
        let map = Grid::from_fn(possible.width(), possible.height(), guess);
        Ok(Answer {
            map,
            presumed: guessed.iter().copied().filter(|&cell| presumed[cell].single().is_some()).collect(),
            guessed,
        })
    }

    /// How it explores.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// What is known so far.
    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    pub(super) fn knowledge_mut(&mut self) -> &mut Knowledge {
        &mut self.knowledge
    }

    /// Every status so far, with what followed from it.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }
}
