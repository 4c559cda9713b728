//! The value of an expression. What would take more of Python than this is unknown, never guessed.

use indexmap::IndexMap;
use itertools::Itertools;

use super::{
    execute::Interpreter,
    syntax::{Expr, Form, MAX_DEPTH},
    tokens::{is_name, member, root},
    value::{Diagnostic, MAX_ITEMS, Object, Value},
};
use crate::text::quote;

pub type Evaluated<'a, T = Value<'a>> = Result<T, Diagnostic<'a>>;

fn not_followed(at: &str) -> Diagnostic<'_> {
    Diagnostic::new(at, format!("only running Python would tell what {} gives here", quote(at)))
}

impl<'a> Interpreter<'_, 'a> {
    pub fn evaluate(&mut self, expr: &Expr<'a>) -> Value<'a> {
        self.try_evaluate(expr).unwrap_or_else(Value::Unknown)
    }

    fn try_evaluate(&mut self, &Expr { at, ref form }: &Expr<'a>) -> Evaluated<'a> {
        self.spend(1, at)?;
        match form {
            Form::Atom => Ok(self.atom(at)),
            Form::List(items) | Form::Tuple(items) => {
                let items = items.iter().map(|item| self.evaluate(item)).collect();
                self.list(at, items)
            }
            Form::Dictionary(entries) => self.dictionary(at, entries),
            Form::Comprehension(parts) => self.comprehension(at, parts),
            Form::Index(parts) => {
                let [whole, index] = parts.each_ref().map(|part| self.evaluate(part));
                let place = self.place(&whole, &index, at)?;
                let item = place.and_then(|place| self.heap.object(&whole, at).ok()?.items.get(place));
                item.cloned().ok_or_else(|| Diagnostic::new(at, "this index is not in the list or dictionary"))
            }
            Form::Copy { whole, reversed } => {
                let mut items = self.items(whole)?;
                if *reversed {
                    items.reverse();
                }
                self.list(at, items)
            }
            Form::Call { object, arguments } => {
                let object = object.as_ref().map(|object| self.evaluate(object));
                let arguments = arguments.iter().map(|argument| self.evaluate(argument)).collect_vec();
                self.call(at, object.as_ref(), &arguments).inspect_err(|_| {
                    self.skip_call(at, object.iter().chain(&arguments));
                })
            }
            Form::Binary(parts) if matches!(at, "and" | "or") => {
                let [left, right] = &**parts;
                let left = self.evaluate(left);
                Ok(if self.is_true(&left, at)? == (at == "or") { left } else { self.evaluate(right) })
            }
            Form::Binary(parts) => {
                let [left, right] = parts.each_ref().map(|part| self.evaluate(part));
                self.binary(at, &left, &right)
            }
            Form::Not(operand) => Ok(Value::Number((!self.holds(operand)?).into())),
            Form::Conditional(parts) => {
                let [then, condition, otherwise] = &**parts;
                let chosen = if self.holds(condition)? { then } else { otherwise };
                Ok(self.evaluate(chosen))
            }
        }
    }

    fn atom(&self, token: &'a str) -> Value<'a> {
        match token {
            // The empty token stands before a minus sign.
            "" | "False" => Value::Number(0),
            "True" => Value::Number(1),
            // The course's programs import the file.
            "__name__" => Value::Text(&token[..0]),
            _ if token.starts_with(['"', '\'']) => Value::Text(token.trim_matches(['"', '\''])),
            _ if let Some(binding) = self.variables.get(token) => binding.value.clone(),
            _ if is_name(token) || token.starts_with('<') => Value::Symbol(token),
            _ => token.parse().map_or_else(|_| Value::Unknown(not_followed(token)), Value::Number),
        }
    }

    fn list(&mut self, at: &'a str, items: Vec<Value<'a>>) -> Evaluated<'a> {
        if items.len() > MAX_ITEMS {
            return Err(Diagnostic::too_long(at));
        }
        self.spend(items.len(), at)?;
        Ok(self.heap.list(at, items))
    }

    pub fn items(&mut self, sequence: &Expr<'a>) -> Evaluated<'a, Vec<Value<'a>>> {
        let value = self.evaluate(sequence);
        let items = self.heap.sequence(&value, sequence.at)?.to_vec();
        self.spend(items.len(), sequence.at)?;
        Ok(items)
    }

    fn dictionary(&mut self, at: &'a str, entries: &[Expr<'a>]) -> Evaluated<'a> {
        let mut keys = IndexMap::new();
        let mut items = Vec::new();
        for entry in entries {
            let Form::Tuple(pair) = &entry.form else { unreachable!("the parser makes each entry a pair") };
            let key = self.evaluate(&pair[0]);
            let key = self.heap.key(&key, entry.at)?;
            self.spend(key.len(), entry.at)?;
            // Python would keep the last, but in a map it is a slip that leaves another cell out.
            if keys.insert(key, entry.at).is_some() {
                return Err(Diagnostic::new(entry.at, "this key is given twice"));
            }
            items.push(self.evaluate(&pair[1]));
        }
        Ok(self.heap.add(Object { at, items, keys: Some(keys), taint: None }))
    }

    fn comprehension(&mut self, at: &'a str, [element, target, sequence]: &[Expr<'a>; 3]) -> Evaluated<'a> {
        let sequence = self.items(sequence)?;
        // The target's names belong to the comprehension alone.
        let names = match &target.form {
            Form::Tuple(names) => names.iter().map(|name| name.at).collect(),
            _ => vec![target.at],
        };
        let outer = names.iter().map(|name| self.variables.get(name).cloned()).collect_vec();
        let mut items = Vec::new();
        for value in sequence {
            self.assign(target, value);
            items.push(self.evaluate(element));
        }
        for (name, binding) in names.into_iter().zip(outer) {
            match binding {
                Some(binding) => self.variables.insert(name, binding),
                None => self.variables.swap_remove(name),
            };
        }
        self.list(at, items)
    }

    /// The place of `index` among the items of `whole`, if it has one.
    pub fn place(&mut self, whole: &Value<'a>, index: &Value<'a>, at: &'a str) -> Evaluated<'a, Option<usize>> {
        let key = self.heap.key(index, at)?;
        self.spend(key.len(), at)?;
        let object = self.heap.object(whole, at)?;
        let length = object.items.len() as i64;
        Ok(match (&object.keys, index) {
            (Some(keys), _) => keys.get_index_of(&key),
            (None, &Value::Number(index)) if (-length..length).contains(&index) => {
                Some(index.rem_euclid(length) as usize)
            }
            _ => None,
        })
    }

    pub fn holds(&mut self, condition: &Expr<'a>) -> Evaluated<'a, bool> {
        let value = self.evaluate(condition);
        self.is_true(&value, condition.at)
    }

    fn is_true(&self, value: &Value<'a>, at: &'a str) -> Evaluated<'a, bool> {
        match value {
            Value::Number(number) => Ok(*number != 0),
            Value::Text(text) => Ok(!text.is_empty()),
            _ => Ok(!self.heap.object(value, at)?.items.is_empty()),
        }
    }

    pub fn binary(&mut self, at: &'a str, left: &Value<'a>, right: &Value<'a>) -> Evaluated<'a> {
        match (left, at, right) {
            (Value::Unknown(diagnostic), _, _) | (_, _, Value::Unknown(diagnostic)) => Err(diagnostic.clone()),
            (&Value::Number(a), _, &Value::Number(b)) => {
                arithmetic(a, at, b).map(Value::Number).ok_or(not_followed(at))
            }
            (Value::Text(_), "==" | "!=", Value::Text(_)) | (Value::Symbol(_), "==" | "!=", Value::Symbol(_)) => {
                let is_equal = self.heap.key(left, at)? == self.heap.key(right, at)?;
                Ok(Value::Number((is_equal == (at == "==")).into()))
            }
            (Value::Number(_), "in", _) => {
                let wanted = self.heap.key(left, at)?;
                let among = self.heap.key(right, at)?;
                self.spend(among.len(), at)?;
                Ok(Value::Number(among.contains(&wanted[0]).into()))
            }
            (_, "+", _) => self.list(at, [self.heap.sequence(left, at)?, self.heap.sequence(right, at)?].concat()),
            (list, "*", &Value::Number(times)) | (&Value::Number(times), "*", list) => {
                let items = self.heap.sequence(list, at)?;
                let length = items.len().saturating_mul(times.max(0) as usize).min(MAX_ITEMS + 1);
                self.list(at, items.iter().cycle().take(length).cloned().collect())
            }
            _ => Err(not_followed(at)),
        }
    }

    fn call(&mut self, at: &'a str, object: Option<&Value<'a>>, arguments: &[Value<'a>]) -> Evaluated<'a> {
        if self.functions.contains_key(root(at)) {
            return Err(not_followed(at));
        }
        let range = |from: i64, to: i64| (from..to).take(MAX_ITEMS + 1).map(Value::Number).collect();
        match (member(at), object, arguments) {
            ("range", None, &[Value::Number(to)]) => self.list(at, range(0, to)),
            ("range", None, &[Value::Number(from), Value::Number(to)]) => self.list(at, range(from, to)),
            ("len", None, [list]) => Ok(Value::Number(self.heap.object(list, at)?.items.len() as i64)),
            ("list" | "tuple", None, [list]) => self.list(at, self.heap.sequence(list, at)?.to_vec()),
            ("reversed", None, [list]) => self.list(at, self.heap.sequence(list, at)?.iter().rev().cloned().collect()),
            ("copy", Some(whole), []) | ("copy", _, [whole]) => self.copy(whole, 0, at),
            ("deepcopy", _, [whole]) => self.copy(whole, MAX_DEPTH, at),
            ("append" | "extend" | "reverse", Some(list @ &Value::Object(number)), _) => {
                let length = self.heap.sequence(list, at)?.len();
                let added = match (member(at), arguments) {
                    ("append", [item]) => vec![item.clone()],
                    ("extend", [more]) => self.heap.sequence(more, at)?.to_vec(),
                    ("reverse", []) => {
                        self.spend(length, at)?;
                        self.heap.objects[number].items.reverse();
                        Vec::new()
                    }
                    _ => return Err(not_followed(at)),
                };
                self.spend(added.len(), at)?;
                self.heap.objects[number].items.extend(added);
                Ok(Value::Unknown(Diagnostic::new(at, format!("{} gives `None`", quote(at)))))
            }
            _ => Err(not_followed(at)),
        }
    }

    /// A copy of `whole`, and of what it holds down to `depth`.
    fn copy(&mut self, whole: &Value<'a>, depth: usize, at: &'a str) -> Evaluated<'a> {
        if !matches!(whole, Value::Object(_)) {
            return Ok(whole.clone());
        }
        let mut copy = self.heap.object(whole, at)?.clone();
        self.spend(copy.items.len() + 1, at)?;
        if depth > 0 {
            // As in Python, a row that was there twice is still one row in the copy.
            let mut copies = IndexMap::new();
            for item in &mut copy.items {
                if let Value::Object(number) = *item {
                    if !copies.contains_key(&number) {
                        copies.insert(number, self.copy(item, depth - 1, at)?);
                    }
                    *item = copies[&number].clone();
                }
            }
        }
        Ok(self.heap.add(copy))
    }
}

fn arithmetic(a: i64, operator: &str, b: i64) -> Option<i64> {
    match operator {
        "+" => a.checked_add(b),
        "-" => a.checked_sub(b),
        "*" => a.checked_mul(b),
        "//" if b > 0 => Some(a.div_euclid(b)),
        "%" if b > 0 => Some(a.rem_euclid(b)),
        "==" => Some((a == b).into()),
        "!=" => Some((a != b).into()),
        "<" => Some((a < b).into()),
        "<=" => Some((a <= b).into()),
        ">" => Some((a > b).into()),
        ">=" => Some((a >= b).into()),
        _ => None,
    }
}
