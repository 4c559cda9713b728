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
        (self.lead.iter().zip(WEIGHTS).map(|(lead, weight)| lead * weight).sum::<i32>() as f32 * self.scale()) as i32
    }
}

/// Divides the board, less the `filled` cells, between `head` and the `enemies`. `first` says who
/// gets a cell that both reach at once: `Less` for us, `Greater` for them, `Equal` for neither.
#[multiversion(targets("x86_64+avx512f+avx512bw+avx512vl+avx512vpopcntdq", "x86_64+avx2+popcnt"))]
pub fn split<W: Row, const L: usize, const K: usize>(
    free: &Plane<W, L, K>,
    head: Cell,
    enemies: &[Cell],
    first: Ordering,
    chambers: &mut Chambers,
) -> Split {
    let (our_head, their_heads) =
        (Plane::only(head), enemies.iter().fold(Plane::empty(), |all, &enemy| all.or(Plane::only(enemy))));
    // Each side's flood goes on through the cells that both reach at once, so these pick them out.
    let (mut ours, mut theirs, mut open) = (our_head, their_heads, *free);
    let mut near = 0;
    for step in 0.. {
        let before = open;
        for _ in 0..2 {
            (ours, theirs) = (ours.or(ours.around().and(open)), theirs.or(theirs.around().and(open)));
            open = open.without(ours.or(theirs));
        }
        if step < NEAR / 2 {
            near = ours.len() - theirs.len();
        }
        if before.without(open).is_empty() {
            break;
        }
    }

    let (ours, theirs) = (ours.and(*free), theirs.and(*free));
    let (our_reach, their_reach) = (ours.or(our_head).around(), theirs.or(their_heads).around());
    let apart = ours.and(their_reach).or(theirs.and(our_reach)).is_empty();
    let regions = [
        (if first.is_lt() { ours } else { ours.without(theirs) }, our_head, Some(head), their_reach),
        (
            if first.is_gt() { theirs } else { theirs.without(ours) },
            their_heads,
            (enemies.len() == 1).then(|| enemies[0]),
            our_reach,
        ),
    ];
    let (mut lead, mut cells) = ([0; FEATURES.len()], 0);
    for ((region, head, start, front), sign) in regions.into_iter().zip([1, -1]) {
        let [left, _, up, _] = region.shifted();
        let (size, across) = (region.len(), region.and(left));
        let mut core = region;
        for _ in 0..DEAD_END_LENGTH {
            let [a, b, c, d] = core.or(head).shifted();
            core = core.and(a.and(b).or(c.and(d)).or(a.or(b).and(c.or(d))).or(front));
        }
        let blocks = across.and(across.shifted()[2]);
        let has_side_rooms = blocks.without(home_chamber(region, head)).len() > STRAY_BLOCKS;
        let left_out = match start {
            Some(start) if has_side_rooms && !apart => (core.len() - chambers.bound(&region.bitboard(), start)).max(0),
            _ => 0,
        };
        let counts = [
            size,
            across.len() + region.and(up).len(),
            core.len(),
            blocks.len(),
            near * i32::from(sign > 0),
            region.without(front).len(),
            left_out,
        ];
        lead.iter_mut().zip(counts).for_each(|(lead, count)| *lead += sign * count);
        cells += size;
    }
    Split { lead, cells, apart }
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
    let south_east = region.and(east).and(region.and(east).shifted()[2]);
    let [_, south_west, _, north_east] = south_east.shifted();
    let north_west = south_west.shifted()[3];
    let corridors = (east.without(north_east.or(south_east)).or(west.without(north_west.or(south_west))))
        .or(south.without(south_east.or(south_west)).or(north.without(north_east.or(north_west))));
    let [falling, rising] = [(north_west, south_east), (north_east, south_west)];
    let pinches = falling
        .0
        .and(falling.1)
        .without(rising.0.or(rising.1))
        .or(rising.0.and(rising.1).without(falling.0.or(falling.1)));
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
