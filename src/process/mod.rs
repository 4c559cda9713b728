//! Child processes that answer in lines, within time limits, and never outlive us.

#[cfg(windows)]
mod job;
mod limits;
mod lines;
#[cfg(target_os = "linux")]
mod supervisor;
#[cfg(unix)]
mod watchdog;

use std::{
    fs::File,
    io::{self, Write},
    process::{self, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use wait_timeout::ChildExt;

#[cfg(feature = "clingo")]
pub(crate) use self::limits::limit_own_memory;
use self::lines::lines;
#[cfg(windows)]
use self::{job as descendants, job as group};
#[cfg(target_os = "linux")]
use self::{supervisor as descendants, watchdog as group};
#[cfg(all(unix, not(target_os = "linux")))]
use self::{watchdog as descendants, watchdog as group};
use crate::{interrupt, text::quote_whole};

/// Why a child gave no line.
#[derive(Debug, thiserror::Error)]
pub enum Silence {
    /// The deadline passed.
    #[error("gave no answer in time")]
    Late,
    /// Its output ended. The text says how it exited, and its last words on standard error.
    #[error("ended without an answer ({0})")]
    Ended(String),
    /// Its output could not be read.
    #[error("gave unreadable output: {0}")]
    Unreadable(io::Error),
}

type Kill = fn(&mut process::Child) -> io::Result<()>;

/// A running program. Dropping it kills the program and whatever that started.
///
/// Each pipe has its own thread, so a child that never reads, or floods, cannot block us.
#[derive(Debug)]
pub struct Child {
    process: process::Child,
    /// Ends it, and what it started, in the way that fits how it was started.
    kill: Kill,
    input: Option<Sender<String>>,
    output: Receiver<io::Result<String>>,
    last_words: Option<JoinHandle<String>>,
}

impl Child {
    /// Starts `command`. It must be dropped before the calling thread ends.
    ///
    /// # Errors
    ///
    /// Fails if the program cannot be started.
    pub fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self::attach(descendants::spawn(prepare(command))?, descendants::kill))
    }

    /// The same for a program that may use so much `cpu_time`, and whose standard error goes to the file `errors`.
    #[cfg_attr(not(feature = "games"), allow(dead_code, reason = "only the grader needs it"))]
    pub(crate) fn spawn_limited(command: &mut Command, errors: File, cpu_time: Duration) -> io::Result<Self> {
        Ok(Self::attach(limits::spawn_with_cpu_time(prepare(command).stderr(errors), cpu_time)?, descendants::kill))
    }

    /// The same, at less cost, for a program that is started thousands of times. Of what it starts,
    /// only what stays in its process group is killed.
    pub(crate) fn spawn_in_group(command: &mut Command) -> io::Result<Self> {
        Ok(Self::attach(group::spawn(prepare(command))?, group::kill))
    }

    /// The same, at less cost, for a program that is known to start no others.
    #[cfg(feature = "clingo")]
    pub(crate) fn spawn_childless(command: &mut Command) -> io::Result<Self> {
        Ok(Self::attach(descendants::spawn_childless(prepare(command))?, descendants::kill))
    }

    fn attach(mut process: process::Child, kill: Kill) -> Self {
        let stdout = process.stdout.take().expect("piped");
        let (sender, output) = mpsc::sync_channel(16);
        thread::spawn(move || lines(stdout).try_for_each(|line| sender.send(line)));

        let last_line = |stderr| lines(stderr).flatten().filter(|line| !line.trim().is_empty()).last();
        let last_words =
            process.stderr.take().map(|stderr| thread::spawn(move || last_line(stderr).unwrap_or_default()));
        Self { process, kill, input: None, output, last_words }
    }

    /// Queues `text` for the child's standard input. A dead child shows in [`receive`](Self::receive).
    pub fn send(&mut self, text: String) {
        if let Some(stdin) = self.process.stdin.take() {
            self.input = Some(start_writer(stdin));
        }
        self.input.take_if(|input| input.send(text).is_err());
    }

    /// Throws away all that the child prints, so that [`receive`](Self::receive) only tells of its end.
    pub fn ignore_output(&mut self) {
        let (still_open, output) = mpsc::sync_channel(0);
        let lines = std::mem::replace(&mut self.output, output);
        thread::spawn(move || drop((lines.iter().count(), still_open)));
    }

    /// Ends the child's standard input, after what is queued.
    pub fn close_input(&mut self) {
        self.process.stdin = None;
        self.input = None;
    }

    /// Ends the child's standard input, and gives it up to `time` to exit by itself.
    pub fn let_exit(&mut self, time: Duration) {
        self.close_input();
        // Whatever comes of this, the child is killed when it is dropped.
        let _ = self.process.wait_timeout(time);
    }

    /// Waits until `deadline` for the child's next line, which may end in LF, CR LF or CR.
    ///
    /// # Errors
    ///
    /// Says why there was none.
    pub fn receive(&mut self, deadline: Instant) -> Result<String, Silence> {
        // Checked first, or a child that floods would never be late.
        while !interrupt::is_past(deadline) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()).min(interrupt::INTERVAL))
            {
                Ok(line) => return line.map_err(Silence::Unreadable),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Err(Silence::Ended(self.describe_exit())),
            }
        }
        Err(Silence::Late)
    }

    /// Its exit status, and its last line on standard error.
    fn describe_exit(&mut self) -> String {
        const GRACE: Duration = Duration::from_millis(200);
        let status = self.process.wait_timeout(GRACE).ok().flatten();
        let mut report = status.map_or("it closed its output".into(), |status| status.to_string());
        let deadline = Instant::now() + GRACE;
        while self.last_words.as_ref().is_some_and(|reader| !reader.is_finished()) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        let words = self.last_words.take_if(|reader| reader.is_finished()).and_then(|reader| reader.join().ok());
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            report += &format!("; it said {}", quote_whole(words.trim()));
        }
        report
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // These fail only if the child is gone already.
        let _ = (self.kill)(&mut self.process);
        let _ = self.process.wait();
    }
}

/// Pipes for a child, and a process group of its own, so that Ctrl-C reaches only us.
fn prepare(command: &mut Command) -> &mut Command {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped())
}

fn start_writer(mut stdin: ChildStdin) -> Sender<String> {
    let (input, unsent) = mpsc::channel::<String>();
    thread::spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
    input
}
