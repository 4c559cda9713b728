//! The Palkia strategy: pick an enemy, approach, cut it off or attack, and otherwise fill.
//!
//! The design is that of team Palkia in the course's Tron Battle. Rust decides which question to
//! ask and walks the paths; four encodings answer the questions.

mod cut;

use std::collections::VecDeque;

use itertools::Itertools;

use super::{Decision, Encoding, Game, MOVE, Move, Reason, Situation, Turn, measures, shipped};
use crate::{
    asp::{Sandbox, Signature, Term},
    grid::{Cell, astar},
    play::{Error, Fingerprint, Player},
    text::InputError,
};

/// It fills for this many moves first, to get away from its start in good order.
const OPENING_MOVES: usize = 3;
/// Enemies who are all this near to each other are left to fight it out.
const BRAWL_DISTANCE: usize = 15;
/// Nearer than this, it stops approaching and strikes.
const STRIKING_DISTANCE: usize = 20;
/// A path is planned afresh each turn while an enemy is this near, walls ignored.
const DANGER_DISTANCE: u32 = 6;

/// One of Palkia's four choosers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Module {
    /// Picks move(D) when the target is near
    Attack,
    /// Picks move(D) when there is nobody to go for
    Survive,
    /// Picks waypoint(X,Y) when the target is far
    Approach,
    /// Picks hunt(P) when several enemies can be reached
    Target,
}

impl Module {
    /// The predicate that this module's encoding must derive.
    pub const fn output(self) -> Signature {
        match self {
            Self::Attack | Self::Survive => MOVE,
            Self::Approach => Signature::new("waypoint", 2),
            Self::Target => Signature::new("hunt", 1),
        }
    }
}

#[derive(Debug, Default)]
enum Plan {
    #[default]
    None,
    Approach(VecDeque<Cell>),
    Cut(VecDeque<Cell>),
}

/// A player that follows the Palkia strategy.
#[derive(Debug)]
pub struct Palkia {
    /// By [`Module`].
    modules: Vec<Encoding>,
    /// The modules that have been replaced, in that order.
    swapped: Vec<Module>,
    moves_made: usize,
    target: Option<usize>,
    plan: Plan,
}

impl Palkia {
    /// Palkia with the shipped encodings, which run in `sandbox` if there is one.
    ///
    /// # Errors
    ///
    /// Fails if the sandbox cannot be started.
    pub fn new(sandbox: Option<&Sandbox>) -> Result<Self, Error> {
        let modules = [
            (Module::Attack, "attack"),
            (Module::Survive, "survive"),
            (Module::Approach, "approach"),
            (Module::Target, "target"),
        ];
        let load = |(module, name): (Module, _)| {
            Encoding::new(shipped(name).expect("it is shipped"), module.output(), sandbox)
        };
        Ok(Self {
            modules: modules.into_iter().map(load).collect::<Result<_, _>>()?,
            swapped: Vec::new(),
            moves_made: 0,
            target: None,
            plan: Plan::None,
        })
    }

    /// Replaces one chooser by an encoding that was made for its [`output`](Module::output).
    pub fn swap(&mut self, module: Module, encoding: Encoding) {
        self.modules[module as usize] = encoding;
        self.swapped.push(module);
    }

    /// Has a module choose, and turns the arguments of its atom into a value by `legal`.
    fn consult<T>(
        &mut self,
        module: Module,
        situation: &Situation,
        turn: Turn,
        reason: &mut Reason,
        legal: impl Fn(&[Term]) -> Option<T>,
    ) -> Result<T, Error> {
        let encoding = &mut self.modules[module as usize];
        let wanted = encoding.chooser().wanted().to_vec();
        let facts = encoding.vocabulary.of(situation, &wanted);
        let read = |_: &_, atoms: &[Term]| legal(atoms.first()?.arguments());
        let answer = encoding.consult(turn, facts, read, &mut reason.consultations)?;
        // A module that can also play by itself shows a move, which Palkia does not make.
        if let Some(asked) = reason.consultations.last_mut() {
            asked.choice.shown.retain(|atom| !atom.is_of(&MOVE));
        }
        Ok(answer)
    }

    fn why_fill(&self, situation: &Situation) -> Option<&'static str> {
        let near_the_others = |&(seat, _): &(usize, usize)| {
            situation.walks_between_enemies(seat).all(|walk| walk.is_some_and(|steps| steps <= BRAWL_DISTANCE))
        };
        match situation.reachable() {
            _ if self.moves_made <= OPENING_MOVES => Some("opening"),
            [] => Some("no enemy can be reached"),
            enemies @ [_, _, ..] if enemies.iter().all(near_the_others) => Some("the enemies are busy with each other"),
            _ => None,
        }
    }

    fn think(&mut self, turn: Turn, reason: &mut Reason) -> Result<Move, Error> {
        let mut situation = Situation::new(turn.game, turn.seat);
        let (free, head) = (situation.free(), situation.head());
        let mut plan = std::mem::take(&mut self.plan);
        let usable = |path: &VecDeque<Cell>| {
            path.front().is_some_and(|&next| next.distance(head) == 1 && !situation.is_contested(next))
                && path.iter().all(|&cell| free.contains(cell))
        };
        let prey = self.target.filter(|seat| situation.reachable().iter().any(|enemy| enemy.0 == *seat));
        let in_danger = situation.enemies().any(|seat| turn.game.head(seat).distance(head) <= DANGER_DISTANCE);
        let holds = match (&mut plan, prey) {
            (Plan::Cut(wall), Some(prey)) => {
                usable(wall) && cut::still_holds(free, wall.make_contiguous(), turn.game.head(prey))
            }
            (Plan::Approach(path), Some(_)) => usable(path) && !in_danger,
            _ => false,
        };
        if !holds {
            plan = Plan::None;
        }

        if !matches!(plan, Plan::Cut(_)) {
            if let Some(why) = self.why_fill(&situation) {
                reason.note = format!("fill: {why}");
                return self.choose_move(Module::Survive, &situation, turn, reason);
            }
            let (target, distance) = self.choose_target(&situation, prey.filter(|_| holds), turn, reason)?;
            (self.target, situation.target) = (Some(target), Some(target));
            if distance < STRIKING_DISTANCE {
                plan = cut::find(free, head, turn.game.head(target)).map_or(Plan::None, |wall| Plan::Cut(wall.into()));
            } else if !holds {
                plan = Plan::Approach(self.approach(&situation, turn, reason)?);
            }
        }

        let target = self.target.map_or(0, |seat| seat + 1);
        if let Plan::Approach(path) | Plan::Cut(path) = &mut plan
            && let Some(next) = path.pop_front().filter(|&next| !situation.is_contested(next))
        {
            reason.path = [next].into_iter().chain(path.iter().copied()).collect();
            let purpose = if matches!(plan, Plan::Cut(_)) { "cut: shutting in" } else { "approach: heading for" };
            reason.note = format!("{purpose} player {target}, by a path to {}", reason.path[reason.path.len() - 1]);
            self.plan = plan;
            return Ok(Move::between(head, next).expect("a path starts beside the head"));
        }
        reason.note = format!("attack: player {target} is near, and no wall can shut it in");
        self.choose_move(Module::Attack, &situation, turn, reason)
    }

    fn choose_move(
        &mut self,
        module: Module,
        situation: &Situation,
        turn: Turn,
        reason: &mut Reason,
    ) -> Result<Move, Error> {
        if let Ok(step) = turn.game.safe_moves(turn.seat).exactly_one() {
            reason.note += "; the only safe move";
            return Ok(step);
        }
        let legal = |arguments: &[Term]| turn.game.safe_moves(turn.seat).find(|&step| arguments == [step.into()]);
        self.consult(module, situation, turn, reason, legal)
    }

    /// The enemy to go for, and the distance to it. One that a path leads to is `kept`.
    fn choose_target(
        &mut self,
        situation: &Situation,
        kept: Option<usize>,
        turn: Turn,
        reason: &mut Reason,
    ) -> Result<(usize, usize), Error> {
        let enemies = situation.reachable();
        if let Some(&enemy) = enemies.iter().find(|enemy| enemies.len() == 1 || Some(enemy.0) == kept) {
            return Ok(enemy);
        }
        let legal = |arguments: &[_]| enemies.iter().copied().find(|enemy| arguments == [(enemy.0 + 1).into()]);
        self.consult(Module::Target, situation, turn, reason, legal)
    }

    /// Asks for a waypoint, and finds the shortest path to it.
    fn approach(&mut self, situation: &Situation, turn: Turn, reason: &mut Reason) -> Result<VecDeque<Cell>, Error> {
        let (free, head) = (situation.free(), situation.head());
        let room = measures::room(free, head);
        let legal = |arguments: &[Term]| {
            let offset = |axis: usize, from: i32| from.checked_add(arguments[axis].number()?);
            Some(Cell::new(offset(0, head.x)?, offset(1, head.y)?)).filter(|&cell| room.contains(cell))
        };
        let waypoint = self.consult(Module::Approach, situation, turn, reason, legal)?;
        let steps = |cell| measures::exits(free, cell).map(|next| (next, 1));
        let path = astar(head, steps, |cell| cell.distance(waypoint), |cell| cell == waypoint);
        Ok(path.expect("the waypoint is in our room").nodes.into_iter().skip(1).collect())
    }
}

impl Player<Game> for Palkia {
    fn start(&mut self, game: &Game, seat: usize) -> Result<(), Error> {
        self.moves_made = 0;
        self.target = None;
        self.plan = Plan::None;
        self.modules.iter_mut().try_for_each(|module| module.start(game, seat))
    }

    fn identify(&self, fingerprint: &mut Fingerprint) -> Result<(), InputError> {
        self.swapped.iter().try_for_each(|&module| self.modules[module as usize].identify(fingerprint))
    }

    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        self.moves_made += 1;
        let mut reason = Reason::default();
        let step = self.think(turn, &mut reason)?;
        Ok(Decision { step, reason: turn.explain.then_some(reason) })
    }
}
