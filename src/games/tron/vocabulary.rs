//! The facts that an encoding can ask for. Only the predicates that it mentions are computed.

use itertools::Itertools;

use super::{Move, Situation, measures};
use crate::{
    asp::{Signature, Term},
    grid::Bitboard,
};

/// One predicate of the vocabulary.
pub struct Predicate {
    /// How it is written, such as `room(D,N)`.
    pub pattern: &'static str,
    /// What it says.
    pub meaning: &'static str,
    tuples: fn(&Situation) -> Vec<Vec<Term>>,
}

impl Predicate {
    /// Its name and arity.
    pub fn signature(&self) -> Signature {
        let (name, arguments) = self.pattern.split_once('(').expect("every predicate has arguments");
        Signature::new(name, arguments.split(',').count())
    }
}

/// A tuple of anything that turns into terms.
macro_rules! tuple {
    ($($value:expr),*) => { vec![$(Term::from($value)),*] };
}

impl From<Move> for Term {
    fn from(step: Move) -> Self {
        step.name().into()
    }
}

/// Everything that encodings can be told. `D` is an option, `P` a seat from 1, and `N` a number.
pub const VOCABULARY: &[Predicate] = &[
    Predicate {
        pattern: "option(D)",
        meaning: "D, one of up, down, left and right, leads to a free cell",
        tuples: |s| s.options().map(|(step, _)| tuple![step]).collect(),
    },
    Predicate {
        pattern: "room(D,N)",
        meaning: "N more free cells can be reached after D",
        tuples: |s| s.options().map(|(step, cell)| tuple![step, measures::room(s.free(), cell).len()]).collect(),
    },
    Predicate {
        pattern: "exits(D,N)",
        meaning: "the cell that D leads to has N free neighbours",
        tuples: |s| s.options().map(|(step, cell)| tuple![step, measures::exits(s.free(), cell).count()]).collect(),
    },
    Predicate {
        pattern: "room_within(D,K,N)",
        meaning: "N free cells are within K steps after D, for K from 1 to 5",
        tuples: |s| {
            s.options().flat_map(|(step, cell)| s.room_within(cell).map(move |(k, n)| tuple![step, k, n])).collect()
        },
    },
    Predicate {
        pattern: "edge_distance(D,N)",
        meaning: "after D, N cells lie between the head and the nearest edge",
        tuples: |s| s.options().map(|(step, cell)| tuple![step, s.game.board().edge_distance(cell)]).collect(),
    },
    Predicate {
        pattern: "distance(D,P,N)",
        meaning: "after D, the shortest walk to enemy P has N steps; absent if there is none",
        tuples: |s| {
            s.walks_to_enemies(&s.options().collect_vec())
                .map(|(step, seat, steps)| tuple![step, seat + 1, steps])
                .collect()
        },
    },
    Predicate {
        pattern: "territory(D,N)",
        meaning: "after D, N free cells are nearer to this player than to any enemy",
        tuples: |s| s.options().map(|(step, cell)| tuple![step, s.territories(cell)[0].len()]).collect(),
    },
    Predicate {
        pattern: "enemy_territory(D,P,N)",
        meaning: "after D, N free cells are nearer to enemy P than to anyone else",
        tuples: |s| {
            let shares = |(step, cell)| {
                s.enemies()
                    .zip(s.territories(cell).split_off(1))
                    .map(move |(seat, cells)| tuple![step, seat + 1, cells.len()])
            };
            s.options().flat_map(shares).collect()
        },
    },
    Predicate {
        pattern: "contested(D)",
        meaning: "an enemy is next to the cell that D leads to",
        tuples: |s| s.options().filter(|&(_, cell)| s.is_contested(cell)).map(|(step, _)| tuple![step]).collect(),
    },
    Predicate {
        pattern: "cuts(D)",
        meaning: "D splits its room into parts, of which only one can be entered",
        tuples: |s| {
            s.options().filter(|&(_, cell)| measures::cuts(s.free(), cell)).map(|(step, _)| tuple![step]).collect()
        },
    },
    Predicate {
        pattern: "value(D,V)",
        meaning: "search gives D the value V: about 1000 times the log-odds of winning or, once no enemy can be reached, the same as fill",
        tuples: |s| s.prospects().map(|p| tuple![p.step, p.value]).collect(),
    },
    Predicate {
        pattern: "wins(D)",
        meaning: "search proves that D wins, with one enemy left",
        tuples: |s| s.prospects().filter(|p| p.proven == Some(true)).map(|p| tuple![p.step]).collect(),
    },
    Predicate {
        pattern: "loses(D)",
        meaning: "search proves that D loses to an enemy who guesses each move, with one enemy left",
        tuples: |s| s.prospects().filter(|p| p.proven == Some(false)).map(|p| tuple![p.step]).collect(),
    },
    Predicate {
        pattern: "fill(D,N)",
        meaning: "no enemy can be reached, and the longest walk found that starts with D has N steps",
        tuples: |s| s.prospects().filter_map(|p| Some(tuple![p.step, p.fill?])).collect(),
    },
    Predicate {
        pattern: "leads_to(D,X,Y)",
        meaning: "D leads to column X and row Y, with (0,0) at the top left",
        tuples: |s| s.options().map(|(step, cell)| tuple![step, cell.x, cell.y]).collect(),
    },
    Predicate {
        pattern: "heading(D)",
        meaning: "this player's last move was D",
        tuples: |s| s.game.heading(s.seat).into_iter().map(|step| tuple![step]).collect(),
    },
    Predicate {
        pattern: "size(W,H)",
        meaning: "the board is W wide and H high",
        tuples: |s| vec![tuple![s.game.board().width(), s.game.board().height()]],
    },
    Predicate { pattern: "free(X,Y)", meaning: "the cell is free", tuples: |s| cells(s.free()) },
    Predicate {
        pattern: "blocked(X,Y)",
        meaning: "the cell holds a wall, a trail or a head",
        tuples: |s| cells(&(Bitboard::rectangle(s.game.board().width(), s.game.board().height()) - *s.free())),
    },
    Predicate { pattern: "me(P)", meaning: "this player is P", tuples: |s| vec![tuple![s.seat + 1]] },
    Predicate {
        pattern: "enemy(P)",
        meaning: "P is a living enemy",
        tuples: |s| s.enemies().map(|seat| tuple![seat + 1]).collect(),
    },
    Predicate {
        pattern: "head(P,X,Y)",
        meaning: "living player P is on the cell",
        tuples: |s| s.game.living().map(|seat| tuple![seat + 1, s.game.head(seat).x, s.game.head(seat).y]).collect(),
    },
    Predicate {
        pattern: "target(P)",
        meaning: "P is the enemy that Palkia chose, or else the nearest that can be reached",
        tuples: |s| s.target().into_iter().map(|seat| tuple![seat + 1]).collect(),
    },
    Predicate {
        pattern: "enemy_distance(P,N)",
        meaning: "the shortest walk to enemy P has N steps; absent if there is none",
        tuples: |s| s.reachable().iter().map(|&(seat, steps)| tuple![seat + 1, steps]).collect(),
    },
    Predicate {
        pattern: "enemy_isolation(P,N)",
        meaning: "the walks from reachable enemy P to the other reachable enemies add up to N",
        tuples: |s| {
            s.reachable()
                .iter()
                .map(|&(seat, _)| tuple![seat + 1, s.walks_between_enemies(seat).flatten().sum::<usize>()])
                .collect()
        },
    },
    Predicate {
        pattern: "enemy_room_within(P,K,N)",
        meaning: "N free cells are within K steps of enemy P, for K from 1 to 5",
        tuples: |s| {
            s.enemies()
                .flat_map(|seat| s.room_within(s.game.head(seat)).map(move |(k, n)| tuple![seat + 1, k, n]))
                .collect()
        },
    },
    Predicate {
        pattern: "enemy_edge_distance(P,N)",
        meaning: "N cells lie between enemy P and the nearest edge",
        tuples: |s| s.enemies().map(|seat| tuple![seat + 1, s.game.board().edge_distance(s.game.head(seat))]).collect(),
    },
    // Offsets rather than cells, because clingo never frees a symbol, and these have far fewer values.
    Predicate {
        pattern: "spot(X,Y,D)",
        meaning: "the free cell at offset (X,Y) from the head is within 5 along its row or column, and a shortest walk to it starts with D",
        tuples: |s| {
            s.first_steps(&s.spots())
                .map(|(spot, step)| tuple![spot.x - s.head().x, spot.y - s.head().y, step])
                .collect()
        },
    },
    Predicate {
        pattern: "spot_room(X,Y,N)",
        meaning: "N more free cells can be reached from the spot",
        tuples: |s| {
            s.spots()
                .into_iter()
                .map(|spot| tuple![spot.x - s.head().x, spot.y - s.head().y, measures::room(s.free(), spot).len()])
                .collect()
        },
    },
    Predicate {
        pattern: "spot_near(X,Y,N)",
        meaning: "N free cells are within 5 steps of the spot",
        tuples: |s| {
            s.spots()
                .into_iter()
                .flat_map(|spot| {
                    s.room_within(spot).last().map(|(_, n)| tuple![spot.x - s.head().x, spot.y - s.head().y, n])
                })
                .collect()
        },
    },
    Predicate {
        pattern: "spot_distance(X,Y,P,N)",
        meaning: "the shortest walk from the spot to enemy P has N steps; absent if there is none",
        tuples: |s| {
            let spots = s.spots().into_iter().map(|spot| (spot, spot)).collect_vec();
            s.walks_to_enemies(&spots)
                .map(|(spot, seat, steps)| tuple![spot.x - s.head().x, spot.y - s.head().y, seat + 1, steps])
                .collect()
        },
    },
];

/// The predicates that need a search.
pub(super) const SEARCHED: [&str; 4] = ["value", "wins", "loses", "fill"];

fn cells(set: &Bitboard) -> Vec<Vec<Term>> {
    set.iter().map(|cell| tuple![cell.x, cell.y]).collect()
}

impl Situation<'_> {
    /// The facts of the `wanted` predicates.
    pub fn facts(&self, wanted: &[Signature]) -> Vec<Term> {
        let mut facts = Vec::new();
        for predicate in VOCABULARY {
            let signature = predicate.signature();
            if wanted.contains(&signature) {
                facts.extend(
                    (predicate.tuples)(self).into_iter().map(|tuple| Term::Function(signature.name.clone(), tuple)),
                );
            }
        }
        facts
    }
}
