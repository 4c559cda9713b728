//! The Gomocup protocol, from both ends.

use itertools::Itertools;
use ludologic::{
    renju::{Engine, Network, Rule, run_bot},
    search::Budget,
};

use crate::{
    PROGRAM,
    common::{Scratch, mutations, run},
    renju,
};

/// The replies to commands that have `|` between them, without the remarks.
fn replies(commands: &str) -> Vec<String> {
    let (engine, mut output) = (Engine::new(Network::shipped(), Budget::Nodes(20)), Vec::new());
    run_bot(engine, Rule::Freestyle, commands.replace('|', "\r\n").as_bytes(), &mut output).unwrap();
    String::from_utf8(output).unwrap().lines().filter(|line| !line.starts_with("MESSAGE")).map(String::from).collect()
}

const FORBIDDEN: &str = "YXBOARD|6,7,1|0,0,2|8,7,1|0,2,2|7,6,1|0,4,2|7,8,1|0,6,2|DONE|YXSHOWFORBID";

#[test]
fn a_game_is_started_played_and_taken_back() {
    assert_eq!(
        replies("INFO colour red|start 15 15||BEGIN|TAKEBACK 7,7|BEGIN|RESTART|BOARD|DONE|END|ABOUT"),
        ["OK", "7,7", "OK", "7,7", "OK", "7,7"]
    );
    assert!(replies("ABOUT")[0].starts_with("name=\"ludologic\", version="));
}

#[test]
fn the_stones_are_ours_and_theirs_in_any_order_and_number() {
    let four = "3,0,F|0,0,F|1,0,F|2,0,F";
    for stones in [four.replace('F', "1"), four.replace('F', "2"), four.replace('F', "2") + "|9,9,1|19,19,1|5,9,1"] {
        assert_eq!(replies(&format!("START 20|BOARD|{stones}|DONE")), ["OK", "4,0"], "{stones}");
    }
}

#[test]
fn forbidden_points_are_shown_under_renju_only() {
    assert_eq!(
        replies(&format!("INFO rule 4|START 15|{FORBIDDEN}|INFO rule 0|YXSHOWFORBID")),
        ["OK", "FORBID 0707.", "FORBID ."]
    );
}

#[test]
fn what_cannot_be_done_is_said_at_once_and_the_engine_goes_on() {
    let cases = [
        ("START 25", "ERROR a board of size 25 is not supported"),
        ("RECTSTART 15,20", "ERROR the size `15,20`"),
        ("BEGIN", "ERROR there is no board"),
        ("START 15|TURN 15,3", "ERROR `15,3` is no point"),
        ("START 15|BEGIN|TURN 7,7", "ERROR h8 is taken"),
        ("START 15|BOARD|1,1,3|2,2,1|DONE", "ERROR `1,1,3` is no stone"),
        ("START 15|INFO rule 8|BEGIN", "ERROR rule 8 is not supported"),
        ("SWAP3", "UNKNOWN"),
    ];
    for (commands, start) in cases {
        let replies = replies(&format!("{commands}|START 15"));
        assert!(replies[replies.len() - 2].starts_with(start) && replies[replies.len() - 1] == "OK", "{replies:?}");
    }
}

#[test]
fn the_time_that_is_left_limits_the_search() {
    for clock in ["timeout_turn 0", "time_left -5", "timeout_match 1"] {
        let told =
            run(PROGRAM, &["bot", "--move-ms", "600000"], &format!("START 15\nINFO {clock}\nTURN 7,7\n")).succeeds();
        assert!(told.contains("freestyle rule") && told.contains(" 0 simulations"), "{told}");
    }
}

/// The simulations of a bot with these options, for its answer to these commands.
fn simulations(options: &[&str], commands: &str) -> u64 {
    let told = run(PROGRAM, &[&["bot"], options].concat(), &commands.replace('|', "\n")).succeeds();
    let before = told.split_once(" simulation").unwrap().0;
    before.rsplit(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_tightest_limit_holds_wherever_it_comes_from() {
    let (many_nodes, long_turn) = ("INFO max_node 1000000000", "INFO timeout_turn 600000");
    let cases: [(&[&str], String, u64); 7] = [
        (&["--nodes", "600"], format!("{many_nodes}|{long_turn}"), 599),
        (&["--nodes", "1000000000"], format!("INFO max_node 30|{long_turn}"), 29),
        (&["--nodes", "1000000000"], "INFO timeout_turn 0".into(), 0),
        (&["--move-ms", "0"], format!("{many_nodes}|{long_turn}"), 0),
        (&[], format!("{many_nodes}|INFO time_left 1|INFO timeout_match 100000000"), 0),
        (&[], format!("{many_nodes}|INFO timeout_match 1|INFO time_left 100000000"), 0),
        (&[], format!("{many_nodes}|INFO timeout_match 100000000|INFO time_left 1|start 15 15"), 0),
    ];
    for (options, limits, expected) in cases {
        assert_eq!(simulations(options, &format!("START 15|{limits}|TURN 7,7|END")), expected, "{options:?} {limits}");
    }
    let commands = format!("START 15|{many_nodes}|INFO timeout_turn 0|TURN 7,7");
    assert!(simulations(&["--search", "alpha-beta"], &commands) < 1000);
}

#[test]
fn a_game_under_yixin_board_has_no_stray_line() {
    let setup = "info show_detail 1|yxshowinfo|START 15 15|INFO max_node -1|INFO hash_size 524288|INFO rule 2";
    let query = "yxquerydatabaseall|7,7|0,0|done";
    let first = "INFO time_left 100000000|yxhashclear|start 15 15|board|done|yxblockreset|yxblockpathreset";
    assert_eq!(
        replies(&format!("{setup}|{query}|{first}|{query}|start 15 15|{}|yxstop|end", FORBIDDEN.to_lowercase())),
        ["OK", "OK", "7,7", "OK", "FORBID 0707."]
    );
    assert_eq!(replies("START 15|yxblock|1,1|2,2|done|BEGIN"), ["OK", "UNKNOWN command `yxblock`", "7,7"]);
}

#[test]
fn a_stop_ends_only_the_search_before_it() {
    let endless = "START 15|INFO timeout_turn 2000000|TURN 7,7";
    assert!(simulations(&[], &format!("{endless}|yxstop")) < 100_000);
    assert!(simulations(&[], &format!("yxshowinfo|{endless}|end")) < 100_000);
    assert_eq!(simulations(&["--nodes", "50"], &format!("yxstop|{endless}")), 49);
}

#[test]
fn no_garbled_command_breaks_it() {
    let commands = format!(
        "INFO rule 4|INFO max_node 9|INFO max_memory 1|START 15|TURN 3,4|TAKEBACK 3,4|{FORBIDDEN}|TURN 9,9|END"
    );
    let answered = mutations(&commands.replace("max_node 9", "game_type 1"), 400)
        .filter(|commands| replies(commands).len() == 5)
        .count();
    assert!((1..400).contains(&answered));
}

#[test]
#[cfg(unix)]
fn renamed_for_a_manager_it_plays_in_our_arena_and_bad_engines_forfeit() {
    let scratch = Scratch::new();
    let brain = scratch.path("pbrain-ours");
    std::os::unix::fs::symlink(PROGRAM, &brain).unwrap();
    let bad = [
        scratch.script("rubbish", "echo OK; echo hello; cat"),
        scratch.script("repeats", "echo OK; yes 0,0"),
        scratch.script("hangs", "echo OK; sleep 60"),
    ];
    let forfeits = |other: &str, grace: &str| {
        let table = renju(&[
            "arena",
            "default",
            other,
            "--games",
            "2",
            "--size",
            "9",
            "--move-ms",
            "15",
            "--grace",
            grace,
            "--json",
        ])
        .json();
        table["rows"].as_array().unwrap().iter().map(|row| row["forfeits"].as_u64().unwrap()).collect_vec()
    };
    assert_eq!(forfeits(&brain, "60000"), [0, 0]);
    bad.iter().for_each(|engine| assert_eq!(forfeits(engine, "100"), [0, 2], "{engine}"));
}

#[test]
fn the_best_moves_are_listed_before_the_best_is_played() {
    let commands = "START 15\nYXBOARD\n7,7,1\n8,6,2\nDONE\nYXNBEST 8\nYXNBEST many\n";
    let told = run(PROGRAM, &["bot", "--nodes", "400"], commands).succeeds();
    let ranked = told.lines().filter_map(|line| line.strip_prefix("MESSAGE (")?.split([' ', ':']).nth(1)).collect_vec();
    assert!(ranked.len() == 8 && ranked.iter().all_unique(), "{told}");
    let best = crate::point(ranked[0]);
    assert!(told.contains(&format!("\n{},{}\nERROR `many` is no number", best.column(), 14 - best.row())), "{told}");
}

#[test]
fn swap2_proposes_three_stones_and_takes_the_better_colour() {
    let proposal = replies("INFO rule 1|START 15|SWAP2BOARD|DONE");
    assert_eq!(proposal[1].split(' ').unique().count(), 3);
    assert_eq!(replies(&format!("START 15|SWAP2BOARD|{}|DONE", proposal[1].replace(' ', "|"))).len(), 2);
    // Black has two stones together in the middle, or White has.
    assert_eq!(replies("START 15|SWAP2BOARD|7,7|0,0|8,7|DONE")[1], "SWAP");
    let kept = replies("START 15|swap2board|0,0|7,7|14,0|8,7|0,14|done|TURN 14,14");
    assert!(kept[1..].iter().all(|reply| reply.split(',').count() == 2) && kept.len() == 3, "{kept:?}");
    for bad in ["7,7|8,8", "7,7|7,7|1,1", "1,1|2,2|3,3|4,4|5,5|6,6", "7,7|x|1,1"] {
        assert!(replies(&format!("START 15|SWAP2BOARD|{bad}|DONE"))[1].starts_with("ERROR"), "{bad}");
    }
}

#[test]
fn the_manager_sets_the_threads_unless_the_user_has() {
    let told = |jobs: &str, asked: u32| {
        let commands = format!("START 15\nINFO thread_num {asked}\nTURN 7,7\n");
        run(PROGRAM, &["bot", "--nodes", "10", "--jobs", jobs], &commands).succeeds()
    };
    assert!(told("1", 3).contains("3 threads") && told("2", 1).contains("2 threads"));
}
