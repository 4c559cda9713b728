//! What holds of all the programs: their manuals, their completions, and their ends by force.
#![cfg(unix)]

mod common;

use std::{
    env, fs,
    os::unix::fs::symlink,
    path::Path,
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use common::{Run, Scratch, files, run};

const PROGRAMS: [&str; 6] = ["ludologic", "hitman-solve", "tron-asp", "nim-solve", "bomberland-bot", "renju-play"];

fn path() -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_hitman-solve")).parent().unwrap().display();
    format!("{programs}:{}", env::var("PATH").unwrap())
}

/// Runs a script in `scratch`, with our programs on the path.
fn shell(scratch: &Scratch, script: &str) -> Run {
    run("env", &["-C", &scratch.path(""), &format!("PATH={}", path()), "bash", "-ec", script], "")
}

/// Runs all the `sh` blocks of a page, in order, in a folder that looks like a checkout.
fn follow(page: &Path) -> String {
    // Debug builds stand in for release builds, and `cargo test` is what is running.
    const CARGO: &str = r#"cargo() { case "$*" in
        "run --release -- "*) hitman-solve "${@:4}";; "run --release --example "*) command cargo build -q --manifest-path "$ROOT/Cargo.toml" --example "$4"; "$EXAMPLES/$4" "${@:6}";;
        test) ;; "run --release --bin ludologic -- "*) ludologic "${@:6}";; *) false;; esac; }"#;
    let (scratch, text) = (Scratch::new(), fs::read_to_string(page).unwrap());
    for folder in ["encodings", "examples", "maps", "weights"] {
        symlink(fs::canonicalize(folder).unwrap(), scratch.path(folder)).unwrap();
    }
    let blocks: String = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    let root = env!("CARGO_MANIFEST_DIR");
    let examples = Path::new(env!("CARGO_BIN_EXE_hitman-solve")).with_file_name("examples");
    let told = shell(&scratch, &format!("ROOT='{root}'; EXAMPLES='{}'; {CARGO}\n{blocks}", examples.display()));
    assert_eq!(told.status, 0, "{page:?}: {}", told.stderr);
    told.stdout
}

#[test]
#[ignore = "needs GNU parallel and Python"]
fn every_command_in_the_manuals_works() {
    use rayon::prelude::*;
    let pages =
        files("docs", "md").into_iter().chain(["README.md".into()]).filter(|page| !page.ends_with("tutorial.md"));
    assert!(pages.par_bridge().filter(|page| !follow(page).is_empty()).count() > 10);
}

#[test]
fn each_step_of_the_tutorial_measures_as_it_says() {
    let (told, text) = (follow(Path::new("docs/tutorial.md")), fs::read_to_string("docs/tutorial.md").unwrap());
    let rows = told.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let scores: Vec<_> = rows
        .filter(|row| row.len() > 6 && row[0] == "mine.lp")
        .map(|row| format!("{} wins, {} draws and {} losses", row[1], row[2], row[3]))
        .collect();
    assert!(scores.len() == 3 && scores.iter().all(|score| text.contains(score)), "{scores:?}");
    assert!(told.contains("mine.lp is stronger than starter.lp.\n"));
    assert!(told.contains("FAILED  tests/cornered.json") && told.ends_with("1 of 1 test passed.\n"), "{told}");
}

#[test]
fn every_program_has_help_with_examples_and_completions() {
    let scratch = Scratch::new();
    for program in PROGRAMS {
        assert!(shell(&scratch, &format!("{program} --help")).succeeds().contains("Examples:"));
        let completes =
            format!("source <({program} completions bash); complete -p {program}; {program} completions fish");
        assert!(shell(&scratch, &completes).succeeds().contains(&format!("complete -c {program}")));
    }
}

/// Starts a command again and again and ends it by a signal at a random moment, until it finishes first.
fn harass(scratch: &Scratch, command: &str) -> usize {
    let mut rng = fastrand::Rng::with_seed(0);
    let finishes = |&attempt: &u64| {
        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("exec {command}")]).env("PATH", path()).current_dir(scratch.path(""));
        let mut child = shell.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(Duration::from_millis(rng.u64(..20 + 40 * attempt)));
        run("sh", &["-c", &format!("kill -{} {}", ["KILL", "TERM"][attempt as usize % 2], child.id())], "");
        let status = child.wait().unwrap();
        assert!(status.code().is_none_or(|code| code == 0), "{command}: {status}");
        status.success()
    };
    (0..).find(finishes).unwrap() as usize
}

const ARENA: &str = "tron-asp arena survive starter --size 12 --games 30 --json --results";
/// A network without blocks is quick even in a debug build.
const SELF_PLAY: &str = concat!(
    "renju-play selfplay --games 150 --nodes 5 --size 9 --epochs 4 --match-games 4 --weights '",
    env!("CARGO_MANIFEST_DIR"),
    "/tests/stored/renju-weights-1.json'"
);

fn score(scratch: &Scratch, results: &str) -> serde_json::Value {
    shell(scratch, &format!("{ARENA} {results}")).json()["rows"][0]["against"].take()
}

#[test]
fn an_arena_and_a_trainer_that_are_killed_at_random_end_with_the_same_results() {
    let scratch = Scratch::new();
    assert!(harass(&scratch, &format!("{ARENA} killed.jsonl")) > 0);
    assert_eq!(fs::read_to_string(scratch.path("killed.jsonl")).unwrap().lines().count(), 31);
    assert_eq!(score(&scratch, "killed.jsonl"), score(&scratch, "whole.jsonl"));

    assert!(harass(&scratch, &format!("{SELF_PLAY} killed")) > 0);
    shell(
        &scratch,
        &format!("{SELF_PLAY} whole; for file in candidate-1 best; do cmp {{whole,killed}}/$file.json; done"),
    )
    .succeeds();
}

#[test]
fn a_full_disk_is_reported_and_loses_nothing() {
    let scratch = Scratch::new();
    let with_room =
        |kilobytes: usize, command: &str| shell(&scratch, &format!("trap '' XFSZ; ulimit -f {kilobytes}; {command}"));
    with_room(2, &format!("{ARENA} cut.jsonl")).refuses(&["cut.jsonl", "too large"]);
    assert_eq!(score(&scratch, "cut.jsonl"), score(&scratch, "whole.jsonl"));

    with_room(200, &format!("{SELF_PLAY} run")).refuses(&["checkpoint", "too large"]);
    assert_eq!(shell(&scratch, "ls -A run").succeeds(), "games-1-0001.txt\ngames-1-0002.txt\nstart.json\n");
    shell(&scratch, &format!("{SELF_PLAY} run")).succeeds();
}

#[test]
fn not_even_a_bots_own_children_outlive_a_kill() {
    let scratch = Scratch::new();
    // The grandchild holds the pipe open, so `cat` ends only when it does.
    let bot = scratch.script("bot", "(echo started; exec sleep 600) > alive & wait");
    let script = format!(
        "mkfifo alive; tron-asp --opponent {bot} --time-limit 600000 & exec < alive; read line; kill -KILL $!; timeout 60 cat"
    );
    shell(&scratch, &script).succeeds();
}

#[test]
fn a_file_past_the_limit_is_refused_under_a_cap_on_memory() {
    let scratch = Scratch::new();
    let readers = [
        "ludologic sat",
        "ludologic asp",
        "hitman-solve",
        "hitman-solve replay",
        "tron-asp --map",
        "tron-asp check",
        "tron-asp replay",
        "tron-asp merge",
        "bomberland-bot simulate",
        "bomberland-bot replay",
        "renju-play replay",
        "renju-play bot --weights",
    ];
    for reader in readers {
        shell(&scratch, &format!("ulimit -v 500000; {reader} /dev/zero")).refuses(&["/dev/zero"]);
    }
    for reader in ["hitman-solve agent", "tron-asp bot --protocol google", "renju-play bot"] {
        shell(&scratch, &format!("ulimit -v 500000; {reader} < /dev/zero")).refuses(&["limit"]);
    }
}
