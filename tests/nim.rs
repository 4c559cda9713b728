//! Nim by theorem against Nim by search, and `nim-solve` as a user runs it.

mod common;

use itertools::Itertools;
use ludologic::{
    nim::{Convention, Method, Position, Rules, Take},
    search::{AlphaBeta, Budget},
};

fn nim(args: &str, input: &str) -> common::Run {
    common::run(env!("CARGO_BIN_EXE_nim-solve"), &args.split_whitespace().collect_vec(), input)
}

#[test]
fn search_and_theorem_agree_on_every_position_of_five_piles_of_seven() {
    for convention in [Convention::Misere, Convention::Normal] {
        let rules = Rules::new(convention);
        let mut searcher = AlphaBeta::new(1 << 14);
        let mut wins =
            |piles: &[u64]| searcher.solve(&mut Position::new(&rules, piles), Budget::UNLIMITED).unwrap().score > 0;
        for piles in std::iter::repeat_n(0..=7, 5).multi_cartesian_product() {
            let after = |step: &Take| {
                piles
                    .iter()
                    .zip(1..)
                    .map(|(&sticks, pile)| if pile == step.pile { sticks - step.take } else { sticks })
                    .collect_vec()
            };
            let winning = rules.moves(&piles).filter(|step| !wins(&after(step))).collect_vec();
            let verdict = rules.solve(&piles).unwrap();
            assert_eq!((verdict.first_player_wins, verdict.winning_moves), (wins(&piles), winning), "{piles:?}");
        }
    }
}

#[test]
fn grundy_values_agree_with_search_far_past_their_first_period() {
    for seed in 0..150 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let rules =
            Rules::subtraction(Convention::Normal, &(0..rng.u8(1..4)).map(|_| rng.u64(1..9)).collect_vec()).unwrap();
        let piles = [rng.u64(..300), rng.u64(..12)];
        assert_eq!(rules.solve(&piles).unwrap().winning_moves, rules.by_search(&piles).unwrap().0, "{rules} {piles:?}");
    }
}

#[test]
fn every_method_agrees_and_each_needs_fewer_nodes() {
    let rules = Rules::new(Convention::Misere);
    for piles in [[1, 3, 5], [2, 4, 6]] {
        let trials = Method::ALL.map(|method| method.measure(&rules, &piles, Budget::UNLIMITED).unwrap());
        assert!(
            trials.iter().tuple_windows().all(|(a, b)| a.first_player_wins == b.first_player_wins && a.nodes > b.nodes)
        );
    }
    assert_eq!(Method::Minimax.measure(&rules, &[9, 9], Budget::Nodes(1000)), None);
    assert_eq!(Method::AlphaBeta.measure(&rules, &[u64::MAX, 9], Budget::Nodes(1000)), None);
}

#[test]
fn verdicts() {
    let positions = ["", "3 4 5", "1 1 1", "1 1 4", "0", "--normal --take 1,3,4 9 7", "--take 1,2,3 22"];
    insta::assert_snapshot!(positions.map(|args| nim(args, "").succeeds()).join("\n---\n"));
}

#[test]
fn huge_piles_are_answered_or_refused() {
    let json = nim("--json 18446744073709551615 6", "").json();
    assert_eq!(json["winning_moves"], serde_json::json!([{ "pile": 1, "take": u64::MAX - 6 }]));
    assert_eq!(nim("--json --normal --take 1,2,3 18446744073709551615", "").json()["winning_moves"][0]["take"], 3);
    nim("--take 1,2 18446744073709551615", "").refuses(&["too large"]);
    nim("--take 0 5", "").refuses(&["from 1 to 1000"]);
    nim("-3", "").refuses(&["-3"]);
}

#[test]
fn a_mistyped_move_is_asked_again_and_the_machine_keeps_its_win() {
    let game = nim("play 2 2", "what\n3 1\n1 9\n1,1\n1 1\n").succeeds();
    assert!(game.matches("Your move").count() == 5 && game.ends_with("The machine wins.\n"), "{game}");
    assert!(nim("play --first machine --second machine", "").succeeds().ends_with("Player 2 wins.\n"));
}
