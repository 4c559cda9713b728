//! A manager's end of the Gomocup protocol, for one engine.

use std::{
    process::Command,
    time::{Duration, Instant},
};

use super::{
    Board, Game, Point, Turn,
    protocol::{RULE_NUMBERS, coordinates, parse_point},
};
use crate::{
    play::{Child, Protocol, Violation, ViolationKind},
    text::quote_whole,
};

/// How long an engine may take to start.
const START_LIMIT: Duration = Duration::from_secs(20);
/// How long the protocol gives it to exit after `END`.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// Not every engine takes 0 to mean no limit.
const ENDLESS_MS: i64 = 1 << 30;

/// Tells an engine the game, and asks it for its moves.
#[derive(Debug)]
pub struct Manager {
    time: Duration,
    grace: Duration,
    /// Whether the engine has been told all the moves but the last.
    is_following: bool,
}

impl Manager {
    /// The engine is told that it has `time` for each move, and forfeits after `grace` more.
    pub fn new(time: Duration, grace: Duration) -> Self {
        Self { time, grace, is_following: false }
    }

    fn request(&self, board: &Board) -> Vec<String> {
        let (size, moves) = (board.size(), board.moves());
        match moves.last() {
            None => vec!["BEGIN".into()],
            Some(&last) if self.is_following => vec![format!("TURN {}", coordinates(last, size))],
            Some(_) => {
                // 1 is the engine's own stone, and 2 its opponent's.
                let stone = |(ply, &point)| format!("{},{}", coordinates(point, size), 1 + (moves.len() - ply) % 2);
                ["BOARD".into()].into_iter().chain(moves.iter().enumerate().map(stone)).chain(["DONE".into()]).collect()
            }
        }
    }
}

impl Protocol<Game> for Manager {
    fn start(&mut self, command: &mut Command, board: &Board, _: usize) -> Result<Child, Violation> {
        self.is_following = false;
        let mut engine = Child::spawn(command).map_err(Violation::not_started)?;
        send(&mut engine, [format!("START {}", board.size())]);
        let reply = next_reply(&mut engine, Instant::now() + START_LIMIT)?;
        if !reply.eq_ignore_ascii_case("ok") {
            let fault = format!("answered {} to START; expected OK", quote_whole(&reply));
            return Err(Violation::new(ViolationKind::BadAnswer, fault));
        }
        let rule = RULE_NUMBERS.iter().find(|&&(rule, _)| rule == board.rule()).map_or(0, |&(_, number)| number);
        let time = self.time.as_millis() as i64;
        let settings = [("rule", rule), ("timeout_turn", time), ("timeout_match", ENDLESS_MS), ("thread_num", 1)];
        send(&mut engine, settings.map(|(key, value)| format!("INFO {key} {value}")));
        Ok(engine)
    }

    fn ask(&mut self, engine: &mut Child, turn: Turn) -> Result<Point, Violation> {
        let deadline = Instant::now() + self.time + self.grace;
        send(engine, [format!("INFO time_left {ENDLESS_MS}")].into_iter().chain(self.request(turn.game)));
        self.is_following = true;
        let read = |text: &str| {
            parse_point(text, turn.game.size())
                .map_err(|fault| Violation::new(ViolationKind::BadAnswer, format!("answered no move: {fault}")))
        };
        let answer = next_answer(engine, deadline)?;
        let Some(suggestion) = after_keyword(&answer, "SUGGEST") else { return read(&answer) };

        // An engine that suggests a move plays it only when it is told to.
        let point = read(suggestion)?;
        send(engine, [format!("PLAY {}", coordinates(point, turn.game.size()))]);
        let echo = next_answer(engine, deadline)?;
        if read(&echo)? == point { Ok(point) } else { Err(Violation::bad_answer(&echo, "the point of PLAY")) }
    }

    fn finish(&mut self, engine: &mut Child, _: &Board, _: &[usize]) {
        send(engine, ["END".into()]);
        engine.let_exit(TIME_TO_EXIT);
    }
}

fn send(engine: &mut Child, lines: impl IntoIterator<Item = String>) {
    engine.send(lines.into_iter().map(|line| line + "\r\n").collect());
}

/// What follows `keyword`, if `line` starts with it in any case.
fn after_keyword<'a>(line: &'a str, keyword: &str) -> Option<&'a str> {
    let (start, rest) = line.split_at_checked(keyword.len())?;
    start.eq_ignore_ascii_case(keyword).then(|| rest.trim())
}

fn starts_with_any(line: &str, keywords: [&str; 2]) -> bool {
    keywords.iter().any(|keyword| after_keyword(line, keyword).is_some())
}

/// The next line that is not a remark.
fn next_reply(engine: &mut Child, deadline: Instant) -> Result<String, Violation> {
    loop {
        let line = engine.receive(deadline)?.trim().to_owned();
        if !line.is_empty() && !starts_with_any(&line, ["MESSAGE", "DEBUG"]) {
            return Ok(line);
        }
    }
}

/// The next reply that is no complaint. `INFO` has no reply, so an engine objects to a setting when
/// it is next asked for a move, and may then move all the same.
fn next_answer(engine: &mut Child, deadline: Instant) -> Result<String, Violation> {
    let mut complaint = None;
    loop {
        match next_reply(engine, deadline) {
            Ok(line) if starts_with_any(&line, ["ERROR", "UNKNOWN"]) => complaint = Some(line),
            Ok(line) => return Ok(line),
            Err(mut silence) => {
                silence.message.extend(complaint.map(|line| format!(", after {}", quote_whole(&line))));
                return Err(silence);
            }
        }
    }
}
