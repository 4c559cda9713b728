//! The choice of a move once no enemy can be reached: whoever has the longer walk wins.

use fastrand::Rng;
use itertools::Itertools;

use super::{Prospect, chambers::Chambers, filling::Walk};
use crate::{
    grid::Cell,
    search::{Budget, Meter, Score},
    tron::{Move, Situation},
};

/// The walks are kept from turn to turn, so they only ever get longer.
#[derive(Default)]
pub struct Endgame {
    /// The longest walks found on the last turn, one for each option.
    walks: Vec<Vec<Cell>>,
}

/// A safe move, and what is known of the walks that begin with it.
struct Opening {
    step: Move,
    /// The longest found so far.
    walk: Walk,
    /// None is longer than this.
    upper_bound: usize,
}

/// What is known of the length of the only enemy's longest walk.
#[derive(Clone, Copy)]
struct Bounds {
    lower: usize,
    upper: usize,
}

impl Endgame {
    pub fn forget(&mut self) {
        self.walks.clear();
    }

    /// Every safe move's prospect, the best first.
    pub fn prospects(&mut self, situation: &Situation, chambers: &mut Chambers, budget: Budget) -> Vec<Prospect> {
        let free = situation.free();
        let mut meter = Meter::new(budget);
        let mut rng = Rng::with_seed(situation.game.round() as u64);
        let mut openings = self.openings(situation, chambers, &mut rng);

        let enemy_head = situation.enemies().exactly_one().ok().map(|seat| situation.game.head(seat));
        let enemy_upper = enemy_head.map(|head| chambers.bound(free, head) as usize);
        lengthen(&mut openings, enemy_upper, chambers, &mut rng, &mut meter);
        let enemy_lower = enemy_head.map(|head| Walk::new(free, vec![head], &mut rng).cells.len() - 1);
        let enemy = enemy_lower.zip(enemy_upper).map(|(lower, upper)| Bounds { lower, upper });

        let mut prospects = openings.iter().map(|opening| opening.prospect(enemy)).collect_vec();
        prospects.sort_by_key(|prospect| -prospect.value);
        self.walks = openings.into_iter().map(|opening| opening.walk.cells).collect();
        prospects
    }

    /// A first walk for each safe move. The rest of the last turn's walk is reused if it is still free.
    fn openings(&self, situation: &Situation, chambers: &mut Chambers, rng: &mut Rng) -> Vec<Opening> {
        let free = situation.free();
        let followed = self.walks.iter().find(|walk| walk[0] == situation.head());
        let rest = followed.map_or(&[][..], |walk| &walk[1..]);
        let mut openings = Vec::new();
        for (step, cell) in situation.options() {
            let is_usable = rest.first() == Some(&cell) && rest.iter().all(|&cell| free.contains(cell));
            let cells = if is_usable { rest.to_vec() } else { vec![cell] };
            let walk = Walk::new(free, cells, rng);
            openings.push(Opening { step, walk, upper_bound: 1 + chambers.bound(free, cell) as usize });
        }
        openings
    }
}

/// Improves in turn the walks that could still become the longest, until none can or the budget ends.
fn lengthen(
    openings: &mut [Opening],
    enemy_upper: Option<usize>,
    chambers: &mut Chambers,
    rng: &mut Rng,
    meter: &mut Meter,
) {
    loop {
        let longest = openings.iter().map(|opening| opening.walk.cells.len()).max().unwrap_or(0);
        let is_optimal = openings.iter().all(|opening| opening.upper_bound <= longest);
        // Against one enemy, outlasting its bound wins, and nothing more is worth searching for.
        let is_won = enemy_upper.is_some_and(|upper| longest > upper);
        if is_optimal || is_won {
            return;
        }
        for opening in openings.iter_mut().filter(|opening| opening.upper_bound > longest) {
            if opening.walk.improve(rng, chambers, meter).is_none() {
                return;
            }
        }
    }
}

impl Opening {
    fn prospect(&self, enemy: Option<Bounds>) -> Prospect {
        let length = self.walk.cells.len();
        let proven = match enemy {
            Some(enemy) if length > enemy.upper => Some(true),
            Some(enemy) if self.upper_bound < enemy.lower => Some(false),
            _ => None,
        };
        Prospect { step: self.step, value: length as Score, proven, fill: Some(length) }
    }
}
