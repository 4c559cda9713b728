//! How likely each content is, by passing messages from the clues to the cells.
//!
//! The odds steer the walk and make the guesses. They are estimates, and never make anything
//! certain: a content has odds of zero exactly where the knowledge base has ruled it out.

use itertools::Itertools;

use super::{Knowledge, factor::Factor, totals::counted_in};
use crate::{
    grid::{Cell, Direction},
    hitman::{
        Content, Contents,
        rules::{START, Scene},
    },
};

/// The share of walls among cells without people, before any is seen.
const WALL_PRIOR: f32 = 0.2;
/// How many cells of evidence that is worth.
const WALL_PSEUDOCOUNT: f32 = 25.0;
/// Without the totals, people are taken to be as rare as on the course's map.
const USUAL_DENSITY: People<f32> = People { guards: 0.05, civilians: 0.07 };
/// The weight of an item of which one has been seen already.
const SECOND_ITEM: f32 = 0.001;
/// Map makers mostly leave the start empty. Anything else there has this weight.
const ODD_START: f32 = 0.1;
/// The weight of a wall at the end of a line of 0, 1, 2, and 3 or more known walls.
const WALL_RUNS: [f32; 4] = [0.85, 0.9, 2.6, 10.0];
/// The rounds of message passing.
const ROUNDS: usize = 8;

/// A number for each kind of person.
struct People<T> {
    guards: T,
    civilians: T,
}

/// A probability for each content of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances([f32; Content::COUNT]);

impl Chances {
    /// Certainty of `content`.
    pub fn certain(content: Content) -> Self {
        Self(std::array::from_fn(|index| if index == content.index() { 1.0 } else { 0.0 }))
    }

    /// The probability that the cell holds one of `contents`.
    pub fn of(&self, contents: Contents) -> f32 {
        (0..Content::COUNT).map(|index| if has_index(contents, index) { self.0[index] } else { 0.0 }).sum()
    }

    /// The likeliest of `contents`.
    pub fn likeliest(&self, contents: Contents) -> Option<Content> {
        contents.iter().reduce(|best, other| if self.0[other.index()] > self.0[best.index()] { other } else { best })
    }

    /// These chances with the weight of `contents` multiplied by `factor`, which must be positive.
    #[must_use]
    pub fn reweighed(mut self, contents: Contents, factor: f32) -> Self {
        self.reweigh(contents, factor);
        self
    }

    /// Multiplies the weight of `contents` by `factor`.
    pub(super) fn reweigh(&mut self, contents: Contents, factor: f32) {
        for (index, chance) in self.0.iter_mut().enumerate() {
            *chance *= if has_index(contents, index) { factor } else { 1.0 };
        }
        let scale = self.of(Contents::ANY).recip();
        for chance in &mut self.0 {
            *chance *= scale;
        }
    }
}

/// Whether the content with this [`Content::index`] is one of `contents`. Loops over indices are vectorised.
#[inline]
fn has_index(contents: Contents, index: usize) -> bool {
    (contents.bits() >> index) & 1 == 1
}

/// The [`Chances`] of every cell.
pub struct Odds<'a> {
    knowledge: &'a Knowledge,
    /// For each cell of the frontier, and last for the cells of the pool.
    open: Vec<Chances>,
}

impl Odds<'_> {
    /// The chances of `cell`.
    pub fn at(&self, cell: Cell) -> Chances {
        let place = || self.knowledge.frontier.get_index_of(&cell).unwrap_or(self.open.len() - 1);
        self.knowledge.possible()[cell].single().map_or_else(|| self.open[place()], Chances::certain)
    }

    /// The undetermined cells that some clue has reached, with their chances.
    pub(in crate::games::hitman) fn of_frontier(&self) -> impl Iterator<Item = (Cell, &Chances)> {
        self.knowledge.frontier.iter().copied().zip(&self.open)
    }

    /// The chances of each other undetermined cell.
    pub(in crate::games::hitman) fn of_pool(&self) -> &Chances {
        &self.open[self.open.len() - 1]
    }
}

impl Knowledge {
    /// Estimates how likely each content is in each cell.
    pub fn odds(&self) -> Odds<'_> {
        let prior = self.prior();
        let restricted = |cell: Cell| {
            let mut chances = prior;
            chances.reweigh(!self.possible()[cell], 0.0);
            chances.reweigh(Content::Wall.alone(), self.wall_bias(cell));
            if cell == START.cell {
                chances.reweigh(!Contents::EMPTY, ODD_START);
            }
            chances
        };
        let mut open = self.frontier.iter().map(|&cell| restricted(cell)).collect_vec();
        open.push(self.pool.last().map_or(prior, |&cell| restricted(cell)));

        let mut factors = self.clues.iter().map(|clue| Factor::new(clue, self)).collect_vec();
        for _ in 0..ROUNDS {
            self.fit_totals(&mut open);
            for factor in &mut factors {
                factor.update(&mut open);
            }
        }
        Odds { knowledge: self, open }
    }

    /// The chances of a cell about which nothing is known, from what the other cells held.
    fn prior(&self) -> Chances {
        let seen = |content: Content| self.census[content.index()] as f32;
        let unknown = self.undetermined().max(1) as f32;
        let density = |left: usize| (left as f32 + 0.01) / unknown;
        let People { guards, civilians } = match self.people_left() {
            Some(left) => People { guards: density(left.guards), civilians: density(left.civilians) },
            None => USUAL_DENSITY,
        };
        let wall = (seen(Content::Wall) + WALL_PRIOR * WALL_PSEUDOCOUNT)
            / (seen(Content::Wall) + seen(Content::Empty) + WALL_PSEUDOCOUNT);
        let nobody = (1.0 - guards - civilians).max(0.1);
        let mut chances = Chances([0.0; Content::COUNT]);
        for content in Contents::ANY.iter() {
            chances.0[content.index()] = match content {
                Content::Empty => nobody * (1.0 - wall),
                Content::Wall => nobody * wall,
                Content::Guard(_) => guards / 4.0,
                Content::Civilian(_) => civilians / 4.0,
                item if seen(item) > 0.0 => SECOND_ITEM,
                _ => 1.0 / (unknown - 0.7),
            };
        }
        chances
    }

    /// The guards and the civilians who are not in a determined cell.
    fn people_left(&self) -> Option<People<usize>> {
        let totals = self.totals?;
        let left = |total: usize, kind| total.saturating_sub(counted_in(&self.census, kind));
        Some(People {
            guards: left(totals.guards, Contents::GUARD),
            civilians: left(totals.civilians, Contents::CIVILIAN),
        })
    }

    /// Walls tend to run in lines, so this grows with the longest one that points at `cell`.
    fn wall_bias(&self, cell: Cell) -> f32 {
        let run = |direction| {
            (1..4)
                .take_while(|&steps| self.possible().holds(cell.towards(direction, steps), Content::Wall.alone()))
                .count()
        };
        WALL_RUNS[Direction::ALL.map(run).into_iter().max().unwrap_or(0)]
    }

    /// Scales the chances of guards and of civilians so that their expected numbers are the totals.
    fn fit_totals(&self, open: &mut [Chances]) {
        let Some(People { guards, civilians }) = self.people_left() else { return };
        for (kind, wanted) in [(Contents::GUARD, guards), (Contents::CIVILIAN, civilians)] {
            let cells = |place: usize| if place < self.frontier.len() { 1.0 } else { self.pool.len() as f32 };
            let expected: f32 = open.iter().enumerate().map(|(place, chances)| cells(place) * chances.of(kind)).sum();
            if wanted > 0 && expected > 0.0 {
                let factor = (wanted as f32 / expected).clamp(0.2, 5.0);
                for chances in open.iter_mut() {
                    chances.reweigh(kind, factor);
                }
            }
        }
    }
}
