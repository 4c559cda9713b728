//! A referee's end of the protocol, for one program: it gets a server of its own for each game.

use std::{
    net::Ipv4Addr,
    process::Command,
    time::{Duration, Instant},
};

use super::{
    hub::{Hub, News, Peer},
    packet::{Connection, Packet, Role},
};
use crate::{
    bomberland::{Game, Observation, Order, Replay, State, Team, Tick, Turn, World},
    play::{Child, Protocol, Silence, Violation, ViolationKind},
};

/// How long the program may take to connect.
const START_LIMIT: Duration = Duration::from_secs(20);
/// How long it has to take in the end of the game, and then to exit.
const TIME_TO_EXIT: Duration = Duration::from_secs(1);
/// An event loop may answer a ping before it handles the tick, and another before its orders go out.
const PINGS: usize = 4;
const GAME_ID: &str = "arena";

/// How to tell that another program has given all its orders, since the protocol does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Give it a whole tick of the clock, as the official engine does.
    Clock,
    /// Go on once it answers pings. This is right only for programs that do not while they think.
    Ping,
}

/// Serves a program that connects to the URL in `GAME_CONNECTION_STRING`.
pub struct Host {
    pace: Pace,
    time_limit: Duration,
    session: Option<Session>,
}

struct Session {
    hub: Hub,
    peer: Peer,
    /// The number of the peer's connection.
    peer_id: u64,
    /// When the oldest ping that is still unanswered was sent.
    pinged: Option<Instant>,
    /// The game as the program has been told it.
    replay: Replay,
    last_tick: u32,
    /// The orders that have come since that tick.
    orders: Vec<Order>,
}

impl Host {
    /// The program forfeits if it answers no ping for `time_limit`.
    pub fn new(pace: Pace, time_limit: Duration) -> Self {
        Self { pace, time_limit, session: None }
    }
}

impl Protocol<Game> for Host {
    fn start(&mut self, command: &mut Command, game: Observation, seat: usize) -> Result<Child, Violation> {
        let team = Team::BOTH[seat];
        let hub = Hub::bind((Ipv4Addr::LOCALHOST, 0).into(), &[]).map_err(Violation::not_started)?;
        let secret = format!("agent{}", team.to_string().to_uppercase());
        command
            .env("GAME_CONNECTION_STRING", format!("ws://{}/?role=agent&agentId={secret}&name=arena", hub.address()));
        let mut program = Child::spawn(command).map_err(Violation::not_started)?;
        program.ignore_output();

        let (peer_id, mut peer) = await_connection(&hub, &mut program)?;
        let connection = Connection { id: peer_id, role: Role::Agent, agent_id: Some(team) };
        peer.send(&Packet::GameState { state: State::new(game.world, GAME_ID), connection });
        let replay = Replay::new(game.world, GAME_ID);
        self.session = Some(Session { hub, peer, peer_id, pinged: None, replay, last_tick: 0, orders: Vec::new() });
        Ok(program)
    }

    fn ask(&mut self, program: &mut Child, turn: Turn) -> Result<Vec<Order>, Violation> {
        let session = self.session.as_mut().expect("a program is asked only after its start");
        let asked = Instant::now();
        session.tell(turn.game.last);
        let listened = match self.pace {
            Pace::Clock => session.await_orders(turn.game.world, turn.team()),
            Pace::Ping => session.await_idleness(asked + self.time_limit),
        };
        if listened.is_err() {
            check_alive(program, Duration::from_millis(500))?;
            return Err(Violation::new(ViolationKind::Ended, "lost its connection"));
        }
        if session.pinged.is_some_and(|pinged| self.pace == Pace::Ping || pinged.elapsed() >= self.time_limit) {
            return Err(Violation::new(
                ViolationKind::Late,
                format_args!("answered no ping for {:?}", self.time_limit),
            ));
        }
        Ok(std::mem::take(&mut session.orders))
    }

    fn finish(&mut self, program: &mut Child, game: Observation, ranks: &[usize]) {
        let Some(mut session) = self.session.take() else { return };
        session.tell(game.last);
        session.replay.winning_agent_id = Team::BOTH.into_iter().find(|team| ranks[team.other() as usize] > 1);
        session.peer.send(&Packet::EndgameState(session.replay.clone()));
        // Hanging up while it still writes would reset the connection, and lose what it has not read.
        if session.await_idleness(Instant::now() + TIME_TO_EXIT).is_ok() && session.pinged.is_none() {
            session.peer.close();
        }
        program.let_exit(TIME_TO_EXIT);
    }
}

fn await_connection(hub: &Hub, program: &mut Child) -> Result<(u64, Peer), Violation> {
    let deadline = Instant::now() + START_LIMIT;
    while Instant::now() < deadline {
        check_alive(program, Duration::from_millis(1))?;
        if let Some((id, News::Joined(peer, _))) = hub.next(Instant::now() + Duration::from_millis(20)) {
            return Ok((id, *peer));
        }
    }
    let fault = format!("did not connect to GAME_CONNECTION_STRING within {START_LIMIT:?}");
    Err(Violation::new(ViolationKind::Late, fault))
}

/// Says how `program` ended, if it does within `wait`.
fn check_alive(program: &mut Child, wait: Duration) -> Result<(), Violation> {
    match program.receive(Instant::now() + wait) {
        Err(ended @ Silence::Ended(_)) => Err(ended.into()),
        _ => Ok(()),
    }
}

/// The program's connection has ended.
struct Disconnected;

impl Session {
    /// Sends `tick`, unless that has been done.
    fn tell(&mut self, tick: &Tick) {
        if tick.tick > self.last_tick {
            self.last_tick = tick.tick;
            self.replay.add(tick);
            self.peer.send(&Packet::Tick(tick.clone()));
        }
    }

    fn ping(&mut self) {
        self.peer.ping();
        self.pinged.get_or_insert_with(Instant::now);
    }

    /// Listens for one period of the clock, or until each unit that can act has an order.
    fn await_orders(&mut self, world: &World, team: Team) -> Result<(), Disconnected> {
        let deadline = Instant::now() + Duration::from_secs(1) / world.settings().tick_rate_hz;
        let able = world.living(team).filter(|unit| unit.can_act(world.tick() + 1));
        let has_all = |orders: &[Order]| able.clone().all(|unit| orders.iter().any(|order| order.unit == unit.id));
        self.ping();
        while (!has_all(&self.orders) || self.pinged.is_some()) && self.listen(deadline)? {}
        Ok(())
    }

    /// Listens until the program has answered several pings in a row, or until `deadline`.
    fn await_idleness(&mut self, deadline: Instant) -> Result<(), Disconnected> {
        for _ in 0..PINGS {
            self.ping();
            while self.pinged.is_some() && self.listen(deadline)? {}
        }
        Ok(())
    }

    /// Takes in one piece of news, and returns whether there was any before `deadline`.
    fn listen(&mut self, deadline: Instant) -> Result<bool, Disconnected> {
        let Some((id, news)) = self.hub.next(deadline) else { return Ok(false) };
        match news {
            _ if id != self.peer_id => {}
            News::Order(order) if self.orders.iter().all(|given| given.unit != order.unit) => self.orders.push(order),
            News::Pong => self.pinged = None,
            News::Left => return Err(Disconnected),
            _ => {}
        }
        Ok(true)
    }
}
