//! Messages for the mistakes that learners make.

use itertools::Itertools;
use regex_lite::{Captures, Regex};

use super::{
    Diagnostic, Mistake, Signature,
    clingo::{Location, PARSED_TEXT, Report},
    source::Sources,
};
use crate::text::Place;

/// What only DLV2 or the older DLV accepts, and what clingo wants instead.
const DLV_HINTS: [(&str, &str); 10] = [
    (r"&\w+\s*\(", "DLV2's built-in atoms do not exist in clingo; write `Y = |X|` for &abs and `Y = X \\ 2` for &mod"),
    (r"\[\s*\w*\s*:\s*\w*\s*\]", "`[Weight:Level]` is old DLV; write `[Weight@Level]`"),
    (r"[(,=]\s*\[", "clingo has no lists as DLV2 does; write a tuple such as `(1,2)`"),
    (r"\?\s*$", "clingo has no queries as DLV2 does; write `#show p/1.`"),
    (r"#show[^.]*/\s*\d+\s*,", "unlike DLV2, clingo takes one predicate in each #show"),
    (r"[\w)]\s+v\s+\w", "`v` for \"or\" is old DLV; write `|`"),
    (r"#maxint|#int\b", "#maxint and #int are old DLV; write a range such as `number(0..9).`"),
    (r"#times", "#times is old DLV; clingo has #count, #sum, #min and #max"),
    (r"(?m)^\s*:~[^\[]*\.\s*(%.*)?$", "unlike in old DLV, a weak constraint must end with `[Weight@Level]`"),
    (r"%\*", "`%*` is a plain comment in DLV2, but in clingo it opens a block that needs `*%`; write `% *`"),
];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("a valid pattern")
}

impl Diagnostic {
    /// A diagnostic about `source` as a whole.
    pub(super) fn whole(source: &Sources, kind: Mistake, message: String) -> Self {
        Self { file: source.name.clone(), place: None, kind, message, others: Vec::new() }
    }

    /// A diagnostic about one place in `source`, or in a file that it includes.
    pub(super) fn at(source: &Sources, location: &Location, kind: Mistake, message: String) -> Self {
        let (file, line) = source.place(location);
        Self { file, place: Some(Place { line, column: location.column }), kind, message, others: Vec::new() }
    }
}

/// Splits a report into its first place and the rest, in which other places get their file's name.
fn locate(source: &Sources, report: &Report) -> (Option<Location>, String) {
    let span = pattern(r"(?m)^(.+?):(\d+):(\d+)(?:-\d+(?::\d+)?)?: (?:error: |info: |warning: )?");
    let location = |found: &Captures| Location {
        file: found[1].into(),
        line: found[2].parse().unwrap_or(0),
        column: found[3].parse().unwrap_or(0),
    };
    let text = report.text.trim();
    let Some(first) = span.captures(text) else { return (None, text.into()) };
    let named = |found: &Captures| Diagnostic::at(source, &location(found), report.kind, String::new()).to_string();
    let rest = span.replace_all(&text[first.get(0).map_or(0, |whole| whole.end())..], named);
    // The grounder shows this atom of its own in the bodies that it quotes.
    (Some(location(&first)), rest.replace("[#inc_base];", "").replace(":-[#inc_base]", ""))
}

/// Rewords clingo's error to name the file, show the line, and add a hint if DLV would take it.
pub fn error(source: &Sources, report: &Report) -> Diagnostic {
    let (location, mut message) = locate(source, report);
    let Some(location) = location else { return Diagnostic::whole(source, report.kind, message) };
    let mut hint = None;
    if location.file == PARSED_TEXT {
        hint = dlv_hint(source, location.line);
        if report.kind != Mistake::UnsafeVariable {
            message += &excerpt(source, &location);
        }
    }
    if report.kind == Mistake::UnsafeVariable {
        hint.get_or_insert("every variable must occur in a positive atom of the body");
    }
    if let Some(hint) = hint {
        message += &format!("\nhint: {hint}");
    }
    Diagnostic::at(source, &location, report.kind, message)
}

/// Rewords clingo's warning as one line, unless it has no place.
pub fn warning(source: &Sources, report: &Report) -> Option<Diagnostic> {
    let (location, message) = locate(source, report);
    let location = location?;
    let mut message = message.lines().map(str::trim).join(" ");
    if message.starts_with("tuple ignored") {
        message += " (a weight or a level is not an integer)";
    }
    Some(Diagnostic::at(source, &location, report.kind, message))
}

/// The line of `location`, with a mark under its column.
fn excerpt(source: &Sources, location: &Location) -> String {
    const LONGEST: usize = 200;
    let line = source.text.lines().nth(location.line.wrapping_sub(1)).unwrap_or_default();
    if line.is_empty() || line.len() >= LONGEST {
        return String::new();
    }
    let indent = line.get(..location.column.saturating_sub(1)).map_or(0, |before| before.chars().count());
    format!("\n  {}\n  {}^", line.replace(char::is_control, " "), " ".repeat(indent))
}

fn dlv_hint(source: &Sources, line_number: usize) -> Option<&'static str> {
    let line = source.text.lines().nth(line_number.wrapping_sub(1)).unwrap_or_default();
    // A missing weight or an open comment is noticed only further on.
    let earlier = source.text.lines().take(line_number.saturating_sub(1));
    let before = earlier.filter(|line| !line.trim().is_empty()).last().unwrap_or_default();
    let code = if line.is_empty() { before } else { line }.split('%').next().unwrap_or_default();
    let [.., (no_weight, _), (open_comment, _)] = DLV_HINTS;
    let fits = |construct: &str| match construct {
        _ if construct == open_comment => source.text.matches("%*").count() > source.text.matches("*%").count(),
        _ if construct == no_weight => pattern(no_weight).is_match(before) && !line.trim_start().starts_with('['),
        _ => pattern(construct).is_match(code),
    };
    DLV_HINTS.into_iter().find(|(construct, _)| fits(construct)).map(|(_, hint)| hint)
}

/// "; the nearest is p/1", for the one of `known` that `unknown` most likely stands for, if any is close.
pub fn nearest<'a>(unknown: &Signature, known: impl Iterator<Item = &'a Signature>) -> String {
    let distance = |known: &&Signature| {
        (strsim::damerau_levenshtein(&unknown.name, &known.name), known.arity.abs_diff(unknown.arity))
    };
    let is_close = |known: &&Signature| distance(known).0 <= unknown.name.len().div_ceil(4);
    known.min_by_key(distance).filter(is_close).map_or(String::new(), |nearest| format!("; the nearest is {nearest}"))
}
