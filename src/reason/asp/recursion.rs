//! Finding the rule that keeps a grounder busy for ever.
//!
//! Grounding ends unless a rule on a positive loop computes ever new terms. Whether one does is
//! undecidable, so this looks for the plain case: nothing in the rule bounds what it computes from.

use std::collections::BTreeSet;

use indexmap::IndexSet;
use petgraph::{Graph, algo::tarjan_scc};

use super::{
    Signature,
    clingo::{Attribute, Kind, Node, Relation},
    syntax::{derived_atoms, is_bare_atom, is_simple, positive_atom, signatures, variables},
};

/// The first rule that seems to derive ever more atoms, such as `n(X+1) :- n(X).`
pub fn endless_rule(statements: &[Node]) -> Option<&Node> {
    let rules = statements.iter().filter(|statement| statement.is(Kind::Rule) && !is_bare_atom(statement));
    let loops = components(rules.clone(), body_atoms);
    let is_endless = |rule: &&Node| {
        let heads = predicates(&derived_atoms(rule));
        let own_loops = loops.iter().filter(|members| heads.iter().any(|head| members.contains(head)));
        own_loops.into_iter().any(|members| computes_without_bound(rule, members))
    };
    rules.clone().find(is_endless)
}

/// Whether the ground program may have disjunctions. The grounder also writes aggregates on a loop with them.
pub fn may_be_disjunctive(statements: &[Node]) -> bool {
    let rules = statements.iter().filter(|statement| statement.is(Kind::Rule) && !is_bare_atom(statement));
    let atoms_in = |literals: Vec<Node>| literals.iter().flat_map(|it| it.descendants(Kind::SymbolicAtom)).collect();
    let loops = components(rules.clone(), |rule| atoms_in(rule.children(Attribute::Body)));
    rules.into_iter().any(|rule| {
        let compound = rule.children(Attribute::Body).into_iter().filter(|literal| !is_simple(literal));
        let inside = predicates(&atoms_in(compound.collect()));
        let shares_loop = |head: &Signature| {
            loops.iter().any(|members| members.contains(head) && inside.iter().any(|used| members.contains(used)))
        };
        rule.child(Attribute::Head).is(Kind::Disjunction)
            || (!inside.is_empty() && predicates(&derived_atoms(rule)).iter().any(shares_loop))
    })
}

fn body_atoms(rule: &Node) -> Vec<Node> {
    rule.children(Attribute::Body).iter().filter_map(positive_atom).collect()
}

pub fn predicates(atoms: &[Node]) -> Vec<Signature> {
    atoms.iter().flat_map(|atom| signatures(&atom.child(Attribute::Symbol))).collect()
}

/// The strongly connected components of the graph in which each rule's head depends on the atoms that `used` gives.
pub fn components<'a>(
    rules: impl Iterator<Item = &'a Node>,
    used: impl Fn(&Node) -> Vec<Node>,
) -> Vec<BTreeSet<Signature>> {
    let mut numbers = IndexSet::new();
    let mut edges = Vec::new();
    for rule in rules {
        for body in predicates(&used(rule)) {
            let from = numbers.insert_full(body).0 as u32;
            for head in predicates(&derived_atoms(rule)) {
                edges.push((from, numbers.insert_full(head).0 as u32));
            }
        }
    }
    let components = tarjan_scc(&Graph::<(), ()>::from_edges(edges));
    components.iter().map(|nodes| nodes.iter().map(|node| numbers[node.index()].clone()).collect()).collect()
}

/// Whether `rule` computes from variables that only the atoms of its own loop bind.
fn computes_without_bound(rule: &Node, own_loop: &BTreeSet<Signature>) -> bool {
    let is_on_loop = |atom: &Node| predicates(std::slice::from_ref(atom)).iter().any(|it| own_loop.contains(it));
    let (recursive, outside): (Vec<Node>, Vec<Node>) = body_atoms(rule).into_iter().partition(is_on_loop);

    let mut computations = rule.descendants(Kind::BinaryOperation);
    for atom in derived_atoms(rule) {
        let arguments = atom.child(Attribute::Symbol).children(Attribute::Arguments);
        computations.extend(arguments.into_iter().filter(|argument| argument.is(Kind::Function)));
    }
    let orders = |comparison: &Node| {
        let mut relations =
            comparison.children(Attribute::Guards).into_iter().map(|it| it.number(Attribute::Comparison));
        relations.any(|relation| relation != Relation::Equal as i32 && relation != Relation::NotEqual as i32)
            || !comparison.descendants(Kind::Interval).is_empty()
    };
    let mut bounds = outside;
    bounds.extend(rule.descendants(Kind::Comparison).into_iter().filter(orders));

    let variables_of = |nodes: &[Node]| nodes.iter().flat_map(variables).collect::<BTreeSet<_>>();
    let growing = &variables_of(&recursive) & &variables_of(&computations);
    !growing.is_empty() && growing.is_disjoint(&variables_of(&bounds))
}
