//! Phase 2 as a STRIPS task.
//!
//! What an action costs depends on who is still there to see it, but a STRIPS operator has one
//! cost. So each action at each pose becomes several operators, one for each situation that the
//! rules tell apart. They are found by running the rules and branching on whatever they ask.

use std::cell::Cell as Slot;

use smallvec::SmallVec;

use crate::{
    grid::{Cell, Direction, Grid, Pose},
    hitman::{
        Action, Content, Contents, Map, Phase, Referee,
        rules::{self, Effect, Feat, START, Scene},
    },
    strips::{Fact, Operator, State, Task},
};

/// In the order of their facts.
const FEATS: [Feat; 4] = [Feat::HasWeapon, Feat::HasSuit, Feat::SuitOn, Feat::TargetDown];

/// The facts of the task.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Atom {
    Facing(Direction),
    Achieved(Feat),
    At(Cell),
    /// The item or person that was in this cell has been taken, killed or neutralised.
    Gone(Cell),
}

/// Phase 2 on one map, for a STRIPS planner.
pub struct MissionTask<'a> {
    map: &'a Grid<Content>,
    initial: State,
    actions: Vec<Action>,
}

impl<'a> MissionTask<'a> {
    /// The mission on `map`.
    pub fn new(map: &'a Map) -> Self {
        Self::resuming(map, &Referee::new(map, Phase::Mission))
    }

    /// The rest of the mission on `map`, from where `referee` has got to.
    pub fn resuming(map: &'a Map, referee: &Referee) -> Self {
        let map = map.grid();
        let pose = referee.pose();
        let place = [Atom::At(pose.cell), Atom::Facing(pose.facing)];
        let feats = FEATS.into_iter().filter(|&feat| referee.has(feat)).map(Atom::Achieved);
        let gone = map.cells().filter(|&cell| referee.world()[cell] != map[cell]).map(Atom::Gone);
        Self {
            map,
            initial: place.into_iter().chain(feats).chain(gone).map(fact).collect(),
            actions: Action::ALL.into(),
        }
    }

    pub(super) fn without(mut self, banned: &[Action]) -> Self {
        self.actions.retain(|action| !banned.contains(action));
        self
    }

    /// Each situation, beyond what is `assumed`, in which `action` has a different effect.
    fn situations(&self, pose: Pose, action: Action, assumed: &Situation) -> SmallVec<[(Situation, Effect); 2]> {
        let scene = Hypothesis { map: self.map, assumed, asked: Slot::new(None) };
        let effect = rules::step(&scene, pose, action);
        let Some(atom) = scene.asked.get() else {
            return effect.succeeded.then_some((Situation::new(), effect)).into_iter().collect();
        };
        let [with, without] = [true, false]
            .map(|value| self.situations(pose, action, &assumed.iter().copied().chain([(atom, value)]).collect()));
        if with == without {
            return with;
        }
        let mut both = SmallVec::new();
        for (value, situations) in [(true, with), (false, without)] {
            both.extend(situations.into_iter().map(|(mut situation, effect)| {
                situation.push((atom, value));
                (situation, effect)
            }));
        }
        both
    }
}

fn operator(pose: Pose, action: Action, situation: &Situation, effect: Effect) -> Operator<Action> {
    let assumed =
        |wanted: bool| situation.iter().filter(move |(_, value)| *value == wanted).map(|&(atom, _)| fact(atom));
    let [from, to] = [pose, effect.pose].map(|pose| [Atom::At(pose.cell), Atom::Facing(pose.facing)].map(fact));
    // Doing a feat twice only empties a cell, which can lengthen a guard's view and never helps.
    let feat = effect.feat.map(Atom::Achieved).map(fact);
    let entered = to.into_iter().filter(|new| !from.contains(new));
    let left = from.into_iter().filter(|old| !to.contains(old));
    let gone = effect.emptied.map(Atom::Gone).map(fact);
    Operator::new(action, effect.cost)
        .needs(from.into_iter().chain(assumed(true)))
        .forbids(assumed(false).chain(feat))
        .adds(entered.chain(feat).chain(gone))
        .deletes(left)
}

/// Packs `atom` as its kind, its row and its column, a byte each. Facts thus sort in the order of [`Atom`].
fn fact(atom: Atom) -> Fact {
    let number = |cell: Cell| (cell.y as u32) << 8 | cell.x as u32;
    Fact(match atom {
        Atom::Facing(direction) => direction as u32,
        Atom::Achieved(feat) => 4 + feat as u32,
        Atom::At(cell) => 1 << 16 | number(cell),
        Atom::Gone(cell) => 2 << 16 | number(cell),
    })
}

pub(super) fn atom(Fact(number): Fact) -> Atom {
    let cell = Cell::new(number as i32 & 0xff, number as i32 >> 8 & 0xff);
    match number >> 16 {
        0 if number < 4 => Atom::Facing(Direction::ALL[number as usize]),
        0 => Atom::Achieved(FEATS[number as usize - 4]),
        1 => Atom::At(cell),
        _ => Atom::Gone(cell),
    }
}

const _: () = assert!(crate::hitman::MAX_SIDE <= 1 << 8, "a fact has 8 bits for each coordinate");

impl Task for MissionTask<'_> {
    type Action = Action;

    fn initial(&self) -> State {
        self.initial.clone()
    }

    fn goal(&self) -> Vec<Fact> {
        vec![fact(Atom::At(START.cell)), fact(Atom::Achieved(Feat::TargetDown))]
    }

    fn operators(&self, trigger: Option<Fact>) -> Vec<Operator<Action>> {
        let Some(Atom::At(cell)) = trigger.map(atom) else { return Vec::new() };
        let mut operators = Vec::new();
        for (facing, &action) in itertools::iproduct!(Direction::ALL, &self.actions) {
            let pose = Pose { cell, facing };
            let situations = self.situations(pose, action, &Situation::new());
            operators.extend(situations.iter().map(|(situation, effect)| operator(pose, action, situation, *effect)));
        }
        operators
    }

    fn describe(&self, fact: Fact) -> String {
        match atom(fact) {
            Atom::Facing(direction) => format!("facing {direction}"),
            Atom::Achieved(Feat::HasWeapon) => "has-weapon".into(),
            Atom::Achieved(Feat::HasSuit) => "has-suit".into(),
            Atom::Achieved(Feat::SuitOn) => "suit-on".into(),
            Atom::Achieved(Feat::TargetDown) => "target-down".into(),
            Atom::At(Cell { x, y }) => format!("at x{x}y{y}"),
            Atom::Gone(Cell { x, y }) => format!("gone x{x}y{y}"),
        }
    }
}

/// Atoms, each assumed true or false.
type Situation = SmallVec<[(Atom, bool); 4]>;

/// The map under some assumptions. It notes the first other atom that an answer depended on.
struct Hypothesis<'a> {
    map: &'a Grid<Content>,
    assumed: &'a Situation,
    asked: Slot<Option<Atom>>,
}

impl Hypothesis<'_> {
    fn ask(&self, atom: Atom) -> bool {
        let assumed = self.assumed.iter().find(|(assumed, _)| *assumed == atom);
        if assumed.is_none() && self.asked.get().is_none() {
            self.asked.set(Some(atom));
        }
        assumed.is_some_and(|&(_, value)| value)
    }
}

impl Scene for Hypothesis<'_> {
    fn holds(&self, cell: Cell, contents: Contents) -> bool {
        let Some(&content) = self.map.get(cell) else { return false };
        let present = content.is(contents);
        let gone = Content::Empty.is(contents);
        let may_change = present != gone && content != Content::Wall;
        if may_change && self.ask(Atom::Gone(cell)) { gone } else { present }
    }

    fn has(&self, feat: Feat) -> bool {
        self.ask(Atom::Achieved(feat))
    }
}
