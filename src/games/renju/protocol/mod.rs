//! An engine's side of the Gomocup protocol, with the extensions that Yixin-Board needs.

mod allowance;
mod swap2;

use std::{
    io::{self, BufRead, Write},
    num::NonZeroUsize,
    sync::mpsc::{self, Receiver, SyncSender},
    thread,
};

use itertools::Itertools;

use self::allowance::Allowance;
use super::{
    Board, Colour, Engine, Point, Rule,
    limits::{Limits, StopRequests},
};
use crate::text::{quote, read_line};

/// The protocol's number for each rule. Yixin-Board has 2 for Renju, where Gomocup has a continuous game.
pub(super) const RULE_NUMBERS: [(Rule, i64); 5] =
    [(Rule::Freestyle, 0), (Rule::Standard, 1), (Rule::Renju, 4), (Rule::Renju, 5), (Rule::Renju, 2)];
const MAX_THREADS: i64 = 256;
/// The largest `hash_size` that Yixin-Board offers its user is 2 to this power, in kilobytes.
const MAX_HASH_POWER: u32 = 22;
/// So many commands may wait while the engine thinks.
const QUEUE_LENGTH: usize = 4096;
/// Yixin-Board sends the row first, so it sees our board under this symmetry.
const YIXIN_SYMMETRY: usize = 7;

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

pub(super) fn numbered_rule(number: i64) -> Option<Rule> {
    RULE_NUMBERS.iter().find(|&&(_, known)| known == number).map(|&(rule, _)| rule)
}

/// Answers a manager until it sends `END` or its input ends. `rule` holds until `INFO rule` changes it.
///
/// A move keeps both the engine's own budget and the manager's limits. With
/// [`Budget::UNLIMITED`](crate::search::Budget::UNLIMITED) and no limit on a move from the manager, it takes a second.
///
/// # Errors
///
/// Fails only if a stream does. A bad command is answered with `ERROR` or `UNKNOWN`.
pub fn run_bot(engine: Engine, rule: Rule, input: impl BufRead, output: impl Write + Send) -> io::Result<()> {
    let stop = StopRequests::default();
    let bot = Bot {
        has_own_threads: engine.threads > NonZeroUsize::MIN,
        engine,
        stop: &stop,
        is_under_yixin: false,
        rule: Ok(rule),
        size: None,
        stones: Vec::new(),
        listing: None,
        allowance: Allowance::default(),
    };
    let (sender, commands) = mpsc::sync_channel(QUEUE_LENGTH);
    thread::scope(|scope| {
        let answering = scope.spawn(move || bot.answer(commands, output));
        let read = listen(input, sender, &stop);
        answering.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).and(read)
    })
}

enum Command {
    Line(String),
    /// The searches that were asked for before this have been cut short.
    Stop,
}

/// Reads on while the engine thinks, so that `YXSTOP` is heard in time.
fn listen(mut input: impl BufRead, commands: SyncSender<Command>, stop: &StopRequests) -> io::Result<()> {
    let mut is_under_yixin = false;
    while let Some(line) = read_line(&mut input)? {
        let command = match line.trim().to_uppercase().as_str() {
            "END" => break,
            "YXSTOP" | "STOP" => {
                stop.add();
                Command::Stop
            }
            word => {
                is_under_yixin |= word == "YXSHOWINFO";
                Command::Line(line)
            }
        };
        if commands.send(command).is_err() {
            break;
        }
    }
    // Yixin-Board may close in the middle of half an hour's search. A script that ends still wants its move.
    if is_under_yixin {
        stop.add();
    }
    Ok(())
}

/// A command whose `DONE` is still to come.
enum Listing {
    /// `BOARD` or `YXBOARD`.
    Stones { wants_move: bool, stones: Result<Vec<(Point, bool)>, String> },
    /// `SWAP2BOARD`, with the points in the order in which they were played.
    Swap2(Result<Vec<Point>, String>),
    /// One whose points we have no use for.
    Skipped,
}

/// Whether Yixin-Board follows this command, which we do not carry out, with points and `DONE`.
fn has_list(command: &str) -> bool {
    let is_on_position =
        ["YXQUERYDATABASE", "YXDELETEDATABASE", "YXEDIT", "YXSETBESTMOVE", "YXCLEARBESTMOVE", "YXSOOSORVSTEP"]
            .iter()
            .any(|start| command.starts_with(start));
    let is_block = matches!(command, "YXBLOCK" | "YXBLOCKUNDO" | "YXBLOCKPATH" | "YXBLOCKPATHUNDO");
    is_block || (is_on_position && command != "YXSOOSORVSTEP1")
}

struct Bot<'a> {
    engine: Engine,
    /// Managers ask for one thread as a matter of course, which must not undo the user's choice of more.
    has_own_threads: bool,
    stop: &'a StopRequests,
    is_under_yixin: bool,
    /// Or the number of one that we do not play.
    rule: Result<Rule, i64>,
    size: Option<usize>,
    /// Each with whether it is ours.
    stones: Vec<(Point, bool)>,
    listing: Option<Listing>,
    allowance: Allowance,
}

impl<'a> Bot<'a> {
    fn answer(mut self, commands: Receiver<Command>, mut output: impl Write) -> io::Result<()> {
        for command in commands {
            let Command::Line(line) = command else {
                self.stop.withdraw();
                continue;
            };
            if let Some(reply) = self.obey(line.trim()).unwrap_or_else(|fault| Some(format!("ERROR {fault}"))) {
                writeln!(output, "{reply}")?;
                output.flush()?;
            }
        }
        Ok(())
    }

    fn obey(&mut self, line: &str) -> Result<Option<String>, String> {
        let (command, rest) =
            line.split_once(char::is_whitespace).map_or((line, ""), |(command, rest)| (command, rest.trim()));
        let ok = || Ok(Some("OK".into()));
        match (command.to_uppercase().as_str(), self.listing.take()) {
            ("", listing) => self.listing = listing,
            ("DONE", Some(Listing::Stones { wants_move, stones })) => {
                self.stones = stones?;
                return wants_move.then(|| self.reply(1)).transpose();
            }
            (_, Some(Listing::Stones { wants_move, stones })) => {
                let stones = stones.and_then(|stones| self.listed(stones, line));
                self.listing = Some(Listing::Stones { wants_move, stones });
            }
            ("DONE", Some(Listing::Swap2(points))) => return self.answer_swap2(&points?).map(Some),
            (_, Some(Listing::Swap2(points))) => {
                let points = points.and_then(|points| Ok([points, vec![parse_point(line, self.size()?)?]].concat()));
                self.listing = Some(Listing::Swap2(points.and_then(swap2::at_most_five)));
            }
            ("SWAP2BOARD", _) => self.listing = Some(Listing::Swap2(Ok(Vec::new()))),
            ("DONE", Some(Listing::Skipped)) => {}
            (_, Some(Listing::Skipped)) if numbers(line).is_some() => self.listing = Some(Listing::Skipped),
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
                self.stones.clear();
                self.allowance.new_game();
                return ok();
            }
            ("BEGIN", _) => return self.reply(1).map(Some),
            ("YXNBEST", _) => {
                let count = if rest.is_empty() { Ok(1) } else { rest.parse() };
                return self.reply(count.map_err(|_| format!("{} is no number of moves", quote(rest)))?).map(Some);
            }
            ("TURN", _) => {
                let point = vacant(&self.stones, parse_point(rest, self.size()?)?)?;
                self.stones.push((point, false));
                return self.reply(1).map(Some);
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
                self.listing = Some(Listing::Stones { wants_move: command == "BOARD", stones: Ok(Vec::new()) })
            }
            ("YXSHOWFORBID", _) => return self.forbidden().map(Some),
            ("INFO", _) => self.inform(rest),
            ("ABOUT", _) => return Ok(Some(format!("name=\"ludologic\", version=\"{}\"", env!("CARGO_PKG_VERSION")))),
            ("YXSHOWINFO", _) => {
                self.is_under_yixin = true;
                return Ok(Some(format!(
                    "MESSAGE INFO MAX_THREAD_NUM {MAX_THREADS}\nMESSAGE INFO MAX_HASH_SIZE {MAX_HASH_POWER}"
                )));
            }
            ("YXHASHCLEAR", _) => self.engine.new_game(),
            // Yixin-Board sends these unasked around each move. We have no database and block no points.
            ("YXQUERYDATABASEALL" | "YXQUERYDATABASEALLT", _) => self.listing = Some(Listing::Skipped),
            ("YXBLOCKRESET" | "YXBLOCKPATHRESET", _) => {}
            (unknown, _) => {
                self.listing = has_list(unknown).then_some(Listing::Skipped);
                return Ok(Some(format!("UNKNOWN command {}", quote(command))));
            }
        }
        Ok(None)
    }

    fn size(&self) -> Result<usize, String> {
        self.size.ok_or("there is no board; expected START first".into())
    }

    fn rule(&self) -> Result<Rule, String> {
        self.rule.map_err(|number| format!("rule {number} is not supported; expected 0, 1, 2 or 4"))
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
        let Some((key, value)) = setting.split_whitespace().next_tuple() else { return };
        // Some managers write "no limit" as the largest unsigned number.
        let Ok(value) = value.parse::<i128>().map(|value| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64) else {
            return;
        };
        match key.to_lowercase().as_str() {
            "thread_num" if !self.has_own_threads => {
                self.engine.threads =
                    NonZeroUsize::new(value.clamp(0, MAX_THREADS) as usize).unwrap_or(NonZeroUsize::MIN)
            }
            "rule" => self.rule = numbered_rule(value).ok_or(value),
            key @ ("max_memory" | "hash_size") => {
                self.allowance.inform(key, value);
                self.engine.limit_memory(self.allowance.memory());
            }
            key => self.allowance.inform(key, value),
        }
    }

    /// The protocol does not tell the colours. Black has more stones or, with as many, is to move.
    fn board(&self, we_move: bool) -> Result<Board, String> {
        let ours = self.stones.iter().filter(|stone| stone.1).count();
        let we_are_black = if 2 * ours == self.stones.len() { we_move } else { 2 * ours > self.stones.len() };
        let colour = |is_ours: bool| if is_ours == we_are_black { Colour::Black } else { Colour::White };
        let stones = self.stones.iter().map(|&(point, is_ours)| (point, colour(is_ours)));
        Board::set_up(self.rule()?, self.size()?, stones, colour(we_move)).map_err(|error| error.to_string())
    }

    fn forbidden(&self) -> Result<String, String> {
        let mut board = self.board(self.stones.first().is_none_or(|first| first.1))?;
        let points = if self.stones.len().is_multiple_of(2) { board.forbidden() } else { Vec::new() };
        let digits =
            points.iter().map(|(point, _)| format!("{:02}{:02}", point.column(), board.size() - 1 - point.row()));
        Ok(format!("FORBID {}.", digits.format("")))
    }

    /// The limits of a move that starts now.
    fn limits(&self) -> Limits<'a> {
        Limits { stop: Some(self.stop), ..self.allowance.for_move(self.engine.budget) }
    }

    /// Plays the best move, after a message on each of up to `count` good ones.
    fn reply(&mut self, count: usize) -> Result<String, String> {
        let limits = self.limits();
        let board = self.board(true)?;
        let mut thoughts = self.engine.best_moves(&board, count, limits).ok_or("the board is full")?;
        let chosen = thoughts[0].line[0];
        self.stones.push((chosen, true));
        self.allowance.charge(limits.started.elapsed());
        if self.is_under_yixin {
            for point in thoughts.iter_mut().flat_map(|thought| &mut thought.line) {
                *point = point.mirrored(YIXIN_SYMMETRY, board.size());
            }
        }
        let threads = self.engine.threads.get();
        let threads = if threads > 1 { format!(", {threads} threads") } else { String::new() };
        let mut reply = format!("MESSAGE {} rule{threads}: {}\n", board.rule(), thoughts[0]);
        if count > 1 {
            for (thought, rank) in thoughts.iter().zip(1..) {
                reply += &format!("MESSAGE ({rank}) {}: {thought}\n", thought.line[0]);
            }
        }
        Ok(reply + &coordinates(chosen, board.size()))
    }

    fn answer_swap2(&mut self, points: &[Point]) -> Result<String, String> {
        let limits = self.limits();
        let board = Board::after(self.rule()?, self.size()?, points).map_err(|error| error.to_string())?;
        let (ours, added) = swap2::decide(&mut self.engine, &board, limits)?;
        self.allowance.charge(limits.started.elapsed());
        let colours = Colour::BOTH.into_iter().cycle();
        self.stones =
            points.iter().chain(&added).zip(colours).map(|(&point, colour)| (point, colour == ours)).collect();
        let added = added.iter().map(|&point| coordinates(point, board.size())).join(" ");
        Ok(if added.is_empty() { "SWAP".into() } else { added })
    }
}

fn vacant(stones: &[(Point, bool)], point: Point) -> Result<Point, String> {
    if stones.iter().any(|stone| stone.0 == point) { Err(format!("{point} is taken")) } else { Ok(point) }
}
