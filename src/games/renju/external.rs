//! Another engine as a player: a manager's side of the Gomocup protocol.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{
    Board, Error, Player, Point, Thought,
    protocol::{RULE_NUMBERS, coordinates, parse_point},
};
use crate::{process::Child, text::quote};

/// How long an engine may take to start.
const START_LIMIT: Duration = Duration::from_secs(20);

/// An engine that is started for each game.
#[derive(Debug)]
pub struct External {
    command: Vec<String>,
    time: Duration,
    grace: Duration,
    child: Option<Child>,
}

impl External {
    /// The engine is told that it has `time` for each move, and forfeits after `grace` more.
    pub fn new(command: Vec<String>, time: Duration, grace: Duration) -> Self {
        Self { command, time, grace, child: None }
    }

    fn start(&self, board: &Board) -> Result<Child, String> {
        let (program, arguments) = self.command.split_first().ok_or("there is no command")?;
        let mut child = Child::spawn(Command::new(program).args(arguments))
            .map_err(|error| format!("could not be started: {error}"))?;
        child.send(format!("START {}\r\n", board.size()));
        let reply = reply(&mut child, START_LIMIT)?;
        if !reply.eq_ignore_ascii_case("ok") {
            return Err(format!("answered {} to START; expected OK", quote(&reply)));
        }
        let rule = RULE_NUMBERS.iter().find(|rule| rule.0 == board.rule()).map_or(0, |rule| rule.1);
        // Not every engine takes 0 to mean no limit.
        let settings = [
            ("rule", rule),
            ("timeout_turn", self.time.as_millis() as i64),
            ("timeout_match", 1 << 30),
            ("thread_num", 1),
        ];
        child.send(settings.map(|(key, value)| format!("INFO {key} {value}\r\n")).concat());
        Ok(child)
    }

    fn ask(&mut self, board: &Board) -> Result<Point, String> {
        let (size, moves) = (board.size(), board.moves());
        let (mut child, request) = match self.child.take().zip(moves.last()) {
            Some((child, &last)) => (child, format!("TURN {}", coordinates(last, size))),
            None if moves.is_empty() => (self.start(board)?, "BEGIN".into()),
            None => {
                let stone = |(ply, &point): (usize, &Point)| {
                    format!("{},{}\r\n", coordinates(point, size), 1 + (moves.len() - ply) % 2)
                };
                (self.start(board)?, format!("BOARD\r\n{}DONE", moves.iter().enumerate().map(stone).join("")))
            }
        };
        child.send(format!("INFO time_left {}\r\n{request}\r\n", 1 << 30));
        let point = parse_point(&reply(&mut child, self.time + self.grace)?, size);
        self.child = Some(child);
        point
    }
}

/// The next line that is not a remark.
fn reply(child: &mut Child, time: Duration) -> Result<String, String> {
    let deadline = Instant::now() + time;
    loop {
        let line = child.receive(deadline).map_err(|silence| silence.to_string())?.trim().to_owned();
        if !line.is_empty() && !["MESSAGE", "DEBUG"].iter().any(|remark| line.to_uppercase().starts_with(remark)) {
            return Ok(line);
        }
    }
}

impl Player for External {
    fn new_game(&mut self) {
        self.child = None;
    }

    fn decide(&mut self, board: &Board) -> Result<(Point, Option<Thought>), Error> {
        self.ask(board).map(|point| (point, None)).map_err(Error::Protocol)
    }
}
