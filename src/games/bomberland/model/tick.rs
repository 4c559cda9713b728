//! One tick of the rules. What looks like a mistake here is the official engine's behaviour.

use smallvec::SmallVec;

use super::{Action, Entity, Event, Kind, Order, UnitId, World};
use crate::grid::{Cell, Direction};

/// What a tick needs besides the world: chance, and somewhere to report to.
///
/// A real game has the engine's generators behind this. Search has a guess.
pub trait Fate {
    /// A random number from 0 up to 1.
    fn draw(&mut self) -> f64;

    /// Takes note of a change. An order is reported just before its effects.
    fn report(&mut self, event: Event);

    /// A cell for a pickup that appears by chance.
    fn spawn_site(&mut self, _world: &World) -> Option<Cell> {
        None
    }

    /// The engine strikes `cell` off its list of such sites once more, besides doing so for each new entity.
    fn reserve(&mut self, _cell: Cell) {}
}

impl World {
    /// Plays one tick. `orders` must be in order of arrival, with at most one for each unit, and
    /// none for a unit that [cannot act](super::Unit::can_act).
    pub fn step(&mut self, orders: &[Order], fate: &mut impl Fate) {
        self.tick += 1;
        let mut step = Step { now: self.tick, world: self, fate };
        step.spread_fire();
        step.run_timers();
        step.make_contact();
        step.spawn_by_chance();
        for &order in orders.iter().filter(|order| order.action == Action::Bomb) {
            step.place_bomb(order);
        }
        for &order in orders {
            step.detonate(order);
        }
        step.move_units(orders);
    }
}

struct Step<'a, F> {
    now: u32,
    world: &'a mut World,
    fate: &'a mut F,
}

impl<F: Fate> Step<'_, F> {
    fn spread_fire(&mut self) {
        let settings = self.world.settings();
        let Some(since) = self.now.checked_sub(settings.game_duration_ticks) else { return };
        let interval = settings.fire_spawn_interval_ticks;
        if since % interval == 0
            && let Some(&cell) = self.world.fire_order().get((since / interval) as usize)
        {
            if let Some(bomb) = self.remove(cell).filter(|entity| entity.kind == Kind::Bomb) {
                self.explode(bomb);
            }
            self.put(Entity::new(Kind::Flame, cell, self.now));
        }
    }

    /// The list is made in advance, so a due bomb that another has just set off explodes twice.
    fn run_timers(&mut self) {
        let due = self.world.timed().filter(|listed| listed.entity.expires <= self.now);
        let mut due: SmallVec<[_; 8]> = due.copied().collect();
        due.sort_unstable_by_key(|listed| listed.place);
        for entity in due.iter().map(|listed| listed.entity) {
            self.remove(entity.cell());
            if entity.kind == Kind::Bomb {
                self.explode(entity);
            }
        }
    }

    fn make_contact(&mut self) {
        let touched = self.world.units.iter().filter_map(|unit| Some((self.world.listed(unit.cell)?, unit.id)));
        let mut contacts: SmallVec<[_; 6]> =
            touched.map(|(listed, id)| (listed.place, listed.entity.kind, id)).collect();
        contacts.sort_unstable_by_key(|&(place, ..)| place);
        for &(_, kind, id) in &contacts {
            let finder = &mut self.world.units[id.index()];
            let cell = finder.cell;
            match kind {
                Kind::Flame => self.hurt(id),
                Kind::BlastPowerup => {
                    finder.blast_diameter = finder.blast_diameter.saturating_add(2);
                    self.fate.report(Event::Unit(*finder));
                }
                Kind::Ammo => {
                    finder.bombs = finder.bombs.saturating_add(1);
                    self.fate.report(Event::Unit(*finder));
                }
                Kind::FreezePowerup => self.freeze_an_enemy_of(id),
                Kind::Metal | Kind::Wood | Kind::Ore | Kind::Bomb => {}
            }
            if kind.is_pickup() {
                self.remove(cell);
            }
        }
    }

    fn freeze_an_enemy_of(&mut self, finder: UnitId) {
        let enemies: SmallVec<[UnitId; 8]> = self.world.living(finder.team().other()).map(|unit| unit.id).collect();
        if !enemies.is_empty() {
            let victim = enemies[(self.fate.draw() * enemies.len() as f64) as usize];
            self.world.units[victim.index()].stunned = self.now + self.world.settings().freeze_debuff_duration_ticks;
            self.fate.report(Event::Unit(*self.world.unit(victim)));
        }
    }

    fn spawn_by_chance(&mut self) {
        if self.fate.draw() < self.world.settings().entity_spawn_probability_per_tick
            && let Some(cell) = self.fate.spawn_site(self.world)
        {
            self.fate.reserve(cell);
            self.drop_pickup(cell);
        }
    }

    /// A bomb that is placed in a blast or in the fire goes off at once.
    fn place_bomb(&mut self, order: Order) {
        let unit = *self.world.unit(order.unit);
        let ground = self.world.entity(unit.cell).copied();
        let has_room = ground.is_none_or(|entity| entity.kind == Kind::Flame);
        if unit.bombs == 0 || self.world.spare_bombs(unit.id.team()) == 0 || !has_room {
            return;
        }
        self.fate.report(Event::Acted(order));
        self.remove(unit.cell);
        let fuse = self.world.settings().bomb_duration_ticks;
        let mut bomb = Entity::new(Kind::Bomb, unit.cell, self.now).lasting(fuse).owned_by(Some(unit.id));
        bomb.blast_diameter = unit.blast_diameter;
        self.fate.reserve(unit.cell);
        self.put(bomb);
        self.world.units[unit.id.index()].bombs -= 1;
        self.fate.report(Event::Unit(*self.world.unit(unit.id)));
        if let Some(flame) = ground {
            self.remove(unit.cell);
            self.explode(bomb);
            self.remove(unit.cell);
            let fire = Entity::new(Kind::Flame, unit.cell, self.now);
            self.put(if flame.is_fire() { fire } else { self.blast(unit.cell, flame.owner) });
        }
    }

    /// An order that names no bomb of that unit does nothing, but counts as a success.
    fn detonate(&mut self, order: Order) {
        let Action::Detonate(cell) = order.action else { return };
        let named = self.world.entity_at_index(self.world.index(cell));
        let bomb = named.filter(|entity| entity.kind == Kind::Bomb && entity.owner == Some(order.unit));
        if bomb.is_none_or(|bomb| self.now >= self.world.armed_at(&bomb)) {
            self.fate.report(Event::Acted(order));
            if let Some(bomb) = bomb {
                self.remove(bomb.cell());
                self.explode(bomb);
            }
        }
    }

    fn move_units(&mut self, orders: &[Order]) {
        let aim = |&order: &Order| match order.action {
            Action::Move(direction) => Some((order, self.world.unit(order.unit).cell.towards(direction, 1))),
            Action::Bomb | Action::Detonate(_) => None,
        };
        let moves: SmallVec<[_; 6]> = orders.iter().filter_map(aim).collect();
        for &(order, cell) in &moves {
            let rivals = moves.iter().filter(|&&(_, other)| self.world.index(other) == self.world.index(cell)).count();
            if rivals == 1 && self.world.is_walkable(cell) && self.world.unit_at(cell).is_none() {
                self.world.units[order.unit.index()].cell = cell;
                self.fate.report(Event::Acted(order));
            }
        }
    }

    fn explode(&mut self, bomb: Entity) {
        self.strike(bomb.cell(), bomb.owner);
        for direction in [Direction::North, Direction::South, Direction::West, Direction::East] {
            for cell in (1..=bomb.reach()).map(|steps| bomb.cell().towards(direction, steps)) {
                if !self.world.contains(cell) || !self.strike(cell, bomb.owner) {
                    break;
                }
            }
        }
    }

    /// Hits whatever is on `cell`, and returns whether the ray goes on.
    fn strike(&mut self, cell: Cell, owner: Option<UnitId>) -> bool {
        if let Some(unit) = self.world.unit_at(cell) {
            self.hurt(unit.id);
        }
        let Some(mut entity) = self.world.entity(cell).copied() else {
            self.fate.reserve(cell);
            self.put(self.blast(cell, owner));
            return true;
        };
        match entity.kind {
            Kind::Flame => {
                self.remove(cell);
                let fire = Entity::new(Kind::Flame, cell, self.now).owned_by(owner);
                self.put(if entity.is_fire() { fire } else { self.blast(cell, owner) });
            }
            Kind::Metal => {}
            _ => {
                entity.hp = entity.hp.saturating_sub(1);
                self.world.set(entity);
                self.fate.report(Event::Damaged(entity));
                if entity.hp == 0 {
                    self.destroy(entity);
                }
            }
        }
        entity.kind == Kind::Flame
    }

    fn destroy(&mut self, entity: Entity) {
        self.remove(entity.cell());
        if entity.kind == Kind::Bomb {
            self.explode(entity);
        } else if entity.kind.is_block()
            && self.fate.draw() < self.world.settings().object_destruction_item_drop_probability
        {
            self.drop_pickup(entity.cell());
        }
    }

    fn drop_pickup(&mut self, cell: Cell) {
        let draw = self.fate.draw();
        let settings = self.world.settings();
        let (kind, life) = if draw < settings.ammo_spawn_weighting {
            (Kind::Ammo, settings.ammo_duration_ticks)
        } else if draw < settings.ammo_spawn_weighting + settings.blast_powerup_spawn_weighting {
            (Kind::BlastPowerup, settings.blast_powerup_duration_ticks)
        } else {
            (Kind::FreezePowerup, settings.blast_powerup_duration_ticks)
        };
        self.put(Entity::new(kind, cell, self.now).lasting(life));
    }

    fn hurt(&mut self, id: UnitId) {
        let protected_until = self.now + self.world.settings().invulnerability_ticks;
        let unit = &mut self.world.units[id.index()];
        if unit.invulnerable < self.now {
            unit.hp = unit.hp.saturating_sub(1);
            unit.invulnerable = protected_until;
            self.fate.report(Event::Unit(*unit));
        }
    }

    fn blast(&self, cell: Cell, owner: Option<UnitId>) -> Entity {
        Entity::new(Kind::Flame, cell, self.now).lasting(self.world.settings().blast_duration_ticks).owned_by(owner)
    }

    fn put(&mut self, entity: Entity) {
        self.world.set(entity);
        self.fate.report(Event::Spawned(entity));
    }

    fn remove(&mut self, cell: Cell) -> Option<Entity> {
        let removed = self.world.clear(cell)?;
        self.fate.report(Event::Expired(cell));
        Some(removed.entity)
    }
}
