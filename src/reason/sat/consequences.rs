//! All that the sentences force, one literal at a time, so that what is proven stands if time runs out.
//!
//! This is the iterative backbone algorithm of Janota, Lynce and Marques-Silva (2015). Each model
//! clears every candidate that it falsifies, and so does each world that a short repair of it reaches.

use std::cmp::Reverse;

use super::{Error, Lit, assignment::Assignment, groups::Groups, oracle::Oracle, repair::Repair};

/// The clauses that one repair may look at before the solver is asked instead.
const REPAIR_BUDGET: usize = 2000;

/// Adds to `forced` those of `propositions` that have one value in every model, each as the literal
/// that holds. The `oracle` knows all of `cnf`, and `world` is a model of it.
pub(super) fn find_forced(
    cnf: &Groups,
    oracle: &mut Oracle,
    world: &Assignment,
    propositions: &[Lit],
    forced: &mut Vec<Lit>,
) -> Result<(), Error> {
    let mut candidates: Vec<Lit> = propositions.iter().map(|&lit| world.agreeing(lit)).collect();
    // A variable that occurs often is the quickest to decide, and simplifies the most once it is forced.
    candidates.sort_by_key(|&lit| Reverse(cnf.containing(lit).len() + cnf.containing(!lit).len()));
    let mut is_free = vec![false; cnf.var_count()];
    let mut repair = Repair::new(cnf, world.clone());
    repair.active.fill(true);
    for (place, &lit) in candidates.iter().enumerate() {
        if is_free[lit.var()] {
            continue;
        }
        repair.budget = REPAIR_BUDGET;
        let clear = |repair: &Repair| {
            for flip in repair.flips() {
                is_free[flip.var()] = true;
            }
        };
        let is_forced = match repair.falsify(lit, clear) {
            Ok(found) => found.is_none(),
            Err(_) => match oracle.solve(&[], &[!lit])? {
                None => true,
                Some(other) => {
                    for &candidate in &candidates[place..] {
                        is_free[candidate.var()] |= !other.holds(candidate);
                    }
                    repair.world = other;
                    false
                }
            },
        };
        if is_forced {
            forced.push(lit);
            repair.fixed[lit.var()] = true;
            oracle.kb.add_clause([lit]);
        }
    }
    Ok(())
}
