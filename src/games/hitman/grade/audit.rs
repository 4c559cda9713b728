//! Which of an agent's claims follow from what it was told.
//!
//! Our knowledge base is shown the statuses of the agent's own walk. It is complete, so wherever it leaves a cell open,
//! a second map fits those statuses, and no agent could have known.

use super::Grade;
use crate::{
    grid::{Cell, Grid},
    hitman::{Content, Error, Explorer, Map, Options, record::retrace},
};

pub struct Audit {
    /// It has taken the agent's walk.
    pub explorer: Explorer,
    pub unfounded: Vec<(Cell, Content)>,
}

impl Audit {
    pub fn new(map: &Map, grade: &Grade) -> Result<Self, Error> {
        let explorer = retrace(map, Options::default(), &grade.phase1_actions)?;
        let possible = explorer.knowledge().possible();
        let unfounded = grade.claims.iter().filter(|&&(cell, content)| possible.get(cell) != Some(&content.alone()));
        Ok(Self { unfounded: unfounded.copied().collect(), explorer })
    }

    /// Maps that fit all that the agent was told. Each contradicts an unfounded claim that the earlier ones do not.
    pub fn other_worlds(&mut self, most: usize) -> Result<Vec<Grid<Content>>, Error> {
        let mut worlds: Vec<Grid<Content>> = Vec::new();
        for &(cell, content) in &self.unfounded {
            if worlds.len() < most && worlds.iter().all(|world| world[cell] == content) {
                worlds.extend(self.explorer.knowledge_mut().world_with(cell, !content.alone())?);
            }
        }
        Ok(worlds)
    }
}
