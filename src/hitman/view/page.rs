//! A record as a replay page. The game is played over again, for the odds and the proofs.

use indexmap::IndexSet;
use itertools::Itertools;
use rayon::prelude::*;
use serde::Serialize;

use super::{sentence, tell};
use crate::{
    grid::{Cell, Grid, Pose},
    hitman::{
        Content, Contents, Error, Exploration, Explorer, Map, Mission, Observation, Phase, Premise, Record, Referee,
        rules::{self, HEARING_RANGE},
    },
    viewer,
};

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Data {
    /// The true map's tokens, row 0 first.
    rows: Vec<Vec<&'static str>>,
    frames: Vec<Frame>,
    /// The first frame of phase 2.
    mission_from: usize,
    results: Vec<String>,
    /// Each claim, with the numbers of its premises.
    proofs: Vec<(String, Vec<usize>)>,
    /// Each premise's sentence, its cell, and how far around that it reaches.
    #[serde(serialize_with = "as_list")]
    premises: IndexSet<(String, Option<Cell>, i32)>,
}

fn as_list<S: serde::Serializer>(set: &IndexSet<impl Serialize>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(set)
}

/// One step. Whatever is about many cells is given only where it changed.
#[derive(Default, Serialize)]
struct Frame {
    at: Cell,
    facing: usize,
    penalties: u32,
    text: String,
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
}

/// What the page shows for a cell: its token, or else the narrowest class that it is known to be in.
fn sign(possible: Contents) -> Option<(&'static str, Contents)> {
    let classes =
        [("G", Contents::GUARD), ("C", Contents::CIVILIAN), ("P", Contents::PERSON), ("-", !Contents::PERSON)];
    possible
        .single()
        .map(|content| (content.token(), possible))
        .or_else(|| classes.into_iter().find(|class| possible.implies(class.1)))
}

fn frame(referee: &Referee, text: String, views_changed: bool) -> Frame {
    let (world, Pose { cell, facing }) = (referee.world(), referee.pose());
    let watched =
        |&cell: &Cell| !world[cell].is(Contents::OBSTACLE) && rules::watching_guards(world, cell).next().is_some();
    Frame {
        at: cell,
        facing: facing as usize,
        penalties: referee.penalties(),
        text,
        sight: rules::sight(world, referee.pose()).collect(),
        watched: views_changed.then(|| world.cells().filter(watched).collect()),
        ..Frame::default()
    }
}

impl Data {
    fn add_exploration(&mut self, map: &Map, phase: &Exploration) -> Result<(), Error> {
        let mut shown_odds = map.grid().map(|_| 0_u8);
        let mut determined = map.grid().map(|_| false);
        let mut claims = Vec::new();
        let explorer = phase.replay(map, |referee, explorer| {
            let (steps, number) = (explorer.steps(), explorer.steps().len() - 1);
            let mut frame = frame(referee, tell(steps, number), number == 0);
            let first_seen = steps[number].saw.iter().filter(|saw| !determined[saw.0]);
            frame.learnt = first_seen.map(|&(cell, content)| (cell, content.token(), None)).collect();
            for news in steps[number].deduced.iter().filter(|news| sign(news.before) != sign(news.after)) {
                if let Some((sign, claim)) = sign(news.after) {
                    frame.learnt.push((news.cell, sign, Some(claims.len())));
                    claims.push((news.cell, claim, number));
                }
            }
            frame
                .learnt
                .iter()
                .for_each(|&(cell, ..)| determined[cell] = explorer.knowledge().possible()[cell].single().is_some());
            frame.odds = changed_odds(explorer, &mut shown_odds);
            self.frames.push(frame);
            Ok(())
        })?;
        // The proofs take nearly all the time, and none depends on another.
        let testimony = explorer.knowledge().testimony();
        let proofs: Result<Vec<_>, _> = claims
            .par_iter()
            .with_max_len(1)
            .map(|&(cell, claim, step)| testimony.prove(cell, claim, step, false))
            .collect();
        proofs?.into_iter().zip(claims).for_each(|(proof, (_, claim, _))| {
            self.add_proof(claim, &proof.map(|proof| proof.premises).unwrap_or_default())
        });
        let cells = map.grid().area();
        self.results.push(format!(
            "Phase 1: score {}, with {} of {cells} cells right and {} penalties.",
            phase.score, phase.right, phase.penalties
        ));
        Ok(())
    }

    fn add_proof(&mut self, claim: Contents, premises: &[Premise]) {
        let mut number = |premise: &Premise| {
            let (place, reach) = match *premise {
                Premise::Observed { observation: Observation::Heard(cell, _), .. } => (Some(cell), HEARING_RANGE),
                Premise::Observed { observation, .. } => (Some(observation.place()), 0),
                Premise::Total { .. } => (None, 0),
            };
            self.premises.insert_full((sentence(premise), place, reach)).0
        };
        self.proofs.push((claim.to_string(), premises.iter().map(&mut number).collect()));
    }

    fn add_mission(&mut self, map: &Map, phase: &Mission) -> Result<(), Error> {
        let mut referee = Referee::new(map, Phase::Mission);
        self.frames.push(frame(&referee, String::new(), true));
        for &action in &phase.actions {
            let emptied = rules::step(&referee, referee.pose(), action).emptied;
            let cost = referee.act(action)?;
            self.frames.push(Frame {
                cost,
                emptied,
                ..frame(&referee, format!("{action}, at {}", referee.pose().cell), emptied.is_some())
            });
        }
        self.results.push(match phase.impossible {
            Some(why) => format!("Phase 2 is impossible, since {why}."),
            None => format!(
                "Phase 2: score -{}, {}.",
                referee.penalties(),
                if phase.optimal { "optimal" } else { "not proven optimal" }
            ),
        });
        Ok(())
    }
}

/// The cells whose odds of a guard have moved enough to show. Small drifts would swell the page.
fn changed_odds(explorer: &Explorer, shown: &mut Grid<u8>) -> Vec<(Cell, u8)> {
    let (possible, odds) = (explorer.knowledge().possible(), explorer.knowledge().odds());
    let open = possible.cells().filter(|&cell| sign(possible[cell]).is_none());
    let now = open.map(|cell| (cell, (100.0 * odds.at(cell).of(Contents::GUARD)).round() as u8));
    let changed = now.filter(|&(cell, percent)| percent.abs_diff(shown[cell]) >= 3).collect_vec();
    changed.iter().for_each(|&(cell, percent)| shown[cell] = percent);
    changed
}

/// The replay page of a game, as one self-contained HTML file.
///
/// # Errors
///
/// Fails if the record's actions cannot be played.
pub fn page(record: &Record) -> Result<String, Error> {
    let grid = record.map.grid();
    let rows =
        grid.values().chunks(grid.width()).map(|row| row.iter().copied().map(Content::token).collect()).collect();
    let mut data = Data { rows, ..Data::default() };
    record.phase1.iter().try_for_each(|phase| data.add_exploration(&record.map, phase))?;
    data.mission_from = data.frames.len();
    record.phase2.iter().try_for_each(|phase| data.add_mission(&record.map, phase))?;
    Ok(viewer::page(&format!("Hitman: {}", record.name), include_str!("page.js"), &data))
}
