//! A person against the bots, with the arrow keys.

use std::{
    cell::Cell,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use crossterm::event::KeyCode;
use itertools::Itertools;
use ludologic::{
    cli::{self, Key, Players, Screen},
    play::{Error, Player},
    tron::{Decision, Game, Match, Move, Seat, Turn, view},
};

use super::args::TableArgs;

/// Goes the way that was last asked for.
struct Keyboard<'a>(&'a Cell<Move>);

impl Player<Game> for Keyboard<'_> {
    fn decide(&mut self, _: Turn) -> Result<Decision, Error> {
        Ok(Decision::unexplained(self.0.get()))
    }
}

pub fn play(table: &TableArgs, delay_ms: u64) -> Result<()> {
    let heading = Cell::new(Move::Up);
    let mut keyboard = Keyboard(&heading);
    let mut opponents = Players::new(&table.opponents()?)?;
    let mut seats = opponents.seats(|_| false);
    // As in the course, a person has the second seat.
    let seat = table.seat(seats.len() + 1, 1)?;
    seats.insert(seat, Seat { name: "you".into(), player: &mut keyboard, explain: false });
    let mut game = Match::start(table.board.setup(seats.len())?, seats, table.board.seed)?;

    let screen = Screen::open()?;
    let rows = view::draw(game.game()).lines().count() + 2;
    ensure!(screen.rows() >= rows, "this board needs a terminal of {rows} rows; enlarge it, or try --size 30x20");
    let mut started = false;
    while !game.is_over() {
        if game.game().to_move().contains(&seat) {
            let help = if started { "" } else { "   An arrow key starts, q quits." };
            cli::redraw(&format!(
                "{}{help}\n{}",
                view::legend(&game.record().players).join("  "),
                view::draw(game.game())
            ))?;
            let deadline = started.then(|| Instant::now() + Duration::from_millis(delay_ms));
            // One turn a move: further keys stay queued, so that a quick U-turn works.
            while let Some(key) = screen.key(deadline)? {
                let Key::Pressed(code) = key else { return Ok(()) };
                let wanted =
                    [KeyCode::Up, KeyCode::Right, KeyCode::Down, KeyCode::Left].iter().position(|&arrow| arrow == code);
                if let Some(turn) = wanted.filter(|turn| !started || turn % 2 != heading.get() as usize % 2) {
                    heading.set(Move::ALL[turn]);
                    break;
                }
            }
            std::thread::sleep(
                deadline.map_or(Duration::ZERO, |deadline| deadline.saturating_duration_since(Instant::now())),
            );
            started = true;
        }
        cli::step(&mut game)?;
    }
    drop(screen);
    Ok(cli::show(view::report(game.record()))?)
}
