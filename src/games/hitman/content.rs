//! What a cell holds, and sets of what it may hold.

use std::{
    fmt,
    ops::{BitAnd, BitOr, Not},
};

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::{
    grid::Direction::{self, East, North, South, West},
    text::quote,
};

/// What one cell holds. In JSON it is the course's name, such as `"GUARD_N"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub enum Content {
    /// Nothing. Only empty cells can be seen through.
    Empty,
    /// A wall.
    Wall,
    /// The person to kill, who is not heard and sees nothing.
    Target,
    /// The disguise.
    Suit,
    /// The weapon.
    Wire,
    /// A guard, facing this way.
    Guard(Direction),
    /// A civilian, facing this way.
    Civilian(Direction),
}

struct Spelling {
    content: Content,
    /// In map files.
    token: &'static str,
    /// In the course.
    name: &'static str,
}

/// In the order of [`Content::index`].
const SPELLINGS: [Spelling; 13] = [
    Spelling { content: Content::Empty, token: ".", name: "EMPTY" },
    Spelling { content: Content::Wall, token: "#", name: "WALL" },
    Spelling { content: Content::Target, token: "T", name: "TARGET" },
    Spelling { content: Content::Suit, token: "S", name: "SUIT" },
    Spelling { content: Content::Wire, token: "W", name: "PIANO_WIRE" },
    Spelling { content: Content::Guard(North), token: "GN", name: "GUARD_N" },
    Spelling { content: Content::Guard(East), token: "GE", name: "GUARD_E" },
    Spelling { content: Content::Guard(South), token: "GS", name: "GUARD_S" },
    Spelling { content: Content::Guard(West), token: "GW", name: "GUARD_W" },
    Spelling { content: Content::Civilian(North), token: "CN", name: "CIVIL_N" },
    Spelling { content: Content::Civilian(East), token: "CE", name: "CIVIL_E" },
    Spelling { content: Content::Civilian(South), token: "CS", name: "CIVIL_S" },
    Spelling { content: Content::Civilian(West), token: "CW", name: "CIVIL_W" },
];

impl Content {
    /// The things of which the course promises one each.
    pub const ITEMS: [Self; 3] = [Self::Target, Self::Suit, Self::Wire];

    /// The number of different contents.
    pub const COUNT: usize = SPELLINGS.len();

    /// This content's place among the [`COUNT`](Self::COUNT).
    pub const fn index(self) -> usize {
        match self {
            Self::Empty => 0,
            Self::Wall => 1,
            Self::Target => 2,
            Self::Suit => 3,
            Self::Wire => 4,
            Self::Guard(facing) => 5 + facing as usize,
            Self::Civilian(facing) => 9 + facing as usize,
        }
    }

    /// Its token in map files, such as `GN`.
    pub fn token(self) -> &'static str {
        SPELLINGS[self.index()].token
    }

    /// Its name in the course, such as `GUARD_N`.
    pub fn name(self) -> &'static str {
        SPELLINGS[self.index()].name
    }

    /// Reads a token or a name, in any case.
    pub fn from_word(word: &str) -> Option<Self> {
        let spelt = |Spelling { token, name, .. }: &&Spelling| {
            word.eq_ignore_ascii_case(token) || word.eq_ignore_ascii_case(name)
        };
        SPELLINGS.iter().find(spelt).map(|spelling| spelling.content)
    }

    /// The set that holds just this content.
    pub const fn alone(self) -> Contents {
        Contents(1 << self.index())
    }

    /// Whether this content is in `set`.
    pub const fn is(self, set: Contents) -> bool {
        set.0 & self.alone().0 != 0
    }
}

impl From<Content> for &'static str {
    fn from(content: Content) -> Self {
        content.name()
    }
}

impl TryFrom<String> for Content {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        Self::from_word(&word).ok_or_else(|| format!("{} is not a content such as EMPTY or GUARD_N", quote(&word)))
    }
}

impl fmt::Display for Content {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Empty => f.write_str("empty"),
            Self::Wall => f.write_str("a wall"),
            Self::Target => f.write_str("the target"),
            Self::Suit => f.write_str("the suit"),
            Self::Wire => f.write_str("the wire"),
            Self::Guard(facing) => write!(f, "a guard facing {facing}"),
            Self::Civilian(facing) => write!(f, "a civilian facing {facing}"),
        }
    }
}

/// A set of contents. In JSON it is a bit mask, by [`Content::index`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Contents(u16);

impl Contents {
    /// No content at all.
    pub const NONE: Self = Self(0);
    /// Every content.
    pub const ANY: Self = Self((1 << Content::COUNT) - 1);
    /// Just [`Content::Empty`].
    pub const EMPTY: Self = Content::Empty.alone();
    /// A guard facing any way.
    pub const GUARD: Self = Self(0b1111 * Content::Guard(North).alone().0);
    /// A civilian facing any way.
    pub const CIVILIAN: Self = Self(0b1111 * Content::Civilian(North).alone().0);
    /// Someone who can be heard: a guard or a civilian.
    pub const PERSON: Self = Self(Self::GUARD.0 | Self::CIVILIAN.0);
    /// The target, the suit or the wire.
    pub const ITEM: Self = Self(Content::Target.alone().0 | Content::Suit.alone().0 | Content::Wire.alone().0);
    /// What Hitman cannot walk into: a wall or a guard.
    pub const OBSTACLE: Self = Self(Self::GUARD.0 | Content::Wall.alone().0);

    pub(super) const fn from_bits(bits: u32) -> Self {
        Self(bits as u16)
    }

    pub(super) const fn bits(self) -> u32 {
        self.0 as u32
    }

    /// The contents in the set.
    pub fn iter(self) -> impl Iterator<Item = Content> + Clone {
        SPELLINGS.iter().map(|spelling| spelling.content).filter(move |content| content.is(self))
    }

    /// The content, if the set holds exactly one.
    pub fn single(self) -> Option<Content> {
        SPELLINGS
            .get(self.0.trailing_zeros() as usize)
            .filter(|_| self.0.is_power_of_two())
            .map(|spelling| spelling.content)
    }

    /// Whether every content of this set is in `other`.
    pub const fn implies(self, other: Self) -> bool {
        self.0 & !other.0 == 0
    }

    /// Whether some content of this set is in `other`.
    pub const fn allows(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether this set has contents both in and out of `other`.
    pub const fn leaves_open(self, other: Self) -> bool {
        self.allows(other) && !self.implies(other)
    }
}

impl BitAnd for Contents {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Contents {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl Not for Contents {
    type Output = Self;

    fn not(self) -> Self {
        Self(Self::ANY.0 & !self.0)
    }
}

/// Completes "the cell is …", by what it may be or by what it is not, whichever is shorter.
impl fmt::Display for Contents {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let allowed = self.phrases();
        let excluded = (!*self).phrases();
        match (allowed.len(), excluded.len()) {
            (_, 0) => f.write_str("anything"),
            (yes, no) if yes <= no => f.write_str(&allowed.join(" or ")),
            _ => write!(f, "not {}", excluded.join(", nor ")),
        }
    }
}

impl Contents {
    fn phrases(self) -> Vec<String> {
        let mut phrases = (self & !Self::PERSON).iter().map(|content| content.to_string()).collect_vec();
        if Self::PERSON.implies(self) {
            phrases.push("a person".into());
            return phrases;
        }
        for (noun, person) in [("a guard", Content::Guard as fn(_) -> _), ("a civilian", Content::Civilian)] {
            let facings = Direction::ALL.into_iter().filter(|&facing| person(facing).is(self)).collect_vec();
            match facings.len() {
                0 => {}
                4 => phrases.push(noun.into()),
                _ => phrases.push(format!("{noun} facing {}", facings.iter().join(" or "))),
            }
        }
        phrases
    }
}
