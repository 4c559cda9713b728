//! petgraph's A* over a graph that is expanded on demand.
//!
//! petgraph asks for a graph type. `Lazy` is one whose edges come from a closure,
//! so only the nodes that the search reaches ever exist.

use std::{cell::RefCell, collections::HashSet, hash::Hash, iter, marker::PhantomData};

use petgraph::visit::{Data, EdgeRef, GraphBase, IntoEdgeReferences, IntoEdges, IntoNeighbors, Visitable};
use smallvec::SmallVec;

/// A way through a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Path<N> {
    /// The sum of its edges' costs.
    pub cost: u32,
    /// Its nodes, the start and the goal included.
    pub nodes: Vec<N>,
}

/// Finds a path from `start` to a goal, or `None` if no goal can be reached.
///
/// `successors` gives a node's neighbours, each with the cost of the edge. The path is the
/// cheapest as long as `estimate` never exceeds the true cost to a goal.
///
/// ```
/// use ludologic::grid::astar;
///
/// // Reach 10 from 1 by adding one or doubling.
/// let path = astar(1, |n| [(n + 1, 1), (2 * n, 1)], |_| 0, |n| n == 10).unwrap();
/// assert_eq!(path.nodes, [1, 2, 4, 5, 10]);
/// ```
pub fn astar<N, I>(
    start: N,
    successors: impl FnMut(N) -> I,
    estimate: impl FnMut(N) -> u32,
    is_goal: impl FnMut(N) -> bool,
) -> Option<Path<N>>
where
    N: Copy + Eq + Hash,
    I: IntoIterator<Item = (N, u32)>,
{
    let graph = Lazy { successors: RefCell::new(successors), node: PhantomData };
    petgraph::algo::astar(&graph, start, is_goal, |edge| edge.cost, estimate).map(|(cost, nodes)| Path { cost, nodes })
}

struct Lazy<N, F> {
    successors: RefCell<F>,
    node: PhantomData<N>,
}

#[derive(Clone, Copy)]
struct Edge<N> {
    source: N,
    target: N,
    cost: u32,
}

impl<N: Copy> EdgeRef for Edge<N> {
    type NodeId = N;
    type EdgeId = (N, N);
    type Weight = u32;

    fn source(&self) -> N {
        self.source
    }

    fn target(&self) -> N {
        self.target
    }

    fn weight(&self) -> &u32 {
        &self.cost
    }

    fn id(&self) -> (N, N) {
        (self.source, self.target)
    }
}

impl<N: Copy + Eq, F> GraphBase for Lazy<N, F> {
    type NodeId = N;
    type EdgeId = (N, N);
}

impl<N: Copy + Eq, F> Data for Lazy<N, F> {
    type NodeWeight = ();
    type EdgeWeight = u32;
}

impl<N: Copy + Eq + Hash, F> Visitable for Lazy<N, F> {
    type Map = HashSet<N>;

    fn visit_map(&self) -> HashSet<N> {
        HashSet::new()
    }

    fn reset_map(&self, map: &mut HashSet<N>) {
        map.clear();
    }
}

/// A graph that may be infinite cannot list its edges, and A* never asks it to.
impl<N: Copy + Eq, F> IntoEdgeReferences for &Lazy<N, F> {
    type EdgeRef = Edge<N>;
    type EdgeReferences = iter::Empty<Edge<N>>;

    fn edge_references(self) -> Self::EdgeReferences {
        iter::empty()
    }
}

impl<N: Copy + Eq, I: IntoIterator<Item = (N, u32)>, F: FnMut(N) -> I> IntoNeighbors for &Lazy<N, F> {
    type Neighbors = iter::Map<<Self as IntoEdges>::Edges, fn(Edge<N>) -> N>;

    fn neighbors(self, node: N) -> Self::Neighbors {
        self.edges(node).map(|edge| edge.target)
    }
}

impl<N: Copy + Eq, I: IntoIterator<Item = (N, u32)>, F: FnMut(N) -> I> IntoEdges for &Lazy<N, F> {
    type Edges = smallvec::IntoIter<[Edge<N>; 6]>;

    fn edges(self, source: N) -> Self::Edges {
        let successors = (self.successors.borrow_mut())(source).into_iter();
        successors.map(|(target, cost)| Edge { source, target, cost }).collect::<SmallVec<_>>().into_iter()
    }
}
