//! A tournament's standings in words.

use std::fmt;

use itertools::Itertools;

use super::{Conclusion, Pairing, Row, SprtReport, Standings};
use crate::text::{counted, plain, table};

impl fmt::Display for Standings {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let headings = ["player", "wins", "draws", "losses", "Elo (95%)", "ms a move", "slowest", "forfeits"];
        let rows = self.rows.iter().sorted_by(|one, other| other.elo.total_cmp(&one.elo)).map(cells).collect_vec();
        writeln!(f, "{} of {}\n", counted(self.games, "game", "games"), plain(&self.game))?;
        writeln!(f, "{}", table(&headings, &rows))?;
        for finding in self.findings() {
            writeln!(f, "{}", finding.lines().map(plain).format("\n    "))?;
        }
        Ok(())
    }
}

fn cells(row: &Row) -> Vec<String> {
    let Row { elo, elo_low, elo_high, .. } = row;
    vec![
        plain(&row.player),
        row.wins.to_string(),
        row.draws.to_string(),
        row.losses.to_string(),
        if row.elo_margin == 0.0 { "0".into() } else { format!("{elo:+.0} ({elo_low:+.0} to {elo_high:+.0})") },
        format!("{:.2}", row.ms_a_move),
        format!("{:.1}", row.slowest_ms),
        row.forfeits.to_string(),
    ]
}

impl Standings {
    /// The sentences under the table: who forfeited and why, what was left out, and the verdicts.
    pub(super) fn findings(&self) -> Vec<String> {
        let mut findings = Vec::new();
        for row in &self.rows {
            if let Some(why) = &row.first_forfeit {
                let times = counted(row.forfeits, "time", "times");
                findings.push(format!("{} forfeited {times}. The first reason: {why}", row.player));
            }
        }
        if let [_, _, .., last] = &self.rows[..] {
            findings.push(format!("Elo is counted from {}.", last.player));
        }
        for pair in &self.pairs {
            findings.extend(self.left_out(pair));
            findings.push(match (&self.sprt, pair.verdict) {
                (Some(test), Conclusion::Repeats) if test.accepted.is_some() => self.sequential_verdict(test),
                (None, _) | (_, Conclusion::Forfeits | Conclusion::Repeats) => self.verdict(pair),
                (Some(test), _) => self.sequential_verdict(test),
            });
        }
        findings
    }

    fn names(&self, pair: &Pairing) -> [&str; 2] {
        pair.players.map(|player| self.rows[player].player.as_str())
    }

    /// What a verdict does not rest on.
    fn left_out(&self, pair: &Pairing) -> Option<String> {
        let [first, second] = self.names(pair);
        let Pairing { games, counted: kept, repeats, forfeited, .. } = *pair;
        let causes = [
            (repeats, counted(repeats, "repeats an earlier game", "repeat an earlier game")),
            (
                forfeited,
                counted(games - kept - repeats, "is of a start with a forfeit", "are of starts with a forfeit"),
            ),
        ];
        let causes = causes.into_iter().filter(|&(count, _)| count > 0).map(|(_, cause)| cause).join(", and ");
        let has_verdict = !matches!(pair.verdict, Conclusion::Forfeits | Conclusion::Repeats);
        (has_verdict && kept < games)
            .then(|| format!("Of {games} games of {first} and {second}, {kept} count: {causes}."))
    }

    fn verdict(&self, pair: &Pairing) -> String {
        let [first, second] = self.names(pair);
        let Pairing { games, counted: distinct, forfeited, .. } = pair;
        match pair.verdict {
            Conclusion::Stronger => format!("{first} is stronger than {second}."),
            Conclusion::Weaker => format!("{first} is weaker than {second}."),
            Conclusion::TooClose if self.rows.len() == 2 => {
                "Too close to call: play more --games, or use --sprt.".into()
            }
            Conclusion::TooClose => format!("{first} and {second} are too close to call."),
            Conclusion::Repeats => format!(
                "No verdict on {first} and {second}: only {distinct} of their {games} games differ. \
                 Play them from starts that vary."
            ),
            Conclusion::Forfeits => format!(
                "No verdict on {first} and {second}: {forfeited} of their {games} games ended in a forfeit, \
                 which is no evidence of strength."
            ),
        }
    }

    fn sequential_verdict(&self, test: &SprtReport) -> String {
        let (first, second) = (&self.rows[0].player, &self.rows[self.rows.len() - 1].player);
        let verdict = match test.accepted {
            Some(true) => format!("{first} is stronger than {second}"),
            Some(false) => format!("{first} is not {} Elo stronger than {second}", test.elo),
            None => "undecided".into(),
        };
        format!("Sequential test: {verdict} (log-likelihood ratio {:.2}, bounds ±{:.2}).", test.llr, test.bound)
    }
}
