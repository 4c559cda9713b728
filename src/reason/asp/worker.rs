//! clingo in a child process.
//!
//! Grounding cannot be interrupted, can fill all memory, and on some programs kills its process.
//! Only another process contains that. It is a second copy of the caller's own program, which
//! answers one line of JSON with another.

use std::{
    borrow::Cow,
    env,
    ffi::OsString,
    io::{self, Write},
    path::{Path, PathBuf},
    process::Command,
    time::{Duration, Instant},
};

use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    Diagnostic, Error, Failure, Interface, Query, Source, Stage, Term,
    choose::Question,
    clingo,
    prepared::{Prepared, Summary},
    program::Program,
};
use crate::{
    process::{Child, Silence, limit_own_memory},
    search::Budget,
    text::read_line,
};

/// Marks a process as a worker. Its value is the cap on memory, in bytes.
const WORKER_VARIABLE: &str = "LUDOLOGIC_ASP_WORKER";
/// The line that a worker prints between grounding and solving, so that a limit is laid to the right one.
const GROUNDED: &str = "grounded";
/// The most time for grounding a short program with a rule that seems endless.
const PATIENCE_WITH_ENDLESS_RULE: Duration = Duration::from_secs(10);
/// A program of more bytes has enough facts to keep a finite rule busy for long.
const SHORT_PROGRAM: usize = 1 << 16;

/// Where and within what limits an encoding runs.
#[derive(Clone, Debug)]
pub struct Sandbox {
    /// A program whose `main` starts with [`serve_if_worker`].
    pub program: PathBuf,
    /// What it must be given to get that far, if it is an interpreter.
    pub arguments: Vec<OsString>,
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
        Self {
            program: program.into(),
            arguments: Vec::new(),
            time_limit: Duration::from_secs(5),
            memory_limit: 1 << 30,
            on_warning: |_| {},
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(super) enum Request<'a> {
    /// This comes first. With an interface, the choices and surveys that follow are about its one source.
    Read(Vec<Source>, Option<Interface>),
    Choose(Question<'a>),
    Survey(Cow<'a, [Term]>),
    Solve(Query),
}

/// The reply to [`Request::Read`].
#[derive(Serialize, Deserialize)]
struct Reading {
    summary: Option<Summary>,
    endless_rule: Option<String>,
}

/// What a worker has read.
enum Loaded {
    Nothing,
    Program(Program),
    Encoding(Box<Prepared>),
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
    limit_own_memory(memory_limit);
    // Any failure here means that the parent has gone.
    let _ = serve();
    true
}

fn serve() -> io::Result<()> {
    let say = |line: &str| io::stdout().write_all([line, "\n"].concat().as_bytes());
    let grounded = || drop(say(GROUNDED));
    let mut loaded = Loaded::Nothing;
    while let Some(line) = read_line(&mut io::stdin().lock())? {
        let reply = match (serde_json::from_str(&line)?, &loaded) {
            (Request::Read(sources, interface), _) => reply(|warnings| loaded.read(&sources, interface, warnings)),
            (Request::Choose(question), Loaded::Encoding(it)) => {
                reply(|warnings| it.choose(&question, warnings, grounded))
            }
            (Request::Survey(facts), Loaded::Encoding(it)) => reply(|_| it.survey(&facts)),
            (Request::Solve(query), Loaded::Program(it)) => reply(|warnings| it.solve(&query, warnings, grounded)),
            _ => return Err(io::ErrorKind::InvalidInput.into()),
        };
        say(&reply?)?;
    }
    Ok(())
}

fn reply<T: Serialize>(work: impl FnOnce(&mut Vec<Diagnostic>) -> Result<T, Error>) -> serde_json::Result<String> {
    let mut warnings = Vec::new();
    let result = work(&mut warnings);
    serde_json::to_string(&Reply { result, warnings })
}

impl Loaded {
    fn read(
        &mut self,
        sources: &[Source],
        interface: Option<Interface>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Reading, Error> {
        let reading;
        if let Some((source, interface)) = sources.first().zip(interface) {
            let prepared = Prepared::new(source, &interface, warnings)?;
            let endless_rule = prepared.program.endless_rule.clone();
            reading = Reading { summary: Some(prepared.summary.clone()), endless_rule };
            *self = Self::Encoding(prepared.into());
        } else {
            let _clingo = clingo::lock();
            let (program, ()) = Program::read(sources, warnings, |_| Ok(()))?;
            reading = Reading { summary: None, endless_rule: program.endless_rule.clone() };
            *self = Self::Program(program);
        }
        Ok(reading)
    }
}

/// The stock clingo looks for an included file in the working folder, and then beside the encoding.
fn search_path(sources: &[Source]) -> Option<OsString> {
    let folders = sources.iter().filter_map(|source| Path::new(&source.name).parent());
    env::join_paths(folders.filter(|folder| folder.is_dir())).ok().filter(|folders| !folders.is_empty())
}

/// The parent's end of one program's worker.
#[derive(Debug)]
pub(super) struct Worker {
    /// `None` once it has failed, since a late answer would be taken for the next one.
    child: Option<Child>,
    sandbox: Sandbox,
    sources: Vec<Source>,
    interface: Option<Interface>,
    endless_rule: Option<String>,
}

impl Worker {
    /// Has a new worker read `sources`. With an `interface`, it also returns their summary.
    pub fn start(
        sandbox: &Sandbox,
        sources: &[Source],
        interface: Option<&Interface>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(Self, Option<Summary>), Error> {
        let (sandbox, sources, interface) = (sandbox.clone(), sources.to_vec(), interface.cloned());
        let mut worker = Self { child: None, sandbox, sources, interface, endless_rule: None };
        let (child, Reading { summary, endless_rule }) = worker.spawn(warnings)?;
        worker.child = Some(child);
        worker.endless_rule = endless_rule;
        Ok((worker, summary))
    }

    /// Has it read other `sources`, in the same process unless they may include files, which it would look for in the
    /// folders of its start.
    pub fn read(&mut self, sandbox: &Sandbox, sources: &[Source], warnings: &mut Vec<Diagnostic>) -> Result<(), Error> {
        let is_same_process =
            (&sandbox.program, sandbox.memory_limit) == (&self.sandbox.program, self.sandbox.memory_limit);
        if !is_same_process || self.child.is_none() || sources.iter().any(|source| source.text.contains("#include")) {
            (*self, _) = Self::start(sandbox, sources, None, warnings)?;
            return Ok(());
        }
        self.sandbox = sandbox.clone();
        self.sources = sources.to_vec();
        self.endless_rule = self.ask::<Reading>(&Request::Read(sources.to_vec(), None), warnings)?.endless_rule;
        Ok(())
    }

    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: &Request, warnings: &mut Vec<Diagnostic>) -> Result<T, Error> {
        let mut child = match self.child.take() {
            Some(child) => child,
            None => self.spawn(warnings)?.0,
        };
        let answer = self.exchange(&mut child, request, warnings);
        if !matches!(answer, Err(Error::Failed { .. })) {
            self.child = Some(child);
        }
        answer
    }

    fn spawn(&self, warnings: &mut Vec<Diagnostic>) -> Result<(Child, Reading), Error> {
        let failed = |error| self.failure(Failure::Crash, format!("cannot start a process for clingo: {error}"));
        let mut command = Command::new(std::path::absolute(&self.sandbox.program).map_err(failed)?);
        command.args(&self.sandbox.arguments).env(WORKER_VARIABLE, self.sandbox.memory_limit.to_string());
        command.envs(search_path(&self.sources).map(|folders| ("CLINGOPATH", folders)));
        let mut child = Child::spawn_childless(&mut command).map_err(failed)?;
        let reading =
            self.exchange(&mut child, &Request::Read(self.sources.clone(), self.interface.clone()), warnings)?;
        Ok((child, reading))
    }

    /// How long `request` may take until the end of `stage`. A search that is given a time may use it, on top of the limit.
    fn time_limit(&self, request: &Request, stage: Stage) -> Duration {
        let usual = self.sandbox.time_limit;
        let is_short = self.sources.iter().all(|source| source.text.len() <= SHORT_PROGRAM);
        match (request, stage) {
            (_, Stage::Grounding) if is_short && self.endless_rule.is_some() => usual.min(PATIENCE_WITH_ENDLESS_RULE),
            (Request::Solve(query), Stage::Solving) => usual.saturating_add(query.time_limit.unwrap_or_default()),
            (Request::Choose(Question { budget: Budget::Time(time), .. }), Stage::Solving) => usual + 4 * *time,
            _ => usual,
        }
    }

    fn exchange<T: DeserializeOwned>(
        &self,
        child: &mut Child,
        request: &Request,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<T, Error> {
        child.send(serde_json::to_string(request).expect("requests have no maps") + "\n");
        let asked = Instant::now();
        let mut stage = if matches!(request, Request::Read(..)) { Stage::Reading } else { Stage::Grounding };
        let line = loop {
            let limit = self.time_limit(request, stage);
            match child.receive(asked + limit) {
                Ok(line) if line == GROUNDED => stage = Stage::Solving,
                Ok(line) => break line,
                Err(Silence::Late) => return Err(self.past_limit(stage, Some(limit))),
                Err(Silence::Ended(how)) if how.contains("alloc") => {
                    return Err(self.past_limit(stage, None));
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
            Error::Failed { kind: Failure::OutOfMemory(stage), .. } => self.past_limit(stage, None),
            error => error,
        })
    }

    /// The error for running out of this `time`, or else of memory.
    fn past_limit(&self, stage: Stage, time: Option<Duration>) -> Error {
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
        let mebibytes = self.sandbox.memory_limit >> 20;
        let (kind, fault) = match time {
            Some(time) => (Failure::OutOfTime(stage), format!("did not finish {work} within {time:?}")),
            None => (Failure::OutOfMemory(stage), format!("ran out of its {mebibytes} MiB of memory in {work}")),
        };
        self.failure(kind, format!("clingo {fault}; {advice}"))
    }

    fn failure(&self, kind: Failure, fault: String) -> Error {
        Error::Failed { file: self.sources.first().map(|first| first.name.clone()).unwrap_or_default(), kind, fault }
    }
}
