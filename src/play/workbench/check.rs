//! Trying an encoding on sample positions, without a match.

use std::{
    mem::discriminant,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::Position;
use crate::{
    asp::{self, Chooser, Rule, Term},
    play::{Consulted, Error, Game, Player},
};

/// What [`check`] found.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Checkup {
    /// The positions that were tried.
    pub positions: usize,
    /// Whether time was left for all of them.
    pub is_complete: bool,
    /// The first fault of each kind, with the number of positions that showed it.
    pub faults: Vec<(Error, usize)>,
    /// The constraints, hard or weak, that had no instance in any position.
    pub idle: Vec<Rule>,
    /// The weak constraints whose tuples collapse, each with the variables that its tuple leaves out.
    pub collapsed: Vec<(Rule, Vec<String>)>,
}

/// Puts `positions` to `player` for up to `time`. `chooser` has the encoding to check, which the player consults.
pub fn check<G: Game<Reason: Consulted>>(
    player: &mut dyn Player<G>,
    chooser: &mut Chooser,
    positions: impl IntoIterator<Item = Position<G>>,
    time: Duration,
) -> Checkup {
    let started = Instant::now();
    let mut checkup = Checkup { is_complete: true, ..Checkup::default() };
    let mut idle: Option<Vec<Rule>> = None;
    for position in positions {
        if started.elapsed() > time {
            checkup.is_complete = false;
            break;
        }
        checkup.positions += 1;
        let mut asked_with: Vec<Vec<Term>> = Vec::new();
        match position.consult(player) {
            Ok(asked) => {
                let own = asked.into_iter().filter(|asked| asked.encoding == chooser.source().name);
                asked_with.extend(own.map(|asked| asked.facts).dedup());
            }
            Err(error) => {
                if let Error::Turn { facts, cause, .. } = &error
                    && !matches!(**cause, Error::Encoding(asp::Error::Failed { .. }))
                {
                    asked_with.push(facts.clone());
                }
                checkup.note(error);
            }
        }
        for survey in asked_with.iter().filter_map(|facts| chooser.survey(facts).ok()) {
            idle.get_or_insert_with(|| survey.idle.clone()).retain(|rule| survey.idle.contains(rule));
            checkup.collapsed.extend(survey.collapsed);
        }
    }
    checkup.idle = idle.unwrap_or_default();
    let by_rule = checkup.collapsed.drain(..).into_group_map().into_iter();
    let merged = by_rule.map(|(rule, variables)| (rule, variables.concat().into_iter().unique().collect()));
    checkup.collapsed = merged.sorted_by_key(|(rule, _)| rule.line).collect();
    checkup
}

impl Checkup {
    fn note(&mut self, error: Error) {
        match self.faults.iter_mut().find(|(known, _)| is_same_kind(known, &error)) {
            Some((_, count)) => *count += 1,
            None => self.faults.push((error, 1)),
        }
    }
}

fn is_same_kind(one: &Error, other: &Error) -> bool {
    use asp::Error::{NoAnswer, NotOneOutput};
    match (one, other) {
        (Error::Turn { cause: one, .. }, Error::Turn { cause: other, .. }) => is_same_kind(one, other),
        (Error::Encoding(NoAnswer { conflict: one, .. }), Error::Encoding(NoAnswer { conflict: other, .. })) => {
            one.clashes.iter().map(|clash| &clash.rule).eq(other.clashes.iter().map(|clash| &clash.rule))
        }
        (Error::Encoding(NotOneOutput { found: one, .. }), Error::Encoding(NotOneOutput { found: other, .. })) => {
            (one == "none") == (other == "none")
        }
        (Error::Encoding(one), Error::Encoding(other)) => discriminant(one) == discriminant(other),
        _ => discriminant(one) == discriminant(other),
    }
}
