//! DIMACS CNF as it is found in the wild, group CNF, and our own export.
//!
//! An export starts with `c 1 true`. It names its propositions as `c NUMBER NAME`, and starts each
//! sentence's clauses with `c sentence LABEL`. In any other file, comments mean nothing.

mod scan;

use std::io::{self, Write};

use itertools::Itertools;
use rustc_hash::FxHashMap;

pub(super) use self::scan::is_dimacs;
use self::scan::{Owner, scan};
use super::{
    Lit, Theory,
    formula::write_clause,
    groups::{BACKGROUND, Group},
    theory::{MAX_LITERALS, MAX_SENTENCES},
};
use crate::text::InputError;

const EXPORT_MARK: &str = "c 1 true";
const SENTENCE_MARK: &str = "c sentence ";

/// Fills an empty `theory` from `text`, and returns the warnings.
pub(super) fn read(theory: &mut Theory, text: &str) -> Result<Vec<InputError>, InputError> {
    let file = scan(text)?;
    // In an export, variable 1 is the constant that every theory has already.
    let offset = usize::from(file.is_export);
    for number in 1 + offset..=file.var_count {
        match file.names.get(&number) {
            _ if !file.is_export => theory.proposition(&number.to_string()),
            Some(name) if !theory.names.contains_key(*name) => theory.proposition(name),
            _ => theory.cnf.fresh(),
        };
    }

    let mut numbered = FxHashMap::default();
    let named: Vec<Group> =
        file.labels.iter().map(|&(label, line)| theory.add_sentence(label.into(), None, line)).collect();
    for (number, (owner, lits)) in (1..).zip(file.clauses()) {
        let group = match owner {
            Owner::Itself if file.is_export && lits == [1] => BACKGROUND,
            Owner::Itself if file.is_export && !named.is_empty() => BACKGROUND,
            Owner::Itself => theory.add_sentence(format!("clause {number}"), None, 0),
            Owner::Numbered(0) => BACKGROUND,
            Owner::Numbered(group) => {
                *numbered.entry(group).or_insert_with(|| theory.add_sentence(format!("group {group}"), None, 0))
            }
            Owner::Labelled(place) => named[place],
        };
        theory.cnf.add(group, lits.iter().map(|&lit| Lit::new(lit.unsigned_abs() as usize - offset, lit > 0)));
        if theory.sentences.len() > MAX_SENTENCES || theory.cnf.is_full() {
            let limits = format!("{MAX_SENTENCES} sentences and {MAX_LITERALS} literals");
            return Err(InputError::too_large(format!("the file is past the limit of {limits}")));
        }
    }
    Ok(file.warnings)
}

pub(super) fn write(theory: &Theory, out: &mut dyn Write) -> io::Result<()> {
    writeln!(out, "{EXPORT_MARK}")?;
    for (name, lit) in &theory.names {
        writeln!(out, "c {} {name}", lit.to_dimacs())?;
    }
    writeln!(out, "p cnf {} {}", theory.cnf.var_count(), theory.cnf.clause_count())?;
    for group in BACKGROUND..theory.cnf.sentences().end {
        if group != BACKGROUND {
            writeln!(out, "{SENTENCE_MARK}{}", theory.label(group).split_whitespace().format(" "))?;
        }
        for clause in theory.cnf.clauses(group) {
            write_clause(out, clause.iter().map(|lit| lit.to_dimacs()))?;
        }
    }
    Ok(())
}
