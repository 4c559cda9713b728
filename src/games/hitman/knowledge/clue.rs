//! What each observation says about the map, in one common form.

use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::{
    grid::{Cell, Direction, Grid},
    hitman::{
        Content, Contents,
        rules::{HEARING_CAP, HEARING_RANGE, START},
    },
};

/// Something that Hitman has learnt from the referee.
///
/// A blocked move is not among these: he always sees the cell ahead before he bumps into it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Observation {
    /// He stands on the start cell, so it is no wall and no guard.
    Started,
    /// He saw this content in this cell.
    Saw(Cell, Content),
    /// From this cell he heard this many people.
    Heard(Cell, usize),
    /// On this cell, the rise in penalties showed that this many guards watch him.
    Watched(Cell, usize),
}

impl Observation {
    /// The cell that was seen, or that he stood on.
    pub fn place(self) -> Cell {
        match self {
            Self::Started => START.cell,
            Self::Saw(cell, _) | Self::Heard(cell, _) | Self::Watched(cell, _) => cell,
        }
    }
}

/// "This cell holds one of these contents."
pub type Test = (Cell, Contents);

/// Tests that must all pass.
pub type Case = SmallVec<[Test; 3]>;

/// "Of these cases, from `min` to `max` are true."
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Clue {
    pub min: isize,
    pub max: isize,
    pub cases: Vec<Case>,
    /// The observation that says so, unless the clue is about a total.
    pub source: Option<Observation>,
}

impl Clue {
    pub fn exactly(count: usize, cases: impl IntoIterator<Item = Case>) -> Self {
        Self { min: count as isize, max: count as isize, cases: cases.into_iter().collect(), source: None }
    }

    /// "Exactly `count` of `cells` hold one of `contents`."
    pub fn counting(count: usize, contents: Contents, cells: impl IntoIterator<Item = Cell>) -> Self {
        Self::exactly(count, cells.into_iter().map(|cell| smallvec![(cell, contents)]))
    }

    /// Drops the tests and cases that `possible` decides. A test off the map fails.
    pub fn reduce(&mut self, possible: &Grid<Contents>) {
        self.cases.retain_mut(|case| {
            if case.iter().any(|&(cell, contents)| !possible.get(cell).is_some_and(|may| may.allows(contents))) {
                return false;
            }
            case.retain(|&mut (cell, contents)| !possible[cell].implies(contents));
            if case.is_empty() {
                self.min -= 1;
                self.max -= 1;
            }
            !case.is_empty()
        });
    }

    /// Whether it holds however its cases turn out.
    pub fn is_satisfied(&self) -> bool {
        self.min <= 0 && self.max >= self.cases.len() as isize
    }

    /// Whether it fails however its cases turn out.
    pub fn is_falsified(&self) -> bool {
        self.max < 0 || self.min > self.cases.len() as isize
    }

    /// Whether it entails `claim` because all of its cases must hold, or none may.
    pub fn forces(&self, (cell, claim): Test) -> bool {
        let entails = |tested: Cell, contents: Contents| tested == cell && contents.implies(claim);
        if self.min == self.cases.len() as isize {
            return self.cases.iter().flatten().any(|&(tested, contents)| entails(tested, contents));
        }
        self.max == 0
            && self.cases.iter().any(|case| matches!(case[..], [(tested, contents)] if entails(tested, !contents)))
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + Clone {
        self.cases.iter().flatten().map(|&(cell, _)| cell)
    }
}

impl From<Observation> for Clue {
    fn from(observation: Observation) -> Self {
        let clue = match observation {
            Observation::Started => Self::counting(0, Contents::OBSTACLE, [START.cell]),
            Observation::Saw(cell, content) => Self::counting(1, content.alone(), [cell]),
            Observation::Heard(cell, people) => {
                let heard = Self::counting(people, Contents::PERSON, cell.square(HEARING_RANGE));
                Self { max: if people < HEARING_CAP { heard.max } else { heard.cases.len() as isize }, ..heard }
            }
            Observation::Watched(cell, guards) => {
                let exposed = (cell, !Contents::CIVILIAN);
                let ways_to_be_seen = |direction: Direction| {
                    let guard = Content::Guard(direction.opposite()).alone();
                    let near = cell.towards(direction, 1);
                    let far = cell.towards(direction, 2);
                    [smallvec![exposed, (near, guard)], smallvec![exposed, (near, Contents::EMPTY), (far, guard)]]
                };
                Self::exactly(guards, Direction::ALL.into_iter().flat_map(ways_to_be_seen))
            }
        };
        Self { source: Some(observation), ..clue }
    }
}
