//! The shortest paths between all pairs of nodes of a small graph.

/// The cost of no path at all. Two of them still fit in a cost.
pub const BLOCKED: i16 = i16::MAX / 2;

pub type Node = u16;

/// Its cost is a small whole number, so that sixteen add in one instruction.
#[derive(Clone, Copy)]
pub struct Edge {
    pub to: Node,
    pub cost: i16,
}

pub struct ShortestPaths {
    size: usize,
    /// Two tables with a row and a column for each node: the least cost from one to the other, and
    /// then the second node of that path. As two allocations, glibc would return them to the system after each plan.
    tables: Vec<i16>,
}

impl ShortestPaths {
    /// Bellman and Ford's algorithm for all goals at once, so that the inner loops are vector operations.
    pub fn new(edges: &[[Edge; 3]]) -> Self {
        let size = edges.len();
        let mut paths = Self { size, tables: vec![0; 2 * size * size] };
        paths.tables[..size * size].fill(BLOCKED);
        for node in 0..size {
            paths.tables[node * size + node] = 0;
        }

        // A row needs another look only at the rows that changed since its last. The clock counts changes.
        let mut clock = 1;
        let mut changed_at = vec![clock; size];
        let mut visited_at = vec![0; size];
        loop {
            let sweep_began = clock;
            for from in (0..size).chain((0..size).rev()) {
                let last_visit = std::mem::replace(&mut visited_at[from], clock);
                for edge in edges[from] {
                    let is_worth_a_look = edge.cost != BLOCKED && changed_at[usize::from(edge.to)] > last_visit;
                    if is_worth_a_look && paths.relax(from, edge) {
                        clock += 1;
                        changed_at[from] = clock;
                    }
                }
            }
            if clock == sweep_began {
                return paths;
            }
        }
    }

    /// Reroutes each path from `from` that is cheaper by way of `edge`, and returns whether any is.
    #[inline]
    fn relax(&mut self, from: usize, edge: Edge) -> bool {
        let size = self.size;
        let row = |node: usize| node * size..(node + 1) * size;
        let rows = [row(from), row(size + from), row(edge.to.into())];
        let [costs, next, onward] = self.tables.get_disjoint_mut(rows).expect("three rows");
        relax_row(costs, bytemuck::cast_slice_mut(next), onward, edge.to, edge.cost)
    }

    #[inline]
    pub fn cost(&self, from: Node, to: Node) -> i16 {
        self.tables[self.index(from, to)]
    }

    /// The nodes after `from` on the shortest path to `to`.
    pub fn path(&self, mut from: Node, to: Node) -> impl Iterator<Item = Node> {
        std::iter::from_fn(move || {
            if from == to {
                return None;
            }
            from = self.tables[self.size * self.size + self.index(from, to)] as Node;
            Some(from)
        })
    }

    #[inline]
    fn index(&self, from: Node, to: Node) -> usize {
        usize::from(from) * self.size + usize::from(to)
    }
}

/// Lowers each of `costs` that is dearer than going to `via` for `step` and `onward` from there.
#[multiversion::multiversion(targets("x86_64+avx2"))]
fn relax_row(costs: &mut [i16], next: &mut [Node], onward: &[i16], via: Node, step: i16) -> bool {
    let mut improved = 0;
    for ((cost, next), &onward) in costs.iter_mut().zip(next).zip(onward) {
        // A mask of all ones or all zeros stands in for an `if`, so that the loop has no branch and is vectorised.
        let is_better = u16::from(onward + step < *cost).wrapping_neg();
        *next = (via & is_better) | (*next & !is_better);
        *cost = (*cost).min(onward + step);
        improved |= is_better;
    }
    improved != 0
}
