//! Python's values, as far as maps need them, and how a value is read as a map's rows.

use std::{collections::BTreeMap, rc::Rc};

use indexmap::IndexMap;

use super::tokens::member;
use crate::{
    grid::Cell,
    hitman::{
        Content,
        map::{MAX_SIDE, Row, too_large},
    },
    text::quote,
};

/// The most items in one list or dictionary: the cells of the largest map.
pub const MAX_ITEMS: usize = MAX_SIDE * MAX_SIDE;

/// Why a value is not known, or is no map.
#[derive(Clone, Debug)]
pub struct Diagnostic<'a> {
    pub at: &'a str,
    pub why: Rc<str>,
}

impl<'a> Diagnostic<'a> {
    pub fn new(at: &'a str, why: impl Into<Rc<str>>) -> Self {
        Self { at, why: why.into() }
    }

    pub fn too_long(at: &'a str) -> Self {
        Self::new(at, too_large(&format!("over {MAX_ITEMS} items in one list")))
    }
}

#[derive(Clone, Debug)]
pub enum Value<'a> {
    /// A whole number, or `True` or `False` as 1 or 0.
    Number(i64),
    /// The text between a string's quotes.
    Text(&'a str),
    /// A name that the file gives no value, such as `HC.WALL`.
    Symbol(&'a str),
    /// A list, tuple or dictionary, by its place in the [`Heap`]. As in Python, names can share one.
    Object(usize),
    Unknown(Diagnostic<'a>),
}

/// A value in a form that can be compared: its numbers and texts, in order.
pub type Key<'a> = Vec<Result<i64, &'a str>>;

#[derive(Clone)]
pub struct Object<'a> {
    /// Where it was made.
    pub at: &'a str,
    pub items: Vec<Value<'a>>,
    /// For a dictionary, each item's key, with the place where that is written.
    pub keys: Option<IndexMap<Key<'a>, &'a str>>,
    /// Set once something that is not followed may have changed it.
    pub taint: Option<Diagnostic<'a>>,
}

#[derive(Default)]
pub struct Heap<'a> {
    pub objects: Vec<Object<'a>>,
}

impl<'a> Heap<'a> {
    pub fn add(&mut self, object: Object<'a>) -> Value<'a> {
        self.objects.push(object);
        Value::Object(self.objects.len() - 1)
    }

    pub fn list(&mut self, at: &'a str, items: Vec<Value<'a>>) -> Value<'a> {
        self.add(Object { at, items, keys: None, taint: None })
    }

    /// The object that `value` is, for the code at `at`.
    pub fn object(&self, value: &Value<'a>, at: &'a str) -> Result<&Object<'a>, Diagnostic<'a>> {
        match value {
            Value::Object(number) => self.objects[*number].taint.clone().map_or(Ok(&self.objects[*number]), Err),
            Value::Unknown(diagnostic) => Err(diagnostic.clone()),
            Value::Symbol(name) => Err(Diagnostic::new(name, format!("{} has no value in this file", quote(name)))),
            _ => Err(Diagnostic::new(at, "expected a list of rows such as `[HC.EMPTY, HC.WALL]`")),
        }
    }

    /// The items of the list or tuple that `value` is.
    pub fn sequence(&self, value: &Value<'a>, at: &'a str) -> Result<&[Value<'a>], Diagnostic<'a>> {
        let object = self.object(value, at)?;
        if object.keys.is_some() {
            Err(Diagnostic::new(at, "expected a list, not a dictionary"))
        } else {
            Ok(&object.items)
        }
    }

    pub fn key(&self, value: &Value<'a>, at: &'a str) -> Result<Key<'a>, Diagnostic<'a>> {
        let plain = |value: &Value<'a>| match *value {
            Value::Number(number) => Ok(Ok(number)),
            Value::Text(text) => Ok(Err(text)),
            Value::Symbol(name) if name.contains('.') && Content::from_word(word(name)).is_some() => {
                Ok(Err(word(name)))
            }
            _ => {
                Err(self.object(value, at).err().unwrap_or_else(|| Diagnostic::new(at, "expected a number or a name")))
            }
        };
        match value {
            Value::Object(_) => self.sequence(value, at)?.iter().map(plain).collect(),
            _ => Ok(vec![plain(value)?]),
        }
    }

    /// Marks `value`, and all that it holds, as possibly changed.
    pub fn taint(&mut self, value: &Value<'a>, diagnostic: &Diagnostic<'a>) {
        let mut pending = vec![value.clone()];
        while let Some(value) = pending.pop() {
            if let Value::Object(number) = value
                && self.objects[number].taint.is_none()
            {
                self.objects[number].taint = Some(diagnostic.clone());
                pending.extend(self.objects[number].items.iter().cloned());
            }
        }
    }

    /// Whether `value` is meant as a map: it starts like rows of cells, or like cells by `(x, y)`.
    pub fn is_like_a_map(&self, value: &Value<'a>) -> bool {
        let is_cell = |value: &Value| matches!(value, Value::Text(token) | Value::Symbol(token) if Content::from_word(word(token)).is_some());
        let Value::Object(number) = *value else { return false };
        match (&self.objects[number].keys, &self.objects[number].items[..]) {
            (Some(keys), items) => {
                keys.keys().take(1).any(|key| matches!(key[..], [Ok(_), Ok(_)])) && items.iter().take(3).any(is_cell)
            }
            (None, [Value::Object(row), ..]) => self.objects[*row].items.iter().take(4).any(is_cell),
            _ => false,
        }
    }

    /// The rows of a list of rows, or of a dictionary by `(x, y)`.
    pub fn rows(&self, value: &Value<'a>, at: &'a str) -> Result<Vec<Row<'a>>, Diagnostic<'a>> {
        let object = self.object(value, at)?;
        if let Some(keys) = &object.keys {
            return rows_of_dictionary(object, keys);
        }
        if object.items.len() > MAX_SIDE {
            return Err(Diagnostic::new(object.at, too_large(&format!("{} rows", object.items.len()))));
        }
        let mut rows = Vec::new();
        for row in &object.items {
            let at = self.object(row, object.at)?.at;
            let cells = self.sequence(row, at)?;
            match cells.len() {
                0 => return Err(Diagnostic::new(at, "expected a row such as `[HC.EMPTY, HC.WALL]`")),
                1..=MAX_SIDE => rows.push(cells.iter().map(|cell| cell_word(cell, at)).collect::<Result<_, _>>()?),
                width => return Err(Diagnostic::new(at, too_large(&format!("a row of {width} cells")))),
            }
        }
        Ok(rows)
    }
}

fn rows_of_dictionary<'a>(
    object: &Object<'a>,
    keys: &IndexMap<Key<'a>, &'a str>,
) -> Result<Vec<Row<'a>>, Diagnostic<'a>> {
    let mut cells = BTreeMap::new();
    let mut corner = Cell::default();
    let side = 0..MAX_SIDE as i64;
    for ((key, &at), value) in keys.iter().zip(&object.items) {
        let cell = match key[..] {
            [Ok(x), Ok(y)] if side.contains(&x) && side.contains(&y) => Cell::new(x as i32, y as i32),
            _ => {
                return Err(Diagnostic::new(
                    at,
                    format!("expected a key `(x, y)` with each from 0 to {}", MAX_SIDE - 1),
                ));
            }
        };
        corner = Cell::new(corner.x.max(cell.x), corner.y.max(cell.y));
        cells.insert(cell, cell_word(value, at)?);
    }
    let entry = |cell| {
        let missing = || Diagnostic::new(object.at, format!("this dictionary reaches {corner} but lacks {cell}"));
        cells.get(&cell).copied().ok_or_else(missing)
    };
    (0..=corner.y).rev().map(|y| (0..=corner.x).map(|x| entry(Cell::new(x, y))).collect()).collect()
}

fn cell_word<'a>(value: &Value<'a>, at: &'a str) -> Result<&'a str, Diagnostic<'a>> {
    match value {
        Value::Text(token) | Value::Symbol(token) if !token.is_empty() => Ok(word(token)),
        Value::Unknown(diagnostic) => Err(diagnostic.clone()),
        _ => Err(Diagnostic::new(at, "expected only cells here, such as `HC.EMPTY`")),
    }
}

/// `WALL` from `HC.WALL` or `<HC.WALL: 2>`. `HC.S` and `HC.W` stay whole: they are directions, not items.
pub fn word(token: &str) -> &str {
    let name = token.trim_start_matches('<').split(':').next().unwrap_or(token);
    let is_direction = name.ends_with("HC.S") || name.ends_with("HC.W");
    if member(name).is_empty() || is_direction { token } else { member(name) }
}
