//! The course's rules, as one function from an action to its effect.
//!
//! The referee runs it on the true map. The planner runs it on maps with some people and items
//! gone, to make its operators, so the two cannot disagree.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Content, Contents};
use crate::grid::{Cell, Direction, Grid, Pose};

/// Where Hitman starts each phase, and where he must end the second.
pub const START: Pose = Pose { cell: Cell::new(0, 0), facing: Direction::North };
/// How many cells ahead he sees.
pub const SIGHT_RANGE: i32 = 3;
/// How many cells he hears each way.
pub const HEARING_RANGE: i32 = 2;
/// The count that he hears stops here, so it means "this many or more".
pub const HEARING_CAP: usize = 5;
/// The penalty for each guard who sees an action.
pub const WATCHER_PENALTY: u32 = 5;
/// The penalty for neutralising someone.
pub const NEUTRALIZE_PENALTY: u32 = 20;
/// The penalty for each person who sees him kill, neutralise or dress.
pub const WITNESS_PENALTY: u32 = 100;
/// The points for each cell that he gets right in phase 1.
pub const CELL_REWARD: u32 = 2;

/// Something that Hitman can do. Phase 1 allows only the first three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Action {
    Move,
    TurnClockwise,
    TurnAntiClockwise,
    TakeWeapon,
    TakeSuit,
    PutOnSuit,
    KillTarget,
    NeutralizeGuard,
    NeutralizeCivil,
}

impl Action {
    /// The actions of phase 2.
    pub const ALL: [Self; 9] = [
        Self::Move,
        Self::TurnClockwise,
        Self::TurnAntiClockwise,
        Self::TakeWeapon,
        Self::TakeSuit,
        Self::PutOnSuit,
        Self::KillTarget,
        Self::NeutralizeGuard,
        Self::NeutralizeCivil,
    ];

    /// The actions of phase 1.
    pub const WALKING: [Self; 3] = [Self::Move, Self::TurnClockwise, Self::TurnAntiClockwise];

    /// The pose that the action leads to, if nothing is in the way.
    pub const fn steer(self, pose: Pose) -> Pose {
        match self {
            Self::Move => pose.advanced(),
            Self::TurnClockwise => pose.turned(pose.facing.clockwise()),
            Self::TurnAntiClockwise => pose.turned(pose.facing.anticlockwise()),
            _ => pose,
        }
    }

    /// The walking action that leads from one pose to the next.
    pub fn between(from: Pose, to: Pose) -> Option<Self> {
        Self::WALKING.into_iter().find(|action| action.steer(from) == to)
    }
}

/// The course's name, such as `turn_clockwise`.
impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}

/// Something achieved in phase 2, for good.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feat {
    HasWeapon,
    HasSuit,
    SuitOn,
    TargetDown,
}

/// The world as the rules ask about it.
pub trait Scene {
    /// Whether `cell` is on the map and holds one of `contents`.
    fn holds(&self, cell: Cell, contents: Contents) -> bool;

    fn has(&self, _: Feat) -> bool {
        false
    }
}

impl Scene for Grid<Content> {
    fn holds(&self, cell: Cell, contents: Contents) -> bool {
        self.get(cell).is_some_and(|content| content.is(contents))
    }
}

/// A map known in part, asked about what is certain.
impl Scene for Grid<Contents> {
    fn holds(&self, cell: Cell, contents: Contents) -> bool {
        self.get(cell).is_some_and(|possible| possible.implies(contents))
    }
}

/// What an action does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Effect {
    /// A failed action changes nothing, but is paid for.
    pub succeeded: bool,
    pub cost: u32,
    pub pose: Pose,
    /// The cell whose item or person is gone.
    pub emptied: Option<Cell>,
    pub feat: Option<Feat>,
}

pub fn step(scene: &impl Scene, pose: Pose, action: Action) -> Effect {
    let here = |content: Content| scene.holds(pose.cell, content.alone());
    let ahead = |people: Contents, facing_him: Content| scene.holds(pose.ahead(1), people & !facing_him.alone());
    let back = pose.facing.opposite();
    let (succeeded, emptied, feat) = match action {
        Action::Move => (scene.holds(pose.ahead(1), !Contents::OBSTACLE), None, None),
        Action::TurnClockwise | Action::TurnAntiClockwise => (true, None, None),
        Action::TakeWeapon => (here(Content::Wire), Some(pose.cell), Some(Feat::HasWeapon)),
        Action::TakeSuit => (here(Content::Suit), Some(pose.cell), Some(Feat::HasSuit)),
        Action::PutOnSuit => (scene.has(Feat::HasSuit), None, Some(Feat::SuitOn)),
        Action::KillTarget => {
            (here(Content::Target) && scene.has(Feat::HasWeapon), Some(pose.cell), Some(Feat::TargetDown))
        }
        Action::NeutralizeGuard => (ahead(Contents::GUARD, Content::Guard(back)), Some(pose.ahead(1)), None),
        Action::NeutralizeCivil => (ahead(Contents::CIVILIAN, Content::Civilian(back)), Some(pose.ahead(1)), None),
    };
    let (pose, emptied, feat) = if succeeded { (action.steer(pose), emptied, feat) } else { (pose, None, None) };

    let mut cost = 1;
    let watchers = watching_guards(scene, pose.cell).count() as u32;
    if watchers > 0 && !(suit_excuses(action) && scene.has(Feat::SuitOn)) {
        cost += WATCHER_PENALTY * watchers;
    }
    let neutralizes = matches!(action, Action::NeutralizeGuard | Action::NeutralizeCivil);
    if succeeded && (neutralizes || matches!(action, Action::PutOnSuit | Action::KillTarget)) {
        if neutralizes {
            cost += NEUTRALIZE_PENALTY;
        }
        cost += WITNESS_PENALTY * witnesses(&Without { scene, emptied }, pose.cell).count() as u32;
    }
    Effect { succeeded, cost, pose, emptied, feat }
}

/// Whether guards ignore `action` when he wears the suit.
pub fn suit_excuses(action: Action) -> bool {
    Action::WALKING.contains(&action) || action == Action::KillTarget
}

/// The cells of the guards who see him on `cell`.
pub fn watching_guards(scene: &impl Scene, cell: Cell) -> impl Iterator<Item = Cell> {
    let watcher = move |direction: Direction| {
        let guard = Content::Guard(direction.opposite()).alone();
        let near = cell.towards(direction, 1);
        let far = cell.towards(direction, 2);
        if scene.holds(near, guard) {
            Some(near)
        } else {
            (scene.holds(far, guard) && scene.holds(near, Contents::EMPTY)).then_some(far)
        }
    };
    Direction::ALL.into_iter().filter_map(watcher).filter(move |_| !scene.holds(cell, Contents::CIVILIAN))
}

/// The cells of the civilians who see him on `cell`. One who shares his cell hides him from the rest.
pub fn watching_civilians(scene: &impl Scene, cell: Cell) -> impl Iterator<Item = Cell> {
    let hidden = scene.holds(cell, Contents::CIVILIAN);
    let watcher = move |direction: Direction| {
        let near = cell.towards(direction, 1);
        (!hidden && scene.holds(near, Content::Civilian(direction.opposite()).alone())).then_some(near)
    };
    Direction::ALL.into_iter().filter_map(watcher).chain(hidden.then_some(cell))
}

/// The cells of all who see him on `cell`.
pub fn witnesses(scene: &impl Scene, cell: Cell) -> impl Iterator<Item = Cell> {
    watching_guards(scene, cell).chain(watching_civilians(scene, cell))
}

/// The cells that he sees from `pose`, nearest first.
pub fn sight(scene: &impl Scene, pose: Pose) -> impl Iterator<Item = Cell> {
    let clear = move |&steps: &i32| steps == 1 || scene.holds(pose.ahead(steps - 1), Contents::EMPTY);
    let ray = (1..=SIGHT_RANGE).take_while(clear).map(move |steps| pose.ahead(steps));
    ray.take_while(|&cell| scene.holds(cell, Contents::ANY))
}

/// The number of people whom he hears from `cell`.
pub fn hearing(scene: &impl Scene, cell: Cell) -> usize {
    cell.square(HEARING_RANGE).filter(|&near| scene.holds(near, Contents::PERSON)).count().min(HEARING_CAP)
}

struct Without<'a, S> {
    scene: &'a S,
    emptied: Option<Cell>,
}

impl<S: Scene> Scene for Without<'_, S> {
    fn holds(&self, cell: Cell, contents: Contents) -> bool {
        if self.emptied == Some(cell) { Content::Empty.is(contents) } else { self.scene.holds(cell, contents) }
    }
}
