//! Training and self-play.

use std::{fs, panic, sync::LazyLock};

use ludologic::{
    renju::{Board, Engine, Network, Progress, Rule, Training, Transcript, random_opening},
    search::Budget,
};

use crate::{common::Scratch, play, renju};

/// Quick games of the shipped network.
static GAMES: LazyLock<Vec<Transcript>> = LazyLock::new(|| {
    let game = |seed| {
        let mut engines = [(); 2].map(|()| Engine::new(Network::shipped(), Budget::Nodes(1)));
        let start = random_opening(&Board::new(Rule::Renju, 11).unwrap(), &Network::shipped(), seed);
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
        (text.replacen(":1,", ":2,", 1), "version 2"),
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
