//! The record of a game. Text, JSON and the replay page are views of it.

use std::{
    borrow::Cow,
    hash::{Hash, Hasher},
    path::Path,
    time::Duration,
};

use itertools::Itertools;
use rustc_hash::FxHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Game, referee::Referee};
use crate::text::{self, InputError};

/// A game, as far as it has been played. Its JSON is the game's stored format.
#[derive(Clone, Debug, PartialEq)]
pub struct Record<G: Game> {
    /// How it started.
    pub setup: G::Setup,
    /// The seed of the players' random choices.
    pub seed: u64,
    /// The players' names, by seat.
    pub players: Vec<String>,
    /// Each seat's place, from 1. Equal places are draws. It is empty until the game is over.
    pub ranks: Vec<usize>,
    /// Every turn, in order.
    pub moves: Vec<Entry<G>>,
}

/// One turn of one player.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(bound = "")]
pub struct Entry<G: Game> {
    /// The round, from 1.
    pub round: usize,
    /// The seat, from 1.
    pub player: usize,
    /// The move, or `None` if the player had none or forfeited.
    #[serde(rename = "move")]
    pub step: Option<G::Move>,
    /// Why, if the player said.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<G::Reason>,
    /// What went wrong, if the player forfeited here.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// How long the player thought. It is left out of JSON, so that equal games are equal text.
    #[serde(skip)]
    pub time: Duration,
}

impl<G: Game> Entry<G> {
    /// A turn of `seat`, counted from 0, with nothing but its move.
    pub fn new(round: usize, seat: usize, step: Option<G::Move>) -> Self {
        Self { round, player: seat + 1, step, reason: None, forfeit: None, time: Duration::ZERO }
    }

    /// The seat, from 0.
    pub fn seat(&self) -> usize {
        self.player.wrapping_sub(1)
    }
}

impl<G: Game> Record<G> {
    /// Reads a record that was saved as JSON, and checks it against the rules.
    ///
    /// # Errors
    ///
    /// Fails if it is damaged, or of another version.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), Self::parse)
    }

    /// The same as [`load`](Self::load), from the file's text.
    ///
    /// # Errors
    ///
    /// As `load`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let record: Self = text::parse_record(text, G::NAME, G::RECORD_VERSION)?;
        record.verify().map_err(InputError::damaged)?;
        Ok(record)
    }

    /// The seat that came first alone, if one did.
    pub fn winner(&self) -> Option<usize> {
        self.ranks.iter().positions(|&rank| rank == 1).exactly_one().ok()
    }

    /// The first turn on which someone forfeited.
    pub fn first_forfeit(&self) -> Option<&Entry<G>> {
        self.moves.iter().find(|entry| entry.forfeit.is_some())
    }

    /// The game's name and its players, as a heading.
    pub fn title(&self) -> String {
        let copies =
            |(count, name): (usize, &String)| if count > 1 { format!("{count} × {name}") } else { name.clone() };
        format!("{}: {}", G::NAME, self.players.iter().sorted().dedup_with_count().map(copies).join(" against "))
    }

    /// Who won, and who forfeited, in a sentence or two.
    pub fn result(&self) -> String {
        let named = |seat: usize| format!("Player {}, {},", seat + 1, self.players[seat]);
        let mut result = match self.winner() {
            Some(seat) => format!("{} wins.", named(seat)),
            None if self.ranks.is_empty() => "Unfinished.".into(),
            None => "A draw.".into(),
        };
        for entry in &self.moves {
            result.extend(entry.forfeit.iter().map(|fault| format!(" {} forfeited: {fault}", named(entry.seat()))));
        }
        text::plain(&result)
    }

    /// The game at the start and after each step, with the entries that led to it.
    pub fn replay(&self) -> impl Iterator<Item = (G, &[Entry<G>])> {
        let mut rest = &self.moves[..];
        let start = G::start(&self.setup).ok().map(|game| (Referee::begin(game), &rest[..0]));
        let steps = std::iter::successors(start, move |(referee, _)| {
            let entries = take_step(&mut rest, referee.to_move().len());
            (!entries.is_empty()).then(|| {
                let mut next = referee.clone();
                next.apply(entries);
                (next, entries)
            })
        });
        steps.map(|(referee, entries)| (referee.game, entries))
    }

    /// A hash that is the same for games with the same start and moves.
    pub(super) fn digest(&self) -> u64 {
        let mut hasher = FxHasher::default();
        self.setup.hash(&mut hasher);
        for entry in &self.moves {
            entry.step.hash(&mut hasher);
        }
        hasher.finish()
    }

    /// Checks that the rules allow each move, and that the moves lead to the result.
    pub(super) fn verify(&self) -> Result<(), String> {
        let mut referee = Referee::begin(G::start(&self.setup).map_err(|error| error.message)?);
        let mut rest = &self.moves[..];
        while !rest.is_empty() {
            let seats = referee.to_move();
            let entries = take_step(&mut rest, seats.len());
            verify_step(&referee.game, &seats, entries)?;
            referee.apply(entries);
        }
        if self.ranks != referee.ranks() || self.players.len() != referee.game.ranks().len() {
            return Err("its moves do not lead to its result".into());
        }
        Ok(())
    }
}

/// Takes the entries of a step in which so many seats are to move.
fn take_step<'a, G: Game>(rest: &mut &'a [Entry<G>], seats: usize) -> &'a [Entry<G>] {
    rest.split_off(..seats.min(rest.len())).unwrap_or_default()
}

fn verify_step<G: Game>(game: &G, seats: &[usize], entries: &[Entry<G>]) -> Result<(), String> {
    let round = game.round();
    let is_complete = entries.len() == seats.len() || entries.last().is_some_and(Referee::ends_game);
    let is_in_turn = entries.iter().zip(seats).all(|(entry, &seat)| entry.round == round && entry.seat() == seat);
    if seats.is_empty() || !is_complete || !is_in_turn {
        return Err(format!("the moves of round {round} are not those of the players in turn"));
    }
    for entry in entries {
        match &entry.step {
            Some(step) => game.check(entry.seat(), step)?,
            None if entry.forfeit.is_some() || !game.can_move(entry.seat()) => {}
            None => return Err(format!("the move of {} is missing", G::name_turn(round, entry.seat()))),
        }
    }
    Ok(())
}

impl<G: Game> Serialize for Record<G> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        G::write_record(self, output)
    }
}

impl<'de, G: Game> Deserialize<'de> for Record<G> {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        G::read_record(input)
    }
}

/// The format of a game that has none of its own.
#[derive(Serialize, Deserialize)]
#[serde(bound = "")]
struct CommonFormat<'a, G: Game> {
    version: u32,
    #[serde(flatten)]
    setup: Cow<'a, G::Setup>,
    seed: u64,
    players: Cow<'a, [String]>,
    ranks: Cow<'a, [usize]>,
    moves: Cow<'a, [Entry<G>]>,
}

pub(super) fn write_common<G: Game, S: Serializer>(record: &Record<G>, output: S) -> Result<S::Ok, S::Error> {
    let stored = CommonFormat {
        version: G::RECORD_VERSION,
        setup: Cow::Borrowed(&record.setup),
        seed: record.seed,
        players: Cow::from(&record.players),
        ranks: Cow::from(&record.ranks),
        moves: Cow::from(&record.moves),
    };
    stored.serialize(output)
}

pub(super) fn read_common<'de, G: Game, D: Deserializer<'de>>(input: D) -> Result<Record<G>, D::Error> {
    let stored = CommonFormat::<G>::deserialize(input)?;
    Ok(Record {
        setup: stored.setup.into_owned(),
        seed: stored.seed,
        players: stored.players.into_owned(),
        ranks: stored.ranks.into_owned(),
        moves: stored.moves.into_owned(),
    })
}
