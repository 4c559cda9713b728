//! The course's promise of one target, one suit and one wire.
//!
//! Real maps break it, and nothing need show that before the last cell is seen. So it is only
//! ever assumed: what follows from it is presumed, and never certain.

use itertools::Itertools;

use super::{Knowledge, clue::Clue};
use crate::{
    grid::Grid,
    hitman::{Content, Contents, Error},
};

impl Knowledge {
    /// Whether no item has been seen twice, and the undetermined cells could hold those not seen.
    pub fn promise_is_credible(&self) -> bool {
        let counts = Content::ITEMS.map(|item| self.census[item.index()]);
        counts.iter().all(|&count| count <= 1)
            && counts.iter().filter(|&&count| count == 0).count() < self.undetermined()
    }

    /// What each cell may hold if the map has one of each item. The promise is dropped for an
    /// item that was seen twice, or that fits nowhere.
    ///
    /// # Errors
    ///
    /// Fails if an external solver does.
    pub fn presume(&mut self) -> Result<Grid<Contents>, Error> {
        let mut presumed = self.possible().clone();
        let cells = presumed.cells().filter(|&cell| presumed[cell].single().is_none()).collect_vec();
        let Some(totals) = self.totals.filter(|_| !cells.is_empty()) else { return Ok(presumed) };

        let mut switches = vec![self.state_totals(totals, &cells, 0)];
        for item in Content::ITEMS {
            let promise = self.encoding.kb.fresh();
            self.encoding.state(promise, &Clue::counting(1, item.alone(), presumed.cells()));
            switches.push(promise);
            if self.encoding.kb.solve(&switches)?.is_none() {
                self.encoding.kb.add_clause(switches.pop().map(|broken| !broken));
            }
        }
        let found = self.encoding.possibilities(&switches, &cells)?;
        switches.into_iter().for_each(|switch| self.encoding.kb.add_clause([!switch]));
        cells.into_iter().zip(found).for_each(|(cell, contents)| presumed[cell] = contents);
        Ok(presumed)
    }
}
