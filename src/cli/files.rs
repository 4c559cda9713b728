//! The files that a program writes. Each is checked before the work, so that none is lost to a mistyped name.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};

use crate::text::{self, file_name};

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", file_name(path))
}

/// Writes a result file whole or not at all, replacing one only if `force` is set.
pub fn save(path: &Path, force: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    check_free(path, force)?;
    text::save(path, force, write).with_context(|| cannot_write(path))
}

/// Fails early if [`save`] would fail.
pub fn check_output(path: &Path, force: bool) -> Result<()> {
    check_free(path, force)?;
    text::check_savable(path, force).with_context(|| cannot_write(path))
}

/// Fails if something is in the way at `path`, whose folder need not exist yet.
pub fn check_free(path: &Path, force: bool) -> Result<()> {
    ensure!(!path.is_dir(), "{} is a folder; expected a file", file_name(path));
    ensure!(force || path.symlink_metadata().is_err(), "{} exists; pass --force to replace it", file_name(path));
    Ok(())
}

/// Makes a folder for results if it is not there, and fails if no file can be written in it.
pub fn make_folder(folder: &Path) -> Result<()> {
    ensure!(folder.is_dir() || !folder.exists(), "{} is a file; expected a folder", file_name(folder));
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", file_name(folder)))?;
    tempfile::tempfile_in(folder).with_context(|| format!("cannot write in {}", file_name(folder)))?;
    Ok(())
}
