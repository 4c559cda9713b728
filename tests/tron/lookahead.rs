//! Search's claims against exhaustive play on the real rules.

use itertools::Itertools;
use ludologic::{
    grid::{Bitboard, Cell},
    search::Budget,
    tron::{Game, Lookahead, Move, Rules, Situation, sample_positions, view::draw},
};

use crate::{common::Scratch, tron};

/// 1, 0 or -1 for `seat` after `step`, if its enemy sees each move coming.
fn result(game: &Game, seat: usize, step: Option<Move>) -> i32 {
    let options = |game: &Game, seat| game.safe_moves(seat).map(Some).pad_using(1, |_| None).collect_vec();
    let after = |reply: Option<Move>| {
        let mut next = game.clone();
        next.play(&game.to_move().into_iter().map(|mover| if mover == seat { step } else { reply }).collect_vec());
        if next.to_move() == [1 - seat] {
            next.play(&[reply]);
        }
        match next.to_move()[..] {
            [] => next.ranks()[1 - seat] as i32 - next.ranks()[seat] as i32,
            _ => options(&next, seat).into_iter().map(|step| result(&next, seat, step)).max().unwrap(),
        }
    };
    options(game, 1 - seat).into_iter().map(after).min().unwrap()
}

fn longest_walk(free: Bitboard, from: Cell) -> usize {
    let exits = Move::ALL.map(|step| step.from(from)).into_iter().filter(|&next| free.contains(next));
    exits.map(|next| 1 + longest_walk(free - next.into(), next)).max().unwrap_or(0)
}

#[test]
fn what_is_called_proven_is_true_and_no_fill_is_too_long() {
    let (mut proofs, mut fills) = (0, 0);
    for (seed, rules) in itertools::iproduct!(0..150, [Rules::Course, Rules::Codingame, Rules::Google]) {
        let size = if rules == Rules::Google { (7, 6) } else { (5, 5) };
        for game in sample_positions(rules, 2, size, seed).filter(|game| game.free().len() <= 13) {
            let seat = game.to_move()[seed as usize % game.to_move().len()];
            for prospect in Lookahead::new(Budget::Nodes(20_000)).prospects(&Situation::new(&game, seat)) {
                if let Some(wins) = prospect.proven {
                    assert_eq!(
                        result(&game, seat, Some(prospect.step)),
                        if wins { 1 } else { -1 },
                        "{rules} {seat} {prospect:?}\n{}",
                        draw(&game)
                    );
                    proofs += 1;
                }
                if let Some(fill) = prospect.fill {
                    let cell = prospect.step.from(game.head(seat));
                    assert!(fill <= 1 + longest_walk(*game.free() - cell.into(), cell));
                    fills += 1;
                }
            }
        }
    }
    assert!(proofs > 500 && fills > 100, "{proofs} proofs, {fills} fills");
}

#[test]
fn the_best_fill_is_the_longest_walk_in_small_rooms() {
    let mut checked = 0;
    for game in (0..400)
        .flat_map(|seed| sample_positions(Rules::Google, 3, (8, 8), seed))
        .filter(|game| game.living().count() == 3)
    {
        if Bitboard::from(game.head(0)).flood(game.free()).len() <= 20
            && let Some(fill) = Lookahead::new(Budget::Nodes(20_000))
                .prospects(&Situation::new(&game, 0))
                .first()
                .and_then(|best| best.fill)
        {
            assert_eq!(fill, longest_walk(*game.free(), game.head(0)), "\n{}", draw(&game));
            checked += 1;
        }
    }
    assert!(checked > 50, "{checked}");
}

#[test]
fn the_vector_flood_counts_the_same_territory_on_every_size_of_plane() {
    let mut searcher = Lookahead::new(Budget::Nodes(1));
    for (seed, size) in itertools::iproduct!(0..4, [(32, 16), (30, 32), (64, 40), (33, 64)]) {
        for game in sample_positions(Rules::Google, 2, size, seed).step_by(7) {
            let [ours, theirs] = [0, 1].map(|seat| crate::vocabulary::walks(&game, game.head(seat), game.head(seat)));
            let steps =
                |walks: &std::collections::HashMap<Cell, i32>, cell| walks.get(&cell).copied().unwrap_or(i32::MAX);
            let lead: i32 = game.free().iter().map(|cell| steps(&theirs, cell).cmp(&steps(&ours, cell)) as i32).sum();
            assert_eq!(searcher.split(&Situation::new(&game, 0)).lead[0], lead);
        }
    }
}

#[test]
fn the_champion_beats_palkia_in_the_arena_and_shards_give_the_same_table() {
    let scratch = Scratch::new();
    let arena = |more: &[&str]| {
        tron(
            &[&["arena", "champion", "palkia", "--size", "13", "--nodes", "2000", "--games", "12", "--json"], more]
                .concat(),
        )
        .json()
    };
    let whole = arena(&[]);
    assert!(whole["rows"][0]["wins"].as_u64() >= Some(10), "{whole}");
    let files = ["1", "2"].map(|part| scratch.path(part));
    arena(&["--shard", "1/2", "--results", &files[0]]);
    arena(&["--shard", "2/2", "--results", &files[1]]);
    assert_eq!(
        tron(&["merge", &files[0], &files[1], "--json"]).json()["rows"][0]["against"],
        whole["rows"][0]["against"]
    );
}

#[test]
#[cfg(unix)]
fn a_bot_that_hangs_or_an_encoding_that_fails_forfeits_only_its_games() {
    let scratch = Scratch::new();
    let fussy = scratch.file("fussy.lp", "{ move(D) : option(D) } = 1. :- me(1).");
    let hangs = scratch.script("hangs", "echo 1; sleep 60");
    let rows = tron(&[
        "arena",
        &fussy,
        "survive",
        &hangs,
        "--rules",
        "google",
        "--games",
        "2",
        "--time-limit",
        "50",
        "--json",
    ])
    .json()["rows"]
        .take();
    assert_eq!([0, 1].map(|row| rows[row]["forfeits"].as_u64().unwrap()), [2, 0]);
    assert!(rows[2]["first_forfeit"].as_str().unwrap().contains("no answer in time"), "{rows}");
}
