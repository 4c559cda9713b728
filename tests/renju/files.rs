//! Files of games.

use std::{cmp::Ordering, io::Write};

use ludologic::renju::{Games, Rule, Transcript, parse_moves};

use crate::common::{Scratch, mutations};

const SAME_GAME: [&str; 10] = [
    "h8 i9 g10",
    "\u{feff}My game\r\n\r\n? H8, I9, G10,,\r\n",
    "1. h8 i9 2.g10",
    "h8i9g10",
    "0,0, 1,-1, -1,-2",
    "# renju 15x15\n?\th8=50;i9=48;g10",
    "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,12\r\n7,6\r\nA.zip\r\nB.zip\r\n-1\r\n",
    "(;GM[4]C[a \\] and a ) too];B[hh]\n(;W[ig];B[gf])(;W[aa]))",
    "<?xml version=\"1.0\"?><database><games><game id=\"1\"><move>h8 i9 g10</move></game></games></database>",
    r#"{"version":1,"rule":"renju","size":15,"players":["",""],"winner":null,"moves":["h8","i9","g10"],"thoughts":[null,null,null]}"#,
];

fn only(text: &str) -> Result<Transcript, String> {
    let scratch = Scratch::new();
    Games::load(scratch.file("game", text), Rule::Renju)
        .and_then(|games| games.pick(None))
        .map_err(|fault| fault.to_string())
}

#[test]
fn every_format_gives_the_same_game() {
    for text in SAME_GAME {
        let game = only(text).unwrap();
        assert_eq!(
            (game.moves, game.size, game.rule, game.result),
            (parse_moves("h8 i9 g10").unwrap(), 15, Rule::Renju, None),
            "{text}"
        );
    }
}

#[test]
fn rules_sizes_and_results_are_read() {
    let cases = [
        ("# Standard, 19x19\nW s19", (Rule::Standard, 19, Some(Ordering::Less))),
        ("Piskvorky 20x20, 0:0, 0\n20,20,0\n-1\n0,Freestyle1", (Rule::Freestyle, 20, Some(Ordering::Equal))),
        ("(;SZ[9]RE[B+R];B[ee])", (Rule::Renju, 9, Some(Ordering::Greater))),
        (
            r#"<a><rule id="7" name="Gomoku - Swap2"/><game rule="7" bresult="0.5"/></a>"#,
            (Rule::Standard, 15, Some(Ordering::Equal)),
        ),
        ("W a1 b1 a2 b2 a3 b3 a4 b4 a5", (Rule::Renju, 15, Some(Ordering::Greater))),
    ];
    for (text, expected) in cases {
        let game = only(text).unwrap();
        assert_eq!((game.rule, game.size, game.result), expected, "{text}");
        assert_eq!(only(&game.to_string()).unwrap(), game);
    }
}

#[test]
fn a_fault_is_named() {
    let cases = [
        ("\n\nh8 i9 z99", "game:3:7: `z99` is no point"),
        ("h8 i9 h8", "move 3, h8, is taken"),
        ("h8 q3", "off the 15x15 board"),
        ("a1 b1 a2 b2 a3 b3 a4 b4 a5 b5", "comes after the end"),
        ("h8 i9\nh7 i6", "holds 2 games"),
        ("Piskvorky 30x30, 0:0, 0", "size 30 is not supported"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n9;x\n7,7,0", "game:3:1: `9;x` is no move"),
        ("(;B[hh];B[ii])", "move 2 of a game is `B[ii]`"),
        ("(;B[hh];W[i", "ends in the middle"),
        ("<games><game>", "no .rif file"),
        (&"<a>".repeat(100_000), "nested deeper"),
    ];
    for (text, cause) in cases {
        let fault = only(text).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn bad_games_are_skipped_and_counted_even_in_a_packed_file() {
    let (scratch, mut packer) = (Scratch::new(), flate2::write::GzEncoder::new(Vec::new(), Default::default()));
    packer.write_all(b"B h8 i9\nW h8 h8\nD h8 oops\nW h7\n").unwrap();
    let games = Games::load(scratch.file("games.txt.gz", packer.finish().unwrap()), Rule::Renju).unwrap();
    assert_eq!((games.good.len(), games.skipped, games.faults.len()), (2, 2, 2));
}

#[test]
fn whatever_is_read_can_be_played() {
    let texts = SAME_GAME.iter().flat_map(|text| mutations(text, 500));
    let games: Vec<_> =
        texts.filter_map(|text| Games::parse(&text, Rule::Renju).ok()).flat_map(|games| games.good).collect();
    assert!(games.len() > 500 && games.iter().all(|game| game.board().is_ok()));
}
