//! Following a file's statements, as importing it would. Functions are never run: what one of
//! them, or a branch that cannot be decided, might change becomes unknown.

use std::{collections::BTreeSet, rc::Rc};

use indexmap::IndexMap;

use super::{
    effects::{Effects, is_harmless, is_update, names},
    evaluate::Evaluated,
    syntax::{Expr, Form, MAX_DEPTH, parse},
    tokens::{Line, outermost, root, split},
    value::{Diagnostic, Heap, Value},
};
use crate::text::quote;

/// The most tokens that are followed and items that are made, which bounds time and memory.
const MAX_STEPS: usize = 5_000_000;

#[derive(Clone)]
pub struct Binding<'a> {
    /// The name, where it was last given a value.
    pub at: &'a str,
    pub value: Value<'a>,
}

/// A function or a class.
pub struct Function<'t, 'a> {
    head: &'t [&'a str],
    effects: Effects<'a>,
}

/// A head such as `if a`, and what follows its colon.
struct Block<'t, 'a> {
    head: &'t [&'a str],
    inline: &'t [&'a str],
    body: &'t [Line<'a>],
}

impl<'t, 'a> Block<'t, 'a> {
    fn lines(&self) -> impl Iterator<Item = &'t [&'a str]> {
        [self.head, self.inline].into_iter().chain(self.body.iter().map(|line| &line.tokens[..]))
    }
}

pub fn starts_block(word: &str) -> bool {
    continues_block(word)
        || matches!(word, "if" | "for" | "while" | "try" | "with" | "def" | "class" | "match" | "case" | "async")
}

fn continues_block(word: &str) -> bool {
    matches!(word, "elif" | "else" | "except" | "finally")
}

#[derive(Default)]
pub struct Interpreter<'t, 'a> {
    pub variables: IndexMap<&'a str, Binding<'a>>,
    pub functions: IndexMap<&'a str, Rc<Function<'t, 'a>>>,
    pub heap: Heap<'a>,
    steps: usize,
    /// Where the steps ran out, after which nothing is known.
    pub exhausted: Option<Diagnostic<'a>>,
}

impl<'t, 'a> Interpreter<'t, 'a> {
    pub fn spend(&mut self, steps: usize, at: &'a str) -> Evaluated<'a, ()> {
        self.steps += steps;
        if self.steps > MAX_STEPS && self.exhausted.is_none() {
            self.exhausted = Some(Diagnostic::new(at, format!("following this file takes over {MAX_STEPS} steps")));
        }
        self.exhausted.clone().map_or(Ok(()), Err)
    }

    pub fn run(&mut self, mut lines: &'t [Line<'a>], depth: usize) {
        while let Some(line) = lines.first().filter(|_| self.exhausted.is_none()) {
            let Some(first) = take_block(&mut lines) else {
                self.run_statements(&line.tokens);
                lines = &lines[1..];
                continue;
            };
            let mut blocks = vec![first];
            while lines.first().is_some_and(|next| continues_block(next.tokens[0]))
                && let Some(block) = take_block(&mut lines)
            {
                blocks.push(block);
            }
            let size = blocks.iter().map(|block| block.head.len() + block.body.len()).sum();
            if self.spend(size, line.tokens[0]).is_ok() {
                self.run_blocks(&blocks, depth + 1);
            }
        }
    }

    fn run_blocks(&mut self, blocks: &[Block<'t, 'a>], depth: usize) {
        for (number, block) in blocks.iter().enumerate() {
            let keyword = block.head[0];
            let goes_on = match block.head {
                _ if depth > MAX_DEPTH => None,
                ["def" | "class", name, ..] | ["async", "def", name, ..] => {
                    self.define(name, block);
                    Some(false)
                }
                ["if" | "elif", condition @ ..] if !condition.is_empty() => {
                    let holds = parse(condition).and_then(|condition| self.holds(&condition)).ok();
                    if holds == Some(true) {
                        self.run_body(block, depth);
                    }
                    holds.map(|holds| !holds)
                }
                ["for", rest @ ..] => self.run_loop(rest, block, depth).map(|()| true),
                ["else" | "try" | "finally" | "with", ..] => {
                    self.skip([block.head], keyword);
                    self.run_body(block, depth);
                    Some(true)
                }
                ["except", ..] => {
                    self.skip(block.lines(), keyword);
                    Some(true)
                }
                _ => None,
            };
            if goes_on.is_none() {
                self.skip(blocks[number..].iter().flat_map(Block::lines), keyword);
            }
            if goes_on != Some(true) {
                return;
            }
        }
    }

    fn define(&mut self, name: &'a str, block: &Block<'t, 'a>) {
        if self.spend(block.lines().map(<[_]>::len).sum(), name).is_ok() {
            self.functions.insert(name, Rc::new(Function { head: block.head, effects: Effects::of(block.lines()) }));
        }
    }

    fn run_body(&mut self, block: &Block<'t, 'a>, depth: usize) {
        self.run_statements(block.inline);
        self.run(block.body, depth);
    }

    /// `None` if the loop cannot be followed.
    fn run_loop(&mut self, head: &[&'a str], block: &Block<'t, 'a>, depth: usize) -> Option<()> {
        let [target @ [_, ..], sequence @ [_, ..]] = split(head, "in")[..] else { return None };
        self.spend(block.lines().map(<[_]>::len).sum(), head[0]).ok()?;
        if block.lines().flatten().any(|&token| matches!(token, "break" | "continue")) {
            return None;
        }
        let target = parse(target).ok()?;
        for value in self.items(&parse(sequence).ok()?).ok()? {
            self.assign(&target, value);
            self.run_body(block, depth);
        }
        Some(())
    }

    fn run_statements(&mut self, line: &[&'a str]) {
        for tokens in split(line, ";").into_iter().filter(|tokens| !tokens.is_empty()) {
            if self.spend(tokens.len(), tokens[0]).is_err() {
                return;
            }
            if let Err(diagnostic) = self.run_statement(tokens) {
                self.apply(&Effects::of([tokens]), &diagnostic);
            }
        }
    }

    fn run_statement(&mut self, tokens: &[&'a str]) -> Evaluated<'a, ()> {
        let first = tokens[0];
        let mut parts = split(tokens, "=");
        if matches!(first, "import" | "from") {
            return Err(Diagnostic::new(first, "it is imported; give the file that it comes from"));
        }
        if first == "del" || parts.iter().any(|part| part.is_empty()) {
            return Err(Diagnostic::new(first, "this statement leaves it without a value"));
        }
        if let Some((place, operator)) = outermost(tokens).find(|&(_, token)| is_update(token))
            && (1..tokens.len() - 1).contains(&place)
        {
            return self.update(&parse(&tokens[..place])?, &operator[..1], &parse(&tokens[place + 1..])?);
        }
        let value = parse(parts.pop().unwrap_or(tokens))?;
        let mut targets = Vec::new();
        for part in parts {
            let unannotated = split(part, ":")[0];
            targets.push(parse(if unannotated.is_empty() { part } else { unannotated })?);
        }
        let value = self.evaluate(&value);
        for target in &targets {
            self.assign(target, value.clone());
        }
        Ok(())
    }

    /// `target += operand` and its like, which change a list in place.
    fn update(&mut self, target: &Expr<'a>, operator: &'a str, operand: &Expr<'a>) -> Evaluated<'a, ()> {
        let old = self.evaluate(target);
        let operand = self.evaluate(operand);
        match (&old, self.binary(operator, &old, &operand)?) {
            (&Value::Object(old), Value::Object(new)) => {
                self.heap.objects[old].items = std::mem::take(&mut self.heap.objects[new].items)
            }
            (_, new) => self.assign(target, new),
        }
        Ok(())
    }

    pub fn assign(&mut self, target: &Expr<'a>, value: Value<'a>) {
        let at = target.at;
        match &target.form {
            Form::Atom => drop(self.variables.insert(at, Binding { at, value })),
            Form::Tuple(targets) | Form::List(targets) => {
                let values = match self.heap.sequence(&value, at) {
                    Ok(values) if values.len() == targets.len() => Ok(values.to_vec()),
                    Ok(_) => Err(Diagnostic::new(at, "there are not as many values as names")),
                    Err(diagnostic) => Err(diagnostic),
                };
                let values = values.unwrap_or_else(|diagnostic| vec![Value::Unknown(diagnostic); targets.len()]);
                for (target, value) in targets.iter().zip(values) {
                    self.assign(target, value);
                }
            }
            Form::Index(parts) => {
                let [whole, index] = parts.each_ref().map(|part| self.evaluate(part));
                if let Err(diagnostic) = self.set_item(&whole, &index, value, at) {
                    self.taint_target(target, &diagnostic);
                }
            }
            _ => self.taint_target(target, &Diagnostic::new(at, "only running Python would tell what this changes")),
        }
    }

    fn set_item(&mut self, whole: &Value<'a>, index: &Value<'a>, value: Value<'a>, at: &'a str) -> Evaluated<'a, ()> {
        let place = self.place(whole, index, at)?;
        let key = self.heap.key(index, at)?;
        let &Value::Object(number) = whole else { unreachable!("only an object has places") };
        let object = &mut self.heap.objects[number];
        match (place, &mut object.keys) {
            (Some(place), _) => object.items[place] = value,
            (None, Some(keys)) => {
                keys.insert(key, at);
                object.items.push(value);
            }
            (None, None) => return Err(Diagnostic::new(at, "this index is not in the list")),
        }
        Ok(())
    }

    /// Makes unknown the variable that `target` is a part of.
    fn taint_target(&mut self, target: &Expr<'a>, diagnostic: &Diagnostic<'a>) {
        match &target.form {
            Form::Index(parts) => self.taint_target(&parts[0], diagnostic),
            Form::Copy { whole, .. } => self.taint_target(whole, diagnostic),
            _ => self.taint_contents(target.at, diagnostic),
        }
    }

    fn taint_contents(&mut self, name: &str, diagnostic: &Diagnostic<'a>) {
        if let Some(binding) = self.variables.get(name) {
            self.heap.taint(&binding.value, diagnostic);
        }
    }

    /// Makes unknown all that `lines`, which belong to the block at `keyword`, might change.
    fn skip(&mut self, lines: impl IntoIterator<Item = &'t [&'a str]>, keyword: &'a str) {
        let lines: Vec<_> = lines.into_iter().collect();
        if self.spend(lines.iter().map(|line| line.len()).sum(), keyword).is_ok() {
            let why = format!("only running Python would tell what this {} does to it", quote(keyword));
            self.apply(&Effects::of(lines), &Diagnostic::new(keyword, why));
        }
    }

    fn apply(&mut self, effects: &Effects<'a>, diagnostic: &Diagnostic<'a>) {
        for name in &effects.changed {
            self.taint_contents(name, diagnostic);
        }
        for &name in &effects.bound {
            self.variables.insert(name, Binding { at: name, value: Value::Unknown(diagnostic.clone()) });
        }
        for &function in &effects.calls {
            self.skip_call(function, []);
        }
    }

    /// Makes unknown all that a call of `name` on `arguments` might change.
    pub fn skip_call<'v>(&mut self, name: &'a str, arguments: impl IntoIterator<Item = &'v Value<'a>>)
    where
        'a: 'v,
    {
        let diagnostic =
            Diagnostic::new(name, format!("only running Python would tell what {} does to it", quote(name)));
        let changes_arguments = match self.functions.get(root(name)) {
            Some(function) => names(&function.head[2..]).any(|parameter| function.effects.changed.contains(parameter)),
            None => !is_harmless(name),
        };
        for argument in arguments.into_iter().filter(|_| changes_arguments) {
            self.heap.taint(argument, &diagnostic);
        }

        let mut pending = vec![root(name)];
        let mut visited = BTreeSet::new();
        while let Some(name) = pending.pop() {
            let Some(function) = self.functions.get(name).filter(|_| visited.insert(name)).cloned() else { continue };
            let Function { head, effects } = &*function;
            if self.spend(head.len() + effects.mentioned.len(), name).is_err() {
                return;
            }
            let is_local = |name: &str| effects.bound.contains(name) || head.contains(&name);
            // A class's methods mostly run long after the import, such as those of the referee.
            for &changed in effects.changed.iter().filter(|&&changed| head[0] != "class" && !is_local(changed)) {
                self.taint_contents(changed, &diagnostic);
            }
            for &global in effects.globals.intersection(&effects.bound) {
                self.taint_contents(global, &diagnostic);
                self.variables.insert(global, Binding { at: global, value: Value::Unknown(diagnostic.clone()) });
            }
            pending.extend(&effects.calls);
        }
    }
}

/// Takes the block that `lines` start with, if they start with one.
fn take_block<'t, 'a>(lines: &mut &'t [Line<'a>]) -> Option<Block<'t, 'a>> {
    let (first, rest) = lines.split_first().filter(|(first, _)| starts_block(first.tokens[0]))?;
    let (colon, _) = outermost(&first.tokens).find(|&(_, token)| token == ":")?;
    let body;
    (body, *lines) = rest.split_at(rest.iter().take_while(|line| line.indent > first.indent).count());
    Some(Block { head: &first.tokens[..colon], inline: &first.tokens[colon + 1..], body })
}
