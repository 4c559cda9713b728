//! Connect Four on the match layer. The game brings its rules, vocabulary, protocol and drawing.
//!
//! A player is `default`, a `.lp` file such as `player.lp`, or a command such as `python3 bot.py`.

use std::{
    path::PathBuf,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use clap::Parser;
use ludologic::{
    arena::{Shard, Standings, Tournament},
    asp::{self, Consultation, Interface, Sandbox, Signature, Source, Term},
    play::{Child, Encoding, Entrant, Game, Match, Protocol, RoundRobin, Seat, Turn, Violation, Vocabulary},
    text::{self, InputError},
};
use serde::{Deserialize, Serialize};

const COLUMNS: usize = 7;
const ROWS: usize = 6;

/// For each column, the seats of its discs from the bottom up.
#[derive(Clone, Default, Serialize)]
struct Board([Vec<usize>; COLUMNS]);

/// The columns of the discs that are in place before the players take over.
#[derive(Clone, Debug, PartialEq, Hash, Serialize, Deserialize)]
struct Opening {
    opening: Vec<usize>,
}

impl Board {
    /// Each disc as its column, its row and its seat.
    fn discs(&self) -> impl Iterator<Item = [usize; 3]> {
        (0..COLUMNS).flat_map(|x| self.0[x].iter().enumerate().map(move |(y, &seat)| [x, y, seat]))
    }

    fn winner(&self) -> Option<usize> {
        let seat_at = |x: usize, y: isize| self.0.get(x)?.get(usize::try_from(y).ok()?).copied();
        let starts_four = |&[x, y, seat]: &[usize; 3]| {
            let runs_on = |(dx, dy): (usize, isize)| {
                (1..4).all(|k| seat_at(x + k * dx, y as isize + k as isize * dy) == Some(seat))
            };
            [(1, 0), (0, 1), (1, 1), (1, -1)].into_iter().any(runs_on)
        };
        self.discs().find(starts_four).map(|[_, _, seat]| seat)
    }

    fn is_open(&self, column: usize) -> bool {
        self.0.get(column).is_some_and(|discs| discs.len() < ROWS)
    }
}

// The rules.
impl Game for Board {
    const NAME: &str = "Connect Four";

    type Setup = Opening;
    type View<'a> = &'a Self;
    type Move = usize;
    type Reason = Vec<Consultation>;

    fn start(setup: &Opening) -> Result<Self, InputError> {
        let mut board = Self::default();
        for column in &setup.opening {
            board.check(0, column).map_err(InputError::new)?;
            board.play(&[Some(*column)]);
        }
        Ok(board)
    }

    fn view(&self) -> &Self {
        self
    }

    fn round(&self) -> usize {
        self.discs().count() + 1
    }

    fn to_move(&self) -> Vec<usize> {
        let played = self.discs().count();
        if self.winner().is_some() || played == COLUMNS * ROWS { Vec::new() } else { vec![played % 2] }
    }

    fn check(&self, _: usize, &column: &usize) -> Result<(), String> {
        if self.is_open(column) { Ok(()) } else { Err(format!("column {column} is full, or off the board")) }
    }

    fn play(&mut self, moves: &[Option<usize>]) {
        for &column in moves.iter().flatten() {
            let seat = self.discs().count() % 2;
            self.0[column].push(seat);
        }
    }

    fn ranks(&self) -> Vec<usize> {
        (0..2).map(|seat| if self.winner() == Some(1 - seat) { 2 } else { 1 }).collect()
    }
}

/// The vocabulary: `mine(X,Y)` and `theirs(X,Y)` for each disc, and `lands(X,Y)` for each open column.
struct Discs;

impl Vocabulary for Discs {
    type Game = Board;

    fn interface(&self) -> Interface {
        let inputs = ["mine", "theirs", "lands"].map(|name| Signature::new(name, 2));
        Interface { inputs: inputs.into(), output: Signature::new("drop", 1) }
    }

    fn facts(&mut self, turn: Turn<Board>, _: &[Signature]) -> Option<Vec<Term>> {
        let fact = |name, x: usize, y: usize| Term::atom(name, [x.into(), y.into()]);
        let discs = turn.game.discs().map(|[x, y, seat]| fact(if seat == turn.seat { "mine" } else { "theirs" }, x, y));
        let open = (0..COLUMNS).filter(|&x| turn.game.is_open(x)).map(|x| fact("lands", x, turn.game.0[x].len()));
        Some(discs.chain(open).collect())
    }

    fn read(&self, turn: Turn<Board>, atoms: &[Term]) -> Option<usize> {
        let column = usize::try_from(atoms.first()?.arguments()[0].number()?).ok()?;
        turn.game.is_open(column).then_some(column)
    }
}

/// The protocol: a line with the seat and the board as JSON, answered within two seconds by a column.
struct JsonLines;

impl Protocol<Board> for JsonLines {
    fn ask(&mut self, program: &mut Child, turn: Turn<Board>) -> Result<usize, Violation> {
        program.send(format!("{}\n", serde_json::json!({"seat": turn.seat, "columns": turn.game})));
        let answer = program.receive(Instant::now() + Duration::from_secs(2))?;
        answer.trim().parse().map_err(|_| Violation::bad_answer(&answer, "a column from 0 to 6"))
    }
}

fn entrant(name: &str, sandbox: Option<Sandbox>) -> Result<Entrant<Board>, InputError> {
    let source = match name {
        "default" => Source::new("player.lp", include_str!("player.lp")),
        _ if name.ends_with(".lp") => Source::load(name)?,
        _ => return Entrant::command(name, || JsonLines, "default, a .lp file"),
    };
    Ok(Entrant::new(name, move || Encoding::load(source.clone(), Discs, sandbox.as_ref())))
}

fn random_opening(seed: u64) -> Result<Opening, InputError> {
    let mut rng = fastrand::Rng::with_seed(seed);
    Ok(Opening { opening: vec![rng.usize(..COLUMNS), rng.usize(..COLUMNS)] })
}

/// Plays Connect Four
#[derive(Parser)]
struct Cli {
    /// Two players: default, a .lp file, or a command
    #[arg(num_args = 2, default_values = ["default", "default"])]
    players: Vec<String>,
    /// Play a tournament of so many games, in place of one
    #[arg(long, value_name = "GAMES")]
    arena: Option<u64>,
    /// Show the costs behind each move
    #[arg(long)]
    explain: bool,
    /// Write the game or the tournament as a page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Decides the opening and the ties
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

/// Plays, and returns the text and the page.
fn run(cli: &Cli, sandbox: Option<Sandbox>) -> Result<(String, String)> {
    let entrants = vec![entrant(&cli.players[0], sandbox.clone())?, entrant(&cli.players[1], sandbox)?];
    if let Some(games) = cli.arena {
        let jobs = thread::available_parallelism()?;
        let contest = RoundRobin::new(Board::NAME.into(), entrants, cli.seed, random_opening)?;
        let results =
            Tournament { games, jobs, shard: Shard::WHOLE, log: None, sprt: None }.run(&contest, |_, _| {})?;
        let standings = Standings::new(&results, None);
        return Ok((standings.to_string(), standings.page()));
    }

    let mut players = [entrants[0].player()?, entrants[1].player()?];
    let seats = players.iter_mut().zip(&cli.players);
    let seats = seats.map(|(player, name)| Seat { name: name.clone(), player: player.as_mut(), explain: true });
    let record = Match::start(random_opening(cli.seed)?, seats.collect(), cli.seed)?.finish();
    let reasons: String = record.moves.iter().filter(|_| cli.explain).filter_map(|entry| entry.explain()).collect();
    Ok((format!("{reasons}{}\n", record.result()), record.page(include_str!("page.js"), |board, _| board.clone())))
}

fn main() -> Result<()> {
    if asp::serve_if_worker() {
        return Ok(());
    }
    let cli = Cli::parse();
    let sandbox =
        Sandbox { on_warning: |warning| eprintln!("warning: {warning}"), ..Sandbox::new(std::env::current_exe()?) };
    let (report, page) = run(&cli, Some(sandbox))?;
    anstream::print!("{report}");
    if let Some(path) = &cli.html {
        text::save(path, false, |out| out.write_all(page.as_bytes()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests;
