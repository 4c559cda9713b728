//! How likely each content is, by passing messages from the clues to the cells.
//!
//! The odds steer the walk and make the guesses. They are estimates, and never make anything
//! certain: a content has odds of zero exactly where the knowledge base has ruled it out.

use itertools::Itertools;

use super::{Knowledge, clue::Clue, totals::counted_in};
use crate::{
    grid::{Cell, Direction},
    hitman::{
        Content, Contents,
        rules::{START, Scene},
    },
};

/// The share of walls among cells without people, before any is seen, and how many cells of
/// evidence that is worth.
const WALL_PRIOR: (f32, f32) = (0.2, 25.0);
/// The weight of an item of which one has been seen already.
const SECOND_ITEM: f32 = 0.001;
/// Map makers mostly leave the start empty. Anything else there has this weight.
const ODD_START: f32 = 0.1;
/// The weight of a wall at the end of a line of 0, 1, 2, and 3 or more known walls.
const WALL_RUNS: [f32; 4] = [0.85, 0.9, 2.6, 10.0];
const ROUNDS: usize = 8;
/// No clue changes a weight by more than this factor, so that no weight reaches zero.
const STRONGEST: f32 = 1e3;

/// A probability for each content of one cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Chances([f32; Content::COUNT]);

impl Chances {
    /// Certainty of `content`.
    pub fn certain(content: Content) -> Self {
        Self(std::array::from_fn(|index| f32::from(index == content.index())))
    }

    /// The probability that the cell holds one of `contents`.
    pub fn of(&self, contents: Contents) -> f32 {
        (0..Content::COUNT).map(|index| if contents.bits() >> index & 1 == 1 { self.0[index] } else { 0.0 }).sum()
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
    fn reweigh(&mut self, contents: Contents, factor: f32) {
        (0..Content::COUNT)
            .for_each(|index| self.0[index] *= if contents.bits() >> index & 1 == 1 { factor } else { 1.0 });
        let scale = self.of(Contents::ANY).recip();
        self.0.iter_mut().for_each(|chance| *chance *= scale);
    }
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
            factors.iter_mut().for_each(|factor| factor.update(&mut open));
        }
        Odds { knowledge: self, open }
    }

    /// The chances of a cell about which nothing is known, from what the other cells held.
    fn prior(&self) -> Chances {
        let seen = |content: Content| self.census[content.index()] as f32;
        let unknown = self.undetermined().max(1) as f32;
        // Without the totals, people are taken to be as rare as on the course's map.
        let [guard, civilian] =
            self.people_left().map_or([0.05, 0.07], |left| left.map(|count| (count as f32 + 0.01) / unknown));
        let wall = (seen(Content::Wall) + WALL_PRIOR.0 * WALL_PRIOR.1)
            / (seen(Content::Wall) + seen(Content::Empty) + WALL_PRIOR.1);
        let nobody = (1.0 - guard - civilian).max(0.1);
        let mut chances = Chances([0.0; Content::COUNT]);
        for content in Contents::ANY.iter() {
            chances.0[content.index()] = match content {
                Content::Empty => nobody * (1.0 - wall),
                Content::Wall => nobody * wall,
                Content::Guard(_) => guard / 4.0,
                Content::Civilian(_) => civilian / 4.0,
                item if seen(item) > 0.0 => SECOND_ITEM,
                _ => 1.0 / (unknown - 0.7),
            };
        }
        chances
    }

    /// The guards and the civilians who are not in a determined cell.
    fn people_left(&self) -> Option<[usize; 2]> {
        let totals = self.totals?;
        let left = |total: usize, kind| total.saturating_sub(counted_in(&self.census, kind));
        Some([left(totals.guards, Contents::GUARD), left(totals.civilians, Contents::CIVILIAN)])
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
        let Some([guards, civilians]) = self.people_left() else { return };
        for (kind, wanted) in [(Contents::GUARD, guards), (Contents::CIVILIAN, civilians)] {
            let cells = |place: usize| if place < self.frontier.len() { 1.0 } else { self.pool.len() as f32 };
            let expected: f32 = open.iter().enumerate().map(|(place, chances)| cells(place) * chances.of(kind)).sum();
            if wanted > 0 && expected > 0.0 {
                open.iter_mut().for_each(|chances| chances.reweigh(kind, (wanted as f32 / expected).clamp(0.2, 5.0)));
            }
        }
    }
}

/// A clue, with the message that it last sent about each of its tests.
struct Factor<'a> {
    clue: &'a Clue,
    messages: Vec<Message>,
}

struct Message {
    case: usize,
    /// The tested cell's place in the frontier.
    place: usize,
    contents: Contents,
    /// How much likelier the clue is if the test passes than if it fails.
    ratio: f32,
    /// The chance that the test passes, by everything but this clue.
    chance: f32,
}

impl<'a> Factor<'a> {
    fn new(clue: &'a Clue, knowledge: &Knowledge) -> Self {
        let tests = clue.cases.iter().enumerate().flat_map(|(case, tests)| tests.iter().map(move |&test| (case, test)));
        let message = |(case, (cell, contents))| {
            let place = knowledge.frontier.get_index_of(&cell).expect("clues are about the frontier");
            Message { case, place, contents, ratio: 1.0, chance: 0.0 }
        };
        Self { clue, messages: tests.map(message).collect() }
    }

    fn update(&mut self, open: &mut [Chances]) {
        if self.messages.iter().all(|message| message.contents == Contents::PERSON) {
            self.fit(open)
        } else {
            self.propagate(open)
        }
    }

    /// Scales the chances of people so that their expected number is what was heard. The squares
    /// of hearing overlap so much that belief propagation would count the same news many times.
    fn fit(&self, open: &mut [Chances]) {
        const SLACK: f32 = 1e-3;
        let expected: f32 = self.messages.iter().map(|message| open[message.place].of(Contents::PERSON)).sum();
        let (cells, least) = (self.messages.len() as f32, self.clue.min as f32);
        let wanted = if self.clue.min == self.clue.max { least } else { expected.max(least + 0.3).min(cells - 0.3) };
        let odds = |people: f32| (people + SLACK) / (cells - people + SLACK).max(SLACK);
        let change = (odds(wanted) / odds(expected)).clamp(0.1, 10.0);
        self.messages.iter().for_each(|message| open[message.place].reweigh(Contents::PERSON, change));
    }

    /// One step of belief propagation, for a clue about the guards' gaze.
    fn propagate(&mut self, open: &mut [Chances]) {
        const MOST_CASES: usize = 8;
        let count = self.clue.cases.len();
        let mut cases = [1.0; MOST_CASES];
        for message in &mut self.messages {
            let passes = open[message.place].of(message.contents);
            message.chance = (passes / (passes + (1.0 - passes) * message.ratio)).clamp(1e-5, 1.0 - 1e-5);
            cases[message.case] *= message.chance;
        }

        // `before[i][k]` is the chance that `k` of the first `i` cases hold, and `after[i][k]` that
        // the clue then holds. At most four guards can watch, so the last entry takes any more.
        let (mut before, mut after) = ([[0.0; 6]; MOST_CASES + 1], [[0.0; 6]; MOST_CASES + 1]);
        before[0][0] = 1.0;
        after[count] = std::array::from_fn(|k| f32::from((self.clue.min..=self.clue.max).contains(&(k as isize))));
        for (i, j) in (0..count).zip((0..count).rev()) {
            for k in 0..6 {
                before[i + 1][k] += before[i][k] * (1.0 - cases[i]);
                before[i + 1][(k + 1).min(5)] += before[i][k] * cases[i];
                after[j][k] = after[j + 1][k] * (1.0 - cases[j]) + after[j + 1][(k + 1).min(5)] * cases[j];
            }
        }

        for message in &mut self.messages {
            let i = message.case;
            let [fails, holds] =
                [0, 1].map(|held| (0..6).map(|k| before[i][k] * after[i + 1][(k + held).min(5)]).sum::<f32>());
            let others_pass = cases[i] / message.chance;
            let ratio =
                (others_pass * holds + (1.0 - others_pass) * fails + f32::MIN_POSITIVE) / (fails + f32::MIN_POSITIVE);
            // Going halfway damps the swings that overlapping clues cause.
            let change = (ratio.clamp(1.0 / STRONGEST, STRONGEST) / message.ratio).sqrt();
            message.ratio *= change;
            open[message.place].reweigh(message.contents, change);
        }
    }
}
