//! The syntax tree. Sentences and terms share it, since `(a` can begin either.

#[derive(Debug)]
pub struct Expression<'a> {
    pub form: Form<'a>,
    /// All of it, as it was written.
    pub text: &'a str,
}

#[derive(Debug)]
pub enum Form<'a> {
    Truth(bool),
    Number(i64),
    Name(&'a str),
    /// An indexed name, a count, or `abs`.
    Applied {
        name: &'a str,
        brackets: [char; 2],
        arguments: List<'a>,
    },
    Not(Box<Expression<'a>>),
    /// The opposite of a number, or of a sentence.
    Minus(Box<Expression<'a>>),
    /// Two operands, or any number for `And` and `Or`.
    Connected(Connective, Vec<Expression<'a>>),
    Quantified(Quantifier, Binder<'a>, Box<Expression<'a>>),
    Comparison(Comparison, Box<[Expression<'a>; 2]>),
    Arithmetic(Arithmetic, Box<[Expression<'a>; 2]>),
    Range(Box<[Expression<'a>; 2]>),
    Tuple(Vec<Expression<'a>>),
    Set(List<'a>),
}

/// Items with commas between them.
pub type List<'a> = Vec<Item<'a>>;

/// `p(x)`, or `p(x) for x in S`.
#[derive(Debug)]
pub struct Item<'a> {
    pub expression: Expression<'a>,
    pub binder: Binder<'a>,
}

/// `x, y in S, (a, b) in T where x < y`
#[derive(Debug, Default)]
pub struct Binder<'a> {
    pub ranges: Vec<Range<'a>>,
    pub condition: Option<Box<Expression<'a>>>,
}

/// Patterns that each range over one set. A pattern is one variable, or one for each part of a tuple.
#[derive(Debug)]
pub struct Range<'a> {
    pub patterns: Vec<Vec<&'a str>>,
    pub set: Expression<'a>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Connective {
    And,
    Or,
    Xor,
    Implies,
    ImpliedBy,
    Iff,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Quantifier {
    Forall,
    Exists,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Arithmetic {
    Plus,
    Minus,
    Times,
    Divide,
    Remainder,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    Exactly,
    AtLeast,
    AtMost,
}

impl Count {
    pub fn named(name: &str) -> Option<Self> {
        let is = |spelling: &str| spelling.eq_ignore_ascii_case(name);
        match name {
            _ if is("exactly") => Some(Self::Exactly),
            _ if is("atleast") || is("at_least") => Some(Self::AtLeast),
            _ if is("atmost") || is("at_most") => Some(Self::AtMost),
            _ => None,
        }
    }
}

impl<'a> Binder<'a> {
    pub fn variables(&self) -> impl Iterator<Item = &'a str> {
        self.ranges.iter().flat_map(|range| range.patterns.iter().flatten().copied())
    }
}
