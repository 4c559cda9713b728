//! The three sets of rules, and how a game can end.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};

/// What wins, and what is forbidden.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Rule {
    /// Black needs exactly five, and may not make an overline, two fours or two threes
    #[default]
    Renju,
    /// Gomoku in which exactly five wins
    Standard,
    /// Gomoku in which five or more wins
    Freestyle,
}

impl Rule {
    /// All three.
    pub const ALL: [Self; 3] = [Self::Renju, Self::Standard, Self::Freestyle];

    pub(super) fn needs_exactly_five(self, colour: Colour) -> bool {
        self == Self::Standard || (self == Self::Renju && colour == Colour::Black)
    }

    /// The rule that has exactly this name, in either case.
    pub(super) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|rule| name.eq_ignore_ascii_case(&rule.to_string()))
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["renju", "standard", "freestyle"][*self as usize])
    }
}

/// A side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Colour {
    /// Moves first
    Black,
    /// Moves second
    White,
}

impl Colour {
    /// Both, in order.
    pub const BOTH: [Self; 2] = [Self::Black, Self::White];

    /// The other one.
    #[must_use]
    pub const fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["Black", "White"][*self as usize])
    }
}

/// Why a point is forbidden to Black.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Foul {
    /// A run of six or more.
    #[serde(rename = "6")]
    Overline,
    /// Two fours, even on one line.
    #[serde(rename = "44")]
    DoubleFour,
    /// Threes on two lines.
    #[serde(rename = "33")]
    DoubleThree,
}

impl fmt::Display for Foul {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(["overline", "double four", "double three"][*self as usize])
    }
}

/// How a game ended on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    /// This colour made five.
    Five(Colour),
    /// Black played a forbidden point.
    Foul(Foul),
    /// No point is left.
    Full,
}

impl Ending {
    /// A win for `colour` is `Greater`.
    pub fn result_for(self, colour: Colour) -> Ordering {
        self.winner()
            .map_or(Ordering::Equal, |winner| if winner == colour { Ordering::Greater } else { Ordering::Less })
    }

    /// Who won, unless it is a draw.
    pub fn winner(self) -> Option<Colour> {
        match self {
            Self::Five(colour) => Some(colour),
            Self::Foul(_) => Some(Colour::White),
            Self::Full => None,
        }
    }
}

impl fmt::Display for Ending {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Five(colour) => write!(f, "{colour} wins with five in a row"),
            Self::Foul(foul) => write!(f, "White wins, since Black made a forbidden {foul}"),
            Self::Full => f.write_str("A draw, since the board is full"),
        }
    }
}
