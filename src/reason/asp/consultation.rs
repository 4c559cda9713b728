//! A choice with all that is needed to explain it.

use std::fmt;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Choice, Term, WeakConstraint};
use crate::text::{plain, printable};

/// One question to one encoding.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Consultation {
    /// The encoding's name.
    pub encoding: String,
    /// Its choice, with every option's costs.
    pub choice: Choice,
    /// The weak constraints that set the chosen option apart from the next best.
    pub deciding: Vec<WeakConstraint>,
    /// The facts that it was given. They are left out of JSON.
    #[serde(skip)]
    pub facts: Vec<Term>,
    /// After a tie, statements that make the stock clingo break it as the seed did. They are left out of JSON.
    #[serde(skip)]
    pub tie_break: Option<String>,
}

impl Consultation {
    /// The line and the text of each weak constraint that decided, and of each constraint that ruled an option out.
    pub fn decisive_lines(&self) -> impl Iterator<Item = (usize, &String)> {
        let excluding = self.choice.excluding_rules().into_iter().map(|rule| (rule.line, &rule.text));
        self.deciding.iter().map(|rule| (rule.line, &rule.text)).chain(excluding)
    }

    /// A program that, beside the encoding, has the stock clingo make the choices that one answer made.
    pub fn reproduce(consultations: &[Self]) -> String {
        let facts = consultations.first().map_or(&[][..], |first| &first.facts);
        let mut text: String = facts.iter().map(|fact| format!("{fact}.\n")).collect();
        let tie_breaks: String = consultations.iter().filter_map(|asked| asked.tie_break.as_deref()).collect();
        if !tie_breaks.is_empty() {
            text += "% There was a tie. This stands for the seed, below every other level.\n";
        }
        printable(&(text + &tie_breaks))
    }
}

/// The options' costs, the level that decided, and the weak constraints behind that.
impl fmt::Display for Consultation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}  {}: {}", printable(&self.choice.to_string()), plain(&self.encoding), self.choice.verdict())?;
        for (line, text) in self.decisive_lines() {
            writeln!(f, "    line {line}  {}", plain(text))?;
        }
        if !self.choice.shown.is_empty() {
            writeln!(f, "    it shows {}", plain(&self.choice.shown.iter().join(" ")))?;
        }
        Ok(())
    }
}
