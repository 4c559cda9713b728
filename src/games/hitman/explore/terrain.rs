//! The part of the map that a walk is planned on: a graph of poses, and what each of them may show.

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{
    Goal,
    beliefs::{Beliefs, CellValues, neighbours},
    costs::ActionCosts,
    paths::{BLOCKED, Edge, Node, ShortestPaths},
    tuning,
};
use crate::{
    grid::{Cell, Direction, Pose},
    hitman::{
        Action, Chances, Contents,
        rules::{CELL_REWARD, SIGHT_RANGE},
    },
};

/// A view that is clear with less than this chance is left out.
const LEAST_CHANCE: f32 = 0.01;

/// What one pose may show of one wanted cell.
#[derive(Clone, Copy)]
pub struct View {
    /// The wanted cell's number, times 4, plus the direction. Views from one direction stand or
    /// fall together, since the same cells block them.
    pub slot: u16,
    /// The chance that something is in the way.
    pub miss: f32,
    /// The wanted cell's reward.
    pub reward: f32,
}

impl View {
    /// It pads the views of each pose to one length, and changes nothing since it always misses.
    const NONE: Self = Self { slot: 0, miss: 1.0, reward: 0.0 };
}

/// A pose that may show a wanted cell.
#[derive(Clone, Copy)]
pub struct Viewpoint {
    pub node: Node,
    /// The chance that it does not.
    pub miss: f32,
}

/// An undetermined cell that the walk should see.
pub struct WantedCell {
    pub viewpoints: Vec<Viewpoint>,
    /// What it costs for each unit of chance that the walk misses it.
    pub miss_cost: f32,
    /// The reward for seeing it at once rather than late.
    reward: f32,
}

impl WantedCell {
    fn new(cell: Cell, chances: &Chances, values: &CellValues, goal: Goal) -> Self {
        let viewpoints = Vec::new();
        match goal {
            Goal::Map => Self { viewpoints, miss_cost: values.miss_cost(cell), reward: values.reward(cell) },
            Goal::Score => {
                let right_guess = chances.likeliest(Contents::ANY).map_or(0.0, |content| chances.of(content.alone()));
                Self { viewpoints, miss_cost: CELL_REWARD as f32 * (1.0 - right_guess), reward: 0.0 }
            }
        }
    }
}

/// The cells that he may be able to stand on, nearest first.
///
/// The node of a pose is four times its cell's number, plus its direction's.
pub struct Floor {
    distances: IndexMap<Cell, usize, FxBuildHasher>,
}

impl Floor {
    /// Breadth-first search from `from`, up to `max_cells` cells.
    fn around(beliefs: &Beliefs, from: Cell, max_cells: usize) -> Self {
        let mut distances = IndexMap::<_, _, FxBuildHasher>::from_iter([(from, 0)]);
        let mut expanded = 0;
        while let Some((&cell, &distance)) = distances.get_index(expanded) {
            for next in neighbours(cell) {
                if beliefs.allows(next, !Contents::OBSTACLE) && distances.len() < max_cells {
                    distances.entry(next).or_insert(distance + 1);
                }
            }
            expanded += 1;
        }
        Self { distances }
    }

    pub fn node(&self, pose: Pose) -> Option<Node> {
        self.distances.get_index_of(&pose.cell).map(|number| (4 * number + pose.facing as usize) as Node)
    }

    pub fn pose(&self, node: Node) -> Pose {
        let (&cell, _) = self.distances.get_index(cell_number(node)).expect("a node of this floor");
        Pose { cell, facing: Direction::ALL[usize::from(node % 4)] }
    }

    /// For each node, an edge for each of [`Action::WALKING`].
    fn edges(&self, beliefs: &Beliefs) -> Vec<[Edge; 3]> {
        let costs = self.distances.iter().map(|(&cell, &distance)| ActionCosts::new(beliefs, cell, distance));
        let costs = costs.collect_vec();
        let edges_from = |node: Node| {
            Action::WALKING.map(|action| match self.node(action.steer(self.pose(node))) {
                Some(to) => Edge { to, cost: costs[cell_number(to)].of(action) },
                None => Edge { to: node, cost: BLOCKED },
            })
        };
        (0..4 * self.distances.len() as Node).map(edges_from).collect()
    }
}

fn cell_number(node: Node) -> usize {
    usize::from(node / 4)
}

/// The same cell, facing the other way: opposite directions are numbered two apart.
pub fn about_turn(node: Node) -> Node {
    node ^ 2
}

pub struct Terrain {
    pub floor: Floor,
    edges: Vec<[Edge; 3]>,
    pub paths: ShortestPaths,
    /// For each node, its view of each cell ahead.
    pub views: Vec<[View; SIGHT_RANGE as usize]>,
    pub wanted: Vec<WantedCell>,
}

impl Terrain {
    /// The `max_cells` cells of possible floor that are nearest to `from`.
    pub fn new(beliefs: &Beliefs, from: Cell, max_cells: usize, goal: Goal) -> Self {
        let floor = Floor::around(beliefs, from, max_cells);
        let edges = floor.edges(beliefs);
        let paths = ShortestPaths::new(&edges);
        let mut terrain = Self { floor, edges, paths, views: Vec::new(), wanted: Vec::new() };
        terrain.list_views(beliefs, goal);
        terrain
    }

    /// Where the action with this number in [`Action::WALKING`] leads from `node`.
    pub fn step(&self, node: Node, action: usize) -> Node {
        self.edges[usize::from(node)][action].to
    }

    /// Makes it all the same whether a cell is seen early or late.
    pub fn drop_rewards(&mut self) {
        for view in self.views.as_flattened_mut() {
            view.reward = 0.0;
        }
    }

    /// Follows the line of sight of each pose, and notes the wanted cells on it.
    fn list_views(&mut self, beliefs: &Beliefs, goal: Goal) {
        let values = CellValues::new(beliefs, self.floor.distances.keys().copied());
        let sight_exponent = if goal == Goal::Map { tuning::LINE_OF_SIGHT_EXPONENT } else { 1.0 };
        let mut wanted = IndexMap::<Cell, WantedCell, FxBuildHasher>::default();
        for node in 0..self.edges.len() as Node {
            let pose = self.floor.pose(node);
            let is_reachable = self.paths.cost(0, node) < BLOCKED / 2;
            // The chance that he can stand there, and that nothing is in the way so far.
            let mut clear = (beliefs.chances)(pose.cell).of(!Contents::OBSTACLE).powf(tuning::FREE_CELL_EXPONENT);
            let mut views = [View::NONE; SIGHT_RANGE as usize];
            for (view, steps) in views.iter_mut().zip(1..) {
                let cell = pose.ahead(steps);
                if clear < LEAST_CHANCE || !beliefs.possible.contains(cell) || !is_reachable {
                    break;
                }
                let chances = (beliefs.chances)(cell);
                if beliefs.wants(cell) {
                    let miss = 1.0 - clear;
                    let entry = wanted.entry(cell);
                    let slot = (4 * entry.index()) as u16 + pose.facing as u16;
                    let seen = entry.or_insert_with(|| WantedCell::new(cell, &chances, &values, goal));
                    seen.viewpoints.push(Viewpoint { node, miss });
                    *view = View { slot, miss, reward: seen.reward };
                }
                clear *= chances.of(Contents::EMPTY).powf(sight_exponent);
            }
            self.views.push(views);
        }
        self.wanted = wanted.into_values().collect();
    }
}
