//! A saved position, with what an encoding must or must not do in it.

use std::path::Path;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::Position;
use crate::{
    asp::{Consultation, Term},
    play::{Consulted, Game, Player, Record},
    text::{self, InputError, quote},
};

/// The version of the tests that are written.
pub const TEST_VERSION: u32 = 1;

/// A regression test. It keeps the game and not the facts, so it also fits an encoding that uses other facts.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Test<G: Game> {
    version: u32,
    /// The round, from 1.
    pub round: usize,
    /// The seat, from 1.
    pub player: usize,
    /// Of each choice that has one of these among its options, every best option must be one of them.
    #[serde(default)]
    pub expect: Vec<String>,
    /// No best option may be one of these.
    #[serde(default)]
    pub ban: Vec<String>,
    record: Record<G>,
}

impl<G: Game<Reason: Consulted>> Test<G> {
    /// A test of the turn of `seat`, from 0, in one `round` of `record`. With no moves to expect or to ban,
    /// it asks only that the encoding does not fail.
    pub fn new(record: &Record<G>, round: usize, seat: usize) -> Self {
        let mut record = record.clone();
        for entry in &mut record.moves {
            entry.reason = None;
        }
        Self { version: TEST_VERSION, round, player: seat + 1, expect: Vec::new(), ban: Vec::new(), record }
    }

    /// Reads a test that was saved as JSON.
    ///
    /// # Errors
    ///
    /// Fails if it is damaged, or of another version.
    pub fn load(path: &Path) -> Result<Self, InputError> {
        text::load(path, |text| {
            let test: Self = text::parse_record(text, &format!("{} test", G::NAME), TEST_VERSION)?;
            test.record.verify().map_err(InputError::damaged)?;
            test.position().map(|_| test)
        })
    }

    fn position(&self) -> Result<Position<G>, InputError> {
        Position::in_record(&self.record, self.round, self.player.wrapping_sub(1))
    }

    /// Runs the test on `player`. All the options that tie must pass, so the result does not depend on a seed.
    ///
    /// # Errors
    ///
    /// Says what the player did wrong.
    pub fn run(&self, player: &mut dyn Player<G>) -> Result<(), String> {
        let asked = self.position().map_err(|error| error.to_string())?.consult(player);
        self.judge(&asked.map_err(|error| error.to_string())?)
    }

    fn judge(&self, asked: &[Consultation]) -> Result<(), String> {
        let fits = |patterns: &[String], atom: &Term| patterns.iter().any(|pattern| matches(pattern, atom));
        let mut is_any_expected = self.expect.is_empty();
        for choice in asked.iter().map(|asked| &asked.choice) {
            let has_expected = choice.options.iter().any(|option| fits(&self.expect, &option.atom));
            is_any_expected |= has_expected;
            let verb = if choice.ties.len() > 1 { "may play" } else { "plays" };
            for best in &choice.ties {
                if fits(&self.ban, best) {
                    return Err(format!("it {verb} {best}, which is banned"));
                }
                if has_expected && !fits(&self.expect, best) {
                    return Err(format!("it {verb} {best}; expected {}", self.expect.join(" or ")));
                }
            }
        }
        if is_any_expected { Ok(()) } else { Err(format!("{} is not among its options", self.expect.join(" or "))) }
    }

    /// Checks that each move that the test names is among the options of some consultation, since a misspelt ban always passes.
    ///
    /// # Errors
    ///
    /// Names the first that is not.
    pub fn check_names(&self, asked: &[Consultation]) -> Result<(), InputError> {
        let options = asked.iter().flat_map(|asked| &asked.choice.options).map(|option| &option.atom).collect_vec();
        match self.expect.iter().chain(&self.ban).find(|name| !options.iter().any(|atom| matches(name, atom))) {
            Some(name) => {
                Err(InputError::new(format!("{} is not among the options: {}", quote(name), options.iter().join(" "))))
            }
            None => Ok(()),
        }
    }
}

/// A pattern is an atom, or just its arguments, with `_` for any argument.
fn matches(pattern: &str, atom: &Term) -> bool {
    let pattern: String = pattern.split_whitespace().collect();
    let whole = atom.to_string();
    let name = whole.split('(').next().unwrap_or_default();
    let inside = pattern.strip_prefix(name).and_then(|rest| rest.strip_prefix('(')?.strip_suffix(')'));
    let mut rest = format!("{},", inside.unwrap_or(&pattern));
    for argument in atom.arguments() {
        let Some(after) = rest.strip_prefix("_,").or(rest.strip_prefix(&format!("{argument},"))) else { return false };
        rest = after.into();
    }
    rest.is_empty()
}
