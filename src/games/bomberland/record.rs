//! Bomberland on the match layer.

use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error as _, ser::Error as _};

use super::{Game, Order, Seeds, Settings, Team, Tick, World, stored::Stored};
use crate::{asp::Consultation, play, text::InputError};

/// A request for one team's orders for one tick.
pub type Turn<'a> = play::Turn<'a, Game>;
/// A team's orders, in the order in which to send them, with the reasons if they were asked for.
pub type Decision = play::Decision<Game>;
/// A whole game. Its rounds are ticks, and team `a` has the first seat.
pub type Record = play::Record<Game>;

/// How a game starts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setup {
    /// The numbers in the rules.
    pub settings: Settings,
    /// The seeds of the map and of the drops.
    pub seeds: Seeds,
}

impl Setup {
    /// The game that `seed` gives under these settings.
    pub fn new(settings: Settings, seed: u64) -> Self {
        Self { seeds: Seeds::playable(seed, &settings), settings }
    }
}

/// The settings are the same throughout a tournament, and some are no integers.
impl Hash for Setup {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.seeds.hash(state);
    }
}

/// What the teams can see. The generator of the drops is hidden from them.
#[derive(Clone, Copy, Debug)]
pub struct Observation<'a> {
    /// The world as it stands.
    pub world: &'a World,
    /// The tick that has just finished.
    pub last: &'a Tick,
}

impl Turn<'_> {
    /// The team to decide for.
    pub fn team(&self) -> Team {
        Team::BOTH[self.seat]
    }
}

/// The teams in the order in which their orders for `tick` arrive. Each is first in turn.
pub(super) fn arrival_order(tick: usize) -> [Team; 2] {
    [Team::BOTH[tick % 2], Team::BOTH[(tick + 1) % 2]]
}

/// The places of teams `a` and `b`.
pub(super) fn ranks(winner: Option<Team>) -> Vec<usize> {
    Team::BOTH.map(|team| if winner == Some(team.other()) { 2 } else { 1 }).into()
}

impl play::Game for Game {
    const NAME: &str = "Bomberland";

    type Setup = Setup;
    type View<'a> = Observation<'a>;
    type Move = Vec<Order>;
    /// For each unit that could act, the costs of its options.
    type Reason = Vec<Consultation>;

    fn start(setup: &Setup) -> Result<Self, InputError> {
        Self::new(&setup.settings, setup.seeds)
    }

    /// Orders are thrown away until the first tick has passed.
    fn begin(&mut self) {
        self.tick();
    }

    fn view(&self) -> Observation<'_> {
        Observation { world: self.world(), last: self.last_tick() }
    }

    fn round(&self) -> usize {
        self.world().tick() as usize + 1
    }

    fn to_move(&self) -> Vec<usize> {
        if self.world().is_over() { Vec::new() } else { arrival_order(self.round()).map(|team| team as usize).into() }
    }

    /// The engine ignores an order that cannot be carried out.
    fn check(&self, _: usize, _: &Vec<Order>) -> Result<(), String> {
        Ok(())
    }

    fn play(&mut self, moves: &[Option<Vec<Order>>]) {
        for (team, orders) in arrival_order(self.round()).into_iter().zip(moves) {
            for &order in orders.iter().flatten() {
                self.send(team, order);
            }
        }
        self.tick();
    }

    fn ranks(&self) -> Vec<usize> {
        ranks(self.world().winner())
    }

    fn name_turn(tick: usize, seat: usize) -> String {
        format!("tick {tick}, team {}", Team::BOTH[seat % 2])
    }

    fn write_record<S: Serializer>(record: &Record, output: S) -> Result<S::Ok, S::Error> {
        let mut stored = Stored::new(record);
        stored.inputs.drop_ignored_orders().map_err(S::Error::custom)?;
        stored.serialize(output)
    }

    fn read_record<'de, D: Deserializer<'de>>(input: D) -> Result<Record, D::Error> {
        Stored::deserialize(input)?.into_record().map_err(D::Error::custom)
    }
}
