//! The facts that a Bomberland encoding is given.

use itertools::Itertools;

use super::{
    danger::Danger,
    goals::{Goal, Proposal, propose, strike},
    skirmish::{Scene, Skirmish, UnitMove, unit_moves},
    window::Window,
};
use crate::{
    asp::{Signature, Term},
    bomberland::{Action, Kind, Order, Team, Unit, UnitId, World},
    grid::Cell,
    search::{AlphaBeta, Score, mix},
};

/// Each fact as a pattern, and what it means.
pub const VOCABULARY: [(&str, &str); 15] = [
    ("unit(U)", "U is one of our units, and can act in the next tick"),
    ("option(U,G,A)", "U can pursue goal G by action A"),
    ("worth(U,G,N)", "a step towards G is worth N hundredths of a hit point"),
    ("risk(U,A,N)", "by look-ahead, A is N hundredths of a hit point worse than the best action of U"),
    ("together(U,A,V,B,N)", "A by U and B by V gain N more together than apart; N may be negative"),
    ("leads_to(U,A,X,Y)", "A takes U to column X and row Y, with (0,0) at the bottom left"),
    ("needs_bomb(U,G)", "U will place a bomb for G within three ticks"),
    ("spare_bombs(N)", "the team may place N more bombs"),
    ("in_flames(U)", "U is in a blast or the fire, where a bomb goes off at once"),
    ("engaged(U)", "an enemy is within 8 steps of U or of its bombs' zones"),
    ("enemy(U)", "U is a living enemy"),
    ("at(U,X,Y)", "living unit U, of either team, is on the cell"),
    ("hp(U,N)", "living unit U has N hit points"),
    ("frozen(U)", "living unit U cannot act in the next tick"),
    ("fire_in(U,N)", "the cell of living unit U burns in N ticks, counted up to 100"),
];

/// Teammates who are further apart than this are not tried together, unless one sets off a bomb.
const TEAMWORK_RANGE: u32 = 6;
/// A smaller gain or loss from acting together is not mentioned.
const TEAMWORK_NOISE: Score = 5;

pub fn signatures() -> Vec<Signature> {
    let signature =
        |pattern: &'static str| Signature::new(&pattern[..pattern.find('(').unwrap_or(0)], pattern.split(',').count());
    VOCABULARY.iter().map(|&(pattern, _)| signature(pattern)).collect()
}

/// All that has been worked out about one unit that can act.
pub struct Brief {
    pub unit: Unit,
    window: Window,
    /// Each possible move, waiting first, with how much worse it is than the best.
    risks: Vec<(UnitMove, Score)>,
    pub proposals: Vec<Proposal>,
    engaged: bool,
}

impl Brief {
    /// No goal's route leads over a cell that is `shunned`.
    pub fn new(world: &World, seed: u64, unit: Unit, shunned: &[Cell], searcher: &mut AlphaBeta, nodes: u64) -> Self {
        let window = Window::around(world, unit.cell);
        let mut danger = Danger::new(world, &window, window.clear);
        let mut possible = Vec::new();
        unit_moves(world, &unit, &mut possible);
        let salt = mix(mix(seed) ^ u64::from(world.tick()) << 8 ^ unit.id.index() as u64);
        let mut skirmish = Skirmish::new(&danger, &unit, salt);
        let values = skirmish.values(&possible, searcher, nodes);
        let best = values.iter().map(|value| value.in_the_end).max().unwrap_or(0);
        let risks = values.iter().map(|value| (value.step, best - value.in_the_end)).collect();
        let enemy = skirmish.nearest_enemy();
        let strike = enemy.and_then(|enemy| strike(enemy, &values));

        for &cell in shunned {
            danger.open = danger.open.without(window.only(cell));
        }
        let goals = strike
            .into_iter()
            .chain(propose(&danger, &unit, shunned))
            .filter(|proposal| possible.contains(&proposal.step));
        let improvised = possible.iter().map(|&step| Proposal::new(Goal::Improvise, step, 0));
        let proposals = goals.unique_by(|proposal| proposal.goal).chain(improvised).collect();
        drop(danger);
        Self { unit, window, risks, proposals, engaged: enemy.is_some() }
    }

    /// The arguments of `option`, and of the `does` that takes it.
    pub fn option(&self, proposal: &Proposal) -> [Term; 3] {
        [self.unit.id.into(), proposal.goal.into(), term(proposal.step)]
    }

    fn facts(&self, facts: &mut Vec<Term>) {
        let id = || Term::from(self.unit.id);
        facts.push(Term::atom("unit", [id()]));
        facts.extend(self.engaged.then(|| Term::atom("engaged", [id()])));
        for proposal in &self.proposals {
            facts.push(Term::atom("option", self.option(proposal)));
            facts.extend(proposal.needs_bomb.then(|| Term::atom("needs_bomb", [id(), proposal.goal.into()])));
        }
        let goals = self.proposals.iter().unique_by(|proposal| proposal.goal);
        facts.extend(goals.map(|proposal| Term::atom("worth", [id(), proposal.goal.into(), proposal.worth.into()])));
        for &(step, risk) in &self.risks {
            let Cell { x, y } = destination(&self.unit, step);
            facts.push(Term::atom("risk", [id(), term(step), risk.into()]));
            facts.push(Term::atom("leads_to", [id(), term(step), x.into(), y.into()]));
        }
    }

    /// How the two units' moves help or hinder each other, by one tick of the model.
    fn teamwork(&self, other: &Self, world: &World, facts: &mut Vec<Term>) {
        let scene = Scene::new(world, &self.window);
        let score = |moves: [UnitMove; 2]| {
            let orders = in_sending_order(world, [self.unit.id, other.unit.id].into_iter().zip(moves));
            let share =
                |(worth, unit): (Score, Unit)| if unit.id.team() == self.unit.id.team() { worth } else { -worth / 2 };
            scene.after(&self.window, &orders).into_iter().map(share).sum::<Score>()
        };
        let ours = self.risks.iter().map(|&(step, _)| (step, score([step, None]))).collect_vec();
        let theirs = other.risks.iter().map(|&(step, _)| (step, score([None, step]))).collect_vec();
        let are_near = self.unit.cell.distance(other.unit.cell) <= TEAMWORK_RANGE;
        // Waiting comes first in each list.
        let (_, both_wait) = ours[0];
        for (&(own, own_alone), &(their, their_alone)) in ours[1..].iter().cartesian_product(&theirs[1..]) {
            if are_near || [own, their].iter().any(|step| matches!(step, Some(Action::Detonate(_)))) {
                let gain = score([own, their]) - own_alone - their_alone + both_wait;
                let arguments = [self.unit.id.into(), term(own), other.unit.id.into(), term(their), gain.into()];
                facts.extend((gain.abs() >= TEAMWORK_NOISE).then(|| Term::atom("together", arguments)));
            }
        }
    }
}

/// The facts of one tick, for those predicates that are `wanted`.
pub fn facts(world: &World, team: Team, briefs: &[Brief], wanted: &[Signature]) -> Vec<Term> {
    let wants = |name: &str| wanted.iter().any(|signature| signature.name == name);
    let mut facts = vec![Term::atom("spare_bombs", [(world.spare_bombs(team) as usize).into()])];
    for brief in briefs {
        brief.facts(&mut facts);
    }
    if wants("together") {
        for [one, other] in briefs.iter().array_combinations() {
            one.teamwork(other, world, &mut facts);
        }
    }
    for unit in world.units().iter().filter(|unit| unit.is_alive()) {
        let id = || Term::from(unit.id);
        let next = world.tick() + 1;
        let is_in_flames =
            world.entity(unit.cell).is_some_and(|entity| entity.kind == Kind::Flame && entity.expires > next);
        let flags = [("enemy", unit.id.team() != team), ("frozen", !unit.can_act(next)), ("in_flames", is_in_flames)];
        for (name, holds) in flags {
            facts.extend(holds.then(|| Term::atom(name, [id()])));
        }
        facts.push(Term::atom("at", [id(), unit.cell.x.into(), unit.cell.y.into()]));
        facts.push(Term::atom("hp", [id(), i32::from(unit.hp).into()]));
        let fire_in = world.fire_tick(unit.cell).saturating_sub(world.tick()).min(100) as usize;
        facts.push(Term::atom("fire_in", [id(), fire_in.into()]));
    }
    facts.retain(|fact| matches!(fact, Term::Function(name, _) if wants(name)));
    facts
}

fn destination(unit: &Unit, step: UnitMove) -> Cell {
    if let Some(Action::Move(direction)) = step { unit.cell.towards(direction, 1) } else { unit.cell }
}

/// A unit can follow another only if the leader's order arrives first.
pub fn in_sending_order(world: &World, moves: impl Iterator<Item = (UnitId, UnitMove)>) -> Vec<Order> {
    let orders = moves.filter_map(|(unit, step)| Some(Order { unit, action: step? })).collect_vec();
    let leader = |order: &Order| {
        let aim = destination(world.unit(order.unit), Some(order.action));
        orders.iter().copied().find(|other| other.unit != order.unit && world.unit(other.unit).cell == aim)
    };
    let place = |order: &Order| std::iter::successors(Some(*order), leader).take(orders.len() + 1).count();
    orders.iter().copied().sorted_by_key(place).collect()
}

fn term(step: UnitMove) -> Term {
    match step {
        None => "wait".into(),
        Some(Action::Detonate(cell)) => Term::atom("detonate", [cell.x.into(), cell.y.into()]),
        Some(action) => action.word().into(),
    }
}

impl From<UnitId> for Term {
    fn from(id: UnitId) -> Self {
        Self::Function(id.to_string().into(), Vec::new())
    }
}

impl From<Goal> for Term {
    fn from(goal: Goal) -> Self {
        let on = |name, cell: Cell| Self::atom(name, [cell.x.into(), cell.y.into()]);
        match goal {
            Goal::Attack(enemy) => Self::atom("attack", [enemy.into()]),
            Goal::Mine(cell) => on("mine", cell),
            Goal::Collect(cell) => on("collect", cell),
            Goal::Hold(cell) => on("hold", cell),
            Goal::Flee => "flee".into(),
            Goal::Improvise => "improvise".into(),
        }
    }
}
