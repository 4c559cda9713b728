//! What a unit is worth in a position: its hit points, less those that it is about to lose.
//!
//! Each unit is flooded through space and time twice. The first flood takes the others to stand
//! still, and finds whether it is trapped already. The second keeps off every cell that an enemy
//! could reach as soon, and finds whether it could be.

use multiversion::multiversion;
use smallvec::SmallVec;

use super::{
    danger::Danger,
    window::{Patch, Window, blast_zone},
};
use crate::{
    bomberland::{Team, Unit, World},
    search::Score,
};

/// One hit point. All other scores are shares of this.
pub const HIT: Score = 100;
/// A unit is worth this beyond its hit points, since it can still block and bomb.
const ALIVE: Score = 40;
/// It has no way out of a blast.
const TRAPPED: Score = 88;
/// An enemy could cut off its ways out.
const CUT_OFF: Score = 45;
/// An enemy could place a bomb that leaves it none.
const CORNERED: Score = 35;
/// This is divided by the cells that it can be sure of.
const CRAMPED: Score = 40;
const FROZEN: Score = 10;
/// The most that is charged for a refuge that burns early.
const EXPOSED: Score = 120;
/// A refuge that burns this many ticks before the last cell earns all of that charge.
const EXPOSED_TICKS: Score = 24;
/// The charge falls to a quarter when the refuge has this many ticks left.
const DISCOUNT_TICKS: Score = 30;
/// A bomb's arming time, and a little more.
const HORIZON: usize = 8;

/// One patch for each coming tick.
type Timeline = [Patch; HORIZON];

/// Where a unit could be after each tick, without being hurt.
struct Flight {
    reach: Timeline,
    caught: Option<Caught>,
}

/// How a unit is hurt whatever it does.
#[derive(Clone, Copy)]
enum Caught {
    /// By the fire alone, in this tick.
    ByFire(u32),
    ByBlast,
}

/// The end of a unit's first flood.
struct Escape<'a> {
    unit: &'a Unit,
    /// Where it could be at the horizon.
    room: Patch,
    caught: Option<Caught>,
}

/// The worth of each unit that is `wanted`, and 0 for the others.
#[multiversion(targets("x86_64+avx2+popcnt"))]
pub fn worths(world: &World, window: &Window, clear: &Patch, wanted: &dyn Fn(&Unit) -> bool) -> SmallVec<[Score; 6]> {
    let danger = Danger::new(world, window, *clear);
    let next = world.tick() + 1;
    let mut frozen = Patch::empty();
    for unit in world.units().iter().filter(|unit| !unit.can_act(next + 2)) {
        frozen = frozen.or(window.only(unit.cell));
    }
    let mut flames = [Patch::empty(); HORIZON];
    let mut deadly = [[Patch::empty(); HORIZON]; 2];
    for (ahead, tick) in (next..).take(HORIZON).enumerate() {
        let blasts = danger.blasts(tick);
        flames[ahead] = blasts.or(window.burning(tick));
        for team in Team::BOTH {
            deadly[team as usize][ahead] = blasts.or(danger.explosions(team, tick));
        }
    }

    // For each team, where its enemies could stand, and what they could hit by bombs in the flames.
    let mut barred = [[frozen; HORIZON]; 2];
    let mut threatened = deadly;
    let mut escapes = SmallVec::<[_; 6]>::new();
    for unit in world.units().iter().filter(|unit| unit.is_alive()) {
        let team = unit.id.team();
        let enemy = team.other();
        let flight = flee(&danger, unit, &[danger.occupied_by(enemy).or(frozen); HORIZON], &deadly[team as usize]);
        let mut here = window.only(unit.cell);
        for (ahead, tick) in (next..).take(HORIZON).enumerate() {
            let bomb_sites = here.and(flames[ahead]);
            if (ahead == 0 || tick <= unit.invulnerable + 1) && unit.can_act(tick) && !bomb_sites.is_empty() {
                threatened[enemy as usize][ahead] =
                    threatened[enemy as usize][ahead].or(blast_zone(bomb_sites, unit.reach(), *clear));
            }
            here = flight.reach[ahead];
            barred[enemy as usize][ahead] = barred[enemy as usize][ahead].or(here);
        }
        escapes.push(Escape { unit, room: here, caught: flight.caught });
    }

    let mut worths = SmallVec::from_elem(0, world.units().len());
    for escape in escapes.iter().filter(|escape| wanted(escape.unit)) {
        let unit = escape.unit;
        let team = unit.id.team() as usize;
        let loss = expected_loss(&danger, escape, &barred[team], &threatened[team]);
        let idle = if unit.can_act(next) { 0 } else { FROZEN };
        worths[unit.id.index()] = HIT * Score::from(unit.hp) + ALIVE + 3 * unit.reach().min(4) - idle - loss;
    }
    worths
}

/// The charge for the harm that awaits a unit, if enemies could stand on `barred` and hit `threatened`.
#[inline(always)]
fn expected_loss(danger: &Danger, escape: &Escape, barred: &Timeline, threatened: &Timeline) -> Score {
    let Escape { unit, room, caught } = *escape;
    // Nothing is known of a unit outside the window.
    if danger.window.only(unit.cell).is_empty() {
        return 0;
    }
    if let Some(Caught::ByFire(tick)) = caught {
        return exposure(danger, tick);
    }
    let sure = flee(danger, unit, barred, threatened);
    let own = sure.reach[HORIZON - 1];
    let refuge_burns = match sure.caught {
        Some(Caught::ByFire(tick)) => tick,
        _ => danger.window.last_to_burn(own),
    };
    let threat = if caught.is_some() || room.without(danger.zones).is_empty() {
        TRAPPED
    } else if matches!(sure.caught, Some(Caught::ByBlast)) || own.without(danger.zones).is_empty() {
        CUT_OFF
    } else {
        confinement(danger, unit, own, room, barred[HORIZON - 1])
    };
    threat + exposure(danger, refuge_burns.max(unit.invulnerable + 1))
}

/// Floods from `unit` through space and time, keeping off the cells that are `barred` or `deadly`.
#[inline(always)]
fn flee(danger: &Danger, unit: &Unit, barred: &Timeline, deadly: &Timeline) -> Flight {
    let mut here = danger.window.only(unit.cell);
    let mut flight = Flight { reach: [here; HORIZON], caught: None };
    for (ahead, tick) in (danger.world.tick() + 1..).take(HORIZON).enumerate() {
        if tick > unit.invulnerable && flight.caught.is_none() {
            let unburnt = here.without(danger.window.burning(tick));
            let unhurt = unburnt.without(deadly[ahead]);
            if unhurt.is_empty() {
                flight.caught = Some(if unburnt.is_empty() { Caught::ByFire(tick) } else { Caught::ByBlast });
            } else {
                here = unhurt;
            }
        }
        if unit.can_act(tick) {
            here = here.or(here.around().and(danger.open).without(barred[ahead]));
        }
        flight.reach[ahead] = here;
    }
    flight
}

/// The charge for being sure of only the cells `own`, out of `room`, when enemies can reach `theirs`.
#[inline(always)]
fn confinement(danger: &Danger, unit: &Unit, own: Patch, room: Patch, theirs: Patch) -> Score {
    let shelter = own.without(danger.zones);
    let front = own.around().and(theirs).without(own);
    if front.is_empty() {
        return 0;
    }
    let reach = danger.world.living(unit.id.team().other()).map(Unit::reach).max().unwrap_or(0);
    let is_cornered = shelter.without(blast_zone(front, reach, danger.clear)).is_empty();
    if is_cornered { CORNERED } else { CRAMPED / (shelter.len() + 1) - CRAMPED / (room.len() + 8) }
}

/// The charge for a unit that the fire reaches in `tick`. It is nothing for the last cell of all.
fn exposure(danger: &Danger, tick: u32) -> Score {
    let early = (i64::from(danger.window.last_fire) - i64::from(tick)).clamp(-100, EXPOSED_TICKS.into()) as Score;
    let left = tick.saturating_sub(danger.world.tick()).min(1000) as Score;
    EXPOSED * early * DISCOUNT_TICKS.pow(2) / (EXPOSED_TICKS * (DISCOUNT_TICKS + left).pow(2))
}
