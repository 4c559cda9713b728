//! Whole maps: one that fits all that is known, and the likeliest guess.

use itertools::Itertools;

use super::{Knowledge, deduction::Search, totals::Tally};
use crate::{
    grid::{Cell, Grid},
    hitman::{Content, Contents, Error},
};

impl Knowledge {
    /// A whole map that fits the observations and the totals and has one of `contents` in `cell`,
    /// if there is one. Where it is free to choose, it takes the likeliest content.
    ///
    /// # Errors
    ///
    /// Fails if an external solver does.
    pub fn world_with(&mut self, cell: Cell, contents: Contents) -> Result<Option<Grid<Content>>, Error> {
        let mut blocks = self.possible().clone();
        if !blocks[cell].allows(contents) {
            return Ok(None);
        }
        let Some(totals) = self.totals else {
            blocks[cell] = blocks[cell] & contents;
            return Ok(Some(self.likeliest_of(&blocks)));
        };

        let quotas = self.quotas(totals)?;
        let mut cells = self.groups().concat();
        cells.extend(self.pool.get(&cell));
        let pool = self.pool.iter().copied().filter(|&other| other != cell).collect_vec();
        let pool_tally = pool.iter().map(|&cell| quotas.tally(blocks[cell])).sum();
        let test = self.encoding.test((cell, contents));
        let mut search = Search::new(&mut self.encoding, &quotas, cells.clone(), pool_tally);
        let mut model = search.model(test)?;
        while model.as_ref().is_some_and(|model| search.state_broken_total(model)) {
            model = search.model(test)?;
        }
        search.finish();
        let Some(model) = model else { return Ok(None) };
        for (&cell, block) in cells.iter().zip(model) {
            blocks[cell] = block;
        }

        // Each cell in turn takes the likeliest kind with which the rest can still meet the totals.
        let open = cells.into_iter().chain(pool).sorted_by_key(|&other| other != cell).collect_vec();
        let mut tally: Tally = open.iter().map(|&cell| quotas.tally(blocks[cell])).sum();
        let mut missing = if totals.one_of_each { self.missing_items() } else { Contents::NONE };
        let items = missing;
        let odds = self.odds();
        for open in open {
            let others = tally - quotas.tally(blocks[open]);
            let kinds = quotas.kinds.into_iter().filter(|&kind| quotas.excess(others + quotas.tally(kind)) == 0);
            let allowed = blocks[open] & kinds.fold(Contents::NONE, |all, kind| all | kind);
            let mut content = odds.at(open).likeliest(allowed).expect("the totals can be met");
            if content.is(items & !missing) {
                content = missing.iter().next().expect("the quota is the number of missing items");
            }
            missing = missing & !content.alone();
            blocks[open] = content.alone();
            tally = others + quotas.tally(blocks[open]);
        }
        Ok(Some(self.likeliest_of(&blocks)))
    }

    /// The likeliest content of each cell. With `one_of_each`, each item that has not been found
    /// is put in just one cell, where that gives up least.
    pub(in crate::games::hitman) fn guess(&self, one_of_each: bool) -> Grid<Content> {
        let possible = self.possible();
        if !one_of_each {
            return self.likeliest_of(possible);
        }
        let plain = possible.map(|&may| if may.implies(Contents::ITEM) { may } else { may & !Contents::ITEM });
        let mut map = self.likeliest_of(&plain);
        let odds = self.odds();
        let mut open = possible.cells().filter(|&cell| possible[cell].single().is_none()).collect_vec();
        for item in self.missing_items().iter() {
            let gain = |cell: Cell| {
                let chances = odds.at(cell);
                let needs_an_item = possible[cell].implies(Contents::ITEM);
                if needs_an_item { f32::INFINITY } else { chances.of(item.alone()) - chances.of(map[cell].alone()) }
            };
            let places = open.iter().copied().filter(|&cell| item.is(possible[cell]));
            if let Some(best) = places.max_by(|&a, &b| gain(a).total_cmp(&gain(b))) {
                map[best] = item;
                open.retain(|&cell| cell != best);
            }
        }
        map
    }

    fn likeliest_of(&self, allowed: &Grid<Contents>) -> Grid<Content> {
        let odds = self.odds();
        let likeliest = |cell| odds.at(cell).likeliest(allowed[cell]).unwrap_or(Content::Empty);
        Grid::from_fn(allowed.width(), allowed.height(), likeliest)
    }

    /// The items that no determined cell holds.
    fn missing_items(&self) -> Contents {
        let missing = Content::ITEMS.into_iter().filter(|item| self.census[item.index()] == 0);
        missing.fold(Contents::NONE, |all, item| all | item.alone())
    }
}
