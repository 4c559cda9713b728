//! A minimal unsatisfiable set of sentences, by deletion.
//!
//! Each sentence in turn is left out. If the rest still clash, the solver's core of them is kept
//! (clause-set refinement). If not, the sentence is necessary, and flipping variables of the model
//! often shows more to be necessary with no further call (recursive model rotation). Both are from
//! Belov, Lynce and Marques-Silva, "Towards efficient MUS extraction" (2012).

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::{
    Error, Lit,
    assignment::Assignment,
    groups::{BACKGROUND, Clause, Group, Groups},
    oracle::{Engine, Oracle},
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Dropped,
    Undecided,
    Necessary,
}

/// Shrinks `clashing` until none of its groups can be left out. With the background and the `given`
/// literals, it must be unsatisfiable, and it stays so even if the solver fails or time runs out.
pub(super) fn shrink(cnf: &Groups, engine: &Engine, given: &[Lit], clashing: &mut Vec<Group>) -> Result<(), Error> {
    let mut status = vec![Status::Dropped; cnf.sentences().end];
    for &group in clashing.iter() {
        status[group] = Status::Undecided;
    }
    status[BACKGROUND] = Status::Necessary;
    let mut deletion = Deletion {
        cnf,
        oracle: Oracle::new(cnf, engine, given),
        given: given.iter().map(|lit| lit.var()).collect(),
        status,
        undecided: clashing.clone(),
    };
    let outcome = deletion.run();
    clashing.retain(|&group| deletion.status[group] != Status::Dropped);
    outcome
}

struct Deletion<'a> {
    cnf: &'a Groups,
    oracle: Oracle<'a>,
    given: FxHashSet<usize>,
    /// The groups that are not dropped are unsatisfiable.
    status: Vec<Status>,
    undecided: Vec<Group>,
}

impl Deletion<'_> {
    fn run(&mut self) -> Result<(), Error> {
        // A solver that gives no cores would need a call for each group, so more are left out while that works.
        let mut at_once = 1;
        while !self.undecided.is_empty() {
            let kept = self.undecided[..self.undecided.len().saturating_sub(at_once)].to_vec();
            match self.oracle.solve(&kept, &[])? {
                None => {
                    let core = self.refine(&kept)?;
                    at_once = if self.oracle.kb.gives_cores() { 1 } else { 2 * at_once };
                    self.keep_only(&core);
                }
                Some(_) if at_once > 1 => at_once /= 2,
                Some(world) => self.rotate(world, self.undecided[kept.len()]),
            }
            self.undecided.retain(|&group| self.status[group] == Status::Undecided);
        }
        Ok(())
    }

    /// The solver's core of the groups that it has just refuted, once that is checked.
    fn refine(&mut self, refuted: &[Group]) -> Result<Vec<Group>, Error> {
        let blamed = self.oracle.blamed(refuted);
        let is_core = blamed.len() < refuted.len() && self.oracle.solve(&blamed, &[])?.is_none();
        Ok(if is_core { blamed } else { refuted.to_vec() })
    }

    /// `core` is in the order of the undecided groups.
    fn keep_only(&mut self, core: &[Group]) {
        let mut core = core.iter().peekable();
        for &group in &self.undecided {
            if core.next_if_eq(&&group).is_none() {
                self.status[group] = Status::Dropped;
                self.oracle.settle(group, false);
            }
        }
    }

    /// Marks `group` as necessary, since `world` satisfies all the others, and then each group that
    /// is the only false one after some flips.
    ///
    /// The walk goes on through groups that were known to be necessary, once for each literal by
    /// which it enters them (Wieringa, 2012).
    fn rotate(&mut self, mut world: Assignment, group: Group) {
        enum Task {
            Flip { lit: Lit, false_clauses: Vec<Clause> },
            Undo(Lit),
        }
        let cnf = self.cnf;
        let flips = |false_clauses: Vec<Clause>| {
            // A flip must mend all the false clauses, so it is a literal of the first.
            let lits = false_clauses.first().map_or(&[][..], |&first| cnf.lits(first));
            lits.iter().map(move |&lit| Task::Flip { lit, false_clauses: false_clauses.clone() })
        };
        self.mark_necessary(group);
        let is_false = |clause: &Clause| !world.satisfies(cnf.lits(*clause));
        let mut tasks = flips(cnf.members(group).iter().copied().filter(is_false).collect()).collect_vec();
        let mut entered = FxHashSet::default();
        while let Some(task) = tasks.pop() {
            match task {
                Task::Undo(lit) => world.set(!lit),
                Task::Flip { lit, .. } if self.given.contains(&lit.var()) => {}
                Task::Flip { lit, mut false_clauses } => {
                    world.set(lit);
                    tasks.push(Task::Undo(lit));
                    false_clauses.retain(|&clause| !world.satisfies(cnf.lits(clause)));
                    let matters = |&clause: &Clause| self.status[cnf.owner(clause)] != Status::Dropped;
                    false_clauses.extend(world.broken_by(lit, cnf).filter(matters));
                    if let Ok(only) = false_clauses.iter().map(|&clause| cnf.owner(clause)).all_equal_value()
                        && only != BACKGROUND
                        && entered.insert((only, lit))
                    {
                        self.mark_necessary(only);
                        tasks.extend(flips(false_clauses));
                    }
                }
            }
        }
    }

    fn mark_necessary(&mut self, group: Group) {
        if self.status[group] == Status::Undecided {
            self.status[group] = Status::Necessary;
            self.oracle.settle(group, true);
        }
    }
}
