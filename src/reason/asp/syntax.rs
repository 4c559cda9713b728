//! What a statement says about predicates.

use std::collections::BTreeSet;

use super::{
    Signature,
    clingo::{Attribute, Kind, Location, Node, Sign},
};

/// What a statement does with a predicate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It can make an atom true.
    Derives,
    /// It says that atoms may come from elsewhere: `#defined` and `#external`.
    Declares,
    /// It depends on an atom, or shows one.
    Uses,
}

/// One mention of a predicate.
#[derive(Debug)]
pub struct Mention {
    pub signature: Signature,
    pub location: Location,
    pub role: Role,
}

/// The predicates that `statement` mentions.
pub fn mentions(statement: &Node) -> Vec<Mention> {
    if statement.is(Kind::Defined) || statement.is(Kind::ShowSignature) {
        let role = if statement.is(Kind::Defined) { Role::Declares } else { Role::Uses };
        let mention = |signature| Mention { signature, location: statement.location(), role };
        return Vec::from_iter(named_signature(statement).map(mention));
    }
    let derived = derived_atoms(statement);
    let mut mentions = Vec::new();
    for atom in statement.descendants(Kind::SymbolicAtom) {
        let role = if derived.contains(&atom) {
            Role::Derives
        } else if statement.is(Kind::External) && statement.child(Attribute::Atom) == atom {
            Role::Declares
        } else {
            Role::Uses
        };
        let term = atom.child(Attribute::Symbol);
        let mention = |signature| Mention { signature, location: term.location(), role };
        mentions.extend(signatures(&term).into_iter().map(mention));
    }
    mentions
}

/// The `p/1` of `#show p/1.` or `#defined p/1.`. A bare `#show.` has none.
pub fn named_signature(statement: &Node) -> Option<Signature> {
    let name = Some(statement.name()).filter(|name| !name.is_empty())?;
    let signature = Signature { name: name.into(), arity: statement.number(Attribute::Arity) as usize };
    Some(if statement.number(Attribute::Positive) == 0 { signature.negated() } else { signature })
}

/// An atom that a rule can make true.
pub struct Head {
    pub atom: Node,
    /// The literals after its colon, in a choice or a disjunction.
    pub condition: Vec<Node>,
}

/// The atoms in a rule's head, but not those under `not` or in a condition.
pub fn heads(statement: &Node) -> Vec<Head> {
    let mut heads = Vec::new();
    let mut pending = statement.children(Attribute::Head);
    while let Some(part) = pending.pop() {
        if part.is(Kind::Literal) {
            heads.extend(positive_atom(&part).map(|atom| Head { atom, condition: Vec::new() }));
        } else if part.is(Kind::ConditionalLiteral) {
            let condition = part.children(Attribute::Condition);
            heads.extend(positive_atom(&part.child(Attribute::Literal)).map(|atom| Head { atom, condition }));
        } else if part.is(Kind::HeadAggregateElement) {
            pending.push(part.child(Attribute::Condition));
        } else {
            pending.extend(part.children(Attribute::Elements));
        }
    }
    heads
}

pub fn derived_atoms(statement: &Node) -> Vec<Node> {
    heads(statement).into_iter().map(|head| head.atom).collect()
}

/// Whether a body literal is an atom or a comparison, and not an aggregate or a conditional literal.
pub fn is_simple(literal: &Node) -> bool {
    literal.is(Kind::Literal) && !literal.child(Attribute::Atom).has(Attribute::Elements)
}

/// The atom of a literal `not atom`.
pub fn negated_atom(literal: &Node) -> Option<Node> {
    let is_negated = literal.is(Kind::Literal) && literal.number(Attribute::Sign) == Sign::Not as i32;
    literal.children(Attribute::Atom).pop().filter(|atom| is_negated && atom.is(Kind::SymbolicAtom))
}

/// The atom of a literal that is neither negated, nor a comparison, nor an aggregate.
pub fn positive_atom(literal: &Node) -> Option<Node> {
    let is_positive = literal.is(Kind::Literal) && literal.number(Attribute::Sign) == Sign::Positive as i32;
    literal.children(Attribute::Atom).pop().filter(|atom| is_positive && atom.is(Kind::SymbolicAtom))
}

/// The predicates that `term` stands for as an atom. A pool stands for several.
pub fn signatures(term: &Node) -> Vec<Signature> {
    if term.is(Kind::Function) {
        vec![Signature { name: term.name().into(), arity: term.children(Attribute::Arguments).len() }]
    } else if term.is(Kind::SymbolicTerm) {
        vec![Signature { name: term.to_string().into(), arity: 0 }]
    } else if term.is(Kind::Pool) {
        term.children(Attribute::Arguments).iter().flat_map(signatures).collect()
    } else if term.is(Kind::UnaryOperation) {
        signatures(&term.child(Attribute::Argument)).iter().map(Signature::negated).collect()
    } else {
        Vec::new()
    }
}

/// The names of the variables in `node`.
pub fn variables(node: &Node) -> BTreeSet<String> {
    node.descendants(Kind::Variable).iter().map(Node::name).collect()
}

/// Whether `statement` is one atom with no body. Large instances are nearly all such, and most checks can skip them.
pub fn is_bare_atom(statement: &Node) -> bool {
    statement.is(Kind::Rule)
        && statement.children(Attribute::Body).is_empty()
        && positive_atom(&statement.child(Attribute::Head)).is_some()
}

/// Whether `statement` is a bare atom whose arguments are constants, so that nothing can be wrong with it.
pub fn is_plain_fact(statement: &Node) -> bool {
    let term = || statement.child(Attribute::Head).child(Attribute::Atom).child(Attribute::Symbol);
    let is_plain = |term: Node| {
        term.is(Kind::Function) && term.children(Attribute::Arguments).iter().all(|it| it.is(Kind::SymbolicTerm))
    };
    is_bare_atom(statement) && is_plain(term())
}
