//! An easier mission whose exact costs bound the real ones from below.
//!
//! It forgets who has been neutralised, which leaves a small graph of stages and poses. People
//! are never in the way there. They only add costs: for being seen, for witnessing a crime, and
//! for a guard's own cell. [`super::cost_partitioning`] keeps those low enough.

use std::ops::{Index, IndexMut};

use crate::{
    grid::{Cell, Direction, Grid, Pose},
    hitman::{Action, Content, rules::START},
};

/// How far the mission has come. Both parts only ever rise.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stage {
    /// [`UNARMED`], [`ARMED`] or [`KILLED`].
    pub kill: usize,
    /// [`NO_SUIT`], [`CARRIED`] or [`WORN`].
    pub suit: usize,
}

const UNARMED: usize = 0;
const ARMED: usize = 1;
const KILLED: usize = 2;

const NO_SUIT: usize = 0;
const CARRIED: usize = 1;
const WORN: usize = 2;

/// The number of values of each part of a stage.
const LEVELS: usize = 3;
const NODES_A_CELL: usize = LEVELS * LEVELS * Direction::ALL.len();

/// The number of values of [`Stage::rank`].
pub const RANKS: usize = 5;

impl Stage {
    /// No plan passes through two stages of the same rank.
    pub fn rank(self) -> usize {
        self.kill + self.suit
    }
}

/// What may cost extra in a cell. A shortest path does each at most once in a rank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// Entering a guard's cell.
    Passing,
    /// Entering the cell without the suit on.
    Entering,
    /// Turning to face north or south, without the suit on.
    TurningNorthSouth,
    /// Turning to face east or west, without the suit on.
    TurningEastWest,
    /// Picking something up.
    Taking,
    /// Killing or dressing.
    Crime,
}

impl Event {
    pub const ALL: [Self; 6] =
        [Self::Passing, Self::Entering, Self::TurningNorthSouth, Self::TurningEastWest, Self::Taking, Self::Crime];
}

/// What an edge is labelled with, and what costs are put on: an event in one cell and rank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Label {
    pub cell: Cell,
    pub rank: usize,
    pub event: Event,
}

/// A cost for every label. An edge costs 1, plus the costs of its labels.
#[derive(Clone)]
pub struct CostFunction {
    costs: Grid<[[u16; Event::ALL.len()]; RANKS]>,
}

impl CostFunction {
    pub fn zero(map: &Grid<Content>) -> Self {
        Self { costs: map.map(|_| Default::default()) }
    }

    fn of_edge(&self, from: Node, to: Node, events: &[Event]) -> usize {
        1 + labels(from, to, events).map(|label| usize::from(self[label])).sum::<usize>()
    }
}

impl Index<Label> for CostFunction {
    type Output = u16;

    fn index(&self, label: Label) -> &u16 {
        &self.costs[label.cell][label.rank][label.event as usize]
    }
}

impl IndexMut<Label> for CostFunction {
    fn index_mut(&mut self, label: Label) -> &mut u16 {
        &mut self.costs[label.cell][label.rank][label.event as usize]
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Node {
    stage: Stage,
    pose: Pose,
}

const START_NODE: Node = Node { stage: Stage { kill: UNARMED, suit: NO_SUIT }, pose: START };

/// The labels of an edge that has `events`.
fn labels(from: Node, to: Node, events: &[Event]) -> impl Iterator<Item = Label> {
    events.iter().map(move |&event| Label { cell: to.pose.cell, rank: from.stage.rank(), event })
}

/// The cost from every stage and pose to the end of the relaxed mission.
pub struct Distances {
    width: usize,
    costs: Vec<u32>,
}

impl Distances {
    fn index(&self, Node { stage, pose }: Node) -> usize {
        let cell = pose.cell.y as usize * self.width + pose.cell.x as usize;
        ((cell * LEVELS + stage.kill) * LEVELS + stage.suit) * Direction::ALL.len() + pose.facing as usize
    }

    pub fn get(&self, stage: Stage, pose: Pose) -> u32 {
        self.costs[self.index(Node { stage, pose })]
    }

    fn of(&self, node: Node) -> usize {
        self.costs[self.index(node)] as usize
    }

    fn set(&mut self, node: Node, distance: usize) {
        let index = self.index(node);
        self.costs[index] = distance as u32;
    }
}

/// A path from the start to the goal.
pub struct Path {
    pub cost: u32,
    pub labels: Vec<Label>,
}

pub struct Relaxation<'a> {
    pub map: &'a Grid<Content>,
    pub reachable: &'a Grid<bool>,
}

impl Relaxation<'_> {
    pub fn distances(&self, costs: &CostFunction) -> Distances {
        self.dijkstra(costs, None)
    }

    /// Follows falling distances from the start to the goal.
    pub fn shortest_path(&self, costs: &CostFunction) -> Path {
        let distances = self.dijkstra(costs, Some(START_NODE));
        let mut path = Path { cost: distances.of(START_NODE) as u32, labels: Vec::new() };
        let mut node = START_NODE;
        while distances.of(node) > 0 {
            let (next, events) = self.best_edge(node, costs, &distances);
            path.labels.extend(labels(node, next, events));
            node = next;
        }
        path
    }

    /// Dijkstra's algorithm backwards from the goal, with a bucket for each distance (Dial, 1969).
    ///
    /// If it stops `until` a node, only the distances up to that node's are final.
    fn dijkstra(&self, costs: &CostFunction, until: Option<Node>) -> Distances {
        let mut distances =
            Distances { width: self.map.width(), costs: vec![u32::MAX; self.map.area() * NODES_A_CELL] };
        let home = |(suit, facing)| Node { stage: Stage { kill: KILLED, suit }, pose: START.turned(facing) };
        let goals: Vec<Node> = itertools::iproduct!(NO_SUIT..=WORN, Direction::ALL).map(home).collect();
        for &goal in &goals {
            distances.set(goal, 0);
        }
        let mut buckets = vec![goals];
        let mut distance = 0;
        while distance < buckets.len() && until.is_none_or(|node| distance < distances.of(node)) {
            for node in std::mem::take(&mut buckets[distance]) {
                // A node stays in its old bucket when its distance falls.
                if distances.of(node) != distance {
                    continue;
                }
                self.edges_into(node, |from, events| {
                    let through = distance + costs.of_edge(from, node, events);
                    if through < distances.of(from) {
                        distances.set(from, through);
                        buckets.resize_with(buckets.len().max(through + 1), Vec::new);
                        buckets[through].push(from);
                    }
                });
            }
            distance += 1;
        }
        distances
    }

    /// The end and the events of an edge that gives `node` its distance.
    fn best_edge(&self, node: Node, costs: &CostFunction, distances: &Distances) -> (Node, &'static [Event]) {
        let Node { stage, pose } = node;
        let walks = Action::WALKING.map(|action| Node { stage, pose: action.steer(pose) });
        let later_stages = [Stage { kill: stage.kill + 1, ..stage }, Stage { suit: stage.suit + 1, ..stage }];
        let neighbours = walks.into_iter().chain(later_stages.map(|stage| Node { stage, pose }));
        let exists =
            |next: &Node| self.map.contains(next.pose.cell) && next.stage.kill <= KILLED && next.stage.suit <= WORN;
        let mut best = None;
        for next in neighbours.filter(exists) {
            self.edges_into(next, |from, events| {
                if from == node && distances.of(next) + costs.of_edge(node, next, events) == distances.of(node) {
                    best = Some((next, events));
                }
            });
        }
        best.expect("some edge gave the node its distance")
    }

    /// Each node with an edge into `node`, and the events of that edge.
    fn edges_into(&self, node: Node, mut visit: impl FnMut(Node, &'static [Event])) {
        let Node { stage, pose } = node;
        let disguised = stage.suit == WORN;
        if self.reachable.get(pose.ahead(-1)) == Some(&true) {
            let events: &[Event] = if disguised { &[Event::Passing] } else { &[Event::Passing, Event::Entering] };
            visit(Node { stage, pose: Pose { cell: pose.ahead(-1), ..pose } }, events);
        }
        let turning: &[Event] = match pose.facing {
            _ if disguised => &[],
            Direction::North | Direction::South => &[Event::TurningNorthSouth],
            Direction::East | Direction::West => &[Event::TurningEastWest],
        };
        for facing in [pose.facing.clockwise(), pose.facing.anticlockwise()] {
            visit(Node { stage, pose: pose.turned(facing) }, turning);
        }
        let mut after = |stage, events| visit(Node { stage, pose }, events);
        match (self.map[pose.cell], stage.kill, stage.suit) {
            (Content::Wire, ARMED, _) => after(Stage { kill: UNARMED, ..stage }, &[Event::Taking]),
            (Content::Target, KILLED, _) => after(Stage { kill: ARMED, ..stage }, &[Event::Crime]),
            (Content::Suit, _, CARRIED) => after(Stage { suit: NO_SUIT, ..stage }, &[Event::Taking]),
            _ => {}
        }
        if disguised {
            after(Stage { suit: CARRIED, ..stage }, &[Event::Crime]);
        }
    }
}
