//! Another program as an agent. It is started for each game, with a server of its own.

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
    bomberland::{Agent, Decision, Error, Order, State, Team, Turn, World},
    process::{Child, Silence},
};

/// How long the program may take to connect.
const START_LIMIT: Duration = Duration::from_secs(20);
/// An event loop may answer a ping before it handles the tick, and another before its orders go out.
const PINGS: usize = 4;

/// How to tell that another program has given all its orders, since the protocol does not say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// Give it a whole tick of the clock, as the official engine does.
    Clock,
    /// Go on once it answers pings. This is right only for programs that do not while they think.
    Ping,
}

/// A program that connects to the URL in `GAME_CONNECTION_STRING`.
pub struct External {
    command: Vec<String>,
    pace: Pace,
    time_limit: Duration,
    session: Option<Session>,
}

struct Session {
    child: Child,
    hub: Hub,
    /// The program's connection, and its number.
    peer: (Peer, u64),
    /// When each ping that is still unanswered was sent, the oldest first.
    pings: Vec<Instant>,
}

impl External {
    /// `command` is the program and its arguments. It forfeits if it answers no ping for `time_limit`.
    pub fn new(command: Vec<String>, pace: Pace, time_limit: Duration) -> Self {
        Self { command, pace, time_limit, session: None }
    }
}

/// Says how `child` ended, if it has.
fn check_alive(child: &mut Child, wait: Duration) -> Result<(), Error> {
    match child.receive(Instant::now() + wait) {
        Err(ended @ Silence::Ended(_)) => Err(Error::Protocol(ended.to_string())),
        _ => Ok(()),
    }
}

impl Agent for External {
    fn start(&mut self, world: &World, team: Team) -> Result<(), Error> {
        let failed = |error| Error::Protocol(format!("could not be started: {error}"));
        let hub = Hub::bind((Ipv4Addr::LOCALHOST, 0).into(), &[]).map_err(failed)?;
        let url =
            format!("ws://{}/?role=agent&agentId=agent{}&name=arena", hub.address(), team.to_string().to_uppercase());
        let (program, arguments) = self.command.split_first().ok_or(Error::Protocol("there is no command".into()))?;
        let mut child =
            Child::spawn(Command::new(program).args(arguments).env("GAME_CONNECTION_STRING", url)).map_err(failed)?;
        child.ignore_output();

        let deadline = Instant::now() + START_LIMIT;
        while Instant::now() < deadline {
            check_alive(&mut child, Duration::from_millis(1))?;
            if let Some((id, News::Joined(mut peer, _))) = hub.next(Instant::now() + Duration::from_millis(20)) {
                let connection = Connection { id, role: Role::Agent, agent_id: Some(team) };
                peer.send(&Packet::GameState { state: State::new(world, "arena"), connection });
                self.session = Some(Session { child, hub, peer: (*peer, id), pings: Vec::new() });
                return Ok(());
            }
        }
        Err(Error::Protocol(format!("did not connect to GAME_CONNECTION_STRING within {START_LIMIT:?}")))
    }

    fn decide(&mut self, turn: Turn) -> Result<Decision, Error> {
        let session = self.session.as_mut().ok_or(Error::Protocol("was not started".into()))?;
        let (started, mut orders) = (Instant::now(), Vec::new());
        session.peer.0.send(&Packet::Tick(turn.last.clone()));
        match self.pace {
            Pace::Clock => {
                let deadline = started + Duration::from_secs(1) / turn.world.settings().tick_rate_hz;
                let able = turn.world.living(turn.team).filter(|unit| unit.can_act(turn.world.tick() + 1));
                let has_all =
                    |orders: &[Order]| able.clone().all(|unit| orders.iter().any(|order| order.unit == unit.id));
                session.ping();
                while (!has_all(&orders) || !session.pings.is_empty()) && session.listen(deadline, &mut orders)? {}
            }
            Pace::Ping => {
                for _ in 0..PINGS {
                    session.ping();
                    while !session.pings.is_empty() && session.listen(started + self.time_limit, &mut orders)? {}
                }
            }
        }
        match (self.pace, session.pings.first()) {
            (Pace::Clock, Some(oldest)) if oldest.elapsed() < self.time_limit => {}
            (_, Some(_)) => return Err(Error::Protocol(format!("answered no ping for {:?}", self.time_limit))),
            (_, None) => {}
        }
        Ok(Decision { orders, reasons: Vec::new() })
    }

    fn stop(&mut self) {
        self.session = None;
    }
}

impl Session {
    fn ping(&mut self) {
        self.peer.0.ping();
        self.pings.push(Instant::now());
    }

    /// Takes in one piece of news, and returns whether there was any before `deadline`.
    fn listen(&mut self, deadline: Instant, orders: &mut Vec<Order>) -> Result<bool, Error> {
        let Some((id, news)) = self.hub.next(deadline) else { return Ok(false) };
        match news {
            _ if id != self.peer.1 => {}
            News::Order(order) if orders.iter().all(|given| given.unit != order.unit) => orders.push(order),
            News::Pong => self.pings.clear(),
            News::Left => {
                check_alive(&mut self.child, Duration::from_millis(500))?;
                return Err(Error::Protocol("lost its connection".into()));
            }
            _ => {}
        }
        Ok(true)
    }
}
