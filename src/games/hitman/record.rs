//! A whole game against the referee, and the record that text and JSON are views of.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{
    Action, Answer, Content, Contents, Error, Evidence, Explorer, Impossible, Map, MissionPlan, Options, Phase,
    PlanStep, Referee, Step, rules::CELL_REWARD,
};
use crate::{
    grid::{Cell, Grid},
    sat::Statistics,
    text::{self, InputError},
};

/// The version of the JSON that a [`Record`] is written as.
pub const RECORD_VERSION: u32 = 1;

/// All that happened on one map.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Record {
    /// [`RECORD_VERSION`].
    pub version: u32,
    /// What the map is called, such as its file's name.
    pub name: String,
    /// The true map.
    pub map: Map,
    /// Phase 1, if it was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase1: Option<Exploration>,
    /// Phase 2, if it was played.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phase2: Option<Mission>,
}

impl Record {
    /// A record in which nothing has been played yet.
    pub fn new(name: impl Into<String>, map: Map) -> Self {
        Self { version: RECORD_VERSION, name: name.into(), map, phase1: None, phase2: None }
    }

    /// Reads a record that was saved as JSON, and checks it against the rules.
    ///
    /// # Errors
    ///
    /// Fails if it is damaged, or of another version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), |text| {
            let record: Self = text::parse_record(text, "Hitman", RECORD_VERSION)?;
            let damaged = |phase| {
                InputError::new(format!(
                    "the record is damaged: its phase {phase} does not follow from its map and actions"
                ))
            };
            if record.phase1.as_ref().map_or(record.phase2.is_none(), |phase| !phase.fits(&record.map)) {
                return Err(damaged(1));
            }
            if record.phase2.as_ref().is_some_and(|phase| !phase.fits(&record.map)) {
                return Err(damaged(2));
            }
            Ok(record)
        })
    }
}

/// How phase 1 went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Exploration {
    /// The referee's penalties.
    pub penalties: u32,
    /// Two points for each right cell, less the penalties.
    pub score: i64,
    /// The cells of the answer that are right, guesses included.
    pub right: usize,
    /// What Hitman did.
    pub actions: Vec<Action>,
    /// The cells that he could not be sure of, with his guesses.
    pub guesses: Vec<(Cell, Content)>,
    /// Those of the guesses that rest on one target, one suit and one wire though that was not
    /// promised. Only records of release 0.2.0 have any.
    pub presumed: Vec<Cell>,
    /// Whether he was promised one target, one suit and one wire, and relied on that.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub one_of_each: bool,
    /// What he reasoned from.
    pub evidence: Evidence,
    /// The size of the formula and the solver's work.
    pub sat: Statistics,
    /// Each status, with what followed from it.
    pub steps: Vec<Step>,
}

/// The cells of `answer` that are right, and the score that they make with `penalties`.
pub(super) fn mark(map: &Map, answer: impl Iterator<Item = (Cell, Content)>, penalties: u32) -> (usize, i64) {
    let right = answer.filter(|(cell, content)| map.grid().get(*cell) == Some(content)).count();
    (right, i64::from(CELL_REWARD) * right as i64 - i64::from(penalties))
}

/// Lets an explorer play phase 1 on `map`. After each status, `go_on` sees it and may stop it early.
///
/// # Errors
///
/// Fails if an external solver does.
pub fn walk(map: &Map, options: Options, mut go_on: impl FnMut(&Explorer) -> bool) -> Result<Explorer, Error> {
    let mut referee = Referee::new(map, Phase::Exploration);
    let mut explorer = Explorer::new(&referee.status(), options)?;
    while go_on(&explorer)
        && let Some(action) = explorer.next_action()?
    {
        referee.act(action)?;
        explorer.observe(action, &referee.status())?;
    }
    Ok(explorer)
}

/// Plays phase 1 on `map` to its end.
///
/// # Errors
///
/// Fails if an external solver does.
pub fn explore(map: &Map, options: Options) -> Result<Exploration, Error> {
    Exploration::conclude(map, &mut walk(map, options, |_| true)?)
}

/// Shows a new explorer the statuses that `actions` lead to.
pub(super) fn retrace(map: &Map, options: Options, actions: &[Action]) -> Result<Explorer, Error> {
    let mut referee = Referee::new(map, Phase::Exploration);
    let mut explorer = Explorer::new(&referee.status(), options)?;
    for &action in actions {
        referee.act(action)?;
        explorer.observe(action, &referee.status())?;
    }
    Ok(explorer)
}

impl Exploration {
    fn fits(&self, map: &Map) -> bool {
        let options = Options { evidence: self.evidence, trust_promise: self.one_of_each, ..Options::default() };
        let Ok(explorer) = retrace(map, options, &self.actions) else { return false };
        let possible = explorer.knowledge().possible();
        let guessed = possible.cells().filter(|&cell| possible[cell].single().is_none());
        let certain = possible.iter().filter_map(|(cell, possible)| Some((cell, possible.single()?)));
        explorer.steps() == self.steps
            && explorer.one_of_each() == self.one_of_each
            && self.steps.last().is_some_and(|step| step.penalties == self.penalties)
            && guessed.eq(self.guesses.iter().map(|&(cell, _)| cell))
            && self.presumed.len() <= self.guesses.len()
            && mark(map, certain.chain(self.guesses.iter().copied()), self.penalties) == (self.right, self.score)
    }

    /// Has `explorer` hand in its answer, and marks that against `map`.
    ///
    /// # Errors
    ///
    /// Fails if an external solver does.
    pub fn conclude(map: &Map, explorer: &mut Explorer) -> Result<Self, Error> {
        let Answer { map: answer, guessed } = explorer.answer()?;
        let steps = explorer.steps().to_vec();
        let penalties = steps.last().map_or(0, |step| step.penalties);
        let (right, score) = mark(map, answer.iter().map(|(cell, &content)| (cell, content)), penalties);
        Ok(Self {
            penalties,
            score,
            right,
            actions: steps.iter().filter_map(|step| step.action).collect(),
            guesses: guessed.into_iter().map(|cell| (cell, answer[cell])).collect(),
            presumed: Vec::new(),
            one_of_each: explorer.one_of_each(),
            evidence: explorer.options().evidence,
            sat: explorer.knowledge().statistics(),
            steps,
        })
    }
}

/// How phase 2 went.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mission {
    /// The referee's penalties, unless the mission is impossible. The score is their negative.
    pub penalties: Option<u32>,
    /// Whether the plan is proven to be the cheapest.
    pub optimal: bool,
    /// The plan.
    pub actions: Vec<Action>,
    /// Why there is no plan.
    pub impossible: Option<Impossible>,
    /// The states that the search reached.
    pub states: usize,
    /// The plan, with each action's place and cost.
    pub steps: Vec<PlanStep>,
}

impl Mission {
    fn fits(&self, map: &Map) -> bool {
        let mut referee = Referee::new(map, Phase::Mission);
        let play =
            |&action: &Action| referee.act(action).ok().map(|cost| PlanStep { action, pose: referee.pose(), cost });
        self.actions.iter().map(play).eq(self.steps.iter().copied().map(Some))
            && self.penalties == referee.mission_accomplished().then(|| referee.penalties())
            && self.penalties.is_some() != self.impossible.is_some()
    }
}

impl From<Result<MissionPlan, Impossible>> for Mission {
    fn from(planned: Result<MissionPlan, Impossible>) -> Self {
        match planned {
            Ok(MissionPlan { steps, penalties, optimal, states }) => {
                let actions = steps.iter().map(|step| step.action).collect();
                Self { penalties: Some(penalties), optimal, actions, impossible: None, states, steps }
            }
            Err(reason) => Self {
                penalties: None,
                optimal: false,
                actions: Vec::new(),
                impossible: Some(reason),
                states: 0,
                steps: Vec::new(),
            },
        }
    }
}

/// How a cell first came to be determined.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// By sight.
    Seen,
    /// By deduction, before any look.
    Deduced,
}

/// Hitman's belief state: what he knew after some steps, rebuilt from their record.
#[doc(alias = "belief state")]
#[derive(Clone, Debug)]
pub struct Recollection {
    /// What each cell might hold.
    pub possible: Grid<Contents>,
    /// How each determined cell came to be so.
    pub sources: Grid<Option<Source>>,
}

impl Recollection {
    /// Knows nothing of a map of this size.
    pub fn new(width: usize, height: usize) -> Self {
        Self { possible: Grid::filled(width, height, Contents::ANY), sources: Grid::filled(width, height, None) }
    }

    /// Adds what was learnt at `step`.
    pub fn add(&mut self, step: &Step) {
        let seen = step.saw.iter().map(|&(cell, content)| (cell, content.alone(), Source::Seen));
        for (cell, contents, source) in seen.chain(step.deduced.iter().map(|d| (d.cell, d.after, Source::Deduced))) {
            self.possible[cell] = contents;
            self.sources[cell] = self.sources[cell].or(contents.single().map(|_| source));
        }
    }
}
