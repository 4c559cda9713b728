//! Training and self-play.

use std::{
    fs, panic,
    sync::{Arc, LazyLock},
};

use ludologic::{
    renju::{Board, Engine, Network, Progress, Rule, Training, Transcript, random_opening},
    search::Budget,
};

use crate::{common::Scratch, play, renju};

/// A network without blocks, which is quick even in a debug build.
const PLAIN: &str = "tests/stored/renju-weights-1.json";

/// Quick games of that network.
static GAMES: LazyLock<Vec<Transcript>> = LazyLock::new(|| {
    let network = Arc::new(Network::load(PLAIN).unwrap());
    let game = |seed| {
        let mut engines = [(); 2].map(|()| Engine::new(network.clone(), Budget::Nodes(1)));
        let start = random_opening(&Board::new(Rule::Renju, 11).unwrap(), &network, seed);
        play(&start, engines.each_mut().map(|engine| engine as _)).transcript()
    };
    (0..150).map(game).collect()
});

#[test]
fn training_predicts_held_out_moves_better_and_resumes_to_the_same_weights() {
    let (scratch, start) = (Scratch::new(), Network::random(0));
    let training = Training { epochs: 3, rate: 0.03, seed: 0, checkpoint: None };
    let (_, before) = Training { epochs: 0, ..training.clone() }.run(&start, &GAMES, |_| {}).unwrap();
    let (whole, after) = training.run(&start, &GAMES, |_| {}).unwrap();
    assert!(before.positions > 100 && after.policy_loss < 0.85 * before.policy_loss, "{before:?} {after:?}");

    let resumable = Training { checkpoint: Some(scratch.path("state").into()), ..training };
    let interrupt = |progress: Progress| assert!(!matches!(progress, Progress::Epoch(2, _)), "interrupted on purpose");
    assert!(panic::catch_unwind(|| resumable.run(&start, &GAMES, interrupt)).is_err());
    // Without blocks, a checkpoint of version 1 differs only in that number.
    let state = fs::read_to_string(scratch.path("state")).unwrap();
    assert!(state.starts_with(r#"{"version":2,"#));
    fs::write(scratch.path("state"), state.replacen(":2,", ":1,", 1)).unwrap();
    let mut epochs = Vec::new();
    let (resumed, _) = resumable
        .run(&start, &GAMES, |progress| {
            if let Progress::Epoch(epoch, _) = progress {
                epochs.push(epoch)
            }
        })
        .unwrap();
    assert_eq!((epochs, resumed.fingerprint()), (vec![3], whole.fingerprint()));
    assert!(resumable.run(&start, &GAMES[1..], |_| {}).unwrap_err().to_string().contains("other games"));
}

#[test]
fn train_counts_bad_games_and_writes_weights_that_play() {
    let (scratch, text) = (Scratch::new(), GAMES[..20].iter().map(Transcript::to_string).collect::<String>());
    let (games, weights) = (scratch.file("games.txt", text + "B a1 a1\n"), scratch.path("mine.json"));
    let told = renju(&["train", &games, "--epochs", "1", "-o", &weights]);
    assert!(
        told.status == 0 && told.stderr.contains("20 games read, 1 skipped") && told.stderr.contains("a1, is taken"),
        "{told:?}"
    );
    renju(&["train", &games, "-o", &weights]).refuses(&["exists", "--force"]);
    assert!(renju(&["game", "--black", &weights, "--nodes", "5", "--size", "9"]).succeeds().contains("mine.json"));

    let text = fs::read_to_string(&weights).unwrap();
    for (damaged, cause) in [
        (text.replacen('[', "[0,", 1), "damaged"),
        (text.replacen(":2,", ":3,", 1), "version 3"),
        (text.replacen("\"exploration\":0.85", "\"exploration\":-1", 1), "`exploration` must be from"),
        (text[..99].into(), "not a file of Renju weights"),
    ] {
        renju(&["bot", "--weights", &scratch.file("bad.json", damaged)]).refuses(&["bad.json", cause]);
    }
}

#[test]
fn self_play_keeps_only_a_network_that_wins_and_resumes_without_replaying() {
    let scratch = Scratch::new();
    let (mut weights, read) = (Vec::new(), |name: &str| fs::read(scratch.path(name)).unwrap());
    Network::random(0).write(&mut weights).unwrap();
    let (start, games) = (
        scratch.file("random.json", &weights),
        scratch.file("games.txt", GAMES.iter().map(Transcript::to_string).collect::<String>()),
    );
    let run = |folder: &str, epochs: &str| {
        let options = ["--games", "5", "--nodes", "2", "--size", "11", "--match-games", "30", "--rate", "0.03"];
        renju(
            &[&["selfplay", &scratch.path(folder), &games, "--weights", &start, "--epochs", epochs], &options[..]]
                .concat(),
        )
        .stderr
    };
    assert!(run("idle", "0").contains("is dropped") && read("idle/best.json") == weights);
    assert!(
        run("taught", "4").contains("replaces the old") && read("taught/best.json") == read("taught/candidate-1.json")
    );

    let (results, again) = (read("taught/match-1.jsonl"), run("taught", "4"));
    assert!(
        again.contains("replaces the old") && !again.contains("epoch") && read("taught/match-1.jsonl") == results,
        "{again}"
    );
}

#[test]
fn shards_of_self_play_make_the_games_and_the_network_of_one_run() {
    let scratch = Scratch::new();
    let run = |folder: &str, shard: &[&str]| {
        let options =
            ["--games", "130", "--nodes", "2", "--size", "7", "--match-games", "0", "--epochs", "1", "--mixed"];
        renju(&[&["selfplay", &scratch.path(folder), "--weights", PLAIN], &options[..], shard].concat()).stderr
    };
    run("whole", &[]);
    assert!(run("first", &["--shard", "1/2"]).contains("lacks 1 file"));
    run("second", &["--shard", "2/2"]);
    fs::copy(scratch.path("second/games-1-0002.txt"), scratch.path("first/games-1-0002.txt")).unwrap();
    assert!(run("first", &["--shard", "1/2"]).contains("replaces the old"));
    let [whole, joined] =
        ["whole", "first"].map(|folder| fs::read(scratch.path(&format!("{folder}/best.json"))).unwrap());
    assert!(whole == joined && whole != fs::read(scratch.path("whole/start.json")).unwrap());
}

#[test]
fn new_blocks_change_nothing_until_they_are_trained() {
    let (plain, start) = (Network::load(PLAIN).unwrap(), crate::board(Rule::Renju, "h8 i9 j6"));
    let grown = plain.grown(2, 0);
    assert_eq!((plain.blocks(), grown.blocks()), (0, 2));
    let [before, after] = [plain, grown].map(|network| Engine::new(network.into(), Budget::Nodes(1)).policy(&start));
    assert_eq!(before, after);
}

#[test]
fn tune_writes_the_same_weights_with_other_constants() {
    let (scratch, shipped) = (Scratch::new(), Network::shipped());
    let output = scratch.path("tuned.json");
    renju(&["tune", "--games", "20", "--nodes", "10", "--size", "11", "-o", &output]).succeeds();
    let tuned = Network::load(&output).unwrap();
    assert_ne!(tuned.search(), shipped.search());
    assert_eq!(tuned.searching_with(*shipped.search()).unwrap().fingerprint(), shipped.fingerprint());
    renju(&["tune", "-o", &output]).refuses(&["exists"]);
}
