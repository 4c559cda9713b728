//! Files of games.

use std::{cmp::Ordering, io::Write};

use encoding_rs::{BIG5, GBK, SHIFT_JIS};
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

fn only(text: impl AsRef<[u8]>) -> Result<Transcript, String> {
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
        ("? a1 b1 a2 b2 a3 b3 a4 b4 a5", (Rule::Renju, 15, Some(Ordering::Greater))),
        ("A standard 9x9 trap\n# freestyle is easier\n# 19x19 19x19\nh8 # standard", (Rule::Renju, 15, None)),
        ("\"#FREESTYLE\",,\n# 9X9\ne5", (Rule::Freestyle, 9, None)),
        ("(;RU[1]RE[0-1];B[hh])", (Rule::Standard, 15, Some(Ordering::Less))),
        ("(;RU[4]RE[0];B[hh])", (Rule::Renju, 15, Some(Ordering::Equal))),
        ("(;RU[Standard Renju];B[hh])", (Rule::Renju, 15, None)),
        ("(;GM[1]SZ[15]KM[6.5]RU[Free-style];B[hh])", (Rule::Freestyle, 15, None)),
    ];
    for (text, expected) in cases {
        let game = only(text).unwrap();
        assert_eq!((game.rule, game.size, game.result), expected, "{text}");
        assert_eq!(only(game.to_string()).unwrap(), game);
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
        ("W a1 b1 a2 b2 a3 b3 a4 b4 a5", "records a win for White, which the renju rule contradicts"),
        ("(;RE[0];B[aa];W[ba];B[ab];W[bb];B[ac];W[bc];B[ad];W[bd];B[ae])", "records a draw"),
        ("<a><game bresult='0'><move>a1 b1 a2 b2 a3 b3 a4 b4 a5</move></game></a>", "records a win for White"),
        ("Piskvorky 15x15, 0:0, 0\n1,1\n2,1\n1,2\n2,2\n1,3\n2,3\n1,4\n2,4\n1,5\n-1\n0,Renju\n", "records a draw"),
        ("Piskvorky 15x15, 0:0, 0\n8,8,0\n-1\n1,Caro\n", "`caro` is no rule"),
        ("(;RU[8];B[hh])", "`RU[8]` is no rule"),
        ("(;GM[2]SZ[8];B[cd])", "another game"),
        ("(;SZ[19]KM[7.5]RE[B+R];B[pd])", "game of Go"),
        (&"a1".repeat(1 << 20), "line is longer"),
        (&"a1 ".repeat(401), "limit of 400 moves"),
        (&format!("{{{}", " ".repeat(5 << 20)), "limit of 4 MiB"),
        (&"B\n".repeat(1_000_001), "limit of 1000000 games"),
        (&format!("<a>{}", "<game/>".repeat(1_000_001)), "limit of 1000000 games"),
        (&"<a>".repeat(100_000), "nested deeper"),
    ];
    for (text, cause) in cases {
        let fault = only(text).unwrap_err();
        assert!(fault.contains(cause), "{fault}");
    }
}

#[test]
fn each_game_of_an_sgf_is_decoded_by_its_own_character_set() {
    // The last byte of each comment is that of a backslash.
    let games = [(SHIFT_JIS, "表"), (GBK, "誠"), (BIG5, "功")].map(|(encoding, comment)| {
        let text = format!("(;GN[{comment}]CA[{}];B[hh]C[{comment}];W[ii]C[ok];B[jj])", encoding.name());
        let bytes = encoding.encode(&text).0.into_owned();
        assert_eq!(only(&text).unwrap(), only(&bytes).unwrap());
        bytes
    });
    let scratch = Scratch::new();
    let games = Games::load(scratch.file("all.sgf", games.concat()), Rule::Renju).unwrap();
    assert_eq!(games.good.iter().map(|game| game.moves.len()).collect::<Vec<_>>(), [3, 3, 3]);
    assert!(only(SHIFT_JIS.encode("(;B[hh]C[表];W[ii])").0).unwrap_err().contains("character set"));
}

#[test]
fn a_file_that_is_cut_short_gives_no_other_move_or_rule() {
    let psq = "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n12,13,40\r\n10,11,7\r\nA.zip\r\nB.zip\r\n-1\r\n1,Standard\r\n";
    let whole = only(psq).unwrap();
    for length in 0..psq.len() {
        let Ok(game) = only(&psq[..length]) else { continue };
        assert!(whole.moves.starts_with(&game.moves), "{}", &psq[..length]);
        assert!(game.rule == whole.rule || !psq[..length].contains("-1\r\n1,"), "{}", &psq[..length]);
    }
    for text in &SAME_GAME[7..] {
        assert!((1..text.len()).all(|length| only(&text[..length]).is_err()), "{text}");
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
