//! A finished game to look at, whichever kind of file it came from.

use std::path::Path;

use serde::{Deserialize, de::IgnoredAny};

use super::{
    Game, Inputs, Packet, Reason, Record, Replay, Settings, Team, Tick, World, inputs::MAX_TICKS, stored::Stored,
};
use crate::{
    play::Game as _,
    text::{self, InputError},
};

/// A game that has been checked, from any kind of file, ready to be shown.
#[derive(Clone, Debug)]
pub struct Playback {
    pub(super) players: [String; 2],
    pub(super) winner: Option<Team>,
    pub(super) forfeit: Option<String>,
    pub(super) start: World,
    /// The ticks in which something happened, and the last.
    pub(super) history: Vec<Tick>,
    pub(super) reasons: Vec<Reason>,
}

impl Playback {
    /// Plays `record` through the rules.
    ///
    /// # Errors
    ///
    /// Fails if its actions do not lead to its result.
    pub fn new(record: &Record) -> Result<Self, InputError> {
        let Stored { players, winner, ticks, forfeit, inputs, reasons, .. } = Stored::new(record);
        let mut history = Vec::new();
        let keep = |_: &World, tick: &Tick| {
            history.extend((!tick.events.is_empty() || tick.tick == ticks).then(|| tick.clone()))
        };
        let end = inputs.play(ticks, keep)?;
        let ends_so = if forfeit.is_some() { winner.is_some() } else { end.is_over() && end.winner() == winner };
        if end.tick() != ticks || !ends_so {
            return Err(InputError::damaged("its actions do not lead to its result"));
        }
        Ok(Self { players, winner, forfeit, start: inputs.play(0, |_, _| {})?, history, reasons })
    }

    /// Follows an official replay.
    ///
    /// # Errors
    ///
    /// Fails if its events do not fit its world.
    pub fn official(Replay { initial_state, history, winning_agent_id }: Replay) -> Result<Self, InputError> {
        let start = initial_state.world(&Settings::default())?;
        let mut end = start.clone();
        history.iter().try_for_each(|tick| end.apply(tick))?;
        if end.tick() > MAX_TICKS {
            return Err(InputError::too_large(format!("the game is longer than the limit of {MAX_TICKS} ticks")));
        }
        let players = Team::BOTH.map(|team| format!("team {team}"));
        Ok(Self { players, winner: winning_agent_id, forfeit: None, start, history, reasons: Vec::new() })
    }

    /// Reads a [`Record`], an official replay or bare [`Inputs`]. The record comes too, if it was one.
    ///
    /// # Errors
    ///
    /// Fails if the file is none of those, damaged, or of another version.
    pub fn load(path: impl AsRef<Path>) -> Result<(Self, Option<Record>), InputError> {
        #[derive(Deserialize)]
        struct Keys {
            version: Option<IgnoredAny>,
            payload: Option<IgnoredAny>,
        }
        const WHAT: &str = "the whole record of one Bomberland game";
        text::load(path.as_ref(), |text| match text::parse_json(text, WHAT)? {
            Keys { version: Some(_), .. } => {
                let record = text::parse_record(text, Game::NAME, Game::RECORD_VERSION)?;
                Ok((Self::new(&record)?, Some(record)))
            }
            Keys { payload: Some(_), .. } => match text::parse_json(text, WHAT)? {
                Packet::EndgameState(replay) => Ok((Self::official(replay)?, None)),
                _ => Err(InputError::new("this is a packet, but not the endgame_state that makes a replay")),
            },
            _ => Ok((Self::official(text::parse_json::<Inputs>(text, WHAT)?.replay()?)?, None)),
        })
    }

    /// The game in the official format.
    pub fn replay(&self) -> Replay {
        Replay { history: self.history.clone(), winning_agent_id: self.winner, ..Replay::new(&self.start, "replayed") }
    }

    /// The world at the start and after each tick in which something happened, with that tick.
    pub fn worlds(&self) -> impl Iterator<Item = (World, Option<&Tick>)> {
        let follow = |world: &mut World, tick| world.apply(tick).ok().map(|()| (world.clone(), Some(tick)));
        [(self.start.clone(), None)].into_iter().chain(self.history.iter().scan(self.start.clone(), follow))
    }
}
