//! Lines: comments, labels, and where a statement ends.

use itertools::Itertools;

use super::{
    Fault,
    parser::parse,
    syntax::Expression,
    tokens::{Kind, Token, first_token, is_of_word},
};

/// A sentence or a definition.
pub struct Statement<'a> {
    pub label: Option<&'a str>,
    /// The line on which it starts, from 1.
    pub line: usize,
    pub body: Expression<'a>,
}

pub struct Statements<'a> {
    text: &'a str,
    /// What has not been read yet.
    rest: &'a str,
    line: usize,
}

impl<'a> Statements<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, rest: text, line: 1 }
    }

    pub fn next(&mut self) -> Result<Option<Statement<'a>>, Fault<'a>> {
        loop {
            let code = without_comment(self.rest_of_line()).trim();
            let is_remark = code.starts_with('%') || code.starts_with("//");
            if !is_remark && !split_padding(code).0.is_empty() {
                break;
            }
            if !self.next_line() {
                return Ok(None);
            }
        }
        let line = self.line;
        let label = self.label()?;
        let body = parse(self.text, &self.tokens()?)?;
        self.next_line();
        Ok(Some(Statement { label, line, body }))
    }

    fn rest_of_line(&self) -> &'a str {
        self.rest.split('\n').next().unwrap_or(self.rest)
    }

    /// Goes to the start of the next line, and returns whether there is one.
    fn next_line(&mut self) -> bool {
        let skipped = self.rest_of_line().len();
        let has_next = skipped < self.rest.len();
        self.rest = &self.rest[skipped + usize::from(has_next)..];
        self.line += 1;
        has_next
    }

    /// Takes what stands before the line's first colon, unless that colon is a quantifier's.
    fn label(&mut self) -> Result<Option<&'a str>, Fault<'a>> {
        let Some((before, after)) = without_comment(self.rest_of_line()).split_once(':') else { return Ok(None) };
        let is_rule = after.starts_with("- ") || (after.starts_with('-') && before.ends_with(' '));
        if is_rule {
            return Err(Fault::new(&self.rest[before.len()..], "`:-` is Prolog's; write `head <== body`"));
        }
        let is_definition = after.starts_with('=') && !after.starts_with("=>");
        if is_definition || before.trim().is_empty() || has_quantifier(before) {
            return Ok(None);
        }
        self.rest = &self.rest[before.len() + 1..];
        Ok(Some(before.trim()))
    }

    /// The tokens up to the end of the line, or of a later one after a backslash or inside a set.
    fn tokens(&mut self) -> Result<Vec<Token<'a>>, Fault<'a>> {
        let mut tokens = Vec::new();
        let mut open_sets = Vec::new();
        loop {
            let line = without_comment(self.rest_of_line()).trim_end();
            let continued = line.strip_suffix('\\');
            let (mut code, padding) = split_padding(continued.unwrap_or(line).trim_start());
            while !code.is_empty() {
                let token = first_token(code)?;
                match token.kind {
                    Kind::Mark('{') => open_sets.push(token.text),
                    Kind::Mark('}') => drop(open_sets.pop()),
                    _ => {}
                }
                tokens.push(token);
                code = code[token.text.len()..].trim_start();
            }
            let goes_on = continued.is_some() || !open_sets.is_empty();
            if goes_on && padding.trim_start().starts_with(',') {
                tokens.push(first_token(padding.trim_start())?);
            }
            if !goes_on || !self.next_line() {
                tokens.push(Token { kind: Kind::End, text: &code[..0] });
                return open_sets.last().map_or(Ok(tokens), |brace| Err(Fault::new(brace, "this `{` is never closed")));
            }
        }
    }
}

/// Parses a text that is one sentence, with no label.
pub fn claim(text: &str) -> Result<Expression<'_>, Fault<'_>> {
    let mut statements = Statements::new(text.trim());
    let claim = parse(text, &statements.tokens()?)?;
    if statements.next_line() {
        return Err(Fault::new(statements.rest, "expected one sentence; join several with `&`"));
    }
    Ok(claim)
}

/// Splits off what may trail a sentence: a full stop, or the separators of a spreadsheet's empty cells.
fn split_padding(code: &str) -> (&str, &str) {
    let kept = code.trim_end_matches(|c: char| c == ';' || c == ',' || c.is_whitespace());
    code.split_at(kept.strip_suffix('.').unwrap_or(kept).trim_end().len())
}

/// A comment starts at a `#`, but for one in a label such as `clue #3`.
fn without_comment(line: &str) -> &str {
    let label = line.len() - line.trim_start().len() + 1..line.find(':').unwrap_or(0);
    let is_in_label = |at: usize| label.contains(&at) && line[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    &line[..line.match_indices('#').map(|(at, _)| at).find(|&at| !is_in_label(at)).unwrap_or(line.len())]
}

/// Whether `text` holds the head of a quantifier, and not just a word such as in "there exists a thief".
fn has_quantifier(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words = lower.split(|c| !is_of_word(c)).filter(|word| !word.is_empty()).collect_vec();
    let has_sign = text.contains(['=', '>', '&', '|', '~', '(']);
    let has_set = words.contains(&"in");
    match words[..] {
        _ if text.contains(['∀', '∃']) || words.contains(&"forall") => true,
        ["exists", _, ..] => true,
        ["for", ..] => has_set,
        _ => words.contains(&"exists") && (has_sign || has_set),
    }
}
