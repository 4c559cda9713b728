//! What an answer pays to each weak constraint. clingo's own costs name no constraint, and no level.

use std::{
    collections::{BTreeMap, BTreeSet},
    ffi::CStr,
};

use super::{
    Payment, Term,
    clingo::{Attribute, Node},
};

/// A term `PAID(Constraint, Weight, Level, Terms)` shows each weak constraint that is violated.
const PAID: &CStr = c"_ludologic_paid";

/// `#show PAID(number, Weight, Level, (Terms)) : body.` for a weak constraint.
pub fn show_payment(weak: &Node, number: usize) -> Node {
    let arguments = [
        weak.integer(number as i32),
        weak.child(Attribute::Weight),
        weak.child(Attribute::Priority),
        weak.function(c"", &weak.children(Attribute::Terms)),
    ];
    weak.showing(&weak.function(PAID, &arguments))
}

/// Sums the payments among a model's `shown` terms, which are sorted, by constraint and level. As in
/// clingo, equal tuples count once, and weights that are no integers not at all.
pub fn payments(shown: &[Term]) -> Vec<Payment> {
    let is_payment = |term: &&Term| matches!(term, Term::Function(name, _) if name.as_bytes() == PAID.to_bytes());
    let mut tuples = BTreeSet::new();
    let mut payments = BTreeMap::new();
    for arguments in shown.iter().filter(is_payment).map(Term::arguments) {
        let &[Term::Number(constraint), Term::Number(weight), Term::Number(level), _] = arguments else { continue };
        let unpaid = Payment { constraint: constraint as usize, level, cost: 0, shared: 0 };
        let payment = payments.entry((constraint, level)).or_insert(unpaid);
        if tuples.insert(&arguments[1..]) {
            payment.cost += i64::from(weight);
        } else {
            payment.shared += i64::from(weight);
        }
    }
    payments.into_values().collect()
}
