//! All that both teams can see.

use std::sync::Arc;

use smallvec::SmallVec;

use super::{Action, Entity, Event, Kind, MAX_TICK, Settings, Team, Tick, Unit, UnitId, fire};
use crate::{
    grid::{Cell, Grid},
    text::InputError,
};

/// What never changes in one game.
#[derive(Debug)]
struct Fixed {
    settings: Settings,
    fire_order: Vec<Cell>,
    fire_ticks: Grid<u32>,
}

/// An entity with its place in the engine's list of entities, which settles the order of events.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listed {
    pub place: u32,
    pub entity: Entity,
}

/// The board and the units after some tick.
#[derive(Debug)]
pub struct World {
    fixed: Arc<Fixed>,
    width: u32,
    height: u32,
    pub(super) tick: u32,
    pub(super) units: Vec<Unit>,
    cells: Vec<Option<Listed>>,
    /// The cells whose entities expire, so that a tick need not look at the others.
    timed: SmallVec<[u16; 32]>,
    places_given: u32,
}

impl Clone for World {
    fn clone(&self) -> Self {
        Self {
            fixed: self.fixed.clone(),
            units: self.units.clone(),
            cells: self.cells.clone(),
            timed: self.timed.clone(),
            ..*self
        }
    }

    /// Allocates nothing, which search relies on.
    fn clone_from(&mut self, source: &Self) {
        if !Arc::ptr_eq(&self.fixed, &source.fixed) {
            self.fixed = source.fixed.clone();
        }
        self.width = source.width;
        self.height = source.height;
        self.tick = source.tick;
        self.places_given = source.places_given;
        self.units.clone_from(&source.units);
        self.cells.clone_from(&source.cells);
        self.timed.clone_from(&source.timed);
    }
}

impl World {
    /// The world after `tick`. The units must be in order of their letters, and the entities oldest first.
    ///
    /// # Errors
    ///
    /// Fails if a setting is out of range, a letter is missing, or anything is off the board.
    pub fn new(settings: Settings, tick: u32, units: Vec<Unit>, entities: &[Entity]) -> Result<Self, InputError> {
        settings.check()?;
        if !units.iter().map(|unit| unit.id.index()).eq(0..2 * usize::from(settings.units_per_agent)) {
            return Err(InputError::new("the units must be lettered from c on, with as many in each team"));
        }
        let width = settings.map_width.into();
        let height = settings.map_height.into();
        let fire_order = fire::spiral(width, height);
        let mut fire_ticks = Grid::filled(width, height, 0);
        for (&cell, number) in fire_order.iter().zip(0..) {
            fire_ticks[cell] = settings.game_duration_ticks + number * settings.fire_spawn_interval_ticks;
        }
        let events =
            units.iter().copied().map(Event::Unit).chain(entities.iter().copied().map(Event::Spawned)).collect();
        let mut world = Self {
            fixed: Arc::new(Fixed { settings, fire_order, fire_ticks }),
            width: width as u32,
            height: height as u32,
            tick: 0,
            units,
            cells: vec![None; width * height],
            timed: SmallVec::new(),
            places_given: 0,
        };
        world.apply(&Tick { tick, events })?;
        Ok(world)
    }

    /// The numbers in the rules.
    pub fn settings(&self) -> &Settings {
        &self.fixed.settings
    }

    /// The last tick that has finished.
    pub fn tick(&self) -> u32 {
        self.tick
    }

    /// Every unit, dead or alive, in order of their letters.
    pub fn units(&self) -> &[Unit] {
        &self.units
    }

    /// The unit with this letter, which must exist.
    pub fn unit(&self, id: UnitId) -> &Unit {
        &self.units[id.index()]
    }

    /// The living units of `team`.
    pub fn living(&self, team: Team) -> impl Iterator<Item = &Unit> + Clone {
        self.units[team as usize..].iter().step_by(2).filter(|unit| unit.is_alive())
    }

    /// The unit on `cell`, dead or alive.
    pub fn unit_at(&self, cell: Cell) -> Option<&Unit> {
        self.units.iter().find(|unit| unit.cell == cell)
    }

    /// Whether `cell` is on the board.
    pub fn contains(&self, cell: Cell) -> bool {
        (cell.x as u32) < self.width && (cell.y as u32) < self.height
    }

    /// The entity on `cell`.
    pub fn entity(&self, cell: Cell) -> Option<&Entity> {
        self.listed(cell).map(|listed| &listed.entity)
    }

    /// Every entity, oldest first.
    pub fn entities(&self) -> Vec<Entity> {
        let mut listed: Vec<_> = self.cells.iter().flatten().collect();
        listed.sort_unstable_by_key(|listed| listed.place);
        listed.into_iter().map(|listed| listed.entity).collect()
    }

    /// The entities that expire: bombs, blasts and pickups.
    pub fn transient(&self) -> impl Iterator<Item = &Entity> + Clone {
        self.timed().map(|listed| &listed.entity)
    }

    /// The bombs on the board.
    pub fn bombs(&self) -> impl Iterator<Item = &Entity> + Clone {
        self.transient().filter(|entity| entity.kind == Kind::Bomb)
    }

    /// How many more bombs `team` may have on the board.
    pub fn spare_bombs(&self, team: Team) -> u32 {
        let placed = self.bombs().filter(|bomb| bomb.owner.map(UnitId::team) == Some(team)).count();
        self.settings().maximum_concurrent_bombs.saturating_sub(placed as u32)
    }

    /// The first tick in which the owner of `bomb` can set it off.
    pub fn armed_at(&self, bomb: &Entity) -> u32 {
        bomb.created + self.settings().bomb_armed_ticks + 1
    }

    /// Whether `cell` is on the board and holds no block or bomb. A unit may be on it.
    pub fn is_walkable(&self, cell: Cell) -> bool {
        self.contains(cell) && self.entity(cell).is_none_or(|entity| entity.kind.is_walkable())
    }

    /// Every cell, in the order in which the fire takes them.
    pub fn fire_order(&self) -> &[Cell] {
        &self.fixed.fire_order
    }

    /// The tick in which the fire takes `cell`, which must be on the board.
    pub fn fire_tick(&self, cell: Cell) -> u32 {
        self.fixed.fire_ticks[cell]
    }

    /// Whether a team has no living unit.
    pub fn is_over(&self) -> bool {
        Team::BOTH.iter().any(|&team| self.living(team).next().is_none())
    }

    /// The only team that has a living unit.
    pub fn winner(&self) -> Option<Team> {
        Team::BOTH.into_iter().find(|&team| self.is_over() && self.living(team).next().is_some())
    }

    /// Follows a tick that was computed elsewhere.
    ///
    /// # Errors
    ///
    /// Fails if an event names a unit that does not exist, or a cell off the board.
    pub fn apply(&mut self, Tick { tick, events }: &Tick) -> Result<(), InputError> {
        if !(self.tick..=MAX_TICK).contains(tick) {
            return Err(InputError::new(format!("tick {tick} cannot follow tick {}", self.tick)));
        }
        self.tick = *tick;
        for (&event, number) in events.iter().zip(1..) {
            let fault = || format!("event {number} of tick {tick} names a cell or a unit that does not exist");
            self.apply_one(event).ok_or_else(|| InputError::new(fault()))?;
        }
        Ok(())
    }

    fn can_hold(&self, entity: &Entity) -> bool {
        self.contains(entity.cell()) && entity.owner.is_none_or(|owner| owner.index() < self.units.len())
    }

    /// `None` if `event` names a cell or a unit that does not exist.
    fn apply_one(&mut self, event: Event) -> Option<()> {
        match event {
            Event::Acted(order) => {
                let unit = *self.units.get(order.unit.index())?;
                let Action::Move(direction) = order.action else { return Some(()) };
                return self.apply_one(Event::Unit(Unit { cell: unit.cell.towards(direction, 1), ..unit }));
            }
            Event::Unit(unit) if self.contains(unit.cell) => *self.units.get_mut(unit.id.index())? = unit,
            Event::Spawned(entity) | Event::Damaged(entity) if self.can_hold(&entity) => self.set(entity),
            Event::Expired(cell) if self.contains(cell) => {
                self.clear(cell);
            }
            Event::Unit(_) | Event::Spawned(_) | Event::Damaged(_) | Event::Expired(_) => return None,
        }
        Some(())
    }

    /// The engine's number for `cell`. It does not check the range, so a cell just off the board
    /// has the number of one on the far side.
    pub(super) fn index(&self, cell: Cell) -> i64 {
        i64::from(cell.x) + i64::from(cell.y) * i64::from(self.width)
    }

    pub(super) fn entity_at_index(&self, index: i64) -> Option<Entity> {
        Some(self.cells.get(usize::try_from(index).ok()?)?.as_ref()?.entity)
    }

    pub(super) fn listed(&self, cell: Cell) -> Option<&Listed> {
        if self.contains(cell) { self.cells[self.index(cell) as usize].as_ref() } else { None }
    }

    pub(super) fn timed(&self) -> impl Iterator<Item = &Listed> + Clone {
        self.timed.iter().filter_map(|&index| self.cells[usize::from(index)].as_ref())
    }

    /// An entity that replaces another takes over its place in the list.
    pub(super) fn set(&mut self, entity: Entity) {
        self.places_given += 1;
        let place = self.clear(entity.cell()).map_or(self.places_given, |old| old.place);
        let index = self.index(entity.cell()) as usize;
        self.cells[index] = Some(Listed { place, entity });
        if entity.expires != Entity::NEVER {
            self.timed.push(index as u16);
        }
    }

    pub(super) fn clear(&mut self, cell: Cell) -> Option<Listed> {
        let index = self.index(cell) as usize;
        let old = self.cells[index].take()?;
        if old.entity.expires != Entity::NEVER {
            let position = self.timed.iter().position(|&timed| usize::from(timed) == index);
            self.timed.swap_remove(position.expect("every entity that expires is timed"));
        }
        Some(old)
    }
}
