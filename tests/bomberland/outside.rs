//! Checks against games of the official engine. `.ci/run` runs them.

use std::{fs, path::Path};

use ludologic::bomberland::{Follower, Inputs, Packet, Playback, Settings, State, Team};
use serde_json::{Value, json};

use crate::{
    bomberland,
    common::{files, shared},
};

fn read(path: impl AsRef<Path>) -> Value {
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
#[ignore = "needs ../shared"]
fn every_event_checkpoint_and_winner_is_the_official_one() {
    let paths = files(shared("bomberland/games"), "json").into_iter().map(|path| path.display().to_string());
    let mut games = 0;
    for path in paths.filter(|path| path.ends_with(".inputs.json")) {
        let (mut ours, official) = (bomberland(&["simulate", &path]).json(), path.replace(".inputs.", ".replay."));
        assert!(Playback::load(&official).is_ok());
        ours["payload"]["initial_state"]["game_id"] = read(&official)["payload"]["initial_state"]["game_id"].take();
        assert!(ours == read(official), "{path}");

        let inputs = read(&path);
        for state in inputs["checkpoints"].as_array().unwrap().iter().chain([&inputs["final_state"]]) {
            let world = Inputs::load(&path).unwrap().play(state["tick"].as_u64().unwrap() as u32, |_, _| {}).unwrap();
            assert!(
                json!(State::new(&world, state["game_id"].as_str().unwrap())) == *state,
                "{path}, tick {}",
                world.tick()
            );
        }
        games += 1;
    }
    assert_eq!(games, 9);
}

#[test]
#[ignore = "needs ../shared"]
fn the_client_follows_the_transcript() {
    let (mut follower, mut seen) = (None, Vec::new());
    for line in fs::read_to_string(shared("bomberland/games/transcript.jsonl")).unwrap().lines() {
        let line: Value = serde_json::from_str(line).unwrap();
        let Some(text) = line["text"].as_str().filter(|_| line["dir"] == "recv") else { continue };
        let packet: Packet = serde_json::from_str(text).unwrap();
        assert_eq!(json!(packet), serde_json::from_str::<Value>(text).unwrap());
        Follower::take(&mut follower, &packet, &Settings::default()).unwrap();
        let Follower { world, team, last } = follower.as_ref().unwrap();
        assert_eq!(*team, Some(Team::A));
        match packet {
            Packet::Tick(_) => seen.push((json!(last), State::new(world, ""))),
            Packet::EndgameState(_) => break,
            _ => {}
        }
    }

    // The model, given the same seeds and the orders that succeeded, must pass through the same states.
    let sent = |tick: &Value| {
        let orders = tick["events"].as_array().unwrap().iter().filter(|event| event["type"] == "unit");
        json!({"tick": tick["tick"], "sent": orders.map(|event| json!({"agent_id": event["agent_id"], "action": event["data"]})).collect::<Vec<_>>()})
    };
    let inputs = json!({"world_seed": 1234, "prng_seed": 1234, "actions": seen.iter().map(|tick| sent(&tick.0)).collect::<Vec<_>>()});
    let mut played = Vec::new();
    serde_json::from_value::<Inputs>(inputs)
        .unwrap()
        .play(1000, |world, tick| played.push((json!(tick), State::new(world, ""))))
        .unwrap();
    assert!(seen.len() > 200 && played[1..] == seen);
}
