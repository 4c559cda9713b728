//! The part of the map that a walk is planned on, with every action priced by the odds.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{
    Goal,
    beliefs::{Beliefs, Urgency},
    tuning,
};
use crate::{
    grid::{Cell, Direction, Pose},
    hitman::{
        Action, Content, Contents,
        rules::{CELL_REWARD, SIGHT_RANGE, WATCHER_PENALTY},
    },
};

/// Costs are whole numbers, this many to a penalty, so that sixteen add in one instruction.
pub const UNIT: f32 = 16.0;
/// The cost of no way at all. Two of them still fit in a cost.
pub const BLOCKED: i16 = i16::MAX / 2;

/// A pose of the terrain: four times its cell's number, plus its direction's.
pub type Node = u16;

pub fn about_turn(node: Node) -> Node {
    node ^ 2
}

/// What one pose may show of one cell.
#[derive(Clone, Copy)]
pub struct Glimpse {
    /// The cell's place among the sights, times 4, plus the direction. Glimpses from one
    /// direction stand or fall together, since the same cells block them.
    pub slot: u16,
    /// The chance that something is in the way.
    pub miss: f32,
    /// The sight's urgency.
    pub urgency: f32,
}

/// An undetermined cell that the walk should see.
pub struct Sight {
    /// The poses that may show it, each with the chance that it does not.
    pub views: Vec<(Node, f32)>,
    /// What it costs for each unit of chance that the walk misses it.
    pub stake: f32,
    /// The reward for seeing it at once rather than late.
    pub urgency: f32,
}

#[derive(Default)]
pub struct Terrain {
    /// The cells that he may be able to stand on, each with its distance, nearest first.
    floor: IndexMap<Cell, usize, FxBuildHasher>,
    /// For each node, the nodes that the three actions lead to, and their costs.
    edges: Vec<[(Node, i16); 3]>,
    /// The least cost from each node (row) to each node (column).
    costs: Vec<i16>,
    /// The node after the first action of each of those cheapest ways.
    next: Vec<Node>,
    pub glimpses: Vec<[Glimpse; SIGHT_RANGE as usize]>,
    pub sights: Vec<Sight>,
}

impl Terrain {
    /// The `max_cells` cells of possible floor that are nearest to `from`.
    pub fn survey(beliefs: &Beliefs, from: Cell, max_cells: usize, goal: Goal) -> Self {
        let may_stand = |cell: Cell| beliefs.possible.get(cell).is_some_and(|may| may.allows(!Contents::OBSTACLE));
        let mut floor = IndexMap::<_, _, FxBuildHasher>::from_iter([(from, 0)]);
        for number in 0.. {
            let Some((&cell, &distance)) = floor.get_index(number) else { break };
            for next in Direction::ALL.map(|direction| cell.towards(direction, 1)) {
                if may_stand(next) && floor.len() < max_cells {
                    floor.entry(next).or_insert(distance + 1);
                }
            }
        }
        let mut terrain = Self { floor, ..Self::default() };
        terrain.price_actions(beliefs);
        terrain.find_cheapest_ways();
        terrain.list_sights(beliefs, goal);
        terrain
    }

    pub fn node(&self, pose: Pose) -> Option<Node> {
        self.floor.get_index_of(&pose.cell).map(|number| (4 * number + pose.facing as usize) as Node)
    }

    pub fn pose(&self, node: Node) -> Pose {
        let (&cell, _) = self.floor.get_index(usize::from(node / 4)).expect("a node of this terrain");
        Pose { cell, facing: Direction::ALL[usize::from(node % 4)] }
    }

    pub fn cost(&self, from: Node, to: Node) -> i16 {
        self.costs[usize::from(from) * self.edges.len() + usize::from(to)]
    }

    /// Where the walking action with this number leads from `node`.
    pub fn step(&self, node: Node, action: usize) -> Node {
        self.edges[usize::from(node)][action].0
    }

    /// The nodes after `from` on the cheapest way to `to`.
    pub fn way(&self, mut from: Node, to: Node) -> impl Iterator<Item = Node> {
        std::iter::from_fn(move || {
            (from != to).then(|| {
                from = self.next[usize::from(from) * self.edges.len() + usize::from(to)];
                from
            })
        })
    }

    fn price_actions(&mut self, beliefs: &Beliefs) {
        let chance = |cell: Cell, contents: Contents| {
            let open = beliefs.possible.get(cell).is_some_and(|may| may.allows(contents));
            if open { (beliefs.chances)(cell).of(contents) } else { 0.0 }
        };
        let price = |(&cell, &distance): (&Cell, &usize)| {
            let blend = |[near, far]: [f32; 2]| far + (near - far) * tuning::NEARNESS.powi(distance as i32);
            let watched_from = |direction: Direction| {
                let guard = Content::Guard(direction.opposite()).alone();
                let (near, far) = (cell.towards(direction, 1), cell.towards(direction, 2));
                chance(near, guard) + chance(near, Contents::EMPTY) * chance(far, guard)
            };
            let risks = Direction::ALL.map(watched_from);
            let exposed = WATCHER_PENALTY as f32 * (1.0 - chance(cell, Contents::CIVILIAN));
            let acting =
                |heed: f32| 1.0 + exposed * risks.iter().map(|risk| risk * (risk + (1.0 - risk) * heed)).sum::<f32>();
            let blocked = chance(cell, Contents::OBSTACLE).min(0.95);
            let detour = blend(tuning::DETOUR) * blocked / (1.0 - blocked).sqrt();
            let heed = blend(tuning::HEED);
            let curiosity = tuning::CURIOSITY * beliefs.wanted_beside(cell);
            [acting(heed) + detour + curiosity, acting(heed * tuning::TURNING_HEED) - tuning::LOOKING_BONUS - curiosity]
                .map(|cost| (cost * UNIT).round() as i16)
        };
        let prices = self.floor.iter().map(price).collect_vec();
        let edges = |node: Node| {
            Action::WALKING.map(|action| match self.node(action.steer(self.pose(node))) {
                Some(next) => (next, prices[usize::from(next / 4)][usize::from(action != Action::Move)]),
                None => (node, BLOCKED),
            })
        };
        self.edges = (0..4 * self.floor.len() as Node).map(edges).collect();
    }

    /// Bellman and Ford's algorithm for all goals at once, so that the inner loops are vector operations.
    fn find_cheapest_ways(&mut self) {
        let size = self.edges.len();
        self.costs = vec![BLOCKED; size * size];
        (0..size).for_each(|node| self.costs[node * size + node] = 0);
        self.next = vec![0; size * size];
        // A row needs another look only at the rows that changed since its last.
        let (mut changed_at, mut seen_at, mut clock) = (vec![1; size], vec![0; size], 1);
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for from in (0..size).chain((0..size).rev()) {
                let since = std::mem::replace(&mut seen_at[from], clock);
                for (via, cost) in self.edges[from] {
                    let through = usize::from(via);
                    if cost == BLOCKED || changed_at[through] <= since {
                        continue;
                    }
                    let [row, onward] = self
                        .costs
                        .get_disjoint_mut([from, through].map(|node| node * size..(node + 1) * size))
                        .expect("two rows");
                    if relax(row, &mut self.next[from * size..][..size], onward, via, cost) {
                        clock += 1;
                        (changed_at[from], settled) = (clock, false);
                    }
                }
            }
        }
    }

    fn list_sights(&mut self, beliefs: &Beliefs, goal: Goal) {
        let urgency = Urgency::new(beliefs, self.floor.keys().copied());
        let mut sights = IndexMap::<Cell, Sight, FxBuildHasher>::default();
        for node in 0..self.edges.len() as Node {
            let pose = self.pose(node);
            let mut clear = (beliefs.chances)(pose.cell).of(!Contents::OBSTACLE).powf(tuning::FOOTING);
            let mut seen = [Glimpse { slot: 0, miss: 1.0, urgency: 0.0 }; SIGHT_RANGE as usize];
            for (glimpse, cell) in seen.iter_mut().zip((1..).map(|steps| pose.ahead(steps))) {
                if clear < 0.01 || !beliefs.possible.contains(cell) || self.cost(0, node) >= BLOCKED / 2 {
                    break;
                }
                let chances = (beliefs.chances)(cell);
                if beliefs.wants(cell) {
                    let entry = sights.entry(cell);
                    let slot = (4 * entry.index()) as u16 + pose.facing as u16;
                    let sight = entry.or_insert_with(|| match goal {
                        Goal::Map => Sight { views: Vec::new(), stake: urgency.stake(cell), urgency: urgency.of(cell) },
                        Goal::Score => {
                            let guess =
                                chances.likeliest(Contents::ANY).map_or(0.0, |content| chances.of(content.alone()));
                            Sight { views: Vec::new(), stake: CELL_REWARD as f32 * (1.0 - guess), urgency: 0.0 }
                        }
                    });
                    sight.views.push((node, 1.0 - clear));
                    *glimpse = Glimpse { slot, miss: 1.0 - clear, urgency: sight.urgency };
                }
                clear *= chances.of(Contents::EMPTY).powf(if goal == Goal::Map { tuning::HAZE } else { 1.0 });
            }
            self.glimpses.push(seen);
        }
        self.sights = sights.into_values().collect();
    }
}

/// Lowers each of `costs` that is dearer than going to `via` for `step` and `onward` from there.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn relax(costs: &mut [i16], next: &mut [Node], onward: &[i16], via: Node, step: i16) -> bool {
    let mut improved = 0;
    for ((cost, next), &onward) in costs.iter_mut().zip(next).zip(onward) {
        let better = u16::from(onward + step < *cost).wrapping_neg();
        *next = via & better | *next & !better;
        *cost = (*cost).min(onward + step);
        improved |= better;
    }
    improved != 0
}
