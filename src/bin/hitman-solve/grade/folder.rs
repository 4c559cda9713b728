//! The folder of `--out`: each game's page and output, the marks, and an index.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use itertools::Itertools;
use ludologic::{
    cli,
    hitman::{Grade, Map, view},
    text::file_name,
    viewer,
};
use serde_json::json;

use super::{
    row::{Row, sheet},
    table::{COLUMNS, totals},
};

pub struct Folder<'a> {
    path: &'a Path,
    force: bool,
    /// For each map, a name that no other has.
    names: Vec<String>,
}

impl<'a> Folder<'a> {
    pub fn open(path: &'a Path, force: bool, maps: &[PathBuf]) -> Result<Self> {
        cli::make_folder(path)?;
        let is_empty = path.read_dir()?.next().is_none();
        ensure!(force || is_empty, "{} is not empty; pass --force to replace what is in it", file_name(path));
        let stems =
            maps.iter().map(|map| map.file_stem().unwrap_or_default().to_string_lossy().into_owned()).collect_vec();
        let are_distinct = stems.iter().map(|stem| stem.to_lowercase()).all_unique();
        let names = (1..).zip(stems).map(|(number, stem)| if are_distinct { stem } else { format!("{number}-{stem}") });
        Ok(Self { path, force, names: names.collect() })
    }

    /// Writes one game's files, and returns the path of its page from the folder.
    pub fn keep(&self, row: &Row, place: usize, map: &Map, grade: &Grade) -> Result<String> {
        let agent = row.student.as_deref().unwrap_or("agent");
        let stem = format!("{agent}/{}", self.names[place]);
        cli::make_folder(&self.path.join(agent))?;
        self.write(&format!("{stem}.stdout.txt"), &grade.output)?;
        self.write(&format!("{stem}.stderr.txt"), &grade.errors)?;
        self.write(
            &format!("{stem}.html"),
            &view::attempt_page(&format!("{agent} on {}", self.names[place]), map, grade)?,
        )?;
        Ok(stem + ".html")
    }

    pub fn finish(&self, rows: &[Row]) -> Result<()> {
        self.write("marks.csv", &sheet(rows)?)?;
        let game = |row: &Row| {
            let values = COLUMNS.map(|column| (column.value)(row));
            json!({"map": row.map, "page": row.page, "values": values, "note": row.note()})
        };
        let agents = rows.chunk_by(|one, other| one.student == other.student).map(|own| {
            let (values, note) = totals(own);
            let total = json!({"map": "total", "page": null, "values": values, "note": note});
            json!({"name": own[0].student.as_deref().unwrap_or("agent"), "games": own.iter().map(game).chain([total]).collect_vec()})
        });
        let data = json!({"columns": COLUMNS.map(|it| [it.heading, it.meaning]), "agents": agents.collect_vec()});
        self.write("index.html", &viewer::page("Hitman: the marks", include_str!("index.js"), &data))?;
        cli::note(format_args!("wrote {}", file_name(&self.path.join("index.html"))));
        Ok(())
    }

    fn write(&self, name: &str, text: &str) -> Result<()> {
        cli::save(&self.path.join(name), self.force, |out| out.write_all(text.as_bytes()))
    }
}
