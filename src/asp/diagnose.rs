//! Messages for the mistakes that learners make.

use regex_lite::Regex;

use super::{
    Signature, Source,
    syntax::{Location, MAIN_FILE},
};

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

/// `file:line:column`.
pub fn place(source: &Source, Location { file, line, column }: &Location) -> String {
    format!("{}:{line}:{column}", if file == MAIN_FILE { &source.name } else { file })
}

/// Rewords clingo's report to name the file, show the line, and add a hint if DLV would take it.
pub fn reword(source: &Source, report: &str) -> String {
    let pattern = |text: &str| Regex::new(text).expect("a valid pattern");
    let span = pattern(r"(?m)^(.+?):(\d+):(\d+)(?:-\d+(?::\d+)?)?: (?:error: )?");
    let location = |found: &regex_lite::Captures| Location {
        file: found[1].into(),
        line: found[2].parse().unwrap_or(0),
        column: found[3].parse().unwrap_or(0),
    };
    let Some(first) = span.captures(report).map(|found| location(&found)) else {
        return format!("{}: {}", source.name, report.trim());
    };
    let mut message = span
        .replace_all(report.trim(), |found: &regex_lite::Captures| place(source, &location(found)) + ": ")
        .into_owned();
    if first.file != MAIN_FILE {
        return message;
    }

    let lines: Vec<&str> = source.text.lines().collect();
    let line = lines.get(first.line.wrapping_sub(1)).copied().unwrap_or_default();
    if !line.is_empty() && line.len() < 200 && !report.contains("unsafe") {
        let indent = line.get(..first.column.saturating_sub(1)).map_or(0, |before| before.chars().count());
        message += &format!("\n  {}\n  {}^", line.replace(char::is_control, " "), " ".repeat(indent));
    }
    // A missing weight or an open comment is noticed only further on.
    let before = lines
        .iter()
        .take(first.line.saturating_sub(1))
        .rev()
        .find(|line| !line.trim().is_empty())
        .copied()
        .unwrap_or_default();
    let code = if line.is_empty() { before } else { line }.split('%').next().unwrap_or_default();
    let [.., (no_weight, _), (open_comment, _)] = DLV_HINTS;
    let fits = |construct: &str| match construct {
        _ if construct == open_comment => source.text.matches("%*").count() > source.text.matches("*%").count(),
        _ if construct == no_weight => pattern(no_weight).is_match(before) && !line.trim_start().starts_with('['),
        _ => pattern(construct).is_match(code),
    };
    if let Some((_, hint)) = DLV_HINTS.iter().find(|(construct, _)| fits(construct)) {
        message += &format!("\nhint: {hint}");
    } else if report.contains("unsafe") {
        message += "\nhint: every variable must occur in a positive atom of the body";
    }
    message
}

/// The one of `known` that `unknown` most likely stands for.
pub fn nearest<'a>(unknown: &Signature, known: impl Iterator<Item = &'a Signature>) -> Option<&'a Signature> {
    let distance = |known: &&Signature| {
        (strsim::damerau_levenshtein(&unknown.name, &known.name), known.arity.abs_diff(unknown.arity))
    };
    known.min_by_key(distance)
}
