//! A record as a replay page. The walk is gone through again, for the odds and the reasons.

use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;
use serde::Serialize;

use super::{attempt::Review, proof::antecedent_sentence, tell};
use crate::{
    grid::{Cell, Grid, Pose},
    hitman::{
        Action, Chances, Content, Contents, Error, Exploration, Knowledge, Map, Mission, Observation, Phase, Record,
        Referee, Totals,
        knowledge::{Antecedent, Replay},
        rules::{self, HEARING_RANGE},
    },
    viewer,
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Data {
    /// The true map's tokens, row 0 first.
    rows: Vec<Vec<&'static str>>,
    pub frames: Vec<Frame>,
    /// The first frame of phase 2.
    pub mission_from: usize,
    pub results: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
    /// Each claim, with the numbers of its premises.
    #[serde(serialize_with = "as_list")]
    proofs: IndexSet<(String, Vec<usize>), FxBuildHasher>,
    /// Each premise's sentence, its cell, and how far around that it reaches.
    #[serde(serialize_with = "as_list")]
    premises: IndexSet<(String, Option<Cell>, i32), FxBuildHasher>,
}

fn as_list<S: serde::Serializer>(
    set: &IndexSet<impl Serialize, FxBuildHasher>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(set)
}

/// One step. Whatever is about many cells is given only where it changed.
#[derive(Default, Serialize)]
pub(super) struct Frame {
    pub at: Cell,
    facing: usize,
    pub penalties: u32,
    text: Box<str>,
    cost: u32,
    sight: Vec<Cell>,
    /// The cells in the guards' views.
    #[serde(skip_serializing_if = "Option::is_none")]
    watched: Option<Vec<Cell>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emptied: Option<Cell>,
    /// Cells with their new [`sign`], and the number of its proof if it was deduced.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    learnt: Vec<(Cell, &'static str, Option<usize>)>,
    /// The odds of a guard, in percent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    odds: Vec<(Cell, u8)>,
    /// The same for all the cells that have had no odds of their own.
    #[serde(skip_serializing_if = "Option::is_none")]
    elsewhere: Option<u8>,
}

/// What the page shows for a cell: its token, or else the narrowest class that it is known to be in.
fn sign(possible: Contents) -> Option<(&'static str, Contents)> {
    let classes =
        [("G", Contents::GUARD), ("C", Contents::CIVILIAN), ("P", Contents::PERSON), ("-", !Contents::PERSON)];
    possible
        .single()
        .map(|content| (content.token(), possible))
        .or_else(|| classes.into_iter().find(|&(_, class)| possible.implies(class)))
}

fn frame(referee: &Referee, text: String, views_changed: bool) -> Frame {
    let world = referee.world();
    let Pose { cell, facing } = referee.pose();
    let watched =
        |&cell: &Cell| !world[cell].is(Contents::OBSTACLE) && rules::watching_guards(world, cell).next().is_some();
    Frame {
        at: cell,
        facing: facing as usize,
        penalties: referee.penalties(),
        text: text.into(),
        sight: rules::sight(world, referee.pose()).collect(),
        watched: views_changed.then(|| world.cells().filter(watched).collect()),
        ..Frame::default()
    }
}

/// A map's tokens, row 0 first.
pub(super) fn tokens(grid: &Grid<Content>) -> Vec<Vec<&'static str>> {
    grid.values().chunks(grid.width()).map(|row| row.iter().copied().map(Content::token).collect()).collect()
}

impl Data {
    pub fn new(map: &Map) -> Self {
        Self { rows: tokens(map.grid()), ..Self::default() }
    }

    pub fn page(&self, title: &str) -> String {
        viewer::page(&format!("Hitman: {title}"), include_str!("page.js"), self)
    }

    pub fn add_exploration(&mut self, map: &Map, phase: &Exploration) -> Result<(), Error> {
        let totals = Totals {
            guards: map.count(Contents::GUARD),
            civilians: map.count(Contents::CIVILIAN),
            one_of_each: phase.one_of_each,
        };
        let mut replay = Replay::new(map.grid().width(), map.grid().height(), totals, phase.evidence);
        let mut referee = Referee::new(map, Phase::Exploration);
        let mut shown_odds = map.grid().map(|_| None);
        for (number, step) in phase.steps.iter().enumerate() {
            if let Some(action) = step.action {
                referee.act(action)?;
            }
            let mut frame = frame(&referee, tell(&phase.steps, number), number == 0);
            let before = replay.knowledge();
            let revision = before.revision();
            let first_seen = step.saw.iter().filter(|&&(cell, _)| before.possible()[cell].single().is_none());
            frame.learnt = first_seen.map(|&(cell, content)| (cell, content.token(), None)).collect();

            let shown = step.deduced.iter().filter(|news| sign(news.before) != sign(news.after));
            let claims = shown.filter_map(|news| sign(news.after).map(|(_, claim)| (news.cell, claim))).collect_vec();
            for reason in replay.advance(step, &claims)? {
                let proof = self.add_proof(reason.claim, &reason.antecedents);
                let (sign, _) = sign(reason.claim).expect("each claim was made for its sign");
                frame.learnt.extend(reason.cells.into_iter().map(|cell| (cell, sign, Some(proof))));
            }
            if replay.knowledge().revision() != revision {
                frame.add_odds(replay.knowledge(), &mut shown_odds);
            }
            self.frames.push(frame);
        }
        self.mission_from = self.frames.len();
        let cells = map.grid().area();
        self.results.push(format!(
            "Phase 1: score {}, with {} of {cells} cells right and {} penalties.",
            phase.score, phase.right, phase.penalties
        ));
        Ok(())
    }

    /// Returns the proof's number.
    fn add_proof(&mut self, claim: Contents, antecedents: &[Antecedent]) -> usize {
        let number = |antecedent: &Antecedent| {
            let (place, reach) = match *antecedent {
                Antecedent::Observed { observation: Observation::Heard(cell, _), .. } => (Some(cell), HEARING_RANGE),
                Antecedent::Observed { observation, .. } => (Some(observation.place()), 0),
                Antecedent::Known(cell, _) => (cell, 0),
                Antecedent::Total { .. } | Antecedent::AllKnown => (None, 0),
            };
            let (number, _) = self.premises.insert_full((antecedent_sentence(antecedent), place, reach));
            number
        };
        let (proof, _) = self.proofs.insert_full((claim.to_string(), antecedents.iter().map(number).collect()));
        proof
    }

    pub fn add_mission(&mut self, map: &Map, actions: &[Action]) -> Result<(), Error> {
        let mut referee = Referee::new(map, Phase::Mission);
        self.frames.push(frame(&referee, String::new(), true));
        for &action in actions {
            let emptied = rules::step(&referee, referee.pose(), action).emptied;
            let cost = referee.act(action)?;
            self.frames.push(Frame {
                cost,
                emptied,
                ..frame(&referee, format!("{action}, at {}", referee.pose().cell), emptied.is_some())
            });
        }
        Ok(())
    }
}

fn mission_result(phase: &Mission) -> String {
    let proof = if phase.optimal { "optimal" } else { "not proven optimal" };
    match phase.impossible {
        Some(why) => format!("Phase 2 is impossible, since {why}."),
        None => format!("Phase 2: score -{}, {proof}.", phase.penalties.unwrap_or_default()),
    }
}

impl Frame {
    /// Adds the odds of a guard that have moved enough to show. Small drifts would swell the page.
    fn add_odds(&mut self, knowledge: &Knowledge, shown: &mut Grid<Option<u8>>) {
        let odds = knowledge.odds();
        let percent = |chances: &Chances| (100.0 * chances.of(Contents::GUARD)).round() as u8;
        self.elsewhere = Some(percent(odds.of_pool()));
        for (cell, chances) in odds.of_frontier().filter(|&(cell, _)| sign(knowledge.possible()[cell]).is_none()) {
            let now = percent(chances);
            if shown[cell].is_none_or(|before| now.abs_diff(before) >= 3) {
                shown[cell] = Some(now);
                self.odds.push((cell, now));
            }
        }
    }
}

/// The replay page of a game, as one self-contained HTML file.
///
/// # Errors
///
/// Fails if the record's actions cannot be played.
pub fn page(record: &Record) -> Result<String, Error> {
    let mut data = Data::new(&record.map);
    // Growing by doubling would take as much memory again.
    let exploring = record.phase1.as_ref().map_or(0, |phase| phase.steps.len());
    data.frames.reserve_exact(exploring + record.phase2.as_ref().map_or(0, |phase| phase.actions.len() + 1));
    if let Some(phase) = &record.phase1 {
        data.add_exploration(&record.map, phase)?;
    }
    if let Some(phase) = &record.phase2 {
        data.add_mission(&record.map, &phase.actions)?;
        data.results.push(mission_result(phase));
    }
    Ok(data.page(&record.name))
}
