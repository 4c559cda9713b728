//! Grundy values of a subtraction game. They repeat, so a pile of any size has one.

use super::Error;

/// The table is given up on past this many steps of work.
const MAX_WORK: usize = 200_000_000;

/// The values of the smallest piles, and the period with which the last of them repeat.
pub struct Grundy {
    values: Vec<u16>,
    period: usize,
}

impl Grundy {
    /// Values for the rising `takes`, up to a pile of `largest` or until they repeat.
    pub fn new(takes: &[u64], largest: u64) -> Result<Self, Error> {
        // Each value depends on only the `reach` before it, so once that many repeat, all do.
        // Brent's method finds the repeat, by comparing with a stretch whose end keeps doubling.
        let reach = takes[takes.len() - 1] as usize;
        let mut values = Vec::<u16>::new();
        let mut mark = reach;
        // A pile's value is the mex: the least number that no move leads to. It is at most `takes.len()`.
        // `met[v]` is the last pile that could reach value v.
        let mut met = vec![usize::MAX; takes.len() + 1];
        for pile in 0..MAX_WORK / (takes.len() + 10) {
            if pile as u64 > largest || (pile > mark && values[pile - reach..] == values[mark - reach..mark]) {
                return Ok(Self { values, period: pile.saturating_sub(mark) });
            }
            if pile == 2 * mark {
                mark = pile;
            }
            for left in takes.iter().filter_map(|&take| pile.checked_sub(take as usize)) {
                met[usize::from(values[left])] = pile;
            }
            let mex = met.iter().position(|&last| last != pile).expect("one is missing");
            values.push(mex as u16);
        }
        Err(Error::TooLarge(format!("its Grundy values do not repeat within {} sticks", values.len())))
    }

    pub fn of(&self, sticks: u64) -> u64 {
        let index = match sticks.checked_sub(self.values.len() as u64) {
            Some(beyond) => self.values.len() - self.period + (beyond % self.period as u64) as usize,
            None => sticks as usize,
        };
        self.values[index].into()
    }
}
