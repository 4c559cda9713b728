//! Danger through time: where a unit would be hurt in each coming tick.
//!
//! An enemy sets off a bomb whenever that pays. So its zone is deadly from the first tick in which
//! that is possible until the blast of its own fuse has gone, and so is every zone chained to it.

use smallvec::SmallVec;

use super::window::{Patch, Window, blast_zone};
use crate::bomberland::{Action, Entity, Kind, Order, Team, World};

/// A bomb, and when it may explode.
#[derive(Clone, Copy)]
pub struct Charge {
    pub bomb: Entity,
    /// The cells that it hits. Pickups and other bombs are no shelter, since they may go first.
    pub zone: Patch,
    /// The tick in which a fuse or the fire sets it off.
    pub latest: u32,
    /// For each team, the first tick in which its enemy can have it explode.
    pub earliest: [Trigger; 2],
}

/// When a bomb can be made to explode, and by which order if it takes one.
#[derive(Clone, Copy)]
pub struct Trigger {
    pub tick: u32,
    pub order: Option<Order>,
}

/// The flames that vanish in one tick.
struct Blast {
    expires: u32,
    cells: Patch,
}

pub struct Danger<'a> {
    pub world: &'a World,
    pub window: &'a Window,
    /// The cells without blocks.
    pub clear: Patch,
    /// Those without bombs and dead units too.
    pub open: Patch,
    /// The cells that some bomb will hit.
    pub zones: Patch,
    pub charges: SmallVec<[Charge; 6]>,
    blasts: SmallVec<[Blast; 6]>,
}

impl<'a> Danger<'a> {
    #[inline(always)]
    pub fn new(world: &'a World, window: &'a Window, clear: Patch) -> Self {
        let mut danger = Self {
            world,
            window,
            clear,
            open: clear,
            zones: Patch::empty(),
            charges: SmallVec::new(),
            blasts: SmallVec::new(),
        };
        for unit in world.units().iter().filter(|unit| !unit.is_alive()) {
            danger.open = danger.open.without(window.only(unit.cell));
        }
        for entity in world.transient() {
            let cell = window.only(entity.cell());
            match entity.kind {
                Kind::Bomb => danger.add_charge(entity, cell),
                Kind::Flame => danger.add_flame(entity.expires, cell),
                _ => {}
            }
        }
        danger.chain_charges();
        danger
    }

    #[inline(always)]
    fn add_flame(&mut self, expires: u32, cell: Patch) {
        match self.blasts.iter_mut().find(|blast| blast.expires == expires) {
            Some(blast) => blast.cells = blast.cells.or(cell),
            None => self.blasts.push(Blast { expires, cells: cell }),
        }
    }

    #[inline(always)]
    fn add_charge(&mut self, &bomb: &Entity, cell: Patch) {
        let latest = bomb.expires.min(self.world.fire_tick(bomb.cell()));
        let mut earliest = [Trigger { tick: latest, order: None }; 2];
        if let Some(owner) = bomb.owner.map(|id| self.world.unit(id)).filter(|owner| owner.is_alive()) {
            let tick = self.world.armed_at(&bomb).max(owner.stunned + 2).min(latest);
            let order = Order { unit: owner.id, action: Action::Detonate(bomb.cell()) };
            earliest[owner.id.team().other() as usize] = Trigger { tick, order: (tick < latest).then_some(order) };
        }
        let zone = blast_zone(cell, bomb.reach(), self.clear);
        self.open = self.open.without(cell);
        self.zones = self.zones.or(zone);
        self.charges.push(Charge { bomb, zone, latest, earliest });
    }

    /// A bomb in the zone of another explodes no later than that one. This is repeated to a fixed point.
    fn chain_charges(&mut self) {
        let mut changed = true;
        while std::mem::take(&mut changed) {
            for (first, second) in itertools::iproduct!(0..self.charges.len(), 0..self.charges.len()) {
                if first != second && self.window.holds(&self.charges[first].zone, self.charges[second].bomb.cell()) {
                    let Charge { latest, earliest, .. } = self.charges[first];
                    let charge = &mut self.charges[second];
                    changed |= latest < charge.latest;
                    charge.latest = charge.latest.min(latest);
                    for (own, chained) in charge.earliest.iter_mut().zip(earliest) {
                        if chained.tick < own.tick {
                            *own = chained;
                            changed = true;
                        }
                    }
                }
            }
        }
    }

    /// The blasts of past explosions that still hurt in `tick`.
    #[inline(always)]
    pub fn blasts(&self, tick: u32) -> Patch {
        let mut cells = Patch::empty();
        for blast in self.blasts.iter().filter(|blast| blast.expires > tick) {
            cells = cells.or(blast.cells);
        }
        cells
    }

    /// Where bombs may hurt a unit of `team` in `tick`.
    #[inline(always)]
    pub fn explosions(&self, team: Team, tick: u32) -> Patch {
        let blast_ticks = self.world.settings().blast_duration_ticks;
        let mut cells = Patch::empty();
        for charge in &self.charges {
            if (charge.earliest[team as usize].tick..charge.latest + blast_ticks).contains(&tick) {
                cells = cells.or(charge.zone);
            }
        }
        cells
    }

    /// Where a unit of `team` must not be when `tick` begins.
    pub fn deadly(&self, team: Team, tick: u32) -> Patch {
        self.window.burning(tick).or(self.blasts(tick)).or(self.explosions(team, tick))
    }

    /// The cells of the living units of `team`.
    #[inline(always)]
    pub fn occupied_by(&self, team: Team) -> Patch {
        let mut cells = Patch::empty();
        for unit in self.world.living(team) {
            cells = cells.or(self.window.only(unit.cell));
        }
        cells
    }
}
