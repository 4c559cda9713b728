//! The board in the browser: one page, and the questions that it asks about a game.
//!
//! The page holds the game and sends all its moves each time, so any number of tabs can play.

use std::{
    io::{self, Read},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::{Mutex, PoisonError},
    time::Duration,
};

use oxhttp::{
    ListeningServer, Server,
    model::{Body, Method, Request, Response, StatusCode, header},
};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    Board, Engine, Games, Point, Rule, Transcript,
    games::{self, result_for_black},
    view,
};
use crate::{
    search::Budget,
    text::{self, InputError},
};

const MAX_REQUEST_BYTES: u64 = 1 << 20;
/// A silent connection is closed after this. Browsers keep a spare one for up to a minute.
const IDLE_LIMIT: Duration = Duration::from_secs(75);
/// The simulations for a move at each strength, from 1.
const STRENGTHS: [u64; 5] = [1, 40, 600, 10_000, 120_000];
/// A hint is given at this strength.
const HINT: usize = 4;

#[derive(Deserialize)]
struct Question {
    rule: Rule,
    size: usize,
    moves: Vec<Point>,
    /// For the engine's move.
    strength: Option<usize>,
    #[serde(default)]
    hint: bool,
}

/// The board, being served on 127.0.0.1.
pub struct Site {
    address: SocketAddr,
    server: ListeningServer,
}

impl Site {
    /// Starts serving. Port 0 picks a free one. A new game starts as `board`.
    ///
    /// # Errors
    ///
    /// Fails if the port cannot be used.
    pub fn open(port: u16, engine: Engine, board: &Board) -> io::Result<Self> {
        let address = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?.local_addr()?;
        let (engine, page) = (Mutex::new(engine), view::live_page(board));
        let server = Server::new(move |request| {
            let (status, kind, body) = respond(request, &engine, &page);
            Response::builder()
                .status(status)
                .header(header::CONTENT_TYPE, kind)
                .body(Body::from(body))
                .expect("a valid response")
        });
        // Each connection has a thread. A cap on those would let idle ones keep the page waiting.
        let server = server.bind(address).with_global_timeout(IDLE_LIMIT);
        Ok(Self { address, server: server.spawn()? })
    }

    /// Where it is served.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Serves for ever.
    ///
    /// # Errors
    ///
    /// Fails if the server does.
    pub fn wait(self) -> io::Result<()> {
        self.server.join()
    }
}

/// Another site can make a browser send requests here, but cannot fake these two headers.
fn is_from_our_page(request: &Request<Body>) -> bool {
    let value = |name| request.headers().get(name).and_then(|value| value.to_str().ok());
    let host = value(header::HOST).unwrap_or_default();
    matches!(host.split(':').next(), Some("127.0.0.1" | "localhost"))
        && value(header::ORIGIN).is_none_or(|origin| origin.strip_prefix("http://") == Some(host))
}

fn respond(request: &mut Request<Body>, engine: &Mutex<Engine>, page: &str) -> (StatusCode, &'static str, String) {
    let failure = |status, message: &dyn std::fmt::Display| {
        (status, "application/json", json!({"error": message.to_string()}).to_string())
    };
    let mut bytes = Vec::new();
    if !is_from_our_page(request) {
        return failure(StatusCode::FORBIDDEN, &"only this program's own page may ask");
    } else if !request
        .body_mut()
        .take(MAX_REQUEST_BYTES + 1)
        .read_to_end(&mut bytes)
        .is_ok_and(|length| length as u64 <= MAX_REQUEST_BYTES)
    {
        return failure(StatusCode::PAYLOAD_TOO_LARGE, &"that is larger than the limit of 1 MiB");
    }
    let answer = match (request.method(), request.uri().path().split_once("/load/").ok_or(request.uri().path())) {
        (&Method::GET, Err("/")) => return (StatusCode::OK, "text/html; charset=utf-8", page.into()),
        (&Method::POST, Err("/ask")) => {
            text::parse_json(&text::decode(bytes), "a question").and_then(|question| ask(question, engine))
        }
        (&Method::POST, Ok(("", rule))) => Games::parse(&games::decode(bytes), Rule::named(rule).unwrap_or_default())
            .and_then(|games| games.pick(None))
            .map(|game| json!({"rule": game.rule, "size": game.size, "moves": game.moves})),
        _ => return failure(StatusCode::NOT_FOUND, &"there is nothing here"),
    };
    // A refusal is an answer too, which the page shows.
    answer.map_or_else(
        |error| failure(StatusCode::OK, &error),
        |answer| (StatusCode::OK, "application/json", answer.to_string()),
    )
}

fn ask(Question { rule, size, moves, strength, hint }: Question, engine: &Mutex<Engine>) -> Result<Value, InputError> {
    let mut board = Board::after(rule, size, &moves)?;
    let (mut thought, mut policy) = (None, Vec::new());
    if let Some(strength) = strength.or(hint.then_some(HINT)).filter(|_| board.ending().is_none()) {
        let mut engine = engine.lock().unwrap_or_else(PoisonError::into_inner);
        engine.budget = Budget::Nodes(STRENGTHS[strength.clamp(1, STRENGTHS.len()) - 1]);
        // What a hint has found must not make a weak opponent strong.
        if strength < HINT {
            engine.new_game();
        }
        thought = engine.think(&board);
        match &thought {
            Some(thought) if !hint => board.play(thought.line[0])?,
            _ => policy = engine.policy(&board),
        }
    }
    let result = board.ending().map(|ending| result_for_black(ending.winner()));
    let file = Transcript { moves: board.moves().to_vec(), result, ..Transcript::new(rule, size) }.to_string();
    let ending = board.ending().map(|ending| ending.to_string());
    Ok(
        json!({"moves": board.moves(), "forbidden": board.forbidden(), "ending": ending, "thought": thought, "policy": policy, "file": file}),
    )
}
