//! The reasons of players who consult encodings, as text and on a page.

use std::fmt::Display;

use anstyle::Style;
use indexmap::IndexSet;
use itertools::Itertools;
use serde::Serialize;

use super::{Entry, Game, Record, viewer};
use crate::asp::{Candidate, Consultation, Term, Verdict};

const HEADING: Style = Style::new().bold();

/// A reason that is made of consultations.
pub trait Consulted {
    /// Each encoding that was asked, in order.
    fn consultations(&self) -> &[Consultation];

    /// What the player was doing, in a few words.
    fn note(&self) -> &str {
        ""
    }
}

impl Consulted for Vec<Consultation> {
    fn consultations(&self) -> &[Consultation] {
        self
    }
}

/// A consultation as the replay page's `costTable` takes it.
#[derive(Serialize)]
pub(crate) struct CostTable<'a> {
    encoding: &'a str,
    levels: Vec<i32>,
    /// The best first.
    options: Vec<(String, Price)>,
    verdict: String,
    /// The level that decided.
    level: Option<i32>,
    /// The constraints that decided, or ruled an option out.
    deciding: Vec<usize>,
    /// The other atoms that the encoding shows.
    shown: Vec<String>,
    /// Those that are about cells.
    marks: Vec<Mark>,
}

/// An option's cost at each level, or why it has none.
#[derive(Serialize)]
#[serde(untagged)]
enum Price {
    Costs(Vec<i64>),
    Exclusion(String),
}

/// A shown atom that ends in two integers, which may be a cell.
#[derive(Serialize)]
struct Mark {
    predicate: String,
    /// Its other arguments.
    label: String,
    x: i32,
    y: i32,
}

impl Mark {
    /// The integers may also be those of a last argument such as `(X,Y)`.
    fn of(atom: &Term) -> Option<Self> {
        let (others, x, y) = match atom.arguments() {
            [others @ .., Term::Number(x), Term::Number(y)] => (others, x, y),
            [others @ .., last] => match last.arguments() {
                [Term::Number(x), Term::Number(y)] => (others, x, y),
                _ => return None,
            },
            [] => return None,
        };
        let Term::Function(name, arguments) = atom else { return None };
        Some(Self { predicate: format!("{name}/{}", arguments.len()), label: others.iter().join(","), x: *x, y: *y })
    }
}

impl Consultation {
    /// Its table, which names the deciding weak constraints by their places in `constraints`.
    pub(crate) fn table(&self, constraints: &mut IndexSet<String>) -> CostTable<'_> {
        let (levels, verdict) = (self.choice.levels(), self.choice.verdict());
        let row = |option: &Candidate| {
            let costs = levels.iter().filter_map(|&level| option.cost_at(level));
            let price = if option.payments.is_some() {
                Price::Costs(costs.collect())
            } else {
                Price::Exclusion(option.exclusion())
            };
            (option.atom.to_string(), price)
        };
        let place = |(line, text): (usize, &String)| constraints.insert_full(format!("line {line}: {text}")).0;
        CostTable {
            encoding: &self.encoding,
            options: self.choice.options.iter().map(row).collect(),
            levels,
            verdict: verdict.to_string(),
            level: if let Verdict::Level(level) = verdict { Some(level) } else { None },
            deciding: self.decisive_lines().map(place).collect(),
            shown: self.choice.shown.iter().map(Term::to_string).collect(),
            marks: self.choice.shown.iter().filter_map(Mark::of).collect(),
        }
    }
}

/// One turn as the page's `viewer.replay` takes it.
#[derive(Serialize)]
struct DecisionCard<'a> {
    seat: usize,
    text: String,
    note: &'a str,
    tables: Vec<CostTable<'a>>,
}

impl<G: Game<Reason: Consulted, Move: Display>> Entry<G> {
    /// Why the move was made: each option's cost at each level, and what decided. The heading has
    /// ANSI codes, for `anstream` to keep or strip.
    pub fn explain(&self) -> Option<String> {
        let (reason, step) = self.reason.as_ref().zip(self.step.as_ref())?;
        let turn = G::name_turn(self.round, self.seat());
        let note = if reason.note().is_empty() { String::new() } else { format!(" ({})", reason.note()) };
        Some(format!("{HEADING}{turn}: {step}{HEADING:#}{note}\n{}", reason.consultations().iter().format("")))
    }

    /// The same for a page. The weak constraints that decided are named by their places in `constraints`.
    fn card(&self, constraints: &mut IndexSet<String>) -> DecisionCard<'_> {
        let text = match (&self.step, &self.forfeit) {
            (Some(step), _) => step.to_string(),
            (None, Some(_)) => "forfeits".into(),
            (None, None) => "no safe move".into(),
        };
        let consultations = self.reason.iter().flat_map(Consulted::consultations);
        DecisionCard {
            seat: self.seat(),
            text,
            note: self.forfeit.as_deref().or(self.reason.as_ref().map(Consulted::note)).unwrap_or_default(),
            tables: consultations.map(|consultation| consultation.table(constraints)).collect(),
        }
    }
}

/// A position, and the decisions that were made in it.
#[derive(Serialize)]
struct Frame<'a, P> {
    round: usize,
    position: P,
    decisions: Vec<DecisionCard<'a>>,
}

#[derive(Serialize)]
struct PageData<'a, S, P> {
    setup: &'a S,
    players: &'a [String],
    ranks: &'a [usize],
    /// The weak constraints that decided something, each once.
    constraints: Vec<String>,
    frames: Vec<Frame<'a, P>>,
}

impl<G: Game<Reason: Consulted, Move: Display>> Record<G> {
    /// The replay page, as one self-contained HTML file, with each position's decisions beside it.
    ///
    /// `position` is given each state of the game with the turns that were taken in it, and returns
    /// what `script` needs to draw it. The script calls `viewer.replay(draw)`, and `draw` is then
    /// called with the position to show.
    pub fn page<P: Serialize>(&self, script: &str, mut position: impl FnMut(&G, &[Entry<G>]) -> P) -> String {
        let mut constraints = IndexSet::new();
        let mut frames = Vec::new();
        let mut steps = self.replay().peekable();
        while let Some((game, _)) = steps.next() {
            let turns = steps.peek().map_or(&[][..], |&(_, turns)| turns);
            let decisions = turns.iter().map(|entry| entry.card(&mut constraints)).collect();
            frames.push(Frame { round: game.round(), position: position(&game, turns), decisions });
        }
        let constraints = constraints.into_iter().collect();
        let data = PageData { setup: &self.setup, players: &self.players, ranks: &self.ranks, constraints, frames };
        viewer::page(&self.title(), script, &data)
    }
}
