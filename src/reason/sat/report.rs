//! An answer in words.

use std::fmt::{self, Write};

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Answer, Step, Table, Theory, Values};
use crate::text::{counted, plain};

const WIDTH: usize = 100;
/// A smaller family reads as well in a list.
const MIN_TABLE: usize = 16;

impl Answer {
    /// The answer as `ludologic sat` prints it, with the text of each sentence of `theory` that it names.
    pub fn report(&self, theory: &Theory) -> String {
        let mut tables = theory.tables();
        tables.retain(|table| table.members().count() >= MIN_TABLE);
        let mut report = Report { answer: self, theory, tables, out: String::new() };
        report.write().expect("a string takes any text");
        report.out
    }
}

struct Report<'a> {
    answer: &'a Answer,
    theory: &'a Theory,
    tables: Vec<Table<'a>>,
    out: String,
}

impl Report<'_> {
    fn write(&mut self) -> fmt::Result {
        let answer = self.answer;
        for (number, step) in (1..).zip(answer.steps.iter().flatten()) {
            self.step(number, step)?;
        }
        match (answer.consistent, &answer.claim, &answer.models) {
            (None, ..) => {
                return writeln!(
                    self.out,
                    "The time ran out before it was known whether the sentences are consistent."
                );
            }
            (Some(false), ..) => self.conflict()?,
            (_, None, None) => self.forced()?,
            (_, claim, models) => {
                claim.iter().try_for_each(|claim| self.claim(&plain(claim)))?;
                models.iter().try_for_each(|models| self.models(models))?;
            }
        }
        if !answer.complete {
            writeln!(self.out, "The time ran out, so this answer is incomplete.")?;
        }
        Ok(())
    }

    fn conflict(&mut self) -> fmt::Result {
        let conflict = &self.answer.conflict;
        match conflict.len() {
            0 => writeln!(self.out, "The sentences are inconsistent: the clauses of group 0 clash by themselves.")?,
            1 => writeln!(self.out, "The sentences are inconsistent. This one can never hold:")?,
            count => writeln!(self.out, "The sentences are inconsistent. These {count} clash:")?,
        }
        self.sentences(conflict)?;
        self.minimality(conflict, "the others could all hold")
    }

    fn claim(&mut self, claim: &str) -> fmt::Result {
        let answer = self.answer;
        match (answer.follows, &answer.premises, &answer.counterexample) {
            (_, Some(premises), _) if premises.is_empty() => {
                writeln!(self.out, "{claim} holds whatever the sentences say.")
            }
            (_, Some(premises), _) => {
                writeln!(self.out, "{claim} follows from {}:", counted(premises.len(), "sentence", "sentences"))?;
                self.sentences(premises)?;
                self.minimality(premises, "it would not follow")
            }
            (_, _, Some(world)) => {
                let opposite = if answer.opposite_follows == Some(true) { ", and its opposite does" } else { "" };
                writeln!(
                    self.out,
                    "{claim} does not follow{opposite}. It fails in this world, where every sentence holds:"
                )?;
                self.values(world)
            }
            (Some(_), ..) => writeln!(self.out, "{claim} follows."),
            (None, ..) => writeln!(self.out, "The sentences are consistent. Whether {claim} follows is not known."),
        }
    }

    fn minimality(&mut self, labels: &[String], without_one: &str) -> fmt::Result {
        if labels.len() > 1 && self.answer.complete {
            writeln!(self.out, "Without any one of them, {without_one}.")?;
        }
        Ok(())
    }

    fn forced(&mut self) -> fmt::Result {
        let Some(forced) = &self.answer.forced else { return Ok(()) };
        let all = counted(self.theory.propositions().len(), "proposition", "propositions");
        if forced.is_empty() && self.answer.complete {
            return writeln!(self.out, "The sentences are consistent, and force none of {all}.");
        }
        let at_least = if self.answer.complete { "" } else { "at least " };
        writeln!(self.out, "The sentences are consistent, and force {at_least}{} of {all}:", forced.len())?;
        self.values(forced)
    }

    fn models(&mut self, models: &[Values]) -> fmt::Result {
        for (number, world) in (1..).zip(models) {
            writeln!(self.out, "World {number}:")?;
            self.values(world)?;
        }
        match self.answer.all_models {
            Some(true) if models.len() == 1 => writeln!(self.out, "That is the only world."),
            Some(true) => writeln!(self.out, "Those are all {} worlds.", models.len()),
            _ if self.answer.complete => writeln!(self.out, "There are more worlds."),
            _ => Ok(()),
        }
    }

    fn step(&mut self, number: usize, step: &Step) -> fmt::Result {
        self.list(&format!("Step {number}: "), &step.conclusions.to_string())?;
        for label in &step.premises {
            writeln!(self.out, "  by    {}: {}", plain(label), self.text_of(label))?;
        }
        if !step.facts.is_empty() {
            self.list("  from  ", &step.facts.to_string())?;
        }
        writeln!(self.out)
    }

    fn sentences(&mut self, labels: &[String]) -> fmt::Result {
        let width = labels.iter().map(|label| label.chars().count() + 1).max().unwrap_or(0).min(WIDTH / 2);
        for label in labels {
            writeln!(self.out, "  {:width$} {}", plain(label) + ":", self.text_of(label))?;
        }
        Ok(())
    }

    fn text_of(&self, label: &str) -> String {
        plain(&self.theory.sentence(label).unwrap_or_default())
    }

    /// The tables that `values` say something of, and then the other names by their value.
    fn values(&mut self, values: &Values) -> fmt::Result {
        let by_name: FxHashMap<&str, bool> = values.iter().collect();
        let mut tabled = FxHashSet::default();
        for table in self.tables.iter().filter(|table| table.members().any(|name| by_name.contains_key(name))) {
            tabled.extend(table.members());
            self.out += &draw(table, &by_name);
        }
        for (heading, wanted) in [("  true:  ", true), ("  false: ", false)] {
            let names = values.iter().filter(|&(name, value)| value == wanted && !tabled.contains(name));
            self.list(heading, &names.map(|(name, _)| name).join(", "))?;
        }
        Ok(())
    }

    /// Writes a list after its heading, and breaks it into lines at its commas.
    fn list(&mut self, heading: &str, list: &str) -> fmt::Result {
        if list.is_empty() {
            return Ok(());
        }
        let mut line = heading.to_owned();
        for item in plain(list).split_inclusive(", ") {
            if line.len() > heading.len() && line.len() + item.len() > WIDTH {
                writeln!(self.out, "{}", line.trim_end())?;
                line = " ".repeat(heading.len());
            }
            line += item;
        }
        writeln!(self.out, "{line}")
    }
}

fn draw(table: &Table, values: &FxHashMap<&str, bool>) -> String {
    let is_flat = table.layers == [""];
    let cell = |names: &Vec<Option<&str>>| {
        let shown = names.iter().zip(&table.layers).filter_map(|(name, layer)| match values.get((*name)?) {
            Some(true) if is_flat => Some("T".into()),
            Some(true) => Some(layer.to_string()),
            Some(false) => None,
            None => Some(format!("{layer}?")),
        });
        match shown.format(" ").to_string() {
            text if text.is_empty() && names.iter().any(Option::is_some) => ".".into(),
            text => text,
        }
    };
    let heading = [""].iter().chain(&table.columns).map(ToString::to_string).collect_vec();
    let row =
        |(index, cells): (&&str, &Vec<_>)| [index.to_string()].into_iter().chain(cells.iter().map(cell)).collect_vec();
    let lines = [heading].into_iter().chain(table.rows.iter().zip(&table.cells).map(row)).collect_vec();
    let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).max().unwrap_or(0);
    let widths = (0..=table.columns.len()).map(width).collect_vec();

    let key =
        if is_flat { "): T true, . false, ? open" } else { ", value): the true values, with ? after an open one" };
    let mut text = format!("  {}(row, column{key}\n", table.name);
    for line in &lines {
        let cells = line.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}"));
        text += &format!("    {}\n", cells.format("  ").to_string().trim_end());
    }
    text.lines().map(|line| plain(line) + "\n").collect()
}
