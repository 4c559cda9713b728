//! Labelled sentences over named propositions.

use std::{
    io::{self, Write},
    path::Path,
    str::FromStr,
};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use super::{
    Lit, dimacs,
    groups::{Group, Groups},
    language::{self, Definitions},
};
use crate::text::{self, InputError};

/// The most sentences, and the most variables of a DIMACS file.
pub(super) const MAX_SENTENCES: usize = 2_000_000;
/// The most literals in all the clauses together.
pub(super) const MAX_LITERALS: usize = 30_000_000;

/// Labelled sentences, from the text that people write or from a DIMACS file. [`answer`](Self::answer) questions them.
#[derive(Clone, Debug, Default)]
pub struct Theory {
    pub(super) cnf: Groups,
    /// The propositions, in the order of their variables. Other variables are auxiliary.
    pub(super) names: IndexMap<String, Lit, FxBuildHasher>,
    /// The sentences by label, in the order of their groups. Each has its text, unless that is just its clauses.
    pub(super) sentences: IndexMap<String, Option<String>, FxBuildHasher>,
    pub(super) definitions: Definitions,
    pub(super) warnings: Vec<InputError>,
}

impl FromStr for Theory {
    type Err = InputError;

    /// Reads sentences, DIMACS CNF or group CNF, whichever the text holds.
    fn from_str(text: &str) -> Result<Self, InputError> {
        let mut theory = Self::default();
        theory.warnings =
            if dimacs::is_dimacs(text) { dimacs::read(&mut theory, text)? } else { language::tell(&mut theory, text)? };
        Ok(theory)
    }
}

impl Theory {
    /// Reads a file of sentences, of DIMACS CNF or of group CNF.
    ///
    /// # Errors
    ///
    /// Names the line and column of the first mistake. A file that states nothing is refused too.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        let path = path.as_ref();
        let mut theory = text::load(path, |text| match text.parse::<Self>()? {
            theory if theory.sentences.is_empty() && !dimacs::is_dimacs(text) => {
                Err(InputError::new("it holds no sentences; write one a line, such as `rule: rain => wet`"))
            }
            theory => Ok(theory),
        })?;
        theory.warnings = theory.warnings.into_iter().map(|warning| warning.in_file(path)).collect();
        Ok(theory)
    }

    /// The theory with some more lines of sentences and definitions.
    ///
    /// # Errors
    ///
    /// Names the line and column of the first mistake in `text`.
    pub fn tell(mut self, text: &str) -> Result<Self, InputError> {
        let warnings = language::tell(&mut self, text)?;
        self.warnings.extend(warnings);
        Ok(self)
    }

    /// What looks like a mistake, but did not stop the reading.
    pub fn warnings(&self) -> &[InputError] {
        &self.warnings
    }

    /// The names of the propositions, in the order in which they were first mentioned.
    pub fn propositions(&self) -> impl ExactSizeIterator<Item = &str> {
        self.names.keys().map(String::as_str)
    }

    /// The labels of the ground sentences, in order. No two are the same.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.sentences.keys().map(String::as_str)
    }

    /// The sentence with this label, as it was written but with values for its outermost variables.
    pub fn sentence(&self, label: &str) -> Option<String> {
        let (place, _, text) = self.sentences.get_full(label)?;
        Some(text.clone().unwrap_or_else(|| self.spell(place + 1)))
    }

    /// The propositions that the sentence with this label constrains.
    pub fn mentioned_by(&self, label: &str) -> Vec<&str> {
        let group = self.sentences.get_index_of(label).map(|place| place + 1);
        self.cnf.vars(group.as_slice()).sorted().dedup().filter_map(|var| self.name(var)).collect()
    }

    /// Writes the clauses as DIMACS CNF. The names and labels go in comments, so that it reads back as the same theory.
    ///
    /// # Errors
    ///
    /// Fails if `out` does.
    pub fn write_dimacs(&self, out: &mut dyn Write) -> io::Result<()> {
        dimacs::write(self, out)
    }

    /// The proposition called `name`, which is made on first use.
    pub(super) fn proposition(&mut self, name: &str) -> Lit {
        if let Some(&known) = self.names.get(name) {
            return known;
        }
        let lit = self.cnf.fresh();
        self.names.insert(name.into(), lit);
        lit
    }

    pub(super) fn name(&self, var: usize) -> Option<&str> {
        let place = self.names.binary_search_by_key(&var, |_, lit| lit.var()).ok()?;
        self.names.get_index(place).map(|(name, _)| name.as_str())
    }

    /// Makes a group for a sentence. A label that is taken gets the `line` added, and then a number.
    pub(super) fn add_sentence(&mut self, mut label: String, text: Option<String>, line: usize) -> Group {
        let group = self.cnf.new_group();
        if self.sentences.contains_key(&label) {
            label = format!("{label} (line {line})");
        }
        while self.sentences.contains_key(&label) {
            label = format!("{label} #{group}");
        }
        self.sentences.insert(label, text);
        group
    }

    pub(super) fn label(&self, group: Group) -> &str {
        self.sentences.get_index(group - 1).map_or("", |(label, _)| label)
    }

    /// A group's clauses as text.
    fn spell(&self, group: Group) -> String {
        let literal = |lit: &Lit| {
            let name = self.name(lit.var()).map_or_else(|| format!("_{}", lit.var() + 1), String::from);
            if lit.is_positive() { name } else { format!("~{name}") }
        };
        let is_alone = self.cnf.members(group).len() == 1;
        let clause = |lits: &[Lit]| match lits.iter().map(literal).join(" | ") {
            _ if lits.is_empty() => "false".into(),
            text if is_alone || lits.len() == 1 => text,
            text => format!("({text})"),
        };
        Some(self.cnf.clauses(group).map(clause).join(" & ")).filter(|text| !text.is_empty()).unwrap_or("true".into())
    }
}
