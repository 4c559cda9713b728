//! The referee behind `stand_in.py`, for projects that call the course's `HitmanReferee`.
//!
//! Each of a project's referees is a game of its own. Phase 1 is marked in the first that was handed a map, and audited
//! against what that one has told. Phase 2 is marked in the first that was ended with the mission done.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{
    Grade,
    game::{Game, most_actions},
    session::Session,
};
use crate::{
    grid::Cell,
    hitman::{Action, Content, Map, Status, protocol::entries},
};

/// Starts each line of the stand-in's. A script that wraps Python may print others.
const PREFIX: &str = "ludologic:";
const MAX_REFEREES: usize = 100;

#[derive(Deserialize)]
struct Request {
    referee: u64,
    #[serde(flatten)]
    call: Call,
}

#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Start { phase: u8 },
    Act { phase: u8, action: Action },
    SendContent { map: Vec<(Cell, Option<Content>)> },
    EndPhase1,
    EndPhase2,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Status(Status),
    /// Whether the map was whole and right.
    Verdict(bool),
    /// `None` if the phase cannot end yet.
    Score(Option<i64>),
    ScoreAndMap(i64, Vec<(Cell, Content)>),
}

struct Games<'a> {
    map: &'a Map,
    all: IndexMap<u64, Game<'a>>,
    /// The referees that were first handed a map, and first ended with the mission done.
    answered: Option<u64>,
    accomplished: Option<u64>,
    /// Whether the last call was to end phase 2.
    has_tried_to_end: bool,
}

pub fn referee(mut session: Session, map: &Map) -> Grade {
    let mut games = Games { map, all: IndexMap::new(), answered: None, accomplished: None, has_tried_to_end: false };
    let outcome = games.serve(&mut session);
    let errors = session.finish(outcome.is_ok());

    let mut unplayed = Game::new(map);
    let failure = match outcome {
        Err(_) if games.has_tried_to_end => unplayed.conclude().err(),
        Err(fault) if games.all.is_empty() => Some(format!("never started a `HitmanReferee`: it {fault}")),
        outcome => outcome.err(),
    };
    let choose = |first: Option<u64>, progress: fn(&Game) -> (bool, usize)| {
        first
            .map(|number| &games.all[&number])
            .or(games.all.values().max_by_key(|game| progress(game)))
            .unwrap_or(&unplayed)
    };
    let exploration = choose(games.answered, |game| (true, game.exploration.actions.len()));
    let mission = choose(games.accomplished, |game| (game.has_started_mission, game.mission.actions.len()));
    Grade::new(exploration, mission, failure, errors)
}

impl Games<'_> {
    fn serve(&mut self, session: &mut Session) -> Result<(), String> {
        for _ in 0..most_actions(self.map) {
            let line = session.receive()?;
            let Some((_, request)) = line.split_once(PREFIX) else { continue };
            let request =
                serde_json::from_str(request).map_err(|error| format!("called the referee wrongly: {error}"))?;
            session.send(&self.answer(request)?);
            if self.accomplished.is_some() {
                return Ok(());
            }
        }
        Err(format!("was still going after {} actions, so it seems to loop", most_actions(self.map)))
    }

    fn answer(&mut self, Request { referee, call }: Request) -> Result<Reply, String> {
        if self.all.len() > MAX_REFEREES {
            return Err(format!("made more referees than the limit of {MAX_REFEREES}"));
        }
        let game = self.all.entry(referee).or_insert_with(|| Game::new(self.map));
        self.has_tried_to_end = matches!(call, Call::EndPhase2);
        Ok(match call {
            Call::Start { phase: 1 } => Reply::Status(game.exploration.referee.status()),
            Call::Start { .. } => {
                game.has_started_mission = true;
                Reply::Status(game.mission.referee.status())
            }
            Call::Act { phase, action } => {
                let play = if phase == 1 { &mut game.exploration } else { &mut game.mission };
                Reply::Status(play.act(action).map_err(|error| error.to_string())?)
            }
            Call::SendContent { map } if game.marks().is_none() => {
                game.hand_in(map, Vec::new());
                self.answered.get_or_insert(referee);
                Reply::Verdict(
                    game.marks().is_some_and(|it| it.right == self.map.grid().area() && it.false_certainties == 0),
                )
            }
            Call::SendContent { .. } => return Err("handed in a map twice".into()),
            Call::EndPhase1 => {
                game.marks().map_or(Reply::Score(None), |it| Reply::ScoreAndMap(it.score, entries(self.map.grid())))
            }
            Call::EndPhase2 => {
                self.accomplished = game.end_mission().then_some(referee);
                Reply::Score(game.is_accomplished.then(|| -i64::from(game.mission.referee.penalties())))
            }
        })
    }
}
