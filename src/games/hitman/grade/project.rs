//! Running one student's project, unchanged, in a scratch copy.

use std::{
    env,
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use itertools::Itertools;
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use super::{
    Grade, Submission, line_protocol,
    session::{Session, excerpt},
    stand_in,
};
use crate::{
    hitman::{Map, protocol::entries},
    text::file_name,
};

/// The most bytes and files of one project.
const MAX_BYTES: u64 = 256 << 20;
const MAX_FILES: usize = 10_000;
/// After the teacher's answers, `input()` gets so many empty lines, as if from the Enter key.
const EMPTY_ANSWERS: usize = 100_000;
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// What every project is run under.
#[derive(Clone, Debug)]
pub struct Conditions {
    /// The CPU time for one map.
    pub time_limit: Duration,
    /// The command that takes the place of a `gophersat` which cannot be started, if any.
    pub solver: Vec<String>,
}

/// Referees one game of `submission` on `map`. A project that never mentions `HitmanReferee` is taken to speak the
/// line protocol. This is no sandbox: the project can do all that its user can.
pub fn grade_project(submission: &Submission, map: &Map, conditions: &Conditions) -> Grade {
    run(submission, map, conditions).unwrap_or_else(Grade::failed)
}

fn run(submission: &Submission, map: &Map, conditions: &Conditions) -> Result<Grade, String> {
    let unprepared = |error: io::Error| format!("could not be copied: {error}");
    let scratch = tempfile::tempdir().map_err(unprepared)?;
    let [folder, hooks, input, output] = ["project", "hooks", "input", "output"].map(|name| scratch.path().join(name));
    let scripts = copy(&submission.path, &folder).map_err(unprepared)?;
    let calls_referee = scripts.iter().any(|script| script.text.contains("HitmanReferee"));
    let prepare = || {
        fs::create_dir(&hooks)?;
        fs::write(hooks.join("sitecustomize.py"), include_str!("stand_in.py"))?;
        fs::write(&input, submission.answers.join("\n") + &"\n".repeat(EMPTY_ANSWERS))?;
        File::create_new(&output)
    };
    let mut printed = prepare().map_err(unprepared)?;

    let example: Map = include_str!("../../../../maps/6x7.txt").parse().expect("the course's map is valid");
    let settings = json!({
        "calls_referee": calls_referee,
        "example": entries(example.grid()),
        "folder": folder.to_string_lossy(),
        "input": input.to_string_lossy(),
        "output": output.to_string_lossy(),
        "seconds": conditions.time_limit.as_secs_f64(),
        "solver": conditions.solver,
    });
    let teachers = env::var_os("PYTHONPATH").unwrap_or_default();
    let others = env::split_paths(&teachers).filter_map(|path| std::path::absolute(path).ok());
    let mut command = command_for(submission, &folder, &scripts)?;
    command.env("PYTHONPATH", env::join_paths([hooks].into_iter().chain(others)).map_err(|error| error.to_string())?);
    command.env("LUDOLOGIC_GRADER", settings.to_string()).envs([("PYTHONHASHSEED", "0"), ("PYTHONUTF8", "1")]);

    // Python keeps the limit itself, so that it can say where the time went. The system's is for when it cannot.
    let session = Session::start(&mut command, conditions.time_limit.saturating_add(Duration::from_secs(1)))?;
    let mut grade = if calls_referee { stand_in::referee(session, map) } else { line_protocol::referee(session, map) };
    grade.output = excerpt(&mut printed);
    let scratch_paths =
        [folder.canonicalize().unwrap_or(folder.clone()), folder].map(|it| it.join("").display().to_string());
    let crash = grade.crash.iter_mut().map(|crash| &mut crash.traceback);
    for text in crash.chain(&mut grade.failure).chain([&mut grade.errors]) {
        *text = scratch_paths.iter().fold(std::mem::take(text), |text, path| text.replace(path, ""));
    }
    Ok(grade)
}

/// A Python file of the copy.
struct Script {
    path: PathBuf,
    text: String,
}

/// What archives, editors and Python leave in a folder.
pub(super) fn is_clutter(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_environment = entry.path().join("pyvenv.cfg").exists();
    entry.depth() > 0 && (name.starts_with('.') || ["__pycache__", "__MACOSX"].contains(&&*name) || is_environment)
}

/// Copies a folder, or a single file, into the new folder `to`.
fn copy(from: &Path, to: &Path) -> io::Result<Vec<Script>> {
    let base = if from.is_dir() { from } else { from.parent().unwrap_or(from) };
    let mut scripts = Vec::new();
    let mut bytes = 0;
    fs::create_dir(to)?;
    for (count, entry) in
        WalkDir::new(from).sort_by_file_name().into_iter().filter_entry(|it| !is_clutter(it)).enumerate()
    {
        let entry = entry?;
        let path = to.join(entry.path().strip_prefix(base).map_err(io::Error::other)?);
        bytes += entry.path().metadata().map_or(0, |it| it.len());
        if bytes > MAX_BYTES || count > MAX_FILES {
            return Err(io::Error::other(format!(
                "it is past the limit of {} MiB or {MAX_FILES} files",
                MAX_BYTES >> 20
            )));
        }
        if entry.file_type().is_dir() {
            fs::create_dir_all(&path)?;
        } else if entry.path().is_file() {
            fs::copy(entry.path(), &path)?;
            // An archive loses the right to run a program, and a hand-in may have been made read-only.
            #[cfg(unix)]
            fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
            if path.extension().is_some_and(|extension| extension == "py") {
                scripts.push(Script { text: String::from_utf8_lossy(&fs::read(&path)?).into_owned(), path });
            }
        }
    }
    Ok(scripts)
}

fn command_for(submission: &Submission, folder: &Path, scripts: &[Script]) -> Result<Command, String> {
    let Some((program, arguments)) = submission.command.split_first() else {
        let script = main_script(scripts).map_err(|candidates| {
            let names = candidates.iter().filter_map(|path| path.strip_prefix(folder).ok()).map(file_name).join(", ");
            match names.is_empty() {
                true => "has no Python file to run; give its command".to_owned(),
                false => format!("could be started by any of {names}; give its command"),
            }
        })?;
        let mut command = Command::new(PYTHON);
        command.arg(script.file_name().unwrap_or_default()).current_dir(script.parent().unwrap_or(folder));
        return Ok(command);
    };
    // An archive often wraps the project in one more folder.
    let mut home = folder.to_owned();
    while let Some(only) =
        fs::read_dir(&home).into_iter().flatten().flatten().exactly_one().ok().filter(|it| it.path().is_dir())
        && !submission.command.iter().any(|word| home.join(word).exists())
    {
        home = only.path();
    }
    let own_program = Some(home.join(program)).filter(|path| path.is_file());
    let mut command = Command::new(own_program.or(which::which(program).ok()).unwrap_or(program.into()));
    command.args(arguments).current_dir(home);
    Ok(command)
}

/// The outermost `main.py`, or else the outermost script that looks like a program. If several do, it fails with those.
fn main_script(scripts: &[Script]) -> Result<&Path, Vec<&Path>> {
    let is_referee = |script: &Script| script.text.lines().any(|line| line.starts_with("class HitmanReferee"));
    let signs: [fn(&Script) -> bool; 4] = [
        |script| script.path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("main.py")),
        |script| script.text.contains("__main__"),
        |script| script.text.contains("HitmanReferee("),
        |_| true,
    ];
    for is_main in signs {
        let candidates = scripts.iter().filter(|script| !is_referee(script) && is_main(script));
        match &candidates.map(|script| script.path.as_path()).min_set_by_key(|path| path.components().count())[..] {
            [] => {}
            [only] => return Ok(only),
            several => return Err(several.to_vec()),
        }
    }
    Err(Vec::new())
}
