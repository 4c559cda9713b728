//! The pairs of empty points that could be in one five with stones that are on the board.
//!
//! These are the edges along which the network's blocks pass their messages. A stone on one end of
//! a link strengthens the other end, and that is what every combination is made of.

use std::sync::LazyLock;

use super::{PATTERNS, TAPS, digits};
use crate::renju::{
    Point,
    point::{MAX_SIZE, SLOTS},
    shape::{BLOCKED, OWN},
};

/// The two ends of a link are at most so many steps apart.
const REACH: usize = 4;
/// A link's kind tells its five's stones (1 to 3), whether it has several such fives, and its length.
pub const KINDS: usize = 3 * 2 * REACH;
const NO_LINK: u8 = u8::MAX;
const ABSENT: u16 = u16::MAX;
const MAX_LINKS: usize = 4 * REACH * MAX_SIZE * MAX_SIZE;

/// For each pattern of a line, the kinds of the links to the next four points on it.
static ONWARD: LazyLock<Box<[[u8; REACH]; PATTERNS]>> =
    LazyLock::new(|| Box::new(std::array::from_fn(|pattern| std::array::from_fn(|step| kind(pattern, step + 1)))));

/// The kind of the link from the middle of `pattern` to the point `distance` further on.
fn kind(pattern: usize, distance: usize) -> u8 {
    let mut cells = digits(pattern).to_vec();
    cells.insert(TAPS / 2, 0);
    if cells[REACH + distance] != 0 {
        return NO_LINK;
    }
    let open_fives = cells[distance..].windows(5).filter(|five| !five.contains(&BLOCKED.into()));
    let stones: Vec<usize> = open_fives.map(|five| five.iter().filter(|&&cell| cell == usize::from(OWN)).count()).collect();
    let Some(&most) = stones.iter().max().filter(|&&most| most > 0) else { return NO_LINK };
    let has_several = stones.iter().filter(|&&count| count == most).count() > 1;
    ((2 * (most - 1) + usize::from(has_several)) * REACH + distance - 1) as u8
}

/// Its ends are places in the list of points that the network looks at.
#[derive(Clone, Copy, Default)]
pub struct Link {
    pub from: u16,
    pub to: u16,
    pub kind: u8,
}

/// The links of one position, for the mover's stones and for the opponent's.
#[derive(Clone)]
pub struct Links {
    links: [Box<[Link; MAX_LINKS]>; 2],
    counts: [usize; 2],
    /// Each slot's place among the points.
    places: Box<[u16; SLOTS]>,
}

impl Links {
    pub fn new() -> Self {
        let links = [(); 2].map(|()| Box::new([Link::default(); MAX_LINKS]));
        Self { links, counts: [0; 2], places: Box::new([ABSENT; SLOTS]) }
    }

    #[inline(always)]
    pub fn of(&self, side: usize) -> &[Link] {
        &self.links[side][..self.counts[side]]
    }

    /// Finds the links among `points`, each of which comes with the patterns of its lines for both sides.
    #[inline(always)]
    pub fn find(&mut self, points: &[(Point, [[u16; 4]; 2])]) {
        let onward = &**ONWARD;
        self.places.fill(ABSENT);
        for (place, (point, _)) in points.iter().enumerate() {
            self.places[point.slot()] = place as u16;
        }
        for (side, links) in self.links.iter_mut().enumerate() {
            let mut count = 0;
            // Line by line, so that links which follow each other seldom share an end.
            for line in 0..4 {
                for (from, (point, patterns)) in points.iter().enumerate() {
                    let kinds = onward[usize::from(patterns[side][line])];
                    for (distance, kind) in (1..).zip(kinds) {
                        // Whether there is a link cannot be predicted, so it is written down either way.
                        let to = self.places[point.along(line, distance).slot()];
                        links[count] = Link { from: from as u16, to, kind };
                        count += usize::from((kind != NO_LINK) & (to != ABSENT));
                    }
                }
            }
            self.counts[side] = count;
        }
    }
}
