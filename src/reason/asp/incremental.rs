//! Programs with `#include <incmode>`, which grow by a step until they have an answer.
//!
//! As in clingo, `base` and `check(0)` are grounded first, and then `step(t)` and `check(t)` for t = 1, 2, and so on.
//! `query(t)` holds of the last step alone.

use regex_lite::Regex;

use super::{
    Error, Term,
    clingo::{Attribute, Control, Kind, Node, Report},
    program::Program,
};

/// The constants that say when to stop.
pub const STOPPING_CONSTANTS: [&str; 3] = ["imin", "imax", "istop"];

/// Declares the atom that tells the part `check` which step is the last.
pub const QUERY_DECLARATION: &str = "#program check(t). #external query(t).";

/// Before a part's parameter, this makes the name of the variable that stands for it in an unrolled program.
pub const STEP_VARIABLE: &str = "_Step_";

/// A statement of the part `step(t)` or `check(t)`.
#[derive(Debug)]
pub struct Repeated {
    /// The `#program` directive above it.
    pub part: Node,
    pub statement: Node,
}

/// Whether `text` asks for steps. The parser keeps no trace of that.
pub fn is_incremental(text: &str) -> bool {
    let comment_string_or_directive = r#"%\*(?s:.*?)\*%|%.*|"(\\.|[^"\\])*"|#include\s*<incmode>"#;
    let pieces = || Regex::new(comment_string_or_directive).expect("a valid pattern");
    text.contains("<incmode>") && pieces().find_iter(text).any(|piece| piece.as_str().starts_with('#'))
}

/// Whether a `#program` directive starts `step(t)` or `check(t)`.
pub fn is_repeated(part: &Node) -> bool {
    ["step", "check"].contains(&part.name().as_str()) && part.children(Attribute::Parameters).len() == 1
}

/// Whether another step follows `step`, after which the program had an answer or had none.
pub fn goes_on(control: &Control, step: i32, is_satisfiable: bool) -> bool {
    let [least, most, stop] = STOPPING_CONSTANTS.map(|name| control.constant(name));
    let number = |constant: Option<Term>| constant.as_ref().and_then(Term::number);
    let stop = stop.map_or("SAT".into(), |stop| stop.to_string().replace('"', ""));
    let is_reached = stop == if is_satisfiable { "SAT" } else { "UNSAT" };
    let made = step + 1;
    made < number(most).unwrap_or(i32::MAX) && (made < number(least).unwrap_or(0) || !is_reached)
}

/// Grounds `step`, and makes it the last.
pub fn ground_step(control: &mut Control, step: i32) -> Result<(), Report> {
    let query =
        |control: &mut Control, step: i32| control.literal(&Term::Function("query".into(), [step.into()].into()));
    if let Some(earlier) = query(control, step - 1)? {
        control.release_external(earlier)?;
    }
    let first = if step == 0 { (c"base", None) } else { (c"step", Some(step)) };
    control.ground_parts(&[(c"check", Some(step)), first])?;
    query(control, step)?.map_or(Ok(()), |last| control.make_external_true(last))
}

impl Program {
    /// The same program up to the step `last`, all in `base`, so that it can be explained like any other. A
    /// variable takes the place of each part's parameter, and the repeated statements are numbered on from the others.
    pub(super) fn unrolled(&self, last: i32) -> Result<Self, Error> {
        let repeated = self.repeated.as_deref().unwrap_or_default();
        let mut statements = self.statements.clone();
        for Repeated { part, statement } in repeated {
            let first = if part.name() == "check" { 0 } else { 1 };
            let parameter = part.child(Attribute::Parameters).name();
            let parsed = self.parse_ours(&format!(":- {STEP_VARIABLE}{parameter}={first}..{last}."))?;
            let range = parsed[parsed.len() - 1].child(Attribute::Body);
            let variable = &range.descendants(Kind::Variable)[0];
            let copy = statement.deep_copy();
            copy.replace(&|term| term.is(Kind::SymbolicTerm) && term.to_string() == parameter, variable);
            copy.add_to_body(&range);
            statements.push(copy);
        }
        if let Some(Repeated { part, .. }) = repeated.iter().rfind(|it| it.part.name() == "check") {
            statements.push(part.deriving(&part.function(c"query", &[part.integer(last)])));
        }
        Ok(Self { sources: self.sources.clone(), statements, repeated: None, includes: Vec::new(), endless_rule: None })
    }
}
