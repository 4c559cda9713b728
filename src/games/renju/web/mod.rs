//! The board in the browser: one page, and the questions that it asks about a game.
//!
//! The page holds the game and sends all its moves each time, so any number of tabs can play.

mod answers;

use std::{
    io::{self, Read},
    net::{Ipv4Addr, SocketAddr, TcpListener},
    sync::Mutex,
    time::Duration,
};

use oxhttp::{
    ListeningServer, Server,
    model::{Body, Method, Request, Response, StatusCode, header},
};
use serde_json::json;

use self::answers::Question;
use super::{Board, Engine, view};
use crate::text::{self, MAX_FILE_BYTES};

const MAX_QUESTION_BYTES: u64 = 1 << 20;
/// A silent connection is closed after this. Browsers keep a spare one for up to a minute.
const IDLE_LIMIT: Duration = Duration::from_secs(75);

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
    let (method, uri) = (request.method().clone(), request.uri().clone());
    let limit = if uri.path() == "/load" { MAX_FILE_BYTES } else { MAX_QUESTION_BYTES };
    let mut bytes = Vec::new();
    if !is_from_our_page(request) {
        return failure(StatusCode::FORBIDDEN, &"only this program's own page may ask");
    } else if !request.body_mut().take(limit + 1).read_to_end(&mut bytes).is_ok_and(|length| length as u64 <= limit) {
        return failure(
            StatusCode::PAYLOAD_TOO_LARGE,
            &format!("that is larger than the limit of {} MiB", limit >> 20),
        );
    }
    let question = |bytes| text::parse_json::<Question>(&text::decode(bytes), "a question");
    let answer = match (method, uri.path()) {
        (Method::GET, "/") => return (StatusCode::OK, "text/html; charset=utf-8", page.into()),
        (Method::POST, "/ask") => question(bytes).and_then(|question| question.play(engine)),
        (Method::POST, "/hint") => question(bytes).and_then(|question| question.hint(engine)),
        (Method::POST, "/solve") => question(bytes).and_then(Question::solve),
        (Method::POST, "/defend") => question(bytes).and_then(Question::defend),
        (Method::POST, "/review") => question(bytes).and_then(|question| question.review(engine)),
        (Method::POST, "/save") => question(bytes).and_then(Question::save),
        (Method::POST, "/load") => answers::load(&bytes, uri.query().unwrap_or_default()),
        _ => return failure(StatusCode::NOT_FOUND, &"there is nothing here"),
    };
    // A refusal is an answer too, which the page shows.
    answer.map_or_else(
        |error| failure(StatusCode::OK, &error),
        |answer| (StatusCode::OK, "application/json", answer.to_string()),
    )
}
