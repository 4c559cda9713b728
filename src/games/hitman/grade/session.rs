//! An agent's process, under a limit on its CPU time, with its standard error kept.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    process::Command,
    time::{Duration, Instant},
};

use itertools::Itertools;
use serde::Serialize;

use crate::{
    process::{Child, Silence},
    text::{decode, plain, quote_whole},
};

/// An agent that uses no CPU may be silent for so many times its limit, and play for so many in all. That allows for a
/// busy machine.
const PATIENCE: u32 = 5;
const PATIENCE_IN_ALL: u32 = 20;
/// Of a long log, so many bytes are kept at each end.
const KEPT_BYTES: u64 = 256 << 10;

pub struct Session {
    agent: Child,
    errors: File,
    time_limit: Duration,
    started: Instant,
}

impl Session {
    pub fn start(command: &mut Command, time_limit: Duration) -> Result<Self, String> {
        let program = quote_whole(&command.get_program().to_string_lossy());
        let mut start = || {
            let errors = tempfile::tempfile()?;
            let agent = Child::spawn_limited(command, errors.try_clone()?, time_limit)?;
            Ok(Self { agent, errors, time_limit, started: Instant::now() })
        };
        start().map_err(|error: io::Error| format!("could not be started by {program}: {error}"))
    }

    pub fn send(&mut self, message: &impl Serialize) {
        self.agent.send(serde_json::to_string(message).expect("statuses have no maps with odd keys") + "\n");
    }

    /// The agent's next line, or else what went wrong.
    pub fn receive(&mut self) -> Result<String, String> {
        let in_all = self.time_limit.saturating_mul(PATIENCE_IN_ALL);
        if self.started.elapsed() > in_all {
            return Err(format!("did not finish within {in_all:?} by the clock"));
        }
        let patience = self.time_limit.saturating_mul(PATIENCE).min(Duration::from_secs(1 << 30));
        self.agent.receive(Instant::now() + patience).map_err(|silence| match silence {
            Silence::Late => {
                format!("did not finish, and was silent for {patience:?}; if it is waiting, does it flush each reply?")
            }
            Silence::Ended(how) if how.contains("SIGXCPU") => {
                format!("did not finish within {:?} of CPU time", self.time_limit)
            }
            Silence::Ended(how) => {
                let errors = excerpt(&mut self.errors);
                let last_words = errors.lines().rfind(|line| !line.trim().is_empty());
                // That is how the stand-in reports that the CPU time is up.
                if let Some(verdict) = last_words.and_then(|line| line.strip_prefix("TimeoutError: did not finish")) {
                    return format!("did not finish{}", plain(verdict));
                }
                let said = last_words.map_or(String::new(), |line| format!("; it said {}", quote_whole(line.trim())));
                format!("stopped before the game was over ({how}{said})")
            }
            other => other.to_string(),
        })
    }

    /// Ends the agent, and returns its standard error. One that has finished gets a moment for its last words.
    pub fn finish(mut self, has_finished: bool) -> String {
        if has_finished {
            self.agent.let_exit(Duration::from_millis(500));
        }
        drop(self.agent);
        excerpt(&mut self.errors)
    }
}

/// The text of a log, without its middle if it is long.
pub fn excerpt(log: &mut File) -> String {
    let mut read = || {
        let length = log.metadata()?.len();
        let mut bytes = Vec::new();
        log.rewind()?;
        log.take(KEPT_BYTES).read_to_end(&mut bytes)?;
        if length > 2 * KEPT_BYTES {
            bytes.extend(format!("\n[{} bytes left out]\n", length - 2 * KEPT_BYTES).bytes());
            log.seek(SeekFrom::Start(length - KEPT_BYTES))?;
        }
        log.take(KEPT_BYTES).read_to_end(&mut bytes)?;
        Ok(decode(bytes))
    };
    read().unwrap_or_else(|error: io::Error| format!("[unreadable: {error}]"))
}

/// The last traceback in `errors`, with those that it is chained to. Without one, the last lines.
pub fn traceback(errors: &str) -> String {
    const LAST_LINES: usize = 12;
    let is_chained =
        |start: usize| ["exception:", "exception occurred:"].iter().any(|it| errors[..start].trim_end().ends_with(it));
    match errors.rmatch_indices("Traceback (most recent call last):").find(|&(start, _)| !is_chained(start)) {
        Some((start, _)) => errors[start..].trim_end().into(),
        None => errors.trim_end().lines().tail(LAST_LINES).join("\n"),
    }
}
