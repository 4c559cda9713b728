//! One claim's proof as a chain of steps.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;

use super::{Deduction, Steps};
use crate::sat::{
    Error, KnowledgeBase, Lit,
    groups::{BACKGROUND, Group, Groups},
    oracle::{Engine, Oracle},
};

/// Those of `deductions` that `goal` rests on, each with only the conclusions that are used.
pub fn leading_to(goal: Lit, deductions: Vec<Deduction<Group>>) -> Vec<Deduction<Group>> {
    let mut needed = BTreeSet::from([goal]);
    let mut chain = Vec::new();
    for mut deduction in deductions.into_iter().rev() {
        deduction.conclusions.retain(|lit| needed.contains(lit));
        if !deduction.conclusions.is_empty() {
            needed.extend(&deduction.facts);
            chain.push(deduction);
        }
    }
    chain.reverse();
    chain
}

impl KnowledgeBase {
    /// Proves `claim` in small steps, the easiest first, or returns `None` if it does not follow.
    ///
    /// Each of `premises` is a proposition that switches on the clauses that hold its negation, as
    /// for [`explain`](Self::explain), and no clause holds two of them. A step may conclude the
    /// value of any of `propositions`. This always runs on varisat.
    ///
    /// ```
    /// use ludologic::sat::KnowledgeBase;
    ///
    /// let mut kb = KnowledgeBase::new();
    /// let [seen, rule, rain, wet] = ["seen", "rule", "rain", "wet"].map(|name| kb.proposition(name));
    /// kb.add_clause([!seen, rain]);
    /// kb.add_clause([!rule, !rain, wet]);
    /// let steps = kb.explain_in_steps(&[seen, rule], &[rain], wet)?.unwrap();
    /// assert_eq!((&steps[1].sentences[..], &steps[1].facts[..]), (&[rule][..], &[rain][..]));
    /// # Ok::<(), ludologic::sat::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Fails if the premises contradict each other.
    pub fn explain_in_steps(
        &self,
        premises: &[Lit],
        propositions: &[Lit],
        claim: Lit,
    ) -> Result<Option<Vec<Deduction<Lit>>>, Error> {
        let (cnf, engine) = (self.grouped_by(premises), Engine::default());
        let mut oracle = Oracle::new(&cnf, &engine, &[]);
        oracle.state(cnf.sentences());
        let world = oracle.solve(&[], &[])?.ok_or(Error::Contradiction)?;
        let mut forced = oracle.kb.forced(&[], &[propositions, &[claim]].concat())?;
        if !forced.contains(&claim) {
            return Ok(None);
        }
        forced.retain(|&lit| lit != Lit::TRUE);

        let mut deductions = Vec::new();
        Steps::new(&cnf, &engine, world, &forced).run(Some(claim), &mut deductions)?;
        let by_premises = |Deduction { sentences, facts, conclusions }: Deduction<Group>| Deduction {
            sentences: sentences.into_iter().map(|group| premises[group - 1]).collect(),
            facts,
            conclusions,
        };
        Ok(Some(leading_to(claim, deductions).into_iter().map(by_premises).collect()))
    }

    /// The clauses, with a group for each of `premises` in turn.
    fn grouped_by(&self, premises: &[Lit]) -> Groups {
        let mut cnf = Groups::default();
        for _ in 1..self.formula.var_count() {
            cnf.fresh();
        }
        let groups: FxHashMap<Lit, Group> = premises.iter().map(|&premise| (!premise, cnf.new_group())).collect();
        for clause in self.formula.clauses(1) {
            let group = clause.iter().find_map(|lit| groups.get(lit)).copied().unwrap_or(BACKGROUND);
            cnf.add(group, clause.iter().copied().filter(|lit| !groups.contains_key(lit)));
        }
        cnf
    }
}
