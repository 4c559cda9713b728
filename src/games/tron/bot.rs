//! A bot's end of the protocols: one of our players under someone else's referee.

use std::{
    fmt::Display,
    io::{BufRead, Write},
};

use itertools::Itertools;

use super::{
    Board, Game, MAX_PLAYERS, Move, Protocol, Rules, Turn,
    board::size_line,
    protocol::{CODINGAME_HEIGHT, CODINGAME_WIDTH},
};
use crate::{
    grid::{Bitboard, Cell},
    play::{Error, Player},
    text::{InputError, Place, quote, read_line},
};

/// Lets `player` answer a referee until the input ends.
///
/// # Errors
///
/// Fails if the input breaks the protocol, or if the player or a stream fails.
pub fn run_bot(
    protocol: Protocol,
    player: &mut dyn Player<Game>,
    seed: u64,
    input: impl BufRead,
    mut output: impl Write,
) -> Result<(), Error> {
    let mut reader = Reader { input, line: 0, game: None };
    let mut rng = fastrand::Rng::with_seed(seed);
    for round in 1.. {
        let turn = match protocol {
            Protocol::Codingame => reader.codingame_turn(),
            Protocol::Google | Protocol::Map => reader.map_turn(),
        };
        let (Some(seat), Some(game)) = (turn?, &mut reader.game) else { break };
        game.give_turn_to(seat, round);
        if round == 1 {
            player.start(game, seat)?;
        }
        // The protocols have no way to resign, so a bot without a safe move plays any.
        let can_move = game.safe_moves(seat).next().is_some();
        let mut step = Move::Up;
        if can_move {
            step = player.decide(Turn { game, seat, round, seed: rng.u64(..), explain: false })?.step;
        }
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

/// What CodinGame's referee tells of a living player.
#[derive(Clone, Copy)]
struct Reported {
    start: Cell,
    head: Cell,
}

impl<I: BufRead> Reader<I> {
    fn fault(&self, message: impl Display) -> Error {
        InputError::new(message).on_line(self.line).into()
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
        let as_before = self.game.as_ref().is_none_or(|game| game.cycles().len() == players);
        if !(2..=MAX_PLAYERS).contains(&players) || seat >= players || !as_before {
            return Err(self.fault("expected 2 to 4 players, as many as before, and this bot's index among them"));
        }
        let cycles: Vec<_> = (0..players).map(|other| self.codingame_cycle(other == seat)).try_collect()?;
        let mut game = match self.game.take() {
            Some(game) => game,
            None => codingame_start(&cycles).map_err(|error| self.fault(error))?,
        };
        // The dead go first, since the living may have moved onto their trails.
        for (other, cycle) in cycles.into_iter().enumerate().sorted_by_key(|(_, cycle)| cycle.is_some()) {
            match cycle {
                _ if game.cycles()[other].crashed.is_some() => {}
                None => game.crash(other),
                Some(Reported { head, .. }) if head != game.head(other) => game.advance(other, head),
                Some(_) => {}
            }
        }
        self.game = Some(game);
        Ok(Some(seat))
    }

    /// One player's line, or `None` for one who is dead.
    fn codingame_cycle(&mut self, is_this_bot: bool) -> Result<Option<Reported>, Error> {
        let line = self.more(true)?;
        let numbers = self.numbers(&line, "`X0 Y0 X1 Y1`")?;
        if numbers == [-1; 4] && !is_this_bot {
            return Ok(None);
        }
        let [x0, y0, x1, y1] = numbers;
        let cycle = Reported { start: Cell::new(x0, y0), head: Cell::new(x1, y1) };
        let whole = Bitboard::rectangle(CODINGAME_WIDTH, CODINGAME_HEIGHT);
        if !whole.contains(cycle.start) || !whole.contains(cycle.head) {
            return Err(self.fault(format!("{} is off the 30 by 20 board", quote(&line))));
        }
        Ok(Some(cycle))
    }

    fn map_turn(&mut self) -> Result<Option<usize>, Error> {
        let Some(board) = self.board()? else { return Ok(None) };
        // The game is kept while each board follows from the last, so that headings are known.
        if let Some(game) = self.game.as_mut().filter(|game| game.cycles().len() == board.starts().len()) {
            for (seat, &head) in board.starts().iter().enumerate() {
                game.advance(seat, head);
            }
        }
        let fresh = Game::new(Rules::Google, board);
        let size = |game: &Game| (game.board().width(), game.board().height(), game.cycles().len());
        let follows = |game: &Game| game.free() == fresh.free() && size(game) == size(&fresh);
        self.game = self.game.take().filter(follows).or(Some(fresh));
        Ok(Some(0))
    }

    fn board(&mut self) -> Result<Option<Board>, Error> {
        let Some(size) = self.next_line(true)? else { return Ok(None) };
        let lines_before = self.line - 1;
        let (width, height) = size_line(&size)
            .ok_or_else(|| self.fault(format!("found {}; expected the width and the height", quote(&size))))?;
        // The largest board may come with a wall around it. A larger one is refused by its size alone.
        let row_count = if height <= Bitboard::SIDE + 2 { height } else { 0 };
        let rows: Vec<String> = (0..row_count).map(|_| self.more(false)).try_collect()?;
        let inside = (width.max(height) > Bitboard::SIDE).then(|| without_wall(width, &rows)).flatten();
        let text = inside.unwrap_or_else(|| format!("{size}\n{}\n", rows.join("\n")));
        text.parse().map(Some).map_err(|mut error: InputError| {
            error.place = error.place.map(|place| Place { line: lines_before + place.line, ..place });
            error.into()
        })
    }
}

fn codingame_start(cycles: &[Option<Reported>]) -> Result<Game, InputError> {
    // A player who is out before our first turn has no start, so any unused cell will do.
    let is_unused = |&cell: &Cell| cycles.iter().flatten().all(|cycle| cycle.start != cell && cycle.head != cell);
    let whole = Bitboard::rectangle(CODINGAME_WIDTH, CODINGAME_HEIGHT);
    let mut unused = whole.iter().filter(is_unused);
    let starts = cycles.iter().filter_map(|cycle| cycle.map(|cycle| cycle.start).or_else(|| unused.next())).collect();
    Ok(Game::new(Rules::Codingame, Board::new(CODINGAME_WIDTH, CODINGAME_HEIGHT, Bitboard::EMPTY, starts)?))
}

/// The map of what lies inside the outer wall, if `rows` have one.
fn without_wall(width: usize, rows: &[String]) -> Option<String> {
    let [top, middle @ .., bottom] = rows else { return None };
    let inner: Option<Vec<&str>> = middle.iter().map(|row| row.strip_prefix('#')?.strip_suffix('#')).collect();
    let is_wall = |row: &String| row.len() == width && row.bytes().all(|symbol| symbol == b'#');
    let inner = inner.filter(|_| is_wall(top) && is_wall(bottom))?;
    Some(format!("{} {}\n{}\n", width.checked_sub(2)?, inner.len(), inner.join("\n")))
}
