//! The 16 by 16 cells around a unit, as bitboards that fit one vector register.
//!
//! That is the whole of the usual board. On a larger one, what lies outside counts as wall.

use crate::{
    bomberland::World,
    grid::{Cell, plane::Plane},
};

const SIDE: i32 = 16;
/// The fire is tabulated for this many ticks ahead.
const FIRE_AHEAD: usize = 64;
/// Enough bits to number the cells of the largest board.
const RANK_BITS: usize = 12;

/// A set of cells of one window.
pub type Patch = Plane<u16, 16, 1>;

pub struct Window {
    origin: Cell,
    now: u32,
    /// The cells with neither a block nor the edge, when the window was made.
    pub clear: Patch,
    /// The cells on fire in each tick from `now` on.
    burning: Vec<Patch>,
    /// For each bit of a cell's place in the fire's order, the cells that have it set.
    ranks: [Patch; RANK_BITS],
    first_fire: u32,
    fire_interval: u32,
    /// The tick in which the last cell of the board catches fire.
    pub last_fire: u32,
}

impl Window {
    pub fn around(world: &World, centre: Cell) -> Self {
        let settings = world.settings();
        let start = |centre: i32, side: u8| (centre - SIDE / 2).min(i32::from(side) - SIDE).max(0);
        let origin = Cell::new(start(centre.x, settings.map_width), start(centre.y, settings.map_height));
        let mut window = Self {
            origin,
            now: world.tick(),
            clear: Patch::empty(),
            burning: vec![Patch::empty(); FIRE_AHEAD],
            ranks: [Patch::empty(); RANK_BITS],
            first_fire: settings.game_duration_ticks,
            fire_interval: settings.fire_spawn_interval_ticks,
            last_fire: world.fire_tick(world.fire_order()[world.fire_order().len() - 1]),
        };
        let cells = itertools::iproduct!(0..SIDE, 0..SIDE).map(|(x, y)| Cell::new(origin.x + x, origin.y + y));
        for cell in cells.filter(|&cell| world.contains(cell)) {
            window.add(world, cell);
        }
        // A cell that has caught fire burns for good.
        for wait in 1..FIRE_AHEAD {
            window.burning[wait] = window.burning[wait].or(window.burning[wait - 1]);
        }
        window
    }

    /// Enters `cell` in each patch that it belongs to, but in `burning` only for the tick when it catches fire.
    #[inline]
    fn add(&mut self, world: &World, cell: Cell) {
        let only = self.only(cell);
        if world.entity(cell).is_none_or(|entity| !entity.kind.is_block()) {
            self.clear = self.clear.or(only);
        }
        let fire_tick = world.fire_tick(cell);
        let rank = (fire_tick - self.first_fire) / self.fire_interval;
        for (bit, patch) in self.ranks.iter_mut().enumerate() {
            if rank >> bit & 1 == 1 {
                *patch = patch.or(only);
            }
        }
        if let Some(patch) = self.burning.get_mut(fire_tick.saturating_sub(self.now) as usize) {
            *patch = patch.or(only);
        }
    }

    fn local(&self, cell: Cell) -> Option<Cell> {
        let local = Cell::new(cell.x - self.origin.x, cell.y - self.origin.y);
        (((local.x | local.y) as u32) < SIDE as u32).then_some(local)
    }

    /// The patch of one cell, which is empty if that lies outside.
    #[inline(always)]
    pub fn only(&self, cell: Cell) -> Patch {
        match self.local(cell) {
            Some(local) => Patch::only(local),
            None => Patch::empty(),
        }
    }

    pub fn holds(&self, patch: &Patch, cell: Cell) -> bool {
        self.local(cell).is_some_and(|local| patch.contains(local))
    }

    pub fn cells(&self, patch: Patch) -> Vec<Cell> {
        patch.bitboard().iter().map(|local| Cell::new(local.x + self.origin.x, local.y + self.origin.y)).collect()
    }

    #[inline(always)]
    pub fn burning(&self, tick: u32) -> Patch {
        self.burning[((tick - self.now) as usize).min(FIRE_AHEAD - 1)]
    }

    /// The tick in which the fire takes the last of `cells`.
    #[inline(always)]
    pub fn last_to_burn(&self, mut cells: Patch) -> u32 {
        let mut rank = 0;
        for bit in (0..RANK_BITS).rev() {
            let later = cells.and(self.ranks[bit]);
            if !later.is_empty() {
                cells = later;
                rank |= 1 << bit;
            }
        }
        self.first_fire + rank * self.fire_interval
    }
}

/// The cells that bombs on `sources` hit, if their blasts go `reach` cells each way over `clear`.
#[inline(always)]
pub fn blast_zone(sources: Patch, reach: i32, clear: Patch) -> Patch {
    let mut rays = [sources; 4];
    let mut zone = sources;
    for _ in 0..reach.min(SIDE) {
        for (direction, ray) in rays.iter_mut().enumerate() {
            *ray = ray.shifted()[direction].and(clear);
            zone = zone.or(*ray);
        }
    }
    zone
}

/// The cells within no steps of `start` over `open`, then within one, and so on while that grows.
pub fn flood(start: Patch, open: Patch) -> impl Iterator<Item = Patch> {
    std::iter::successors(Some(start), move |reached| {
        let new = reached.around().and(open).without(*reached);
        (!new.is_empty()).then(|| reached.or(new))
    })
}
