//! Phase 1: an agent that finds out the map from the referee's statuses alone.

mod beliefs;
mod check;
mod costs;
mod nearest;
mod paths;
mod planning;
mod terrain;
mod tour;
mod tuning;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use self::planning::Walk;
pub use self::planning::known_map_tour;
use super::{Action, Content, Deduction, Error, Knowledge, Observation, Status, Totals};
use crate::{
    grid::{Cell, Grid, Pose},
    sat::{ExternalSolver, KnowledgeBase},
};

/// How the explorer chooses where to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Strategy {
    /// Plan the whole remaining walk on the odds of each cell
    #[default]
    Plan,
    /// Walk to the cheapest view of any undetermined cell
    Nearest,
}

/// What the explorer is after.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Goal {
    /// The whole map, as far as it can be known, for the fewest penalties
    #[default]
    Map,
    /// The referee's score: stop and guess once a look costs more than it earns
    Score,
}

/// What the explorer reasons from. Each level adds to the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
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
    /// Whether to rely on one target, one suit and one wire when the referee promises that.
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

impl Step {
    /// What the status told him, as far as he reasons from `evidence`.
    pub(super) fn observations(&self, evidence: Evidence) -> impl Iterator<Item = Observation> {
        let here = self.pose.cell;
        let watchers = self.watchers.filter(|_| evidence >= Evidence::Gaze);
        (self.action.is_none().then_some(Observation::Started).into_iter())
            .chain(self.saw.iter().map(|&(cell, content)| Observation::Saw(cell, content)))
            .chain((evidence >= Evidence::Hearing).then_some(Observation::Heard(here, self.heard)))
            .chain(watchers.map(|guards| Observation::Watched(here, guards)))
    }
}

/// The map that the explorer hands in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// A content for every cell.
    pub map: Grid<Content>,
    /// The cells that are not certain.
    pub guessed: Vec<Cell>,
}

/// The agent of phase 1. It is given statuses and nothing else, so it has no way to the true map.
pub struct Explorer {
    options: Options,
    /// Whether he was promised one of each item, and trusts that.
    one_of_each: bool,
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
        check::totals(first)?;
        let kb = options.solver.clone().map_or_else(KnowledgeBase::new, KnowledgeBase::with_solver);
        let one_of_each = options.trust_promise && first.one_of_each == Some(true);
        let totals = Totals { guards: first.guard_count, civilians: first.civil_count, one_of_each };
        let knowledge = Knowledge::new(kb, first.n, first.m, (options.evidence > Evidence::Sight).then_some(totals));
        let mut explorer = Self { walk: Walk::new(options.seed), options, one_of_each, knowledge, steps: Vec::new() };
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
        let last = self.steps.last();
        check::pose_and_percepts(self.knowledge.possible(), last.zip(action), status)?;
        let watchers = last.map(|last| check::watchers(last, status)).transpose()?;
        let mut step = Step {
            action,
            pose: status.pose(),
            penalties: status.penalties,
            saw: status.vision.clone(),
            heard: status.hear,
            watchers,
            deduced: Vec::new(),
        };
        step.deduced = self.knowledge.learn(step.observations(self.options.evidence))?;
        self.steps.push(step);
        Ok(())
    }

    /// What to do next, or `None` once there is nothing more to find out.
    ///
    /// # Errors
    ///
    /// Never fails in practice: all deduction is done as each status is taken in.
    pub fn next_action(&mut self) -> Result<Option<Action>, Error> {
        let pose = self.steps[self.steps.len() - 1].pose;
        Ok(match self.options.strategy {
            Strategy::Plan => self.walk.next_action(&self.knowledge, pose, &self.options),
            Strategy::Nearest => nearest::next_action(self.knowledge.possible(), pose, |_| true),
        })
    }

    /// The map as far as it is known, with a guess in every other cell. If he was promised one
    /// target, one suit and one wire, it has just one of each.
    ///
    /// # Errors
    ///
    /// Never fails in practice: all deduction is done as each status is taken in.
    pub fn answer(&mut self) -> Result<Answer, Error> {
        let possible = self.knowledge.possible();
        let guessed = possible.cells().filter(|&cell| possible[cell].single().is_none()).collect_vec();
        Ok(Answer { map: self.knowledge.guess(self.one_of_each), guessed })
    }

    /// Whether he was promised one target, one suit and one wire, and relies on that.
    pub fn one_of_each(&self) -> bool {
        self.one_of_each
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
