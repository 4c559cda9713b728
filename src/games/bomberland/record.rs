//! The game loop, and the record that text, JSON and the page are views of.

use std::time::{Duration, Instant};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Agent, Error, Game, Inputs, Seeds, Settings, Team, Turn, World, inputs::Batch, net::Sent};
use crate::{asp::Consultation, text::InputError};

/// The version of the JSON that a [`Record`] is written as.
pub const RECORD_VERSION: u32 = 1;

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
