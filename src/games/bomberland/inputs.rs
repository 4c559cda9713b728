//! A game as its seeds and actions, which the model plays again.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::{Game, Replay, Seeds, Settings, Tick, World, net::Sent};
use crate::text::{self, InputError};

/// No game lasts this long under any settings that are allowed.
pub(super) const MAX_TICKS: u32 = 700_000;

/// All that settles a game: the seeds, the settings, and what the teams sent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    pub(super) world_seed: u64,
    pub(super) prng_seed: u64,
    #[serde(default)]
    pub(super) env: Settings,
    pub(super) actions: Vec<Batch>,
}

/// What was sent for one tick, in order of arrival.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Batch {
    pub tick: u32,
    pub sent: Vec<Sent>,
}

impl Inputs {
    /// Reads an object with `world_seed`, `prng_seed`, `env` and `actions`, such as a [`Record`](super::Record).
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
        self.check_order()?;
        let mut game = self.start()?;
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

    fn start(&self) -> Result<Game, InputError> {
        Game::new(&self.env, Seeds { world_seed: self.world_seed, prng_seed: self.prng_seed })
    }

    pub(super) fn check_order(&self) -> Result<(), InputError> {
        match self.actions.array_windows().find(|[one, next]| one.tick > next.tick) {
            Some([first, second]) => Err(InputError::new(format!(
                "the actions of tick {} come after those of tick {}",
                second.tick, first.tick
            ))),
            None => Ok(()),
        }
    }

    /// Keeps only the orders that the engine would queue.
    pub(super) fn drop_ignored_orders(&mut self) -> Result<(), InputError> {
        let mut game = self.start()?;
        for batch in &mut self.actions {
            while game.world().tick() + 1 < batch.tick {
                game.tick();
            }
            batch.sent.retain(|sent| {
                let queued = game.queue().len();
                sent.deliver(&mut game);
                game.queue().len() > queued
            });
        }
        self.actions.retain(|batch| !batch.sent.is_empty());
        Ok(())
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
