//! What a term stands for.

use std::{fmt, sync::Arc};

use itertools::Itertools;

#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Value {
    Number(i64),
    Symbol(Arc<str>),
    /// Numbers and symbols.
    Tuple(Arc<[Value]>),
    /// Anything but sets, each once, in the order in which they were written.
    Set(Arc<[Value]>),
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Symbol(symbol) => f.write_str(symbol),
            Self::Tuple(parts) => write!(f, "({})", parts.iter().format(",")),
            Self::Set(members) => write!(f, "{{{}}}", members.iter().format(", ")),
        }
    }
}
