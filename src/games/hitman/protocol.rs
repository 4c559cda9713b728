//! The line protocol: one JSON object a line, statuses one way and replies the other.

use std::io::{BufRead, Write};

use serde::{Deserialize, Serialize};

use super::{Action, Content, Error, Explorer, Map, Options, Status, Violation, map::check_size, plan_mission};
use crate::{
    grid::{Cell, Grid},
    text::read_line,
};

/// What the referee sends.
#[derive(Debug, Serialize, Deserialize)]
pub struct Message {
    #[serde(flatten)]
    pub status: Status,
    /// The true map, in the first status of phase 2.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub map: Option<Vec<(Cell, Content)>>,
}

/// What the agent sends.
#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "snake_case")]
pub enum Reply {
    SendContent {
        map: Vec<(Cell, Content)>,
        #[serde(default)]
        guessed: Vec<Cell>,
    },
    EndPhase2,
    #[serde(untagged)]
    Act {
        action: Action,
    },
}

pub fn entries(grid: &Grid<Content>) -> Vec<(Cell, Content)> {
    grid.iter().map(|(cell, &content)| (cell, content)).collect()
}

/// Plays one game as the agent, reading statuses from `input` and replying on `output`.
///
/// A game may also start with phase 2. It ends quietly if the input ends between two statuses.
///
/// # Errors
///
/// Fails if a line is not a status that can follow the ones before, or if a stream or solver fails.
pub fn run_agent(input: impl BufRead, output: impl Write, options: Options, max_states: usize) -> Result<(), Error> {
    let mut connection = Connection { input, output, line: 0 };
    connection.play(options, max_states).map_err(|error| error.at_line(connection.line))
}

struct Connection<I, O> {
    input: I,
    output: O,
    line: usize,
}

impl<I: BufRead, O: Write> Connection<I, O> {
    fn play(&mut self, options: Options, max_states: usize) -> Result<(), Error> {
        let Some(mut message) = self.receive()? else { return Ok(()) };
        if message.status.phase == 1 {
            let mut explorer = Explorer::new(&message.status, options)?;
            while let Some(action) = explorer.next_action()? {
                let Some(next) = self.exchange(&Reply::Act { action })? else { return Ok(()) };
                explorer.observe(action, &next.status)?;
            }
            let answer = explorer.answer()?;
            let reply = Reply::SendContent { map: entries(&answer.map), guessed: answer.guessed };
            let Some(next) = self.exchange(&reply)? else { return Ok(()) };
            message = next;
        }
        for step in plan_mission(&true_map(message)?, max_states).map_or(Vec::new(), |plan| plan.steps) {
            let Some(next) = self.exchange(&Reply::Act { action: step.action })? else { return Ok(()) };
            if next.status.pose() != step.pose {
                return Err(Violation::OffPlan { action: step.action, expected: step.pose }.into());
            }
        }
        self.send(&Reply::EndPhase2)
    }

    fn exchange(&mut self, reply: &Reply) -> Result<Option<Message>, Error> {
        self.send(reply)?;
        self.receive()
    }

    fn send(&mut self, reply: &Reply) -> Result<(), Error> {
        let line = serde_json::to_string(reply).expect("replies have no maps with odd keys") + "\n";
        self.output.write_all(line.as_bytes())?;
        Ok(self.output.flush()?)
    }

    fn receive(&mut self) -> Result<Option<Message>, Error> {
        while let Some(line) = read_line(&mut self.input)? {
            self.line += 1;
            if !line.trim().is_empty() {
                return Ok(Some(serde_json::from_str(&line).map_err(Violation::NotAStatus)?));
            }
        }
        Ok(None)
    }
}

fn true_map(Message { status, map }: Message) -> Result<Map, Violation> {
    check_size(status.n, status.m).map_err(Violation::bad_map)?;
    let mut grid = Grid::filled(status.n, status.m, None);
    for (cell, content) in map.ok_or(Violation::MissingMap)? {
        if !grid.contains(cell) {
            return Err(Violation::ExtraCell { cell });
        }
        grid[cell] = Some(content);
    }
    if let Some(cell) = grid.cells().find(|&cell| grid[cell].is_none()) {
        return Err(Violation::MissingCell { cell });
    }
    Map::new(grid.map(|content| content.unwrap_or(Content::Empty))).map_err(Violation::bad_map)
}
