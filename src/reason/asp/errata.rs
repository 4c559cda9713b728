//! The faults of the bundled clingo 5.6.2, and our ways round them.
//!
//! With these, a program means what it means to clingo 5.8. `tests/asp/oracle.py` checks that.

use std::{collections::HashMap, ffi::CStr, fs, slice};

use itertools::Itertools;

use super::{
    clingo::{Attribute, Control, Kind, Location, Node, PARSED_TEXT, Sign},
    syntax,
};

/// Gamma rules lose answer sets where a disjunction lies on a positive loop.
pub const NO_GAMMA_RULES: &CStr = c"--no-gamma";

/// The search for equivalent atoms loses and invents answer sets where disjunctions meet aggregates. clingo 5.8
/// still has that fault.
pub const NO_EQUIVALENCES: &CStr = c"--eq=0";

/// `LEVEL(L)` is true for every level `L`, but the solver does not know that beforehand.
const LEVEL: &CStr = c"_ludologic_level";

/// The statements that stand for a weak constraint: `#external LEVEL(L). [true]`, and itself with
/// that atom in its body.
///
/// Branch and bound sorts literals wrongly if they have weights of both signs on three levels, and
/// then misses the optimum or never ends. This way no literal has weights on two levels. Core-guided
/// search is no way out, since it can loop under assumptions.
pub fn isolate_level(weak: &Node) -> [Node; 2] {
    let level = weak.child(Attribute::Priority);
    let atom = level.function(LEVEL, slice::from_ref(&level));
    let condition = if syntax::variables(&level).is_empty() { Vec::new() } else { weak.children(Attribute::Body) };
    [weak.true_external(&atom, &condition), weak.requiring(&atom)]
}

/// Whether the weak constraints among `statements` may have three levels, so that they need [`isolate_level`].
pub fn may_have_three_levels(statements: &[Node]) -> bool {
    let levels = statements.iter().filter(|it| it.is(Kind::Minimize)).map(|weak| weak.child(Attribute::Priority));
    let is_fixed = |level: &Node| level.is(Kind::SymbolicTerm) || level.to_string().parse::<i32>().is_ok();
    !levels.clone().all(|level| is_fixed(&level)) || levels.map(|level| level.to_string()).unique().count() >= 3
}

/// Corrects the `statements` that were parsed from `text`.
pub fn correct(text: &str, statements: &mut [Node]) {
    let mut files = Files::default();
    files.lines.insert(PARSED_TEXT.into(), split_lines(text.as_bytes()));
    let may_have_hexadecimals = text.contains("0x") || text.contains("#include");
    for statement in statements {
        if may_have_hexadecimals {
            reread_hexadecimals(statement, &mut files);
        }
        if !syntax::is_bare_atom(statement) {
            restore_negations(statement, &mut files);
            *statement = hide_comparisons(statement);
        }
    }
}

/// The parser drops the `not` from `not X < Y`.
fn restore_negations(statement: &Node, files: &mut Files) {
    for literal in statement.descendants(Kind::Literal) {
        let atom = literal.child(Attribute::Atom);
        if atom.is(Kind::Comparison) {
            let before = files.between(&literal.location(), &atom.child(Attribute::Term).location());
            literal.set_sign(match before.matches("not").count() {
                0 => Sign::Positive,
                1 => Sign::Not,
                _ => Sign::NotNot,
            });
        }
    }
}

/// The lexer gives the digits `B` to `F` wrong values.
fn reread_hexadecimals(statement: &Node, files: &mut Files) {
    for term in statement.descendants(Kind::SymbolicTerm) {
        if let Some(rest) = files.rest_of_line(&term.location()).strip_prefix(b"0x") {
            let digits = rest.iter().map_while(|&digit| char::from(digit).to_digit(16));
            term.set_integer(digits.fold(0, |number: i32, digit| number.wrapping_mul(16).wrapping_add(digit as i32)));
        }
    }
}

/// The grounder derives bounds on variables from linear comparisons. That never ends on
/// contradictory ones, such as `1 < B, A <= B, A > B`, and it can overflow. `(A,) <= (B,)` means
/// the same and is left alone. But bounds also make variables safe, as in `1 < X < 5`, so the
/// comparisons stay in view where the statement is not safe without them.
fn hide_comparisons(statement: &Node) -> Node {
    let relations = statement.descendants(Kind::Comparison).iter().map(|it| guards(it).len()).sum::<usize>();
    if relations == 0 || relations + statement.descendants(Kind::Interval).len() < 2 {
        return statement.clone();
    }
    for least_variables in [1, 2] {
        let copy = statement.deep_copy();
        for comparison in copy.descendants(Kind::Comparison) {
            if syntax::variables(&comparison).len() >= least_variables {
                for side in guards(&comparison).iter().chain([&comparison]) {
                    let term = side.child(Attribute::Term);
                    side.set_child(Attribute::Term, &term.function(c"", slice::from_ref(&term)));
                }
            }
        }
        if is_safe(&copy) {
            return copy;
        }
    }
    statement.clone()
}

/// A body literal as text, without the tuples of [`hide_comparisons`].
pub fn as_written(literal: &Node) -> String {
    let copy = literal.deep_copy();
    for comparison in copy.descendants(Kind::Comparison) {
        for side in guards(&comparison).iter().chain([&comparison]) {
            let term = side.child(Attribute::Term);
            if let [only] = &term.children(Attribute::Arguments)[..]
                && term.is(Kind::Function)
                && term.name().is_empty()
            {
                side.set_child(Attribute::Term, only);
            }
        }
    }
    copy.to_string()
}

fn guards(comparison: &Node) -> Vec<Node> {
    comparison.children(Attribute::Guards)
}

pub fn is_safe(statement: &Node) -> bool {
    Control::new(&[]).is_ok_and(|mut control| control.add([statement]).is_ok() && control.check_safety().is_ok())
}

/// The lines of a program and of the files that it includes, in bytes as clingo counts them.
#[derive(Default)]
struct Files {
    lines: HashMap<String, Vec<Vec<u8>>>,
}

fn split_lines(bytes: &[u8]) -> Vec<Vec<u8>> {
    bytes.split(|&byte| byte == b'\n').map(Vec::from).collect()
}

impl Files {
    fn rest_of_line(&mut self, Location { file, line, column }: &Location) -> &[u8] {
        // clingo has just read the file, so it is there.
        let read = || split_lines(&fs::read(file).unwrap_or_default());
        let line = self.lines.entry(file.clone()).or_insert_with(read).get(line.wrapping_sub(1));
        line.and_then(|line| line.get(column.wrapping_sub(1)..)).unwrap_or_default()
    }

    /// The text from one place up to another, without the comments that end its lines.
    fn between(&mut self, from: &Location, to: &Location) -> String {
        let code = |line: usize| {
            let column = if line == from.line { from.column } else { 1 };
            let rest = self.rest_of_line(&Location { file: from.file.clone(), line, column });
            let length = if line == to.line {
                to.column.saturating_sub(column)
            } else {
                rest.iter().take_while(|&&byte| byte != b'%').count()
            };
            String::from_utf8_lossy(rest.get(..length).unwrap_or_default()).into_owned()
        };
        (from.line..=to.line).map(code).join(" ")
    }
}
