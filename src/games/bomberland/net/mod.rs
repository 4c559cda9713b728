//! The official protocol: one JSON object in each WebSocket message.

mod client;
mod external;
mod hub;
mod packet;
mod server;

pub(super) use self::packet::Sent;
pub use self::{
    client::{Client, Follower},
    external::{External, Pace},
    packet::Packet,
    server::{Notice, Server, ServerOptions},
};
