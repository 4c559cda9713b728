//! Look-ahead on the model: one unit against the nearest enemies, as a game for alpha-beta.
//!
//! The unit chooses first in each tick and the enemies see its choice, so a trap counts only if it
//! is certain, and a threat if it is possible. All other units stand still, but set off a bomb
//! that would hit one of these.

use itertools::Itertools;
use smallvec::SmallVec;

use super::{
    danger::{Danger, Trigger},
    outlook::{HIT, worths},
    window::{Patch, Window, flood},
};
use crate::{
    bomberland::{Action, Event, Fate, Kind, Order, Unit, UnitId, World},
    grid::Direction,
    search::{AlphaBeta, Budget, Estimate, Game, Score, mix},
};

/// The nearest enemy takes part if it is within the first of these steps, and the next within the second.
const RANGES: [usize; 2] = [8, 4];
const MAX_TICKS: u16 = 6;
/// What an action would gain against enemies who stand still is divided by this, since they will not.
const PASSIVE_ENEMY_DISCOUNT: Score = 7;

/// An action, or waiting.
pub type UnitMove = Option<Action>;

/// Appends all that `unit` can usefully do in the next tick.
pub fn unit_moves(world: &World, unit: &Unit, moves: &mut Vec<UnitMove>) {
    let next = world.tick() + 1;
    moves.push(None);
    if !unit.can_act(next) {
        return;
    }
    let can_enter = |cell| world.is_walkable(cell) && world.unit_at(cell).is_none_or(|other| other.can_act(next));
    let steps = Direction::ALL.into_iter().filter(|&direction| can_enter(unit.cell.towards(direction, 1)));
    moves.extend(steps.map(|direction| Some(Action::Move(direction))));
    let has_room = world.entity(unit.cell).is_none_or(|entity| entity.kind != Kind::Bomb);
    if has_room && unit.bombs > 0 && world.spare_bombs(unit.id.team()) > 0 {
        moves.push(Some(Action::Bomb));
    }
    let armed = world.bombs().filter(|bomb| bomb.owner == Some(unit.id) && world.armed_at(bomb) <= next);
    moves.extend(armed.take(3).map(|bomb| Some(Action::Detonate(bomb.cell()))));
}

/// A world that search has reached.
#[derive(Clone)]
pub struct Scene {
    world: World,
    clear: Patch,
}

/// In search, blocks drop nothing.
struct NoDrops<'a> {
    window: &'a Window,
    clear: &'a mut Patch,
}

impl Fate for NoDrops<'_> {
    fn draw(&mut self) -> f64 {
        1.0 - f64::EPSILON
    }

    #[inline]
    fn report(&mut self, event: Event) {
        if let Event::Expired(cell) = event {
            *self.clear = self.clear.or(self.window.only(cell));
        }
    }
}

impl Scene {
    pub fn new(world: &World, window: &Window) -> Self {
        Self { world: world.clone(), clear: window.clear }
    }

    fn follow(&mut self, before: &Self, window: &Window, orders: &[Order]) {
        self.world.clone_from(&before.world);
        self.clear = before.clear;
        self.world.step(orders, &mut NoDrops { window, clear: &mut self.clear });
    }

    /// Every unit's worth and hit points after `orders`, if the other units wait.
    pub fn after(&self, window: &Window, orders: &[Order]) -> Vec<(Score, Unit)> {
        let mut next = self.clone();
        next.follow(self, window, orders);
        worths(&next.world, window, &next.clear, &|_| true)
            .into_iter()
            .zip(next.world.units().iter().copied())
            .collect()
    }
}

/// What a move is worth against the enemies' best replies.
pub struct MoveValue {
    pub step: UnitMove,
    /// After one tick.
    pub at_once: Score,
    /// As far as the search saw.
    pub in_the_end: Score,
}

/// The scene before one tick of the current line.
#[derive(Clone)]
struct Frame {
    scene: Scene,
    /// What the bystanders do in that tick, once it has been worked out.
    bystander_orders: Option<SmallVec<[Order; 2]>>,
}

/// One fighter's move in the current line.
struct Ply {
    step: UnitMove,
    /// The hash of the line up to here.
    key: u64,
}

pub struct Skirmish<'a> {
    window: &'a Window,
    /// Our unit, then the enemies.
    fighters: SmallVec<[UnitId; 3]>,
    frames: Vec<Frame>,
    line: Vec<Ply>,
    salt: u64,
}

impl<'a> Skirmish<'a> {
    /// `salt` must differ between skirmishes that share a searcher.
    pub fn new(danger: &Danger<'a>, unit: &Unit, salt: u64) -> Self {
        let Danger { world, window, .. } = *danger;
        let own_zones = danger.charges.iter().filter(|charge| charge.bomb.owner == Some(unit.id));
        let start = own_zones.fold(window.only(unit.cell), |start, charge| start.or(charge.zone));
        let steps = |enemy: &Unit| flood(start, danger.clear).position(|near| window.holds(&near, enemy.cell));
        let enemies = world.living(unit.id.team().other());
        let nearest =
            enemies.filter_map(|enemy| Some((steps(enemy)?, enemy.cell.distance(unit.cell), enemy.id))).sorted();
        let near = nearest.zip(RANGES).filter_map(|((steps, _, id), range)| (steps <= range).then_some(id));
        let fighters = [unit.id].into_iter().chain(near).collect();
        let frame = Frame { scene: Scene::new(world, window), bystander_orders: None };
        Self { window, fighters, frames: vec![frame; usize::from(MAX_TICKS) + 1], line: Vec::new(), salt }
    }

    /// The nearest enemy, if any takes part.
    pub fn nearest_enemy(&self) -> Option<UnitId> {
        self.fighters.get(1).copied()
    }

    fn has_enemy(&self) -> bool {
        self.nearest_enemy().is_some()
    }

    /// What each of the unit's `moves` is worth to its team, by a search of about `nodes` positions.
    pub fn values(&mut self, moves: &[UnitMove], searcher: &mut AlphaBeta, nodes: u64) -> Vec<MoveValue> {
        // Iterative deepening, a tick at a time. Only depths that were finished count.
        let max_ticks = if self.has_enemy() { MAX_TICKS } else { 2 };
        let mut scores_by_depth: Vec<Vec<Score>> = Vec::new();
        let mut spent = 0;
        for ticks in 1..=max_ticks {
            let search = |&step: &UnitMove| {
                let budget = if ticks == 1 { Budget::UNLIMITED } else { Budget::Nodes(nodes.saturating_sub(spent)) };
                self.play(step);
                let solution = searcher.search(self, ticks * self.plies_a_round() - 1, budget);
                self.undo(step);
                let solution = solution?;
                spent += solution.nodes;
                Some(if self.has_enemy() { -solution.score } else { solution.score })
            };
            let Some(scores) = moves.iter().map(search).collect() else { break };
            scores_by_depth.push(scores);
            // One more tick would not finish.
            if 4 * spent > nodes {
                break;
            }
        }
        let shallowest = &scores_by_depth[0];
        let deepest = &scores_by_depth[scores_by_depth.len() - 1];
        let value = |(&step, &at_once, &deep)| MoveValue { step, at_once, in_the_end: deep + self.side_effects(step) };
        itertools::izip!(moves, shallowest, deepest).map(value).collect()
    }

    /// What `step` does at once to the bystanders, whom the search does not count.
    fn side_effects(&self, step: UnitMove) -> Score {
        let unit = self.fighters[0];
        let effect = |(worth, other): (Score, Unit)| {
            let is_ours = other.id.team() == unit.team();
            let fights = self.fighters.contains(&other.id);
            let discounted = worth / PASSIVE_ENEMY_DISCOUNT;
            match (is_ours, fights) {
                (true, false) => worth,
                (true, true) => discounted,
                (false, false) => -HIT * Score::from(other.hp.max(0)) - discounted,
                (false, true) => -discounted,
            }
        };
        let order = step.map(|action| Order { unit, action });
        self.frames[0].scene.after(self.window, order.as_slice()).into_iter().map(effect).sum()
    }

    fn scene(&self) -> &Scene {
        &self.frames[self.line.len() / self.fighters.len()].scene
    }

    /// Runs the tick for which every fighter has just chosen.
    #[inline]
    fn run_tick(&mut self) {
        let count = self.fighters.len();
        let [before, after, ..] = &mut self.frames[self.line.len() / count - 1..] else {
            unreachable!("a frame for each tick that is searched")
        };
        let chosen = self.fighters.iter().zip(&self.line[self.line.len() - count..]);
        // The enemies' orders are taken to arrive first.
        let chosen = chosen.rev().filter_map(|(&unit, ply)| Some(Order { unit, action: ply.step? }));
        let bystanders =
            before.bystander_orders.get_or_insert_with(|| bystander_orders(&before.scene, self.window, &self.fighters));
        let orders: SmallVec<[Order; 6]> = chosen.chain(bystanders.iter().copied()).collect();
        after.scene.follow(&before.scene, self.window, &orders);
        after.bystander_orders = None;
    }
}

/// The orders by which bystanders would hit a fighter.
fn bystander_orders(scene: &Scene, window: &Window, fighters: &[UnitId]) -> SmallVec<[Order; 2]> {
    let next = scene.world.tick() + 1;
    let mut orders = SmallVec::<[Order; 2]>::new();
    if scene.world.bombs().all(|bomb| bomb.owner.is_some_and(|owner| fighters.contains(&owner))) {
        return orders;
    }
    let danger = Danger::new(&scene.world, window, scene.clear);
    let victims =
        fighters.iter().map(|&id| scene.world.unit(id)).filter(|unit| unit.is_alive() && unit.invulnerable < next);
    for (victim, charge) in victims.cartesian_product(&danger.charges) {
        if let Trigger { tick, order: Some(order) } = charge.earliest[victim.id.team() as usize]
            && tick <= next
            && window.holds(&charge.zone, victim.cell)
            && !fighters.contains(&order.unit)
            && orders.iter().all(|given| given.unit != order.unit)
        {
            orders.push(order);
        }
    }
    orders
}

impl Game for Skirmish<'_> {
    type Move = UnitMove;

    fn plies_a_round(&self) -> u16 {
        self.fighters.len() as u16
    }

    fn side(&self) -> bool {
        self.line.len().is_multiple_of(self.fighters.len())
    }

    /// The bystanders do not flee, so the game's end cannot be told from here.
    fn outcome(&self) -> Option<Score> {
        None
    }

    fn moves(&self, moves: &mut Vec<UnitMove>) {
        let world = &self.scene().world;
        unit_moves(world, world.unit(self.fighters[self.line.len() % self.fighters.len()]), moves);
    }

    fn play(&mut self, step: UnitMove) {
        let code = match step {
            None => 4,
            Some(Action::Move(direction)) => direction as u64,
            Some(Action::Bomb) => 5,
            Some(Action::Detonate(cell)) => 6 + (cell.y << 6 | cell.x) as u64,
        };
        self.line.push(Ply { step, key: mix(self.key() ^ code) });
        if self.side() {
            self.run_tick();
        }
    }

    fn undo(&mut self, _: UnitMove) {
        self.line.pop();
    }

    /// Ticks are searched whole, so our unit is always to choose here.
    fn evaluate(&mut self) -> Estimate {
        let Scene { world, clear } = self.scene();
        let worths = worths(world, self.window, clear, &|unit| self.fighters.contains(&unit.id));
        let ours = worths[self.fighters[0].index()];
        let theirs = worths.iter().sum::<Score>() - ours;
        Estimate { score: ours - theirs, settled: false }
    }

    /// Lines that transpose are not recognised. The table serves to order moves.
    fn key(&self) -> u64 {
        self.line.last().map_or(self.salt, |ply| ply.key)
    }
}
