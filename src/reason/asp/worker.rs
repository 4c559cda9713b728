//! clingo in a child process.
//!
//! Grounding cannot be interrupted, can fill all memory, and on some programs kills its process.
//! Only another process contains that. It is a second copy of the caller's own program, which
//! answers one line of JSON with another.

use std::{
    env,
    io::{self, Write},
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Choice, Diagnostic, Error, Failure, Interface, Source, Stage,
    program::{Program, Summary},
    solve::Question,
};
use crate::{
    process::{Child, Silence},
    text::read_line,
};

/// Marks a process as a worker. Its value is the cap on memory, in bytes.
const WORKER_VARIABLE: &str = "LUDOLOGIC_ASP_WORKER";
/// The line that a worker prints between grounding and solving, so that a limit is laid to the right one.
const GROUNDED: &str = "grounded";

/// Where and within what limits an encoding runs.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// A program whose `main` starts with [`serve_if_worker`].
    pub program: PathBuf,
    /// How long loading, or one choice, may take.
    pub time_limit: Duration,
    /// The most memory that the worker may map, in bytes.
    pub memory_limit: u64,
    /// Is told each of a chooser's [`warnings`](super::Chooser::warnings) when it first arises.
    pub on_warning: fn(&Diagnostic),
}

impl Sandbox {
    /// Runs encodings in copies of `program`, with 5 seconds for each choice and 1 GiB of memory.
    pub fn new(program: impl Into<PathBuf>) -> Self {
        Self { program: program.into(), time_limit: Duration::from_secs(5), memory_limit: 1 << 30, on_warning: |_| {} }
    }
}

#[derive(Serialize, Deserialize)]
enum Request<'a> {
    Compile(Source, Interface),
    Choose(Question<'a>),
}

#[derive(Serialize, Deserialize)]
struct Reply<T> {
    result: Result<T, Error>,
    warnings: Vec<Diagnostic>,
}

/// If this process was started as a [`Sandbox`], serves its parent and returns `true`, upon which
/// `main` should return. Otherwise returns `false` at once.
pub fn serve_if_worker() -> bool {
    let Some(memory_limit) = env::var(WORKER_VARIABLE).ok().and_then(|limit| limit.parse().ok()) else { return false };
    limit_memory(memory_limit);
    // Any failure here means that the parent has gone.
    let _ = serve();
    true
}

fn serve() -> io::Result<()> {
    let say = |line: &str| io::stdout().write_all([line, "\n"].concat().as_bytes());
    let mut program = None;
    while let Some(line) = read_line(&mut io::stdin().lock())? {
        let mut warnings = Vec::new();
        let reply = match serde_json::from_str(&line)? {
            Request::Compile(source, interface) => {
                let compiled = Program::compile(&source, &interface, &mut warnings);
                let result = compiled.map(|compiled| &program.insert(compiled).summary);
                serde_json::to_string(&Reply { result, warnings })
            }
            Request::Choose(question) => {
                let program = program.as_ref().ok_or(io::ErrorKind::InvalidInput)?;
                let result = program.choose(&question, &mut warnings, || drop(say(GROUNDED)));
                serde_json::to_string(&Reply { result, warnings })
            }
        };
        say(&reply?)?;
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

/// The parent's end of one encoding's worker.
#[derive(Debug)]
pub(super) struct Worker {
    /// `None` once it has failed, since a late answer would be taken for the next one.
    child: Option<Child>,
    sandbox: Sandbox,
    source: Source,
    interface: Interface,
    endless_rule: Option<String>,
}

impl Worker {
    pub fn start(
        sandbox: &Sandbox,
        source: &Source,
        interface: &Interface,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Self, Summary), Error> {
        let mut worker = Self {
            child: None,
            sandbox: sandbox.clone(),
            source: source.clone(),
            interface: interface.clone(),
            endless_rule: None,
        };
        let (child, summary) = worker.spawn(warnings)?;
        worker.child = Some(child);
        worker.endless_rule.clone_from(&summary.endless_rule);
        Ok((worker, summary))
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn choose(&mut self, question: Question, warnings: &mut Vec<Diagnostic>) -> Result<Vec<Choice>, Error> {
        let mut child = match self.child.take() {
            Some(child) => child,
            None => self.spawn(warnings)?.0,
        };
        let choices = self.ask(&mut child, &Request::Choose(question), warnings);
        if !matches!(choices, Err(Error::Failed { .. })) {
            self.child = Some(child);
        }
        choices
    }

    fn spawn(&self, warnings: &mut Vec<Diagnostic>) -> Result<(Child, Summary), Error> {
        let failed = |error| self.failure(Failure::Crash, format!("cannot start a process for clingo: {error}"));
        let mut command = Command::new(std::path::absolute(&self.sandbox.program).map_err(failed)?);
        command.env(WORKER_VARIABLE, self.sandbox.memory_limit.to_string());
        // The stock clingo looks for an included file in the working folder, and then beside the encoding.
        if let Some(folder) = Path::new(&self.source.name).parent().filter(|folder| folder.is_dir()) {
            command.env("CLINGOPATH", folder);
        }
        let mut child = Child::spawn_childless(&mut command).map_err(failed)?;
        let summary = self.ask(&mut child, &Request::Compile(self.source.clone(), self.interface.clone()), warnings)?;
        Ok((child, summary))
    }

    fn ask<T: DeserializeOwned>(
        &self,
        child: &mut Child,
        request: &Request,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<T, Error> {
        child.send(serde_json::to_string(request).expect("requests have no maps") + "\n");
        let deadline = Instant::now() + self.sandbox.time_limit;
        let mut stage = if matches!(request, Request::Compile(..)) { Stage::Reading } else { Stage::Grounding };
        let line = loop {
            match child.receive(deadline) {
                Ok(line) if line == GROUNDED => stage = Stage::Solving,
                Ok(line) => break line,
                Err(Silence::Late) => return Err(self.past_limit(Failure::OutOfTime(stage), stage)),
                Err(Silence::Ended(how)) if how.contains("alloc") => {
                    return Err(self.past_limit(Failure::OutOfMemory(stage), stage));
                }
                Err(Silence::Ended(how)) => {
                    return Err(self.failure(Failure::Crash, format!("this encoding crashed clingo ({how})")));
                }
                Err(Silence::Unreadable(error)) => return Err(self.failure(Failure::Other, error.to_string())),
            }
        };
        let unreadable = |error| self.failure(Failure::Other, format!("clingo's answer is unreadable: {error}"));
        let reply: Reply<T> = serde_json::from_str(&line).map_err(unreadable)?;
        warnings.extend(reply.warnings);
        reply.result.map_err(|error| match error {
            Error::Failed { kind: kind @ Failure::OutOfMemory(stage), .. } => self.past_limit(kind, stage),
            error => error,
        })
    }

    fn past_limit(&self, kind: Failure, stage: Stage) -> Error {
        let (work, advice) = match (stage, &self.endless_rule) {
            (Stage::Reading, _) => ("reading the rules", "look for comparisons that contradict each other".into()),
            (Stage::Grounding, Some(rule)) => {
                ("grounding", format!("this rule seems to derive ever more atoms:\n  {rule}"))
            }
            (Stage::Grounding, None) => {
                ("grounding", "the rules have too many instances, so use fewer variables or smaller ranges".into())
            }
            (Stage::Solving, _) => {
                ("the search for the best answer", "give it fewer choices to make, or fewer ways to pay".into())
            }
        };
        let fault = match kind {
            Failure::OutOfMemory(_) => {
                format!("ran out of its {} MiB of memory in {work}", self.sandbox.memory_limit >> 20)
            }
            _ => format!("did not finish {work} within {:?}", self.sandbox.time_limit),
        };
        self.failure(kind, format!("clingo {fault}; {advice}"))
    }

    fn failure(&self, kind: Failure, fault: String) -> Error {
        Error::Failed { file: self.source.name.clone(), kind, fault }
    }
}
