//! What all programs share about their output, tried on `renju-play`.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    io,
    os::unix::fs::{PermissionsExt, symlink},
    path::Path,
};

use ludologic::{renju::Network, text};

use crate::{
    PROGRAM,
    common::{Scratch, run},
    renju,
};

#[test]
fn an_output_that_cannot_be_written_is_refused_before_the_work() {
    let scratch = Scratch::new();
    let (lost, folder, file) = (scratch.path("nodir/x"), scratch.path(""), scratch.file("file", "h8"));
    // Each of these would fail in its work too, with another message.
    let game = ["game", "--opening", "h8 h8", "--force", "--html"];
    let train = ["train", "missing.txt", "--force", "--output"];
    let merge = ["merge", "missing.jsonl", "--results"];
    for command in [&game[..], &train, &merge, &["merge", "missing.jsonl", "--html"]] {
        renju(&[command, &[&lost]].concat()).refuses(&["cannot write", "no folder"]);
        renju(&[command, &[&folder]].concat()).refuses(&["is a folder"]);
        renju(&[command, &[&scratch.path("new/")]].concat()).refuses(&["names a folder"]);
        renju(&[command, &[&format!("{file}/x")]].concat()).refuses(&["cannot write"]);
    }
    let arena = ["arena", "default", "blank", "--games", "2000000"];
    renju(&[&arena[..], &["--records", &file]].concat()).refuses(&["is a file"]);
    renju(&[&arena[..], &["--html", &lost]].concat()).refuses(&["no folder"]);
    renju(&[&arena[..], &["--html", &file, "--force", "--results", &file]].concat()).refuses(&["same file"]);
    renju(&["selfplay", &file, "missing.txt"]).refuses(&["is a file"]);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[test]
fn a_replaced_file_keeps_its_mode_and_its_links_and_is_never_half_written() {
    let scratch = Scratch::new();
    let (game, page, link) = (scratch.file("game", "h8"), scratch.file("page", "old"), scratch.path("link"));
    fs::set_permissions(&page, Permissions::from_mode(0o640)).unwrap();
    symlink("page", &link).unwrap();

    let fails = |out: &mut dyn io::Write| out.write_all(&[0; 100_000]).and(Err(io::Error::other("stopped")));
    assert!(text::save(Path::new(&link), true, fails).is_err());
    assert_eq!(fs::read_to_string(&page).unwrap(), "old");

    renju(&["replay", &game, "--html", &link, "--force"]).succeeds();
    assert!(Path::new(&link).is_symlink() && fs::read_to_string(&page).unwrap().contains("</html>"));
    assert_eq!(fs::metadata(&page).unwrap().permissions().mode() & 0o777, 0o640);

    fs::remove_file(&page).unwrap();
    renju(&["replay", &game, "--html", &link]).refuses(&["--force"]);
    renju(&["replay", &game, "--html", &link, "--force"]).succeeds();
    assert!(Path::new(&link).is_symlink() && Path::new(&page).is_file());
}

#[test]
fn self_play_refuses_weights_that_it_would_not_use() {
    let (scratch, mut weights) = (Scratch::new(), Vec::new());
    Network::random(0).write(&mut weights).unwrap();
    scratch.file("start.json", weights);
    renju(&["selfplay", &scratch.path(""), "--weights", "weights/renju.json"]).refuses(&["other weights"]);
}

#[test]
fn control_characters_of_names_and_contents_are_not_printed() {
    let (scratch, odd) = (Scratch::new(), "a\x1b[31m\x1b]0;b\x07\r\u{9b}\x7f");
    let record = serde_json::json!({"version": 1, "rule": "renju", "size": 15, "players": [odd, odd], "moves": [], "thoughts": []});
    let (record, bad) = (scratch.file("record", record.to_string()), scratch.file(odd, format!("h8 {odd}")));
    let commands: [&[&str]; 6] = [
        &["replay", &bad],
        &["replay", &record],
        &["replay", &record, "--json"],
        &["replay", &record, "--html", &bad],
        &["replay", &record, "--rule", odd],
        &["train", &bad, "--epochs", "0"],
    ];
    for command in commands {
        let told = run("env", &[&["CLICOLOR_FORCE=1", PROGRAM], command].concat(), "");
        let printed = told.stdout + &told.stderr;
        assert!(!printed.is_empty() && !printed.contains(|c: char| c.is_control() && c != '\n'), "{printed:?}");
    }
}

#[test]
fn our_own_colours_are_printed() {
    let told = run("env", &["-u", "NO_COLOR", "CLICOLOR_FORCE=1", env!("CARGO_BIN_EXE_hitman-solve")], "").succeeds();
    assert!(told.contains("\x1b[1m") && told.contains("\x1b[90m") && !told.contains("u{1b}"), "{told:?}");
}
