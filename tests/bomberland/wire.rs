//! Our client and server, against each other and against stand-ins.

use std::{
    io::Write,
    net::{SocketAddr, TcpListener, TcpStream},
    thread,
    time::Duration,
};

use ludologic::bomberland::{
    Classic, Client, Error, Game, Replay, Seeds, Server, ServerOptions, Settings, State, Team,
};
use serde_json::{Value, json};
use tungstenite::{Message, WebSocket};

type Socket = WebSocket<TcpStream>;

fn serve(change: impl FnOnce(&mut ServerOptions)) -> (SocketAddr, thread::JoinHandle<Result<(), Error>>) {
    let mut options = ServerOptions { start_delay: Duration::ZERO, ..ServerOptions::default() };
    options.address.set_port(0);
    change(&mut options);
    let server = Server::bind(options).unwrap();
    (server.address(), thread::spawn(|| server.run(|_| {})))
}

fn join(address: SocketAddr, query: &str) -> Socket {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    tungstenite::client(format!("ws://{address}/?{query}"), stream).unwrap().0
}

fn send(socket: &mut Socket, message: impl ToString) {
    socket.send(Message::text(message.to_string())).unwrap();
}

/// The payload of the next packet of this type.
fn next(socket: &mut Socket, kind: &str) -> Value {
    let mut packets = std::iter::repeat_with(|| socket.read().unwrap())
        .filter_map(|message| serde_json::from_slice(&message.into_data()).ok());
    packets.find(|packet: &Value| packet["type"] == kind).unwrap()["payload"].take()
}

/// Waits until the server has taken in all that was sent.
fn settle(socket: &mut Socket) {
    socket.send(Message::Ping(Default::default())).unwrap();
    while !socket.read().unwrap().is_pong() {}
}

/// A server in training mode with both teams and an admin, after the first tick.
fn training() -> (SocketAddr, [Socket; 3]) {
    let (address, _) = serve(|options| options.training = true);
    let mut sockets =
        ["role=agent&agentId=agentA", "role=agent&agentId=agentB", "role=admin"].map(|query| join(address, query));
    let teams = sockets.each_mut().map(|socket| next(socket, "game_state")["connection"]["agent_id"].take());
    assert_eq!(teams, [json!("a"), json!("b"), Value::Null]);
    assert_eq!(tick(&mut sockets[2]), json!({"tick": 1, "events": []}));
    (address, sockets)
}

fn tick(admin: &mut Socket) -> Value {
    send(admin, json!({"type": "request_tick"}));
    next(admin, "tick")
}

#[test]
fn a_web_page_connects_only_from_an_allowed_origin() {
    let (address, _) = serve(|options| options.origins = vec!["http://localhost:3001/".into()]);
    let connects = |host: &str, origin: &str| {
        let request = tungstenite::ClientRequestBuilder::new(format!("ws://{host}/?role=admin").parse().unwrap());
        match tungstenite::client(request.with_header("Origin", origin), TcpStream::connect(address).unwrap()) {
            Err(tungstenite::HandshakeError::Failure(tungstenite::Error::Http(refusal))) => refusal.status() != 403,
            handshake => handshake.map(|_| true).unwrap(),
        }
    };
    let (own, rebound) = (address.to_string(), format!("pages.example:{}", address.port()));
    assert!(connects(&own, &format!("http://{own}")) && connects(&own, "http://localhost:3001"));
    assert!(
        !connects(&own, "https://pages.example") && !connects(&own, "null") && !connects(&own, "http://127.0.0.1:1")
    );
    assert!(!connects(&rebound, &format!("http://{rebound}")));
}

fn client(address: SocketAddr, secret: &str) -> Client {
    let (url, patience) = (format!("ws://{address}/?role=agent&agentId={secret}"), Duration::from_secs(20));
    Client {
        url,
        assumed: Settings::default(),
        wait: patience,
        silence: patience,
        stay: false,
        explain: false,
        seed: 0,
    }
}

fn failure(client: &Client) -> String {
    client.play(&mut Classic, |_, _, _| {}).unwrap_err().to_string()
}

#[test]
fn two_clients_play_a_game_on_the_clock() {
    let (address, server) = serve(|options| {
        let settings = &mut options.settings;
        (settings.tick_rate_hz, settings.game_duration_ticks, settings.fire_spawn_interval_ticks) = (200, 10, 1);
        options.once = true;
    });
    let players = ["agentA", "agentB"]
        .map(|secret| thread::spawn(move || client(address, secret).play(&mut Classic, |_, _, _| {}).unwrap()));
    let [(first, replay), (second, same)] = players.map(|player| player.join().unwrap());
    assert_eq!((first, second, &replay), (Some(Team::A), Some(Team::B), &same));
    let text = serde_json::to_string(&replay).unwrap();
    assert!(["a", "b"].iter().all(|team| text.contains(&format!(r#"{{"type":"unit","agent_id":"{team}""#))));
    server.join().unwrap().unwrap();
}

#[test]
fn an_admin_ticks_resets_and_asks_what_if() {
    let (_, [mut a, mut b, mut admin]) = training();
    let bomb = json!({"type": "bomb", "unit_id": "c"});
    send(&mut b, json!({"type": "bomb", "unit_id": "e"}));
    send(&mut b, json!({"type": "request_tick"}));
    send(&mut a, &bomb);
    [&mut a, &mut b].into_iter().for_each(settle);
    let second = tick(&mut admin);
    assert_eq!(
        (&second["tick"], &second["events"][0]["data"], second["events"].as_array().unwrap().len()),
        (&2.into(), &bomb, 3)
    );

    send(&mut admin, json!({"type": "request_game_reset", "world_seed": 5}));
    let mut state = next(&mut a, "game_state");
    let fresh = Game::new(&Settings::default(), Seeds { world_seed: 5, prng_seed: 0 }).unwrap();
    assert_eq!(state["entities"], json!(fresh.world().entities()));

    state["tick"] = 9.into();
    let actions = json!([{"agent_id": "a", "action": bomb}, {"agent_id": "b", "action": 7}]);
    send(&mut admin, json!({"type": "evaluate_next_state", "sequence_id": 4, "state": state, "actions": actions}));
    let answer = next(&mut admin, "next_game_state");
    assert_eq!(
        (&answer["sequence_id"], &answer["next_state"]["tick"], &answer["tick_result"]["events"][0]["data"]),
        (&4.into(), &10.into(), &bomb)
    );
    assert_eq!(tick(&mut admin)["tick"], 1);
}

#[test]
fn a_bad_message_harms_only_its_sender() {
    let (address, [mut a, mut b, mut admin]) = training();
    for rubbish in ["", "{", "[\"bomb\",\"c\"]", r#"{"type":"bomb","unit_id":"c","extra":1}"#, &"[".repeat(100_000)] {
        send(&mut a, rubbish);
    }
    TcpStream::connect(address).unwrap().write_all(b"\0\xff not HTTP\r\n\r\n").unwrap();
    settle(&mut a);
    assert_eq!(tick(&mut admin), json!({"tick": 2, "events": []}));

    // The server may hang up before all of this is written.
    let _ = b.send(Message::text("x".repeat(2 << 20)));
    while b.read().is_ok() {}
    let mut b = join(address, "role=agent&agentId=agentB");
    assert_eq!(next(&mut b, "game_state")["tick"], 2);
    assert_eq!((tick(&mut admin)["tick"].take(), next(&mut a, "tick")["tick"].take()), (3.into(), 2.into()));
}

#[test]
fn a_client_that_is_turned_away_says_why() {
    let (address, _sockets) = training();
    assert!(failure(&client(address, "agentA")).contains("that team is connected already"));
    assert!(failure(&client(address, "guess")).contains("no team's secret"));
}

#[test]
fn a_server_gives_up_on_a_missing_team() {
    let (_, server) = serve(|options| options.grace = Some(Duration::ZERO));
    assert!(server.join().unwrap().unwrap_err().to_string().contains("0 of 2 teams"));
}

#[test]
fn a_client_waits_for_a_late_server_and_comes_back_after_a_drop() {
    let address = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let player = thread::spawn(move || client(address, "agentA").play(&mut Classic, |_, _, _| {}));
    thread::sleep(Duration::from_millis(250));
    let listener = TcpListener::bind(address).unwrap();
    let mut game = Game::new(&Settings::default(), Seeds { world_seed: 1, prng_seed: 1 }).unwrap();
    let replay = Replay::new(game.world(), "");
    for is_last in [false, true] {
        let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        let mut state = json!(State::new(game.world(), ""));
        state["connection"] = json!({"id": 1, "role": "agent", "agent_id": "a"});
        send(&mut socket, json!({"type": "game_state", "payload": state}));
        send(&mut socket, json!({"type": "tick", "payload": game.tick()}));
        assert!(socket.read().unwrap().to_text().unwrap().contains("unit_id"));
        if is_last {
            send(&mut socket, json!({"type": "endgame_state", "payload": replay}));
            while socket.read().is_ok() {}
        }
    }
    assert_eq!(player.join().unwrap().unwrap(), (Some(Team::A), replay));
}

#[test]
fn a_client_reports_a_server_that_is_absent_silent_or_wrong() {
    let brief =
        |address| Client { wait: Duration::ZERO, silence: Duration::from_millis(500), ..client(address, "agentA") };
    for (greeting, cause) in [(None, "sent no state"), (Some(r#"{"type":"tick"}"#), "is no packet")] {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let server = thread::spawn(move || {
            let mut socket = tungstenite::accept(listener.accept().unwrap().0).unwrap();
            greeting.into_iter().for_each(|text| send(&mut socket, text));
            while socket.read().is_ok() {}
        });
        assert!(failure(&brief(address)).contains(cause), "{cause}");
        server.join().unwrap();
        assert!(failure(&brief(address)).contains("cannot connect"));
    }
}
