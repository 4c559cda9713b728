//! Checks the solver's proofs on the naive rules. Every legal reply is tried.

use std::collections::HashSet;

use ludologic::renju::{Board, Colour, Proof};

use crate::naive::{Cell, Naive, cell};

struct Checker<'a> {
    proof: &'a Proof,
    attacker: Colour,
    /// The steps that are known to hold in a position within so many plies.
    checked: HashSet<(usize, usize, Naive)>,
}

/// Fails unless the side to move wins by `proof`, in no more plies than that claims.
pub fn check(board: &Board, proof: &Proof) -> Result<(), String> {
    let mut checker = Checker { proof, attacker: board.mover(), checked: HashSet::new() };
    checker.attack(&mut Naive::new(board), 0, proof.steps[0].plies)
}

impl Checker<'_> {
    fn attack(&mut self, board: &mut Naive, number: usize, plies: usize) -> Result<(), String> {
        let attack = cell(self.proof.steps[number].attack);
        if !board.fives(self.attacker).is_empty() || !self.checked.insert((number, plies, board.clone())) {
            return Ok(());
        } else if !board.is_empty(attack) || !board.may_play(attack, self.attacker) {
            return Err(format!("step {number} is illegal"));
        }
        board.with(attack, self.attacker, |board| self.defend(board, number, plies))
    }

    fn defend(&mut self, board: &mut Naive, number: usize, plies: usize) -> Result<(), String> {
        let (step, defender) = (&self.proof.steps[number], self.attacker.other());
        let fives = board.fives(self.attacker);
        let mut replies = if fives.is_empty() { board.empties() } else { fives.clone() };
        replies.retain(|&reply| board.may_play(reply, defender));
        if !board.fives(defender).is_empty() {
            return Err(format!("the defender makes five after step {number}"));
        } else if fives.len() > 1 || (fives.len() == 1 && replies.is_empty()) {
            return Ok(());
        } else if plies < 3 {
            return Err(format!("step {number} comes too late"));
        }

        // What an unlisted reply must lose to: the threat that the step names, or a four that cannot be stopped.
        let mut threats = Vec::new();
        if fives.is_empty() && replies.len() > step.replies.len() {
            threats.extend(board.empties().into_iter().map(|four| vec![four]));
            threats.push(step.threat.iter().map(|&point| cell(point)).collect());
            threats.retain(|line| line.len() <= plies - 2 && self.wins_by(board, line, &[]));
            if threats.is_empty() {
                return Err(format!("step {number} threatens nothing"));
            }
        }
        for reply in replies {
            let listed = step.replies.iter().find(|&&(point, _)| cell(point) == reply);
            board.with(reply, defender, |board| match listed {
                Some(&(_, next)) => self.attack(board, next, plies - 2),
                None if threats.iter().any(|line| self.wins_by(board, line, &[reply])) => Ok(()),
                None => Err(format!("step {number} has no answer to {reply:?}")),
            })?;
        }
        Ok(())
    }

    /// Whether `line` is a win by fours. The defender had no five before its `recent` stones.
    fn wins_by(&self, board: &mut Naive, line: &[Cell], recent: &[Cell]) -> bool {
        let defender = self.attacker.other();
        let Some((&four, rest)) = line.split_first().filter(|&(&four, _)| board.is_empty(four)) else { return false };
        let wins = board.with(four, self.attacker, |board| {
            let is_safe = recent.iter().all(|&stone| board.fives_near(stone, defender).is_empty());
            is_safe
                && match (&board.fives_near(four, self.attacker)[..], rest) {
                    ([], _) => false,
                    (&[block], _) if !board.may_play(block, defender) => true,
                    (&[block], [expected, rest @ ..]) if block == *expected => {
                        board.with(block, defender, |board| self.wins_by(board, rest, &[block]))
                    }
                    (fives, _) => fives.len() > 1,
                }
        });
        wins && board.may_play(four, self.attacker)
    }
}
