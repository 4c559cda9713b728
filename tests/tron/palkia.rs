//! The Palkia strategy in whole games.

use itertools::Itertools;
use ludologic::{
    grid::Bitboard,
    play::Player,
    tron::{Board, Game, Palkia, Random, Rules},
};

use crate::play;

#[test]
fn palkia_beats_random_safe_moves() {
    let mut palkia = Palkia::new(None).unwrap();
    let mut wins = |seed: u64| {
        let mut random = Random;
        let mut players: Vec<&mut dyn Player<Game>> = vec![&mut palkia, &mut random];
        players.rotate_left(seed as usize % 2);
        play(Rules::Course, Board::standard(Rules::Course, 2, None, seed).unwrap(), players, seed, false).ranks
            [seed as usize % 2]
            == 1
    };
    assert!((0..100).filter(|&seed| wins(seed)).count() >= 95);
}

#[test]
fn palkia_uses_every_part_of_its_strategy_and_only_sound_paths() {
    let mut players = [(); 4].map(|()| Palkia::new(None).unwrap());
    let mut notes = Vec::new();
    for seed in 0..3 {
        let board = Board::standard(Rules::Course, 4, Some((32, 22)), seed).unwrap();
        let mut game = |explain| {
            play(Rules::Course, board.clone(), players.iter_mut().map(|player| player as _).collect(), seed, explain)
        };
        let (record, unexplained) = (game(true), game(false));
        assert!(record.moves.iter().map(|entry| entry.step).eq(unexplained.moves.iter().map(|entry| entry.step)));

        for ((before, _), (_, entries)) in record.replay().tuple_windows() {
            for (entry, reason) in entries.iter().filter_map(|entry| Some((entry, entry.reason.as_ref()?))) {
                let head = before.head(entry.player - 1);
                assert!(before.safe_moves(entry.player - 1).contains(&entry.step.unwrap()));
                assert!(
                    [&head]
                        .into_iter()
                        .chain(&reason.path)
                        .tuple_windows()
                        .all(|(a, b)| a.distance(*b) == 1 && before.free().contains(*b))
                );
                if let Some(prey) = reason.note.strip_prefix("cut: shutting in player ") {
                    let free = *before.free() - reason.path.iter().copied().collect();
                    let theirs = Bitboard::from(before.head(prey[..1].parse::<usize>().unwrap() - 1)).flood(&free);
                    assert!((Bitboard::from(*reason.path.last().unwrap()).flood(&free) - theirs).len() > theirs.len());
                }
                notes.push(reason.note.clone());
                notes.extend(reason.consultations.iter().map(|consultation| consultation.encoding.clone()));
            }
        }
    }
    for part in [
        "fill: opening",
        "fill: no enemy",
        "fill: the enemies",
        "approach:",
        "cut:",
        "attack:",
        "target.lp",
        "approach.lp",
    ] {
        assert!(notes.iter().any(|note| note.starts_with(part)), "{part}");
    }
}
