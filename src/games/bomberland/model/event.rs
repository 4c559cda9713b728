//! What teams order, and what a tick reports.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Entity, Team, Unit, UnitId};
use crate::grid::{Cell, Direction};

/// What a unit can be told to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// Step to a neighbouring cell. North is the protocol's `up`.
    Move(Direction),
    /// Place a bomb where it stands.
    Bomb,
    /// Set off its own bomb on this cell.
    Detonate(Cell),
}

impl Action {
    /// The protocol's word for its direction, or else for its type.
    pub fn word(self) -> &'static str {
        match self {
            Self::Move(direction) => ["up", "right", "down", "left"][direction as usize],
            Self::Bomb => "bomb",
            Self::Detonate(_) => "detonate",
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.word())?;
        if let Self::Detonate(cell) = self { cell.fmt(f) } else { Ok(()) }
    }
}

/// An action for one unit. As JSON it is the message that an agent sends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "WireOrder", into = "WireOrder")]
pub struct Order {
    /// The unit.
    pub unit: UnitId,
    /// What it is to do.
    pub action: Action,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase", deny_unknown_fields)]
enum WireOrder {
    Move {
        #[serde(rename = "move")]
        word: String,
        unit_id: UnitId,
    },
    Bomb {
        unit_id: UnitId,
    },
    Detonate {
        coordinates: [serde_json::Number; 2],
        unit_id: UnitId,
    },
}

impl From<Order> for WireOrder {
    fn from(Order { unit: unit_id, action }: Order) -> Self {
        match action {
            Action::Move(_) => Self::Move { word: action.word().into(), unit_id },
            Action::Bomb => Self::Bomb { unit_id },
            Action::Detonate(cell) => Self::Detonate { coordinates: [cell.x.into(), cell.y.into()], unit_id },
        }
    }
}

impl TryFrom<WireOrder> for Order {
    type Error = &'static str;

    fn try_from(wire: WireOrder) -> Result<Self, Self::Error> {
        let (unit, action) = match wire {
            WireOrder::Move { word, unit_id } => {
                let action = Direction::ALL.map(Action::Move).into_iter().find(|action| action.word() == word);
                (unit_id, action.ok_or("expected up, down, left or right")?)
            }
            WireOrder::Bomb { unit_id } => (unit_id, Action::Bomb),
            WireOrder::Detonate { coordinates, unit_id } => {
                // JavaScript cannot tell 4.0 from 4, so agents that send it work on the official engine.
                let [x, y] = coordinates.map(|number| number.as_f64().filter(|number| number.fract() == 0.0));
                let (x, y) = x.zip(y).ok_or("expected whole coordinates")?;
                (unit_id, Action::Detonate(Cell::new(x as i32, y as i32)))
            }
        };
        Ok(Self { unit, action })
    }
}

/// One change to the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "WireEvent", into = "WireEvent")]
pub enum Event {
    /// An order succeeded.
    Acted(Order),
    /// A unit changed, other than by moving.
    Unit(Unit),
    /// An entity appeared, in place of any that was there.
    Spawned(Entity),
    /// The entity on this cell vanished.
    Expired(Cell),
    /// An entity lost a hit point.
    Damaged(Entity),
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
enum WireEvent {
    Unit { agent_id: Team, data: Order },
    UnitState { data: Unit },
    EntitySpawned { data: Entity },
    EntityExpired { data: Cell },
    EntityState { coordinates: Cell, updated_entity: Entity },
}

impl From<Event> for WireEvent {
    fn from(event: Event) -> Self {
        match event {
            Event::Acted(data) => Self::Unit { agent_id: data.unit.team(), data },
            Event::Unit(data) => Self::UnitState { data },
            Event::Spawned(data) => Self::EntitySpawned { data },
            Event::Expired(data) => Self::EntityExpired { data },
            Event::Damaged(entity) => Self::EntityState { coordinates: entity.cell(), updated_entity: entity },
        }
    }
}

impl From<WireEvent> for Event {
    fn from(wire: WireEvent) -> Self {
        match wire {
            WireEvent::Unit { data, .. } => Self::Acted(data),
            WireEvent::UnitState { data } => Self::Unit(data),
            WireEvent::EntitySpawned { data } => Self::Spawned(data),
            WireEvent::EntityExpired { data } => Self::Expired(data),
            WireEvent::EntityState { updated_entity, .. } => Self::Damaged(updated_entity),
        }
    }
}

/// All that happened in one tick.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tick {
    /// Its number, from 1.
    pub tick: u32,
    /// The changes, in the official order.
    pub events: Vec<Event>,
}
