//! The threat solver, the network and the engine.

use std::{num::NonZeroUsize, time::Duration};

use fastrand::Rng;
use itertools::Itertools;
use ludologic::{
    renju::{Board, Colour, Conditions, Ending, Engine, ForcedWin, Network, Rule, random_opening},
    search::Budget,
};

use crate::{RULES, board, naive::Naive, play, point, points, random_board};

const PLENTY: Budget = Budget::Nodes(200_000);

fn engine(simulations: u64) -> Engine {
    Engine::new(Network::shipped(), Budget::Nodes(simulations))
}

#[test]
fn the_fewest_fours_are_those_of_a_brute_force_search() {
    let mut lengths = Vec::new();
    for seed in 0..300 {
        let mut rng = Rng::with_seed(seed);
        let board = random_board(RULES[seed as usize % 3], 8, rng.usize(14..26), &mut rng);
        let fours = match ForcedWin::find(&board, Budget::Nodes(5000)) {
            ForcedWin::Five { .. } | ForcedWin::Unknown => continue,
            ForcedWin::Vcf { fours, line, first_moves } => Some(fours).filter(|_| first_moves.contains(&line[0])),
            _ => None,
        };
        let mut naive = Naive::new(&board);
        assert_eq!(
            (1..=3).find(|&most| naive.wins_by_fours(board.mover(), most)),
            fours.filter(|&fours| fours <= 3),
            "{board:?}"
        );
        lengths.extend(fours);
    }
    assert!((1..=3).all(|fours| lengths.iter().filter(|&&length| length == fours).count() > 2), "{lengths:?}");
}

#[test]
fn a_win_by_threats_holds_against_every_reply() {
    let mut wins = 0;
    for seed in 0..150 {
        let mut rng = Rng::with_seed(seed);
        let mut board = random_board(RULES[seed as usize % 3], 9, rng.usize(10..20), &mut rng);
        let ForcedWin::Vct { line } = ForcedWin::find(&board, Budget::Nodes(1000)) else { continue };
        board.play(line[0]).unwrap();
        for reply in points(9) {
            if board.play(reply).is_ok() {
                let has_fouled = matches!(board.ending(), Some(Ending::Foul(_)));
                assert!(has_fouled || !ForcedWin::find(&board, PLENTY).line().is_empty(), "{board:?}");
                board.undo();
            }
        }
        wins += 1;
    }
    assert!(wins > 10, "{wins}");
}

#[test]
fn white_wins_by_a_four_that_black_may_not_block_and_black_still_answers() {
    let mut position = board(Rule::Renju, "h8 g6 f6 g5 f7 g4 h7 a1 g2");
    assert!(
        matches!(ForcedWin::find(&position, PLENTY), ForcedWin::Vcf { first_moves, .. } if first_moves.contains(&point("g3")))
    );
    position.play(point("g3")).unwrap();
    let thought = engine(100).think(&position).unwrap();
    position.play(thought.line[0]).unwrap();
    assert_eq!((thought.proven, thought.chance, position.ending()), (true, 0.0, None));
}

#[test]
fn the_network_sees_all_eight_mirror_images_alike() {
    let original = board(Rule::Renju, "h8 i9 j6 g9 j9 j8 b3");
    let policy = engine(0).policy(&original);
    assert!(
        (policy.iter().map(|entry| entry.1).sum::<f32>() - 1.0).abs() < 1e-4
            && policy.iter().any(|entry| entry.1 > 0.1)
    );
    for symmetry in 1..8 {
        let moves = original.moves().iter().map(|point| point.mirrored(symmetry, 15)).collect_vec();
        let mirrored = engine(0).policy(&Board::after(Rule::Renju, 15, &moves).unwrap());
        for &(point, chance) in &policy {
            assert!(
                mirrored.iter().any(|entry| entry.0 == point.mirrored(symmetry, 15) && (entry.1 - chance).abs() < 1e-4)
            );
        }
    }
}

#[test]
fn the_tree_is_kept_between_moves_and_shared_between_threads() {
    let (mut position, mut engine) = (board(Rule::Renju, "h8 i9 h6 j9 k9"), engine(2000));
    engine.threads = NonZeroUsize::new(3).unwrap();
    let first = engine.think(&position).unwrap();
    assert!((1900..=2020).contains(&first.simulations), "{first:?}");
    first.line[..2].iter().for_each(|&point| position.play(point).unwrap());
    engine.budget = Budget::Nodes(10);
    assert!(engine.think(&position).unwrap().candidates[0].1 > 15);
}

#[test]
fn a_claimed_win_is_won_and_no_game_has_a_foul() {
    for seed in 0..18 {
        let (rule, size) = (RULES[seed as usize % 3], [5, 6, 9, 15, 20, 15][seed as usize / 3]);
        let names = [["default", "alpha-beta"], ["blank", "default"]][seed as usize % 2];
        let conditions = Conditions { budget: Budget::Nodes(100), grace: Duration::ZERO };
        let mut players = names.map(|name| conditions.entrant(name).unwrap().player().unwrap());
        let start = random_opening(&Board::new(rule, size).unwrap(), &Network::shipped(), seed);
        let record = play(&start, players.each_mut().map(|player| player.as_mut() as _));
        assert!(
            record.first_forfeit().is_none()
                && !matches!(record.transcript().board().unwrap().ending(), None | Some(Ending::Foul(_)))
        );
        for (ply, thought) in record.plies().enumerate().filter_map(|(ply, (_, thought))| Some((ply, thought?))) {
            let claims_a_win = thought.proven && thought.chance == 1.0 && thought.simulations == 0;
            assert!(
                !claims_a_win || record.winning_colour() == Some(Colour::BOTH[ply % 2]),
                "seed {seed}, move {}",
                ply + 1
            );
        }
    }
}
