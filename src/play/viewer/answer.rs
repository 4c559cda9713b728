//! A theory's answer as a page.

use indexmap::IndexMap;
use serde::Serialize;

use crate::sat::{Answer, Table, Theory};

#[derive(Serialize)]
struct Sentence<'a> {
    text: String,
    mentions: Vec<&'a str>,
}

#[derive(Serialize)]
struct PageData<'a> {
    answer: &'a Answer,
    propositions: Vec<&'a str>,
    tables: Vec<Table<'a>>,
    /// Each label that the answer names, with its sentence.
    sentences: Vec<(&'a str, Sentence<'a>)>,
}

/// A page that steps through `answer`, with the propositions of `theory` in grids where their names have indices.
pub fn answer_page(title: &str, theory: &Theory, answer: &Answer) -> String {
    let in_steps = answer.steps.iter().flatten().flat_map(|step| &step.premises);
    let mut sentences = IndexMap::new();
    for label in in_steps.chain(&answer.conflict).chain(answer.premises.iter().flatten()) {
        let sentence =
            || Sentence { text: theory.sentence(label).unwrap_or_default(), mentions: theory.mentioned_by(label) };
        sentences.entry(label.as_str()).or_insert_with(sentence);
    }
    let propositions = theory.propositions().collect();
    let data = PageData { answer, propositions, tables: theory.tables(), sentences: sentences.into_iter().collect() };
    super::page(title, include_str!("answer.js"), &data)
}
