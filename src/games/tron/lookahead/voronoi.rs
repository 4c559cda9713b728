//! The evaluation of a position in which the players can still meet.
//!
//! Both sides flood the board at the same pace, and each gets the cells that it reaches first.
//! A region is then judged by counts that say how much of it one walk could fill.

use std::cmp::Ordering;

use multiversion::multiversion;

use super::chambers::Chambers;
use crate::grid::{
    Cell,
    plane::{Plane, Row},
};

/// What is counted in each side's region, in the order of [`WEIGHTS`].
pub const FEATURES: [&str; 7] = [
    "cells",
    "edges",
    "cells off dead ends",
    "2x2 blocks",
    "cells near the head",
    "cells behind the front",
    "cells in chambers that one walk must leave out",
];

/// Log-odds of winning, in thousandths, for each unit by which one side's count exceeds the
/// other's, before division by the root of the cells in play. They come from logistic regression on
/// 1,500 games of self-play, which `examples/fit_tron.rs` repeats.
const WEIGHTS: [i32; FEATURES.len()] = [-1605, 611, -61, 72, -257, 1158, -534];

/// Chambers are worked out exactly only if more 2x2 blocks than this lie beyond a door.
const STRAY_BLOCKS: i32 = 2;
/// The cells that a side reaches in this many steps are near its head.
const NEAR: usize = 4;
/// A dead end is followed back this far.
const DEAD_END_LENGTH: usize = 3;

/// The two regions, compared.
#[derive(Clone, Copy, Debug)]
pub struct Split {
    /// Ours less theirs, for each of [`FEATURES`].
    pub lead: [i32; FEATURES.len()],
    /// The cells of both.
    pub cells: i32,
    /// Whether the sides can no longer meet.
    pub apart: bool,
}

impl Split {
    /// What the lead is multiplied by. The same lead is safer when less is left to play for.
    pub fn scale(&self) -> f32 {
        ((self.cells + 10) as f32).sqrt().recip()
    }

    /// About a thousand times the log-odds that we win.
    pub fn score(&self) -> i32 {
        let weighted: i32 = self.lead.iter().zip(WEIGHTS).map(|(lead, weight)| lead * weight).sum();
        (weighted as f32 * self.scale()) as i32
    }
}

/// Divides the `free` cells between `head` and the `enemies`. `first` says who
/// gets a cell that both reach at once: `Less` for us, `Greater` for them, `Equal` for neither.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vpopcntdq", "x86_64+avx2+popcnt"))]
pub fn split<W: Row, const L: usize, const K: usize>(
    free: &Plane<W, L, K>,
    head: Cell,
    enemies: &[Cell],
    first: Ordering,
    chambers: &mut Chambers,
) -> Split {
    let our_head = Plane::only(head);
    let their_heads = enemies.iter().fold(Plane::empty(), |all, &enemy| all.or(Plane::only(enemy)));
    let Floods { ours, theirs, near_lead } = flood(free, our_head, their_heads);
    let our_reach = ours.or(our_head).around();
    let their_reach = theirs.or(their_heads).around();
    let apart = ours.and(their_reach).or(theirs.and(our_reach)).is_empty();

    let our_region = Region {
        cells: if first.is_lt() { ours } else { ours.without(theirs) },
        heads: our_head,
        start: (!apart).then_some(head),
        front: their_reach,
        near: near_lead,
    };
    let their_region = Region {
        cells: if first.is_gt() { theirs } else { theirs.without(ours) },
        heads: their_heads,
        start: (!apart && enemies.len() == 1).then(|| enemies[0]),
        front: our_reach,
        near: 0,
    };
    let mut split = Split { lead: [0; FEATURES.len()], cells: 0, apart };
    for (region, sign) in [(our_region, 1), (their_region, -1)] {
        let counts @ [cells, ..] = region.features(chambers);
        for (lead, count) in split.lead.iter_mut().zip(counts) {
            *lead += sign * count;
        }
        split.cells += cells;
    }
    split
}

// All that follows is inlined into `split`, so that it is compiled for the same processors.

/// The free cells that each side reaches no later than the other.
struct Floods<W, const L: usize, const K: usize> {
    ours: Plane<W, L, K>,
    theirs: Plane<W, L, K>,
    /// Ours less theirs, after [`NEAR`] steps.
    near_lead: i32,
}

/// Floods from both sides at once. Each flood goes on through the cells that both reach together.
#[inline(always)]
fn flood<W: Row, const L: usize, const K: usize>(
    free: &Plane<W, L, K>,
    mut ours: Plane<W, L, K>,
    mut theirs: Plane<W, L, K>,
) -> Floods<W, L, K> {
    let mut open = *free;
    let mut near_lead = 0;
    // The steps are taken in pairs, which halves the tests for the end.
    for pair in 0.. {
        let before = open;
        for _ in 0..2 {
            ours = ours.or(ours.around().and(open));
            theirs = theirs.or(theirs.around().and(open));
            open = open.without(ours.or(theirs));
        }
        if pair < NEAR / 2 {
            near_lead = ours.len() - theirs.len();
        }
        if before.without(open).is_empty() {
            break;
        }
    }
    Floods { ours: ours.and(*free), theirs: theirs.and(*free), near_lead }
}

/// One side's Voronoi region.
struct Region<W, const L: usize, const K: usize> {
    cells: Plane<W, L, K>,
    heads: Plane<W, L, K>,
    /// The head to work out the chambers from, if the side has only one and can still meet the other.
    start: Option<Cell>,
    /// The cells beside the other side's.
    front: Plane<W, L, K>,
    /// Its count of cells near the head. Only the lead matters, so one side holds all of that.
    near: i32,
}

impl<W: Row, const L: usize, const K: usize> Region<W, L, K> {
    /// The count for each of [`FEATURES`].
    #[inline(always)]
    fn features(&self, chambers: &mut Chambers) -> [i32; FEATURES.len()] {
        let cells = self.cells;
        // An edge or a block is marked by its top left cell.
        let [left, _, up, _] = cells.shifted();
        let edges_across = cells.and(left);
        let edges_down = cells.and(up);
        let [_, _, edges_below, _] = edges_across.shifted();
        let blocks = edges_across.and(edges_below);

        let core = self.without_dead_ends();
        let has_side_rooms = blocks.without(home_chamber(cells, self.heads)).len() > STRAY_BLOCKS;
        let left_out = match self.start {
            Some(start) if has_side_rooms => (core.len() - chambers.bound(&cells.bitboard(), start)).max(0),
            _ => 0,
        };
        let edges = edges_across.len() + edges_down.len();
        let behind_front = cells.without(self.front).len();
        [cells.len(), edges, core.len(), blocks.len(), self.near, behind_front, left_out]
    }

    /// Peels off the cells with fewer than two neighbours, except on the front.
    #[inline(always)]
    fn without_dead_ends(&self) -> Plane<W, L, K> {
        let mut core = self.cells;
        for _ in 0..DEAD_END_LENGTH {
            let [east, west, south, north] = core.or(self.heads).shifted();
            let straight = east.and(west).or(south.and(north));
            let bend = east.or(west).and(south.or(north));
            core = core.and(straight.or(bend).or(self.front));
        }
        core
    }
}

/// The cells of `region` that can be reached from `head` without passing a door: a cell whose
/// neighbours do not all join up round it through 2x2 blocks.
#[inline(always)]
fn home_chamber<W: Row, const L: usize, const K: usize>(
    region: Plane<W, L, K>,
    head: Plane<W, L, K>,
) -> Plane<W, L, K> {
    // Each of these holds the cells that have a free neighbour, or a free block, on that side.
    let [east, west, south, north] = region.shifted();
    let edges_across = region.and(east);
    let [_, _, edges_below, _] = edges_across.shifted();
    let south_east = edges_across.and(edges_below);
    let [_, south_west, _, north_east] = south_east.shifted();
    let [_, _, _, north_west] = south_west.shifted();
    // A corridor leads to a neighbour with which the cell shares no block.
    let corridors_across = east.without(north_east.or(south_east)).or(west.without(north_west.or(south_west)));
    let corridors_down = south.without(south_east.or(south_west)).or(north.without(north_east.or(north_west)));
    let corridors = corridors_across.or(corridors_down);
    // At a pinch, two blocks touch only by their corners.
    let falling = north_west.and(south_east).without(north_east.or(south_west));
    let rising = north_east.and(south_west).without(north_west.or(south_east));
    let pinches = falling.or(rising);
    let open = region.without(corridors.or(pinches));

    let mut reached = head.around().and(region).around().and(open);
    loop {
        let before = reached;
        for _ in 0..3 {
            reached = reached.or(reached.around().and(open));
        }
        if reached.without(before).is_empty() {
            return reached.or(reached.around());
        }
    }
}
