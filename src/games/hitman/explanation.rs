//! The answer to "what does he know of this cell, and why?"

use serde::{Deserialize, Serialize};

use super::{Content, Contents, Error, Explorer, Map, Proof, ProofStep, Step, Violation};
use crate::grid::Cell;

/// What is known of one cell after one step.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    /// The step.
    pub step: usize,
    /// The proof of all that is certain about the cell, from the earliest step that has one.
    pub proof: Proof,
    /// The same proof in small steps, if those were asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub steps: Vec<ProofStep>,
    /// For an undetermined cell, the estimated chance of each content, the likeliest first.
    pub odds: Vec<(Content, f32)>,
    /// For an undetermined cell, two maps that fit all that he was told and differ in it.
    pub worlds: Vec<Map>,
}

impl Explorer {
    /// Explains what is known of `cell` now.
    ///
    /// # Errors
    ///
    /// Fails if the cell is off the map, or if an external solver fails.
    pub fn explain(&mut self, cell: Cell) -> Result<Explanation, Error> {
        let step = self.steps().len() - 1;
        let possible = self.knowledge().possible();
        let corner = Cell::new(possible.width() as i32 - 1, possible.height() as i32 - 1);
        let claim = *possible.get(cell).ok_or(Violation::OffMap { cell, corner })?;
        let earliest = self.settling_step(cell, claim);
        let proof =
            self.knowledge().prove(cell, claim, earliest)?.expect("what is known follows from the observations");
        let mut explanation = Explanation { step, proof, steps: Vec::new(), odds: Vec::new(), worlds: Vec::new() };
        if claim.single().is_some() {
            return Ok(explanation);
        }

        let chances = self.knowledge().odds().at(cell);
        explanation.odds = claim.iter().map(|content| (content, chances.of(content.alone()))).collect();
        explanation.odds.sort_by(|(_, a), (_, b)| b.total_cmp(a));
        for &(content, _) in &explanation.odds[..2] {
            let world = self.knowledge_mut().world_with(cell, content.alone())?;
            explanation.worlds.extend(world.and_then(|world| Map::new(world).ok()));
        }
        Ok(explanation)
    }

    /// The same, with the proof broken into small steps too.
    ///
    /// # Errors
    ///
    /// As [`explain`](Self::explain).
    pub fn explain_in_steps(&mut self, cell: Cell) -> Result<Explanation, Error> {
        let explanation = self.explain(cell)?;
        let earliest = self.settling_step(cell, explanation.proof.claim);
        Ok(Explanation { steps: self.knowledge().in_steps(&explanation.proof, earliest)?, ..explanation })
    }

    /// The first step after which `claim` was known of `cell`.
    fn settling_step(&self, cell: Cell, claim: Contents) -> usize {
        let settles = |step: &Step| {
            step.saw.iter().any(|&(seen, _)| seen == cell)
                || step.deduced.iter().any(|news| news.cell == cell && news.after == claim)
        };
        self.steps().iter().position(settles).unwrap_or(self.steps().len() - 1)
    }
}
