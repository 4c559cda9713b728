//! Tokens into a syntax tree, by precedence climbing.

use super::{
    Fault, spanning,
    syntax::{Arithmetic, Binder, Comparison, Connective, Expression, Form, Item, List, Quantifier, Range},
    tokens::{Kind, Token},
};
use crate::text::quote;

/// The deepest tree. Everything that walks a tree recurses, and must stay within the stack.
const MAX_DEPTH: usize = 200;

/// How tightly an operator binds, the loosest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Loosest,
    Iff,
    Implies,
    Or,
    Xor,
    And,
    Not,
    Comparison,
    Range,
    Sum,
    Product,
    Minus,
}

impl Precedence {
    fn of(infix: Kind) -> Option<Self> {
        Some(match infix {
            Kind::Connective(Connective::Iff) => Self::Iff,
            Kind::Connective(Connective::Implies | Connective::ImpliedBy) => Self::Implies,
            Kind::Connective(Connective::Or) => Self::Or,
            Kind::Connective(Connective::Xor) => Self::Xor,
            Kind::Connective(Connective::And) => Self::And,
            Kind::Comparison(_) => Self::Comparison,
            Kind::Range => Self::Range,
            Kind::Arithmetic(Arithmetic::Plus | Arithmetic::Minus) => Self::Sum,
            Kind::Arithmetic(_) => Self::Product,
            _ => return None,
        })
    }
}

type Parsed<'a, T> = Result<T, Fault<'a>>;

/// Parses `tokens`, which are slices of `text` and end with [`Kind::End`].
pub fn parse<'a>(text: &'a str, tokens: &[Token<'a>]) -> Parsed<'a, Expression<'a>> {
    let mut parser = Parser { text, tokens, next: 0, depth: 0 };
    let expression = parser.expression(Precedence::Loosest)?;
    match parser.peek().kind {
        Kind::End => Ok(expression),
        Kind::Mark(bracket @ (')' | ']' | '}')) => {
            Err(Fault::new(parser.peek().text, format!("this `{bracket}` closes nothing")))
        }
        Kind::Word => Err(parser.unexpected("a connective such as & or =>; a title or comment starts with #")),
        _ => Err(parser.unexpected("a connective such as & or =>")),
    }
}

struct Parser<'a, 't> {
    text: &'a str,
    tokens: &'t [Token<'a>],
    next: usize,
    depth: usize,
}

impl<'a> Parser<'a, '_> {
    /// An expression whose operators all bind more tightly than `looser`.
    fn expression(&mut self, looser: Precedence) -> Parsed<'a, Expression<'a>> {
        let (first, depth) = (self.peek(), self.depth);
        self.descend()?;
        let mut left = self.operand()?;
        loop {
            let infix = self.peek().as_infix();
            let Some(precedence) = Precedence::of(infix).filter(|&precedence| precedence > looser) else { break };
            self.next += 1;
            // Implication groups to the right, and everything else to the left.
            let is_implication = infix == Kind::Connective(Connective::Implies);
            let right = self.expression(if is_implication { Precedence::Iff } else { precedence })?;
            left = Expression { form: self.join(left, infix, right)?, text: self.since(first) };
        }
        self.depth = depth;
        Ok(left)
    }

    fn join(&mut self, mut left: Expression<'a>, infix: Kind, right: Expression<'a>) -> Parsed<'a, Form<'a>> {
        if let Form::Connected(chain @ (Connective::And | Connective::Or), operands) = &mut left.form
            && infix == Kind::Connective(*chain)
        {
            operands.push(right);
            return Ok(left.form);
        }
        self.descend()?;
        Ok(match infix {
            Kind::Connective(connective) => Form::Connected(connective, vec![left, right]),
            Kind::Comparison(comparison) => Form::Comparison(comparison, [left, right].into()),
            Kind::Arithmetic(operation) => Form::Arithmetic(operation, [left, right].into()),
            _ => Form::Range([left, right].into()),
        })
    }

    fn operand(&mut self) -> Parsed<'a, Expression<'a>> {
        let first = self.peek();
        let is_connective = ["and", "or", "implies", "iff", "xor"].contains(&first.text);
        let opens = matches!(first.kind, Kind::Mark('(' | '[' | '{') | Kind::Arithmetic(Arithmetic::Minus));
        let stands = matches!(first.kind, Kind::Word | Kind::Number | Kind::Truth(_) | Kind::Not | Kind::Quantifier(_));
        if is_connective || !(opens || stands) {
            return Err(self.unexpected("a name, `~` or `(`"));
        }
        self.next += 1;
        let form = match first.kind {
            Kind::Truth(value) => Form::Truth(value),
            Kind::Number => {
                Form::Number(first.text.parse().map_err(|_| Fault::too_large(first.text, "this number is too large"))?)
            }
            Kind::Not => Form::Not(self.expression(Precedence::Not)?.into()),
            Kind::Arithmetic(_) => Form::Minus(self.expression(Precedence::Minus)?.into()),
            Kind::Quantifier(quantifier) => self.quantified(quantifier)?,
            Kind::Mark('{') => Form::Set(self.list(first)?),
            Kind::Mark(_) => self.bracketed(first)?,
            _ => self.named(first)?,
        };
        Ok(Expression { form, text: self.since(first) })
    }

    fn named(&mut self, name: Token<'a>) -> Parsed<'a, Form<'a>> {
        let following = self.peek();
        if name.is_word("for") && following.kind == Kind::Word {
            let _ = ["all", "each", "every"].into_iter().any(|word| self.take_word(word));
            return self.quantified(Quantifier::Forall);
        }
        let Kind::Mark(open @ ('(' | '[')) = following.kind else { return Ok(Form::Name(name.text)) };
        self.next += 1;
        Ok(Form::Applied { name: name.text, brackets: [open, closing(open)], arguments: self.list(following)? })
    }

    /// A tuple, or one expression in brackets.
    fn bracketed(&mut self, open: Token<'a>) -> Parsed<'a, Form<'a>> {
        let mut parts = vec![self.expression(Precedence::Loosest)?];
        while self.take(Kind::Mark(',')) {
            parts.push(self.expression(Precedence::Loosest)?);
        }
        self.close(open)?;
        Ok(if parts.len() == 1 { parts.remove(0).form } else { Form::Tuple(parts) })
    }

    /// The items after the bracket `open`, and the bracket that closes it.
    fn list(&mut self, open: Token<'a>) -> Parsed<'a, List<'a>> {
        let mut items = Vec::new();
        while !matches!(self.peek().kind, Kind::Mark(')' | ']' | '}')) {
            let expression = self.expression(Precedence::Loosest)?;
            let binder = if self.take_word("for") { self.binder()? } else { Binder::default() };
            items.push(Item { expression, binder });
            if !self.take(Kind::Mark(',')) {
                break;
            }
        }
        self.close(open)?;
        Ok(items)
    }

    fn close(&mut self, open: Token<'a>) -> Parsed<'a, ()> {
        let bracket = open.text.chars().next().map_or(')', closing);
        match self.peek().kind {
            _ if self.take(Kind::Mark(bracket)) => Ok(()),
            Kind::End => Err(Fault::new(open.text, format!("this `{}` is never closed", open.text))),
            _ => Err(self.unexpected(&format!("a connective, a comma or `{bracket}`"))),
        }
    }

    /// A quantifier's scope runs as far to the right as it can.
    fn quantified(&mut self, quantifier: Quantifier) -> Parsed<'a, Form<'a>> {
        let binder = self.binder()?;
        if !self.take(Kind::Mark(':')) {
            return Err(self.unexpected("a colon, as in `forall x in 1..9: p(x)`"));
        }
        Ok(Form::Quantified(quantifier, binder, self.expression(Precedence::Loosest)?.into()))
    }

    fn binder(&mut self) -> Parsed<'a, Binder<'a>> {
        let mut ranges = vec![self.range()?];
        while self.take(Kind::Mark(',')) || self.take_word("for") {
            ranges.push(self.range()?);
        }
        let has_condition = self.take_word("where") || self.take_word("if");
        let condition = has_condition.then(|| self.expression(Precedence::Loosest)).transpose()?;
        Ok(Binder { ranges, condition: condition.map(Box::new) })
    }

    fn range(&mut self) -> Parsed<'a, Range<'a>> {
        let mut patterns = vec![self.pattern()?];
        while self.take(Kind::Mark(',')) {
            patterns.push(self.pattern()?);
        }
        if self.peek().as_infix() != Kind::Comparison(Comparison::In) {
            return Err(self.unexpected("`in` and a set, as in `x in 1..9`"));
        }
        self.next += 1;
        Ok(Range { patterns, set: self.expression(Precedence::Comparison)? })
    }

    fn pattern(&mut self) -> Parsed<'a, Vec<&'a str>> {
        // Each variable is one more loop inside the others.
        self.descend()?;
        let open = self.peek();
        if !self.take(Kind::Mark('(')) {
            return Ok(vec![self.variable()?]);
        }
        let mut variables = vec![self.variable()?];
        while self.take(Kind::Mark(',')) {
            variables.push(self.variable()?);
        }
        self.close(open)?;
        Ok(variables)
    }

    fn variable(&mut self) -> Parsed<'a, &'a str> {
        let token = self.peek();
        if self.take(Kind::Word) { Ok(token.text) } else { Err(self.unexpected("a variable, as in `x in 1..9`")) }
    }

    fn descend(&mut self) -> Parsed<'a, ()> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            let message = format!("this is nested more deeply than the limit of {MAX_DEPTH}");
            return Err(Fault::too_large(self.peek().text, message));
        }
        Ok(())
    }

    fn peek(&self) -> Token<'a> {
        self.tokens[self.next]
    }

    fn take(&mut self, kind: Kind) -> bool {
        let is_there = self.peek().kind == kind;
        self.next += usize::from(is_there);
        is_there
    }

    fn take_word(&mut self, word: &str) -> bool {
        self.peek().is_word(word) && self.take(Kind::Word)
    }

    /// The text from `first` to the last token that was taken.
    fn since(&self, first: Token<'a>) -> &'a str {
        spanning(self.text, first.text, self.tokens[self.next - 1].text)
    }

    fn unexpected(&self, expected: &str) -> Fault<'a> {
        let token = self.peek();
        let found = if token.kind == Kind::End { "the end of the line".into() } else { quote(token.text) };
        Fault::new(token.text, format!("found {found}; expected {expected}"))
    }
}

fn closing(open: char) -> char {
    match open {
        '[' => ']',
        '{' => '}',
        _ => ')',
    }
}
