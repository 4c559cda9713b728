//! Why a cell is known: a set of observations and rules from which none can be dropped.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{
    Knowledge, Observation,
    clue::{Clue, Test},
    encoding::Encoding,
    totals::pooled,
};
use crate::{
    grid::{Cell, Grid},
    hitman::{Content, Contents, Error, Totals},
    sat::{self, KnowledgeBase, Lit},
};

/// One thing that a proof rests on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Premise {
    /// Something learnt from the referee.
    Observed {
        /// The step at which it was first learnt.
        step: usize,
        /// What it was.
        observation: Observation,
    },
    /// The map holds `total` of this kind, so those not yet seen are in the cells not yet seen.
    Total {
        /// Guards, civilians, or an item of which the referee promises one.
        kind: Contents,
        /// How many the map holds.
        total: usize,
        /// How many of them he had seen.
        seen: usize,
    },
}

/// Premises that together entail a claim about a cell, and of which none can be dropped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Proof {
    /// The cell.
    pub cell: Cell,
    /// The claim: the cell holds one of these.
    pub claim: Contents,
    /// The premises, in the order of their steps.
    pub premises: Vec<Premise>,
}

/// Most proofs are local, so observations are tried within these distances before all of them.
const RADII: [u32; 3] = [0, 5, 12];

/// One of the totals, with how many of its kind have been seen.
#[derive(Clone, Copy)]
struct Total {
    kind: Contents,
    total: usize,
    seen: usize,
}

/// An observation, with the step at which it was first made.
type Dated = (Observation, usize);

impl Knowledge {
    /// Proves that `cell` holds one of `claim` from the totals and the observations up to `step`,
    /// if they entail it.
    ///
    /// # Errors
    ///
    /// Never fails in practice: proofs are always searched for on varisat.
    pub fn prove(&self, cell: Cell, claim: Contents, step: usize) -> Result<Option<Proof>, Error> {
        let observed = self.observations.iter().map(|(&observation, &made)| (observation, made));
        let mut observed = observed.take_while(|&(_, made)| made <= step).collect_vec();
        // The first premises are the first to be dropped: the far before the near.
        observed.sort_by_key(|&(observation, made)| Reverse((observation.place().distance(cell), made)));
        let seen = self.seen_by(step);
        let total = |(kind, total)| Total {
            kind,
            total,
            seen: seen.values().iter().flatten().filter(|content| content.is(kind)).count(),
        };
        let totals = self.totals.into_iter().flat_map(Totals::each).map(total).collect_vec();

        let within = |radius: u32| {
            observed
                .iter()
                .copied()
                .filter(|(observation, _)| observation.place().distance(cell) <= radius)
                .collect_vec()
        };
        let local = RADII.into_iter().map(|radius| (within(radius), Vec::new()));
        let with_totals = RADII[1..].iter().map(|&radius| (within(radius), totals.clone()));
        let global = std::iter::once_with(|| (observed.clone(), totals.clone()));
        for (mut observations, totals) in local.chain(with_totals).chain(global) {
            if !totals.is_empty() {
                observations = bearing_on_the_unseen(&observations, &seen);
            }
            if let Some(premises) = (Attempt { observations, seen: &seen, claim: (cell, claim) }).prove(totals)? {
                return Ok(Some(Proof { cell, claim, premises }));
            }
        }
        Ok(None)
    }

    /// What the totals among the premises of `proof` say of the cells that its observations test.
    pub(super) fn clues_of_totals(&self, proof: &Proof, step: usize) -> Vec<Clue> {
        let mut observations = Vec::new();
        let mut totals = Vec::new();
        for premise in &proof.premises {
            match *premise {
                Premise::Observed { step, observation } => observations.push((observation, step)),
                Premise::Total { kind, total, seen } => totals.push(Total { kind, total, seen }),
            }
        }
        Attempt { observations, seen: &self.seen_by(step), claim: (proof.cell, proof.claim) }.clues_of(&totals)
    }

    fn seen_by(&self, step: usize) -> Grid<Option<Content>> {
        let mut seen = self.possible().map(|_| None);
        for (&observation, _) in self.observations.iter().take_while(|&(_, &made)| made <= step) {
            if let Observation::Saw(cell, content) = observation {
                seen[cell] = Some(content);
            }
        }
        seen
    }
}

/// Those of `observations` that test an unseen cell, and the sight of the other cells that these
/// test. The rest add nothing to what was seen.
fn bearing_on_the_unseen(observations: &[Dated], seen: &Grid<Option<Content>>) -> Vec<Dated> {
    let sighted = seen.map(|content| content.map_or(Contents::ANY, Content::alone));
    let is_open = |observation: Observation| {
        let mut clue = Clue::from(observation);
        clue.reduce(&sighted);
        !clue.is_satisfied()
    };
    let mut tested = FxHashSet::default();
    for &(observation, _) in observations.iter().filter(|&&(observation, _)| is_open(observation)) {
        tested.extend(Clue::from(observation).cells());
    }
    let bears = |&(observation, _): &Dated| match observation {
        Observation::Saw(cell, _) => tested.contains(&cell),
        _ => is_open(observation),
    };
    observations.iter().copied().filter(bears).collect()
}

/// A search for a proof among some observations.
struct Attempt<'a> {
    observations: Vec<Dated>,
    seen: &'a Grid<Option<Content>>,
    claim: Test,
}

impl Attempt<'_> {
    fn prove(&self, mut totals: Vec<Total>) -> Result<Option<Vec<Premise>>, sat::Error> {
        // What the totals say of the pool depends on which of them are used, so they are chosen first.
        if !totals.is_empty() && !self.follows(&totals)? {
            return Ok(None);
        }
        for number in (0..totals.len()).rev() {
            let fewer = [&totals[..number], &totals[number + 1..]].concat();
            if self.follows(&fewer)? {
                totals = fewer;
            }
        }
        let premises = self.observations.iter().map(|&dated @ (observation, _)| (dated, Clue::from(observation)));
        let Some(mut core) = minimal(self.seen, &self.clues_of(&totals), premises, self.claim)? else {
            return Ok(None);
        };
        core.sort_by_key(|&(_, step)| step);
        let observed = core.into_iter().map(|(observation, step)| Premise::Observed { step, observation });
        let totals = totals.into_iter().map(|Total { kind, total, seen }| Premise::Total { kind, total, seen });
        Ok(Some(observed.chain(totals).collect()))
    }

    /// Whether the claim follows from `totals` and all the observations.
    fn follows(&self, totals: &[Total]) -> Result<bool, sat::Error> {
        let mut encoding = Encoding::new(KnowledgeBase::new(), self.seen.width(), self.seen.height());
        let is_sight = |observation: &Observation| matches!(observation, Observation::Saw(..));
        let observations = self.observations.iter().map(|&(observation, _)| observation);
        for observation in observations.sorted_by_key(|observation| !is_sight(observation)) {
            encoding.state(Lit::TRUE, &Clue::from(observation));
        }
        for clue in self.clues_of(totals) {
            encoding.state(Lit::TRUE, &clue);
        }
        let claim = encoding.test(self.claim);
        Ok(encoding.kb.solve(&[!claim])?.is_none())
    }

    /// The unseen cells that neither an observation nor the claim tests are counted as one pool.
    fn clues_of(&self, totals: &[Total]) -> Vec<Clue> {
        let mut tested = Vec::new();
        // In the order of the walk, cells that share clues stay close together in the count.
        for &(observation, _) in self.observations.iter().sorted_by_key(|&&(_, step)| step) {
            tested.extend(Clue::from(observation).cells());
        }
        let (claimed, _) = self.claim;
        let is_unseen = |&cell: &Cell| self.seen.get(cell) == Some(&None);
        let cells = tested.into_iter().chain([claimed]).filter(is_unseen).unique().collect_vec();
        let left = totals.iter().map(|total| (total.kind, total.total - total.seen)).collect_vec();
        pooled(&left, &cells, self.seen.cells().filter(is_unseen).count() - cells.len())
    }
}

/// Those of `premises` that entail `claim` beside what is `given`, and of which none can be dropped.
/// Each is encoded under its own switch, with nothing deduced.
pub(super) fn minimal<P, T>(
    size: &Grid<T>,
    given: &[Clue],
    premises: impl IntoIterator<Item = (P, Clue)>,
    claim: Test,
) -> Result<Option<Vec<P>>, sat::Error> {
    let mut encoding = Encoding::new(KnowledgeBase::new(), size.width(), size.height());
    for clue in given {
        encoding.state(Lit::TRUE, clue);
    }
    let state = |(premise, clue): (P, Clue)| {
        let switch = encoding.kb.fresh();
        encoding.state(switch, &clue);
        (switch, premise)
    };
    let (switches, premises): (Vec<Lit>, Vec<P>) = premises.into_iter().map(state).unzip();
    let claim = encoding.test(claim);
    let Some(core) = encoding.kb.explain(&switches, claim)? else { return Ok(None) };
    let kept = switches.iter().zip(premises).filter(|(switch, _)| core.contains(switch));
    Ok(Some(kept.map(|(_, premise)| premise).collect()))
}
