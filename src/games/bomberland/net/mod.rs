//! The official protocol: one JSON object in each WebSocket message.

mod client;
mod host;
mod hub;
mod packet;
mod server;

pub(super) use self::packet::Sent;
pub use self::{
    client::{Client, Follower},
    host::{Host, Pace},
    packet::Packet,
    server::{Notice, Server, ServerOptions},
};
use crate::{play, text::InputError};

/// Why a client could not play, or a server could not run.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The client's agent failed.
    #[error(transparent)]
    Agent(#[from] play::Error),
    /// The settings or the seeds make no game.
    #[error(transparent)]
    Input(#[from] InputError),
    /// The connection or the other side failed.
    #[error("{message}")]
    #[non_exhaustive]
    Network {
        /// How.
        kind: NetworkFault,
        /// What happened.
        message: String,
    },
}

/// The kinds of [`Error::Network`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NetworkFault {
    /// The URL or the address cannot be used.
    Address,
    /// The other side is not there, or keeps hanging up.
    Absent,
    /// It says nothing.
    Silent,
    /// It broke the protocol.
    Protocol,
}

impl NetworkFault {
    fn error(self, message: impl Into<String>) -> Error {
        Error::Network { kind: self, message: message.into() }
    }
}
