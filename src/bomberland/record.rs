//! The game loop, and the record that text, JSON and the page are views of.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize, de::IgnoredAny};

use super::{Agent, Error, Game, Packet, Replay, Seeds, Settings, Team, Tick, Turn, World, net::Sent};
use crate::{
    asp::Consultation,
    text::{self, InputError},
};

/// The version of the JSON that a [`Record`] is written as.
pub const RECORD_VERSION: u32 = 1;
/// No game lasts this long under any settings that are allowed.
const MAX_TICKS: u32 = 700_000;

/// All that settles a game: the seeds, the settings, and what the teams sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    world_seed: u64,
    prng_seed: u64,
    #[serde(default)]
    env: Settings,
    actions: Vec<Batch>,
}

/// What was sent for one tick, in order of arrival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Batch {
    tick: u32,
    sent: Vec<Sent>,
}

impl Inputs {
    /// Reads an object with `world_seed`, `prng_seed`, `env` and `actions`, such as a [`Record`].
    ///
    /// # Errors
    ///
    /// Names the file, and the place of the fault.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, InputError> {
        text::load(path.as_ref(), |text| text::parse_json(text, "the inputs of a Bomberland game"))
    }

    /// Plays the game until it is over or tick `last` has finished. `visit` sees the world at the
    /// start, as tick 0, and after each tick. Returns the last world.
    ///
    /// # Errors
    ///
    /// Fails if the settings make no game, or if the actions are not in order of their ticks.
    pub fn play(&self, last: u32, mut visit: impl FnMut(&World, &Tick)) -> Result<World, InputError> {
        if let Some([early, late]) = self.actions.array_windows().find(|[one, next]| one.tick > next.tick) {
            return Err(InputError::new(format!(
                "the actions of tick {} come after those of tick {}",
                late.tick, early.tick
            )));
        }
        let mut game = Game::new(&self.env, Seeds { world_seed: self.world_seed, prng_seed: self.prng_seed })?;
        visit(game.world(), game.last_tick());
        let mut batches = self.actions.iter().peekable();
        while !game.world().is_over() && game.world().tick() < last {
            while let Some(batch) = batches.next_if(|batch| batch.tick <= game.world().tick() + 1) {
                batch.sent.iter().for_each(|sent| sent.deliver(&mut game));
            }
            game.tick();
            visit(game.world(), game.last_tick());
        }
        Ok(game.world().clone())
    }

    /// The whole game in the official format.
    ///
    /// # Errors
    ///
    /// As [`play`](Self::play).
    pub fn replay(&self) -> Result<Replay, InputError> {
        let (start, mut history) = (self.play(0, |_, _| {})?, Vec::new());
        let end = self.play(MAX_TICKS, |_, tick| history.extend((!tick.events.is_empty()).then(|| tick.clone())))?;
        Ok(Replay { history, winning_agent_id: end.winner(), ..Replay::new(&start, "simulated") })
    }
}

/// A whole game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// [`RECORD_VERSION`].
    pub version: u32,
    /// The names of teams `a` and `b`.
    pub players: [String; 2],
    /// The winner, unless it was a draw.
    pub winner: Option<Team>,
    /// The last tick.
    pub ticks: u32,
    /// What the loser did wrong, if that ended the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    /// What was played.
    #[serde(flatten)]
    pub inputs: Inputs,
    /// The reasons that were asked for, in order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
    /// How long each team thought on each tick. It is left out of JSON, so that equal games are equal text.
    #[serde(skip)]
    pub times: [Vec<Duration>; 2],
}

/// Why a team gave its orders.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Reason {
    /// The tick that the orders were for.
    pub tick: u32,
    /// The team.
    pub team: Team,
    /// For each unit that could act, the costs of its options.
    pub consultations: Vec<Consultation>,
}

/// An agent in a team's seat.
pub struct Seat<'a> {
    /// What to call it.
    pub name: String,
    /// The agent.
    pub agent: &'a mut dyn Agent,
    /// Whether to record its reasons.
    pub explain: bool,
}

/// Plays a game between teams `a` and `b`, whose orders arrive first in turn. `observe` sees the
/// world after each tick. An agent that fails forfeits, and its error comes with the record.
///
/// # Errors
///
/// Fails if the settings and seeds make no game.
pub fn play(
    settings: &Settings,
    seeds: Seeds,
    mut seats: [Seat; 2],
    mut observe: impl FnMut(&World),
) -> Result<(Record, Option<Error>), InputError> {
    let mut game = Game::new(settings, seeds)?;
    let Seeds { world_seed, prng_seed } = seeds;
    let mut record = Record {
        version: RECORD_VERSION,
        players: seats.each_ref().map(|seat| seat.name.clone()),
        winner: None,
        ticks: 0,
        forfeit: None,
        inputs: Inputs { world_seed, prng_seed, env: settings.clone(), actions: Vec::new() },
        reasons: Vec::new(),
        times: Default::default(),
    };
    let mut rng = fastrand::Rng::with_seed(prng_seed);
    let mut run = || {
        for team in Team::BOTH {
            seats[team as usize].agent.start(game.world(), team).map_err(|error| (team, error))?;
        }
        game.tick();
        while !game.world().is_over() {
            let tick = game.world().tick() + 1;
            for team in [0, 1].map(|place| Team::BOTH[(place + tick as usize) % 2]) {
                let (Seat { agent, explain, .. }, started) = (&mut seats[team as usize], Instant::now());
                let turn =
                    Turn { world: game.world(), team, last: game.last_tick(), seed: rng.u64(..), explain: *explain };
                let decision = agent.decide(turn).map_err(|error| (team, error))?;
                record.times[team as usize].push(started.elapsed());
                decision.orders.into_iter().for_each(|order| game.send(team, order));
                record.reasons.extend((!decision.reasons.is_empty()).then_some(Reason {
                    tick,
                    team,
                    consultations: decision.reasons,
                }));
            }
            let sent = game
                .queue()
                .iter()
                .map(|&order| Sent { agent_id: order.unit.team(), action: Some(order) })
                .collect_vec();
            record.inputs.actions.extend((!sent.is_empty()).then_some(Batch { tick, sent }));
            game.tick();
            observe(game.world());
        }
        Ok::<_, (Team, Error)>(())
    };
    let failure = run().err();
    seats.iter_mut().for_each(|seat| seat.agent.stop());
    record.ticks = game.world().tick();
    record.winner = failure.as_ref().map_or(game.world().winner(), |(team, _)| Some(team.other()));
    record.forfeit = failure.as_ref().map(|(_, error)| error.to_string());
    Ok((record, failure.map(|(_, error)| error)))
}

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
        let Record { players, winner, ticks, forfeit, inputs, reasons, .. } = record.clone();
        let mut history = Vec::new();
        let keep = |_: &World, tick: &Tick| {
            history.extend((!tick.events.is_empty() || tick.tick == ticks).then(|| tick.clone()))
        };
        let end = inputs.play(ticks, keep)?;
        let ends_so = if forfeit.is_some() { winner.is_some() } else { end.is_over() && end.winner() == winner };
        if end.tick() != ticks || !ends_so {
            return Err(InputError::new("the record is damaged: its actions do not lead to its result"));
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
            return Err(InputError::new(format!("the game is longer than the limit of {MAX_TICKS} ticks")));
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
                let record = text::parse_record(text, "Bomberland", RECORD_VERSION)?;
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
