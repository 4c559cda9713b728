//! An engine's side of the Gomocup protocol, with Yixin's extensions for forbidden points.

use std::{
    io::{self, BufRead, Write},
    num::NonZeroUsize,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{Board, Colour, Engine, Player, Point, Rule};
use crate::{
    search::Budget,
    text::{quote, read_line},
};

/// The protocol's number for each rule.
pub(super) const RULE_NUMBERS: [(Rule, i64); 4] =
    [(Rule::Freestyle, 0), (Rule::Standard, 1), (Rule::Renju, 4), (Rule::Renju, 5)];
/// The part of a move's time that is used, and what is held back besides for the manager's delays.
const MARGIN: (f64, Duration) = (0.97, Duration::from_millis(12));
/// A move takes at most one part in this many of the time that is left in the game.
const MOVES_TO_GO: u32 = 14;

/// `X,Y` from the top left.
pub(super) fn coordinates(point: Point, size: usize) -> String {
    format!("{},{}", point.column(), size - 1 - point.row())
}

fn numbers(text: &str) -> Option<Vec<usize>> {
    text.split([',', ' ', '\t']).filter(|word| !word.is_empty()).map(|word| word.parse().ok()).collect()
}

pub(super) fn parse_point(text: &str, size: usize) -> Result<Point, String> {
    let point = numbers(text)
        .and_then(|numbers| numbers.into_iter().collect_tuple())
        .and_then(|(x, y)| Point::from_top(x, y, size));
    point.ok_or_else(|| format!("{} is no point of the board; expected X,Y from 0 to {}", quote(text), size - 1))
}

/// Answers a manager until it sends `END` or its input ends. `rule` holds until `INFO rule` changes
/// it, and the engine's own budget until a time is given.
///
/// # Errors
///
/// Fails only if a stream does. A bad command is answered with `ERROR` or `UNKNOWN`.
pub fn run_bot(engine: Engine, rule: Rule, mut input: impl BufRead, mut output: impl Write) -> io::Result<()> {
    let mut bot = Bot {
        usual: engine.budget,
        engine,
        rule: Ok(rule),
        size: None,
        stones: Vec::new(),
        listing: None,
        limits: Limits::default(),
    };
    while let Some(line) = read_line(&mut input)?.filter(|line| !line.trim().eq_ignore_ascii_case("end")) {
        if let Some(reply) = bot.obey(line.trim()).unwrap_or_else(|fault| Some(format!("ERROR {fault}"))) {
            writeln!(output, "{reply}")?;
            output.flush()?;
        }
    }
    Ok(())
}

#[derive(Default)]
struct Limits {
    turn: Option<Duration>,
    game: Option<Duration>,
    left: Option<Duration>,
    nodes: Option<u64>,
}

/// A `BOARD` or `YXBOARD` whose `DONE` is still to come.
struct Listing {
    wants_move: bool,
    stones: Result<Vec<(Point, bool)>, String>,
}

struct Bot {
    engine: Engine,
    usual: Budget,
    /// Or the number of one that we do not play.
    rule: Result<Rule, i64>,
    size: Option<usize>,
    /// Each with whether it is ours.
    stones: Vec<(Point, bool)>,
    listing: Option<Listing>,
    limits: Limits,
}

impl Bot {
    fn obey(&mut self, line: &str) -> Result<Option<String>, String> {
        let (command, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim()));
        let ok = || Ok(Some("OK".into()));
        match (command.to_uppercase().as_str(), self.listing.take()) {
            ("", listing) => self.listing = listing,
            ("DONE", Some(Listing { wants_move, stones })) => {
                self.stones = stones?;
                return wants_move.then(|| self.reply()).transpose();
            }
            (_, Some(Listing { wants_move, stones })) => {
                self.listing =
                    Some(Listing { wants_move, stones: stones.and_then(|stones| self.listed(stones, line)) });
            }
            ("START" | "RECTSTART", _) => {
                self.size = None;
                let size = numbers(rest).and_then(|sizes| sizes.into_iter().all_equal_value().ok());
                let size =
                    size.ok_or_else(|| format!("the size {} is not supported; expected a square board", quote(rest)))?;
                Board::check_size(size).map_err(|error| error.to_string())?;
                self.size = Some(size);
                return self.obey("RESTART");
            }
            ("RESTART", _) => {
                self.size()?;
                self.engine.new_game();
                (self.stones, self.limits.left) = (Vec::new(), self.limits.game);
                return ok();
            }
            ("BEGIN", _) => return self.reply().map(Some),
            ("TURN", _) => {
                let point = vacant(&self.stones, parse_point(rest, self.size()?)?)?;
                self.stones.push((point, false));
                return self.reply().map(Some);
            }
            ("TAKEBACK", _) => {
                let point = parse_point(rest, self.size()?)?;
                self.stones.remove(
                    self.stones
                        .iter()
                        .position(|stone| stone.0 == point)
                        .ok_or("there is no stone to take back there")?,
                );
                return ok();
            }
            (command @ ("BOARD" | "YXBOARD"), _) => {
                self.listing = Some(Listing { wants_move: command == "BOARD", stones: Ok(Vec::new()) })
            }
            ("YXSHOWFORBID", _) => return self.forbidden().map(Some),
            ("INFO", _) => self.inform(rest),
            ("ABOUT", _) => return Ok(Some(format!("name=\"ludologic\", version=\"{}\"", env!("CARGO_PKG_VERSION")))),
            // The search has ended by the time that this is read.
            ("YXSTOP", _) => {}
            _ => return Ok(Some(format!("UNKNOWN command {}", quote(command)))),
        }
        Ok(None)
    }

    fn size(&self) -> Result<usize, String> {
        self.size.ok_or("there is no board; expected START first".into())
    }

    fn listed(&self, mut stones: Vec<(Point, bool)>, line: &str) -> Result<Vec<(Point, bool)>, String> {
        let parts = line
            .rsplit_once(',')
            .map(|(point, field)| (point, field.trim()))
            .filter(|parts| matches!(parts.1, "1" | "2"));
        let (point, field) = parts.ok_or_else(|| format!("{} is no stone; expected X,Y,1 or X,Y,2", quote(line)))?;
        stones.push((vacant(&stones, parse_point(point, self.size()?)?)?, field == "1"));
        Ok(stones)
    }

    fn inform(&mut self, setting: &str) {
        let Some((key, Ok(value))) =
            setting.split_whitespace().next_tuple().map(|(key, value)| (key, value.parse::<i64>()))
        else {
            return;
        };
        let (time, count) =
            (Duration::from_millis(value.clamp(0, i32::MAX.into()) as u64), Some(value as u64).filter(|_| value > 0));
        match key.to_lowercase().as_str() {
            "timeout_turn" => self.limits.turn = Some(time),
            "timeout_match" => (self.limits.game, self.limits.left) = (count.map(|_| time), count.map(|_| time)),
            "time_left" => self.limits.left = (value < i32::MAX.into()).then_some(time),
            "max_node" => self.limits.nodes = count,
            "max_memory" => self.engine.limit_memory(count.map(|bytes| bytes as usize)),
            "thread_num" => {
                self.engine.threads = NonZeroUsize::new(value.clamp(0, 256) as usize).unwrap_or(NonZeroUsize::MIN)
            }
            "rule" => self.rule = RULE_NUMBERS.iter().find(|rule| rule.1 == value).map(|rule| rule.0).ok_or(value),
            _ => {}
        }
    }

    /// The protocol does not tell the colours. Black has more stones or, with as many, is to move.
    fn board(&self, we_move: bool) -> Result<Board, String> {
        let rule = self.rule.map_err(|number| format!("rule {number} is not supported; expected 0, 1 or 4"))?;
        let ours = self.stones.iter().filter(|stone| stone.1).count();
        let we_are_black = if 2 * ours == self.stones.len() { we_move } else { 2 * ours > self.stones.len() };
        let colour = |is_ours: bool| if is_ours == we_are_black { Colour::Black } else { Colour::White };
        let stones = self.stones.iter().map(|&(point, is_ours)| (point, colour(is_ours)));
        Board::set_up(rule, self.size()?, stones, colour(we_move)).map_err(|error| error.to_string())
    }

    fn forbidden(&self) -> Result<String, String> {
        let mut board = self.board(self.stones.first().is_none_or(|first| first.1))?;
        let points = if self.stones.len().is_multiple_of(2) { board.forbidden() } else { Vec::new() };
        let digits =
            points.iter().map(|(point, _)| format!("{:02}{:02}", point.column(), board.size() - 1 - point.row()));
        Ok(format!("FORBID {}.", digits.format("")))
    }

    fn reply(&mut self) -> Result<String, String> {
        let (board, started) = (self.board(true)?, Instant::now());
        let Limits { turn, left, nodes, .. } = self.limits;
        let usual = if let Budget::Time(time) = self.usual { Some(time) } else { None };
        let time = turn.or(usual).into_iter().chain(left.map(|left| left / MOVES_TO_GO)).min();
        let time = time.map(|time| Budget::Time(time.mul_f64(MARGIN.0).saturating_sub(MARGIN.1)));
        self.engine.budget = nodes.map(Budget::Nodes).or(time).unwrap_or(self.usual);
        let thought = self.engine.think(&board).ok_or("the board is full")?;
        self.stones.push((thought.line[0], true));
        self.limits.left = left.map(|left| left.saturating_sub(started.elapsed()));
        Ok(format!("MESSAGE {} rule: {thought}\n{}", board.rule(), coordinates(thought.line[0], board.size())))
    }
}

fn vacant(stones: &[(Point, bool)], point: Point) -> Result<Point, String> {
    if stones.iter().any(|stone| stone.0 == point) { Err(format!("{point} is taken")) } else { Ok(point) }
}
