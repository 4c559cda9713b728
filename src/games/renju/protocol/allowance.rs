//! What the manager and the command line allow a bot. Every limit holds, so the tightest decides.

use std::time::Duration;

use crate::{
    renju::limits::{Limits, tightest},
    search::Budget,
};

/// A move's time if nobody has limited moves.
const USUAL_TIME: Duration = Duration::from_secs(1);
/// The part of a move's time that is used, and what is held back besides for the manager's delays.
const TIME_USED: f64 = 0.97;
const TIME_HELD_BACK: Duration = Duration::from_millis(12);
/// A move takes at most one part in this many of the time that is left in the game.
const MOVES_TO_GO: u32 = 14;

#[derive(Default)]
pub struct Allowance {
    turn: Option<Duration>,
    game: Option<Duration>,
    /// The manager's last word on the game's clock, if no move was made since. It outlasts `START`,
    /// which Yixin-Board sends between `INFO time_left` and `BOARD`.
    told_left: Option<Duration>,
    /// The game's clock by our own count.
    counted_left: Option<Duration>,
    nodes: Option<u64>,
    memory_bytes: Option<u64>,
    hash_bytes: Option<u64>,
}

impl Allowance {
    /// Takes in an `INFO` line, if its `key` is that of a limit.
    pub fn inform(&mut self, key: &str, value: i64) {
        let time = Duration::from_millis(value.clamp(0, i32::MAX.into()) as u64);
        let positive = u64::try_from(value).ok().filter(|&value| value > 0);
        match key {
            "timeout_turn" => self.turn = Some(time),
            "timeout_match" => {
                let game = positive.map(|_| time);
                if game != self.game {
                    (self.game, self.counted_left) = (game, None);
                }
            }
            "time_left" => (self.told_left, self.counted_left) = ((value < i32::MAX.into()).then_some(time), None),
            "max_node" => self.nodes = positive,
            "max_memory" => self.memory_bytes = positive,
            "hash_size" => self.hash_bytes = positive.map(|kilobytes| kilobytes.saturating_mul(1024)),
            _ => {}
        }
    }

    pub fn new_game(&mut self) {
        self.counted_left = None;
    }

    pub fn memory(&self) -> Option<usize> {
        tightest([self.memory_bytes, self.hash_bytes]).map(|bytes| usize::try_from(bytes).unwrap_or(usize::MAX))
    }

    fn left(&self) -> Option<Duration> {
        tightest([self.game, self.told_left, self.counted_left])
    }

    /// The limits of a move that starts now, for an engine with its `own` budget.
    pub fn for_move(&self, own: Budget) -> Limits<'static> {
        let own = Limits::new(own);
        let nodes = tightest([own.nodes, self.nodes]);
        let turn = tightest([own.time, self.turn]).or(nodes.is_none().then_some(USUAL_TIME));
        let time = tightest([turn, self.left().map(|left| left / MOVES_TO_GO)]);
        Limits { nodes, time: time.map(|time| time.mul_f64(TIME_USED).saturating_sub(TIME_HELD_BACK)), ..own }
    }

    /// Takes a move's time off the game's clock.
    pub fn charge(&mut self, time: Duration) {
        self.counted_left = self.left().map(|left| left.saturating_sub(time));
        self.told_left = None;
    }
}
