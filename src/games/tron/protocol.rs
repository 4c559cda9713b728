//! The protocols of CodinGame and of the 2010 contest, and a referee's end of them.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Board, Game, Move, Rules, Turn, board::write_map};
use crate::{
    grid::{Bitboard, Cell},
    play::{self, Child, Violation},
    text::InputError,
};

/// The one board that CodinGame has. Its protocol tells neither the size nor any wall.
pub(super) const CODINGAME_WIDTH: usize = 30;
pub(super) const CODINGAME_HEIGHT: usize = 20;
/// A program's first answer may take this much longer, since it has to start.
const START_UP: Duration = Duration::from_secs(2);
/// How long a program has to exit after the end of its input.
const TIME_TO_EXIT: Duration = Duration::from_millis(20);

/// How a bot talks to a referee.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Protocol {
    /// Each turn the players' starts and heads; the answer is UP, DOWN, LEFT or RIGHT
    Codingame,
    /// Each turn the whole board inside a wall; the answer is a digit from 1 (north) to 4 (west)
    Google,
    /// The same with no wall added, and for up to four players
    Map,
}

impl Protocol {
    pub(super) fn word(self, step: Move) -> String {
        match self {
            Self::Codingame => step.name().to_uppercase(),
            Self::Google | Self::Map => (step as usize + 1).to_string(),
        }
    }

    /// What the protocol has no way to tell of a game on `board`, if anything.
    fn lack(self, board: &Board) -> Option<&'static str> {
        match self {
            Self::Codingame if board.floor() != Bitboard::rectangle(CODINGAME_WIDTH, CODINGAME_HEIGHT) => {
                Some("CodinGame's protocol knows only a board of 30x20 without walls")
            }
            Self::Google if board.starts().len() > 2 => Some("the 2010 contest's protocol knows only two players"),
            _ => None,
        }
    }

    fn question(self, game: &Game, seat: usize) -> String {
        match self {
            Self::Codingame => list_cycles(game, seat),
            Self::Google => draw_board(game, seat, !game.board().is_walled()),
            Self::Map => draw_board(game, seat, false),
        }
    }
}

fn list_cycles(game: &Game, seat: usize) -> String {
    let mut text = format!("{} {seat}\n", game.cycles().len());
    for (other, cycle) in game.cycles().iter().enumerate() {
        let [start, head] =
            if cycle.crashed.is_none() { [cycle.trail[0], game.head(other)] } else { [Cell::new(-1, -1); 2] };
        text += &format!("{} {} {} {}\n", start.x, start.y, head.x, head.y);
    }
    text
}

/// The receiver is always `1`.
fn draw_board(game: &Game, seat: usize, adds_wall: bool) -> String {
    let seats = [seat].into_iter().chain(game.living().filter(|&other| other != seat));
    let heads = seats.map(|seat| game.head(seat)).collect_vec();
    write_map(game.board(), game.free(), &heads, adds_wall)
}

/// A referee's end of a protocol, for one program.
#[derive(Clone, Debug)]
pub struct Referee {
    protocol: Option<Protocol>,
    time_limit: Duration,
}

impl Referee {
    /// Without a `protocol`, it speaks CodinGame's under CodinGame's rules, and otherwise the contest's.
    pub fn new(protocol: Option<Protocol>, time_limit: Duration) -> Self {
        Self { protocol, time_limit }
    }

    fn protocol(&self, game: &Game) -> Protocol {
        self.protocol.unwrap_or(if game.rules() == Rules::Codingame { Protocol::Codingame } else { Protocol::Google })
    }
}

impl play::Protocol<Game> for Referee {
    fn accept(&self, game: &Game) -> Result<(), InputError> {
        let protocol = self.protocol(game);
        let loses_trails = protocol == Protocol::Codingame && game.rules() == Rules::Google && game.cycles().len() > 2;
        let lack =
            protocol.lack(game.board()).or(loses_trails.then_some("CodinGame's protocol drops the trails of the dead"));
        match lack {
            Some(lack) => {
                Err(InputError::new(format!("{lack}; change the game, or have the program speak --protocol map")))
            }
            None => Ok(()),
        }
    }

    fn ask(&mut self, program: &mut Child, turn: Turn) -> Result<Move, Violation> {
        let protocol = self.protocol(turn.game);
        let deadline = Instant::now() + self.time_limit + if turn.round == 1 { START_UP } else { Duration::ZERO };
        program.send(protocol.question(turn.game, turn.seat));
        let line = program.receive(deadline)?;
        let step = Move::ALL.into_iter().find(|&step| line.split_whitespace().next() == Some(&protocol.word(step)));
        let words = || Move::ALL.map(|step| protocol.word(step)).join(", ");
        step.ok_or_else(|| Violation::bad_answer(&line, format_args!("one of {}", words())))
    }

    /// Neither protocol has a last message.
    fn finish(&mut self, program: &mut Child, _: &Game, _: &[usize]) {
        program.let_exit(TIME_TO_EXIT);
    }
}
