//! Words and bracketed lists, with a good guess at the bracket that is missing or spare.

use crate::text::{InputError, quote};

/// Formulas are read by recursion, which this keeps within the stack.
const MAX_DEPTH: usize = 100;

/// The first words of lists that may hold other lists. Those of sections start with a colon.
const COMPOUND: [&str; 24] = [
    "define",
    "and",
    "or",
    "not",
    "imply",
    "forall",
    "exists",
    "when",
    "=",
    "<",
    ">",
    "<=",
    ">=",
    "+",
    "-",
    "*",
    "/",
    "increase",
    "decrease",
    "assign",
    "scale-up",
    "scale-down",
    "preference",
    "oneof",
];

#[derive(Debug)]
pub struct Expression<'a> {
    /// All of it, as a slice of the file.
    pub text: &'a str,
    /// `None` for a word.
    pub items: Option<Vec<Expression<'a>>>,
}

impl Expression<'_> {
    /// PDDL ignores case, so a word is given in lower case.
    pub fn word(&self) -> Option<String> {
        self.items.is_none().then(|| self.text.to_lowercase())
    }

    /// The word that a list starts with, or else nothing.
    pub fn head(&self) -> String {
        self.items.iter().flatten().next().and_then(Self::word).unwrap_or_default()
    }

    /// The items of a list after its first.
    pub fn rest(&self) -> &[Self] {
        self.items.as_ref().and_then(|items| items.get(1..)).unwrap_or_default()
    }

    fn is_keyword(&self) -> bool {
        self.items.is_none() && self.text.starts_with(':')
    }

    fn last_bracket(&self) -> &str {
        &self.text[self.text.len() - 1..]
    }
}

/// A list whose closing bracket is still to come.
struct Open<'a> {
    start: usize,
    items: Vec<Expression<'a>>,
}

/// The expressions of `part`, which is a slice of `file`.
pub fn expressions<'a>(file: &'a str, part: &'a str) -> Result<Vec<Expression<'a>>, InputError> {
    let mut outer: Vec<Open> = Vec::new();
    let mut current = Open { start: 0, items: Vec::new() };
    for (start, token) in tokens(part) {
        match token {
            "(" if outer.len() == MAX_DEPTH => {
                let message = format!("brackets are nested more than {MAX_DEPTH} deep here; are some not closed?");
                return Err(InputError::at(file, token, message));
            }
            "(" => outer.push(std::mem::replace(&mut current, Open { start, items: Vec::new() })),
            ")" => {
                let Some(parent) = outer.pop() else { return Err(spare_bracket(file, &current.items, token)) };
                let Open { start: opening, items } = std::mem::replace(&mut current, parent);
                current.items.push(Expression { text: &part[opening..=start], items: Some(items) });
            }
            _ => current.items.push(Expression { text: token, items: None }),
        }
    }
    if outer.is_empty() {
        return Ok(current.items);
    }

    let innermost = &part[current.start..];
    while let Some(parent) = outer.pop() {
        let Open { start, items } = std::mem::replace(&mut current, parent);
        current.items.push(Expression { text: &part[start..], items: Some(items) });
    }
    let unclosed = current.items.last().and_then(|list| overrunning(list, 0)).unwrap_or(innermost);
    let beginning = unclosed.lines().next().unwrap_or_default().trim_end();
    Err(InputError::at(file, unclosed, format!("this bracket is not closed: {} lacks a `)`", quote(beginning))))
}

/// The brackets and words of `text`, with their offsets. A `;` starts a comment.
fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        while rest.starts_with(';') {
            rest = rest.split_once('\n').map_or("", |(_, next_line)| next_line.trim_start());
        }
        let first = rest.chars().next()?;
        let after_first = &rest[first.len_utf8()..];
        let ends_word = |c: char| c.is_whitespace() || "();?".contains(c);
        let more = if "()".contains(first) { 0 } else { after_first.find(ends_word).unwrap_or(after_first.len()) };
        let start = text.len() - rest.len();
        let token;
        (token, rest) = rest.split_at(first.len_utf8() + more);
        Some((start, token))
    })
}

/// A missing `)` shows only at the end of the file. Its list has taken in what should follow it, so the first list
/// with an item that cannot be its own is the likely place.
fn overrunning<'a>(list: &Expression<'a>, depth: usize) -> Option<&'a str> {
    let head = list.head();
    let most_parts = match head.as_str() {
        "not" => 1,
        "imply" | "forall" | "exists" | "when" | "=" | "increase" => 2,
        _ => usize::MAX,
    };
    let holds_lists = head.is_empty() || head.starts_with(':') || COMPOUND.contains(&head.as_str());
    for (place, item) in list.items.as_ref()?.iter().enumerate() {
        let is_foreign = place > most_parts
            || (item.is_keyword() && depth > 1)
            || (item.head().starts_with(':') && depth > 0)
            || (item.items.is_some() && !holds_lists && item.head() != "either");
        if is_foreign {
            return Some(list.text);
        }
        if let Some(inner) = overrunning(item, depth + 1) {
            return Some(inner);
        }
    }
    None
}

/// A spare `)` ends a section or the whole definition early, so what follows stands where it does not belong.
fn spare_bracket(file: &str, outermost: &[Expression], unmatched: &str) -> InputError {
    let definition = outermost.iter().position(|it| it.head() == "define");
    let ended_early = definition.and_then(|place| {
        let sections = outermost[place].rest();
        let stray = sections.iter().skip(1).position(|it| !it.head().starts_with(':'));
        stray.map(|before| &sections[before]).or((place + 1 < outermost.len()).then(|| &outermost[place]))
    });
    match ended_early.filter(|list| list.items.is_some()) {
        Some(list) => {
            let opening = quote(&format!("({}", list.head()));
            let message = format!("this bracket ends {opening} too early: there is a `)` too many, here or before");
            InputError::at(file, list.last_bracket(), message)
        }
        None => InputError::at(file, unmatched, "this bracket closes nothing: there is a `)` too many"),
    }
}
