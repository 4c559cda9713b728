//! The expressions that people build maps with, parsed by precedence climbing.

use super::{
    tokens::{closes, is_name},
    value::{Diagnostic, MAX_ITEMS},
};
use crate::text::quote;

/// The deepest nesting of expressions and of blocks.
pub const MAX_DEPTH: usize = 40;

pub struct Expr<'a> {
    /// The token that a message about it points to.
    pub at: &'a str,
    pub form: Form<'a>,
}

pub enum Form<'a> {
    /// A name, a number or a string.
    Atom,
    List(Vec<Expr<'a>>),
    Tuple(Vec<Expr<'a>>),
    /// Its entries are pairs.
    Dictionary(Vec<Expr<'a>>),
    /// The element, the target and the sequence of `[element for target in sequence]`.
    Comprehension(Box<[Expr<'a>; 3]>),
    Index(Box<[Expr<'a>; 2]>),
    /// `whole[:]` or `whole[::-1]`.
    Copy {
        whole: Box<Expr<'a>>,
        reversed: bool,
    },
    /// A call of the function or method whose name is `at`.
    Call {
        object: Option<Box<Expr<'a>>>,
        arguments: Vec<Expr<'a>>,
    },
    /// The operator is `at`.
    Binary(Box<[Expr<'a>; 2]>),
    Not(Box<Expr<'a>>),
    /// `a if condition else b`, in that order.
    Conditional(Box<[Expr<'a>; 3]>),
}

type Parsed<'a, T = Expr<'a>> = Result<T, Diagnostic<'a>>;

/// Parses all of `tokens`, of which there must be some, as an expression or as several with commas between.
pub fn parse<'a>(tokens: &[&'a str]) -> Parsed<'a> {
    let mut parser = Parser::new(tokens);
    let expr = parser.bare_tuple(0)?;
    if parser.rest.is_empty() { Ok(expr) } else { Err(parser.unexpected("the end of the line")) }
}

/// Parses the first operand in `tokens`, and returns it with the number of its tokens.
pub fn parse_operand<'a>(tokens: &[&'a str]) -> Parsed<'a, (Expr<'a>, usize)> {
    let mut parser = Parser::new(tokens);
    Ok((parser.operand()?, tokens.len() - parser.rest.len()))
}

const COMPARISON: u8 = 4;

fn precedence(operator: &str) -> Option<u8> {
    Some(match operator {
        "if" => 1,
        "or" => 2,
        "and" => 3,
        "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" => COMPARISON,
        "+" | "-" => 5,
        "*" | "//" | "%" => 6,
        _ => return None,
    })
}

struct Parser<'t, 'a> {
    rest: &'t [&'a str],
    /// The empty text after the last token.
    end: &'a str,
    /// A bound on the depth of the tree that is being built.
    depth: usize,
}

impl<'t, 'a> Parser<'t, 'a> {
    fn new(tokens: &'t [&'a str]) -> Self {
        let last = tokens[tokens.len() - 1];
        Self { rest: tokens, end: &last[last.len()..], depth: 0 }
    }

    fn peek(&self) -> &'a str {
        self.rest.first().copied().unwrap_or(self.end)
    }

    fn advance(&mut self) -> &'a str {
        self.rest.split_off_first().copied().unwrap_or(self.end)
    }

    fn accept(&mut self, tokens: &[&str]) -> bool {
        let is_next = self.rest.starts_with(tokens);
        if is_next {
            self.rest = &self.rest[tokens.len()..];
        }
        is_next
    }

    fn expect(&mut self, token: &str) -> Parsed<'a, ()> {
        if self.accept(&[token]) { Ok(()) } else { Err(self.unexpected(&quote(token))) }
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic<'a> {
        let found =
            if self.rest.is_empty() { "the text ends here".into() } else { format!("found {}", quote(self.peek())) };
        Diagnostic::new(self.peek(), format!("{found}; expected {wanted}"))
    }

    fn descend(&mut self) -> Parsed<'a, ()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Diagnostic::new(self.peek(), format!("this is nested more than {MAX_DEPTH} deep")));
        }
        Ok(())
    }

    fn bare_tuple(&mut self, above: u8) -> Parsed<'a> {
        let first = self.expression(above)?;
        if self.peek() != "," {
            return Ok(first);
        }
        let at = first.at;
        let mut items = vec![first];
        while self.accept(&[","]) && !self.rest.is_empty() && !closes(self.peek()) {
            items.push(self.expression(above)?);
        }
        Ok(Expr { at, form: Form::Tuple(items) })
    }

    /// An expression whose operators all have a precedence `above` this.
    fn expression(&mut self, above: u8) -> Parsed<'a> {
        let depth = self.depth;
        self.descend()?;
        let mut left = self.operand()?;
        loop {
            let at = self.peek();
            let form = if let Some(precedence) = precedence(at).filter(|&precedence| precedence > above) {
                self.advance();
                let right = self.expression(precedence)?;
                if precedence == COMPARISON && self::precedence(self.peek()) == Some(COMPARISON) {
                    return Err(self.unexpected("one comparison at a time"));
                }
                if at == "if" {
                    self.expect("else")?;
                    Form::Conditional(Box::new([left, right, self.expression(0)?]))
                } else {
                    Form::Binary(Box::new([left, right]))
                }
            } else if self.accept(&["[", ":", "]"]) {
                Form::Copy { whole: Box::new(left), reversed: false }
            } else if self.accept(&["[", ":", ":", "-", "1", "]"]) {
                Form::Copy { whole: Box::new(left), reversed: true }
            } else if self.accept(&["["]) {
                let index = self.bare_tuple(0)?;
                self.expect("]")?;
                Form::Index(Box::new([left, index]))
            } else if at.starts_with('.') && self.accept(&[at, "("]) {
                Form::Call { object: Some(Box::new(left)), arguments: self.items(")", Vec::new())? }
            } else {
                self.depth = depth;
                return Ok(left);
            };
            left = Expr { at, form };
            self.descend()?;
        }
    }

    fn operand(&mut self) -> Parsed<'a> {
        let at = self.peek();
        let is_atom = at.starts_with(|c: char| c.is_alphanumeric() || "_\"'".contains(c)) || at.starts_with("<HC.");
        if !is_atom && !matches!(at, "[" | "(" | "{" | "-") {
            return Err(self.unexpected("an entry or a closing bracket"));
        }
        self.advance();
        let form = match at {
            "[" if self.accept(&["]"]) => Form::List(Vec::new()),
            "(" if self.accept(&[")"]) => Form::Tuple(Vec::new()),
            "[" => self.list()?,
            "(" => {
                let first = self.expression(0)?;
                if self.accept(&[")"]) {
                    return Ok(first);
                }
                Form::Tuple(self.items(")", vec![first])?)
            }
            "{" => Form::Dictionary(self.items("}", Vec::new())?),
            "not" => Form::Not(Box::new(self.expression(COMPARISON - 1)?)),
            "-" => Form::Binary(Box::new([Expr { at: &at[..0], form: Form::Atom }, self.expression(u8::MAX)?])),
            _ if is_name(at) && self.accept(&["("]) => {
                let object = at.rsplit_once('.').map(|(object, _)| Box::new(Expr { at: object, form: Form::Atom }));
                Form::Call { object, arguments: self.items(")", Vec::new())? }
            }
            _ => Form::Atom,
        };
        Ok(Expr { at, form })
    }

    fn list(&mut self) -> Parsed<'a, Form<'a>> {
        let first = self.expression(0)?;
        if !self.accept(&["for"]) {
            return Ok(Form::List(self.items("]", vec![first])?));
        }
        let target = self.bare_tuple(COMPARISON)?;
        self.expect("in")?;
        let sequence = self.expression(1)?;
        self.expect("]")?;
        Ok(Form::Comprehension(Box::new([first, target, sequence])))
    }

    /// Adds to `items` up to the bracket `close`. Between braces an item is `key: value`.
    fn items(&mut self, close: &str, mut items: Vec<Expr<'a>>) -> Parsed<'a, Vec<Expr<'a>>> {
        loop {
            let is_parted = items.is_empty() || self.accept(&[","]);
            if self.accept(&[close]) {
                return Ok(items);
            }
            if !is_parted {
                return Err(self.unexpected("`,` or a closing bracket"));
            }
            if items.len() == MAX_ITEMS {
                return Err(Diagnostic::too_long(self.peek()));
            }
            let mut item = self.expression(0)?;
            if close == "}" {
                self.expect(":")?;
                item = Expr { at: item.at, form: Form::Tuple(vec![item, self.expression(0)?]) };
            }
            items.push(item);
        }
    }
}
