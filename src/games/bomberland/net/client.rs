//! An agent's side of the protocol.

use std::{
    io::ErrorKind,
    net::{TcpStream, ToSocketAddrs},
    thread,
    time::{Duration, Instant},
};

use tungstenite::{Message, WebSocket, client::IntoClientRequest, handshake::client::Request};

use super::{Error, NetworkFault, Packet};
use crate::{
    bomberland::{Decision, Game, Observation, Replay, Settings, Team, Tick, Turn, World},
    play::Player,
    search::mix,
    text::{plain, quote},
};

/// The pause between two tries to connect.
const RETRY: Duration = Duration::from_millis(100);
/// The client gives up after this many connections in a row that brought no tick.
const MAX_FRUITLESS: u32 = 5;

/// The world as a client knows it from the server's packets.
#[derive(Clone, Debug)]
pub struct Follower {
    /// The world after the last tick.
    pub world: World,
    /// The client's team, unless it only watches.
    pub team: Option<Team>,
    /// The last tick.
    pub last: Tick,
}

impl Follower {
    /// Starts `follower` afresh on a whole state, or moves it on by a tick.
    ///
    /// # Errors
    ///
    /// Fails if the packet does not fit the rules.
    pub fn take(follower: &mut Option<Self>, packet: &Packet, assumed: &Settings) -> Result<(), Error> {
        let unfit =
            |error| NetworkFault::Protocol.error(format!("the server sent what the rules do not allow: {error}"));
        match (packet, follower) {
            (Packet::GameState { state, connection }, follower) => {
                let world = state.world(assumed).map_err(unfit)?;
                *follower = Some(Self { world, team: connection.agent_id, last: Tick::default() });
            }
            (Packet::Tick(tick), Some(follower)) => {
                follower.world.apply(tick).map_err(unfit)?;
                follower.last = tick.clone();
            }
            _ => {}
        }
        Ok(())
    }
}

/// Plays on a server.
#[derive(Clone, Debug)]
pub struct Client {
    /// As in `ws://127.0.0.1:3000/?role=agent&agentId=agentA&name=mine`.
    pub url: String,
    /// The settings that the server does not tell.
    pub assumed: Settings,
    /// How long to keep trying to connect, at the start and after a drop.
    pub wait: Duration,
    /// How long the server may be silent. Once it has sent the state, answering pings is enough.
    pub silence: Duration,
    /// Whether to wait for a reset after a game, and play on.
    pub stay: bool,
    /// Whether to ask the agent for its reasons.
    pub explain: bool,
    /// The seed of the agent's random choices.
    pub seed: u64,
}

/// Why a connection ended early.
enum Break {
    /// It may help to connect again.
    Dropped(String),
    Fatal(Error),
}

impl From<Error> for Break {
    fn from(error: Error) -> Self {
        Self::Fatal(error)
    }
}

impl From<tungstenite::Error> for Break {
    fn from(error: tungstenite::Error) -> Self {
        Self::Dropped(error.to_string())
    }
}

impl Client {
    /// Plays until the game ends. `observe` sees each decision once it is sent, with the time it took.
    /// Returns the team, if the server named one, and the game.
    ///
    /// # Errors
    ///
    /// Fails if the server cannot be reached, stays silent or breaks the protocol, or if the agent fails.
    pub fn play(
        &self,
        agent: &mut dyn Player<Game>,
        mut observe: impl FnMut(&Follower, &Decision, Duration),
    ) -> Result<(Option<Team>, Replay), Error> {
        let (mut follower, mut fruitless) = (None, 0);
        loop {
            let mut socket = self.connect()?;
            let mut observe = |follower: &Follower, decision: &Decision, time| {
                fruitless = 0;
                observe(follower, decision, time);
            };
            match self.converse(&mut socket, agent, &mut follower, &mut observe) {
                Ok(replay) => return Ok((follower.and_then(|follower| follower.team), replay)),
                Err(Break::Fatal(error)) => return Err(error),
                Err(Break::Dropped(why)) if fruitless == MAX_FRUITLESS => {
                    return Err(NetworkFault::Absent.error(format!("the server keeps ending the connection: {why}")));
                }
                Err(Break::Dropped(_)) => thread::sleep(RETRY * fruitless),
            }
            fruitless += 1;
        }
    }

    fn connect(&self) -> Result<WebSocket<TcpStream>, Error> {
        let is_plain = |request: &Request| request.uri().scheme_str() == Some("ws");
        let request = self.url.as_str().into_client_request().ok().filter(is_plain).ok_or_else(|| {
            NetworkFault::Address
                .error(format!("{} is no URL like ws://127.0.0.1:3000/?role=agent&agentId=agentA", quote(&self.url)))
        })?;
        let server = format!("{}:{}", request.uri().host().unwrap_or_default(), request.uri().port_u16().unwrap_or(80));
        let attempt = || -> Result<_, Box<dyn std::error::Error>> {
            let streams = server.to_socket_addrs()?.map(|address| TcpStream::connect_timeout(&address, self.silence));
            let stream = itertools::Itertools::find_or_last(streams, Result::is_ok).ok_or("it has no address")??;
            stream.set_nodelay(true).and(stream.set_read_timeout(Some(self.silence)))?;
            stream.set_write_timeout(Some(self.silence))?;
            match tungstenite::client(request.clone(), stream) {
                Ok((socket, _)) => Ok(Ok(socket)),
                Err(tungstenite::HandshakeError::Interrupted(_)) => Ok(Err(self.silent("answered no handshake"))),
                Err(failure) => Err(failure.into()),
            }
        };
        let deadline = Instant::now() + self.wait;
        loop {
            match attempt() {
                Ok(outcome) => return outcome,
                Err(error) if Instant::now() >= deadline => {
                    return Err(NetworkFault::Absent
                        .error(format!("cannot connect to {server} within {:?}: {error}", self.wait)));
                }
                Err(_) => thread::sleep(RETRY),
            }
        }
    }

    fn silent(&self, what: &str) -> Error {
        NetworkFault::Silent.error(format!("the server is silent: for {:?} it {what}", self.silence))
    }

    fn converse(
        &self,
        socket: &mut WebSocket<TcpStream>,
        agent: &mut dyn Player<Game>,
        follower: &mut Option<Follower>,
        observe: &mut impl FnMut(&Follower, &Decision, Duration),
    ) -> Result<Replay, Break> {
        let (mut greeted, mut must_answer) = (false, false);
        loop {
            // If more ticks have come meanwhile, only the last is worth an answer.
            let packet = if must_answer { Self::poll(socket)? } else { Some(self.receive(socket, greeted)?) };
            let Some(packet) = packet else {
                must_answer = false;
                follower.iter().try_for_each(|follower| self.answer(socket, agent, follower, observe))?;
                continue;
            };
            Follower::take(follower, &packet, &self.assumed)?;
            match (packet, follower.as_ref()) {
                (Packet::EndgameState(replay), _) if !self.stay => return Ok(replay),
                (Packet::EndgameState(_), _) => greeted = true,
                (Packet::GameState { .. }, Some(Follower { world, team, last })) => {
                    (greeted, must_answer) = (true, world.tick() > 0);
                    let team =
                        team.ok_or(NetworkFault::Protocol.error("the server gave no team; the URL needs role=agent"))?;
                    agent.start(Observation { world, last }, team as usize).map_err(Error::from)?;
                }
                (Packet::Tick(_), _) => must_answer = greeted,
                _ => {}
            }
        }
    }

    /// Waits for the next packet.
    fn receive(&self, socket: &mut WebSocket<TcpStream>, greeted: bool) -> Result<Packet, Break> {
        let mut pinged = false;
        loop {
            match read(socket)? {
                Some(Message::Text(text)) => return Ok(parse(&text)?),
                Some(_) => pinged = false,
                None if !greeted => {
                    return Err(self.silent("sent no state; is the agentId right, and its seat free?").into());
                }
                None if pinged => return Err(self.silent("answered no ping").into()),
                None => {
                    socket.send(Message::Ping(Default::default()))?;
                    pinged = true;
                }
            }
        }
    }

    /// The next packet, if that has arrived. It stops at a ping, which then is answered after the orders.
    fn poll(socket: &mut WebSocket<TcpStream>) -> Result<Option<Packet>, Break> {
        socket.get_ref().set_nonblocking(true).map_err(tungstenite::Error::Io)?;
        let message = read(socket)?;
        socket.get_ref().set_nonblocking(false).map_err(tungstenite::Error::Io)?;
        Ok(if let Some(Message::Text(text)) = message { Some(parse(&text)?) } else { None })
    }

    fn answer(
        &self,
        socket: &mut WebSocket<TcpStream>,
        agent: &mut dyn Player<Game>,
        follower: &Follower,
        observe: &mut impl FnMut(&Follower, &Decision, Duration),
    ) -> Result<(), Break> {
        let (Follower { world, team, last }, started) = (follower, Instant::now());
        let Some(team) = team.filter(|_| !world.is_over()) else { return Ok(()) };
        let seed = mix(self.seed ^ mix(world.tick().into()));
        let round = world.tick() as usize + 1;
        let turn = Turn { game: Observation { world, last }, seat: team as usize, round, seed, explain: self.explain };
        let decision = agent.decide(turn).map_err(Error::from)?;
        for order in &decision.step {
            socket.write(Message::text(serde_json::to_string(order).expect("orders are plain JSON")))?;
        }
        socket.flush()?;
        observe(follower, &decision, started.elapsed());
        Ok(())
    }
}

/// The next message, or `None` if the socket's time is up.
fn read(socket: &mut WebSocket<TcpStream>) -> Result<Option<Message>, Break> {
    match socket.read() {
        Ok(Message::Close(frame)) => {
            Err(Break::Dropped(frame.map_or("no reason".into(), |frame| plain(&frame.reason))))
        }
        Err(tungstenite::Error::Io(error)) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) => {
            Ok(None)
        }
        message => Ok(Some(message?)),
    }
}

fn parse(text: &str) -> Result<Packet, Error> {
    let fault = |error: serde_json::Error| {
        format!("the server sent {}, which is no packet: {}", quote(text), plain(&error.to_string()))
    };
    serde_json::from_str(text).map_err(|error| NetworkFault::Protocol.error(fault(error)))
}
