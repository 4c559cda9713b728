//! A folder of projects, and the teacher's sheet of how to start them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use walkdir::WalkDir;

use super::project::is_clutter;
use crate::text::{self, InputError, quote, split_command};

/// The sheet's name in the class's folder.
const SHEET: &str = "class.csv";
const MAX_STUDENTS: usize = 2000;

/// One student's project.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Submission {
    /// The name of its folder, or of its file without `.py`.
    pub student: String,
    /// That folder or file.
    pub path: PathBuf,
    /// The words that start it in its folder. With none, its main script is looked for.
    pub command: Vec<String>,
    /// The lines that `input()` gets.
    pub answers: Vec<String>,
}

/// The projects in `folder`, by name: each folder and each Python file. A sheet `class.csv` there may have a row for a
/// student, with the command and then the answers.
///
/// # Errors
///
/// Fails if there is no project, or if the sheet has a mistake.
pub fn read_class(folder: &Path) -> Result<Vec<Submission>, InputError> {
    let fault = |message: String| InputError::new(message).in_file(folder);
    let mut class = Vec::new();
    for entry in WalkDir::new(folder).min_depth(1).max_depth(1).sort_by_file_name() {
        let entry = entry.map_err(|error| InputError::from(std::io::Error::from(error)).in_file(folder))?;
        let name = entry.file_name().to_string_lossy();
        let student = if entry.path().is_dir() { Some(&*name) } else { name.strip_suffix(".py") };
        if let Some(student) = student.filter(|_| !is_clutter(&entry)) {
            let path = entry.path().into();
            class.push(Submission { student: student.into(), path, command: Vec::new(), answers: Vec::new() });
        } else if name.to_lowercase().ends_with(".zip") && !entry.path().with_extension("").is_dir() {
            return Err(fault(format!("{} is an archive; unpack it into a folder of that name", quote(&name))));
        }
    }
    if !(1..=MAX_STUDENTS).contains(&class.len()) {
        return Err(fault(format!("expected from 1 to {MAX_STUDENTS} projects here, as a folder for each student")));
    }
    if let Some(twice) = class.iter().map(|it| it.student.to_lowercase()).duplicates().next() {
        return Err(fault(format!("{} has two projects", quote(&twice))));
    }
    if folder.join(SHEET).exists() {
        text::load(&folder.join(SHEET), |text| read_sheet(text, &mut class))?;
    }
    Ok(class)
}

/// The columns `student` and `command` are found by their headings, and every other cell is an answer.
fn read_sheet(text: &str, class: &mut [Submission]) -> Result<(), InputError> {
    let text = text.replace('\u{a0}', " ");
    let separator_of = |line: &str| {
        let has_heading = |&separator: &char| line.split(separator).any(|cell| is_heading(cell, "student"));
        [',', ';', '\t'].into_iter().filter(|&separator| line.contains(separator)).find(has_heading)
    };
    let heading = text.lines().enumerate().find_map(|(number, line)| Some((number, separator_of(line)?)));
    let (lines_before, separator) =
        heading.ok_or(InputError::new("expected a row of headings: student,command,answers"))?;
    let rows = text.lines().skip(lines_before).join("\n");
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator as u8)
        .flexible(true)
        .trim(csv::Trim::All)
        .from_reader(rows.as_bytes());
    let headings = reader.headers().map_err(InputError::new)?;
    let columns = ["student", "command"].map(|name| headings.iter().position(|cell| is_heading(cell, name)));

    let mut listed = Vec::new();
    for row in reader.records() {
        let row = row.map_err(InputError::new)?;
        if row.iter().all(str::is_empty) {
            continue;
        }
        let line = lines_before + row.position().map_or(0, |it| it.line() as usize);
        let fault = |message: String| InputError::new(message).on_line(line);
        let [student, command] = columns.map(|column| column.and_then(|column| row.get(column)).unwrap_or_default());
        let place = class.iter().position(|it| it.student.to_lowercase() == student.to_lowercase());
        let place = place.ok_or_else(|| fault(format!("there is no project of {}", quote(student))))?;
        if listed.contains(&place) {
            return Err(fault(format!("{} has a row already", quote(student))));
        }
        listed.push(place);
        class[place].command =
            split_command(command).ok_or_else(|| fault("this command has a quote that is not closed".into()))?;
        let answers = &mut class[place].answers;
        answers.extend(
            (0..row.len()).filter(|&column| !columns.contains(&Some(column))).map(|column| row[column].to_owned()),
        );
        while answers.pop_if(|last| last.is_empty()).is_some() {}
    }
    Ok(())
}

fn is_heading(cell: &str, name: &str) -> bool {
    cell.trim_matches(['"', ' ']).to_lowercase().trim_end_matches('s') == name
}
