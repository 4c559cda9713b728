//! Wins by threats of every kind, by a proof-number search that the network steers.
//!
//! Besides fours and threes, the attacker tries *quiet* moves that threaten a win by fours, and a few
//! *calm* ones that threaten only a win by such threats. A move that the network dislikes starts with a
//! high proof number, so it is tried late. The network only orders the work, and no proof rests on it.
//!
//! The engine's [`Prover`](super::Prover) is far quicker for each position, but knows only fours and threes.

mod expansion;
mod walk;

use rustc_hash::FxHashMap;

use self::walk::{KillerKey, Walk};
use super::proof::{StepId, Steps};
use crate::renju::{Board, Network, Ply, Point, limits::LimitMeter, network::Pass};

/// More plies than any board has points.
pub const ANY_LENGTH: usize = 1000;

/// The search stops at so many positions, which take about 300 MB.
const MAX_NODES: usize = 500_000;
/// Proof numbers stay finite, so that they can be subtracted.
const MAX_NUMBER: f32 = 1e30;
/// A move is searched until it is so many times worse than the next. That saves going back and forth between
/// the two (Pawlewicz and Lew, 2006).
const SLACK: f32 = 1.5;
/// What the attacks count as that are still to come after the killers.
const OTHER_ATTACKS: Numbers = Numbers { to_win: 4.0, to_escape: 1.0 };
/// The proof number of the replies that are still to come after a pass.
const OTHER_REPLIES: f32 = 50.0;
/// Each attack adds this to the proof number, so that a long run of fours does not look free.
const STEP_COST: f32 = 0.3;

type NodeId = usize;

/// The proof and disproof numbers: about how many positions remain to be settled for each result.
#[derive(Clone, Copy)]
struct Numbers {
    to_win: f32,
    to_escape: f32,
}

impl Numbers {
    const ONE: Self = Self { to_win: 1.0, to_escape: 1.0 };
    const INFINITE: Self = Self { to_win: f32::INFINITY, to_escape: f32::INFINITY };

    /// Those of an attack that is so many times less promising.
    fn weighted(self, weight: f32) -> Self {
        Self { to_win: f32::min(self.to_win * weight, MAX_NUMBER), to_escape: self.to_escape / weight }
    }

    fn reach(self, thresholds: Self) -> bool {
        self.to_win >= thresholds.to_win || self.to_escape >= thresholds.to_escape
    }
}

#[derive(Clone, Copy)]
enum Status {
    Open(Numbers),
    /// The attacker wins by this step. If the defender is to move, it is the step that led here.
    Won(StepId),
    Escaped,
}

struct Child {
    ply: Ply,
    /// Its numbers until it is tried.
    guess: Numbers,
    /// From then on, its position's numbers are weighted by this.
    weight: f32,
    /// Whether this attack is followed up even if it threatens no win by fours.
    may_be_calm: bool,
    node: Option<u32>,
}

impl Child {
    fn new(ply: Ply, guess: Numbers) -> Self {
        Self { ply, guess, weight: 1.0, may_be_calm: false, node: None }
    }
}

struct Node {
    status: Status,
    /// The most plies that the win was allowed when `status` was found.
    plies: usize,
    /// There are none if the position was settled without them.
    children: Vec<Child>,
    /// Whether more children are to come. The attacker tries the killers first, and after a calm move the defender
    /// tries a pass first.
    is_partial: bool,
    /// If the defender is to move after a quiet move, the win by fours that it threatens.
    threat: Vec<Point>,
}

/// The child that is easiest for the side to move, by that side's own number.
struct Choice {
    /// Its place and its numbers.
    child: Option<(usize, Numbers)>,
    least: f32,
    second_least: f32,
}

impl Choice {
    /// Only a child with a number below `least` will do.
    fn below(least: f32) -> Self {
        Self { child: None, least, second_least: f32::INFINITY }
    }

    fn consider(&mut self, place: usize, numbers: Numbers, number: f32) {
        self.second_least = self.second_least.min(number.max(self.least));
        if number < self.least {
            (self.child, self.least) = (Some((place, numbers)), number);
        }
    }
}

/// What one search learns helps the next, if the attacker is the same.
pub struct Guided<'a> {
    network: &'a Network,
    pass: Pass,
    pub steps: Steps,
    tries_calm_moves: bool,
    nodes: Vec<Node>,
    by_key: FxHashMap<u64, NodeId>,
    /// The attacks that won last. Other defences often lose to the same.
    killers: FxHashMap<KillerKey, Point>,
}

impl<'a> Guided<'a> {
    pub fn new(network: &'a Network) -> Self {
        Self {
            network,
            pass: Pass::new(),
            steps: Steps::default(),
            tries_calm_moves: true,
            nodes: Vec::new(),
            by_key: FxHashMap::default(),
            killers: FxHashMap::default(),
        }
    }

    /// A search that runs out of attacks far sooner.
    pub fn without_calm_moves(network: &'a Network) -> Self {
        Self { tries_calm_moves: false, ..Self::new(network) }
    }

    /// A win for the side to move in at most so many `plies`, if it finds any. `None` if `meter` runs out first.
    pub fn win(&mut self, board: &mut Board, plies: usize, meter: &mut LimitMeter) -> Option<Option<StepId>> {
        let walk = &mut Walk::new(board, meter, plies);
        let root = self.node(walk, false)?;
        self.attack(root, walk, Numbers::INFINITE)?;
        Some(if let Status::Won(step) = self.nodes[root].status { Some(step) } else { None })
    }

    /// The line of a win of any length.
    pub fn line(&mut self, board: &mut Board, meter: &mut LimitMeter) -> Option<Option<Vec<Point>>> {
        Some(self.win(board, ANY_LENGTH, meter)?.map(|step| self.steps.line(step)))
    }

    /// Whether it has reached its limit on memory.
    pub fn is_full(&self) -> bool {
        self.nodes.len() >= MAX_NODES
    }

    /// The node of the present position, as it stands under the present limit on plies.
    fn node(&mut self, walk: &mut Walk, may_be_calm: bool) -> Option<NodeId> {
        let plies = walk.plies();
        let known = self.by_key.get(&walk.board.key()).copied();
        if let Some(id) = known.filter(|&id| self.holds_for(&self.nodes[id], plies)) {
            return Some(id);
        }
        walk.meter.count().filter(|()| !self.is_full())?;
        let status = Status::Open(Numbers::ONE);
        let mut node = Node { status, plies, children: Vec::new(), is_partial: false, threat: Vec::new() };
        if walk.board.empty().is_empty() {
            node.status = Status::Escaped;
        } else if walk.attacks() {
            self.expand_attack(&mut node, walk);
        } else {
            self.expand_defence(&mut node, walk, may_be_calm);
        }
        if let Some(id) = known {
            self.nodes[id] = node;
            return Some(id);
        }
        self.by_key.insert(walk.board.key(), self.nodes.len());
        self.nodes.push(node);
        Some(self.nodes.len() - 1)
    }

    fn holds_for(&self, node: &Node, plies: usize) -> bool {
        match node.status {
            Status::Won(step) => self.steps.plies(step) <= plies,
            Status::Open(_) => node.plies == plies,
            Status::Escaped => node.plies >= plies,
        }
    }

    fn status(&self, child: &Child) -> Status {
        match child.node.map(|id| self.nodes[id as usize].status) {
            None => Status::Open(child.guess),
            Some(Status::Open(numbers)) => Status::Open(numbers.weighted(child.weight)),
            Some(settled) => settled,
        }
    }

    /// Searches the most promising attack again and again, until the position is settled or reaches a threshold.
    /// One win is enough, and to escape takes an escape from each.
    fn attack(&mut self, id: NodeId, walk: &mut Walk, thresholds: Numbers) -> Option<()> {
        while let Status::Open(_) = self.nodes[id].status {
            let node = &self.nodes[id];
            let mut choice = Choice::below(if node.is_partial { OTHER_ATTACKS.to_win } else { f32::INFINITY });
            let mut to_escape = if node.is_partial { OTHER_ATTACKS.to_escape } else { 0.0 };
            for (place, child) in node.children.iter().enumerate() {
                match self.status(child) {
                    Status::Won(step) => {
                        self.record_win(id, walk, child.ply, step);
                        return Some(());
                    }
                    Status::Open(numbers) => {
                        to_escape += numbers.to_escape;
                        choice.consider(place, numbers, numbers.to_win);
                    }
                    Status::Escaped => {}
                }
            }
            let numbers = Numbers { to_win: choice.least, to_escape };
            match choice.child {
                None if node.is_partial => self.complete_attack(id, walk)?,
                None => self.nodes[id].status = Status::Escaped,
                Some(_) if numbers.reach(thresholds) => {
                    self.nodes[id].status = Status::Open(numbers);
                    break;
                }
                Some((place, child)) => {
                    let to_win = thresholds.to_win.min(choice.second_least * SLACK);
                    let to_escape = thresholds.to_escape - to_escape + child.to_escape;
                    self.descend(id, place, walk, Numbers { to_win, to_escape })?;
                }
            }
        }
        Some(())
    }

    /// The same for the defences. One escape is enough, and to win takes a win against each.
    fn defend(&mut self, id: NodeId, walk: &mut Walk, thresholds: Numbers) -> Option<()> {
        while let Status::Open(_) = self.nodes[id].status {
            let node = &self.nodes[id];
            let mut choice = Choice::below(f32::INFINITY);
            let mut to_win = if node.is_partial { OTHER_REPLIES } else { STEP_COST };
            for (place, child) in node.children.iter().enumerate() {
                match self.status(child) {
                    Status::Escaped => {
                        self.nodes[id].status = Status::Escaped;
                        return Some(());
                    }
                    Status::Open(numbers) => {
                        to_win += numbers.to_win;
                        choice.consider(place, numbers, numbers.to_escape);
                    }
                    Status::Won(_) => {}
                }
            }
            let numbers = Numbers { to_win, to_escape: choice.least };
            match choice.child {
                None if node.is_partial => self.complete_defence(id, walk),
                None => self.record_loss(id, walk),
                Some(_) if numbers.reach(thresholds) => {
                    self.nodes[id].status = Status::Open(numbers);
                    break;
                }
                Some((place, child)) => {
                    let to_win = thresholds.to_win - to_win + child.to_win;
                    let to_escape = thresholds.to_escape.min(choice.second_least * SLACK);
                    self.descend(id, place, walk, Numbers { to_win, to_escape })?;
                }
            }
        }
        Some(())
    }

    /// Searches a child until its weighted numbers reach a threshold.
    fn descend(&mut self, id: NodeId, place: usize, walk: &mut Walk, thresholds: Numbers) -> Option<()> {
        /// Rounding must not leave a threshold at the number that the child has already.
        const MARGIN: f32 = 1.001;
        let Child { ply, weight, may_be_calm, .. } = self.nodes[id].children[place];
        let thresholds =
            Numbers { to_win: MARGIN * thresholds.to_win / weight, to_escape: MARGIN * thresholds.to_escape * weight };
        walk.enter(ply);
        let searched = self.node(walk, may_be_calm).and_then(|child| {
            self.nodes[id].children[place].node = Some(child as u32);
            walk.meter.count()?;
            if walk.attacks() { self.attack(child, walk, thresholds) } else { self.defend(child, walk, thresholds) }
        });
        walk.leave();
        searched
    }

    fn record_win(&mut self, id: NodeId, walk: &Walk, attack: Ply, step: StepId) {
        let attack = attack.point().expect("the attacker does not pass");
        self.nodes[id].status = Status::Won(self.steps.with_attack(step, attack));
        self.killers.extend(walk.killer_keys().map(|key| (key, attack)));
    }

    fn record_loss(&mut self, id: NodeId, walk: &Walk) {
        let answer = |child: &Child| match (child.ply, self.status(child)) {
            (Ply::Stone(reply), Status::Won(step)) => (reply, step),
            _ => unreachable!("every defence is a move, and has lost"),
        };
        let replies = self.nodes[id].children.iter().map(answer).collect();
        let threat = std::mem::take(&mut self.nodes[id].threat);
        self.nodes[id].status = Status::Won(self.steps.add(walk.last_attack(), threat, replies));
    }
}
