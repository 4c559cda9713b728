//! What code that is not followed might do, judged by its tokens alone.

use std::collections::{BTreeMap, BTreeSet};

use super::tokens::{is_name, member, outermost, root, split};

/// The functions and methods that change nothing that they are given.
const HARMLESS: &str = "all any array copy count deepcopy dict dumps enumerate format get index int isinstance items \
    join keys len list max min pprint print product range repr reversed set sorted str sum tuple type values zip";
/// The words that may stand before a bracket that is no call.
const KEYWORDS: &str = "and assert elif else except for if in is not or return while with yield";

pub fn is_harmless(function: &str) -> bool {
    HARMLESS.split_whitespace().any(|name| name == member(function))
}

/// The operator of a statement such as `a += b`.
pub fn is_update(token: &str) -> bool {
    matches!(token, "+=" | "-=" | "*=" | "/=" | "|=")
}

#[derive(Default)]
pub struct Effects<'a> {
    /// The names that it gives a value.
    pub bound: BTreeSet<&'a str>,
    /// The names that it declares `global`.
    pub globals: BTreeSet<&'a str>,
    /// Every name in it.
    pub mentioned: BTreeSet<&'a str>,
    /// The names of the functions that it calls, but for harmless ones.
    pub calls: BTreeSet<&'a str>,
    /// The names through which it may change a list or a dictionary.
    pub changed: BTreeSet<&'a str>,
    /// For each assignment, the names that its value may come from.
    sources: Vec<Vec<&'a str>>,
    /// For each name that it binds, the numbers of its assignments.
    assignments: BTreeMap<&'a str, Vec<usize>>,
}

impl<'a> Effects<'a> {
    pub fn of<'t>(lines: impl IntoIterator<Item = &'t [&'a str]>) -> Self
    where
        'a: 't,
    {
        let mut effects = Self::default();
        for line in lines {
            effects.add_calls(line);
            // A colon ends the head of a block, or starts an annotation. Each side is taken as a statement.
            for statement in split(line, ";") {
                let is_block = statement.first().is_some_and(|first| super::execute::starts_block(first));
                for part in if is_block { split(statement, ":") } else { vec![statement] } {
                    effects.add_statement(part);
                }
            }
        }
        // After `for row in world`, a change to `row` is a change to `world`.
        let mut pending = Vec::from_iter(effects.changed.clone());
        while let Some(name) = pending.pop() {
            effects.changed.insert(name);
            for assignment in effects.assignments.remove(name).unwrap_or_default() {
                pending.append(&mut effects.sources[assignment]);
            }
        }
        effects
    }

    fn add_calls(&mut self, line: &[&'a str]) {
        self.mentioned.extend(names(line));
        let is_keyword = |word: &str| KEYWORDS.split_whitespace().any(|keyword| keyword == word);
        let mut first_call = None;
        for (place, pair) in line.windows(2).enumerate() {
            let function = pair[0];
            let is_call = pair[1] == "(" && (is_name(function) || function.starts_with('.')) && !is_keyword(function);
            if is_call && !is_harmless(function) && !matches!(line[0], "def" | "class") {
                self.calls.insert(root(function));
                // A method of `rows[0]` may change what stands before it.
                first_call = if function.starts_with('.') { Some(0) } else { first_call.or(Some(place)) };
            }
        }
        if let Some(place) = first_call {
            self.changed.extend(names(&line[place..]));
        }
    }

    fn add_statement(&mut self, tokens: &[&'a str]) {
        match tokens {
            ["global", rest @ ..] => self.globals.extend(names(rest)),
            ["import" | "from", ..] => {
                let start = tokens.iter().position(|&token| token == "import").map_or(tokens.len(), |place| place + 1);
                for item in tokens[start..].split(|&token| token == ",") {
                    self.bound.extend(names(item).last());
                }
            }
            ["del", targets @ ..] => {
                self.add_targets(targets);
                self.sources.push(Vec::new());
            }
            ["for", rest @ ..] => {
                let (targets, sequence) = rest.split_at(rest.iter().position(|&token| token == "in").unwrap_or(0));
                self.add_targets(targets);
                self.sources.push(names(sequence).collect());
            }
            _ if let Some((place, _)) = outermost(tokens).find(|&(_, token)| is_update(token)) => {
                self.add_targets(&tokens[..place]);
                self.sources.push(Vec::new());
                self.changed.extend(names(&tokens[..place]).take(1));
            }
            _ => {
                let mut parts = split(tokens, "=");
                let value = parts.pop().unwrap_or_default();
                for targets in parts {
                    self.add_targets(split(targets, ":")[0]);
                }
                self.sources.push(names(value).collect());
            }
        }
        for pair in tokens.windows(2) {
            if let ["as", name] | [name, ":="] = *pair {
                self.bound.insert(name);
            }
        }
    }

    /// Notes the targets of the assignment whose sources are pushed next.
    fn add_targets(&mut self, targets: &[&'a str]) {
        for target in split(targets, ",") {
            if target.first().is_some_and(|&first| is_name(first)) && (target.len() > 1 || target[0].contains('.')) {
                self.changed.insert(root(target[0]));
                continue;
            }
            self.bound.extend(names(target));
            for name in names(target) {
                self.assignments.entry(name).or_default().push(self.sources.len());
            }
        }
    }
}

pub fn names<'a>(tokens: &[&'a str]) -> impl Iterator<Item = &'a str> {
    tokens.iter().copied().filter(|token| is_name(token)).map(root)
}
