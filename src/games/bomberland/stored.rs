//! The stored format of a record: the game's [`Inputs`], with its result and reasons.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{
    Game, Inputs, Record, Seeds, Setup, Team,
    inputs::{Batch, MAX_TICKS},
    net::Sent,
    record::{arrival_order, ranks},
};
use crate::{
    asp::Consultation,
    play::{self, Entry},
    text::InputError,
};

/// The first tick passes before any team is asked.
const FIRST_TICK: u32 = 1;

#[derive(Serialize, Deserialize)]
pub(super) struct Stored {
    pub version: u32,
    /// The names of teams `a` and `b`.
    pub players: [String; 2],
    pub winner: Option<Team>,
    /// The last tick.
    pub ticks: u32,
    /// What the loser did wrong, if that ended the game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forfeit: Option<String>,
    #[serde(flatten)]
    pub inputs: Inputs,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub reasons: Vec<Reason>,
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

fn team(entry: &Entry<Game>) -> Team {
    Team::BOTH[entry.seat() % 2]
}

impl Stored {
    pub fn new(record: &Record) -> Self {
        let forfeit = record.first_forfeit();
        // The tick in which a team forfeits is not played.
        let last_round = record.moves.last().map(|last| last.round as u32 - u32::from(forfeit.is_some()));
        let ticks = last_round.unwrap_or(FIRST_TICK);

        let mut actions = Vec::new();
        for (tick, entries) in &record.moves.iter().chunk_by(|entry| entry.round as u32) {
            let sent = entries.flat_map(|entry| {
                entry.step.iter().flatten().map(|&order| Sent { agent_id: team(entry), action: Some(order) })
            });
            let batch = Batch { tick, sent: sent.collect() };
            if tick <= ticks && !batch.sent.is_empty() {
                actions.push(batch);
            }
        }
        let reason = |entry: &Entry<Game>| {
            Some(Reason { tick: entry.round as u32, team: team(entry), consultations: entry.reason.clone()? })
        };
        let Seeds { world_seed, prng_seed } = record.setup.seeds;
        Self {
            version: <Game as play::Game>::RECORD_VERSION,
            players: [0, 1].map(|seat| record.players.get(seat).cloned().unwrap_or_default()),
            winner: record.winner().map(|seat| Team::BOTH[seat % 2]),
            ticks,
            forfeit: forfeit.and_then(|entry| entry.forfeit.clone()),
            inputs: Inputs { world_seed, prng_seed, env: record.setup.settings.clone(), actions },
            reasons: record.moves.iter().filter_map(reason).collect(),
        }
    }

    pub fn into_record(self) -> Result<Record, InputError> {
        self.inputs.check_order()?;
        if self.ticks > MAX_TICKS {
            return Err(InputError::too_large(format!("the game is longer than the limit of {MAX_TICKS} ticks")));
        }
        let last_tick = self.ticks.max(FIRST_TICK) as usize;
        let turns = |tick| arrival_order(tick).map(|team| Entry::new(tick, team as usize, Some(Vec::new())));
        let mut moves: Vec<Entry<Game>> = (FIRST_TICK as usize + 1..=last_tick).flat_map(turns).collect();
        if let Some(fault) = self.forfeit {
            let winner = self.winner.ok_or_else(|| InputError::damaged("it has a forfeit, but no winner"))?;
            let tick = last_tick + 1;
            moves.extend(turns(tick).into_iter().take_while(|entry| team(entry) == winner));
            moves.push(Entry { forfeit: Some(fault), ..Entry::new(tick, winner.other() as usize, None) });
        }

        for Batch { tick, sent } in self.inputs.actions {
            for Sent { agent_id, action } in sent {
                if let Some(orders) = find_turn(&mut moves, tick, agent_id).and_then(|entry| entry.step.as_mut()) {
                    orders.extend(action);
                }
            }
        }
        for Reason { tick, team, consultations } in self.reasons {
            if let Some(entry) = find_turn(&mut moves, tick, team) {
                entry.reason = Some(consultations);
            }
        }
        let Inputs { world_seed, prng_seed, env: settings, .. } = self.inputs;
        let setup = Setup { settings, seeds: Seeds { world_seed, prng_seed } };
        Ok(Record { setup, seed: prng_seed, players: self.players.into(), ranks: ranks(self.winner), moves })
    }
}

/// `moves` has two turns for each tick after the first.
fn find_turn(moves: &mut [Entry<Game>], tick: u32, wanted: Team) -> Option<&mut Entry<Game>> {
    let earlier_turns = 2 * tick.checked_sub(FIRST_TICK + 1)? as usize;
    moves.get_mut(earlier_turns..)?.iter_mut().take(2).find(|entry| team(entry) == wanted)
}
