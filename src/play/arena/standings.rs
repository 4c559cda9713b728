//! The table of a tournament.

use serde::{Deserialize, Serialize};

use super::{Results, Sprt, SprtReport, rating::ratings};

/// One player's totals. With more than two seats, each seat that it fills counts as a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// Its name.
    pub player: String,
    /// Games in which it came first alone.
    pub wins: u64,
    /// Games in which it shared first place.
    pub draws: u64,
    /// The other games.
    pub losses: u64,
    /// Its Elo above the last player named.
    pub elo: f64,
    /// The half-width of the 95% interval of that.
    pub elo_margin: f64,
    /// Its mean time for a move.
    pub ms_a_move: f64,
    /// Its longest time for a move.
    pub slowest_ms: f64,
    /// The games that it forfeited.
    pub forfeits: u64,
    /// The reason for the first of those.
    pub first_forfeit: Option<String>,
    /// Its wins, draws and losses against each player.
    pub against: Vec<[u64; 3]>,
}

/// What a tournament showed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Standings {
    /// The game and its conditions.
    pub game: String,
    /// The games played.
    pub games: usize,
    /// The players, in the order in which they were named.
    pub rows: Vec<Row>,
    /// The sequential test, if there was one.
    pub sprt: Option<SprtReport>,
}

impl Standings {
    /// The ratings and the cross-table, as one self-contained HTML file.
    pub fn page(&self) -> String {
        crate::viewer::page("Arena", include_str!("page.js"), self)
    }

    /// Adds up `results`.
    pub fn new(results: &Results, sprt: Option<Sprt>) -> Self {
        let names = &results.setup.players;
        let row = |(name, (elo, elo_margin)): (&String, _)| Row {
            player: name.clone(),
            elo,
            elo_margin,
            against: vec![[0; 3]; names.len()],
            ..Row::default()
        };
        let mut rows: Vec<Row> = names.iter().zip(ratings(results)).map(row).collect();
        let mut moves = vec![0.0; names.len()];
        for game in results.games.values() {
            let (first, second, _) = game.duel();
            let shared = game.outcomes.iter().filter(|outcome| outcome.rank == 1).count() > 1;
            for (&player, outcome) in game.fixture.seating.iter().zip(&game.outcomes) {
                let (row, result) = (&mut rows[player], if outcome.rank == 1 { usize::from(shared) } else { 2 });
                *[&mut row.wins, &mut row.draws, &mut row.losses][result] += 1;
                row.against[first + second - player][result] += 1;
                moves[player] += outcome.moves as f64;
                row.ms_a_move += 1000.0 * outcome.seconds;
                row.slowest_ms = row.slowest_ms.max(1000.0 * outcome.slowest);
                row.forfeits += u64::from(outcome.forfeit.is_some());
                row.first_forfeit = row.first_forfeit.take().or_else(|| outcome.forfeit.clone());
            }
        }
        rows.iter_mut().zip(moves).for_each(|(row, moves)| row.ms_a_move /= f64::max(moves, 1.0));
        Self {
            game: results.setup.game.clone(),
            games: results.games.len(),
            rows,
            sprt: sprt.map(|sprt| sprt.test(results)),
        }
    }
}
