//! Running our programs as a user does.
#![allow(dead_code, reason = "each test crate uses some of this")]

use std::{
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

/// What a program did.
#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn succeeds(self) -> String {
        assert_eq!(self.status, 0, "{self:?}");
        self.stdout
    }

    #[track_caller]
    pub fn json(self) -> serde_json::Value {
        serde_json::from_str(&self.succeeds()).unwrap()
    }

    /// Asserts exit status 2, with each of `words` in the message.
    #[track_caller]
    pub fn refuses(self, words: &[&str]) {
        assert_eq!(self.status, 2, "{self:?}");
        for word in words {
            assert!(self.stderr.contains(word), "no {word:?} in {:?}", self.stderr);
        }
    }
}

pub fn run(program: &str, args: &[&str], input: &str) -> Run {
    run_command(Command::new(program).args(args), input)
}

pub fn run_command(command: &mut Command, input: &str) -> Run {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A program may refuse its arguments and exit without reading.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
}

/// A folder that lasts as long as a test.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }

    pub fn file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), content).unwrap();
        self.path(name)
    }

    /// An executable shell script, so its tests are ignored on Windows. Another process writes it, or a test that forks meanwhile
    /// would inherit the open file and make it too busy to run.
    pub fn script(&self, name: &str, body: &str) -> String {
        run("sh", &["-c", "cat > \"$0\" && chmod +x \"$0\"", &self.path(name)], &format!("#!/bin/sh\n{body}\n"))
            .succeeds();
        self.path(name)
    }
}

/// A path in the outside test data, which only the ignored tests read.
pub fn shared(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../shared").join(path)
}

/// The files in `folder` with this extension, sorted. There must be some.
pub fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    paths.sort();
    assert!(!paths.is_empty());
    paths
}

/// Texts that differ from `text` by a few random edits, for checking that no reader panics.
pub fn mutations(text: &str, count: u64) -> impl Iterator<Item = String> {
    (0..count).map(move |seed| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut chars: Vec<char> = text.chars().collect();
        for _ in 0..rng.usize(1..4) {
            let at = rng.usize(..=chars.len());
            let end = (at + rng.usize(0..4)).min(chars.len());
            let odd = rng.choice("é\0\n\t -9;,.#[]{}()\"'<:%".chars().collect::<Vec<_>>());
            let own = rng.choice(chars.clone());
            chars.splice(at..end, rng.choice([odd, own, None]).flatten());
        }
        chars.into_iter().collect()
    })
}
