//! An easier mission whose exact costs bound the real ones from below.
//!
//! It forgets who has been neutralised, which leaves a small graph of stages and poses. People
//! are never in the way there. They only charge *tolls*: for being seen, for witnessing a crime,
//! and for a guard's own cell. [`super::tolls`] keeps those low enough.

use crate::{
    grid::{Cell, Direction, Grid, Pose},
    hitman::{Content, rules::START},
};

/// How far the mission has come. Both parts only ever rise.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stage {
    /// 0 unarmed, 1 armed, 2 the target is dead.
    pub job: usize,
    /// 0 no suit, 1 carrying it, 2 wearing it.
    pub suit: usize,
}

/// The number of values of [`Stage::rank`].
pub const RANKS: usize = 5;

impl Stage {
    /// No plan passes through two stages of the same rank.
    pub fn rank(self) -> usize {
        self.job + self.suit
    }
}

/// What is tolled in a cell. A shortest route does each at most once in a rank.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Event {
    /// Entering a guard's cell.
    Passing,
    /// Entering the cell without the suit on.
    Entering,
    /// Turning to face north or south, without the suit on.
    TurningUpright,
    /// Turning to face east or west, without the suit on.
    TurningLevel,
    /// Picking something up.
    Taking,
    /// Killing or dressing.
    Crime,
}

impl Event {
    pub const ALL: [Self; 6] =
        [Self::Passing, Self::Entering, Self::TurningUpright, Self::TurningLevel, Self::Taking, Self::Crime];
}

/// A place where a toll can be charged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Booth {
    pub cell: Cell,
    pub rank: usize,
    pub event: Event,
}

/// The total toll at every booth.
#[derive(Clone)]
pub struct Tariff(pub Grid<[[u16; Event::ALL.len()]; RANKS]>);

impl Tariff {
    pub fn at(&mut self, booth: Booth) -> &mut u16 {
        &mut self.0[booth.cell][booth.rank][booth.event as usize]
    }
}

#[derive(Clone, Copy)]
struct Node {
    stage: Stage,
    pose: Pose,
}

/// The cost from every stage and pose to the end of the relaxed mission.
pub struct Distances {
    width: usize,
    costs: Vec<u32>,
}

impl Distances {
    fn index(&self, Node { stage, pose }: Node) -> usize {
        ((pose.cell.y as usize * self.width + pose.cell.x as usize) * 9 + stage.job * 3 + stage.suit) * 4
            + pose.facing as usize
    }

    pub fn get(&self, stage: Stage, pose: Pose) -> u32 {
        self.costs[self.index(Node { stage, pose })]
    }
}

pub struct Relaxation<'a> {
    pub map: &'a Grid<Content>,
    pub reachable: &'a Grid<bool>,
}

impl Relaxation<'_> {
    /// Dijkstra's algorithm backwards from the goal, with a bucket for each cost.
    ///
    /// Returns the booths of the cheapest route too. With `stop_at_start`, only the costs up to
    /// the start's are final.
    pub fn solve(&self, tariff: &Tariff, stop_at_start: bool) -> (Distances, Vec<Booth>) {
        let mut distances = Distances { width: self.map.width(), costs: vec![u32::MAX; self.map.area() * 36] };
        let home = |(suit, facing)| Node { stage: Stage { job: 2, suit }, pose: START.turned(facing) };
        let goals: Vec<Node> = itertools::iproduct!(0..3, Direction::ALL).map(home).collect();
        for &goal in &goals {
            let index = distances.index(goal);
            distances.costs[index] = 0;
        }
        let start = Node { stage: Stage::default(), pose: START };
        let mut buckets = vec![goals];
        let mut cost = 0;
        while cost < buckets.len() && !(stop_at_start && distances.costs[distances.index(start)] as usize <= cost) {
            for node in std::mem::take(&mut buckets[cost]) {
                if distances.costs[distances.index(node)] as usize == cost {
                    self.edges_into(node, |from, events| {
                        let through = cost + 1 + toll(tariff, from.stage, node.pose.cell, events);
                        let index = distances.index(from);
                        if through < distances.costs[index] as usize {
                            distances.costs[index] = through as u32;
                            buckets.resize_with(buckets.len().max(through + 1), Vec::new);
                            buckets[through].push(from);
                        }
                    });
                }
            }
            cost += 1;
        }
        let route = self.route(tariff, &distances, start);
        (distances, route)
    }

    /// Follows falling costs from `node` to the goal.
    fn route(&self, tariff: &Tariff, distances: &Distances, mut node: Node) -> Vec<Booth> {
        let mut booths = Vec::new();
        while let cost @ 1.. = distances.costs[distances.index(node)] {
            let Node { stage, pose } = node;
            let walks = crate::hitman::Action::WALKING.map(|action| Node { stage, pose: action.steer(pose) });
            let feats = [Stage { job: stage.job + 1, ..stage }, Stage { suit: stage.suit + 1, ..stage }];
            let candidates = walks.into_iter().chain(feats.map(|stage| Node { stage, pose }));
            let mut chosen = None;
            for next in
                candidates.filter(|next| self.map.contains(next.pose.cell) && next.stage.job.max(next.stage.suit) < 3)
            {
                self.edges_into(next, |from, events| {
                    let through = distances.costs[distances.index(next)] as usize
                        + 1
                        + toll(tariff, stage, next.pose.cell, events);
                    if from.stage == stage && from.pose == pose && through == cost as usize {
                        chosen = Some((next, events));
                    }
                });
            }
            let (next, events) = chosen.expect("some edge gave the node its cost");
            booths.extend(events.iter().map(|&event| Booth { cell: next.pose.cell, rank: stage.rank(), event }));
            node = next;
        }
        booths
    }

    /// Each node with an edge into `node`, and the events of that edge.
    fn edges_into(&self, node: Node, mut visit: impl FnMut(Node, &'static [Event])) {
        let Node { stage, pose } = node;
        let disguised = stage.suit == 2;
        if self.reachable.get(pose.ahead(-1)) == Some(&true) {
            let events: &[Event] = if disguised { &[Event::Passing] } else { &[Event::Passing, Event::Entering] };
            visit(Node { stage, pose: Pose { cell: pose.ahead(-1), ..pose } }, events);
        }
        let turning: &[Event] = match pose.facing {
            _ if disguised => &[],
            Direction::North | Direction::South => &[Event::TurningUpright],
            Direction::East | Direction::West => &[Event::TurningLevel],
        };
        for facing in [pose.facing.clockwise(), pose.facing.anticlockwise()] {
            visit(Node { stage, pose: pose.turned(facing) }, turning);
        }
        let mut after = |stage, events| visit(Node { stage, pose }, events);
        match (self.map[pose.cell], stage.job, stage.suit) {
            (Content::Wire, 1, _) => after(Stage { job: 0, ..stage }, &[Event::Taking]),
            (Content::Target, 2, _) => after(Stage { job: 1, ..stage }, &[Event::Crime]),
            (Content::Suit, _, 1) => after(Stage { suit: 0, ..stage }, &[Event::Taking]),
            _ => {}
        }
        if disguised {
            after(Stage { suit: 1, ..stage }, &[Event::Crime]);
        }
    }
}

fn toll(tariff: &Tariff, stage: Stage, cell: Cell, events: &[Event]) -> usize {
    events.iter().map(|&event| tariff.0[cell][stage.rank()][event as usize] as usize).sum()
}
