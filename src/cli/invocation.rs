//! How this program was started. A program that runs inside Python is not the process's own, so it is told.

use std::{env, ffi::OsString, io, sync::OnceLock};

struct Invocation {
    words: Vec<OsString>,
    restart: Vec<OsString>,
}

static HOSTED: OnceLock<Invocation> = OnceLock::new();

/// Sets the `words` of the command line, and the command by which the program can `restart` itself.
pub fn host(words: Vec<OsString>, restart: Vec<OsString>) {
    HOSTED.get_or_init(|| Invocation { words, restart });
}

/// The program's name, and then its arguments.
pub fn words() -> Vec<OsString> {
    HOSTED.get().map_or_else(|| env::args_os().collect(), |hosted| hosted.words.clone())
}

/// A command that starts this program again. It has at least one word.
pub fn own_command() -> io::Result<Vec<OsString>> {
    HOSTED.get().map_or_else(|| Ok(vec![env::current_exe()?.into()]), |hosted| Ok(hosted.restart.clone()))
}
