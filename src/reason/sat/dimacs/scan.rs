//! The lines of a DIMACS file, as numbers.

use rustc_hash::FxHashMap;

use super::{EXPORT_MARK, SENTENCE_MARK};
use crate::{
    sat::theory::MAX_SENTENCES,
    text::{InputError, InputErrorKind, counted, quote},
};

/// The sentence that a clause belongs to.
#[derive(Clone, Copy)]
pub enum Owner {
    Itself,
    /// The `{N}` before it, in group CNF.
    Numbered(usize),
    /// A place among an export's labels.
    Labelled(usize),
}

#[derive(Default)]
pub struct File<'a> {
    pub is_export: bool,
    pub var_count: usize,
    pub names: FxHashMap<usize, &'a str>,
    /// An export's labels, each with its line.
    pub labels: Vec<(&'a str, usize)>,
    pub warnings: Vec<InputError>,
    header: Option<Header<'a>>,
    lits: Vec<i32>,
    /// For each clause, its owner and where its literals end.
    ends: Vec<(Owner, usize)>,
}

struct Header<'a> {
    line: &'a str,
    vars: usize,
    clauses: usize,
}

fn is_comment(line: &str) -> bool {
    line.starts_with(['c', 'C', '#'])
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c.is_whitespace() || c == ',' || c == ';').filter(|word| !word.is_empty())
}

fn is_header(line: &str) -> bool {
    let mut words = words(line);
    words.next().is_some_and(|word| word.eq_ignore_ascii_case("p"))
        && words.next().is_some_and(|word| word.to_lowercase().ends_with("cnf"))
}

/// Whether the first line that could not be a comment is a DIMACS header, or a clause.
pub fn is_dimacs(text: &str) -> bool {
    let first = text.lines().map(str::trim).find(|line| words(line).next().is_some() && !is_comment(line));
    first.is_some_and(|line| {
        is_header(line) || (line.ends_with(" 0") && words(line).all(|word| word.parse::<i64>().is_ok()))
    })
}

/// A clause ends at its 0, but some files leave those out. Then the header's count shows that each line is a clause.
pub fn scan(text: &str) -> Result<File<'_>, InputError> {
    let mut file = File::scan(text, false)?;
    let Some(Header { line, vars, clauses }) = file.header else { return Ok(file) };
    let warning = |message: String| InputError::at(text, line, message);
    if file.ends.len() < clauses
        && let by_lines = File::scan(text, true)?
        && by_lines.ends.len() == clauses
    {
        file = by_lines;
        file.warnings.push(warning("some clauses do not end with 0, so each line is taken as a clause".into()));
    }
    if file.ends.len() != clauses {
        let found = counted(file.ends.len(), "clause", "clauses");
        file.warnings.push(warning(format!("the file has {found}, and its header says {clauses}")));
    }
    if file.var_count > vars || vars > MAX_SENTENCES {
        let found = counted(file.var_count, "variable", "variables");
        file.warnings.push(warning(format!("the file has {found}, and its header says {vars}")));
    } else {
        file.var_count = vars;
    }
    Ok(file)
}

impl<'a> File<'a> {
    pub fn clauses(&self) -> impl Iterator<Item = (Owner, &[i32])> {
        let starts = [0].into_iter().chain(self.ends.iter().map(|&(_, end)| end));
        self.ends.iter().zip(starts).map(|(&(owner, end), start)| (owner, &self.lits[start..end]))
    }

    fn scan(text: &'a str, lines_end_clauses: bool) -> Result<Self, InputError> {
        let is_export = text.lines().map(str::trim).find(|line| !line.is_empty()) == Some(EXPORT_MARK);
        let mut file = Self { is_export, ..Self::default() };
        let mut owner = Owner::Itself;
        for (number, line) in (1..).zip(text.lines().map(str::trim)) {
            match line {
                // SATLIB's files end with `%` and a stray 0, and DOS files with Ctrl-Z.
                "%" | "\x1a" => break,
                _ if is_comment(line) && is_export => owner = file.read_comment(line, number).unwrap_or(owner),
                _ if is_comment(line) => {}
                _ if line.starts_with(['p', 'P']) && is_header(line) => file.read_header(text, line)?,
                _ => file.read_numbers(text, line, &mut owner)?,
            }
            if lines_end_clauses && file.is_in_clause() {
                file.ends.push((owner, file.lits.len()));
            }
        }
        if file.is_in_clause() {
            file.ends.push((owner, file.lits.len()));
        }
        // Some files end with one 0 too many, which is not meant as an empty clause.
        let ends_empty = file.clauses().last().is_some_and(|(_, lits)| lits.is_empty());
        if ends_empty && file.header.as_ref().is_some_and(|header| header.clauses != file.ends.len()) {
            file.ends.pop();
        }
        Ok(file)
    }

    fn is_in_clause(&self) -> bool {
        self.lits.len() > self.ends.last().map_or(0, |&(_, end)| end)
    }

    /// Returns the owner of the clauses that follow, if the comment starts a sentence.
    fn read_comment(&mut self, line: &'a str, number: usize) -> Option<Owner> {
        if let Some(label) = line.strip_prefix(SENTENCE_MARK) {
            self.labels.push((label, number));
            return Some(Owner::Labelled(self.labels.len() - 1));
        }
        let (variable, name) = line.strip_prefix("c ")?.split_once(' ')?;
        self.names.insert(variable.parse().ok()?, name.trim());
        None
    }

    fn read_header(&mut self, text: &'a str, line: &'a str) -> Result<(), InputError> {
        let fault = |message: &str| Err(InputError::at(text, line, message));
        let words: Vec<&str> = words(line).collect();
        if !["cnf", "gcnf"].contains(&words[1].to_lowercase().as_str()) {
            return fault(&format!("{} is not read; expected `p cnf` or `p gcnf`", quote(&words[..2].join(" "))));
        }
        if self.header.is_some() {
            return fault("this is a second header; a file holds one formula");
        }
        let number = |place: usize| words.get(place)?.parse().ok();
        let Some((vars, clauses)) = number(2).zip(number(3)) else {
            return fault("expected the numbers of variables and of clauses, as in `p cnf 20 91`");
        };
        self.header = Some(Header { line, vars, clauses });
        Ok(())
    }

    fn read_numbers(&mut self, text: &'a str, line: &'a str, owner: &mut Owner) -> Result<(), InputError> {
        let unexpected = |word: &str, expected: &str| {
            InputError::at(text, word, format!("found {}; expected {expected}", quote(word)))
        };
        let mut rest = line;
        if let Some((group, after)) = line.strip_prefix('{').and_then(|line| line.split_once('}')) {
            if self.is_in_clause() {
                self.ends.push((*owner, self.lits.len()));
            }
            *owner = Owner::Numbered(group.trim().parse().map_err(|_| unexpected(group, "the number of a group"))?);
            rest = after;
        }
        for word in words(rest) {
            match word.parse::<i64>() {
                Ok(0) => self.ends.push((*owner, self.lits.len())),
                Ok(lit) if lit.unsigned_abs() > MAX_SENTENCES as u64 => {
                    let expected = format!("a variable within the limit of {MAX_SENTENCES}");
                    return Err(unexpected(word, &expected).of_kind(InputErrorKind::TooLarge));
                }
                Ok(lit) => {
                    self.var_count = self.var_count.max(lit.unsigned_abs() as usize);
                    self.lits.push(lit as i32);
                }
                Err(_) if is_comment(word) && !self.is_in_clause() => break,
                Err(_) => return Err(unexpected(word, "a literal such as 7 or -7, or the 0 that ends a clause")),
            }
        }
        Ok(())
    }
}
