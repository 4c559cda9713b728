//! The pairs of empty points that could be in one five with stones that are on the board.
//!
//! These are the edges along which the network's blocks pass their messages. A stone on one end of
//! a link strengthens the other end, and that is what every combination is made of.

use std::sync::LazyLock;

use super::{PATTERNS, TAPS, digits, places::Places};
use crate::renju::{
    Point,
    point::{MAX_SIZE, STEPS},
    shape::{BLOCKED, OWN},
};

/// The two ends of a link are at most so many steps apart.
const REACH: usize = 4;
/// A link's kind tells its five's stones (1 to 3), whether it has several such fives, and its length.
pub const KINDS: usize = 3 * 2 * REACH;
const MAX_LINKS: usize = 4 * REACH * MAX_SIZE * MAX_SIZE;

/// The links from a point to the next four on one line. Only the first `count` are real.
#[derive(Clone, Copy, Default)]
struct Onward {
    distances: [u16; REACH],
    kinds: [u16; REACH],
    count: u16,
}

/// For each pattern of a line.
static ONWARD: LazyLock<Vec<Onward>> = LazyLock::new(|| (0..PATTERNS).map(onward).collect());

fn onward(pattern: usize) -> Onward {
    let mut cells = [0; TAPS + 1];
    for (tap, digit) in digits(pattern).into_iter().enumerate() {
        cells[tap + usize::from(tap >= REACH)] = digit as u16;
    }
    let mut onward = Onward::default();
    for distance in 1..=REACH {
        if let Some(kind) = kind(&cells, distance) {
            onward.distances[usize::from(onward.count)] = distance as u16;
            onward.kinds[usize::from(onward.count)] = kind as u16;
            onward.count += 1;
        }
    }
    onward
}

/// The kind of the link from the middle of `cells` to the point `distance` further on, if there is one.
fn kind(cells: &[u16], distance: usize) -> Option<usize> {
    let open_fives = cells[distance..].windows(5).filter(|five| !five.contains(&BLOCKED));
    let stones = open_fives.map(|five| five.iter().filter(|&&cell| cell == OWN).count());
    let most = stones.clone().max().filter(|&most| most > 0 && cells[REACH + distance] == 0)?;
    let has_several = stones.filter(|&count| count == most).count() > 1;
    Some((2 * (most - 1) + usize::from(has_several)) * REACH + distance - 1)
}

/// Its ends are places in the list of points that the network looks at.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub kind: usize,
}

/// The links for one side's stones. Each field has its own array, so that four links are written at once.
#[derive(Clone)]
pub struct Links {
    from: [u16; MAX_LINKS],
    to: [u16; MAX_LINKS],
    kinds: [u16; MAX_LINKS],
    count: usize,
}

impl Links {
    pub fn new() -> Self {
        Self { from: [0; MAX_LINKS], to: [0; MAX_LINKS], kinds: [0; MAX_LINKS], count: 0 }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = Link> {
        let ends = self.from[..self.count].iter().zip(&self.to);
        ends.zip(&self.kinds).map(|((&from, &to), &kind)| Link { from: from.into(), to: to.into(), kind: kind.into() })
    }

    /// Finds the links among `points`, each of which comes with the patterns of its lines for both sides.
    ///
    /// Whether there is a link cannot be predicted, so each is written down and only then counted or not.
    #[inline(always)]
    pub fn find(&mut self, points: &[(Point, [[u16; 4]; 2])], places: &Places, side: usize) {
        let table = ONWARD.as_slice();
        let mut found = 0;
        // Line by line, so that links which follow each other seldom share an end.
        for (line, step) in STEPS.into_iter().enumerate() {
            for (from, (point, patterns)) in points.iter().enumerate() {
                let onward = &table[usize::from(patterns[side][line])];
                let slots = onward.distances.map(|distance| point.slot() as u16 + distance * step as u16);
                self.from[found..][..REACH].fill(from as u16);
                self.to[found..][..REACH].copy_from_slice(&slots);
                self.kinds[found..][..REACH].copy_from_slice(&onward.kinds);
                found += usize::from(onward.count);
            }
        }
        // From slots to places. A far end may be a point that the network does not look at.
        let mut kept = 0;
        for link in 0..found {
            let to = places.of_slot(self.to[link].into());
            self.from[kept] = self.from[link];
            self.to[kept] = to as u16;
            self.kinds[kept] = self.kinds[link];
            kept += usize::from(to < points.len());
        }
        self.count = kept;
    }
}
