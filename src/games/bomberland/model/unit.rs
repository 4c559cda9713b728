//! Teams and their units.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::MAX_TICK;
use crate::grid::Cell;

/// One of the two sides, which the protocol calls agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Team {
    /// Units c, e and g
    A,
    /// Units d, f and h
    B,
}

impl Team {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    /// The other one.
    #[must_use]
    pub const fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl fmt::Display for Team {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["a", "b"][*self as usize])
    }
}

/// A unit's letter, from `c` on. The teams take letters in turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "char", into = "char")]
pub struct UnitId(pub(super) u8);

impl UnitId {
    /// Its place among the units, from 0.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// Whose it is.
    pub const fn team(self) -> Team {
        Team::BOTH[self.index() % 2]
    }
}

impl TryFrom<char> for UnitId {
    type Error = &'static str;

    fn try_from(letter: char) -> Result<Self, Self::Error> {
        ('c'..='z').contains(&letter).then(|| Self(letter as u8 - b'c')).ok_or("expected a unit's letter, c to z")
    }
}

impl From<UnitId> for char {
    fn from(id: UnitId) -> Self {
        Self::from(b'c' + id.0)
    }
}

impl fmt::Display for UnitId {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        char::from(*self).fmt(f)
    }
}

/// A unit. A dead one stays where it fell, and blocks the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Wire", into = "Wire")]
pub struct Unit {
    /// Its letter.
    pub id: UnitId,
    /// Where it is.
    pub cell: Cell,
    /// It lives while this is positive.
    pub hp: i16,
    /// The bombs that it carries.
    pub bombs: u32,
    /// The diameter of the bombs that it places.
    pub blast_diameter: u16,
    /// The last tick in which it cannot be hurt.
    pub invulnerable: u32,
    /// Its orders are thrown away until a later tick than this has finished.
    pub stunned: u32,
}

impl Unit {
    /// Whether it has hit points left.
    pub const fn is_alive(&self) -> bool {
        self.hp > 0
    }

    /// The cells that the blasts of its next bombs go each way.
    pub fn reach(&self) -> i32 {
        super::entity::reach(self.blast_diameter)
    }

    /// Whether an order for it could be carried out in `tick`.
    pub const fn can_act(&self, tick: u32) -> bool {
        self.is_alive() && tick >= self.stunned + 2
    }
}

#[derive(Serialize, Deserialize)]
struct Wire {
    coordinates: [u8; 2],
    hp: i16,
    inventory: Inventory,
    blast_diameter: u16,
    unit_id: UnitId,
    agent_id: Team,
    invulnerable: u32,
    stunned: u32,
}

#[derive(Serialize, Deserialize)]
struct Inventory {
    bombs: u32,
}

impl From<Unit> for Wire {
    fn from(Unit { id, cell, hp, bombs, blast_diameter, invulnerable, stunned }: Unit) -> Self {
        let (coordinates, inventory) = ([cell.x as u8, cell.y as u8], Inventory { bombs });
        Self { coordinates, hp, inventory, blast_diameter, unit_id: id, agent_id: id.team(), invulnerable, stunned }
    }
}

impl TryFrom<Wire> for Unit {
    type Error = String;

    fn try_from(wire: Wire) -> Result<Self, String> {
        let Wire { coordinates, hp, inventory, blast_diameter, unit_id: id, agent_id, invulnerable, stunned } = wire;
        if agent_id != id.team() || invulnerable.max(stunned) > MAX_TICK {
            return Err(format!("unit {id} must be of team {}, with no tick past {MAX_TICK}", id.team()));
        }
        let cell = coordinates.map(i32::from).into();
        Ok(Self { id, cell, hp, bombs: inventory.bombs, blast_diameter, invulnerable, stunned })
    }
}
