//! `tron-asp` as a user runs it.

use ludologic::tron::{Protocol, Random, Record, run_bot};

use crate::{
    PROGRAM,
    common::{Scratch, files, mutations, run},
    tron,
};

const GUESS: &str = "{ move(D) : option(D) } = 1.\n";

#[test]
fn explanations() {
    let encoding =
        tron(&["--encoding", "encodings/attack.lp", "--explain", "--rules", "google", "--size", "9x8", "--seed", "3"]);
    insta::assert_snapshot!("encoding", encoding.succeeds());
    let palkia =
        tron(&["--strategy", "palkia", "--explain", "--map", "maps/tron/four-rooms.txt", "--players", "4"]).succeeds();
    insta::assert_snapshot!("palkia", palkia.split("round 13,").next().unwrap());
}

#[test]
fn the_json_replays_to_its_result_and_depends_only_on_the_seed() {
    for rules in ["course", "codingame", "google"] {
        let game = |seed| {
            tron(&[
                "--rules",
                rules,
                "--size",
                "16x12",
                "--players",
                "3",
                "--opponent",
                "random",
                "--seed",
                seed,
                "--json",
            ])
            .succeeds()
        };
        let record: Record = serde_json::from_str(&game("1")).unwrap();
        let (end, _) = record.replay().last().unwrap();
        assert!(end.to_move().is_empty() && end.ranks() == record.ranks && record.players.len() == 3);
        assert!(game("1") == game("1") && game("1") != game("2"));
    }
}

#[test]
fn a_swapped_module_is_the_one_consulted() {
    let scratch = Scratch::new();
    let mine = scratch.file("mine.lp", GUESS);
    assert!(
        tron(&["--module", &format!("survive={mine}"), "--explain", "--size", "8"])
            .succeeds()
            .contains("mine.lp: a tie")
    );
    tron(&["--module", &format!("approach={mine}")]).refuses(&["mine.lp", "waypoint/2"]);
}

#[test]
fn every_shipped_encoding_passes_the_check_and_so_does_one_in_parts() {
    for path in files("encodings", "lp").into_iter().filter(|path| !path.ends_with("bomberland.lp")) {
        assert!(tron(&["check", path.to_str().unwrap()]).succeeds().contains("fine"));
    }
    let scratch = Scratch::new();
    scratch.file("guess.lp", GUESS);
    let main =
        scratch.file("main.lp", "\u{feff}% é\r\n#include \"guess.lp\".\r\n:~ move(D),\u{a0}exits(D,N). [N@1]\r\n");
    assert!(tron(&["check", &main]).succeeds().contains("option/1, exits/2"));
}

#[test]
fn bad_encodings_exit_with_two_and_name_the_file() {
    let scratch = Scratch::new();
    let mistakes: [(&str, &[&str]); 6] = [
        ("move(D) :- option(D", &["bad.lp:2:"]),
        ("move(D) :- rom(D,_).", &["bad.lp:1:12", "room/2"]),
        ("move(up). :- move(up).", &["no answer set", "round 1", "option("]),
        ("move(D) :- option(D), 1 > 2.", &["holds none", "round 1"]),
        ("move(north).", &["move(north) is illegal", "option("]),
        ("move(up). f(1). #external e(X) : f(X). [X\\2]", &["crashed clingo"]),
    ];
    for (text, words) in mistakes {
        let file = scratch.file("bad.lp", text);
        tron(&["--encoding", &file]).refuses(&[words, &["bad.lp"]].concat());
        tron(&["check", &file]).refuses(words);
    }
}

#[test]
fn a_bot_plays_over_either_protocol_as_it_does_in_person() {
    // With no ties, the seed makes no difference.
    let scratch = Scratch::new();
    let rules =
        ":~ move(D), territory(D,N). [-N@3] :~ move(D), not heading(D). [1@2] :~ move(D), leads_to(D,X,Y). [64*Y+X@1]";
    let file = scratch.file("steady.lp", format!("{GUESS}{rules}"));
    for (protocol, players) in [("codingame", "4"), ("google", "2")] {
        let moves = |opponent: &str| {
            tron(&["--rules", protocol, "--players", players, "--opponent", opponent, "--json"]).json()["moves"].take()
        };
        assert_eq!(moves(&format!("'{PROGRAM}' bot --protocol {protocol} --encoding '{file}' --seed 9")), moves(&file));
    }
}

const CODINGAME: &str = "3 1\n1 0 2 0\n0 0 0 0\n9 9 9 9\n3 1\n-1 -1 -1 -1\n0 0 0 1\n9 9 9 8\n";
const GOOGLE: &str = "4 3\n####\n#1 #\n##2#\n\r\n4 3\r\n####\r\n#12#\r\n####\r\n";

#[test]
fn a_bot_answers_to_the_letter_and_ends_with_its_input() {
    let bot = |protocol, input| run(PROGRAM, &["bot", "--protocol", protocol], input);
    assert!(bot("codingame", CODINGAME).succeeds().starts_with("DOWN\n"));
    assert_eq!(bot("google", GOOGLE).succeeds(), "2\n1\n");
    bot("codingame", "2 0\n1 1 1 1\n40 1 40 1\n").refuses(&["line 3", "off the 30 by 20 board"]);
    bot("google", "4 3\n####\n").refuses(&["middle of a turn"]);
}

#[test]
fn damaged_input_never_panics_a_bot() {
    for (protocol, input) in [(Protocol::Codingame, CODINGAME), (Protocol::Google, GOOGLE)] {
        let refused = mutations(input, 3000)
            .filter(|input| run_bot(protocol, &mut Random, 0, input.as_bytes(), Vec::new()).is_err());
        assert!((1000..3000).contains(&refused.count()));
    }
}

#[test]
#[cfg(unix)]
fn a_faulty_opponent_forfeits() {
    for (command, fault) in [("false", "ended without an answer"), ("yes", "answered `y`")] {
        assert!(
            tron(&["--opponent", command, "--rules", "google"])
                .succeeds()
                .contains(&format!("forfeited in round 1: `{command}` {fault}"))
        );
    }
    tron(&["--opponent", "palkai"]).refuses(&["`palkai` is no player"]);
}

#[test]
#[ignore = "needs clingo"]
fn the_stock_clingo_gives_the_same_answer_from_dumped_facts() {
    let scratch = Scratch::new();
    for (path, round) in itertools::iproduct!(
        files("encodings", "lp").into_iter().filter(|path| !path.ends_with("bomberland.lp")),
        [1, 2, 5]
    ) {
        let args = [
            "--encoding",
            path.to_str().unwrap(),
            "--rules",
            "codingame",
            "--size",
            "12",
            "--players",
            "3",
            "--seat",
            "1",
        ];
        let facts =
            scratch.file("facts.lp", tron(&[&args[..], &["--dump-facts", &round.to_string()]].concat()).succeeds());
        let played = tron(&[&args[..], &["--json"]].concat()).json()["moves"][3 * (round - 1)]["move"].take();
        let stock = run("clingo", &[args[1], &facts, "--quiet=1"], "");
        assert!(
            stock.stdout.contains(&format!("move({})", played.as_str().unwrap())) && stock.stderr.is_empty(),
            "{path:?} {stock:?}"
        );
    }
}
