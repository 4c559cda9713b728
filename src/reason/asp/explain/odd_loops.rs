//! Atoms that depend on their own negation, as in `p :- q, not p.` Such a rule works as a constraint.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexSet;
use itertools::Itertools;
use petgraph::{
    algo::{astar, tarjan_scc},
    graph::{DiGraph, NodeIndex},
};

use super::{
    relax::Relaxed,
    rewrite::{body, conjunction, number_of, term},
};
use crate::asp::{
    Error, Signature,
    clingo::{Attribute, Kind, Node},
    program::Program,
    recursion::{components, predicates},
    syntax::{heads, negated_atom, positive_atom, variables},
};

/// `DEPENDS(Number, Head, Atom, Negations)` for each ground edge of the dependency graph that may be on a loop.
const DEPENDS: &str = "_ludologic_depends";

/// An atom in a rule's body, whose predicate is on a loop with one in its head.
struct Edge {
    number: usize,
    rule: String,
    is_negative: bool,
}

/// The edges of the loops through negation, among predicates. Whether one is odd shows only among ground atoms.
pub struct Candidates(Vec<Edge>);

impl Candidates {
    pub fn new(program: &Program) -> Self {
        let rules = program.numbered(Kind::Rule).filter(|(_, rule)| !rule.children(Attribute::Body).is_empty());
        let used = |rule: &Node| signed_atoms(rule).into_iter().map(|(atom, _)| atom).collect();
        let loops = components(rules.clone().map(|(_, rule)| rule), used);
        let component: BTreeMap<&Signature, usize> =
            loops.iter().enumerate().flat_map(|(place, members)| members.iter().map(move |it| (it, place))).collect();
        let component_of = |atom: &Node| component.get(predicates(std::slice::from_ref(atom)).first()?).copied();

        let mut edges = Vec::new();
        for (number, rule) in rules {
            for (head, (atom, is_negative)) in heads(rule).iter().cartesian_product(signed_atoms(rule)) {
                if let Some(shared) = component_of(&head.atom).filter(|&it| Some(it) == component_of(&atom)) {
                    let (from, to, sign) = (term(&head.atom), term(&atom), u8::from(is_negative));
                    let rule = format!(
                        "{DEPENDS}({number},{from},{to},{sign}) :- {}; {}.\n",
                        body(rule),
                        conjunction(&head.condition)
                    );
                    edges.push((shared, Edge { number, rule, is_negative }));
                }
            }
        }
        let negative: BTreeSet<usize> = edges.iter().filter(|(_, edge)| edge.is_negative).map(|&(it, _)| it).collect();
        Self(edges.into_iter().filter(|(it, _)| negative.contains(it)).map(|(_, edge)| edge).collect())
    }

    pub fn negates_own_loop(&self, number: usize) -> bool {
        self.0.iter().any(|edge| edge.number == number && edge.is_negative)
    }

    pub fn edge_rules(&self) -> String {
        self.0.iter().map(|edge| edge.rule.as_str()).collect()
    }
}

/// The atoms of a rule's body that can be named, each with whether it is negated.
fn signed_atoms(rule: &Node) -> Vec<(Node, bool)> {
    let signed =
        |literal: &Node| positive_atom(literal).map(|it| (it, false)).or(negated_atom(literal).map(|it| (it, true)));
    let atoms = rule.children(Attribute::Body).into_iter().filter_map(|literal| signed(&literal));
    atoms.filter(|(atom, _)| !variables(atom).contains("_")).collect()
}

impl Relaxed<'_> {
    /// For each rule that negates an atom on an odd loop, one such loop in words.
    pub(super) fn odd_loops(&mut self) -> Result<BTreeMap<usize, String>, Error> {
        // Each atom has two nodes, for an even and an odd number of negations so far. An odd loop joins them.
        let edges = self.atoms(DEPENDS, 4)?;
        let mut atoms = IndexSet::new();
        let mut graph = DiGraph::<(), ()>::new();
        let mut negations = Vec::new();
        for (edge, _) in &edges {
            let [_, head, used, sign] = edge.arguments() else { continue };
            let [from, to] = [head, used].map(|atom| 2 * atoms.insert_full(atom).0 as u32);
            let sign = sign.number().unwrap_or_default() as u32;
            graph.extend_with_edges([(from, to + sign), (from + 1, to + 1 - sign)]);
            if sign == 1 {
                negations.push((number_of(edge), NodeIndex::from(from), NodeIndex::from(to + 1)));
            }
        }
        let mut component = vec![0; graph.node_count()];
        for (place, nodes) in tarjan_scc(&graph).into_iter().enumerate() {
            for node in nodes {
                component[node.index()] = place;
            }
        }

        let mut loops = BTreeMap::new();
        for (number, head, negated) in negations {
            let head_again = NodeIndex::new(head.index() + 1);
            let is_odd = [negated, head_again].iter().all(|node| component[node.index()] == component[head.index()]);
            if is_odd
                && !loops.contains_key(&number)
                && let Some((_, path)) = astar(&graph, negated, |node| node == head_again, |_| 1, |_| 0)
            {
                let link = |(from, to): (NodeIndex, NodeIndex)| {
                    let not = if from.index() % 2 == to.index() % 2 { "" } else { "not " };
                    format!("{} depends on {not}{}", atoms[from.index() / 2], atoms[to.index() / 2])
                };
                loops.insert(number, [head].into_iter().chain(path).tuple_windows().map(link).join(", "));
            }
        }
        Ok(loops)
    }
}
