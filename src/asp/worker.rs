//! clingo in a child process.
//!
//! Grounding cannot be interrupted, can fill all memory, and on some programs kills its process.
//! Only another process contains that. It is a second copy of the caller's own program, which
//! answers one line of JSON with another.

use std::{
    env, io,
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{Detail, Error, Interface, Source, program::Program, solve::Shape};
use crate::{
    process::{Child, Silence},
    text::read_line,
};

/// Marks a process as a worker. Its value is the cap on memory, in bytes.
const WORKER_VARIABLE: &str = "LUDOLOGIC_ASP_WORKER";

/// Where and within what limits an encoding runs.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// A program whose `main` starts with [`serve_if_worker`].
    pub program: PathBuf,
    /// How long loading, or one choice, may take.
    pub time_limit: Duration,
    /// The most memory that the worker may map, in bytes.
    pub memory_limit: u64,
}

impl Sandbox {
    /// Runs encodings in copies of `program`, with 5 seconds for each choice and 1 GiB of memory.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), time_limit: Duration::from_secs(5), memory_limit: 1 << 30 }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Compile(Source, Interface),
    Choose { facts: String, seed: u64, detail: Detail, shape: Shape },
}

/// If this process was started as a [`Sandbox`], serves its parent and returns `true`, upon which
/// `main` should return. Otherwise returns `false` at once.
pub fn serve_if_worker() -> bool {
    let Some(memory_limit) = env::var(WORKER_VARIABLE).ok().and_then(|limit| limit.parse().ok()) else { return false };
    limit_memory(memory_limit);
    // Any failure here means that the parent has gone.
    let _ = serve(io::stdin().lock(), io::stdout().lock());
    true
}

fn serve(mut input: impl io::BufRead, mut output: impl io::Write) -> io::Result<()> {
    let mut program = Err(Error::Invalid("no encoding was loaded".into()));
    while let Some(line) = read_line(&mut input)? {
        let reply = match serde_json::from_str(&line)? {
            Request::Compile(source, interface) => {
                program = Program::compile(&source, &interface);
                serde_json::to_string(&program.as_ref().map(|program| &program.summary))
            }
            Request::Choose { facts, seed, detail, shape } => serde_json::to_string(
                &program.as_ref().map_err(Error::clone).and_then(|program| program.choose(&facts, seed, detail, shape)),
            ),
        };
        output.write_all((reply? + "\n").as_bytes())?;
        output.flush()?;
    }
    Ok(())
}

fn limit_memory(bytes: u64) {
    #[cfg(unix)]
    for (resource, limit) in [(libc::RLIMIT_AS, bytes), (libc::RLIMIT_CORE, 0)] {
        // SAFETY: the pointer is to a live value. If the call fails, a lower limit is in force.
        unsafe { libc::setrlimit(resource, &libc::rlimit { rlim_cur: limit, rlim_max: limit }) };
    }
}

#[derive(Debug)]
pub(super) struct Worker {
    /// `None` once it has failed, since a late answer would be taken for the next one.
    child: Option<Child>,
    sandbox: Sandbox,
    file: String,
}

impl Worker {
    pub fn spawn(sandbox: &Sandbox, source: &Source) -> Result<Self, Error> {
        let failed = |error| Error::Failed {
            file: source.name.clone(),
            fault: format!("cannot start a process for clingo: {error}"),
        };
        let mut command = Command::new(std::path::absolute(&sandbox.program).map_err(failed)?);
        command.env(WORKER_VARIABLE, sandbox.memory_limit.to_string());
        // So that `#include` finds the files beside the encoding.
        if let Some(folder) = Path::new(&source.name).parent().filter(|folder| folder.is_dir()) {
            command.current_dir(folder);
        }
        Ok(Self {
            child: Some(Child::spawn(&mut command).map_err(failed)?),
            sandbox: sandbox.clone(),
            file: source.name.clone(),
        })
    }

    pub fn is_alive(&self) -> bool {
        self.child.is_some()
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Error> {
        const ENDLESS: &str = "look for a rule that derives ever more atoms, such as `n(X+1) :- n(X).`";
        let failed = |fault: String| Error::Failed { file: self.file.clone(), fault };
        let out_of_memory =
            || failed(format!("clingo ran out of its {} MiB of memory; {ENDLESS}", self.sandbox.memory_limit >> 20));
        let mut child = self.child.take().ok_or_else(|| failed("clingo has already failed".into()))?;
        child.send(serde_json::to_string(request).expect("requests have no maps") + "\n");
        let line = child.receive(Instant::now() + self.sandbox.time_limit).map_err(|silence| match silence {
            Silence::Late => failed(format!("clingo did not finish within {:?}; {ENDLESS}", self.sandbox.time_limit)),
            Silence::Ended(how) if how.contains("alloc") => out_of_memory(),
            Silence::Ended(how) => failed(format!("this encoding crashed clingo ({how})")),
            Silence::Unreadable(error) => failed(error.to_string()),
        })?;
        let reply: Result<T, Error> =
            serde_json::from_str(&line).map_err(|error| failed(format!("clingo's answer is unreadable: {error}")))?;
        if reply.as_ref().is_err_and(|error| error.to_string().contains("bad_alloc")) {
            return Err(out_of_memory());
        }
        self.child = Some(child);
        reply
    }
}
