//! The reason for every deduction of a recorded walk.
//!
//! A [`Proof`](super::Proof) goes back to the observations alone, which is too slow to do for
//! every cell. A reason builds on what was known before its step, as a proof builds on lemmas, so
//! it needs only a few clues, each reduced to the cells that were still open.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{Knowledge, Observation, Totals, clue::Clue, proof::minimal, totals::counted_in};
use crate::{
    grid::Cell,
    hitman::{Contents, Error, Evidence, Step},
    sat::KnowledgeBase,
};

/// One thing that a reason rests on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Antecedent {
    /// An observation made at `step`, with what is `left` of it once the known cells are taken out.
    Observed { step: usize, observation: Observation, left: Clue },
    /// The map holds `total` of this kind, of which `found` are in determined cells.
    Total { kind: Contents, total: usize, found: usize },
    /// An earlier deduction about a cell. `None` is the cell that the reason is for.
    Known(Option<Cell>, Contents),
    /// All earlier deductions about the undetermined cells.
    AllKnown,
}

/// Most reasons are local, so the clues within each number of links up to this are tried first.
const NEAR_LINKS: usize = 2;
/// With more undetermined cells than this, a reason that takes a count over them all is not
/// shortened, since that would take longer than the game.
const SHORTENED_CELLS: usize = 16;

/// Hitman's knowledge along a recorded walk. It takes the deductions from the record, so its
/// knowledge base stays empty.
pub struct Replay {
    knowledge: Knowledge,
    evidence: Evidence,
}

/// Antecedents that together entail what they were found for, in each of `cells`.
pub struct Reason {
    pub cells: Vec<Cell>,
    pub claim: Contents,
    pub antecedents: Vec<Antecedent>,
}

impl Replay {
    pub fn new(width: usize, height: usize, totals: Totals, evidence: Evidence) -> Self {
        let totals = (evidence > Evidence::Sight).then_some(totals);
        Self { knowledge: Knowledge::new(KnowledgeBase::new(), width, height, totals), evidence }
    }

    pub fn knowledge(&self) -> &Knowledge {
        &self.knowledge
    }

    /// Takes in `step`, and gives the reasons for `claims`, which must follow at this step.
    pub fn advance(&mut self, step: &Step, claims: &[(Cell, Contents)]) -> Result<Vec<Reason>, Error> {
        let knowledge = &mut self.knowledge;
        let mut is_news = false;
        for observation in step.observations(self.evidence) {
            if let Some(clue) = knowledge.admit(observation)? {
                if let Observation::Saw(cell, content) = observation {
                    knowledge.encoding.possible[cell] = content.alone();
                }
                knowledge.clues.push(clue);
                is_news = true;
            }
        }
        knowledge.steps += 1;
        if !is_news {
            return Ok(Vec::new());
        }
        knowledge.revision += 1;
        knowledge.tidy();

        // The cells of the pool are interchangeable, so they share one reason.
        let (pool, frontier): (Vec<_>, Vec<_>) = claims.iter().partition(|(cell, _)| knowledge.pool.contains(cell));
        let mut reasons = Vec::new();
        for alike in frontier.chunks(1).chain(pool.chunks(pool.len().max(1))) {
            let (cell, claim): (Cell, Contents) = alike[0];
            let cells = alike.iter().map(|&(cell, _)| cell).collect();
            reasons.push(Reason { cells, claim, antecedents: knowledge.antecedents(cell, claim)? });
        }
        for deduction in &step.deduced {
            knowledge.encoding.possible[deduction.cell] = deduction.after;
        }
        knowledge.tidy();
        Ok(reasons)
    }
}

impl Knowledge {
    fn antecedents(&self, cell: Cell, claim: Contents) -> Result<Vec<Antecedent>, Error> {
        if let Some(clue) = self.clues.iter().rev().find(|clue| clue.forces((cell, claim))) {
            return Ok(vec![self.antecedent(clue)]);
        }

        let totals = self.totals.into_iter().flat_map(Totals::each);
        let totals = totals.map(|(kind, total)| (kind, total, counted_in(&self.census, kind))).collect_vec();
        let attempt = |cells: &[Cell], clues: &[&Clue], every_total: bool| {
            let mut premises = Vec::new();
            for &known in cells.iter().filter(|&&known| self.possible()[known] != Contents::ANY) {
                let contents = self.possible()[known];
                let antecedent = Antecedent::Known(Some(known).filter(|&known| known != cell), contents);
                premises.push((antecedent, Clue::counting(1, contents, [known])));
            }
            // A total that is used up holds of any cells, and another only of them all.
            for &(kind, total, found) in totals.iter().filter(|&&(_, total, found)| every_total || found == total) {
                let clue = Clue::counting(total.saturating_sub(found), kind, cells.iter().copied());
                premises.push((Antecedent::Total { kind, total, found }, clue));
            }
            premises.extend(clues.iter().map(|&clue| (self.antecedent(clue), clue.clone())));
            premises
        };

        let mut cells = IndexSet::<_, FxBuildHasher>::from_iter([cell]);
        for links in 1.. {
            let clues = self.clues.iter().filter(|clue| clue.cells().any(|other| cells.contains(&other)));
            let clues = clues.collect_vec();
            let reached = cells.len();
            cells.extend(clues.iter().flat_map(|clue| clue.cells()));
            let is_whole_component = cells.len() == reached;
            if links <= NEAR_LINKS || is_whole_component {
                let premises = attempt(&cells.iter().copied().collect_vec(), &clues, false);
                if let Some(antecedents) = minimal(self.possible(), &[], premises, (cell, claim))? {
                    return Ok(antecedents);
                }
            }
            if is_whole_component {
                break;
            }
        }

        let clues = self.clues.iter().collect_vec();
        if self.undetermined() <= SHORTENED_CELLS {
            let cells = self.frontier.iter().chain(&self.pool).copied().collect_vec();
            if let Some(antecedents) = minimal(self.possible(), &[], attempt(&cells, &clues, true), (cell, claim))? {
                return Ok(antecedents);
            }
        }
        let totals = totals.iter().map(|&(kind, total, found)| Antecedent::Total { kind, total, found });
        Ok(totals.chain(clues.into_iter().map(|clue| self.antecedent(clue))).chain([Antecedent::AllKnown]).collect())
    }

    fn antecedent(&self, clue: &Clue) -> Antecedent {
        let observation = clue.source.expect("only observations are kept as clues");
        Antecedent::Observed { step: self.observations[&observation], observation, left: clue.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hitman::{Options, Recipe, explore, knowledge::encoding::Encoding};
    use crate::sat::Lit;

    /// The antecedents are stated afresh. Only a count over all open cells may use what is known of them.
    #[test]
    fn the_antecedents_of_each_reason_entail_its_claim() {
        let mut with_totals = 0;
        for seed in 0..60 {
            let map = Recipe { walls: 0.25, fair: seed % 2 == 0, ..Recipe::default() }.generate(seed).unwrap();
            let guards = map.count(Contents::GUARD);
            let civilians = map.count(Contents::CIVILIAN);
            let mut replay = Replay::new(7, 6, Totals { guards, civilians, one_of_each: true }, Evidence::Gaze);
            for step in explore(&map, Options::default()).unwrap().steps {
                let mut before = replay.knowledge().possible().clone();
                for &(cell, content) in &step.saw {
                    before[cell] = content.alone();
                }
                let open = before.cells().filter(|&cell| before[cell].single().is_none()).collect_vec();
                let claims = step.deduced.iter().map(|news| (news.cell, news.after)).collect_vec();
                for Reason { cells, claim, antecedents } in replay.advance(&step, &claims).unwrap() {
                    let cell = cells[cells.len() - 1];
                    let mut encoding = Encoding::new(KnowledgeBase::new(), 7, 6);
                    for antecedent in &antecedents {
                        let clue = match *antecedent {
                            Antecedent::Observed { ref left, .. } => left.clone(),
                            Antecedent::Total { kind, total, found } => {
                                Clue::counting(total - found, kind, open.clone())
                            }
                            Antecedent::Known(known, contents) => Clue::counting(1, contents, [known.unwrap_or(cell)]),
                            Antecedent::AllKnown => {
                                for &cell in &open {
                                    encoding.restrict(cell, before[cell]);
                                }
                                with_totals += 1;
                                continue;
                            }
                        };
                        encoding.state(Lit::TRUE, &clue);
                    }
                    let claimed = encoding.test((cell, claim));
                    assert!(encoding.kb.entails(&[], claimed).unwrap(), "seed {seed}, {cell}: {antecedents:?}");
                }
            }
        }
        assert!(with_totals > 0);
    }
}
