//! What a cell can hold besides a unit.

use serde::{Deserialize, Serialize};

use super::{MAX_TICK, Team, UnitId};
use crate::grid::Cell;

/// What an entity is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A block that only the fire destroys.
    #[serde(rename = "m")]
    Metal,
    /// A block that one blast destroys.
    #[serde(rename = "w")]
    Wood,
    /// A block that three blasts destroy.
    #[serde(rename = "o")]
    Ore,
    /// A bomb.
    #[serde(rename = "b")]
    Bomb,
    /// A blast, or the fire if it never expires.
    #[serde(rename = "x")]
    Flame,
    /// A pickup that widens its finder's blasts.
    #[serde(rename = "bp")]
    BlastPowerup,
    /// A pickup that freezes a random enemy.
    #[serde(rename = "fp")]
    FreezePowerup,
    /// A pickup of one bomb.
    #[serde(rename = "a")]
    Ammo,
}

impl Kind {
    /// Whether it is metal, wood or ore.
    pub const fn is_block(self) -> bool {
        matches!(self, Self::Metal | Self::Wood | Self::Ore)
    }

    /// Whether a unit can collect it.
    pub const fn is_pickup(self) -> bool {
        matches!(self, Self::BlastPowerup | Self::FreezePowerup | Self::Ammo)
    }

    /// Whether a unit can step onto it.
    pub const fn is_walkable(self) -> bool {
        !self.is_block() && !matches!(self, Self::Bomb)
    }
}

/// Something on a cell. It is small, because search copies a board of them for each position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Wire", into = "Wire")]
pub struct Entity {
    /// What it is.
    pub kind: Kind,
    /// The unit whose bomb it is, or came from.
    pub owner: Option<UnitId>,
    /// The blasts that destroy it, or 0 if none do.
    pub hp: u8,
    /// A bomb's diameter.
    pub blast_diameter: u16,
    /// The tick in which it appeared.
    pub created: u32,
    /// The tick in which it vanishes or explodes, or [`Entity::NEVER`].
    pub expires: u32,
    at: [u8; 2],
}

impl Entity {
    /// When blocks and the fire expire.
    pub const NEVER: u32 = u32::MAX;

    /// An undamaged entity without an owner, which never expires.
    pub fn new(kind: Kind, cell: Cell, created: u32) -> Self {
        let hp = match kind {
            Kind::Metal | Kind::Flame => 0,
            Kind::Ore => 3,
            _ => 1,
        };
        let at = [cell.x as u8, cell.y as u8];
        Self { kind, owner: None, hp, blast_diameter: 0, created, expires: Self::NEVER, at }
    }

    /// The same, to expire so many ticks after it appeared.
    #[must_use]
    pub fn lasting(self, ticks: u32) -> Self {
        Self { expires: self.created + ticks, ..self }
    }

    /// The same with this owner.
    #[must_use]
    pub fn owned_by(self, owner: Option<UnitId>) -> Self {
        Self { owner, ..self }
    }

    /// Where it is.
    pub fn cell(&self) -> Cell {
        self.at.map(i32::from).into()
    }

    /// The cells that a bomb's blast goes each way.
    pub fn reach(&self) -> i32 {
        reach(self.blast_diameter)
    }

    /// Whether it is part of the fire that ends the game.
    pub fn is_fire(&self) -> bool {
        self.kind == Kind::Flame && self.expires == Self::NEVER
    }
}

pub(super) fn reach(diameter: u16) -> i32 {
    (i32::from(diameter) - 1) / 2
}

#[derive(Serialize, Deserialize)]
struct Wire {
    created: u32,
    x: u8,
    y: u8,
    #[serde(rename = "type")]
    kind: Kind,
    #[serde(skip_serializing_if = "Option::is_none")]
    unit_id: Option<UnitId>,
    #[serde(skip_serializing_if = "Option::is_none")]
    agent_id: Option<Team>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expires: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hp: Option<u8>,
    #[serde(skip_serializing_if = "Option::is_none")]
    blast_diameter: Option<u16>,
}

impl From<Entity> for Wire {
    fn from(Entity { kind, owner, hp, blast_diameter, created, expires, at: [x, y] }: Entity) -> Self {
        Self {
            created,
            x,
            y,
            kind,
            unit_id: owner,
            agent_id: owner.map(UnitId::team),
            expires: (expires != Entity::NEVER).then_some(expires),
            hp: (!matches!(kind, Kind::Metal | Kind::Flame)).then_some(hp),
            blast_diameter: (kind == Kind::Bomb).then_some(blast_diameter),
        }
    }
}

impl TryFrom<Wire> for Entity {
    type Error = String;

    fn try_from(Wire { created, x, y, kind, unit_id, expires, hp, blast_diameter, .. }: Wire) -> Result<Self, String> {
        let bomb_is_whole = unit_id.is_some() && expires.is_some() && blast_diameter.is_some();
        if (kind == Kind::Bomb && !bomb_is_whole) || created.max(expires.unwrap_or(0)) > MAX_TICK {
            return Err(format!("the entity at ({x},{y}) lacks a field, or has a tick past {MAX_TICK}"));
        }
        let new = Self::new(kind, Cell::new(x.into(), y.into()), created).owned_by(unit_id);
        Ok(Self {
            hp: hp.unwrap_or(new.hp),
            expires: expires.unwrap_or(Self::NEVER),
            blast_diameter: blast_diameter.unwrap_or(0),
            ..new
        })
    }
}
