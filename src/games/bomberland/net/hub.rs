//! The server's side of many WebSockets, as one stream of news.
//!
//! Each connection has a thread that reads and parses, and one that writes. So a client that
//! floods, sends rubbish or never reads holds up nobody but itself.

use std::{
    collections::HashMap,
    io::{self, Read, Write},
    net::{IpAddr, Shutdown, SocketAddr, TcpListener, TcpStream},
    sync::{
        Arc,
        mpsc::{self, Receiver, SyncSender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use serde::Deserialize;
use serde_json::Value;
use tungstenite::{
    Message, WebSocket,
    handshake::server::{ErrorResponse, Request, Response},
    http::{StatusCode, header},
    protocol::{CloseFrame, Role, WebSocketConfig, frame::coding::CloseCode},
};

use super::packet::{self, Command, Packet};
use crate::bomberland::Order;

/// A longer message ends its sender's connection.
const MAX_MESSAGE_BYTES: usize = 1 << 20;
const MAX_CONNECTIONS: usize = 128;
/// A client that falls this many messages behind is dropped.
const MAX_BACKLOG: usize = 4096;
/// How long a handshake, or one write, may stall.
const PATIENCE: Duration = Duration::from_secs(10);

pub enum News {
    /// A new connection, with the query of its URL.
    Joined(Box<Peer>, HashMap<String, String>),
    /// A web page from this origin was turned away.
    Foreign(String),
    Order(Order),
    Command(Box<Command>),
    Pong,
    Left,
}

/// Listens until it is dropped.
pub struct Hub {
    address: SocketAddr,
    /// Each piece of news with the number of its connection, in order of arrival.
    news: Receiver<(u64, News)>,
    /// The listening thread ends when it finds this gone.
    alive: Option<Arc<()>>,
}

impl Hub {
    /// Web pages may connect only from the `origins`.
    pub fn bind(address: SocketAddr, origins: &[String]) -> io::Result<Self> {
        let policy = OriginPolicy { allowed: origins.into(), is_loopback: address.ip().is_loopback() };
        let listener = TcpListener::bind(address)?;
        let (address, alive, (tell, news)) = (listener.local_addr()?, Arc::new(()), mpsc::sync_channel(64));
        let wanted = Arc::downgrade(&alive);
        thread::spawn(move || {
            let mut readers = Vec::<JoinHandle<_>>::new();
            for (stream, id) in listener.incoming().take_while(|_| wanted.strong_count() > 0).flatten().zip(1..) {
                readers.retain(|reader| !reader.is_finished());
                let (tell, policy) = (tell.clone(), policy.clone());
                if readers.len() < MAX_CONNECTIONS {
                    readers.push(thread::spawn(move || {
                        listen(stream, &policy, |news| tell.send((id, news)).ok());
                        tell.send((id, News::Left)).ok()
                    }));
                }
            }
        });
        Ok(Self { address, news, alive: Some(alive) })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The next news, or `None` once `deadline` has passed, even if more is waiting.
    pub fn next(&self, deadline: Instant) -> Option<(u64, News)> {
        self.news.recv_timeout(deadline.checked_duration_since(Instant::now())?).ok()
    }
}

impl Drop for Hub {
    fn drop(&mut self) {
        self.alive = None;
        // This wakes the listening thread. If it fails, that has ended already.
        let _ = TcpStream::connect_timeout(&self.address, Duration::from_secs(1));
    }
}

/// Browsers let any page open a WebSocket to any address, and only say where the page is from.
#[derive(Clone)]
struct OriginPolicy {
    allowed: Arc<[String]>,
    is_loopback: bool,
}

impl OriginPolicy {
    /// Programs send no origin, or the server's own address.
    fn foreign_origin(&self, request: &Request) -> Option<String> {
        let value = |name| request.headers().get(name).map(|value| String::from_utf8_lossy(value.as_bytes()));
        let (origin, host) = (value(header::ORIGIN)?, value(header::HOST).unwrap_or_default());
        // A page can have its own name resolve to this machine, and then the two agree too.
        let name = host.rsplit_once(':').map_or(&*host, |(name, _port)| name).trim_matches(['[', ']']);
        let is_our_name = !self.is_loopback || name == "localhost" || name.parse::<IpAddr>().is_ok();
        let is_own = is_our_name && origin.split_once("://").is_some_and(|(_scheme, address)| address == host);
        let is_allowed = self.allowed.iter().any(|allowed| allowed.trim_end_matches('/') == origin);
        (!is_own && !is_allowed).then(|| origin.into_owned())
    }
}

/// A socket whose writes are queued for its writing thread. Each is of whole frames, so two
/// WebSockets can share it.
struct Queued {
    stream: TcpStream,
    queue: SyncSender<Vec<u8>>,
}

impl Read for Queued {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.stream.read(buffer)
    }
}

impl Write for Queued {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.queue.try_send(bytes.to_vec()).map(|()| bytes.len()).map_err(|_| io::ErrorKind::BrokenPipe.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Serves one connection until it ends or fails.
fn listen(stream: TcpStream, policy: &OriginPolicy, tell: impl Fn(News) -> Option<()>) -> Option<()> {
    stream
        .set_nodelay(true)
        .and(stream.set_write_timeout(Some(PATIENCE)))
        .and(stream.set_read_timeout(Some(PATIENCE)))
        .ok()?;
    let ((queue, unsent), mut out) = (mpsc::sync_channel::<Vec<u8>>(MAX_BACKLOG), stream.try_clone().ok()?);
    let writer = thread::spawn(move || {
        // An empty write asks for the end.
        let _ = unsent.iter().take_while(|bytes| !bytes.is_empty()).try_for_each(|bytes| out.write_all(&bytes));
        let _ = out.shutdown(Shutdown::Both);
    });
    let mut query = HashMap::new();
    let read_query = |request: &Request, response: Response| {
        if let Some(origin) = policy.foreign_origin(request) {
            tell(News::Foreign(origin));
            let mut refusal = ErrorResponse::new(Some("web pages from other origins may not connect".into()));
            *refusal.status_mut() = StatusCode::FORBIDDEN;
            return Err(refusal);
        }
        query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes()).into_owned().collect();
        Ok(response)
    };
    let limit = Some(MAX_MESSAGE_BYTES);
    let config = WebSocketConfig::default().max_message_size(limit).max_frame_size(limit).read_buffer_size(4096);
    let incoming = Queued { stream: stream.try_clone().ok()?, queue: queue.clone() };
    let mut incoming = tungstenite::accept_hdr_with_config(incoming, read_query, Some(config)).ok()?;
    stream.set_read_timeout(None).ok()?;
    let socket = WebSocket::from_raw_socket(Queued { stream, queue }, Role::Server, None);
    tell(News::Joined(Box::new(Peer { socket, writer: Some(writer) }), query))?;
    loop {
        // A ping is answered by the next read, and so only after all that came before it is told.
        match incoming.read().ok()? {
            Message::Pong(_) => tell(News::Pong)?,
            Message::Ping(_) | Message::Close(_) => {}
            message => {
                let Ok(message) = serde_json::from_slice::<Value>(&message.into_data()) else { continue };
                let command = || Command::deserialize(&message).ok().map(Box::new).map(News::Command);
                packet::order(&message).map(News::Order).or_else(command).map_or(Some(()), &tell)?;
            }
        }
    }
}

/// The sending half of a connection. Dropping it ends the connection, after what is queued.
pub struct Peer {
    socket: WebSocket<Queued>,
    writer: Option<JoinHandle<()>>,
}

impl Peer {
    /// A failure shows later, as [`News::Left`].
    pub fn send(&mut self, packet: &Packet) {
        self.post(Message::text(serde_json::to_string(packet).expect("packets are plain JSON")));
    }

    pub fn ping(&mut self) {
        self.post(Message::Ping(Default::default()));
    }

    /// Ends the connection, and tells the client why.
    pub fn refuse(mut self, reason: &str) {
        self.post(Message::Close(Some(CloseFrame { code: CloseCode::Policy, reason: reason.into() })));
    }

    /// Ends the connection, and waits until all is written.
    pub fn close(mut self) {
        self.post(Message::Close(Some(CloseFrame { code: CloseCode::Normal, reason: "the game is over".into() })));
        let writer = self.writer.take();
        drop(self);
        writer.map(JoinHandle::join);
    }

    fn post(&mut self, message: Message) {
        if self.socket.send(message).is_err() {
            let _ = self.socket.get_ref().stream.shutdown(Shutdown::Both);
        }
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        let Queued { stream, queue } = self.socket.get_ref();
        if queue.try_send(Vec::new()).is_err() {
            let _ = stream.shutdown(Shutdown::Both);
        }
    }
}
