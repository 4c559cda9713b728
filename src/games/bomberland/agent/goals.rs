//! What one unit could be doing, each with its next move and what that move is worth.
//!
//! Worths are in hundredths of a hit point, like the look-ahead's scores, so that they can be set
//! against a risk.

use std::cmp::Reverse;

use itertools::Itertools;

use super::{
    danger::Danger,
    routes::{Routes, step, ticks_to_enter, tunnel},
    skirmish::{MoveValue, UnitMove},
    window::{Patch, blast_zone, flood},
};
use crate::{
    bomberland::{Action, Entity, Kind, Unit, UnitId},
    grid::{Cell, Direction},
    search::Score,
};

const FLEE: Score = 30;
/// Setting off a bomb that breaks blocks.
const DETONATE: Score = 36;
/// Setting off one that only takes up a place.
const DETONATE_IDLE: Score = 20;
const FREEZE: f32 = 60.0;
const WIDER_BLAST: f32 = 30.0;
/// A bomb that breaks one block.
const MINE: f32 = 14.0;
/// Bombing an enemy who stays frozen long enough.
const AMBUSH: Score = 70;
/// Bombing one who nearly does.
const LATE_AMBUSH: Score = 22;
/// A detonation that gains less than this at once is no attack.
const NOTICEABLE: Score = 8;
/// Closing in on an enemy.
const APPROACH: Score = 4;
/// Doing so when we are about to collect a freeze.
const APPROACH_WITH_FREEZE: Score = 16;
/// Making for the centre with no time to spare.
const RUSH: f32 = 45.0;
/// With more ticks to spare than this, there is no rush.
const RUSH_TICKS: f32 = 150.0;
/// The best cell, and each next best, should be held this many ticks before the last one burns.
const CENTRE_LEADS: [u32; 3] = [130, 70, 40];
/// So many ways to such a cell are tried, if the first block on one cannot be bombed.
const TUNNELS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Goal {
    Attack(UnitId),
    /// Place a bomb on this cell, or set off the one there.
    Mine(Cell),
    Collect(Cell),
    /// Get to one of the last cells to burn, and stay.
    Hold(Cell),
    /// Leave the zone of a bomb.
    Flee,
    /// Do something for what the look-ahead makes of it.
    Improvise,
}

#[derive(Clone, Copy, Debug)]
pub struct Proposal {
    pub goal: Goal,
    pub step: UnitMove,
    pub worth: Score,
    /// Whether it will use one of the team's bombs soon.
    pub needs_bomb: bool,
}

impl Proposal {
    pub fn new(goal: Goal, step: UnitMove, worth: Score) -> Self {
        Self { goal, step, worth, needs_bomb: false }
    }
}

/// A bomb or a detonation that gains at once. The search alone would put it off for as long as it can.
pub fn strike(enemy: UnitId, values: &[MoveValue]) -> Option<Proposal> {
    let is_attack = |value: &&MoveValue| matches!(value.step, Some(Action::Bomb | Action::Detonate(_)));
    let best = values.iter().filter(is_attack).max_by_key(|value| value.at_once)?;
    let best_otherwise = values.iter().filter(|value| !is_attack(value)).map(|value| value.at_once).max()?;
    let gain = best.at_once - best_otherwise;
    let worth = match best.step {
        Some(Action::Bomb) if gain >= LATE_AMBUSH => gain,
        // A trapped enemy counts as nearly hit already, so the hit itself seems to gain little.
        Some(Action::Detonate(_)) if gain >= NOTICEABLE => gain.max(DETONATE),
        _ => return None,
    };
    Some(Proposal::new(Goal::Attack(enemy), best.step, worth.min(AMBUSH)))
}

/// The goals that `unit` can make progress on. If one comes twice, the first is the better.
pub fn propose(danger: &Danger, unit: &Unit, shunned: &[Cell]) -> Vec<Proposal> {
    let proposer = Proposer { danger, unit, routes: Routes::new(danger, unit) };
    let pickups = proposer.collect();
    let attacks = proposer.attack();
    itertools::chain!(proposer.flee(), proposer.detonate(), pickups, attacks, proposer.hold(shunned), proposer.mine())
        .collect()
}

/// The way to place a bomb.
struct Placement {
    proposal: Proposal,
    /// The ticks until the unit is on the spot.
    ticks: usize,
}

/// Has one method for each kind of goal.
struct Proposer<'a> {
    danger: &'a Danger<'a>,
    unit: &'a Unit,
    routes: Routes<'a>,
}

impl Proposer<'_> {
    fn flee(&self) -> Option<Proposal> {
        let Danger { world, window, open, zones, .. } = *self.danger;
        if !window.holds(&zones, self.unit.cell) {
            return None;
        }
        let shelters = self.routes.within(open.without(zones).without(window.burning(world.tick() + 20)), 8);
        let ways = shelters.take(4).filter_map(|(cell, _)| {
            let (step, ticks) = self.routes.to(cell)?;
            Some((step, ticks, world.fire_tick(cell)))
        });
        let (step, ..) = ways.min_by_key(|&(_, ticks, fire_tick)| (ticks, Reverse(fire_tick)))?;
        Some(Proposal::new(Goal::Flee, step, FLEE))
    }

    fn detonate(&self) -> impl Iterator<Item = Proposal> {
        let Danger { world, window, .. } = *self.danger;
        let enemies = self.danger.occupied_by(self.unit.id.team().other());
        let armed = |bomb: &Entity| bomb.owner == Some(self.unit.id) && world.armed_at(bomb) <= world.tick() + 1;
        self.danger.charges.iter().filter(move |charge| armed(&charge.bomb)).filter_map(move |charge| {
            let cell = charge.bomb.cell();
            let near = flood(charge.zone, self.danger.open).take(3).last()?;
            let spoils_a_pickup = world.transient().any(|entity| {
                entity.kind.is_pickup()
                    && window.holds(&charge.zone, entity.cell())
                    && !self.enemy_is_nearer(entity.cell())
            });
            let breaks_a_block = self.struck(cell, charge.bomb.reach()).any(|entity| entity.kind.is_block());
            let keeps_an_enemy_out = !near.and(enemies).is_empty();
            if spoils_a_pickup || (keeps_an_enemy_out && !breaks_a_block) {
                return None;
            }
            let worth = if breaks_a_block { DETONATE } else { DETONATE_IDLE };
            Some(Proposal::new(Goal::Mine(cell), Some(Action::Detonate(cell)), worth))
        })
    }

    fn collect(&self) -> Vec<Proposal> {
        let world = self.danger.world;
        let propose = |pickup: &Entity| {
            let cell = pickup.cell();
            let (step, ticks) =
                self.routes.to(cell).filter(|_| cell != self.unit.cell && !self.enemy_is_nearer(cell))?;
            let worth = match pickup.kind {
                Kind::FreezePowerup => FREEZE,
                Kind::BlastPowerup => WIDER_BLAST / (1.0 + (self.unit.reach() - 3).max(0) as f32),
                _ => 2.0 * WIDER_BLAST / (1.0 + self.unit.bombs as f32),
            };
            let is_in_time = world.tick() + ticks as u32 + 1 < pickup.expires.min(world.fire_tick(cell));
            is_in_time.then(|| Proposal::new(Goal::Collect(cell), step, discounted(worth, ticks)))
        };
        let pickups = world.transient().filter(|entity| entity.kind.is_pickup());
        pickups.sorted_by_key(|pickup| pickup.cell().distance(self.unit.cell)).take(4).filter_map(propose).collect()
    }

    fn attack(&self) -> Vec<Proposal> {
        let world = self.danger.world;
        let is_our_freeze =
            |entity: &Entity| entity.kind == Kind::FreezePowerup && !self.enemy_is_nearer(entity.cell());
        let worth = if world.transient().any(is_our_freeze) { APPROACH_WITH_FREEZE } else { APPROACH };
        let enemies = world.living(self.unit.id.team().other());
        enemies.filter_map(|enemy| self.ambush(enemy).or_else(|| self.approach(enemy, worth))).collect()
    }

    /// Bombing `enemy` while it is frozen.
    fn ambush(&self, enemy: &Unit) -> Option<Proposal> {
        let Danger { world, window, clear, .. } = *self.danger;
        let frozen_for = (enemy.stunned + 1).checked_sub(world.tick()).filter(|_| enemy.stunned > 0)?;
        let spots = blast_zone(window.only(enemy.cell), self.unit.reach(), clear).without(window.only(enemy.cell));
        let Placement { proposal, ticks } = self.bomb_from(spots, Goal::Attack(enemy.id))?;
        let is_covered = window.holds(&self.danger.explosions(enemy.id.team(), enemy.stunned + 2), enemy.cell);
        let arming = world.settings().bomb_armed_ticks + 1;
        let ticks_needed = ticks as u32 + if is_covered { 2 * arming } else { arming };
        let worth = match ticks_needed.saturating_sub(frozen_for) {
            0 if !is_covered => AMBUSH,
            0..4 => LATE_AMBUSH,
            _ => return None,
        };
        Some(Proposal { worth, ..proposal })
    }

    /// Getting within three steps of `enemy`, which is `worth` so much on arrival.
    fn approach(&self, enemy: &Unit, worth: Score) -> Option<Proposal> {
        let near = flood(self.danger.window.only(enemy.cell), self.danger.open).take(4).last()?;
        let (cell, steps) = self.routes.within(near, 16).next()?;
        let (step, _) = self.routes.to(cell)?;
        Some(Proposal::new(Goal::Attack(enemy.id), step, discounted(worth as f32, steps / 2)))
    }

    fn hold(&self, shunned: &[Cell]) -> Vec<Proposal> {
        let world = self.danger.world;
        let can_have = |&&cell: &&Cell| {
            let is_metal = world.entity(cell).is_some_and(|entity| entity.kind == Kind::Metal);
            !is_metal
                && world.unit_at(cell).is_none_or(|other| other.is_alive() && other.id.team() == self.unit.id.team())
        };
        let propose = |(&target, lead): (&Cell, u32)| {
            let mut shunned = shunned.to_vec();
            (0..TUNNELS).find_map(|_| {
                let path = tunnel(world, self.unit, target, &shunned)?.nodes;
                let block =
                    path.iter().copied().find(|&cell| world.entity(cell).is_some_and(|entity| entity.kind.is_block()));
                shunned.extend(block);
                self.advance(Goal::Hold(target), &path, block, self.urgency(&path, lead))
            })
        };
        world.fire_order().iter().rev().filter(can_have).zip(CENTRE_LEADS).filter_map(propose).collect()
    }

    /// This grows as the time runs out to stay ahead of the fire on `path`, and to arrive `lead` ticks early.
    fn urgency(&self, path: &[Cell], lead: u32) -> Score {
        let Danger { world, window, .. } = *self.danger;
        let mut arrival = world.tick() as f32;
        let mut spare = f32::INFINITY;
        for (&from, &to) in path.iter().tuple_windows() {
            arrival += ticks_to_enter(world, to) as f32;
            spare = spare.min(world.fire_tick(from) as f32 - arrival);
        }
        spare = spare.min(window.last_fire as f32 - lead as f32 - arrival);
        let haste = (1.0 - spare / RUSH_TICKS).clamp(0.0, 1.0);
        3 + (RUSH * haste.powi(2)) as Score + lead as Score / 40
    }

    /// The next move along `path`, whose first obstacle is `block`. `None` if that cannot be bombed safely.
    fn advance(&self, goal: Goal, path: &[Cell], block: Option<Cell>, worth: Score) -> Option<Proposal> {
        let Danger { window, clear, zones, .. } = *self.danger;
        let Some(block) = block.filter(|&block| window.holds(&clear.around(), block)) else {
            let furthest = *path.iter().rev().find(|&&cell| self.routes.steps(cell).is_some())?;
            let through_fire = path.get(1).and_then(|&next| step(self.unit.cell, next));
            let step = self.routes.to(furthest).map_or(through_fire, |(step, _)| step);
            return Some(Proposal::new(goal, step, if window.holds(&zones, furthest) { worth / 2 } else { worth }));
        };
        if self.is_mined(block) {
            let worth = if window.holds(&zones, self.unit.cell) { 0 } else { worth.min(DETONATE_IDLE) };
            return Some(Proposal::new(goal, None, worth));
        }
        let spots = blast_zone(window.only(block), self.unit.reach(), clear).and(clear);
        Some(Proposal { worth, ..self.bomb_from(spots, goal)?.proposal })
    }

    fn mine(&self) -> impl Iterator<Item = Proposal> {
        let Danger { world, window, open, zones, .. } = *self.danger;
        let gain = |entity: &Entity| match entity.kind {
            kind if kind.is_pickup() => -1.5,
            Kind::Wood | Kind::Ore
                if !self.is_mined(entity.cell()) && world.fire_tick(entity.cell()) > world.tick() + 50 =>
            {
                1.0 / f32::from(entity.hp.max(1))
            }
            _ => 0.0,
        };
        let spots = self.routes.within(open.without(zones).without(window.burning(world.tick() + 40)), 14);
        let worth = |(spot, steps)| {
            (spot, discounted(MINE * self.struck(spot, self.unit.reach()).map(gain).sum::<f32>(), steps))
        };
        let best = spots.map(worth).filter(|&(_, worth)| worth > 0).sorted_by_key(|&(_, worth)| -worth).take(6);
        best.filter_map(|(spot, worth)| {
            Some(Proposal { worth, ..self.bomb_from(window.only(spot), Goal::Mine(spot))?.proposal })
        })
        .take(2)
    }

    /// The way to place a bomb on the nearest of `spots` from which it can get away.
    fn bomb_from(&self, spots: Patch, goal: Goal) -> Option<Placement> {
        let Danger { world, window, clear, open, zones, .. } = *self.danger;
        let others = world.units().iter().filter(|other| other.id != self.unit.id);
        let open = others.fold(open, |open, other| open.without(window.only(other.cell)));
        let has_shelter = |&(spot, steps): &(Cell, usize)| {
            let unsafe_cells = blast_zone(window.only(spot), self.unit.reach(), clear).or(zones);
            let unsafe_cells = unsafe_cells.or(window.burning(world.tick() + steps as u32 + 14));
            flood(window.only(spot), open).take(7).any(|near| !near.without(unsafe_cells).is_empty())
        };
        let mut spots = self.routes.within(spots.and(open).without(zones), 24).filter(has_shelter).take(2);
        let (step, ticks) = spots.find_map(|(spot, _)| self.routes.to(spot)).filter(|_| self.unit.bombs > 0)?;
        let is_ready =
            ticks == 0 && world.spare_bombs(self.unit.id.team()) > 0 && world.entity(self.unit.cell).is_none();
        let step = if is_ready { Some(Action::Bomb) } else { step };
        Some(Placement { proposal: Proposal { goal, step, worth: 0, needs_bomb: ticks <= 2 }, ticks })
    }

    /// The entities that a bomb on `spot` would damage.
    fn struck(&self, spot: Cell, reach: i32) -> impl Iterator<Item = &Entity> {
        let world = self.danger.world;
        let first_in_line = move |direction| {
            let line = (1..=reach).map(|steps| spot.towards(direction, steps)).take_while(|&cell| world.contains(cell));
            line.filter_map(|cell| world.entity(cell)).find(|entity| entity.kind != Kind::Flame)
        };
        Direction::ALL.into_iter().filter_map(first_in_line).filter(|entity| entity.hp > 0)
    }

    fn is_mined(&self, block: Cell) -> bool {
        self.danger
            .world
            .bombs()
            .any(|bomb| self.struck(bomb.cell(), bomb.reach()).any(|entity| entity.cell() == block))
    }

    /// Whether an enemy can be on `cell` before any of us.
    fn enemy_is_nearer(&self, cell: Cell) -> bool {
        let Danger { world, window, open, .. } = *self.danger;
        let arrival = |unit: &Unit| {
            let steps =
                flood(window.only(cell), open).position(|near| window.holds(&near.around().or(near), unit.cell));
            Some(steps? as u32 + (unit.stunned + 1).max(world.tick()))
        };
        let [ours, theirs] = [self.unit.id.team(), self.unit.id.team().other()]
            .map(|team| world.living(team).filter_map(arrival).min().unwrap_or(u32::MAX));
        theirs < ours || ours == u32::MAX
    }
}

/// What is `worth` so much on arrival is worth less for each step of a long way.
fn discounted(worth: f32, ticks: usize) -> Score {
    (worth * 10.0 / (10.0 + ticks as f32)).round() as Score
}
