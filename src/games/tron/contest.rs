//! Tron in the arena.

use std::path::PathBuf;

use itertools::Itertools;

use super::{Board, Conditions, Entrant, Match, Player, Record, Rules, Seat};
use crate::arena::{self, Contest, Fixture, Keep, Outcome, Setup, fingerprint};

/// Which board each game is played on.
#[derive(Clone, Debug)]
pub enum Boards {
    /// The rules' own, in this size if one is given.
    Standard(Option<(usize, usize)>),
    /// Always this one.
    Fixed(Box<Board>),
}

/// A Tron tournament's entrants and conditions.
#[derive(Clone, Debug)]
pub struct TronContest {
    /// Who plays.
    pub entrants: Vec<Entrant>,
    /// The rules.
    pub rules: Rules,
    /// The boards.
    pub boards: Boards,
    /// The players in one game.
    pub seats: usize,
    /// The seed of the first start.
    pub seed: u64,
    /// What the players are given.
    pub conditions: Conditions,
    /// Which records to keep, with the first player's reasons, and the folder for them.
    pub keep: Option<(Keep, PathBuf)>,
}

impl TronContest {
    fn board(&self, seed: u64) -> Result<Board, arena::Error> {
        Ok(match &self.boards {
            Boards::Standard(size) => Board::standard(self.rules, self.seats, *size, seed)?,
            Boards::Fixed(board) => (**board).clone().for_players(self.seats)?,
        })
    }
}

impl Contest for TronContest {
    /// For each entrant, as many players as it can have seats.
    type Table = Vec<Vec<Box<dyn Player>>>;

    fn setup(&self) -> Setup {
        let boards = match &self.boards {
            Boards::Standard(None) => "their own board".into(),
            Boards::Standard(Some((width, height))) => format!("{width}x{height}"),
            Boards::Fixed(board) => format!("map {}", fingerprint(&board.to_string())),
        };
        let sources = |entrant: &Entrant| match entrant {
            Entrant::Encoding(source) => source.text.clone(),
            Entrant::Palkia(swaps) => swaps.iter().map(|swap| &swap.1.text).join(""),
            Entrant::Random | Entrant::Command(_) => String::new(),
        };
        let Conditions { budget, time_limit, .. } = self.conditions;
        Setup {
            game: format!("Tron, {} rules on {boards}, search {budget} a move, time limit {time_limit:?}", self.rules),
            players: self.entrants.iter().map(Entrant::to_string).collect(),
            fingerprints: self.entrants.iter().map(|entrant| fingerprint(&sources(entrant))).collect(),
            seats: self.seats,
            seed: self.seed,
        }
    }

    fn table(&self) -> Result<Self::Table, arena::Error> {
        self.board(self.seed)?;
        let copies = |(number, entrant): (usize, &Entrant)| {
            (0..if number == 0 { 1 } else { self.seats - 1 }).map(|_| entrant.player(&self.conditions)).collect()
        };
        self.entrants
            .iter()
            .enumerate()
            .map(copies)
            .collect::<Result<_, _>>()
            .map_err(|error| arena::Error::Game(Box::new(error)))
    }

    fn play(&self, table: &mut Self::Table, fixture: &Fixture) -> Result<Vec<Outcome>, arena::Error> {
        let mut benches = table.iter_mut().map(|copies| copies.iter_mut()).collect_vec();
        let seat = |&entrant: &usize| {
            let player = benches[entrant].next().expect("a copy for each seat").as_mut();
            Seat { name: self.entrants[entrant].to_string(), player, explain: entrant == 0 && self.keep.is_some() }
        };
        let seats = fixture.seating.iter().map(seat).collect();
        let record = Match::new(self.rules, self.board(fixture.seed)?, seats, fixture.seed).finish();
        // Other programs are stopped now, or they might think on in the next game's time.
        table.iter_mut().flatten().for_each(|player| player.new_game());
        let outcomes = (0..self.seats).map(|seat| outcome(&record, seat)).collect_vec();
        if let Some((keep, folder)) = &self.keep {
            keep.store(folder, &self.setup(), fixture, &outcomes, &record)?;
        }
        Ok(outcomes)
    }
}

fn outcome(record: &Record, seat: usize) -> Outcome {
    let entries = record.moves.iter().filter(|entry| entry.player == seat + 1);
    let times = entries.clone().filter(|entry| entry.step.is_some()).map(|entry| entry.time);
    Outcome::new(record.ranks[seat], times, entries.into_iter().find_map(|entry| entry.forfeit.clone()))
}
