//! Refereeing anyone's agent over the line protocol.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{
    Map, Phase, Referee,
    protocol::{Message, Reply, entries},
    record::mark,
};
use crate::{
    process::{Child, Silence},
    text::quote,
};

/// How one agent did on one map. What it had finished before a failure still counts.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Grade {
    /// The cells that it got right.
    pub right: Option<usize>,
    /// The cells that it got wrong without marking them as guesses.
    pub false_certainties: Option<usize>,
    /// Its penalties in phase 1.
    pub phase1_penalties: Option<u32>,
    /// Its score in phase 1.
    pub phase1_score: Option<i64>,
    /// Its penalties in phase 2, if it killed the target and came back.
    pub phase2_penalties: Option<u32>,
    /// Why its game was cut short.
    pub failure: Option<String>,
}

/// An agent is taken to be looping after this many actions for each cell, and a thousand more.
const ACTIONS_A_CELL: usize = 200;

/// Starts `command` and referees one game on `map`, which may take `time_limit` in all.
pub fn grade(command: &[String], map: &Map, time_limit: Duration) -> Grade {
    let mut grade = Grade::default();
    grade.failure = referee(command, map, time_limit, &mut grade).err();
    grade
}

fn referee(command: &[String], map: &Map, time_limit: Duration, grade: &mut Grade) -> Result<(), String> {
    let deadline = Instant::now() + time_limit;
    let (program, arguments) = command.split_first().ok_or("there is no command")?;
    let mut agent = Child::spawn(Command::new(program).args(arguments))
        .map_err(|error| format!("could not be started: {error}"))?;
    let mut referee = Referee::new(map, Phase::Exploration);
    let mut true_map = None;
    let max_actions = ACTIONS_A_CELL * map.grid().area() + 1000;
    for _ in 0..max_actions {
        let message = Message { status: referee.status(), map: true_map.take() };
        agent.send(serde_json::to_string(&message).expect("statuses have no maps with odd keys") + "\n");
        let line = agent.receive(deadline).map_err(|silence| match silence {
            Silence::Late => {
                format!("did not finish within {time_limit:?}; if it is waiting, does it flush each reply?")
            }
            other => other.to_string(),
        })?;
        match (serde_json::from_str(&line), message.status.phase) {
            (Ok(Reply::Act { action }), _) => drop(referee.act(action).map_err(|error| error.to_string())?),
            (Ok(Reply::SendContent { map: answer, guessed }), 1) => {
                // As in a dictionary, the last entry for a cell is the one that counts.
                let answer = FxHashMap::from_iter(answer);
                let guessed = FxHashSet::from_iter(guessed);
                let (right, score) =
                    mark(map, answer.iter().map(|(&cell, &content)| (cell, content)), referee.penalties());
                let wrong = answer
                    .iter()
                    .filter(|&(cell, content)| !guessed.contains(cell) && map.grid().get(*cell) != Some(content));
                grade.right = Some(right);
                grade.false_certainties = Some(wrong.count());
                grade.phase1_penalties = Some(referee.penalties());
                grade.phase1_score = Some(score);
                referee = Referee::new(map, Phase::Mission);
                true_map = Some(entries(map.grid()));
            }
            (Ok(Reply::EndPhase2), 2) => {
                grade.phase2_penalties = referee.mission_accomplished().then(|| referee.penalties());
                return Ok(());
            }
            (Ok(_), phase) => return Err(format!("sent {} in phase {phase}", quote(&line))),
            (Err(_), _) => return Err(format!("sent {}, which is no reply of the protocol", quote(&line))),
        }
    }
    Err(format!("was still going after {max_actions} actions, so it seems to loop"))
}
