//! Child processes that answer in lines, within time limits, and never outlive us.

use std::{
    collections::BTreeSet,
    io::{self, BufReader, Write},
    process::{self, Command, ExitStatus, Stdio},
    sync::{
        Mutex, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use wait_timeout::ChildExt;

use crate::text::{quote, read_line};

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

/// A running program. Dropping it kills the program and whatever that started.
///
/// Each pipe has its own thread, so a child that never reads, or floods, cannot block us.
#[derive(Debug)]
pub struct Child {
    process: process::Child,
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
        tie_to_parent(command);
        let mut process = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        Undertaker::update(|groups| groups.insert(process.id()));
        let mut stdin = process.stdin.take().expect("piped");
        let mut stdout = BufReader::new(process.stdout.take().expect("piped"));
        let mut stderr = BufReader::new(process.stderr.take().expect("piped"));

        let (input, unsent) = mpsc::channel::<String>();
        thread::spawn(move || unsent.iter().try_for_each(|text| stdin.write_all(text.as_bytes())));
        let (lines, output) = mpsc::sync_channel(16);
        thread::spawn(move || {
            std::iter::from_fn(|| read_line(&mut stdout).transpose()).try_for_each(|line| lines.send(line))
        });
        let last_words = thread::spawn(move || {
            let lines = std::iter::from_fn(|| read_line(&mut stderr).transpose());
            lines.flatten().filter(|line| !line.trim().is_empty()).last().unwrap_or_default()
        });
        Ok(Self { process, input: Some(input), output, last_words: Some(last_words) })
    }

    /// Queues `text` for the child's standard input. A dead child shows in [`receive`](Self::receive).
    pub fn send(&mut self, text: String) {
        self.input.take_if(|input| input.send(text).is_err());
    }

    /// Throws away all that the child prints, so that [`receive`](Self::receive) only tells of its end.
    #[cfg(feature = "clingo")]
    pub fn ignore_output(&mut self) {
        let (still_open, output) = mpsc::sync_channel(0);
        let lines = std::mem::replace(&mut self.output, output);
        thread::spawn(move || drop((lines.iter().count(), still_open)));
    }

    /// Ends the child's standard input.
    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// Waits until `deadline` for the child's next line.
    ///
    /// # Errors
    ///
    /// Says why there was none.
    pub fn receive(&mut self, deadline: Instant) -> Result<String, Silence> {
        // Checked first, or a child that floods would never be late.
        let left = deadline.checked_duration_since(Instant::now()).ok_or(Silence::Late)?;
        match self.output.recv_timeout(left) {
            Ok(line) => line.map_err(Silence::Unreadable),
            Err(RecvTimeoutError::Timeout) => Err(Silence::Late),
            Err(RecvTimeoutError::Disconnected) => Err(Silence::Ended(self.autopsy())),
        }
    }

    fn autopsy(&mut self) -> String {
        const GRACE: Duration = Duration::from_millis(200);
        let status: Option<ExitStatus> = self.process.wait_timeout(GRACE).ok().flatten();
        let mut report = status.map_or("it closed its output".into(), |status| status.to_string());
        let deadline = Instant::now() + GRACE;
        while self.last_words.as_ref().is_some_and(|reader| !reader.is_finished()) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        let words = self.last_words.take_if(|reader| reader.is_finished()).and_then(|reader| reader.join().ok());
        if let Some(words) = words.filter(|words| !words.is_empty()) {
            report += &format!("; it said {}", quote(words.trim()));
        }
        report
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // SAFETY: `kill` touches no memory. The child leads its own process group.
        #[cfg(unix)]
        unsafe {
            libc::kill(-(self.process.id() as i32), libc::SIGKILL);
        }
        Undertaker::update(|groups| groups.remove(&self.process.id()));
        // Both fail only if the child is gone already.
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}

/// A shell that kills our children's process groups when its input ends, which is when we do. Linux
/// itself kills only the children, and not what they have started.
struct Undertaker {
    shell: Option<process::Child>,
    groups: BTreeSet<u32>,
}

impl Undertaker {
    fn update(change: impl FnOnce(&mut BTreeSet<u32>) -> bool) {
        static UNDERTAKER: Mutex<Undertaker> = Mutex::new(Undertaker { shell: None, groups: BTreeSet::new() });
        let Self { shell, groups } = &mut *UNDERTAKER.lock().unwrap_or_else(PoisonError::into_inner);
        change(groups);
        if shell.is_none() {
            let mut command = Command::new("sh");
            command.args([
                "-c",
                "while read -r line; do groups=$line; done; for group in $groups; do kill -KILL -$group; done",
            ]);
            own_group(&mut command);
            *shell = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok();
        }
        // If this fails, the children are still killed when they are dropped.
        let line = groups.iter().map(|group| format!("{group} ")).collect::<String>() + "\n";
        let _ = shell.as_mut().and_then(|shell| shell.stdin.as_mut()).map(|input| input.write_all(line.as_bytes()));
    }
}

fn own_group(command: &mut Command) {
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(command, 0);
}

/// Gives the child a process group of its own, and has Linux kill it if we are killed.
fn tie_to_parent(command: &mut Command) {
    own_group(command);
    // SAFETY: `prctl` is a plain system call, safe between fork and exec.
    #[cfg(target_os = "linux")]
    unsafe {
        std::os::unix::process::CommandExt::pre_exec(command, || {
            libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
            Ok(())
        });
    }
}
