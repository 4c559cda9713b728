//! The arena, on a game of dice whose true ratings are known.

mod common;

use std::{fs, num::NonZeroUsize, path::PathBuf};

use common::Scratch;
use ludologic::arena::{
    Conclusion, Contest, Error, Fixture, Outcome, Results, Setup, Shard, Sprt, Standings, Tournament,
};
use ludologic::play::Tuner;

/// Players with these Elo ratings.
struct Dice(Vec<f64>, u64);

impl Contest for Dice {
    type Table = ();

    fn setup(&self) -> Setup {
        let players: Vec<_> = self.0.iter().map(f64::to_string).collect();
        Setup { game: "dice".into(), fingerprints: players.clone(), players, seats: 2, seed: self.1 }
    }

    fn table(&self) -> Result<(), Error> {
        Ok(())
    }

    fn play(&self, (): &mut (), fixture: &Fixture) -> Result<Vec<Outcome>, Error> {
        let lead = self.0[fixture.seating[0]] - self.0[fixture.seating[1]];
        let first_wins =
            fastrand::Rng::with_seed(self.1 << 32 | fixture.id).f64() < 1.0 / (1.0 + 10_f64.powf(-lead / 400.0));
        Ok([first_wins, !first_wins].map(|wins| Outcome { rank: 2 - usize::from(wins), ..Outcome::default() }).into())
    }
}

fn tournament(games: u64, log: Option<&str>) -> Tournament {
    Tournament {
        games,
        jobs: NonZeroUsize::new(2).unwrap(),
        shard: Shard::WHOLE,
        log: log.map(PathBuf::from),
        sprt: None,
    }
}

#[test]
fn the_interval_holds_the_true_rating_about_95_times_in_100() {
    let covers = |seed| {
        let rows =
            Standings::new(&tournament(100, None).run(&Dice(vec![150.0, -80.0, 0.0], seed), |_, _| ()).unwrap(), None)
                .rows;
        assert!(rows.iter().all(|row| row.wins + row.losses == 200 && row.elo_margin < 90.0));
        (rows[0].elo_low..rows[0].elo_high).contains(&150.0)
    };
    assert!((275..297).contains(&(0..300).filter(|&seed| covers(seed)).count()));
}

#[test]
fn each_pair_has_a_verdict_and_eight_to_nothing_is_one() {
    let results = tournament(8, None).run(&Dice(vec![0.0, 4000.0, 1.0], 0), |_, _| ()).unwrap();
    let pairs = Standings::new(&results, None).pairs;
    let verdicts: Vec<_> = pairs.iter().map(|pair| (pair.players, pair.verdict)).collect();
    assert_eq!(
        verdicts,
        [([0, 1], Conclusion::Weaker), ([0, 2], Conclusion::TooClose), ([1, 2], Conclusion::Stronger)]
    );
}

#[test]
fn equal_players_are_seldom_told_apart_when_the_start_decides_both_games() {
    let is_told_apart = |&seed: &u64| {
        let mut results = tournament(60, None).run(&Dice(vec![0.0, 0.0], seed), |_, _| ()).unwrap();
        for first in (0..60).step_by(2) {
            let mut outcomes = results.games[&first].outcomes.clone();
            outcomes.reverse();
            results.games.get_mut(&(first + 1)).unwrap().outcomes = outcomes;
        }
        Standings::new(&results, None).pairs[0].verdict != Conclusion::TooClose
    };
    // Taking the games for independent would give about 66.
    assert!((0..400).filter(is_told_apart).count() <= 32);
}

#[test]
fn the_sequential_test_is_seldom_wrong() {
    let sprt = Sprt { elo: 80.0 };
    for (elo, right) in [(80.0, true), (0.0, false)] {
        let verdict = |seed| {
            sprt.test(
                &Tournament { sprt: Some(sprt), ..tournament(5000, None) }
                    .run(&Dice(vec![elo, 0.0], seed), |_, _| ())
                    .unwrap(),
            )
        };
        assert!((0..100).filter(|&seed| verdict(seed).accepted == Some(right)).count() >= 86);
    }
}

#[test]
fn a_log_cut_at_any_byte_resumes_with_nothing_lost_or_counted_twice() {
    let (scratch, dice) = (Scratch::new(), Dice(vec![0.0, 1.0], 0));
    let log = scratch.path("log");
    let whole = tournament(4, Some(&log)).run(&dice, |_, _| ()).unwrap();
    let bytes = fs::read(&log).unwrap();
    for length in 0..=bytes.len() {
        fs::write(&log, &bytes[..length]).unwrap();
        let mut first = None;
        assert_eq!(tournament(4, Some(&log)).run(&dice, |done, _| first = first.or(Some(done))).unwrap(), whole);
        assert_eq!(first, Some(bytes[..length].iter().filter(|&&byte| byte == b'\n').count().saturating_sub(1)));
        assert_eq!(fs::read_to_string(&log).unwrap().lines().count(), 5);
    }
}

#[test]
fn shards_merge_into_the_whole() {
    let (scratch, dice) = (Scratch::new(), Dice(vec![0.0, 50.0, 100.0], 7));
    let shard = |part| {
        let log = scratch.path(&format!("{part}"));
        Tournament { shard: format!("{part}/3").parse().unwrap(), ..tournament(20, Some(&log)) }
            .run(&dice, |_, _| ())
            .unwrap();
        PathBuf::from(log)
    };
    assert_eq!(Results::merge(&[1, 2, 3, 2].map(shard)).unwrap(), tournament(20, None).run(&dice, |_, _| ()).unwrap());
}

#[test]
fn a_file_that_is_not_this_tournament_is_refused_and_left_alone() {
    let scratch = Scratch::new();
    let other = scratch.path("other");
    tournament(2, Some(&other)).run(&Dice(vec![1.0, 2.0], 0), |_, _| ()).unwrap();
    let text = fs::read_to_string(&other).unwrap();
    for content in
        [text.as_str(), "my notes", "my notes\n", &text.replace("\"arena_version\":1", "\"arena_version\":9")]
    {
        let file = scratch.file("file", content);
        assert!(tournament(2, Some(&file)).run(&Dice(vec![1.0, 3.0], 0), |_, _| ()).is_err());
        assert_eq!(fs::read_to_string(&file).unwrap(), content);
    }
    for damaged in common::mutations(&text, 1500) {
        if let Ok(results) = Results::merge(&[scratch.file("file", damaged).into()]) {
            assert!(Standings::new(&results, None).games <= 2);
        }
    }
}

#[test]
fn results_of_version_1_stay_readable() {
    let standings = Standings::new(&Results::merge(&["tests/stored/arena-1.jsonl".into()]).unwrap(), None);
    assert_eq!((standings.games, standings.rows[0].player.as_str(), standings.rows[0].wins), (4, "survive.lp", 4));
}

#[test]
fn the_tuner_finds_the_top_of_a_noisy_hill() {
    let parameters = ["whole=-20..20", "part=0.0..1.0", "other=0..9"].map(|text| text.parse().unwrap());
    let height = |values: &[f64]| -((values[0] - 7.0) / 10.0).powi(2) - (4.0 * (values[1] - 0.3)).powi(2);
    for seed in 0..10 {
        let (mut rng, mut trials, mut last_seed) = (fastrand::Rng::with_seed(seed), 0, 0);
        let tuned = Tuner { parameters: parameters.to_vec(), trials: 3000, seed }.run(|values, seeds| {
            assert!(values[0].fract() == 0.0 && (0.0..=1.0).contains(&values[1]));
            trials += seeds.end - seeds.start;
            last_seed = last_seed.max(seeds.end - 1);
            Ok::<_, ()>(seeds.map(|_| height(values) + rng.f64()).sum())
        });
        let tuned = tuned.unwrap();
        assert!(height(&tuned.values) > -0.2 && tuned.fresh_seed > last_seed && trials <= 3000, "{tuned:?} {trials}");
    }
}

#[test]
fn the_tuner_climbs_to_the_top_by_noisy_duels() {
    let parameters = ["k=0..20", "x=0.0..1.0"].map(|text| text.parse().unwrap()).to_vec();
    let height = |values: &[f64]| -((values[0] - 7.0) / 10.0).powi(2) - (2.0 * (values[1] - 0.3)).powi(2);
    for seed in 0..10 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let tuned = Tuner { parameters: parameters.clone(), trials: 2000, seed }.climb(&[16.0, 0.9], |duels| {
            let leads = duels.iter().map(|duel| height(&duel.settings[0]) - height(&duel.settings[1]));
            Ok::<_, ()>(leads.map(|lead| (lead + 2.0 * rng.f64() - 1.0).signum()).collect())
        });
        let values = tuned.unwrap().values;
        assert!(values[0].fract() == 0.0 && height(&values) > -0.1, "{values:?}");
    }
}
