//! Writing a file whole or not at all: a draft is written beside it, and then takes its name.

use std::{
    fs::{self, File, Metadata},
    io::{self, ErrorKind, Write},
    path::{self, Path, PathBuf},
};

use tempfile::NamedTempFile;

/// The file that a path leads to.
struct Target {
    /// With links followed, so that they stay links.
    path: PathBuf,
    /// What is there now.
    existing: Option<Metadata>,
}

impl Target {
    fn find(path: &Path, overwrite: bool) -> io::Result<Self> {
        // This also refuses a loop of links.
        let existing = match fs::metadata(path) {
            Ok(metadata) => Some(metadata),
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let has_no_name = path.file_name().is_none() || path.to_string_lossy().ends_with(path::is_separator);
        if has_no_name || existing.as_ref().is_some_and(Metadata::is_dir) {
            return Err(io::Error::new(ErrorKind::IsADirectory, "that names a folder; expected a file"));
        }
        if !overwrite && path.symlink_metadata().is_ok() {
            return Err(ErrorKind::AlreadyExists.into());
        }
        let mut target = Self { path: path.to_owned(), existing };
        while !target.is_stream() && target.path.is_symlink() {
            target.path = target.folder().join(fs::read_link(&target.path)?);
        }
        Ok(target)
    }

    /// A pipe or a device, such as `/dev/null`, is written to and never replaced.
    fn is_stream(&self) -> bool {
        self.existing.as_ref().is_some_and(|existing| !existing.is_file())
    }

    fn folder(&self) -> &Path {
        self.path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
    }

    fn draft(&self) -> io::Result<NamedTempFile> {
        if !self.folder().is_dir() {
            let message = format!("there is no folder {}", super::file_name(self.folder()));
            return Err(io::Error::new(ErrorKind::NotFound, message));
        }
        let draft = tempfile::Builder::new().make_in(self.folder(), |path| File::create_new(path))?;
        if let Some(existing) = &self.existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        Ok(draft)
    }
}

/// On Linux the draft of a new file has no name until it is whole, so not even a kill leaves it behind.
#[cfg(target_os = "linux")]
impl Target {
    /// `None` if a file is to be replaced, or if the system has no such drafts.
    fn nameless_draft(&self) -> Option<File> {
        use std::os::unix::fs::OpenOptionsExt;
        let is_possible = self.existing.is_none() && Path::new(OPEN_FILES).is_dir();
        is_possible.then(|| File::options().write(true).custom_flags(libc::O_TMPFILE).open(self.folder()).ok())?
    }

    fn give_name_to(&self, draft: &File) -> io::Result<()> {
        use std::{
            ffi::CString,
            os::{fd::AsRawFd, unix::ffi::OsStrExt},
        };
        let from = CString::new(format!("{OPEN_FILES}/{}", draft.as_raw_fd()))?;
        let to = CString::new(self.path.as_os_str().as_bytes())?;
        // SAFETY: both paths are strings that outlive the call.
        let status = unsafe {
            libc::linkat(libc::AT_FDCWD, from.as_ptr(), libc::AT_FDCWD, to.as_ptr(), libc::AT_SYMLINK_FOLLOW)
        };
        if status == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

#[cfg(target_os = "linux")]
const OPEN_FILES: &str = "/proc/self/fd";

fn fill(draft: &File, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut buffered = io::BufWriter::new(draft);
    write(&mut buffered)?;
    buffered.into_inner()?.sync_all()
}

/// Tries all that [`save`] needs, and leaves nothing behind. Call it before the work that is to be saved.
///
/// # Errors
///
/// Fails where [`save`] would, short of a full disk.
pub fn check_savable(path: &Path, overwrite: bool) -> io::Result<()> {
    let target = Target::find(path, overwrite)?;
    if target.is_stream() { Ok(()) } else { target.draft()?.close() }
}

/// Writes a file whole or not at all. An existing file is replaced only if `overwrite` is set, and
/// keeps its mode. A link is followed.
///
/// # Errors
///
/// Fails if the file exists and may not be replaced, or cannot be written.
pub fn save(path: &Path, overwrite: bool, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let target = Target::find(path, overwrite)?;
    if target.is_stream() {
        let mut whole = Vec::new();
        write(&mut whole)?;
        return fs::write(path, whole);
    }
    #[cfg(target_os = "linux")]
    if let Some(draft) = target.nameless_draft() {
        fill(&draft, write)?;
        return target.give_name_to(&draft);
    }
    let draft = target.draft()?;
    fill(draft.as_file(), write)?;
    if overwrite { draft.persist(&target.path) } else { draft.persist_noclobber(&target.path) }?;
    Ok(())
}
