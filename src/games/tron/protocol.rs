//! The protocols of CodinGame and of the 2010 contest, from both ends.

use std::{
    io::{BufRead, Write},
    process::Command,
    time::{Duration, Instant},
};

use itertools::Itertools;

use super::{
    Board, Decision, Error, Game, MAX_PLAYERS, Move, Player, Rules, Turn,
    board::{size_line, write_map},
};
use crate::{
    grid::{Bitboard, Cell},
    process::Child,
    text::{quote, read_line},
};

/// How a bot talks to a referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Protocol {
    /// Each turn the players' starts and heads; the answer is UP, DOWN, LEFT or RIGHT
    Codingame,
    /// Each turn the whole board; the answer is a digit from 1 (north) to 4 (west)
    Google,
}

impl Protocol {
    fn word(self, step: Move) -> String {
        match self {
            Self::Codingame => step.name().to_uppercase(),
            Self::Google => (step as usize + 1).to_string(),
        }
    }

    fn question(self, game: &Game, seat: usize) -> String {
        match self {
            Self::Codingame => {
                let line =
                    |(seat, cycle): (usize, &super::Cycle)| match (cycle.crashed, cycle.trail[0], game.head(seat)) {
                        (None, start, head) => format!("{} {} {} {}\n", start.x, start.y, head.x, head.y),
                        _ => "-1 -1 -1 -1\n".into(),
                    };
                format!("{} {seat}\n{}", game.cycles().len(), game.cycles().iter().enumerate().map(line).join(""))
            }
            Self::Google => {
                let seats = [seat].into_iter().chain(game.living().filter(|&other| other != seat));
                write_map(game.board(), game.free(), &seats.map(|seat| game.head(seat)).collect_vec())
            }
        }
    }
}

/// Lets `player` answer a referee until the input ends.
///
/// # Errors
///
/// Fails if the input breaks the protocol, or if the player or a stream fails.
pub fn run_bot(
    protocol: Protocol,
    player: &mut dyn Player,
    seed: u64,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<(), Error> {
    let mut reader = Reader { input, line: 0, game: None };
    let mut rng = fastrand::Rng::with_seed(seed);
    for round in 1.. {
        let turn = match protocol {
            Protocol::Codingame => reader.codingame_turn(),
            Protocol::Google => reader.google_turn(),
        };
        let (Some(seat), Some(game)) = (turn?, &mut reader.game) else { break };
        game.give_turn_to(seat, round);
        let game = &*game;
        // The protocols have no way to resign, so a bot without a safe move plays any.
        let step = match game.safe_moves(seat).next() {
            Some(_) => player.decide(Turn { game, seat, seed: rng.u64(..), explain: false })?.step,
            None => Move::Up,
        };
        output.write_all((protocol.word(step) + "\n").as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

/// Rebuilds the game from what a referee sends. A turn is the bot's seat, or `None` at the end.
struct Reader<I> {
    input: I,
    line: usize,
    game: Option<Game>,
}

impl<I: BufRead> Reader<I> {
    fn fault(&self, message: impl std::fmt::Display) -> Error {
        Error::Protocol(format!("line {} of the input: {message}", self.line))
    }

    fn next_line(&mut self, skip_blank: bool) -> Result<Option<String>, Error> {
        loop {
            self.line += 1;
            match read_line(&mut self.input)? {
                Some(line) if skip_blank && line.trim().is_empty() => {}
                line => return Ok(line),
            }
        }
    }

    fn more(&mut self, skip_blank: bool) -> Result<String, Error> {
        self.next_line(skip_blank)?.ok_or_else(|| self.fault("the input ends in the middle of a turn"))
    }

    fn numbers<const N: usize>(&self, line: &str, expected: &str) -> Result<[i32; N], Error> {
        let numbers: Option<Vec<i32>> = line.split_whitespace().map(|word| word.parse().ok()).collect();
        numbers
            .and_then(|numbers| numbers.try_into().ok())
            .ok_or_else(|| self.fault(format!("found {}; expected {expected}", quote(line))))
    }

    fn codingame_turn(&mut self) -> Result<Option<usize>, Error> {
        let Some(line) = self.next_line(true)? else { return Ok(None) };
        let [players, seat] = self.numbers(&line, "`N P`")?.map(|number| number as usize);
        if !(2..=MAX_PLAYERS).contains(&players)
            || seat >= players
            || self.game.as_ref().is_some_and(|game| game.cycles().len() != players)
        {
            return Err(self.fault("expected 2 to 4 players, as many as before, and this bot's index among them"));
        }
        let whole = Bitboard::rectangle(30, 20);
        let mut cycles = Vec::new();
        for _ in 0..players {
            let line = self.more(true)?;
            let [x0, y0, x1, y1] = self.numbers(&line, "`X0 Y0 X1 Y1`")?;
            let cycle = Some([Cell::new(x0, y0), Cell::new(x1, y1)]).filter(|_| [x0, y0, x1, y1] != [-1; 4]);
            if cycle.map_or(cycles.len() == seat, |cells| !cells.iter().all(|&cell| whole.contains(cell))) {
                return Err(self.fault(format!("{} is off the 30 by 20 board", quote(&line))));
            }
            cycles.push(cycle);
        }

        if self.game.is_none() {
            // A player who is out before our first turn has no start, so any unused cell will do.
            let mut unused = whole.iter().filter(|cell| !cycles.iter().flatten().flatten().contains(cell));
            let starts =
                cycles.iter().filter_map(|cycle| cycle.map(|cells| cells[0]).or_else(|| unused.next())).collect();
            let board = Board::new(30, 20, Bitboard::EMPTY, starts).map_err(|error| self.fault(error))?;
            self.game = Some(Game::new(Rules::Codingame, board));
        }
        let game = self.game.as_mut().expect("just made");
        // The dead go first, since the living may have moved onto their trails.
        for (other, cycle) in cycles.into_iter().enumerate().sorted_by_key(|(_, cycle)| cycle.is_some()) {
            match cycle {
                _ if game.cycles()[other].crashed.is_some() => {}
                None => game.crash(other),
                Some([_, head]) if head != game.head(other) => game.advance(other, head),
                Some(_) => {}
            }
        }
        Ok(Some(seat))
    }

    fn google_turn(&mut self) -> Result<Option<usize>, Error> {
        let Some(mut text) = self.next_line(true)? else { return Ok(None) };
        let first = self.line;
        let (_, height) = size_line(&text)
            .ok_or_else(|| self.fault(format!("found {}; expected the width and the height", quote(&text))))?;
        for _ in 0..if height <= Bitboard::SIDE { height } else { 0 } {
            text = text + "\n" + &self.more(false)?;
        }
        let board: Board = (text + "\n").parse().map_err(|mut error: crate::text::InputError| {
            error.place.iter_mut().for_each(|place| place.line += first - 1);
            Error::Protocol(format!("in the input, {error}"))
        })?;

        // The game is kept while each board follows from the last, so that headings are known.
        let heads = board.starts();
        if let Some(game) = self.game.as_mut().filter(|game| game.cycles().len() == heads.len()) {
            heads.iter().enumerate().for_each(|(seat, &head)| game.advance(seat, head));
        }
        let fresh = Game::new(Rules::Google, board);
        let size = |game: &Game| (game.board().width(), game.board().height(), game.cycles().len());
        self.game =
            self.game.take().filter(|game| game.free() == fresh.free() && size(game) == size(&fresh)).or(Some(fresh));
        Ok(Some(0))
    }
}

/// Another program as a player. It is started afresh for each game, and speaks CodinGame's
/// protocol under CodinGame's rules, and otherwise the contest's.
#[derive(Debug)]
pub struct External {
    command: Vec<String>,
    time_limit: Duration,
    child: Option<Child>,
}

impl External {
    /// A program's first answer may take this much longer, since it has to start.
    const START_UP: Duration = Duration::from_secs(2);

    /// The program with its arguments, and how long it may take for a move.
    pub fn new(command: Vec<String>, time_limit: Duration) -> Self {
        Self { command, time_limit, child: None }
    }
}

impl Player for External {
    fn new_game(&mut self) {
        self.child = None;
    }

    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let fault = |fault: String| Error::Protocol(format!("{} {fault}", quote(&self.command.join(" "))));
        let deadline =
            Instant::now() + self.time_limit + if self.child.is_none() { Self::START_UP } else { Duration::ZERO };
        let (program, arguments) = self.command.split_first().ok_or_else(|| fault("is no command".into()))?;
        let started = self.child.take().map_or_else(|| Child::spawn(Command::new(program).args(arguments)), Ok);
        let mut child = started.map_err(|error| fault(format!("could not be started: {error}")))?;

        let protocol = if turn.game.rules() == Rules::Codingame { Protocol::Codingame } else { Protocol::Google };
        child.send(protocol.question(turn.game, turn.seat));
        let line = child.receive(deadline).map_err(|silence| fault(silence.to_string()))?;
        let step = Move::ALL.into_iter().find(|&step| line.split_whitespace().next() == Some(&protocol.word(step)));
        let expected = || Move::ALL.map(|step| protocol.word(step)).join(", ");
        let step = step.ok_or_else(|| fault(format!("answered {}; expected one of {}", quote(&line), expected())))?;
        self.child = Some(child);
        Ok(step.into())
    }
}
