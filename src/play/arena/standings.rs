//! The table of a tournament.

use serde::{Deserialize, Serialize};

use super::{Conclusion, Outcome, Pairing, Results, Sprt, SprtReport, evidence::Evidence, rating::ratings};

/// One player's totals. With more than two seats, each seat that it fills counts as a game.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Row {
    /// Its name.
    pub player: String,
    /// Games in which it came first alone.
    pub wins: u64,
    /// Those of them in which another player forfeited.
    pub wins_by_forfeit: u64,
    /// Games in which it shared first place.
    pub draws: u64,
    /// The other games.
    pub losses: u64,
    /// Its Elo above the last player named. Forfeits and repeated games do not count.
    pub elo: f64,
    /// The lower end of the 95% interval of that.
    pub elo_low: f64,
    /// Its upper end.
    pub elo_high: f64,
    /// Half its width.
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

/// What a tournament showed. As text, it is the table and the verdicts.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Standings {
    /// The game and its conditions.
    pub game: String,
    /// The games played.
    pub games: usize,
    /// The players, in the order in which they were named.
    pub rows: Vec<Row>,
    /// The verdict on each pair that has played.
    pub pairs: Vec<Pairing>,
    /// The sequential test, if there was one.
    pub sprt: Option<SprtReport>,
}

/// The places of the counts in [`Row::against`].
#[derive(Clone, Copy)]
enum Finish {
    Win,
    Draw,
    Loss,
}

impl Finish {
    fn of(outcome: &Outcome, all: &[Outcome]) -> Self {
        match all.iter().filter(|other| other.rank == 1).count() {
            _ if outcome.rank != 1 => Self::Loss,
            1 => Self::Win,
            _ => Self::Draw,
        }
    }
}

impl Standings {
    /// Adds up `results`.
    pub fn new(results: &Results, sprt: Option<Sprt>) -> Self {
        let evidence = Evidence::by_pair(results);
        let mut rows = totals(results);
        for (row, rating) in rows.iter_mut().zip(ratings(results.setup.players.len(), &evidence)) {
            row.elo = rating.elo;
            row.elo_low = rating.elo_low;
            row.elo_high = rating.elo_high;
            row.elo_margin = (rating.elo_high - rating.elo_low) / 2.0;
        }
        let pairs: Vec<Pairing> = evidence.iter().map(|(&pair, evidence)| Pairing::new(pair, evidence)).collect();
        let mut sprt = sprt.map(|sprt| sprt.test(results));
        if let Some(report) = &mut sprt
            && pairs.iter().any(|pair| pair.verdict == Conclusion::Forfeits)
        {
            report.accepted = None;
        }
        Self { game: results.setup.game.clone(), games: results.games.len(), rows, pairs, sprt }
    }

    /// The ratings, the verdicts and the cross-table, as one self-contained HTML file.
    pub fn page(&self) -> String {
        let data = serde_json::json!({"standings": self, "findings": self.findings()});
        crate::play::viewer::page("Arena", include_str!("page.js"), &data)
    }
}

/// The rows without their ratings.
fn totals(results: &Results) -> Vec<Row> {
    let names = &results.setup.players;
    let empty_row = |name: &String| Row { player: name.clone(), against: vec![[0; 3]; names.len()], ..Row::default() };
    let mut rows: Vec<Row> = names.iter().map(empty_row).collect();
    let mut moves = vec![0.0; names.len()];
    let mut seconds = vec![0.0; names.len()];
    for game in results.games.values() {
        let [first, second] = game.pair();
        for (&player, outcome) in game.fixture.seating.iter().zip(&game.outcomes) {
            let row = &mut rows[player];
            let finish = Finish::of(outcome, &game.outcomes);
            match finish {
                Finish::Win => {
                    row.wins += 1;
                    row.wins_by_forfeit += u64::from(game.has_forfeit());
                }
                Finish::Draw => row.draws += 1,
                Finish::Loss => row.losses += 1,
            }
            let opponent = if player == first { second } else { first };
            row.against[opponent][finish as usize] += 1;
            if let Some(why) = &outcome.forfeit {
                row.forfeits += 1;
                row.first_forfeit.get_or_insert_with(|| why.clone());
            }
            row.slowest_ms = row.slowest_ms.max(1000.0 * outcome.slowest);
            moves[player] += outcome.moves as f64;
            seconds[player] += outcome.seconds;
        }
    }
    for (player, row) in rows.iter_mut().enumerate() {
        row.ms_a_move = 1000.0 * seconds[player] / f64::max(moves[player], 1.0);
    }
    rows
}
