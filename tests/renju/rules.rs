//! Fives and forbidden points.

use fastrand::Rng;
use ludologic::renju::{Board, Colour, Ending, Foul, Rule};

use crate::{
    RULES, board,
    naive::{Naive, cell},
    point, points, random_board,
};

/// Black's stones, with White's out of the way.
fn black(rule: Rule, stones: &str) -> Board {
    let whites = "a1 c1 e1 g1 i1 k1 m1 o1 a15 c15".split(' ');
    board(rule, &stones.split(' ').zip(whites).map(|(black, white)| format!("{black} {white} ")).collect::<String>())
}

#[test]
fn the_verdict_on_a_point_follows_the_federations_rules() {
    let foul = |foul| Some(Ending::Foul(foul));
    let cases = [
        ("g8 i8 h7 h9", foul(Foul::DoubleThree)),
        ("g8 i8 h7 h9 d8 l8", None),
        ("f8 i8 h7 h9 g5 g6 g7", None),
        ("g4 g5 g6 g7 f8 i8 h7 h9", None),
        ("e8 f8 i8 k8 l8", foul(Foul::DoubleFour)),
        ("e8 f8 g8 i8 j8", foul(Foul::Overline)),
        ("e8 f8 g8 i8 j8 h4 h5 h6 h7", Some(Ending::Five(Colour::Black))),
    ];
    for (stones, ending) in cases {
        let mut board = black(Rule::Renju, stones);
        board.play(point("h8")).unwrap();
        assert_eq!(board.ending(), ending, "{stones}");
    }
}

#[test]
fn six_in_a_row_depends_on_the_rule() {
    let endings = RULES.map(|rule| {
        let mut board = black(rule, "e8 f8 g8 i8 j8");
        board.play(point("h8")).unwrap();
        board.ending()
    });
    assert_eq!(endings, [Some(Ending::Foul(Foul::Overline)), None, Some(Ending::Five(Colour::Black))]);
}

#[test]
fn every_move_of_crowded_boards_ends_as_the_definitions_say() {
    let mut fouls = Vec::new();
    for seed in 0..400 {
        let (mut rng, rule) = (Rng::with_seed(seed), RULES[(seed as usize % 6).saturating_sub(3)]);
        let size = rng.usize(7..12);
        let mut board = random_board(rule, size, rng.usize(size..size * size / 2), &mut rng);
        let (mut naive, mover, forbidden) = (Naive::new(&board), board.mover(), board.forbidden());
        for point in points(size) {
            if board.stone(point).is_some() {
                continue;
            }
            let foul = naive.foul(cell(point));
            assert_eq!(
                forbidden.iter().find(|entry| entry.0 == point).map(|entry| entry.1),
                foul,
                "{point} on {board:?}"
            );
            let five = naive.makes_five(cell(point), mover).then_some(Ending::Five(mover));
            board.play(point).unwrap();
            assert_eq!(board.ending(), five.or(foul.filter(|_| mover == Colour::Black).map(Ending::Foul)), "{board:?}");
            board.undo();
            fouls.extend(foul);
        }
    }
    for kind in [Foul::Overline, Foul::DoubleFour, Foul::DoubleThree] {
        assert!(fouls.iter().filter(|&&foul| foul == kind).count() > 10, "{kind}");
    }
}
