//! Why a cell is known: a set of observations and rules from which none can be dropped.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Knowledge, Observation, clue::Clue, encoding::Encoding};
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
        /// Guards, civilians, or an item of which the course promises one.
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
const RADII: [u32; 4] = [0, 5, 12, u32::MAX];

impl Knowledge {
    /// Proves that `cell` holds one of `claim` from the observations up to `step`, if they entail it.
    /// With `promised`, the proof may use the promise of one target, one suit and one wire.
    ///
    /// # Errors
    ///
    /// Never fails in practice: proofs are always searched for on varisat.
    pub fn prove(&self, cell: Cell, claim: Contents, step: usize, promised: bool) -> Result<Option<Proof>, Error> {
        self.testimony().prove(cell, claim, step, promised)
    }

    pub(in crate::hitman) fn testimony(&self) -> Testimony<'_> {
        Testimony { observations: self.observations.as_slice(), totals: self.totals, size: self.possible() }
    }

    /// A whole map that fits every observation and has one of `contents` in `cell`, if there is one.
    /// Where it is free to choose, it takes the likeliest content.
    ///
    /// # Errors
    ///
    /// Fails if an external solver does.
    pub fn world_with(&mut self, cell: Cell, contents: Contents) -> Result<Option<Grid<Content>>, Error> {
        let cells = self.frontier.iter().copied().chain([cell]).unique().collect_vec();
        let pool = self.pool.iter().copied().filter(|&other| other != cell).collect_vec();
        let test = self.encoding.test((cell, contents));
        let open =
            cells.into_iter().filter(|cell| self.frontier.contains(cell) || self.pool.contains(cell)).collect_vec();
        let switch = self.totals.map(|totals| self.state_totals(totals, &open, pool.len()));
        let blocks = self.encoding.witness(&[test, switch.unwrap_or(Lit::TRUE)], &open)?;
        switch.into_iter().for_each(|switch| self.encoding.kb.add_clause([!switch]));
        let Some(blocks) = blocks else { return Ok(None) };

        // The totals were stated so that each block is all guards, all civilians or nobody, unless
        // they leave room either way. Whoever is still missing goes where a block allows it.
        let mut world = self.possible().clone();
        open.iter().zip(blocks).for_each(|(&cell, block)| world[cell] = block);
        for (kind, total) in self
            .totals
            .iter()
            .flat_map(|totals| [(Contents::GUARD, totals.guards), (Contents::CIVILIAN, totals.civilians)])
        {
            let missing = total.saturating_sub(world.values().iter().filter(|block| block.implies(kind)).count());
            let free = open.iter().chain(&pool).copied().filter(|&cell| world[cell].leaves_open(kind));
            let free = free
                .sorted_by_key(|&cell| (!world[cell].implies(Contents::PERSON), world[cell].allows(Contents::CIVILIAN)))
                .collect_vec();
            for (rank, cell) in free.into_iter().enumerate() {
                world[cell] = world[cell] & if rank < missing { kind } else { !kind };
            }
        }
        let odds = self.odds();
        Ok(Some(Grid::from_fn(world.width(), world.height(), |cell| {
            odds.at(cell).likeliest(world[cell]).unwrap_or(Content::Empty)
        })))
    }
}

/// All that a proof may rest on. It has no solver, so threads can share it.
pub(in crate::hitman) struct Testimony<'a> {
    observations: &'a indexmap::map::Slice<Observation, usize>,
    totals: Option<Totals>,
    size: &'a Grid<Contents>,
}

impl Testimony<'_> {
    pub fn prove(&self, cell: Cell, claim: Contents, step: usize, promised: bool) -> Result<Option<Proof>, Error> {
        let observed = self
            .observations
            .iter()
            .take_while(|made| *made.1 <= step)
            .map(|(&observation, &step)| (observation, step));
        let mut seen = self.size.map(|_| None);
        for (observation, _) in observed.clone() {
            if let Observation::Saw(cell, content) = observation {
                seen[cell] = Some(content);
            }
        }
        let people = self
            .totals
            .iter()
            .flat_map(|totals| [(Contents::GUARD, totals.guards), (Contents::CIVILIAN, totals.civilians)]);
        let items = Content::ITEMS.into_iter().filter(|_| promised).map(|item| (item.alone(), 1));
        let totals = people.chain(items).filter_map(|(kind, total)| unseen_total(&seen, kind, total)).collect_vec();

        // A total is costly to encode unless few of its kind, or few cells, are left. Only then
        // is it likely to be needed, so the others are tried last.
        let is_small = |(_, clue): &&(Premise, Clue)| {
            clue.min.min(clue.cases.len() as isize - clue.min) * clue.cases.len() as isize <= 2000
        };
        let attempts = RADII.map(|radius| (radius, Vec::new())).into_iter().take(3);
        let attempts =
            attempts.chain(RADII[1..].iter().map(|&radius| (radius, totals.iter().filter(is_small).collect_vec())));
        for (radius, totals) in attempts.chain([(u32::MAX, totals.iter().collect_vec())]) {
            let nearby = observed.clone().filter(|(observation, _)| observation.place().distance(cell) <= radius);
            // The first premises are the first to be dropped: the far before the near.
            let nearby = nearby
                .sorted_by_key(|&(observation, step)| std::cmp::Reverse((observation.place().distance(cell), step)));
            let premises =
                nearby.map(|(observation, step)| (Premise::Observed { step, observation }, Clue::from(observation)));
            if let Some(premises) = minimal(&seen, totals.into_iter().cloned().chain(premises), (cell, claim))? {
                return Ok(Some(Proof { cell, claim, premises }));
            }
        }
        Ok(None)
    }
}

/// The premise that the map holds `total` of `kind`, unless more than that have been seen.
fn unseen_total(seen: &Grid<Option<Content>>, kind: Contents, total: usize) -> Option<(Premise, Clue)> {
    let count = seen.values().iter().flatten().filter(|content| content.is(kind)).count();
    let clue = Clue::counting(total.checked_sub(count)?, kind, seen.cells().filter(|&cell| seen[cell].is_none()));
    Some((Premise::Total { kind, total, seen: count }, clue))
}

/// Encodes each premise under its own switch, with nothing deduced, and finds a minimal core.
fn minimal<T>(
    size: &Grid<T>,
    premises: impl Iterator<Item = (Premise, Clue)>,
    claim: (Cell, Contents),
) -> Result<Option<Vec<Premise>>, sat::Error> {
    let mut encoding = Encoding::new(KnowledgeBase::new(), size.width(), size.height());
    let mut state = |(premise, clue): (Premise, Clue)| {
        let switch = encoding.kb.fresh();
        encoding.state(switch, &clue);
        (switch, premise)
    };
    let (switches, premises): (Vec<Lit>, Vec<Premise>) = premises.map(&mut state).unzip();
    let claim = encoding.test(claim);
    let Some(core) = encoding.kb.explain(&switches, claim)? else { return Ok(None) };
    let kept = switches.iter().zip(premises).filter(|(switch, _)| core.contains(switch)).map(|(_, premise)| premise);
    let step = |premise: &Premise| match premise {
        Premise::Observed { step, .. } => *step,
        Premise::Total { .. } => usize::MAX,
    };
    Ok(Some(kept.sorted_by_key(step).collect()))
}
