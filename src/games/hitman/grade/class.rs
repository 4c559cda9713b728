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

fn read_sheet(text: &str, class: &mut [Submission]) -> Result<(), InputError> {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let is_heading = |line: &&str| line.trim_start_matches(['"', ' ']).to_lowercase().starts_with("student");
    let heading = text.lines().filter(is_heading).find_map(|line| Some((line, line.matches(SEPARATORS).next()?)));
    let (heading, separator) = heading.ok_or(InputError::new("expected a row of headings: student,command,answers"))?;
    let lines_before = text.lines().take_while(|line| !std::ptr::eq(*line, heading)).count();
    let rows = text.lines().skip(lines_before).join("\n");

    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(separator.as_bytes()[0]).flexible(true).trim(csv::Trim::All);
    let mut listed = Vec::new();
    for row in reader.from_reader(rows.as_bytes()).records() {
        let row = row.map_err(InputError::new)?;
        let fault = |message: String| {
            InputError::new(message).on_line(lines_before + row.position().map_or(0, |it| it.line() as usize))
        };
        let cells = row.iter().map(String::from).collect_vec();
        let Some(last) = cells.iter().rposition(|cell| !cell.is_empty()) else { continue };
        let place = class.iter().position(|it| it.student.to_lowercase() == cells[0].to_lowercase());
        let place = place.ok_or_else(|| fault(format!("there is no project of {}", quote(&cells[0]))))?;
        if listed.contains(&place) {
            return Err(fault(format!("{} has a row already", quote(&cells[0]))));
        }
        listed.push(place);
        let command = split_command(cells.get(1).map_or("", String::as_str));
        class[place].command = command.ok_or_else(|| fault("this command has a quote that is not closed".into()))?;
        class[place].answers = cells.get(2..=last).unwrap_or_default().to_vec();
    }
    Ok(())
}
