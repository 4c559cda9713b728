//! A turn, which may be a pass.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::Point;
use crate::text::InputError;

/// One side's turn, written as its point or as `pass`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Ply {
    /// A stone is played here.
    Stone(Point),
    /// None is.
    Pass,
}

impl Ply {
    /// Its point, unless it is a pass.
    pub fn point(self) -> Option<Point> {
        if let Self::Stone(point) = self { Some(point) } else { None }
    }
}

impl FromStr for Ply {
    type Err = InputError;

    fn from_str(text: &str) -> Result<Self, InputError> {
        if text.eq_ignore_ascii_case("pass") { Ok(Self::Pass) } else { text.parse().map(Self::Stone) }
    }
}

impl TryFrom<String> for Ply {
    type Error = InputError;

    fn try_from(text: String) -> Result<Self, InputError> {
        text.parse()
    }
}

impl From<Ply> for String {
    fn from(ply: Ply) -> Self {
        ply.point().map_or("pass".into(), String::from)
    }
}

impl fmt::Display for Ply {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&String::from(*self))
    }
}
