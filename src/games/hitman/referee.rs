//! The referee, who alone holds the true map.

use serde::{Deserialize, Serialize};

use super::{
    Action, Content, Contents, Error, Map, Violation,
    rules::{self, Feat, START, Scene},
};
use crate::grid::{Cell, Direction, Grid, Pose};

/// One of the two halves of a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Phase 1: find out the map.
    Exploration = 1,
    /// Phase 2: kill the target and come back.
    Mission = 2,
}

/// All that the referee tells the agent. The fields are the keys of the course's dictionary, and
/// `one_of_each`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Status {
    /// `OK`, or `Err: invalid move`.
    pub status: String,
    /// 1 or 2.
    pub phase: u8,
    /// The guards on the map.
    pub guard_count: usize,
    /// The civilians on the map.
    pub civil_count: usize,
    /// The number of rows.
    pub m: usize,
    /// The number of columns.
    pub n: usize,
    /// Where Hitman is.
    pub position: Cell,
    /// Which way he faces.
    pub orientation: Direction,
    /// What he sees, nearest first.
    pub vision: Vec<(Cell, Content)>,
    /// The people whom he hears; 5 means five or more.
    pub hear: usize,
    /// The penalties of this phase so far.
    pub penalties: u32,
    /// Whether a guard saw him when that last counted.
    pub is_in_guard_range: bool,
    /// In phase 1, whether the map has one target, one suit and one wire. Only `Some(true)` in the
    /// first status promises that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub one_of_each: Option<bool>,
    /// The keys that only phase 2 has.
    #[serde(flatten)]
    pub mission: Option<MissionStatus>,
}

/// What a status adds in phase 2.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct MissionStatus {
    pub is_in_civil_range: bool,
    pub has_suit: bool,
    pub is_suit_on: bool,
    pub has_weapon: bool,
    pub is_target_down: bool,
}

impl Status {
    /// Where Hitman is and which way he faces.
    pub fn pose(&self) -> Pose {
        Pose { cell: self.position, facing: self.orientation }
    }
}

/// Plays one phase by the course's rules.
#[derive(Clone, Debug)]
pub struct Referee {
    phase: Phase,
    world: Grid<Content>,
    guards: usize,
    civilians: usize,
    one_of_each: bool,
    pose: Pose,
    feats: [bool; 4],
    penalties: u32,
    succeeded: bool,
    watched: bool,
}

impl Referee {
    /// Puts Hitman at the start of `phase`.
    pub fn new(map: &Map, phase: Phase) -> Self {
        Self {
            phase,
            world: map.grid().clone(),
            guards: map.count(Contents::GUARD),
            civilians: map.count(Contents::CIVILIAN),
            one_of_each: map.has_one_of_each(),
            pose: START,
            feats: [false; 4],
            penalties: 0,
            succeeded: true,
            // The course leaves this false at the start of phase 1, whoever is watching.
            watched: phase == Phase::Mission && rules::watching_guards(map.grid(), START.cell).next().is_some(),
        }
    }

    /// Carries out `action` and returns what it cost. One that fails is paid for too.
    ///
    /// # Errors
    ///
    /// Refuses the actions of phase 2 in phase 1.
    pub fn act(&mut self, action: Action) -> Result<u32, Error> {
        if self.phase == Phase::Exploration && !Action::WALKING.contains(&action) {
            return Err(Violation::IllegalAction { action }.into());
        }
        let effect = rules::step(self, self.pose, action);
        self.pose = effect.pose;
        self.succeeded = effect.succeeded;
        self.penalties += effect.cost;
        if let Some(cell) = effect.emptied {
            match std::mem::replace(&mut self.world[cell], Content::Empty) {
                Content::Guard(_) => self.guards -= 1,
                Content::Civilian(_) => self.civilians -= 1,
                _ => {}
            }
        }
        if let Some(feat) = effect.feat {
            self.feats[feat as usize] = true;
        }
        // The course refreshes this only when guards count towards a cost, so it goes stale in the suit.
        if !(self.has(Feat::SuitOn) && rules::suit_excuses(action)) || effect.feat.is_some() {
            let watched = rules::watching_guards(self, self.pose.cell).next().is_some();
            self.watched = watched;
        }
        Ok(effect.cost)
    }

    /// What the agent is told now.
    pub fn status(&self) -> Status {
        Status {
            status: if self.succeeded { "OK" } else { "Err: invalid move" }.into(),
            phase: self.phase as u8,
            guard_count: self.guards,
            civil_count: self.civilians,
            m: self.world.height(),
            n: self.world.width(),
            position: self.pose.cell,
            orientation: self.pose.facing,
            vision: rules::sight(self, self.pose).map(|cell| (cell, self.world[cell])).collect(),
            hear: rules::hearing(self, self.pose.cell),
            penalties: self.penalties,
            is_in_guard_range: self.watched,
            one_of_each: (self.phase == Phase::Exploration).then_some(self.one_of_each),
            mission: (self.phase == Phase::Mission).then(|| MissionStatus {
                is_in_civil_range: rules::watching_civilians(self, self.pose.cell).next().is_some(),
                has_suit: self.has(Feat::HasSuit),
                is_suit_on: self.has(Feat::SuitOn),
                has_weapon: self.has(Feat::HasWeapon),
                is_target_down: self.has(Feat::TargetDown),
            }),
        }
    }

    /// Where Hitman is and which way he faces.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// The penalties so far.
    pub fn penalties(&self) -> u32 {
        self.penalties
    }

    /// The map as it is now.
    pub fn world(&self) -> &Grid<Content> {
        &self.world
    }

    /// Whether the target is dead and Hitman is back at the start.
    pub fn mission_accomplished(&self) -> bool {
        self.has(Feat::TargetDown) && self.pose.cell == START.cell
    }
}

impl Scene for Referee {
    fn holds(&self, cell: Cell, contents: Contents) -> bool {
        self.world.holds(cell, contents)
    }

    fn has(&self, feat: Feat) -> bool {
        self.feats[feat as usize]
    }
}
