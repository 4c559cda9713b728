//! What a game asks of a team, and the built-in agents.

mod classic;
mod danger;
mod goals;
mod outlook;
mod routes;
mod skirmish;
mod standoffs;
mod strategist;
mod vocabulary;
mod window;

pub use self::{
    classic::Classic,
    strategist::{DEFAULT_NODES, Strategist, shipped},
    vocabulary::VOCABULARY,
};
use super::{Error, Order, Team, Tick, World};
use crate::asp::Consultation;

/// A request for one tick's orders.
#[derive(Clone, Copy)]
pub struct Turn<'a> {
    /// The world as it stands.
    pub world: &'a World,
    /// The team to decide for.
    pub team: Team,
    /// The tick that has just finished.
    pub last: &'a Tick,
    /// The source of this turn's random choices.
    pub seed: u64,
    /// Whether to give reasons. They cost time, and never change the orders.
    pub explain: bool,
}

/// Anything that can play Bomberland.
pub trait Agent {
    /// Gets ready to play `team` from `world` on.
    ///
    /// # Errors
    ///
    /// Fails if its program does not start.
    fn start(&mut self, _world: &World, _team: Team) -> Result<(), Error> {
        Ok(())
    }

    /// Gives the orders for the next tick.
    ///
    /// # Errors
    ///
    /// Fails if its encoding or program does.
    fn decide(&mut self, turn: Turn) -> Result<Decision, Error>;

    /// Lets go of whatever it kept for the game.
    fn stop(&mut self) {}
}

/// One tick's orders, with the reasons if they were asked for.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Decision {
    /// The orders, in the order in which to send them. A unit that waits has none.
    pub orders: Vec<Order>,
    /// For each unit that could act, the costs of its options.
    pub reasons: Vec<Consultation>,
}
