//! Maps as tables: tokens between spaces, or a sheet saved with separators.

use itertools::Itertools;

use super::{MAX_SIDE, Row, too_large, usual_width};
use crate::{
    hitman::Content,
    text::{InputError, quote},
};

/// Titles, blank lines and padding make a file longer and wider than its map, but not this much.
const MAX_LINES: usize = 8 * MAX_SIDE;
const MAX_WORDS: usize = 4 * MAX_SIDE;

pub(super) fn rows(text: &str) -> Result<Vec<Row<'_>>, InputError> {
    let text = text.trim_end_matches('\n');
    for (number, line) in text.lines().enumerate() {
        if number == MAX_LINES {
            return Err(InputError::at(text, line, too_large(&format!("over {MAX_LINES} lines"))));
        }
        if let Some(word) = words(line).nth(MAX_WORDS) {
            return Err(InputError::at(text, word, too_large(&format!("a row of over {MAX_WORDS} cells"))));
        }
    }
    // Spreadsheets may declare their separator in a first line, and chats put fences round a map.
    let lines = text.lines().filter(|line| !line.starts_with("sep=") && !line.starts_with("```")).collect_vec();
    // Where `.` stands for an empty cell, blanks are layout. Elsewhere a blank field is an empty cell.
    let dotted = lines.iter().any(|line| words(line).any(|word| Content::from_word(word) == Some(Content::Empty)));
    let tabulated =
        |separator: &char| lines.iter().filter(|line| !is_prose(line)).any(|line| line.contains(*separator));
    let separator = [';', ',', '|', '\t'].into_iter().find(tabulated).filter(|_| !dotted);
    let split = |line| -> Row {
        match separator {
            Some(separator) if !str::trim_matches(line, ' ').is_empty() => {
                line.split(separator).map(unquote).take(MAX_WORDS).collect()
            }
            _ => words(line).collect(),
        }
    };

    let is_blank = |line: &str| words(line).next().is_none();
    let body = lines.iter().position(|line| !is_blank(line) && !is_prose(line)).unwrap_or(0);
    let heading = lines[..body].iter().rposition(|line| is_prose(line)).map_or(0, |last| last + 1);
    let rows = lines[heading..].iter().map(|line| split(line)).filter(|row| !row.is_empty()).collect_vec();

    if let Some(title) = heading.checked_sub(1).map(|last| lines[last]) {
        // A line as wide as the map and right above it may be a row with mistakes, if it is short
        // or holds a cell.
        let title_words = words(title).collect_vec();
        let row_like = title_words.len() <= 2 || title_words.iter().any(|word| Content::from_word(word).is_some());
        if heading == body && title_words.len() == usual_width(&rows) && row_like {
            let word = title_words.iter().find(|word| Content::from_word(word).is_none()).unwrap_or(&title);
            let message = format!("{} is not a cell; if this line is a title, put a blank line after it", quote(word));
            return Err(InputError::at(text, word, message));
        }
    }
    if dotted {
        check_no_gaps(text, &rows)?;
    } else {
        check_no_margin(text, &rows, heading > 0)?;
    }
    Ok(rows)
}

/// Whether `line` reads as a title rather than as a row with a mistake in it.
fn is_prose(line: &str) -> bool {
    let words = words(line.trim_start().trim_start_matches('#')).collect_vec();
    let (cells, others): (Vec<&str>, Vec<&str>) = words.iter().partition(|word| Content::from_word(word).is_some());
    others.len() > cells.len() && others.iter().any(|word| word.chars().count() > 2)
}

/// Refuses blank fields along an edge where spreadsheets leave padding, which would look the same.
fn check_no_margin(text: &str, rows: &[Row], titled: bool) -> Result<(), InputError> {
    let last_column = rows.iter().filter_map(|row| row.last().copied()).collect_vec();
    let edges = [("row", rows.first().filter(|_| titled)), ("row", rows.last()), ("column", Some(&last_column))];
    for (edge, fields) in edges {
        if let Some(blank) =
            fields.filter(|fields| fields.iter().all(|field| field.is_empty())).and_then(|fields| fields.first())
        {
            let message = format!(
                "this blank {edge} may be empty cells or just padding; remove it, or write `.` in all empty cells"
            );
            return Err(InputError::at(text, blank, message));
        }
    }
    Ok(())
}

/// Refuses `a;;b` in a map that writes its empty cells as `.`, unless every row has that gap.
fn check_no_gaps(text: &str, rows: &[Row]) -> Result<(), InputError> {
    let offset = |word: &str| word.as_ptr() as usize - text.as_ptr() as usize;
    let separators =
        |(left, right): (&&str, &&str)| text[offset(left)..offset(right)].matches([';', ',']).count().max(1);
    let gaps = |row: &Row| row.iter().tuple_windows().map(separators).collect_vec();
    let mut full_rows = rows.iter().filter(|row| row.len() == rows[0].len());
    match full_rows.find(|row| gaps(row) != gaps(&rows[0])) {
        Some(row) => Err(InputError::at(
            text,
            row[0],
            "this row's blank fields differ from the first row's; write `.` in empty cells",
        )),
        None => Ok(()),
    }
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || ";,|".contains(c)).map(unquote).filter(|word| !word.is_empty())
}

fn unquote(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || "\"'".contains(c))
}
