//! Where the three rule sets differ.

use ludologic::{
    grid::Cell,
    tron::{
        Board, Game,
        Move::{self, *},
        Rules,
    },
};

use crate::board;

fn after(rules: Rules, rows: &str, steps: &[&[Move]]) -> Game {
    let mut game = Game::new(rules, board(rows));
    steps.iter().for_each(|moves| game.play(&moves.iter().copied().map(Some).collect::<Vec<_>>()));
    game
}

#[test]
fn the_course_favours_by_seat() {
    assert_eq!(after(Rules::Course, "1.2", &[&[Right, Left]]).ranks(), [1, 2], "the lower seat gets the cell");
    assert_eq!(after(Rules::Course, "12", &[&[Right, Left]]).ranks(), [2, 1], "the lower seat dies first and vanishes");
    assert_eq!(after(Rules::Course, "1.2", &[&[Up, Up]]).ranks(), [2, 1], "the higher seat dies later");
}

#[test]
fn the_contest_has_draws() {
    for (rows, moves) in [("1.2", [Right, Left]), ("12", [Right, Left]), ("1.2", [Up, Up])] {
        assert_eq!(after(Rules::Google, rows, &[&moves]).ranks(), [1, 1]);
    }
    assert_eq!(after(Rules::Google, "12.", &[&[Right, Right]]).ranks(), [2, 1], "a cell just left is a wall");
}

#[test]
fn codingame_moves_in_turn_and_skips_the_dead() {
    let game = after(Rules::Codingame, "1.2.3|.....", &[&[Right], &[Left], &[Down]]);
    assert_eq!((game.to_move(), game.round(), game.ranks()), (vec![0], 2, vec![1, 3, 1]));
    let game = after(Rules::Codingame, "1.2.3|.....", &[&[Right], &[Left], &[Down], &[Right]]);
    assert_eq!((game.to_move(), game.head(0)), (vec![2], Cell::new(2, 0)));
}

#[test]
fn dead_trails_vanish_except_in_the_contest() {
    for (rules, vanishes) in [(Rules::Course, true), (Rules::Google, false)] {
        let game = after(rules, "1.2.3|.....|.....", &[&[Down; 3], &[Down, Up, Down]]);
        assert_eq!([0, 1].map(|y| game.free().contains(Cell::new(2, y))), [vanishes; 2]);
    }
}

#[test]
fn the_course_seats_players_in_the_corners() {
    let starts = |players| Board::standard(Rules::Course, players, None, 0).unwrap().starts().to_vec();
    assert_eq!(starts(2), [[1, 1], [62, 38]].map(Cell::from));
    assert_eq!(starts(4), [[1, 1], [1, 38], [62, 1], [62, 38]].map(Cell::from));
}
