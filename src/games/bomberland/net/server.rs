//! A server that hosts games as the official engine does.

use std::{
    collections::{BTreeMap, HashMap},
    net::{Ipv4Addr, SocketAddr},
    time::{Duration, Instant},
};

use super::{
    Error, NetworkFault,
    hub::{Hub, News, Peer},
    packet::{Command, Connection, Packet, Role},
};
use crate::{
    bomberland::{Game, Replay, Seeds, Settings, State, Team},
    text::{InputError, quote},
};

/// How often those who wait are told so.
const INFO_PERIOD: Duration = Duration::from_secs(1);

/// How to host.
#[derive(Clone, Debug)]
pub struct ServerOptions {
    /// Where to listen. Port 0 picks a free one.
    pub address: SocketAddr,
    /// The origins of the web pages that may connect, such as `http://localhost:3001`.
    pub origins: Vec<String>,
    /// The numbers in the rules.
    pub settings: Settings,
    /// The seeds of the first game, and of a reset that gives none.
    pub seeds: Seeds,
    /// The team for each `agentId` in a URL.
    pub secrets: BTreeMap<String, Team>,
    /// Whether ticks come only when an admin asks, and not from the clock.
    pub training: bool,
    /// Whether admins may connect.
    pub admin: bool,
    /// The wait between the second team's arrival and the first tick.
    pub start_delay: Duration,
    /// How long to wait for both teams, if not for ever.
    pub grace: Option<Duration>,
    /// Whether to stop after the first game.
    pub once: bool,
}

/// The official defaults, but on 127.0.0.1 and with both seeds 0.
impl Default for ServerOptions {
    fn default() -> Self {
        Self {
            address: (Ipv4Addr::LOCALHOST, 3000).into(),
            origins: Vec::new(),
            settings: Settings::default(),
            seeds: Seeds { world_seed: 0, prng_seed: 0 },
            secrets: [("agentA".into(), Team::A), ("agentB".into(), Team::B)].into(),
            training: false,
            admin: true,
            start_delay: Duration::from_secs(2),
            grace: None,
            once: false,
        }
    }
}

/// What a server tells its owner.
#[derive(Debug)]
pub enum Notice<'a> {
    /// A team connected, under this name.
    Joined(Team, &'a str),
    /// A team's connection ended.
    Left(Team),
    /// A client or a request was turned away.
    Refused(&'a str),
    /// A game ended.
    Ended(&'a Replay),
}

/// A server that is listening.
pub struct Server {
    options: ServerOptions,
    hub: Hub,
    clients: BTreeMap<u64, (Peer, Connection)>,
    game: Game,
    game_id: String,
    replay: Replay,
    /// When the clock's next tick is due, once both teams have been present.
    next_tick: Option<Instant>,
    has_ended: bool,
}

/// A game with its id, which has the form of a UUID, and its empty replay.
fn new_game(settings: &Settings, seeds: Seeds) -> Result<(Game, String, Replay), InputError> {
    let game = Game::new(settings, seeds)?;
    let id = format!("{:08x}-0000-4000-8000-{:012x}", seeds.world_seed as u32, fastrand::u64(..1 << 48));
    let replay = Replay::new(game.world(), &id);
    Ok((game, id, replay))
}

impl Server {
    /// Makes the map, and starts listening.
    ///
    /// # Errors
    ///
    /// Fails if the settings make no game, or if the address cannot be used.
    pub fn bind(options: ServerOptions) -> Result<Self, Error> {
        let (game, game_id, replay) = new_game(&options.settings, options.seeds)?;
        let hub = Hub::bind(options.address, &options.origins)
            .map_err(|error| NetworkFault::Address.error(format!("cannot listen on {}: {error}", options.address)))?;
        Ok(Self { options, hub, clients: BTreeMap::new(), game, game_id, replay, next_tick: None, has_ended: false })
    }

    /// Where it listens.
    pub fn address(&self) -> SocketAddr {
        self.hub.address()
    }

    /// Hosts for ever, or until the first game ends if the options say so.
    ///
    /// # Errors
    ///
    /// Fails if a team is still missing after the period of grace.
    pub fn run(mut self, mut tell: impl FnMut(Notice)) -> Result<(), Error> {
        let (started, mut next_info) = (Instant::now(), Instant::now() + INFO_PERIOD);
        while !(self.has_ended && self.options.once) {
            let is_ready = self.teams_present() == 2;
            if is_ready && self.next_tick.is_none() {
                self.next_tick = Some(Instant::now() + self.options.start_delay);
            }
            let on_the_clock = self.next_tick.filter(|_| !self.options.training && !self.has_ended);
            match self.hub.next(on_the_clock.unwrap_or(next_info)) {
                Some((id, news)) => self.take(id, news, &mut tell),
                None if on_the_clock.is_some() => {
                    let period = Duration::from_secs(1) / self.options.settings.tick_rate_hz;
                    // After a stall, the teams still get most of a period to answer.
                    self.next_tick = on_the_clock.map(|due| (due + period).max(Instant::now() + period / 2));
                    self.tick(&mut tell);
                }
                None if self.next_tick.is_none()
                    && self.options.grace.is_some_and(|grace| started.elapsed() > grace) =>
                {
                    return Err(NetworkFault::Absent
                        .error(format!("only {} of 2 teams connected in time", self.teams_present())));
                }
                None => {
                    next_info = Instant::now() + INFO_PERIOD;
                    let message = format!("Waiting for agents to connect {} of 2", self.teams_present());
                    if self.next_tick.is_none() {
                        self.broadcast(&Packet::Info { message });
                    }
                }
            }
        }
        self.clients.into_values().for_each(|(peer, _)| peer.close());
        Ok(())
    }

    fn teams_present(&self) -> usize {
        self.clients.values().filter(|client| client.1.agent_id.is_some()).count()
    }

    fn broadcast(&mut self, packet: &Packet) {
        self.clients.values_mut().for_each(|client| client.0.send(packet));
    }

    fn take(&mut self, id: u64, news: News, tell: &mut impl FnMut(Notice)) {
        let sender = self.clients.get(&id).map(|client| (client.1.role, client.1.agent_id));
        match (news, sender) {
            (News::Joined(peer, query), _) => match self.admit(id, &query) {
                Ok(connection) => {
                    let name = query.get("name").map_or("", String::as_str);
                    connection.agent_id.into_iter().for_each(|team| tell(Notice::Joined(team, name)));
                    self.clients.insert(id, (*peer, connection));
                    self.greet(id);
                }
                Err(reason) => {
                    tell(Notice::Refused(reason));
                    peer.refuse(reason);
                }
            },
            (News::Foreign(origin), _) => {
                tell(Notice::Refused(&format!("a web page from {}, which is not an allowed origin", quote(&origin))));
            }
            (News::Order(order), Some((_, Some(team)))) => self.game.send(team, order),
            (News::Command(command), Some((Role::Admin, _))) => {
                self.obey(id, *command, tell).unwrap_or_else(|error| tell(Notice::Refused(&error.to_string())));
            }
            (News::Left, _) => {
                self.clients
                    .remove(&id)
                    .and_then(|client| client.1.agent_id)
                    .into_iter()
                    .for_each(|team| tell(Notice::Left(team)));
            }
            _ => {}
        }
    }

    fn admit(&self, id: u64, query: &HashMap<String, String>) -> Result<Connection, &'static str> {
        let (role, agent_id) = match query.get("role").map(String::as_str) {
            Some("spectator") => (Role::Spectator, None),
            Some("admin") if self.options.admin => (Role::Admin, None),
            Some("admin") => return Err("the admin role is switched off"),
            Some("agent") => {
                let team = query.get("agentId").and_then(|secret| self.options.secrets.get(secret));
                (Role::Agent, Some(*team.ok_or("that agentId is no team's secret")?))
            }
            _ => return Err("the URL needs role=agent, role=spectator or role=admin"),
        };
        match agent_id.is_some() && self.clients.values().any(|client| client.1.agent_id == agent_id) {
            true => Err("that team is connected already"),
            false => Ok(Connection { id, role, agent_id }),
        }
    }

    fn greet(&mut self, id: u64) {
        let Some((peer, connection)) = self.clients.get_mut(&id) else { return };
        peer.send(&match self.has_ended {
            true => Packet::EndgameState(self.replay.clone()),
            false => Packet::GameState { state: State::new(self.game.world(), &self.game_id), connection: *connection },
        });
    }

    fn obey(&mut self, id: u64, command: Command, tell: &mut impl FnMut(Notice)) -> Result<(), InputError> {
        let ServerOptions { settings, seeds, .. } = &self.options;
        match command {
            Command::RequestTick if self.teams_present() == 2 => self.tick(tell),
            Command::RequestTick => {}
            Command::RequestGameReset { world_seed, prng_seed } => {
                let seeds = Seeds {
                    world_seed: world_seed.unwrap_or(seeds.world_seed),
                    prng_seed: prng_seed.unwrap_or(seeds.prng_seed),
                };
                (self.game, self.game_id, self.replay) = new_game(settings, seeds)?;
                (self.next_tick, self.has_ended) = (None, false);
                self.clients.keys().copied().collect::<Vec<_>>().into_iter().for_each(|id| self.greet(id));
            }
            Command::EvaluateNextState { sequence_id, state, actions } => {
                let world = state.world(settings)?;
                let seed = seeds.prng_seed.wrapping_add(world.tick().into());
                let mut game = Game::resume(world, seed);
                actions.iter().for_each(|sent| sent.deliver(&mut game));
                let tick_result = game.tick().clone();
                let (next_state, is_complete) = (State::new(game.world(), &self.game_id), game.world().is_over());
                let answer = Packet::NextGameState { sequence_id, next_state, is_complete, tick_result };
                self.clients.get_mut(&id).into_iter().for_each(|client| client.0.send(&answer));
            }
        }
        Ok(())
    }

    /// The official engine announces the end one tick late, and then ticks again. Drivers count on that.
    fn tick(&mut self, tell: &mut impl FnMut(Notice)) {
        let was_over = self.game.world().is_over();
        if was_over {
            self.broadcast(&Packet::EndgameState(self.replay.clone()));
            if !std::mem::replace(&mut self.has_ended, true) {
                tell(Notice::Ended(&self.replay));
            }
        }
        let tick = self.game.tick().clone();
        if !was_over {
            self.replay.add(&tick);
            self.replay.winning_agent_id = self.game.world().winner();
        }
        self.broadcast(&Packet::Tick(tick));
    }
}
